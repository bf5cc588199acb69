//! What a program has written on its shapes.

use glam::{DVec2, DVec3, Vec3Swizzles};
use psm_geometry::Bounds;
use psm_geometry::planar::signed_area;
use psm_model::{NodeId, Note};
use rustc_hash::{FxHashMap, FxHashSet};

use super::labels::Label;
use super::{Annotator, SMALL_TEXT};
use crate::page::{Align, Text, corners, font};
use crate::projection::Facet;

/// The widest line of a note, in ems, and the most lines.
const WIDTH: f64 = 19.0;
const MOST_LINES: usize = 12;
/// After so many that have found no room, the sheet is full.
const HOPELESS: usize = 1000;
/// The share of its box from which a shape fills that.
const FULL: f64 = 0.3;
/// So many pieces of a shape are enough to find a place for a leader.
const MOST_TRIED: usize = 1000;
/// Metres. What is larger every way has its note outside.
const TALLEST_ROOM: f64 = 5.0;

/// How a drawing sees the shape of a note, in the view's coordinates.
#[derive(Clone, Copy)]
struct Sight<'n> {
    note: &'n Note,
    bounds: Bounds,
    cut: f64,
    /// Whether its box can stand for it.
    fills_its_box: bool,
}

impl<'s> Annotator<'s, '_> {
    pub(super) fn write_notes(&mut self) {
        let (export, parts, mut unplaced) = (&self.subject.export, self.parts_of_notes(), Vec::new());
        let notes = &export.model.presentation().notes;
        let is_selection = !notes.is_empty() && export.terminals.len() < export.model.terminals().count();
        let mut selected = FxHashSet::<NodeId>::default();
        for &id in export.terminals.iter().take_while(|_| is_selection) {
            _ = export.model.ancestry(export.model.terminal(id).node()).all(|node| selected.insert(node));
        }
        for (number, note) in notes.iter().enumerate() {
            let is_selected = !is_selection || selected.contains(&note.node);
            let sight = self.sight_of(note).filter(|_| is_selected);
            let anchor = sight.and_then(|sight| Some((sight, self.anchor(&sight, &parts[&note.node])?)));
            self.done.told_notes.extend((anchor.is_some() || !is_selected).then_some(number));
            if anchor.is_some_and(|(sight, point)| unplaced.len() > HOPELESS || !self.write_note(&sight, point)) {
                unplaced.push(note);
            }
        }
        if let Some(first) = unplaced.first() {
            let (name, count, text) = (&self.view.name, unplaced.len(), font::one_line(&first.text));
            self.done
                .warnings
                .push(format!("on \"{name}\" there is no room for {count} of the notes, such as \"{text:.40}\""));
        }
    }

    /// On its shape if it fits there, and otherwise beside it with a line to this point. It is false if there is no room.
    fn write_note(&mut self, sight: &Sight, point: DVec2) -> bool {
        let lines = font::wrapped(&sight.note.text, false, WIDTH).into_iter().take(MOST_LINES);
        let label = Label::stacked(lines.map(|line| Text::new(&line, DVec2::ZERO, 1.1 * SMALL_TEXT)), Align::Start);
        let middle = self.layout.on_paper(sight.bounds.centre().truncate());
        let play = sight.bounds.size().truncate() * self.layout.millimetres() - 2.0 * label.half_size();
        let shares = [0.0, -0.2, 0.2, -0.45, 0.45]
            .into_iter()
            .flat_map(|up| [0.0, -0.25, 0.25].map(|right| DVec2::new(right, up)));
        let is_on_it =
            |label: &Label| label.outline.iter().all(|&corner| self.shows(sight, self.layout.in_view(corner)));
        let places = shares
            .filter(|_| sight.fills_its_box && play.min_element() > 1.0)
            .map(|share| label.at(middle + share * play, DVec2::X));
        let places: Vec<_> = places.filter(|label| is_on_it(label) && self.is_bare(&label.outline)).collect();
        let Some(placed) = self.labels.place(places) else { return self.lead_out(&label, self.layout.on_paper(point)) };
        self.texts.extend(placed.on_plate(0.9));
        true
    }

    /// Missing if it belongs in another drawing.
    fn sight_of<'n>(&self, note: &'n Note) -> Option<Sight<'n>> {
        let (bounds, sides) = (note.shape.bounds_in(&self.view.frame), note.shape.size());
        let (size, mut cut) = (bounds.size(), self.view.cut.unwrap_or(f64::INFINITY));
        if self.view.is_floor_plan() {
            let building = self.subject.buildings.at(psm_geometry::in_plan(note.shape.frame.origin));
            cut = self.view.storey_of(self.subject, building).filter(|storey| bounds.max.z >= storey.floor - 0.01)?.cut;
        }
        let is_end_on = !self.view.is_floor_plan() && size.truncate().min_element() < 0.2 * size.z;
        let is_whole_building = bounds.max.z > cut && size.min_element() > TALLEST_ROOM;
        let fills_its_box = match note.shape.volume() {
            0.0 => note.shape.area() > FULL * (sides * sides.yzx()).max_element(),
            volume => volume > FULL * sides.element_product(),
        };
        (bounds.min.z < cut && !is_end_on && !is_whole_building).then_some(Sight { note, bounds, cut, fills_its_box })
    }

    /// Whether a point of the view is in the shape's own box.
    fn holds(&self, sight: &Sight, point: DVec3) -> bool {
        let (shape, margin) = (&sight.note.shape, 0.3 / self.layout.millimetres() + 0.02);
        shape
            .local_bounds()
            .grown(margin)
            .overlaps(&Bounds::of_points([shape.frame.to_local(self.view.frame.to_world(point))]))
    }

    fn shows(&self, sight: &Sight, point: DVec2) -> bool {
        let depths =
            [Some(sight.cut).filter(|cut| cut.is_finite()), self.facet_at(point).map(|facet| facet.depth_at(point))];
        depths.into_iter().flatten().any(|depth| self.holds(sight, point.extend(depth)))
    }

    /// A point of the view where the shape can be seen, off other texts if there is one.
    fn anchor(&self, sight: &Sight, parts: &[&Facet]) -> Option<DVec2> {
        // A fence round a garden is not where its middle is.
        if !sight.fills_its_box {
            let middles = parts.iter().step_by(1 + parts.len() / MOST_TRIED).map(|facet| (facet, facet.middle()));
            let own = middles.filter(|(facet, point)| self.holds(sight, point.extend(facet.depth_at(*point))));
            return own
                .max_by(|a, b| signed_area(&a.0.ring).total_cmp(&signed_area(&b.0.ring)))
                .map(|(_, point)| point);
        }
        let shares = [[0.5, 0.5], [0.5, 0.2], [0.2, 0.5], [0.8, 0.5], [0.5, 0.8], [0.05, 0.5], [0.95, 0.5]];
        let points =
            shares.map(|share| sight.bounds.min.truncate() + sight.bounds.size().truncate() * DVec2::from(share));
        let mut points = points.into_iter().filter(|&point| self.shows(sight, point));
        let is_open = |on_paper: DVec2| self.labels.is_free(&corners((on_paper - 0.6, on_paper + 0.6)));
        points.clone().find(|&point| is_open(self.layout.on_paper(point))).or_else(|| points.next())
    }

    /// For each node with a note, the pieces that show of what was derived from it.
    fn parts_of_notes(&self) -> FxHashMap<NodeId, Vec<&'s Facet>> {
        let model = self.subject.export.model;
        let mut parts = FxHashMap::from_iter(model.presentation().notes.iter().map(|note| (note.node, Vec::new())));
        let facets = if parts.is_empty() { &[][..] } else { &self.stage.seen.opaque };
        for (facet, item) in facets.iter().filter_map(|facet| Some((facet, self.stage.item(facet.target)?))) {
            model
                .ancestry(self.subject.terminal(item).node())
                .for_each(|node| parts.get_mut(&node).into_iter().for_each(|own| own.push(facet)));
        }
        parts
    }
}
