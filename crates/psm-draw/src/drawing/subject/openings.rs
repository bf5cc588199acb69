//! Doors and windows, as a plan shows them.

use glam::DVec2;
use psm_geometry::planar::{Polygon, extent, overlay, smallest_rectangle};
use psm_geometry::{BooleanOp, in_plan};
use psm_model::{Element, ElementId, ElementKind, Elements};
use rayon::prelude::*;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use super::buildings::Buildings;
use super::rooms::Room;
use crate::seams::last_word;

/// Doors open away from these, where they can.
const PASSAGES: [&str; 7] = ["corridor", "hall", "lobby", "landing", "passage", "hallway", "stairwell"];
/// Doors into these open outward.
const CUPBOARDS: [&str; 4] = ["store", "cupboard", "closet", "shaft"];
/// Metres. A wider door slides or lifts.
const WIDEST_PAIR: f64 = 2.6;

pub struct Opening {
    pub element: ElementId,
    pub type_name: String,
    /// What it takes from its wall.
    pub plan: Vec<Polygon>,
    pub centre: DVec2,
    /// From its middle to one jamb. A door is hung on that one.
    pub half_width: DVec2,
    /// From its middle to one face. A door opens to that side, and a window has its room there.
    pub half_depth: DVec2,
    pub bottom: f64,
    pub top: f64,
    pub filling: Filling,
    pub building: Option<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Filling {
    Window,
    HingedDoor,
    SlidingDoor,
}

/// Those that stand upright, in the order of their ids.
pub fn find(elements: &Elements, rooms: &[Room], buildings: &Buildings, segments: u32) -> Vec<Opening> {
    let entry = |(at, room): (usize, &Room)| {
        let (min, max) = extent(room.plan.iter().flat_map(|part| &part.outer));
        GeomWithData::new(Rectangle::from_corners(min.extend(room.floor).into(), max.extend(room.top).into()), at)
    };
    let index: RTree<GeomWithData<Rectangle<[f64; 3]>, _>> =
        RTree::bulk_load(rooms.iter().enumerate().map(entry).collect());
    let room_at = |point: DVec2, height: f64| {
        let around = index.locate_all_at_point(point.extend(height).into()).map(|entry| entry.data);
        around.filter(|&at| rooms[at].plan.iter().any(|part| part.contains(point))).min().map(|at| &rooms[at])
    };
    let all: Vec<_> =
        elements.iter().filter(|one| matches!(one.kind(), ElementKind::Door | ElementKind::Window)).collect();
    // Types are found on all threads, so that is done before they are busy.
    let names: Vec<_> = all.iter().map(|&element| elements.type_name(element)).collect();
    let opening = |(&element, name): (&Element, &str)| {
        let mut opening = Opening {
            type_name: name.into(),
            building: buildings.of(element),
            ..Opening::of(element, elements, segments)?
        };
        let reach = opening.half_depth + opening.half_depth.normalize() * 0.2;
        let sides = [reach, -reach].map(|way| room_at(opening.centre + way, opening.bottom.midpoint(opening.top)));
        opening.hang(element, sides);
        Some(opening)
    };
    all.par_iter().zip(names).filter_map(opening).collect()
}

impl Opening {
    fn of(element: Element, elements: &Elements, segments: u32) -> Option<Opening> {
        let (shape, size) = (&element.marking().shape, elements.dimensions(element));
        let bounds = shape.world_bounds();
        let mut plan = shape.plan_polygons(segments);
        let walls = elements.hosts(element).filter(|host| host.kind() == ElementKind::Wall);
        let walls: Vec<_> = walls.flat_map(|wall| wall.marking().shape.plan_polygons(segments)).collect();
        if walls.is_empty() && elements.hosts(element).next().is_some()
            || (bounds.size().y - size.height).abs() > 0.05 * size.height
        {
            return None;
        }
        // One that was cut in may be deeper than its wall.
        if !walls.is_empty() {
            plan = overlay(&plan, &walls, BooleanOp::Intersect);
        }
        let points: Vec<_> = plan.iter().flat_map(|part| part.outer.iter().copied()).collect();
        let rectangle = (points.len() > 2).then(|| smallest_rectangle(&points))?;
        let long = DVec2::from_angle(rectangle.angle);
        let mut halves = [long * rectangle.size.x / 2.0, long.perp() * rectangle.size.y / 2.0];
        halves
            .sort_by(|a, b| (2.0 * a.length() - size.length).abs().total_cmp(&(2.0 * b.length() - size.length).abs()));
        let [half_width, half_depth] = halves;
        let outward = in_plan(shape.frame.axes.z_axis);
        (rectangle.size.y > 1e-6).then(|| Opening {
            element: element.id(),
            type_name: String::new(),
            plan,
            centre: rectangle.centre,
            half_width,
            half_depth: if half_depth.dot(outward) > 0.0 { -half_depth } else { half_depth },
            bottom: bounds.min.y,
            top: bounds.max.y,
            filling: if element.kind() == ElementKind::Door { Filling::HingedDoor } else { Filling::Window },
            building: None,
        })
    }

    /// `sides` are the rooms towards `half_depth` and away from it.
    fn hang(&mut self, element: Element, sides: [Option<&Room>; 2]) {
        let words = sides.map(|room| room.map(|room| last_word(room.name.rsplit(' ').next().unwrap_or_default())));
        let welcome = |word: &Option<String>| match word.as_deref() {
            None => 0,
            Some(word) if CUPBOARDS.contains(&word) => 1,
            Some("corridor") => 2,
            Some(word) if PASSAGES.contains(&word) => 3,
            Some(_) => 4,
        };
        let is_turned = welcome(&words[1]) > welcome(&words[0]);
        self.half_depth *= if is_turned { -1.0 } else { 1.0 };
        let slides = words.iter().flatten().any(|word| matches!(&**word, "lift" | "elevator"));
        if self.filling == Filling::HingedDoor && (slides || 2.0 * self.half_width.length() > WIDEST_PAIR) {
            self.filling = Filling::SlidingDoor;
        }
        // The hinges are across from the handle, or else on the side of the nearer corner.
        let handle = element
            .parts()
            .find(|part| last_word(part.label()) == "handle")
            .map(|part| in_plan(part.shape().frame.origin));
        let free_side = handle.or(sides[usize::from(is_turned)].map(|room| room.plan[0].centroid()));
        self.half_width *=
            if free_side.is_some_and(|free| (free - self.centre).dot(self.half_width) > 0.0) { -1.0 } else { 1.0 };
    }
}
