//! Cutting a site by straight lanes into cells of about one block each.

use glam::DVec2;
use psm_geometry::BooleanOp;
use psm_geometry::planar::{Polygon, overlay, signed_area};

use crate::convex::{Convex, HalfPlane};
use crate::outline::bearings;
use crate::plane::{aabb, aabb_in_axes};

/// A lane moves by up to this share of a cell's side, to carry on from an earlier one.
const ALIGNING: f64 = 0.2;

pub(super) fn cut(part: &Polygon, side: f64, lane: f64) -> Vec<Polygon> {
    let (mut cells, mut waiting, mut lanes) = (Vec::new(), vec![part.clone()], Vec::<HalfPlane>::new());
    while let Some(cell) = waiting.pop() {
        let axis = bearings(std::slice::from_ref(&cell), 1)[0].axis;
        let [low, high] = aabb_in_axes(axis, &cell.outer);
        let (along, length) =
            (if high.x - low.x >= high.y - low.y { axis } else { axis.perp() }, (high - low).max_element());
        if length <= 1.25 * side || (length <= 1.6 * side && cell.area() <= 1.1 * side * side) {
            cells.push(cell);
            continue;
        }
        let count = (length / side).round().max(2.0);
        let share = (count / 2.0).floor() / count;
        let even = line_after(&cell, along, share).grown(lane * (share - 0.5));
        let middle = cell.centroid() + along * even.depth(cell.centroid());
        let carries_on = |earlier: &&HalfPlane| {
            earlier.normal.dot(along).abs() > 0.99 && earlier.depth(middle).abs() < ALIGNING * side
        };
        let line = lanes.iter().rev().find(carries_on).copied().unwrap_or(even);
        lanes.push(line);
        let [low, high] = aabb(cell.outer.iter().copied());
        let around = Convex::of_aabb([low - 1.0, high + 1.0]);
        for half in [line, line.opposite()].map(|half| around.clipped(half.grown(-lane / 2.0))) {
            let pieces = overlay(std::slice::from_ref(&cell), &[half.into_polygon()], BooleanOp::Intersect);
            waiting.extend(pieces.into_iter().filter(|piece| piece.area() < cell.area()));
        }
    }
    cells
}

/// The line square to `along` that has this share of the cell's area behind it, but keeps away from its ends.
fn line_after(cell: &Polygon, along: DVec2, share: f64) -> HalfPlane {
    let [low, high] = aabb_in_axes(along, &cell.outer);
    let (mut from, mut to) = (low.lerp(high, 0.25).x, low.lerp(high, 0.75).x);
    for _ in 0..30 {
        let line = HalfPlane { normal: along, offset: from.midpoint(to) };
        let behind: f64 = cell.rings().map(|ring| signed_area(&line.clip_ring(ring))).sum();
        *if behind < share * cell.area() { &mut from } else { &mut to } = line.offset;
    }
    HalfPlane { normal: along, offset: from }
}
