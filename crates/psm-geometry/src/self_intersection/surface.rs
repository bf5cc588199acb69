//! The triangles of a closed mesh in a bounding volume hierarchy, and its winding numbers.

use glam::DVec3;

use super::obb_tree::ObbTree;
use super::predicates::ray_crossing;
use crate::{Bounds, Mesh};

pub(super) struct Surface<'a> {
    pub points: &'a [DVec3],
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle, the index of its face.
    pub faces: Vec<u32>,
    pub tree: ObbTree,
    pub tolerance: f64,
    bounds: Bounds,
}

impl Surface<'_> {
    pub fn new(mesh: &Mesh, tolerance: f64) -> Surface<'_> {
        let (mut triangles, mut faces) = (Vec::new(), Vec::new());
        for (at, face) in (0..).zip(&mesh.faces) {
            mesh.add_triangles(face, &mut triangles);
            faces.resize(triangles.len(), at);
        }
        let bounds = mesh.bounds();
        let tolerance = tolerance.max(crate::tolerance(bounds.max.max(-bounds.min).max_element()));
        let tree = ObbTree::new(&mesh.points, &triangles, &faces, tolerance);
        Surface { points: &mesh.points, triangles, faces, tree, tolerance, bounds }
    }

    pub fn corners(&self, triangle: u32) -> [DVec3; 3] {
        self.triangles[triangle as usize].map(|corner| self.points[corner as usize])
    }

    /// `None` if the triangle is no wider than the tolerance.
    pub fn normal(&self, triangle: u32) -> Option<DVec3> {
        let [a, b, c] = self.corners(triangle);
        let (facing, perimeter) = ((b - a).cross(c - a), a.distance(b) + b.distance(c) + c.distance(a));
        facing.try_normalize().filter(|_| facing.length() > self.tolerance * perimeter)
    }

    /// Exact, by counting crossings along the shortest axis-aligned ray out of the bounds.
    pub fn winding_number(&self, place: DVec3) -> i32 {
        let (behind, ahead) = (place - self.bounds.min, self.bounds.max - place);
        let axis = behind.min(ahead).min_position();
        let (direction, exit) =
            if ahead[axis] < behind[axis] { (1.0, self.bounds.max) } else { (-1.0, self.bounds.min) };
        let (mut end, mut number) = (place, 0);
        end[axis] = exit[axis];
        self.tree.along([place, end], &[], None, |at| number += ray_crossing(self.corners(at), place, axis, direction));
        number
    }
}
