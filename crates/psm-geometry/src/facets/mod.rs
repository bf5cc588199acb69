//! Shapes as facets.

mod revolve;
mod straight;

use std::f64::consts::TAU;

use glam::DVec3;
use rustc_hash::FxHashMap;

pub(crate) use straight::{ramp_corners, tetrahedron_corners};

use crate::{Face, Form, Mesh, Shape};

/// A shape's surface in its own coordinates. Triangles share their points.
#[derive(Clone, Debug, Default)]
pub struct Triangles {
    pub points: Vec<DVec3>,
    pub corners: Vec<[u32; 3]>,
    /// For each triangle, a number shared by all those of one flat face or one curved surface.
    pub surfaces: Vec<u32>,
}

impl Shape {
    /// In its own coordinates, with the shape's tags on every face.
    pub fn to_mesh(&self, segments: u32) -> Mesh {
        let (mut mesh, _) = self.form.facets(segments);
        if !self.tags.is_empty() {
            mesh.faces.iter_mut().for_each(|face| face.tags = face.tags.union(&self.tags));
        }
        mesh
    }

    pub fn triangles(&self, segments: u32) -> Triangles {
        let (mesh, surfaces) = self.form.facets(segments);
        let surfaces = match self.form {
            Form::Cylindrical(_) | Form::Spherical(_) => surfaces,
            Form::Prism(_) | Form::Mesh(_) => smooth_surfaces(&mesh, segments),
            _ => (0..mesh.faces.len() as u32).collect(),
        };
        let mut triangles = Triangles::default();
        for (face, surface) in mesh.faces.iter().zip(surfaces) {
            add_triangles(&mesh, face, &mut triangles.corners);
            triangles.surfaces.resize(triangles.corners.len(), surface);
        }
        Triangles { points: mesh.points, ..triangles }
    }
}

impl Form {
    /// The mesh and, for a round form, the surface that each face belongs to.
    fn facets(&self, segments: u32) -> (Mesh, Vec<u32>) {
        let mesh = match self {
            Form::Cylindrical(round) => return revolve::cylindrical(round, segments),
            Form::Spherical(round) => return revolve::spherical(round, segments),
            Form::Empty => Mesh::default(),
            Form::Box { size, .. } => straight::cuboid(*size),
            Form::Ramp { size, flat } => straight::ramp(*size, *flat),
            Form::Tetrahedron { size } => straight::tetrahedron(*size),
            Form::Rect { size, normal } => straight::rect(*size, *normal),
            Form::Prism(prism) => prism.mesh(),
            Form::Mesh(mesh) => Mesh::clone(mesh),
        };
        (mesh, Vec::new())
    }
}

/// [`Mesh::triangulate`], but without its cost for the usual convex quadrilateral.
pub(crate) fn add_triangles(mesh: &Mesh, face: &Face, triangles: &mut Vec<[u32; 3]>) {
    if let (&[a, b, c, d], true) = (&face.outer[..], face.holes.is_empty()) {
        let [along, diagonal, across] = [b, c, d].map(|index| mesh.point(index) - mesh.point(a));
        let (first, second) = (along.cross(diagonal), diagonal.cross(across));
        if first.dot(second) > 1e-6 * (first + second).length_squared() {
            return triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    triangles.extend(mesh.triangulate(face));
}

/// Numbers the faces, alike where they meet no more sharply than the facets of a round shape do.
fn smooth_surfaces(mesh: &Mesh, segments: u32) -> Vec<u32> {
    const SHARPEST: f64 = 31.0 * TAU / 360.0;
    let least_cosine = libm::cos((1.5 * TAU / f64::from(segments)).min(SHARPEST));
    let normals: Vec<_> = mesh.faces.iter().map(|face| mesh.area_vector(face).normalize_or_zero()).collect();
    let face_of_edge: FxHashMap<[u32; 2], usize> =
        mesh.faces.iter().enumerate().flat_map(|(index, face)| face.edges().map(move |edge| (edge, index))).collect();
    let mut surfaces = vec![None; mesh.faces.len()];
    let mut pending = Vec::new();
    for first in 0..mesh.faces.len() {
        if surfaces[first].is_none() {
            surfaces[first] = Some(first as u32);
            pending.push(first);
        }
        while let Some(face) = pending.pop() {
            for &next in mesh.faces[face].edges().filter_map(|[from, to]| face_of_edge.get(&[to, from])) {
                if surfaces[next].is_none() && normals[face].dot(normals[next]) >= least_cosine {
                    surfaces[next] = surfaces[face];
                    pending.push(next);
                }
            }
        }
    }
    surfaces.into_iter().flatten().collect()
}
