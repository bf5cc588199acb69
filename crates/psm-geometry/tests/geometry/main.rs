//! Seeded properties of division, booleans, insets and roofs.

mod booleans;
mod chains;
mod division;
mod outlines;
mod routes;
mod skeleton;
mod solids;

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
