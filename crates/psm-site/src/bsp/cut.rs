//! One cut: finding the streamline that leaves the right share on each side.

use glam::DVec2;
use psm_geometry::BooleanOp;
use psm_geometry::planar::{Polygon, overlay};

use super::polyline::{CutFrame, Polyline};
use crate::Alignment;
use crate::plane::direction;

/// How far a cut may turn from its direction in the middle of the block. The later ones are for fields that part
/// or whirl there, so that no streamline comes near the share asked for.
const MAX_TURNS: [f64; 3] = [1.55, 0.5, 0.0];
/// The most that a streamline may miss the share by. It is then slid sideways to meet it.
const NEAR_SHARE: f64 = 0.05;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arm {
    /// The one in [0°, 90°).
    First,
    Second,
}

pub(super) struct Cut {
    /// The connected parts on the first side, then those on the second.
    pub sides: [Vec<Polygon>; 2],
    pub streets: Vec<Polygon>,
}

pub(super) fn area(parts: &[Polygon]) -> f64 {
    parts.iter().map(Polygon::area).sum()
}

pub(super) fn centroid(parts: &[Polygon]) -> DVec2 {
    parts.iter().map(|part| part.centroid() * part.area()).sum::<DVec2>() / area(parts)
}

/// `ratio` is the share of the area on the first side, and `street` the width of the strip between the sides.
pub(super) fn cut(parts: &[Polygon], alignment: Alignment, arm: Arm, ratio: f64, street: f64) -> Cut {
    let origin = centroid(parts);
    let first_arm = direction(alignment.angle(origin));
    // The first side is right of the first arm and left of the second, so right of the second reversed.
    let along = if arm == Arm::First { first_arm } else { -first_arm.perp() };
    let frame = CutFrame::new(parts, alignment, origin, along, street);
    let within = |region: Polygon| overlay(parts, &[region], BooleanOp::Intersect);
    let whole = area(parts);
    let line = find_cut_line(&frame, |line| area(&within(frame.right_of(line))) / whole - ratio);
    let [right, left] = [-0.5, 0.5].map(|side| line.offset(side * street));
    let streets = if street > 0.0 { within(frame.between(&right, &left)) } else { Vec::new() };
    Cut { sides: [within(frame.right_of(&right)), within(frame.left_of(&left))], streets }
}

/// `excess` is by how much the share to the right of a polyline is too large.
fn find_cut_line(frame: &CutFrame, excess: impl Fn(&Polyline) -> f64) -> Polyline {
    let size = frame.size();
    let streamline = |offset, max_turn| frame.streamline(offset, max_turn).simplified(size / 2000.0).extended(size);
    let [low, high] = frame.aabb.map(|corner| corner.y);
    let near = MAX_TURNS.into_iter().find_map(|max_turn| {
        let (offset, miss) = find_root(|offset| excess(&streamline(offset, max_turn)), [low, high], 1e-4, 12);
        (miss <= NEAR_SHARE || max_turn == 0.0).then(|| streamline(offset, max_turn))
    });
    let line = near.expect("the last turn is always accepted");
    line.shifted(find_root(|shift| excess(&line.shifted(shift)), [low - high, high - low], 1e-13, 60).0)
}

/// The secant method, guarded by bisection: where a rising function is nearest to zero, and how near.
/// The range holds 0, which is tried first.
fn find_root(function: impl Fn(f64) -> f64, [mut low, mut high]: [f64; 2], tolerance: f64, steps: usize) -> (f64, f64) {
    let mut slope = 1.0 / (high - low);
    let (mut at, mut value) = (0.0, function(0.0));
    let mut best = (at, value.abs());
    for _ in 0..steps {
        if best.1 <= tolerance {
            break;
        }
        *(if value < 0.0 { &mut low } else { &mut high }) = at;
        let secant = at - value / slope;
        let next = if low < secant && secant < high { secant } else { low.midpoint(high) };
        let next_value = function(next);
        slope = (next_value - value) / (next - at);
        (at, value) = (next, next_value);
        if value.abs() < best.1 {
            best = (at, value.abs());
        }
    }
    best
}
