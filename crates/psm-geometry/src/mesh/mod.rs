//! Shapes as points and flat polygonal faces.

mod face;
mod merge;
mod origin;
mod parts;
mod rings;
mod soup;
mod weld;

use std::collections::BTreeMap;

use glam::DVec3;
use rustc_hash::FxHashMap;

use crate::memory::Need;
use crate::{Bounds, Frame, Tags, memory};
pub use face::Face;
pub(crate) use origin::Origin;
pub use origin::Origins;
pub(crate) use rings::{boundary_edges, closing_edges};

/// A face, a point and the number of a surface.
pub(crate) const BYTES_PER_FACET: usize = size_of::<Face>() + size_of::<DVec3>() + 4;

/// Ordered from the most dimensions to the fewest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum MeshKind {
    /// Closed, with its faces looking outward.
    #[default]
    Solid,
    /// Faces that enclose no volume.
    Sheet,
    /// Only [`Mesh::lines`].
    Edges,
    /// Only points.
    Vertices,
}

/// Faces are joined by sharing point indices, never by position.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// Says which of the other fields are in use.
    pub kind: MeshKind,
    /// The positions that faces and lines refer to.
    pub points: Vec<DVec3>,
    /// Those of a solid or a sheet.
    pub faces: Vec<Face>,
    /// Pairs of indices into `points`, for [`MeshKind::Edges`].
    pub lines: Vec<[u32; 2]>,
    /// Keyed by [`Mesh::edge_key`].
    pub edge_tags: BTreeMap<[u32; 2], Tags>,
    /// Keyed by index into `points`.
    pub vertex_tags: BTreeMap<u32, Tags>,
    /// Empty outside an edit. Whoever adds or renumbers points keeps these in step, or starts without them.
    pub origins: Origins,
}

impl Mesh {
    /// With no lines, and no tags on edges or vertices. Nothing is checked.
    pub fn new(kind: MeshKind, points: Vec<DVec3>, faces: Vec<Face>) -> Mesh {
        Mesh { kind, points, faces, ..Mesh::default() }
    }

    /// The same key for both directions of an edge.
    pub fn edge_key([from, to]: [u32; 2]) -> [u32; 2] {
        [from.min(to), from.max(to)]
    }

    /// Panics if there is no such point.
    #[inline]
    pub fn point(&self, index: u32) -> DVec3 {
        self.points[index as usize]
    }

    /// Of all its points, used or not.
    pub fn bounds(&self) -> Bounds {
        Bounds::of_points(self.points.iter().copied())
    }

    /// The face's normal, as long as its area.
    pub fn area_vector(&self, face: &Face) -> DVec3 {
        face.area_vector(|index| self.point(index))
    }

    /// Zero if the face has no area.
    pub(crate) fn normal(&self, face: &Face) -> DVec3 {
        self.area_vector(face).normalize_or_zero()
    }

    /// The sum over its faces.
    pub fn area(&self) -> f64 {
        self.faces.iter().map(|face| self.area_vector(face).length()).sum()
    }

    /// Negative if the solid is inside out; zero for anything but a solid.
    pub fn volume(&self) -> f64 {
        if self.kind != MeshKind::Solid || self.faces.is_empty() {
            return 0.0;
        }
        let apex = self.points[0];
        self.faces.iter().map(|face| self.area_vector(face).dot(self.point(face.outer[0]) - apex)).sum::<f64>() / 3.0
    }

    /// Whether every edge is run as often forwards as backwards.
    pub fn is_closed(&self) -> bool {
        let mut balance = FxHashMap::<[u32; 2], i32>::default();
        for edge in self.faces.iter().flat_map(Face::edges) {
            *balance.entry(Mesh::edge_key(edge)).or_default() += edge[0].cmp(&edge[1]) as i32;
        }
        balance.values().all(|&runs| runs == 0)
    }

    /// Carries the mesh out of `frame`, right side out.
    pub fn out_of(mut self, frame: &Frame) -> Mesh {
        self.points.iter_mut().for_each(|point| *point = frame.to_world(*point));
        if frame.is_mirrored() {
            self.faces.iter_mut().for_each(Face::reverse);
        }
        self
    }

    /// Each connected surface as a mesh of its own: a cavity has a negative volume. `None` if it has only one.
    pub fn shells(&self) -> Option<Vec<Mesh>> {
        let islands = self.islands();
        let island_of = |face: &Face| islands[face.outer[0] as usize];
        self.faces.iter().find(|face| island_of(face) != island_of(&self.faces[0]))?;
        Some(self.faces_by_island().map(|faces| self.part_with_faces(self.kind, faces)).collect())
    }

    /// Triangles that cover a face and use each of its points, so that a closed mesh stays closed.
    pub fn triangulate(&self, face: &Face) -> Vec<[u32; 3]> {
        face.triangulate(|index| self.point(index))
    }

    /// The unit normal of a sheet, if it lies in one plane and has an area. Exact if that is along an axis.
    pub(crate) fn flat_normal(&self, tolerance: f64) -> Option<DVec3> {
        let facing: DVec3 = self.faces.iter().map(|face| self.area_vector(face)).sum();
        let normal = facing.try_normalize()?;
        let nearest_axis = DVec3::AXES[normal.abs().max_position()] * normal.signum() + 0.0;
        [nearest_axis, normal]
            .into_iter()
            .find(|normal| self.points.iter().all(|&point| (point - self.points[0]).dot(*normal).abs() <= tolerance))
    }

    pub(crate) fn turn_faces_towards(&mut self, direction: DVec3) {
        for at in 0..self.faces.len() {
            if self.area_vector(&self.faces[at]).dot(direction) < 0.0 {
                self.faces[at].reverse();
            }
        }
    }

    /// [`Mesh::out_of`], but with every face left the way round it is.
    pub(crate) fn moved_out_of(mut self, frame: &Frame) -> Mesh {
        self.points.iter_mut().for_each(|point| *point = frame.to_world(*point));
        self
    }

    /// What the time and the memory of any work on it grow with: its faces, or its points if those are more.
    pub(crate) fn facet_count(&self) -> usize {
        self.faces.len().max(self.points.len())
    }

    /// Counts a finished mesh, so that many small ones add up. A large one has had its room reserved.
    pub(crate) fn claim_as_kept(&self) {
        memory::claim(self.facet_count().min(1 << 16) * 2 * BYTES_PER_FACET, Need::Facets);
    }

    /// [`Mesh::triangulate`], but without its cost for the usual convex quadrilateral.
    pub(crate) fn add_triangles(&self, face: &Face, triangles: &mut Vec<[u32; 3]>) {
        if let (&[a, b, c, d], true) = (&face.outer[..], face.holes.is_empty()) {
            let [along, diagonal, across] = [b, c, d].map(|index| self.point(index) - self.point(a));
            let (first, second) = (along.cross(diagonal), diagonal.cross(across));
            if first.dot(second) > 1e-6 * (first + second).length_squared() {
                return triangles.extend([[a, b, c], [a, c, d]]);
            }
        }
        triangles.extend(self.triangulate(face));
    }

    /// Adds a point by barycentric interpolation, with its origins. `start` has the weight that the others leave.
    pub(crate) fn add_blend(&mut self, start: u32, weights: &[(u32, f64)]) -> u32 {
        self.points.push(origin::blend(start, weights, |point| self.point(point)));
        self.origins.add_blend(start, weights);
        self.points.len() as u32 - 1
    }

    pub(crate) fn perimeter(&self, face: &Face) -> f64 {
        face.edges().map(|[from, to]| self.point(from).distance(self.point(to))).sum()
    }

    /// Whether a face is on average no wider than `tolerance`.
    pub(crate) fn is_sliver(&self, face: &Face, tolerance: f64) -> bool {
        2.0 * self.area_vector(face).length() <= tolerance * self.perimeter(face)
    }

    /// By how much its area can change if every edge moves by `tolerance`.
    pub(crate) fn area_tolerance(&self, tolerance: f64) -> f64 {
        tolerance * self.faces.iter().map(|face| self.perimeter(face)).sum::<f64>()
    }
}
