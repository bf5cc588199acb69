//! Seeded properties of division, booleans, edits, insets, lots, sweeps, lofts and roofs.

#![expect(clippy::disallowed_methods, reason = "the number of seeds comes from the environment")]

mod booleans;
mod chains;
mod curves;
mod division;
mod edits;
mod envelopes;
mod groups;
mod lofts;
mod lots;
mod offsets;
mod outlines;
mod roofs;
mod routes;
mod shortcuts;
mod skeleton;
mod solids;
mod sweeps;

use glam::DVec3;
use psm_geometry::Shape;

const SEGMENTS: u32 = 24;

/// `PSM_SEEDS=100 cargo test` tries a hundred times as many.
fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("PSM_SEEDS").map_or(1, |factor| factor.parse().unwrap())
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64, case: &str) {
    assert!((found - expected).abs() <= tolerance, "{case}: {found} is not {expected}");
}

/// Checks that its triangles pair up along every edge and look outward, and gives the volume within them.
#[track_caller]
fn enclosed_volume(shape: &Shape, case: &str) -> f64 {
    if shape.is_empty() {
        return 0.0;
    }
    let triangles = shape.triangles(SEGMENTS);
    let [mut forward, mut backward] = [[0, 1], [1, 0]].map(|[from, to]| -> Vec<_> {
        triangles
            .corners
            .iter()
            .flat_map(|corners| (0..3).map(move |at| [corners[(at + from) % 3], corners[(at + to) % 3]]))
            .collect()
    });
    forward.sort_unstable();
    backward.sort_unstable();
    assert!(forward == backward, "{case}: not closed");
    let corners = triangles.corners.iter().map(|corners| corners.map(|at| triangles.points[at as usize]));
    let volume = corners.map(|[a, b, c]| a.dot(b.cross(c))).sum::<f64>() / 6.0;
    assert!(volume > 0.0, "{case}: empty or inside out");
    volume
}

/// Each triangle's centre, and its normal as long as its area.
fn triangle_areas(shape: &Shape) -> Vec<(DVec3, DVec3)> {
    let triangles = shape.triangles(SEGMENTS);
    let places = triangles.corners.iter().map(|corners| corners.map(|at| triangles.points[at as usize]));
    places.map(|[a, b, c]| ((a + b + c) / 3.0, (b - a).cross(c - a) / 2.0)).collect()
}
