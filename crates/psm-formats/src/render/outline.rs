//! The lines between things, and along their creases.

use super::sample::{Sample, Seen, Spot};

/// How dark each kind of line is.
const SECTION: f32 = 0.9;
const SILHOUETTE: f32 = 0.72;
const JOINT: f32 = 0.5;
const CREASE: f32 = 0.42;
/// What glass or a void leaves of a line, its own or one behind it.
const VEILED: f32 = 0.6;
/// The cosine of the slightest bend that is a crease.
const LEAST_BEND: f32 = 0.93;
/// Lines round faces narrower than this many pixels fade, or a distant wall would be all line.
const FULL_BREADTH: f32 = 10.0;

/// The darkness of the line between two neighbouring samples, from 0 to 1.
pub fn darkness(one: &Sample, other: &Sample) -> f32 {
    let behind = between(&one.opaque, &other.opaque);
    match (one.veils.first(), other.veils.first()) {
        (None, None) => behind,
        (Some(one), Some(other)) => VEILED * behind.max(between(one, other)),
        (Some(veil), None) => behind.max(VEILED * between(veil, &other.opaque)),
        (None, Some(veil)) => behind.max(VEILED * between(veil, &one.opaque)),
    }
}

fn between(one: &Spot, other: &Spot) -> f32 {
    if !one.is_item() && !other.is_item() {
        return 0.0;
    }
    let is_section = |spot: &Spot| matches!(spot.seen, Seen::Section(_));
    let darkness = if is_section(one) != is_section(other) {
        return SECTION;
    } else if !one.is_item() || !other.is_item() {
        return SILHOUETTE * (one.lie.breadth.max(other.lie.breadth) / 3.0).clamp(0.5, 1.0);
    } else if one.step_to(other) > 2.5 {
        SILHOUETTE
    } else if one.seen != other.seen {
        JOINT
    } else if one.lie.normal.dot(other.lie.normal) < LEAST_BEND {
        CREASE
    } else {
        return 0.0;
    };
    darkness * (one.lie.breadth.max(other.lie.breadth) / FULL_BREADTH).clamp(0.1, 1.0)
}
