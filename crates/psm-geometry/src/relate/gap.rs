//! The least gap between two surfaces.

use glam::DVec3;

use crate::body::{Placed, Tile};
use crate::segment::nearest_on_segment;

/// At most `limit`.
pub(super) fn between_surfaces(a: &Placed, b: &Placed, limit: f64) -> f64 {
    let (fewer, more) = if a.body.tiling().tiles.len() <= b.body.tiling().tiles.len() { (a, b) } else { (b, a) };
    let tiling = more.body.tiling();
    // The nearest come first, so that most of the others are never measured.
    let mut tiles: Vec<_> = (fewer.tiles_beside(more))
        .map(|tile| (tile.centre().distance_squared(more.body.bounds.centre()), tile))
        .collect();
    tiles.sort_by(|a, b| a.0.total_cmp(&b.0));
    tiles.iter().fold(limit, |least, (_, tile)| {
        tiling.index.least_gap(tile.bounds(), least, |at, _| between_tiles(tile, &tiling.tiles[at]))
    })
}

fn between_tiles(a: &Tile, b: &Tile) -> f64 {
    let sides = a.sides().flat_map(|one| b.sides().map(move |other| between_segments(one, other)));
    sides.fold(to_face(a, b).min(to_face(b, a)), f64::min)
}

/// From the outline of a tile to the inner part of another.
fn to_face(tile: &Tile, face: &Tile) -> f64 {
    let plane = face.plane();
    let gaps = tile.sides().map(|[from, to]| {
        let (start, end) = (plane.height(from), plane.height(to));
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

/// Leaves out the far end of each, which the next side of its tile starts from.
fn between_segments(a: [DVec3; 2], b: [DVec3; 2]) -> f64 {
    let from_ends = nearest_on_segment(a[0], b).1.min(nearest_on_segment(b[0], a).1);
    let (along_a, along_b) = (a[1] - a[0], b[1] - b[0]);
    let across = along_a.cross(along_b);
    let share = (b[0] - a[0]).cross(along_b).dot(across) / across.length_squared();
    if (0.0..=1.0).contains(&share) {
        from_ends.min(nearest_on_segment(a[0] + along_a * share, b).1)
    } else {
        from_ends
    }
}
