//! Covering a polygon of many corners with triangles, in n log n steps.

use glam::{DVec2, dvec2};
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation, mitigate_underflow};

/// As [`super::triangulate`], but `None` if the rings touch or cross.
pub(super) fn triangulate(rings: &[Vec<DVec2>]) -> Option<Vec<[u32; 3]>> {
    let squared = squared(&rings[0])?;
    let (mut points, mut edges) = (Vec::new(), Vec::new());
    for ring in rings {
        let start = points.len();
        edges.extend((0..ring.len()).map(|at| [start + at, start + (at + 1) % ring.len()]));
        points
            .extend(ring.iter().copied().map(&squared).map(|point| mitigate_underflow(Point2::new(point.x, point.y))));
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

/// Stretches the outline's surroundings into a square. spade sorts points by their bearing from the middle, and is slow
/// on a long wall, where they all lie in two directions.
fn squared(outline: &[DVec2]) -> Option<impl Fn(DVec2) -> DVec2> {
    let runs = outline.iter().zip(&outline[1..]).map(|(from, to)| to - from);
    let along = runs.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?.try_normalize()?;
    let start = outline[0];
    let turned = move |point: DVec2| dvec2(along.dot(point - start), along.perp_dot(point - start));
    let size = outline.iter().fold(DVec2::ZERO, |size, &point| size.max(turned(point).abs()));
    (size.min_element() > 0.0).then_some(move |point| turned(point) / size)
}
