//! Edge detection between samples: silhouettes, joints, creases and the rim of a section.

use super::sample::{Sample, SurfaceId, SurfacePoint};

/// How dark each kind of line is.
const SECTION: f32 = 0.9;
const SILHOUETTE: f32 = 0.72;
const JOINT: f32 = 0.5;
const CREASE: f32 = 0.42;
/// What glass or a void leaves of a line, its own or one behind it.
const THROUGH_GLASS: f32 = 0.6;
/// The cosine of the slightest bend that is a crease.
const CREASE_COSINE: f32 = 0.93;
/// Lines round faces narrower than this many pixels fade, or a distant wall would be all line.
const FULL_FACE_WIDTH: f32 = 10.0;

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
    if !one.is_object() && !other.is_object() {
        return 0.0;
    }
    let is_section = |surface: &SurfacePoint| matches!(surface.id, SurfaceId::Section(_));
    let darkness = if is_section(one) != is_section(other) {
        return SECTION;
    } else if !one.is_object() || !other.is_object() {
        return SILHOUETTE * (one.normals.face_width.max(other.normals.face_width) / 3.0).clamp(0.5, 1.0);
    } else if one.plane_distance(other) > 2.5 {
        SILHOUETTE
    } else if one.id != other.id {
        JOINT
    } else if one.normals.shading.dot(other.normals.shading) < CREASE_COSINE {
        CREASE
    } else {
        return 0.0;
    };
    darkness * (one.normals.face_width.max(other.normals.face_width) / FULL_FACE_WIDTH).clamp(0.1, 1.0)
}
