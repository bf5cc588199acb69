//! Shapes as points and flat polygonal faces.

mod merge;
mod origin;
mod parts;
mod rings;
mod soup;
mod weld;

use std::collections::BTreeMap;

use glam::DVec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Bounds, Frame, Tags};
pub(crate) use merge::nearest_on_segment;
pub(crate) use origin::Origin;
pub use origin::Origins;
pub(crate) use rings::{PlaneView, unmatched_edges};
pub(crate) use weld::{PointGrid, PointTree};

/// Ordered from the most dimensions to the fewest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum MeshKind {
    /// Closed, with its faces looking outward.
    #[default]
    Solid,
    Sheet,
    /// Only [`Mesh::lines`].
    Edges,
    /// Only points.
    Vertices,
}

/// Faces are joined by sharing point indices, never by position.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub kind: MeshKind,
    pub points: Vec<DVec3>,
    pub faces: Vec<Face>,
    pub lines: Vec<[u32; 2]>,
    /// Keyed by [`Mesh::edge_key`].
    pub edge_tags: BTreeMap<[u32; 2], Tags>,
    pub vertex_tags: BTreeMap<u32, Tags>,
    /// Empty outside an edit. Whoever adds or renumbers points keeps these in step, or starts without them.
    pub origins: Origins,
}

/// A flat polygon: the outer ring anticlockwise about its normal, the holes clockwise.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Face {
    pub outer: SmallVec<[u32; 4]>,
    pub holes: Vec<Vec<u32>>,
    pub tags: Tags,
}

impl Face {
    pub fn new(outer: impl IntoIterator<Item = u32>) -> Face {
        Face { outer: outer.into_iter().collect(), ..Face::default() }
    }

    pub fn rings(&self) -> impl Iterator<Item = &[u32]> {
        std::iter::once(&self.outer[..]).chain(self.holes.iter().map(Vec::as_slice))
    }

    /// Every edge as its start and end, with the face on the left.
    pub fn edges(&self) -> impl Iterator<Item = [u32; 2]> {
        self.rings().flat_map(|ring| (0..ring.len()).map(|at| [ring[at], ring[(at + 1) % ring.len()]]))
    }

    /// Puts points into its edges.
    pub(crate) fn subdivide<Points: IntoIterator<Item = u32>>(&mut self, mut between: impl FnMut([u32; 2]) -> Points) {
        let mut finer = |ring: &[u32]| {
            let mut points = SmallVec::<[u32; 4]>::new();
            for (at, &from) in ring.iter().enumerate() {
                points.push(from);
                points.extend(between([from, ring[(at + 1) % ring.len()]]));
            }
            points
        };
        self.outer = finer(&self.outer);
        self.holes.iter_mut().for_each(|hole| *hole = finer(hole).into_vec());
    }

    /// Its normal, as long as its area, if its points are at these places.
    pub(crate) fn area_vector(&self, place: impl Fn(u32) -> DVec3) -> DVec3 {
        let Some(start) = self.outer.first().map(|&index| place(index)) else { return DVec3::ZERO };
        self.edges().map(|[a, b]| (place(a) - start).cross(place(b) - start)).sum::<DVec3>() / 2.0
    }

    /// Triangles that cover it and use each of its points, if those are at these places.
    pub(crate) fn triangulate(&self, place: impl Fn(u32) -> DVec3) -> Vec<[u32; 3]> {
        if self.outer.len() == 3 && self.holes.is_empty() {
            return vec![[self.outer[0], self.outer[1], self.outer[2]]];
        }
        let view = PlaneView::new(place(self.outer[0]), self.area_vector(&place));
        let flat = |&index: &u32| view.flatten(place(index));
        let rings: Vec<Vec<_>> = self.rings().map(|ring| ring.iter().map(flat).collect()).collect();
        let indices: Vec<u32> = self.corners().collect();
        crate::planar::triangulate(&rings).into_iter().map(|corners| corners.map(|at| indices[at as usize])).collect()
    }

    pub fn reverse(&mut self) {
        self.outer.reverse();
        self.holes.iter_mut().for_each(|hole| hole.reverse());
    }
}

impl Mesh {
    pub fn new(kind: MeshKind, points: Vec<DVec3>, faces: Vec<Face>) -> Mesh {
        Mesh { kind, points, faces, ..Mesh::default() }
    }

    /// The same key for both directions of an edge.
    pub fn edge_key([from, to]: [u32; 2]) -> [u32; 2] {
        [from.min(to), from.max(to)]
    }

    #[inline]
    pub fn point(&self, index: u32) -> DVec3 {
        self.points[index as usize]
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of_points(self.points.iter().copied())
    }

    /// The face's normal, as long as its area.
    pub fn area_vector(&self, face: &Face) -> DVec3 {
        face.area_vector(|index| self.point(index))
    }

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

    /// Triangles that cover a face and use each of its points, so that a closed mesh stays closed.
    pub fn triangulate(&self, face: &Face) -> Vec<[u32; 3]> {
        face.triangulate(|index| self.point(index))
    }
}
