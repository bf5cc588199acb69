//! Areas in plan, seen from a run of wall: u goes along it, and v through it.

use std::f64::consts::PI;

use glam::DVec2;
use psm_geometry::planar::{Polygon, overlay};
use psm_geometry::{BooleanOp, Interval};

/// Lengths that differ by less, in metres, are equal.
pub const EPSILON: f64 = 1e-6;
/// Directions that differ by less, in radians, are equal.
const SAME_DIRECTION: f64 = 1e-8;

/// Equal for equal lengths. The bias keeps round numbers away from where it steps.
pub fn key(length: f64) -> i64 {
    (length / (10.0 * EPSILON) + 0.4137).floor() as i64
}

pub fn overlap(a: Interval, b: Interval) -> Interval {
    Interval::new(a.from.max(b.from), a.to.min(b.to))
}

pub fn overlaps(a: Interval, b: Interval) -> bool {
    overlap(a, b).length() > EPSILON
}

pub fn covers(outer: Interval, inner: Interval) -> bool {
    outer.from < inner.from + EPSILON && inner.to < outer.to + EPSILON
}

pub fn grown(interval: Interval, margin: f64) -> Interval {
    Interval::new(interval.from - margin, interval.to + margin)
}

/// In order, each once.
pub fn distinct(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values.dedup_by(|later, earlier| *later - *earlier < EPSILON);
    values
}

pub fn between(levels: &[f64]) -> impl Iterator<Item = Interval> {
    levels.windows(2).map(|pair| Interval::new(pair[0], pair[1]))
}

/// Joins those that touch.
pub fn merged(intervals: impl IntoIterator<Item = Interval>) -> Vec<Interval> {
    let mut all = Vec::from_iter(intervals);
    all.sort_by(|a, b| a.from.total_cmp(&b.from));
    all.dedup_by(|later, earlier| {
        let touches = later.from < earlier.to + EPSILON;
        earlier.to = if touches { earlier.to.max(later.to) } else { earlier.to };
        touches
    });
    all
}

/// A boolean between plans, without the slivers of rounding.
pub fn combine(first: &[Polygon], second: &[Polygon], op: BooleanOp) -> Vec<Polygon> {
    let mut result = overlay(first, second, op);
    result.retain(|part| part.area() > EPSILON * part.edges().map(|[from, to]| from.distance(to)).sum::<f64>() / 4.0);
    result
}

pub fn union<'a>(parts: impl IntoIterator<Item = &'a Polygon>) -> Vec<Polygon> {
    combine(&Vec::from_iter(parts.into_iter().cloned()), &[], BooleanOp::Union)
}

pub fn mapped(polygon: &Polygon, map: impl Fn(DVec2) -> DVec2) -> Polygon {
    let ring = |ring: &Vec<DVec2>| ring.iter().map(|&point| map(point)).collect();
    Polygon { outer: ring(&polygon.outer), holes: polygon.holes.iter().map(ring).collect() }
}

/// The direction of u: from east up to, but without, west.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis(pub DVec2);

impl Axis {
    pub const EAST: Axis = Axis(DVec2::X);

    /// Along this vector or against it.
    pub fn along(vector: DVec2) -> Axis {
        let unit = vector.normalize_or(DVec2::X);
        match [unit.x, unit.y].map(|part| part.abs() < SAME_DIRECTION) {
            [_, true] => Axis::EAST,
            [true, _] => Axis(DVec2::Y),
            _ => Axis(unit * unit.y.signum()),
        }
    }

    /// Rises with its angle.
    pub fn key(self) -> i64 {
        key(libm::atan2(self.0.y, self.0.x))
    }

    /// Of two runs that meet square, this is true for one.
    pub fn is_first_of_a_corner(self) -> bool {
        self.key() < key(PI / 2.0)
    }

    pub fn is_parallel(self, other: Axis) -> bool {
        self.0.perp_dot(other.0).abs() < SAME_DIRECTION
    }

    pub fn is_square(self, other: Axis) -> bool {
        self.0.dot(other.0).abs() < SAME_DIRECTION
    }

    #[inline]
    pub fn to_run(self, point: DVec2) -> DVec2 {
        DVec2::new(point.dot(self.0), self.0.perp_dot(point))
    }

    #[inline]
    pub fn to_plan(self, point: DVec2) -> DVec2 {
        self.0.rotate(point)
    }

    /// A rectangle of another run, as this one sees it.
    pub fn view(self, other: Axis, rect: Rect) -> Patch {
        let corners = rect.corners().map(|corner| self.to_run(other.to_plan(corner)));
        if self.is_parallel(other) || self.is_square(other) {
            return Patch::Rect(Rect::around(corners));
        }
        Patch::Odd(Polygon { outer: corners.into(), holes: Vec::new() })
    }

    /// A part of the plan, as this run sees it.
    pub fn patches(self, polygon: &Polygon) -> Vec<Patch> {
        Patch::all_of(mapped(polygon, |point| self.to_run(point)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub u: Interval,
    pub v: Interval,
}

impl Rect {
    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Rect {
        let grow = |(low, high): (DVec2, DVec2), point| (low.min(point), high.max(point));
        let (low, high) = points.into_iter().fold((DVec2::INFINITY, DVec2::NEG_INFINITY), grow);
        Rect { u: Interval::new(low.x, high.x), v: Interval::new(low.y, high.y) }
    }

    #[inline]
    pub fn centre(&self) -> DVec2 {
        DVec2::new(self.u.middle(), self.v.middle())
    }

    /// Anticlockwise.
    pub fn corners(&self) -> [DVec2; 4] {
        let Rect { u, v } = self;
        [[u.from, v.from], [u.to, v.from], [u.to, v.to], [u.from, v.to]].map(DVec2::from)
    }

    pub fn polygon(&self) -> Polygon {
        Polygon { outer: self.corners().into(), holes: Vec::new() }
    }

    pub fn in_plan(&self, axis: Axis) -> Polygon {
        Polygon { outer: self.corners().map(|corner| axis.to_plan(corner)).into(), holes: Vec::new() }
    }

    pub fn grown(&self, margin: f64) -> Rect {
        Rect { u: grown(self.u, margin), v: grown(self.v, margin) }
    }

    pub fn overlaps(&self, other: &Rect) -> bool {
        overlaps(self.u, other.u) && overlaps(self.v, other.v)
    }

    pub fn contains(&self, point: DVec2) -> bool {
        (self.u.from..=self.u.to).contains(&point.x) && (self.v.from..=self.v.to).contains(&point.y)
    }
}

/// An area as a run sees it. Nearly all are rectangles, which need no polygon booleans.
#[derive(Clone, Debug, PartialEq)]
pub enum Patch {
    Rect(Rect),
    Odd(Polygon),
}

impl Patch {
    pub fn of(polygon: Polygon) -> Patch {
        let rect = Rect::around(polygon.outer.iter().copied());
        let (length, depth) = (rect.u.length(), rect.v.length());
        if polygon.outer.len() == 4 && length * depth - polygon.area() < 1e-9 * length.min(depth) {
            Patch::Rect(rect)
        } else {
            Patch::Odd(polygon)
        }
    }

    /// As several rectangles, if all its corners are square.
    pub fn all_of(polygon: Polygon) -> Vec<Patch> {
        if polygon.edges().any(|[from, to]| (to - from).abs().min_element() > EPSILON) {
            return vec![Patch::Odd(polygon)];
        }
        let along = polygon.edges().filter(|[from, to]| (to.x - from.x).abs() > EPSILON);
        let side = |[from, to]: [DVec2; 2]| Side {
            u: Interval::new(from.x.min(to.x), from.x.max(to.x)),
            v: from.y,
            winding: if to.x > from.x { 1 } else { -1 },
        };
        enclosed(along.map(side).collect())
    }

    pub fn extent(&self) -> Rect {
        match self {
            Patch::Rect(rect) => *rect,
            Patch::Odd(polygon) => Rect::around(polygon.outer.iter().copied()),
        }
    }

    pub fn polygon(&self) -> Polygon {
        match self {
            Patch::Rect(rect) => rect.polygon(),
            Patch::Odd(polygon) => polygon.clone(),
        }
    }
}

/// `area` without `cutters`. The patches of `area` do not overlap.
pub fn subtract(area: &[Patch], cutters: &[Patch]) -> Vec<Patch> {
    let extent = Rect::around(area.iter().flat_map(|patch| patch.extent().corners()));
    let cutters: Vec<_> = cutters.iter().filter(|cutter| cutter.extent().overlaps(&extent)).collect();
    if cutters.is_empty() {
        return area.to_vec();
    }
    let weighted = area.iter().map(|patch| (patch, 1)).chain(cutters.iter().map(|&cutter| (cutter, -1)));
    let sides = weighted.map(|(patch, winding)| {
        let &Patch::Rect(Rect { u, v }) = patch else { return None };
        Some([Side { u, v: v.from, winding }, Side { u, v: v.to, winding: -winding }])
    });
    if let Some(sides) = sides.collect::<Option<Vec<_>>>() {
        return enclosed(sides.into_flattened());
    }
    let (area, cutters) = (Vec::from_iter(area.iter().map(Patch::polygon)), cutters.into_iter().map(Patch::polygon));
    combine(&area, &Vec::from_iter(cutters), BooleanOp::Subtract).into_iter().flat_map(Patch::all_of).collect()
}

/// A side along u, with what it adds to the winding number of all that has a greater v.
#[derive(Clone, Copy)]
struct Side {
    u: Interval,
    v: f64,
    winding: i32,
}

/// Where the winding number is positive, as rectangles that are each as deep as they can be, and then as long.
fn enclosed(mut sides: Vec<Side>) -> Vec<Patch> {
    sides.sort_by(|a, b| b.u.from.total_cmp(&a.u.from));
    let stations = distinct(sides.iter().flat_map(|side| [side.u.from, side.u.to]));
    let (mut active, mut open, mut rects) = (Vec::<Side>::new(), Vec::<usize>::new(), Vec::<Rect>::new());
    for slice in between(&stations) {
        active.extend(std::iter::from_fn(|| sides.pop_if(|side| side.u.from < slice.from + EPSILON)));
        active.retain(|side| side.u.to > slice.to - EPSILON / 2.0);
        active.sort_by(|a, b| a.v.total_cmp(&b.v));
        let mut winding = 0;
        let inside = active.windows(2).filter_map(|pair| {
            winding += pair[0].winding;
            (winding > 0 && pair[1].v - pair[0].v > EPSILON).then(|| Interval::new(pair[0].v, pair[1].v))
        });
        let earlier = std::mem::take(&mut open);
        for v in merged(inside) {
            let same = earlier.iter().copied().find(|&at| covers(rects[at].v, v) && covers(v, rects[at].v));
            match same {
                Some(at) => rects[at].u.to = slice.to,
                None => rects.push(Rect { u: slice, v }),
            }
            open.push(same.unwrap_or(rects.len() - 1));
        }
    }
    rects.into_iter().map(Patch::Rect).collect()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn rectangles_subtract_as_polygons_do() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut interval = || {
            let from = f64::from(random.random_range(-2..10));
            Interval::new(from, from + f64::from(random.random_range(1..5)))
        };
        for count in (0..300).map(|turn| turn % 7) {
            let whole = Rect { u: Interval::new(0.0, 10.0), v: Interval::new(0.0, 6.0) };
            let cutters: Vec<_> = (0..count).map(|_| Patch::Rect(Rect { u: interval(), v: interval() })).collect();
            let left = Vec::from_iter(subtract(&[Patch::Rect(whole)], &cutters).iter().map(Patch::polygon));
            let cutters = Vec::from_iter(cutters.iter().map(Patch::polygon));
            let expected = overlay(&[whole.polygon()], &cutters, BooleanOp::Subtract);
            let area = |parts: &[Polygon]| parts.iter().map(Polygon::area).sum::<f64>();
            assert_eq!(area(&left), area(&expected));
            assert!(overlay(&expected, &left, BooleanOp::Subtract).is_empty());
        }
    }
}
