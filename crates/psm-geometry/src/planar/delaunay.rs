//! Covering a polygon of many corners with triangles, in n log n steps.

use glam::DVec2;
use spade::handles::FixedVertexHandle;
use spade::{ConstrainedDelaunayTriangulation, HasPosition, HierarchyHintGenerator, Point2, Triangulation};

struct Corner {
    point: Point2<f64>,
    position: u32,
}

impl HasPosition for Corner {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        self.point
    }
}

/// As [`super::triangulate`], but `None` if the rings touch or cross.
pub(super) fn triangulate(rings: &[Vec<DVec2>]) -> Option<Vec<[u32; 3]>> {
    let (points, mut sides) = (rings.concat(), Vec::new());
    let mut cdt = ConstrainedDelaunayTriangulation::<Corner, (), (), (), HierarchyHintGenerator<f64>>::new();
    // They go in one by one, scattered. spade's bulk loader is quadratic on rows of openings.
    let mut order: Vec<u32> = (0..points.len() as u32).collect();
    order.sort_unstable_by_key(|position| position.wrapping_mul(0x9E37_79B9));
    let mut corners = vec![FixedVertexHandle::from_index(0); points.len()];
    for position in order {
        let point = spade::mitigate_underflow(points[position as usize].to_array().into());
        corners[position as usize] = cdt.insert(Corner { point, position }).ok()?;
    }
    (cdt.num_vertices() == points.len()).then_some(())?;
    for ring in rings {
        let ring = &corners[sides.len()..][..ring.len()];
        for (at, &from) in ring.iter().enumerate() {
            let [side] = cdt.try_add_constraint(from, ring[(at + 1) % ring.len()])[..] else { return None };
            sides.push(side);
        }
    }
    let mut pending: Vec<_> = sides.into_iter().map(|side| cdt.directed_edge(side)).collect();
    let (mut is_taken, mut triangles) = (vec![false; cdt.num_all_faces()], Vec::new());
    while let Some(edge) = pending.pop() {
        let face = edge.face().as_inner()?;
        if !std::mem::replace(&mut is_taken[face.index()], true) {
            triangles.push(face.vertices().map(|corner| corner.data().position));
            pending
                .extend(face.adjacent_edges().iter().filter(|side| !side.is_constraint_edge()).map(|side| side.rev()));
        }
    }
    // A hole that runs the wrong way, or lies outside, would upset Euler's count.
    (triangles.len() + 4 == points.len() + 2 * rings.len()).then_some(triangles)
}
