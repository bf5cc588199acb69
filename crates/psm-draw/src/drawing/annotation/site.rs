//! The site boundary, contours and the names of buildings.

use glam::DVec2;
use psm_geometry::Number;
use psm_geometry::planar::signed_area;
use psm_model::Color;
use rustc_hash::FxHashMap;

use super::labels::Label;
use super::{Annotator, SMALL_TEXT, USUAL_TEXT, readable};
use crate::coloring::round_step;
use crate::drawing::framing::site_boundary;
use crate::drawing::layers::DRAWN;
use crate::drawing::legend::{Entry, Swatch};
use crate::drawing::subject::Usage;
use crate::drawing::subject::buildings::Building;
use crate::drawing::view::ViewKind;
use crate::page::{Align, Group, Layer, Mark, Pen, Text};
use crate::projection::{Facet, chains, clipped_line};

const BOUNDARY: Pen = Pen::new(0.6, Color([0.80, 0.16, 0.16]));
const CONTOUR: Pen = Pen::new(0.13, Color([0.58, 0.47, 0.33]));
/// About so many contours cross the drawing.
const CONTOURS: f64 = 14.0;
/// Metres. What is lower is a wall or a car.
const LOWEST_BUILDING: f64 = 2.0;

impl Annotator<'_, '_> {
    pub(super) fn draw_land(&mut self) {
        if self.view.is_floor_plan() && self.view.storey_of(self.subject, None).is_none() {
            return;
        } else if self.view.kind == ViewKind::Site {
            self.draw_contours();
        }
        let boundary = site_boundary(self.subject);
        let area: f64 = boundary.iter().map(|ring| signed_area(ring)).sum();
        self.draw_lines("site boundary", &format!("Site boundary, {area:.0} m²"), &boundary, BOUNDARY);
        for (kind, name, color) in DRAWN.into_iter().filter(|_| self.view.kind == ViewKind::Site || self.view.shows_all)
        {
            let drawings = self.subject.export.model.drawings.iter().filter(|drawing| drawing.kind == kind);
            self.draw_lines(
                name,
                name,
                &Vec::from_iter(drawings.flat_map(|drawing| drawing.lines.clone())),
                Pen::new(0.2, color),
            );
        }
    }

    /// Lines of plan points, as far as they are on the sheet.
    fn draw_lines(&mut self, layer: &'static str, name: &str, lines: &[Vec<DVec2>], pen: Pen) {
        let window = &self.stage.window;
        let shown = |line: &Vec<DVec2>| {
            let segments = line
                .array_windows()
                .filter_map(|ends| clipped_line(ends.map(|end| self.view.of_plan(end)), f64::MAX, window));
            chains(&Vec::from_iter(segments.map(|ends| ends.map(|end| end.truncate()))), true, window.tolerance())
        };
        let lines: Vec<Vec<_>> = lines
            .iter()
            .flat_map(shown)
            .map(|line| line.iter().map(|&point| self.layout.on_paper(point)).collect())
            .collect();
        if !lines.is_empty() {
            self.done.over.push(Group { layer: Layer::Added(layer), marks: vec![Mark::Stroke(lines, pen)] });
            self.list(Entry::new(Swatch::Line(pen), name));
        }
    }

    fn draw_contours(&mut self) {
        let is_sloping_ground = |facet: &&Facet| {
            let is_ground =
                self.stage.item(facet.target).is_some_and(|item| self.subject.items[item].usage == Usage::Ground);
            is_ground && facet.plane.truncate().length() > 1e-6
        };
        let range = |facet: &Facet| {
            facet.ring.iter().fold((f64::MAX, f64::MIN), |(low, high), &at| {
                (low.min(facet.depth_at(at)), high.max(facet.depth_at(at)))
            })
        };
        let ground: Vec<_> =
            self.stage.seen.opaque.iter().filter(is_sloping_ground).map(|facet| (facet, range(facet))).collect();
        let (lowest, highest) =
            ground.iter().fold((f64::MAX, f64::MIN), |(low, high), (_, own)| (low.min(own.0), high.max(own.1)));
        let step = round_step(((highest - lowest) / CONTOURS).max(0.5));
        let mut levels = std::collections::BTreeMap::<i64, Vec<_>>::new();
        for (facet, (low, high)) in ground {
            for level in (low / step).ceil() as i64..=(high / step).floor() as i64 {
                // A contour through the very corners of the facets would come twice.
                levels
                    .entry(level)
                    .or_default()
                    .extend(facet.crossing(|point| facet.depth_at(point) - (level as f64 + 1e-5) * step));
            }
        }
        let mut all = Vec::new();
        for (level, segments) in levels {
            let lines = chains(&segments, false, self.stage.window.tolerance());
            let lines: Vec<Vec<_>> =
                lines.iter().map(|line| line.iter().map(|&point| self.layout.on_paper(point)).collect()).collect();
            let length = |line: &&Vec<DVec2>| line.array_windows().map(|[from, to]| from.distance(*to)).sum::<f64>();
            if let Some(line) =
                lines.iter().max_by(|a, b| length(a).total_cmp(&length(b))).filter(|line| length(line) > 20.0)
            {
                let label = Label::single(Text {
                    color: CONTOUR.color,
                    ..Text::new(&Number(level as f64 * step).to_string(), DVec2::ZERO, SMALL_TEXT)
                });
                let on = |&[from, to]: &[DVec2; 2]| {
                    Some(readable((to - from).normalize()))
                        .map(|along| label.at(from.midpoint(to) + along.perp() * 1.2, along))
                };
                self.texts.extend(
                    self.labels
                        .place(line[(line.len() - 1) / 2..].array_windows().filter_map(on))
                        .into_iter()
                        .flat_map(Label::marks),
                );
            }
            all.extend(lines);
        }
        if !all.is_empty() {
            self.done
                .under
                .push(Group { layer: Layer::Added("ground contours"), marks: vec![Mark::Stroke(all, CONTOUR)] });
            self.list(Entry::new(Swatch::Line(CONTOUR), &format!("Contour, every {} m", Number(step))));
        }
    }

    /// On its roof: its name, and its storeys or else its height.
    pub(super) fn name_buildings(&mut self) {
        let building_of = |facet: &Facet| self.subject.items[self.stage.item(facet.target)?].building;
        let mut roofs = FxHashMap::<u32, (f64, DVec2)>::default();
        for (facet, building) in self.stage.seen.opaque.iter().filter_map(|facet| Some((facet, building_of(facet)?))) {
            let (area, largest) = (signed_area(&facet.ring), roofs.entry(building).or_default());
            if area > largest.0 {
                *largest = (area, facet.middle());
            }
        }
        for (building, number) in self.subject.buildings.all.iter().zip(0..) {
            let (size, middle) = (
                building.block.plan_size() * self.layout.millimetres(),
                self.view.of_plan(building.block.centre()).truncate(),
            );
            let Some(&(_, on_roof)) = roofs
                .get(&number)
                .filter(|_| building.block.bounds.size().z >= LOWEST_BUILDING && size.max_element() > 5.0)
            else {
                continue;
            };
            let is_roofed = self.facet_at(middle).and_then(building_of) == Some(number);
            let middle = self.layout.on_paper(if is_roofed { middle } else { on_roof });
            let long = readable(if size.x >= size.y { building.block.along } else { building.block.along.perp() });
            let choices = [USUAL_TEXT, SMALL_TEXT, 1.6].into_iter().flat_map(|text| {
                let label = building_label(building, text);
                let width = 2.0 * label.half_size().x;
                let fits = |&(_, room): &(DVec2, f64)| width < room || text < SMALL_TEXT && width < 2.0 * room;
                Vec::from_iter(
                    [(DVec2::X, size.min_element()), (long, size.max_element())]
                        .into_iter()
                        .filter(fits)
                        .map(|(along, _)| label.at(middle, along)),
                )
            });
            self.texts.extend(self.labels.place(choices).into_iter().flat_map(|label| label.on_plate(0.8)));
        }
    }
}

fn building_label(building: &Building, size: f64) -> Label {
    let height = format!("{:.1} m high", building.block.bounds.max.z - building.ground);
    let storeys = match building.levels().end {
        _ if !building.has_storeys => None,
        1 => Some("1 storey".into()),
        count => Some(format!("{count} storeys")),
    };
    let line = |text: &str| Text::new(text, DVec2::ZERO, size);
    let name = (!building.name.is_empty()).then(|| line(building.name).bold().shortened(16.0 * size));
    let height = (storeys.is_none() || size >= USUAL_TEXT).then(|| line(&height));
    Label::stacked(name.into_iter().chain(storeys.as_deref().map(line)).chain(height), Align::Middle)
}
