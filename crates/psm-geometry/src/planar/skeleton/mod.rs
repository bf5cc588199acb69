//! The straight skeleton: the area that each side of an outline sweeps as all of them move in at the same speed.

mod graph;
mod junction;
mod propagate;
mod verify;
mod wavefront;

use glam::DVec2;

use super::{Polygon, drop_collinear, tolerance_among};
use crate::{Error, Result};
pub(crate) use graph::{Ring, Skeleton};
use propagate::propagate;
pub(crate) use wavefront::{Node, needs_cap};

/// Each event looks at every side, so time grows with the square of their number.
const MAX_SIDES: usize = 20_000;

/// Events that lie just about one tolerance apart can contradict each other. A result is therefore checked, and
/// worked out again with the next of these multiples of the tolerance, at which they are clearly one or several.
const TOLERANCE_FACTORS: [f64; 6] = [1.0, 0.03, 30.0, 0.001, 1e3, 3e4];

/// Grows the outline, mitred; shrinks it if `distance` is negative.
/// A mitre that would reach more than five times as far is cut off square, at that distance from its corner.
pub fn offset(polygon: &Polygon, distance: f64) -> Result<Vec<Polygon>> {
    let tolerance = tolerance_among(&polygon.outer);
    let mut parts = vec![polygon.clone()];
    drop_collinear(&mut parts, tolerance, |_| false);
    let mut moved = Skeleton::offset(&parts, distance, tolerance)?.enclosed();
    drop_collinear(&mut moved, tolerance, |_| false);
    Ok(moved)
}

impl Skeleton {
    /// Moves the sides in by `distance`, which may be infinite.
    pub fn inward(parts: &[Polygon], distance: f64, tolerance: f64) -> Result<Skeleton> {
        Skeleton::of_rings(&parts.iter().flat_map(Polygon::rings).collect::<Vec<_>>(), distance, tolerance)
    }

    /// Moves the sides out, or in if `distance` is negative. Only its wavefront is of use.
    pub fn offset(parts: &[Polygon], distance: f64, tolerance: f64) -> Result<Skeleton> {
        if distance <= 0.0 {
            return Skeleton::inward(parts, -distance, tolerance);
        }
        let mut reversed = Vec::new();
        let mut sides = Vec::new();
        for ring in parts.iter().flat_map(Polygon::rings) {
            sides.extend((sides.len()..sides.len() + ring.len()).rev());
            reversed.push(ring.iter().take(1).chain(ring.iter().skip(1).rev()).copied().collect::<Vec<_>>());
        }
        let rings: Vec<&[DVec2]> = reversed.iter().map(Vec::as_slice).collect();
        let mut skeleton = Skeleton::of_rings(&rings, distance, tolerance.max(crate::tolerance(distance)))?;
        skeleton.wavefront.iter_mut().for_each(|(side, ends)| (*side, *ends) = (sides[*side], [ends[1], ends[0]]));
        Ok(skeleton)
    }

    fn of_rings(rings: &[&[DVec2]], distance: f64, tolerance: f64) -> Result<Skeleton> {
        let count: usize = rings.iter().map(|ring| ring.len()).sum();
        if count > MAX_SIDES {
            return Err(Error::new(format!("this outline has {count} sides, and at most {MAX_SIDES} can be moved"))
                .with_hint("simplify the outline, or split the shape first"));
        }
        let attempt = |factor: f64| {
            let (arcs, lines) = propagate(rings, distance, tolerance * factor)?;
            let (has_met, tolerance) = (arcs.nodes.len() > count + arcs.wavefront.len(), tolerance * factor.max(1.0));
            let skeleton = Skeleton::of_arcs(arcs, rings).filter(|skeleton| skeleton.is_valid(&lines, tolerance))?;
            // A split event can be missed only by a corner that an event has made.
            (!has_met || !skeleton.is_self_intersecting(rings, tolerance)).then_some(skeleton)
        };
        TOLERANCE_FACTORS.into_iter().find_map(attempt).ok_or_else(|| {
            Error::new("the sides of this outline cannot be moved, as it has details too fine to tell apart")
                .with_hint("weld its nearest points first, with cleanupGeometry(\"vertices\", 1mm)")
        })
    }
}
