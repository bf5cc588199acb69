//! Covering a polygon with triangles.

use glam::DVec2;
use manifold_rust::linalg::Vec2;

/// Rings that cross by more than its epsilon, if only by a nanometre, can make the ear clipper turn large triangles
/// over. It is then run again with these fractions of the polygon's size.
const COARSER_EPSILONS: [f64; 7] = [1e-10, 1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4];
/// Clipping ears takes time with the square of their number, but does not mind rings that touch.
const MAX_CORNERS_TO_CLIP: usize = 512;

/// Anticlockwise triangles over an outer ring and its holes, as indices into the rings laid end to end.
/// Every edge of the rings is an edge of exactly one triangle, even where points are collinear or repeated.
pub fn triangulate(rings: &[Vec<DVec2>]) -> Vec<[u32; 3]> {
    let Some(outer) = rings.first().filter(|outer| outer.len() >= 3) else { return Vec::new() };
    if rings.len() == 1 && super::is_convex(outer) {
        return fan(0, outer.len());
    }
    let reach = rings.iter().flatten().map(|point| (*point - outer[0]).abs().element_sum()).sum::<f64>();
    let mut contours = Vec::new();
    let mut start = 0;
    for ring in rings {
        if ring.len() >= 3 {
            contours.push((start, ring));
        }
        start += ring.len();
    }
    if !(1e-100..1e100).contains(&reach) {
        // There is no geometry to follow, but the edges must still pair up.
        return contours.iter().flat_map(|&(start, ring)| fan(start as u32, ring.len())).collect();
    }
    if start > MAX_CORNERS_TO_CLIP
        && contours.len() == rings.len()
        && let Some(triangles) = super::delaunay::triangulate(rings)
    {
        return triangles;
    }
    let vertex = |position: usize, point: DVec2| manifold_rust::types::PolyVert {
        pos: Vec2::new(point.x, point.y),
        idx: position as i32,
    };
    let contours = contours
        .into_iter()
        .map(|(start, ring)| (start..).zip(ring).map(|(at, &point)| vertex(at, point - outer[0])).collect())
        .collect();
    let points = rings.concat();
    let attempt = |epsilon: f64| {
        let triangles = manifold_rust::polygon::triangulate_idx(&contours, epsilon, false).into_iter();
        let triangles: Vec<_> =
            triangles.map(|corners| [corners.x, corners.y, corners.z].map(|at| at as u32)).collect();
        (overturned_area(&points, &triangles), triangles)
    };
    // A negative epsilon asks for one that suits the size of the polygon.
    let mut best = attempt(-1.0);
    let size = points.iter().map(|point| (*point - outer[0]).abs().max_element()).fold(0.0, f64::max);
    for epsilon in COARSER_EPSILONS.map(|fraction| fraction * size) {
        if best.0 > epsilon * size {
            best = std::cmp::min_by(best, attempt(epsilon), |a, b| a.0.total_cmp(&b.0));
        }
    }
    best.1
}

fn overturned_area(points: &[DVec2], triangles: &[[u32; 3]]) -> f64 {
    let places = triangles.iter().map(|corners| corners.map(|at| points[at as usize]));
    places.map(|[a, b, c]| (c - a).perp_dot(b - a).max(0.0) / 2.0).sum()
}

fn fan(start: u32, count: usize) -> Vec<[u32; 3]> {
    (start + 1..start + count as u32 - 1).map(|at| [start, at, at + 1]).collect()
}
