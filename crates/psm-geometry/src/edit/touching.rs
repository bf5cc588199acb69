//! Removing the faces along which the pieces of a solid were cut apart.

use glam::{DVec2, DVec3};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{RTree, RTreeObject};

use crate::planar::{Polygon, overlay};
use crate::plane::PlaneBasis;
use crate::{BooleanOp, Bounds, Face, Mesh};

impl Mesh {
    /// Takes from each face what lay against another one of the same island, at rest in the innermost edit.
    pub(super) fn remove_touching_faces(&mut self, tolerance: f64) {
        let faces = std::mem::take(&mut self.faces);
        let rest_positions: Vec<DVec3> =
            (0..self.points.len() as u32).map(|point| self.origins.innermost(point).rest).collect();
        let rest = |point: u32| rest_positions[point as usize];
        let normals: Vec<DVec3> = faces.iter().map(|face| face.area_vector(rest).normalize_or_zero()).collect();
        let extent = |face: &Face| {
            let bounds = Bounds::of_points(face.corners().map(rest)).grown(tolerance);
            Rectangle::from_corners(bounds.min.to_array(), bounds.max.to_array())
        };
        let extents = faces.iter().enumerate().map(|(at, face)| GeomWithData::new(extent(face), at));
        let tree = RTree::bulk_load(extents.collect());
        for (face, &normal) in faces.iter().zip(&normals) {
            let start = self.origins.innermost(face.outer[0]);
            let lies_against = |&at: &usize| {
                normals[at].dot(normal) < -0.5
                    && self.origins.innermost(faces[at].outer[0]).island == start.island
                    && faces[at].corners().all(|point| (rest(point) - start.rest).dot(normal).abs() <= 2.0 * tolerance)
            };
            let nearby = tree.locate_in_envelope_intersecting(extent(face).envelope()).map(|entry| entry.data);
            let basis = PlaneBasis::new(start.rest, normal);
            let flat = |point: u32| basis.project(rest(point));
            let mut covers: Vec<Polygon> = nearby.filter(lies_against).map(|at| faces[at].polygon(flat)).collect();
            covers.iter_mut().flat_map(Polygon::rings_mut).for_each(|ring| ring.reverse());
            if covers.is_empty() {
                self.faces.push(face.clone());
                continue;
            }
            let remains = overlay(&[face.polygon(flat)], &covers, BooleanOp::Subtract);
            let triangles = if remains.is_empty() { Vec::new() } else { face.triangulate(rest) };
            for remainder in remains {
                let mut ring = |ring: &[DVec2]| -> Vec<u32> {
                    ring.iter()
                        .map(|&at| self.interpolate_point(&triangles, rest, basis.unproject(at), tolerance))
                        .collect()
                };
                let holes = remainder.holes.iter().map(|hole| ring(hole)).collect();
                let part = Face { outer: ring(&remainder.outer).into(), holes, tags: face.tags.clone() };
                if remainder.area() > tolerance * remainder.perimeter() {
                    self.faces.push(part);
                }
            }
        }
    }
}
