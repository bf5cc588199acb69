//! Reading a surveyed outline as a planner does: its main directions, without its small corners.

use glam::DVec2;
use psm_geometry::planar::{Polygon, ring_edges};

use crate::path::simplified;
use crate::plane::distance_to_segment;

/// In metres. An outline that strays less than this from a straight line is taken to be straight.
const SURVEY_NOISE: f64 = 0.5;
/// The sine of 3°, within which edges count as parallel.
const PARALLEL: f64 = 0.052;

/// A direction that some edges of an outline share.
#[derive(Clone, Copy)]
pub(crate) struct Bearing {
    /// The unit vector along the longest of them.
    pub axis: DVec2,
    /// The share of the perimeter that runs along it or square to it.
    pub support: f64,
}

/// The best supported first, and none parallel or square to another. There is always one.
pub(crate) fn bearings(parts: &[Polygon], most: usize) -> Vec<Bearing> {
    let mut edges = Vec::new();
    for ring in parts.iter().flat_map(Polygon::rings) {
        edges.extend(ring_edges(&smoothed_ring(ring)).map(|[from, to]| to - from).filter(|edge| *edge != DVec2::ZERO));
    }
    edges.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
    let perimeter: f64 = edges.iter().map(|edge| edge.length()).sum();
    let mut bearings: Vec<Bearing> = Vec::new();
    for (axis, length) in edges.into_iter().map(DVec2::normalize_and_length) {
        match bearings.iter_mut().find(|known| is_square_to(known.axis, axis)) {
            Some(known) => known.support += length / perimeter,
            None => bearings.push(Bearing { axis, support: length / perimeter }),
        }
    }
    bearings.sort_by(|a, b| b.support.total_cmp(&a.support));
    bearings.truncate(most);
    if bearings.is_empty() { vec![Bearing { axis: DVec2::X, support: 0.0 }] } else { bearings }
}

/// Whether two unit vectors are about parallel, or about at right angles.
pub(crate) fn is_square_to(first: DVec2, second: DVec2) -> bool {
    first.dot(second).abs().min(first.perp_dot(second).abs()) < PARALLEL
}

/// Without the corners that only a survey would notice, and the furthest that any of those now lies inside it.
pub(crate) fn smoothed(part: &Polygon) -> (Polygon, f64) {
    let (mut rings, mut intrusion) = (Vec::new(), 0.0f64);
    for ring in part.rings() {
        let kept = smoothed_ring(ring);
        let mut edge = 0;
        let start = ring.iter().position(|&point| point == kept[0]).unwrap_or(0);
        for &point in ring[start..].iter().chain(&ring[..start]) {
            let [from, to] = [kept[edge % kept.len()], kept[(edge + 1) % kept.len()]];
            edge += usize::from(point == to);
            if (to - from).perp_dot(point - from) > 0.0 {
                intrusion = intrusion.max(distance_to_segment([from, to], point));
            }
        }
        rings.push(kept);
    }
    (Polygon { outer: rings.remove(0), holes: rings }, intrusion)
}

fn smoothed_ring(ring: &[DVec2]) -> Vec<DVec2> {
    // The point furthest from any other is a true corner, wherever the ring happens to start.
    let distance = |at: &usize| ring[*at].distance_squared(ring[0]);
    let start = (0..ring.len()).max_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
    let mut kept = simplified(&[&ring[start..], &ring[..=start]].concat(), SURVEY_NOISE);
    kept.pop();
    if kept.len() < 3 { ring.to_vec() } else { kept }
}
