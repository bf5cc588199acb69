//! Covering a polygon with triangles.

use glam::DVec2;
use manifold_rust::linalg::Vec2;

/// Anticlockwise triangles over an outer ring and its holes, as positions in the rings laid end to end.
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
    let vertex = |position: usize, point: DVec2| manifold_rust::types::PolyVert {
        pos: Vec2::new(point.x, point.y),
        idx: position as i32,
    };
    let contours = contours
        .into_iter()
        .map(|(start, ring)| (start..).zip(ring).map(|(at, &point)| vertex(at, point - outer[0])).collect())
        .collect();
    // A negative epsilon asks for one that suits the size of the polygon.
    let triangles = manifold_rust::polygon::triangulate_idx(&contours, -1.0, false);
    triangles.into_iter().map(|corners| [corners.x, corners.y, corners.z].map(|at| at as u32)).collect()
}

fn fan(start: u32, count: usize) -> Vec<[u32; 3]> {
    (start + 1..start + count as u32 - 1).map(|at| [start, at, at + 1]).collect()
}
