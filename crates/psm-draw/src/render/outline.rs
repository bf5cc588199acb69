//! The lines between things, and along their creases.

use super::sample::{Sample, Seen, SurfacePoint};

/// How dark each kind of line is.
const SECTION: f32 = 0.9;
const SILHOUETTE: f32 = 0.72;
const JOINT: f32 = 0.5;
const CREASE: f32 = 0.42;
/// What glass or a void leaves of a line, its own or one behind it.
const THROUGH_GLASS: f32 = 0.6;
/// The cosine of the slightest bend that is a crease.
const LEAST_BEND: f32 = 0.93;
/// Lines round faces narrower than this many pixels fade, or a distant wall would be all line.
const FULL_BREADTH: f32 = 10.0;

/// The darkness of the line between two neighbouring samples, from 0 to 1.
pub fn darkness(one: &Sample, other: &Sample) -> f32 {
    let behind = between(&one.opaque, &other.opaque);
    match (one.translucent.first(), other.translucent.first()) {
        (None, None) => behind,
        (Some(one), Some(other)) => THROUGH_GLASS * behind.max(between(one, other)),
        (Some(layer), None) => behind.max(THROUGH_GLASS * between(layer, &other.opaque)),
        (None, Some(layer)) => behind.max(THROUGH_GLASS * between(layer, &one.opaque)),
    }
}

fn between(one: &SurfacePoint, other: &SurfacePoint) -> f32 {
    if !one.is_item() && !other.is_item() {
        return 0.0;
    }
    let is_section = |spot: &SurfacePoint| matches!(spot.seen, Seen::Section(_));
    let darkness = if is_section(one) != is_section(other) {
        return SECTION;
    } else if !one.is_item() || !other.is_item() {
        return SILHOUETTE * (one.normals.breadth.max(other.normals.breadth) / 3.0).clamp(0.5, 1.0);
    } else if one.step_to(other) > 2.5 {
        SILHOUETTE
    } else if one.seen != other.seen {
        JOINT
    } else if one.normals.smooth.dot(other.normals.smooth) < LEAST_BEND {
        CREASE
    } else {
        return 0.0;
    };
    darkness * (one.normals.breadth.max(other.normals.breadth) / FULL_BREADTH).clamp(0.1, 1.0)
}
