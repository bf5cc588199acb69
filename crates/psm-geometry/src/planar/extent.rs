//! The box around some points.

use glam::DVec2;

/// The lowest and the highest corner of the box around some points.
pub fn extent<'a>(points: impl IntoIterator<Item = &'a DVec2>) -> (DVec2, DVec2) {
    points.into_iter().fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(min, max), &at| (min.min(at), max.max(at)))
}
