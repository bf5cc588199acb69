//! Covering a polygon of many corners with triangles, in n log n steps.

use glam::DVec2;
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation, mitigate_underflow};

/// As [`super::triangulate`], but `None` if the rings touch or cross.
pub(super) fn triangulate(rings: &[Vec<DVec2>]) -> Option<Vec<[u32; 3]>> {
    let (mut points, mut edges) = (Vec::new(), Vec::new());
    for ring in rings {
        let start = points.len();
        edges.extend((0..ring.len()).map(|at| [start + at, start + (at + 1) % ring.len()]));
        points.extend(ring.iter().map(|point| mitigate_underflow(Point2::new(point.x, point.y))));
    }
    let (count, mut crosses) = (points.len(), false);
    let net =
        ConstrainedDelaunayTriangulation::<_>::try_bulk_load_cdt(points, edges.clone(), |_| crosses = true).ok()?;
    if crosses || net.num_vertices() != count {
        return None;
    }
    let sides = edges.iter().map(|edge| edge.map(FixedVertexHandle::from_index));
    let mut pending: Vec<_> = sides.map(|[from, to]| net.get_edge_from_neighbors(from, to)).collect::<Option<_>>()?;
    let (mut is_taken, mut triangles) = (vec![false; net.num_all_faces()], Vec::new());
    while let Some(edge) = pending.pop() {
        let face = edge.face().as_inner()?;
        if !std::mem::replace(&mut is_taken[face.index()], true) {
            triangles.push(face.vertices().map(|corner| corner.index() as u32));
            pending
                .extend(face.adjacent_edges().iter().filter(|side| !side.is_constraint_edge()).map(|side| side.rev()));
        }
    }
    // A hole that runs the wrong way, or lies outside, would upset Euler's count.
    (triangles.len() + 4 == count + 2 * rings.len()).then_some(triangles)
}
