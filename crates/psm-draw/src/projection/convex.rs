//! Cutting convex rings.

use glam::DVec2;
use psm_geometry::planar::{ring_edges, signed_area};
use smallvec::SmallVec;

/// Convex and anticlockwise.
pub type Ring = SmallVec<[DVec2; 4]>;

/// How far a point is to the left of a line.
pub fn side([from, to]: [DVec2; 2]) -> impl Fn(DVec2) -> f64 + Copy {
    let along = (to - from).normalize_or_zero();
    move |point| along.perp_dot(point - from)
}

/// For each side, how far a point is inside it.
pub fn sides(ring: &[DVec2]) -> impl Iterator<Item = impl Fn(DVec2) -> f64 + Copy> {
    ring_edges(ring).map(side)
}

/// The parts on the positive and on the negative side of a line, given the distance from it. One that reaches no
/// further than `tolerance` is empty.
pub fn split(ring: Ring, distance: impl Fn(DVec2) -> f64, tolerance: f64) -> [Ring; 2] {
    if ring.iter().all(|&point| distance(point) <= tolerance) {
        return [Ring::new(), ring];
    } else if ring.iter().all(|&point| distance(point) >= -tolerance) {
        return [ring, Ring::new()];
    }
    let (mut positive, mut negative) = (Ring::new(), Ring::new());
    for ends in ring_edges(&ring) {
        let [here, there] = ends.map(&distance).map(|far| if far.abs() > tolerance { far } else { 0.0 });
        positive.extend((here >= 0.0).then_some(ends[0]));
        negative.extend((here <= 0.0).then_some(ends[0]));
        if here * there < 0.0 {
            let crossing = ends[0].lerp(ends[1], here / (here - there));
            positive.push(crossing);
            negative.push(crossing);
        }
    }
    [positive, negative]
}

/// Where a line enters and leaves a convex region, from 0 to 1, given how far its ends are inside each bound. If it
/// passes a corner, it leaves before it enters.
pub fn stretch_inside(mut insides: impl Iterator<Item = [f64; 2]>) -> Option<[f64; 2]> {
    insides.try_fold([0.0_f64, 1.0_f64], |[start, end], [here, there]| match (here < 0.0, there < 0.0) {
        (true, true) => None,
        (true, false) => Some([start.max(here / (here - there)), end]),
        (false, true) => Some([start, end.min(here / (here - there))]),
        (false, false) => Some([start, end]),
    })
}

/// What is left of a ring round a hole, unless they do not overlap.
pub fn subtract(ring: &Ring, hole: &Ring, tolerance: f64) -> Option<SmallVec<[Ring; 4]>> {
    let (mut inside, mut left) = (Ring::from_slice(ring), SmallVec::new());
    for side in sides(hole) {
        let outside;
        [inside, outside] = split(inside, side, tolerance);
        if inside.is_empty() {
            return None;
        }
        left.extend((!outside.is_empty()).then_some(outside));
    }
    Some(left)
}

/// Whether it is more than a sliver.
pub fn is_wide(ring: &[DVec2], tolerance: f64) -> bool {
    let girth: f64 = ring_edges(ring).map(|[from, to]| (to - from).abs().element_sum()).sum();
    ring.len() > 2 && signed_area(ring) > tolerance * girth
}

pub fn is_convex(ring: &[DVec2], tolerance: f64) -> bool {
    let after_next = ring.iter().cycle().skip(2);
    sides(ring).zip(after_next).all(|(side, &point)| side(point) >= -tolerance)
}
