//! Butt joints: giving each corner of a border whole to one of its two sides.

use glam::DVec2;

use super::side::{Side, anticlockwise_edges};
use crate::planar::{Arrangement, Polygon, Skeleton, needs_cap};

/// How two sides share the corner between them. Sides run anticlockwise about the normal, and round holes clockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Corners {
    /// It is divided along its bisector.
    Mitred,
    /// All of it goes to the side that starts there.
    Start,
    /// All of it goes to the side that ends there.
    End,
}

/// The area of each side. A corner is the kite between the square ends of its two sides: a square, at a right angle.
pub(super) fn butt_jointed(skeleton: &Skeleton, sides: &[Side], corners: Corners, tolerance: f64) -> Vec<Vec<Polygon>> {
    let count = sides.len() as u32;
    let mut edges = Vec::new();
    for (at, side) in (0..).zip(sides) {
        edges.extend(skeleton.swept_by(at as usize).edges().map(|edge| (at, edge)));
        let (before, outer, inner) = (&sides[side.previous], side.ends[0], skeleton.first_turn_from(at as usize));
        if needs_cap(before.along, side.along) {
            // In place of a kite, it is the area between those square ends and the cap.
            let (ahead, depth) = (inner - outer, inner.distance(outer));
            let [first, second] = [before, side].map(|side| side.inward() * depth);
            let mitred = |across: DVec2| (across + ahead) / (1.0 + across.dot(ahead) / (depth * depth));
            let ring = [DVec2::ZERO, first, mitred(first), mitred(second), second].map(|step| outer + step);
            edges.extend(
                anticlockwise_edges(ring).map(|edge| (count + at, edge)).into_iter().filter(|_| depth > tolerance),
            );
            continue;
        }
        let is_convex = before.along.perp_dot(side.along) > 0.0;
        let [first, second] = [before, side].map(|side| {
            let across = side.inward() * side.distance_to(inner);
            if is_convex { inner - across } else { outer + across }
        });
        edges.extend(anticlockwise_edges([outer, first, inner, second]).map(|edge| (count + at, edge)));
    }
    // A side shorter than the border is wide has overlapping corners, and hands on what it was given.
    let mut areas = Arrangement::new(edges, tolerance).areas(|winding| {
        let mut owner = winding.covering().find(|&operand| operand < count)? as usize;
        for _ in winding.covering() {
            let Side { previous, next, .. } = sides[owner];
            let (corner, taker) = if corners == Corners::Start { (next, next) } else { (owner, previous) };
            if winding.of(count + corner as u32) > 0 {
                owner = taker;
            }
        }
        Some(owner as u32)
    });
    (0..count).map(|side| areas.remove(&side).unwrap_or_default()).collect()
}
