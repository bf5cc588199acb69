//! A mesh with what booleans and relations ask of it: normals, supporting planes and indexed convex polygons.

mod clip;
mod compare;
mod decomposition;
mod fragments;
mod patches;
mod polygon;

use std::sync::OnceLock;

use glam::DVec3;

use crate::memory::Need;
use crate::plane::Plane;
use crate::{Bounds, Frame, Mesh, MeshKind, Tags, memory, tolerance};
use decomposition::Decomposition;
pub(crate) use fragments::Location;
pub(crate) use patches::{Edges, Patch, PatchSet};
pub(crate) use polygon::ConvexPolygon;

/// Finding the supporting planes takes faces × points steps, so larger bodies go without.
const MAX_FACES_FOR_SUPPORTING_PLANES: usize = 600;
/// A body with more points is quicker asked through its index.
const MAX_POINTS_TO_SEPARATE: usize = 5000;

/// A mesh in its own coordinates. The decomposition is made when first needed.
pub(crate) struct Body {
    pub mesh: Mesh,
    pub bounds: Bounds,
    /// Of each face; zero where it has no area.
    pub normals: Vec<DVec3>,
    /// The planes of faces that have the whole solid behind them, each with its face.
    pub supporting_planes: Vec<(Plane, usize)>,
    /// Whether its shape has shells that overlap or touch, which are one here.
    pub has_united_shells: bool,
    decomposition: OnceLock<Decomposition>,
}

impl Body {
    pub fn new(mesh: Mesh) -> Body {
        memory::claim(mesh.faces.len() * size_of::<DVec3>(), Need::Facets);
        let bounds = mesh.bounds();
        let normals: Vec<_> = mesh.faces.iter().map(|face| mesh.normal(face)).collect();
        let mut supporting_planes = Vec::new();
        if mesh.kind == MeshKind::Solid && normals.len() <= MAX_FACES_FOR_SUPPORTING_PLANES {
            let slack = tolerance(bounds.size().max_element()) / 2.0;
            let planes = mesh
                .faces
                .iter()
                .zip(&normals)
                .map(|(face, &normal)| Plane::through(mesh.point(face.outer[0]), normal));
            supporting_planes.extend(planes.zip(0..).filter(|(plane, _)| {
                plane.normal != DVec3::ZERO && mesh.points.iter().all(|&point| plane.signed_distance(point) <= slack)
            }));
        }
        Body { mesh, bounds, normals, supporting_planes, has_united_shells: false, decomposition: OnceLock::new() }
    }

    /// Whether it is known to be the intersection of the half-spaces behind its faces.
    pub fn is_convex(&self) -> bool {
        !self.supporting_planes.is_empty() && self.supporting_planes.len() == self.normals.len()
    }

    pub fn decomposition(&self) -> &Decomposition {
        self.decomposition.get_or_init(|| Decomposition::new(&self.mesh, &self.normals))
    }
}

/// A body in the coordinates that an operation works in.
#[derive(Clone, Copy)]
pub(crate) struct PlacedBody<'a> {
    pub body: &'a Body,
    pub frame: Frame,
    /// Added to those of each face.
    pub tags: &'a Tags,
}

impl<'a> PlacedBody<'a> {
    /// A body that is already in those coordinates.
    pub fn in_place(body: &'a Body) -> PlacedBody<'a> {
        static UNTAGGED: Tags = Tags::NONE;
        PlacedBody { body, frame: Frame::WORLD, tags: &UNTAGGED }
    }

    pub fn bounds(&self) -> Bounds {
        self.body.bounds.out_of(&self.frame)
    }

    pub fn points(&self) -> impl Iterator<Item = DVec3> {
        self.body.mesh.points.iter().map(|&point| self.frame.to_world(point))
    }

    pub fn tags_of_face(&self, face: usize) -> Tags {
        self.body.mesh.faces[face].tags.union(self.tags)
    }

    pub fn patches(&self) -> PatchSet {
        let is_mirrored = self.frame.is_mirrored();
        let patches = self.body.mesh.faces.iter().enumerate().map(|(at, face)| Patch {
            normal: self.frame.axes * self.body.normals[at],
            tags: self.tags_of_face(at),
            edges: face.edges().map(|[from, to]| if is_mirrored { [to, from] } else { [from, to] }).collect(),
        });
        PatchSet { points: self.points().collect(), patches: patches.collect() }
    }

    /// Whether `other` is known to lie wholly in front of one of its supporting planes.
    pub fn has_separating_plane(&self, other: &PlacedBody, tolerance: f64) -> bool {
        let frame = self.frame.relative_to(&other.frame);
        other.body.mesh.points.len() <= MAX_POINTS_TO_SEPARATE
            && self.body.supporting_planes.iter().any(|(plane, _)| {
                let plane = plane.out_of(&frame);
                other.body.mesh.points.iter().all(|&point| plane.signed_distance(point) >= -tolerance)
            })
    }

    /// Its supporting planes that have some of `bounds` in front of them, each with the tags of its face.
    pub fn planes_across(&self, bounds: Bounds, tolerance: f64) -> Vec<(Plane, Tags)> {
        let (centre, half) = (bounds.centre(), bounds.size() / 2.0);
        let planes = self.body.supporting_planes.iter().map(|(plane, face)| (plane.out_of(&self.frame), *face));
        planes
            .filter(|(plane, _)| plane.signed_distance(centre) + plane.normal.abs().dot(half) > tolerance)
            .map(|(plane, face)| (plane, self.tags_of_face(face)))
            .collect()
    }
}
