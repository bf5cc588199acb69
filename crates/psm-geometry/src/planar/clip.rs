//! Clipping a ring by a straight line.

use glam::DVec2;

use super::ring_edges;

/// The part where `depth`, a linear function, is not negative. A point within `tolerance` of the line is on it.
/// If the ring crosses the line more than twice, its parts stay joined by edges along the line.
pub fn clip(ring: &[DVec2], tolerance: f64, depth: impl Fn(DVec2) -> f64) -> Vec<DVec2> {
    let mut kept = Vec::new();
    for [from, to] in ring_edges(ring) {
        let [first, second] = [from, to].map(&depth);
        kept.extend((first >= -tolerance).then_some(from));
        if first.min(second) < -tolerance && first.max(second) > tolerance {
            kept.push(from.lerp(to, first / (first - second)));
        }
    }
    kept
}
