//! Line segments in space.

use glam::DVec3;

/// How far along a segment its nearest point to `point` lies, as a fraction, and how far away that is.
pub(crate) fn nearest_on_segment(point: DVec3, [from, to]: [DVec3; 2]) -> (f64, f64) {
    let run = to - from;
    let fraction =
        if run == DVec3::ZERO { 0.0 } else { ((point - from).dot(run) / run.length_squared()).clamp(0.0, 1.0) };
    (fraction, (point - from - run * fraction).length())
}
