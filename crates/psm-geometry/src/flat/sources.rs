//! What the points of a piece take from the sheet it was cut from: vertex tags, and origins inside an edit.

use glam::{DVec2, DVec3};

use crate::Mesh;
use crate::planar::SegmentIndex;

pub(super) struct Sources {
    mesh: Mesh,
    points: Vec<DVec2>,
    triangles: Vec<[u32; 3]>,
    /// The diagonal of each triangle's box.
    extents: SegmentIndex,
    tolerance: f64,
}

impl Sources {
    /// `None` if its points carry nothing but their positions.
    pub fn new(mesh: Mesh, points: Vec<DVec2>, tolerance: f64) -> Option<Sources> {
        if mesh.origins.is_empty() && mesh.vertex_tags.is_empty() {
            return None;
        }
        let triangles: Vec<[u32; 3]> = mesh.faces.iter().flat_map(|face| mesh.triangulate(face)).collect();
        let extent = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|corner| points[corner as usize]);
            [a.min(b).min(c), a.max(b).max(c)]
        };
        let extents = SegmentIndex::new(triangles.iter().map(extent).collect());
        Some(Sources { mesh, points, triangles, extents, tolerance })
    }

    /// Whether a vertex lies here that must stay.
    pub fn needs(&self, point: DVec2) -> bool {
        self.vertex_at(point)
            .is_some_and(|vertex| self.mesh.origins.is_anchor(vertex) || self.mesh.vertex_tags.contains_key(&vertex))
    }

    /// A mesh of this one point.
    pub fn vertex(&self, point: DVec2) -> Mesh {
        if let Some(vertex) = self.vertex_at(point) {
            return self.mesh.part_with_vertices(&[vertex]);
        }
        let best = |triangles: &mut dyn Iterator<Item = usize>| {
            let fractions =
                triangles.map(|at| (at, self.fractions(at, point))).filter(|(_, fractions)| fractions.is_finite());
            fractions.max_by(|a, b| a.1.min_element().total_cmp(&b.1.min_element()))
        };
        let (triangle, fractions) = best(&mut self.extents.near([point; 2], self.tolerance))
            .or_else(|| best(&mut (0..self.triangles.len())))
            .unwrap_or_default();
        let mut corners = self.mesh.part_with_vertices(&self.triangles[triangle]);
        let blend = corners.add_blend(0, &[(1, fractions.y), (2, fractions.z)]);
        corners.part_with_vertices(&[blend])
    }

    fn vertex_at(&self, point: DVec2) -> Option<u32> {
        let mut corners = self.extents.near([point; 2], self.tolerance).flat_map(|at| self.triangles[at]);
        corners.find(|&corner| self.points[corner as usize].distance(point) <= self.tolerance)
    }

    /// How much of each corner of a triangle makes up a point.
    fn fractions(&self, triangle: usize, point: DVec2) -> DVec3 {
        let [a, b, c] = self.triangles[triangle].map(|corner| self.points[corner as usize] - point);
        let areas = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        areas / areas.element_sum()
    }
}
