//! Exact questions about triangles.

use glam::{DVec2, DVec3, dvec2};

use crate::Bounds;
use crate::planar::{ring_edges, side_of};

/// Whether a segment is proved to have no point in common with a triangle. Only one with no area may get no proof.
pub(super) fn misses(segment: [DVec3; 2], triangle: [DVec3; 3]) -> bool {
    let [a, b, c] = triangle;
    if !Bounds::of_points(segment).overlaps(&Bounds::of_points(triangle)) {
        return true;
    }
    // Neighbours mostly lie in one plane, where the tests in space are slow and prove nothing.
    let axis = (b - a).cross(c - a).abs().max_position();
    if misses_in_plane(segment.map(|end| seen_along(axis, end)), triangle.map(|corner| seen_along(axis, corner))) {
        return true;
    }
    let [from, to] = segment;
    have_one_sign(segment.map(|end| depth_behind(triangle, end))) || {
        let turns = [[a, b], [b, c], [c, a]].map(|[start, end]| depth_behind([from, start, end], to));
        turns.iter().any(|&turn| turn > 0.0) && turns.iter().any(|&turn| turn < 0.0)
    }
}

fn misses_in_plane(segment: [DVec2; 2], triangle: [DVec2; 3]) -> bool {
    let [a, b, c] = triangle;
    let is_beyond =
        |turn: f64, edge: [DVec2; 2]| have_one_sign([-turn, side_of(edge, segment[0]), side_of(edge, segment[1])]);
    let turn = side_of([a, b], c);
    ring_edges(&triangle).any(|[from, to]| is_beyond(turn, [from, to]))
        || have_one_sign(triangle.map(|corner| side_of(segment, corner)))
}

fn have_one_sign<const COUNT: usize>(numbers: [f64; COUNT]) -> bool {
    numbers.iter().all(|&number| number > 0.0) || numbers.iter().all(|&number| number < 0.0)
}

/// 1 if a ray along an axis, forwards or backwards by the sign of `way`, leaves through the triangle; -1 if it enters.
/// A ray that meets an edge or a corner counts as passing it on one side, which is the same for every triangle.
pub(super) fn passage(triangle: [DVec3; 3], start: DVec3, axis: usize, way: f64) -> i32 {
    let ([a, b, c], point) = (triangle.map(|corner| seen_along(axis, corner)), seen_along(axis, start));
    let side = |from: DVec2, to: DVec2| {
        let nudged = [side_of([from, to], point), from.y - to.y, to.x - from.x];
        nudged.into_iter().find(|&side| side != 0.0).map_or(0.0, f64::signum)
    };
    let turn = side(a, b);
    let is_hit = side(b, c) == turn && side(c, a) == turn && depth_behind(triangle, start) * turn * way > 0.0;
    if is_hit { (turn * way) as i32 } else { 0 }
}

/// Anticlockwise about that axis.
fn seen_along(axis: usize, point: DVec3) -> DVec2 {
    dvec2(point[(axis + 1) % 3], point[(axis + 2) % 3])
}

/// Positive if the point is behind the triangle. The sign is exact.
fn depth_behind([a, b, c]: [DVec3; 3], point: DVec3) -> f64 {
    let [a, b, c, point] = [a, b, c, point].map(|DVec3 { x, y, z }| robust::Coord3D { x, y, z });
    robust::orient3d(a, b, c, point)
}
