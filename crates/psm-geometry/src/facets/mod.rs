//! Shapes as facets.

mod revolve;
mod straight;

use std::borrow::Cow;
use std::f64::consts::TAU;

use glam::DVec3;
use rustc_hash::FxHashMap;

use crate::memory::Need;
use crate::mesh::BYTES_PER_FACET;
use crate::{Face, Form, Interval, Mesh, Shape, memory};
pub(crate) use straight::{ramp_corners, tetrahedron_corners};

/// Its corners and the number of its surface.
const BYTES_PER_TRIANGLE: usize = 16;
/// In the table that finds smooth surfaces.
const BYTES_PER_EDGE: usize = 40;

/// A shape's surface in its own coordinates. Triangles share their points.
#[derive(Clone, Debug, Default)]
pub struct Triangles {
    /// In the shape's own coordinates.
    pub points: Vec<DVec3>,
    /// Indices into `points`, anticlockwise as seen from outside.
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

    /// In its own coordinates. Edges and vertices have none.
    pub fn triangles(&self, segments: u32) -> Triangles {
        let (mesh, surfaces) = self.form.facets(segments);
        let corners: usize = mesh.faces.iter().flat_map(Face::rings).map(<[u32]>::len).sum();
        let count = (corners + 2 * mesh.faces.iter().map(|face| face.holes.len()).sum::<usize>())
            .saturating_sub(2 * mesh.faces.len());
        let _room = memory::reserve(count, BYTES_PER_TRIANGLE, Need::Facets);
        let surfaces = match self.form {
            Form::Cylindrical(_) | Form::Spherical(_) => surfaces,
            Form::Prism(_) | Form::Mesh(_) => {
                let _room = memory::reserve(corners, BYTES_PER_EDGE, Need::Facets);
                smooth_surfaces(&mesh, segments)
            }
            _ => (0..mesh.faces.len() as u32).collect(),
        };
        let mut triangles =
            Triangles { points: Vec::new(), corners: Vec::with_capacity(count), surfaces: Vec::with_capacity(count) };
        for (face, surface) in mesh.faces.iter().zip(surfaces) {
            mesh.add_triangles(face, &mut triangles.corners);
            triangles.surfaces.resize(triangles.corners.len(), surface);
        }
        Triangles { points: mesh.points, ..triangles }
    }

    /// Its mesh, without the tags that the shape as a whole has.
    pub(crate) fn bare_mesh(&self, segments: u32) -> Cow<'_, Mesh> {
        match &self.form {
            Form::Mesh(mesh) => Cow::Borrowed(mesh),
            form => Cow::Owned(form.facets(segments).0),
        }
    }
}

impl Form {
    /// About how many facets it has, told without making them.
    pub fn facet_count(&self, segments: u32) -> usize {
        let steps = |angles: Interval| (angles.length() / TAU * f64::from(segments)) as usize + 1;
        match self {
            Form::Cylindrical(round) => 2 * steps(round.theta) * if round.bottom.from > 0.0 { 2 } else { 1 },
            Form::Spherical(round) => {
                steps(round.theta) * steps(round.phi) * if round.radius.from > 0.0 { 2 } else { 1 }
            }
            Form::Prism(prism) => 2 * prism.base.facet_count(),
            Form::Mesh(mesh) => mesh.facet_count(),
            _ => 8,
        }
    }

    /// The mesh and, for a round form, the surface that each face belongs to.
    fn facets(&self, segments: u32) -> (Mesh, Vec<u32>) {
        let _room = memory::reserve(self.facet_count(segments), BYTES_PER_FACET, Need::Facets);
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

/// Numbers the faces, alike where they meet no more sharply than the facets of a round shape do.
fn smooth_surfaces(mesh: &Mesh, segments: u32) -> Vec<u32> {
    const SHARPEST: f64 = 31.0 * TAU / 360.0;
    let least_cosine = libm::cos((1.5 * TAU / f64::from(segments)).min(SHARPEST));
    let normals: Vec<_> = mesh.faces.iter().map(|face| mesh.normal(face)).collect();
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
