//! The least distance between two surfaces.

use glam::DVec3;

use crate::body::{ConvexPolygon, PlacedBody};
use crate::segment::nearest_on_segment;

/// At most `limit`.
pub(super) fn between_surfaces(a: &PlacedBody, b: &PlacedBody, limit: f64) -> f64 {
    let (fewer, more) =
        if a.body.decomposition().polygons.len() <= b.body.decomposition().polygons.len() { (a, b) } else { (b, a) };
    let decomposition = more.body.decomposition();
    // The nearest come first, so that most of the others are never measured.
    let mut polygons: Vec<_> = (fewer.polygons_in_frame_of(more))
        .map(|polygon| (polygon.centre().distance_squared(more.body.bounds.centre()), polygon))
        .collect();
    polygons.sort_by(|a, b| a.0.total_cmp(&b.0));
    polygons.iter().fold(limit, |least, (_, polygon)| {
        decomposition
            .index
            .min_distance(polygon.bounds(), least, |at, _| between_polygons(polygon, &decomposition.polygons[at]))
    })
}

fn between_polygons(a: &ConvexPolygon, b: &ConvexPolygon) -> f64 {
    let sides = a.sides().flat_map(|one| b.sides().map(move |other| between_segments(one, other)));
    sides.fold(to_face(a, b).min(to_face(b, a)), f64::min)
}

/// From the outline of a polygon to the inner part of another.
fn to_face(polygon: &ConvexPolygon, face: &ConvexPolygon) -> f64 {
    let plane = face.plane();
    let gaps = polygon.sides().map(|[from, to]| {
        let (start, end) = (plane.signed_distance(from), plane.signed_distance(to));
        if start * end < 0.0 && face.covers(from.lerp(to, start / (start - end))) {
            0.0
        } else if face.covers(from) {
            start.abs()
        } else {
            f64::INFINITY
        }
    });
    gaps.fold(f64::INFINITY, f64::min)
}

/// Leaves out the far end of each, which the next side of its polygon starts from.
fn between_segments(a: [DVec3; 2], b: [DVec3; 2]) -> f64 {
    let from_ends = nearest_on_segment(a[0], b).1.min(nearest_on_segment(b[0], a).1);
    let (along_a, along_b) = (a[1] - a[0], b[1] - b[0]);
    let across = along_a.cross(along_b);
    let fraction = (b[0] - a[0]).cross(along_b).dot(across) / across.length_squared();
    if (0.0..=1.0).contains(&fraction) {
        from_ends.min(nearest_on_segment(a[0] + along_a * fraction, b).1)
    } else {
        from_ends
    }
}
