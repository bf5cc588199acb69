//! Exact predicates on triangles.

use glam::{DVec2, DVec3, dvec2};

use crate::Bounds;
use crate::planar::{orient2d, ring_edges};

/// Whether a segment is proved to have no point in common with a triangle. Only one with no area may get no proof.
pub(super) fn is_disjoint(segment: [DVec3; 2], triangle: [DVec3; 3]) -> bool {
    let [a, b, c] = triangle;
    if !Bounds::of_points(segment).overlaps(&Bounds::of_points(triangle)) {
        return true;
    }
    // Neighbours mostly lie in one plane, where the tests in space are slow and prove nothing.
    let axis = (b - a).cross(c - a).abs().max_position();
    if is_disjoint_2d(segment.map(|end| project_along(axis, end)), triangle.map(|corner| project_along(axis, corner))) {
        return true;
    }
    let [from, to] = segment;
    have_one_sign(segment.map(|end| orient3d(triangle, end))) || {
        let turns = [[a, b], [b, c], [c, a]].map(|[start, end]| orient3d([from, start, end], to));
        turns.iter().any(|&turn| turn > 0.0) && turns.iter().any(|&turn| turn < 0.0)
    }
}

fn is_disjoint_2d(segment: [DVec2; 2], triangle: [DVec2; 3]) -> bool {
    let [a, b, c] = triangle;
    let is_beyond =
        |turn: f64, edge: [DVec2; 2]| have_one_sign([-turn, orient2d(edge, segment[0]), orient2d(edge, segment[1])]);
    let turn = orient2d([a, b], c);
    ring_edges(&triangle).any(|[from, to]| is_beyond(turn, [from, to]))
        || have_one_sign(triangle.map(|corner| orient2d(segment, corner)))
}

fn have_one_sign<const COUNT: usize>(numbers: [f64; COUNT]) -> bool {
    numbers.iter().all(|&number| number > 0.0) || numbers.iter().all(|&number| number < 0.0)
}

/// 1 if a ray along an axis, forwards or backwards by the sign of `direction`, leaves through the triangle; -1 if it
/// enters.
/// A ray that meets an edge or a corner counts as passing it on one side, which is the same for every triangle.
pub(super) fn ray_crossing(triangle: [DVec3; 3], start: DVec3, axis: usize, direction: f64) -> i32 {
    let ([a, b, c], point) = (triangle.map(|corner| project_along(axis, corner)), project_along(axis, start));
    let side = |from: DVec2, to: DVec2| {
        let nudged = [orient2d([from, to], point), from.y - to.y, to.x - from.x];
        nudged.into_iter().find(|&side| side != 0.0).map_or(0.0, f64::signum)
    };
    let turn = side(a, b);
    let is_hit = side(b, c) == turn && side(c, a) == turn && orient3d(triangle, start) * turn * direction > 0.0;
    if is_hit { (turn * direction) as i32 } else { 0 }
}

/// Drops one coordinate. Anticlockwise about that axis stays anticlockwise.
fn project_along(axis: usize, point: DVec3) -> DVec2 {
    dvec2(point[(axis + 1) % 3], point[(axis + 2) % 3])
}

/// Positive if the point is behind the triangle. The sign is exact.
fn orient3d([a, b, c]: [DVec3; 3], point: DVec3) -> f64 {
    let [a, b, c, point] = [a, b, c, point].map(|DVec3 { x, y, z }| robust::Coord3D { x, y, z });
    robust::orient3d(a, b, c, point)
}
