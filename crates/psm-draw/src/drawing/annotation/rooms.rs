//! The names and areas of rooms.

use glam::{DVec2, FloatExt, dvec2};
use psm_geometry::planar::{Polygon, extent, ring_edges};
use rustc_hash::FxHashSet;

use super::labels::{Label, Quad};
use super::{Annotator, SMALL_TEXT, USUAL_TEXT, readable};
use crate::drawing::subject::Usage;
use crate::drawing::subject::rooms::Room;
use crate::drawing::view::ViewKind;
use crate::page::{Align, Fill, GREY_INK, Group, Layer, Mark, Pen, Purpose, Text, circle, font};
use crate::projection::{Border, borders};

/// Millimetres of em, from the first choice on.
const SIZES: [f64; 4] = [3.0, USUAL_TEXT, SMALL_TEXT, 1.6];
/// So many places are tried along each side of a room.
const PLACES: i32 = 9;

impl Annotator<'_, '_> {
    pub(super) fn name_rooms_in_plan(&mut self) {
        let is_cut = |room: &&Room| {
            self.view
                .storey_of(self.subject, room.building)
                .is_some_and(|storey| room.floor < storey.cut && storey.cut <= room.top)
        };
        let mut rooms: Vec<_> = self.subject.rooms.iter().filter(is_cut).collect();
        rooms.sort_by(|a, b| b.area.total_cmp(&a.area));
        self.tint_rooms(&rooms);
        self.part_rooms(&rooms);
        // The largest room of a flat carries its name.
        let mut zones = FxHashSet::default();
        let (mut homeless, sizes) = (Vec::new(), &SIZES[usize::from(self.layout.millimetres() < 15.0)..]);
        for room in rooms {
            let outline = Polygon {
                outer: self.place_all(&room.plan[0].outer),
                holes: room.plan[0].holes.iter().map(|hole| self.place_all(hole)).collect(),
            };
            let zone = room.zone.filter(|(zone, _)| zones.insert(*zone)).map(|(_, name)| name);
            let is_large = outline.area() > 12.0;
            let mut labels = sizes.iter().filter(|_| is_large).map(|&size| room_label(room, zone, size));
            match labels.find_map(|label| self.place_within(&label, &outline)) {
                Some(label) => self.texts.extend(label.on_plate(0.8)),
                None if room.is_marked => homeless.push((room, outline, is_large)),
                None => {}
            }
        }
        // They get a line to the nearest free place, once the others have theirs.
        homeless.retain(|(room, outline, is_large)| {
            !(*is_large && self.lead_out(&room_label(room, None, 1.6), outline.centroid()))
        });
        if let Some((room, ..)) = homeless.first() {
            let which = if homeless.len() == 1 {
                format!("\"{}\" is", room.name)
            } else {
                format!("{} spaces are", homeless.len())
            };
            let (name, scale) = (&self.view.name, self.layout.format.scale);
            self.done.warnings.push(format!(
                "on \"{name}\", {which} too small to be named at {scale}; give a larger --scale or --sheet"
            ));
        }
    }

    pub(super) fn name_rooms_in_section(&mut self) {
        let Some(cut) = self.view.cut.filter(|_| self.view.kind == ViewKind::Section) else { return };
        for room in self.subject.rooms.iter().filter(|room| room.top - room.floor > 1.0) {
            let edges = room.plan.iter().flat_map(Polygon::edges).map(|ends| ends.map(|end| self.view.of_plan(end)));
            let crossing = edges
                .filter(|[from, to]| (from.z < cut) != (to.z < cut))
                .map(|[from, to]| from.lerp(to, (cut - from.z) / (to.z - from.z)).x);
            let mut walls: Vec<_> = crossing.collect();
            walls.sort_by(f64::total_cmp);
            let Some(&[left, right]) =
                walls.as_chunks().0.iter().max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])))
            else {
                continue;
            };
            let space = dvec2(right - left, 0.6 * (room.top - room.floor)) * self.layout.millimetres();
            let mut labels = SIZES[1..].iter().map(|&size| Label::single(Text::new(room.name, DVec2::ZERO, size)));
            let Some(label) = labels.find(|label| (2.0 * label.half_size()).cmplt(space).all()) else { continue };
            // Where the wall behind is plain, which is mostly above the doors. A loft is widest below.
            let heights: &[f64] = if room.is_full_height { &[0.88, 0.7, 0.5, 0.2] } else { &[0.2] };
            let play = space.x - 2.0 * label.half_size().x;
            let at = |height: f64, aside: f64| {
                self.layout.on_paper(dvec2(left.midpoint(right), room.floor.lerp(room.top, height)))
                    + DVec2::X * aside * play
            };
            let places = heights
                .iter()
                .flat_map(|&height| [0.0, -0.25, 0.25, -0.45, 0.45].map(|aside| label.at(at(height, aside), DVec2::X)));
            let mut fitting: Vec<_> = places.collect();
            fitting.sort_by_cached_key(|label| (!self.is_bare(&label.outline), !self.is_plain(&label.outline)));
            self.texts.extend(self.labels.place(fitting).into_iter().flat_map(|label| label.on_plate(0.8)));
        }
    }

    /// A dashed line, where two meet without a wall.
    fn part_rooms(&mut self, rooms: &[&Room]) {
        const DASH: f64 = 2.4;
        let parts = rooms.iter().filter(|room| room.is_marked).flat_map(|room| &room.plan);
        let rings: Vec<_> = parts.flat_map(Polygon::rings).map(|ring| self.place_all(ring)).collect();
        let shared = borders(&rings, 1e-6).into_iter().flatten().filter(|border| border.outline().is_none());
        let dashes = shared.flat_map(|Border { ends: [from, to], .. }| {
            let count = (from.distance(to) / DASH).round().clamp(1.0, 1e3);
            (0..count as u32)
                .map(move |at| Vec::from([0.2, 0.8].map(|share| from.lerp(to, (f64::from(at) + share) / count))))
        });
        let dashes: Vec<_> = dashes.collect();
        self.symbols.extend((!dashes.is_empty()).then_some(Mark::Stroke(dashes, Pen::new(0.13, GREY_INK))));
    }

    /// Rooms show their values without `--voids`.
    fn tint_rooms(&mut self, rooms: &[&Room]) {
        let Some(coloring) = self.subject.coloring.as_ref().filter(|_| !self.subject.export.voids) else { return };
        let tint = |room: &&Room| {
            let void = room
                .void
                .map(|void| self.subject.export.model.terminal(void))
                .filter(|void| coloring.class(void).is_some())?;
            let rings = room.plan.iter().flat_map(Polygon::rings).map(|ring| self.place_all(ring)).collect();
            Some(Mark::Fill(Fill { rings, color: coloring.color(&void), alpha: 1.0, purpose: Purpose::Tint }))
        };
        self.done
            .under
            .push(Group { layer: Layer::Added("room colours"), marks: rooms.iter().filter_map(tint).collect() });
    }

    /// As near the middle as it can be, and off the furniture if there is room.
    fn place_within(&mut self, label: &Label, outline: &Polygon) -> Option<Label> {
        let longest = outline.edges().map(|[from, to]| to - from).max_by(|a, b| a.length().total_cmp(&b.length()))?;
        let own = readable(longest.normalize());
        let (level, upright) =
            if own.x.abs() >= own.y.abs() { (own, readable(own.perp())) } else { (readable(own.perp()), own) };
        let local: Vec<_> =
            outline.outer.iter().map(|corner| dvec2(corner.dot(level), corner.dot(level.perp()))).collect();
        let ((min, max), middle) = (extent(&local), outline.centroid());
        let grid = (0..PLACES * PLACES)
            .map(|at| (dvec2(f64::from(at % PLACES), f64::from(at / PLACES)) + 0.5) / f64::from(PLACES));
        let mut places: Vec<_> = grid.map(|share| level.rotate(min + (max - min) * share)).chain([middle]).collect();
        places.sort_by(|a, b| a.distance_squared(middle).total_cmp(&b.distance_squared(middle)));
        let chosen = [DVec2::X, level, upright].into_iter().find_map(|along| {
            let is_open = |&at: &DVec2| {
                Some(label.outline_at(at, along))
                    .is_some_and(|quad| encloses(outline, &quad) && self.labels.is_free(&quad))
            };
            let open = || places.iter().copied().filter(is_open);
            open()
                .find(|&at| self.is_bare(&label.outline_at(at, along)))
                .or_else(|| open().next())
                .map(|at| label.at(at, along))
        });
        self.labels.place(chosen)
    }

    /// Whether one shape is behind all of it.
    fn is_plain(&self, quad: &Quad) -> bool {
        let behind = |probe| self.facet_at(self.layout.in_view(probe)).map(|facet| facet.target);
        probes(quad).all(|probe| behind(probe) == behind(quad[0]))
    }

    /// Whether it is off what is cut, and off windows, stairs and furniture.
    pub(super) fn is_bare(&self, quad: &Quad) -> bool {
        !probes(quad).any(|probe| {
            let facet = self.facet_at(self.layout.in_view(probe));
            let item = facet.and_then(|facet| self.stage.item(facet.target));
            facet.is_some_and(|facet| facet.is_cut)
                || item.is_some_and(|item| {
                    matches!(self.subject.items[item].usage, Usage::Furniture | Usage::Stair | Usage::Filling)
                })
        })
    }

    /// Puts a label near a point, with a line to it. It is false if there is no room.
    pub(super) fn lead_out(&mut self, label: &Label, point: DVec2) -> bool {
        let ways =
            [1, 3, 7, 5, 0, 4, 2, 6].map(|eighth| DVec2::from_angle(f64::from(eighth) * std::f64::consts::FRAC_PI_4));
        let mut ends =
            [4.0, 8.0, 13.0, 20.0, 30.0, 45.0].into_iter().flat_map(|reach| ways.map(|way| (point + way * reach, way)));
        let at = |(end, way): (DVec2, DVec2)| {
            let beyond = if way.x.abs() < 0.1 { way.round() } else { DVec2::X * way.x.signum() };
            (end, label.at(end + beyond * label.half_size(), DVec2::X))
        };
        let is_open = |(_, label): &(DVec2, Label)| self.labels.is_free(&label.outline);
        let clear = ends.clone().map(at).filter(is_open).find(|(_, label)| self.is_bare(&label.outline));
        let Some((end, label)) = clear.or_else(|| ends.find_map(|end| Some(at(end)).filter(is_open))) else {
            return false;
        };
        self.labels.take(label.outline);
        self.labels.take_line(point, end, 0.3);
        self.texts.extend([
            Pen::THIN.line([point, end]),
            Mark::filled(circle(point, 0.4, 8), crate::page::INK, Purpose::Solid),
        ]);
        self.texts.extend(label.on_plate(0.9));
        true
    }
}

fn room_label(room: &Room, zone: Option<&str>, size: f64) -> Label {
    let line = |text: &str, size| Text::new(text, DVec2::ZERO, size);
    let name = font::wrapped(room.name, false, 9.0).into_iter().take(4).map(|name| line(&name, size));
    let area = line(&format!("{:.1} m²", room.area), (0.85 * size).max(1.6)).grey();
    Label::stacked(
        zone.map(|zone| line(zone, size).bold().shortened(12.0 * size)).into_iter().chain(name).chain([area]),
        Align::Middle,
    )
}

/// Its corners, the middles of its sides, and its own middle.
fn probes(quad: &Quad) -> impl Iterator<Item = DVec2> {
    ring_edges(quad).flat_map(|[from, to]| [from, from.midpoint(to)]).chain([quad[0].midpoint(quad[2])])
}

fn encloses(outline: &Polygon, quad: &Quad) -> bool {
    let parts = |[from, to]: [DVec2; 2], ends: [DVec2; 2]| {
        ends.map(|end| (to - from).perp_dot(end - from)).iter().product::<f64>() < 0.0
    };
    let crosses = |wall| ring_edges(quad).any(|side| parts(wall, side) && parts(side, wall));
    quad.iter().all(|&corner| outline.contains(corner)) && !outline.edges().any(crosses)
}
