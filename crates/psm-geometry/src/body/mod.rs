//! Shapes prepared for booleans and relations: as facets, with planes and an index.

mod clip;
mod compare;
mod fragments;
mod patchwork;
mod tile;
mod tiling;

use std::sync::OnceLock;

use glam::DVec3;

use crate::memory::Need;
use crate::plane::Plane;
use crate::{Bounds, Frame, Mesh, MeshKind, Tags, memory, tolerance};
pub(crate) use fragments::Place;
pub(crate) use patchwork::{Edges, Patch, Patchwork};
pub(crate) use tile::Tile;
use tiling::Tiling;

/// Finding the supporting planes takes faces × points steps, so larger bodies go without.
const MOST_FACES_FOR_SUPPORTS: usize = 600;
/// A body with more points is quicker asked through its index.
const MOST_POINTS_TO_KEEP_OUT: usize = 5000;

pub(crate) struct Body {
    pub mesh: Mesh,
    pub bounds: Bounds,
    /// Of each face; zero where it has no area.
    pub normals: Vec<DVec3>,
    /// The planes of faces that have the whole solid behind them, each with its face.
    pub supports: Vec<(Plane, usize)>,
    /// Whether its shape has shells that overlap or touch, which are one here.
    pub has_united_shells: bool,
    tiling: OnceLock<Tiling>,
}

impl Body {
    pub fn new(mesh: Mesh) -> Body {
        memory::claim(mesh.faces.len() * size_of::<DVec3>(), Need::Facets);
        let bounds = mesh.bounds();
        let normals: Vec<_> = mesh.faces.iter().map(|face| mesh.normal(face)).collect();
        let mut supports = Vec::new();
        if mesh.kind == MeshKind::Solid && normals.len() <= MOST_FACES_FOR_SUPPORTS {
            let slack = tolerance(bounds.size().max_element()) / 2.0;
            let planes = mesh
                .faces
                .iter()
                .zip(&normals)
                .map(|(face, &normal)| Plane::through(mesh.point(face.outer[0]), normal));
            supports.extend(planes.zip(0..).filter(|(plane, _)| {
                plane.normal != DVec3::ZERO && mesh.points.iter().all(|&point| plane.height(point) <= slack)
            }));
        }
        Body { mesh, bounds, normals, supports, has_united_shells: false, tiling: OnceLock::new() }
    }

    /// Whether it is known to be the space behind all its faces.
    pub fn is_convex(&self) -> bool {
        !self.supports.is_empty() && self.supports.len() == self.normals.len()
    }

    pub fn tiling(&self) -> &Tiling {
        self.tiling.get_or_init(|| Tiling::new(&self.mesh, &self.normals))
    }
}

/// A body in the coordinates that an operation works in.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub body: &'a Body,
    pub frame: Frame,
    /// Added to those of each face.
    pub tags: &'a Tags,
}

impl<'a> Placed<'a> {
    /// A body that is already in those coordinates.
    pub fn as_it_is(body: &'a Body) -> Placed<'a> {
        static UNTAGGED: Tags = Tags::NONE;
        Placed { body, frame: Frame::WORLD, tags: &UNTAGGED }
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

    pub fn patches(&self) -> Patchwork {
        let is_mirrored = self.frame.is_mirrored();
        let patches = self.body.mesh.faces.iter().enumerate().map(|(at, face)| Patch {
            normal: self.frame.axes * self.body.normals[at],
            tags: self.tags_of_face(at),
            edges: face.edges().map(|[from, to]| if is_mirrored { [to, from] } else { [from, to] }).collect(),
        });
        Patchwork { points: self.points().collect(), patches: patches.collect() }
    }

    /// Whether `other` is known to lie wholly in front of one of its supporting planes.
    pub fn keeps_out(&self, other: &Placed, tolerance: f64) -> bool {
        let frame = self.frame.relative_to(&other.frame);
        other.body.mesh.points.len() <= MOST_POINTS_TO_KEEP_OUT
            && self.body.supports.iter().any(|(plane, _)| {
                let plane = plane.out_of(&frame);
                other.body.mesh.points.iter().all(|&point| plane.height(point) >= -tolerance)
            })
    }

    /// Its supporting planes that something within `bounds` can pass, each with the tags of its face.
    pub fn planes_across(&self, bounds: Bounds, tolerance: f64) -> Vec<(Plane, Tags)> {
        let (centre, half) = (bounds.centre(), bounds.size() / 2.0);
        let planes = self.body.supports.iter().map(|(plane, face)| (plane.out_of(&self.frame), *face));
        planes
            .filter(|(plane, _)| plane.height(centre) + plane.normal.abs().dot(half) > tolerance)
            .map(|(plane, face)| (plane, self.tags_of_face(face)))
            .collect()
    }
}
