//! One flat face, as rings of indices into the points of a mesh.

use glam::{DVec2, DVec3};
use smallvec::SmallVec;

use crate::Tags;
use crate::planar::{Polygon, ring_edges};
use crate::plane::PlaneBasis;

/// A flat polygon: the outer ring anticlockwise about its normal, the holes clockwise.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Face {
    /// Indices into the mesh's points; the first is not repeated at the end.
    pub outer: SmallVec<[u32; 4]>,
    /// Rings of the same kind.
    pub holes: Vec<Vec<u32>>,
    /// Beside those that the whole shape has.
    pub tags: Tags,
}

impl Face {
    /// With no holes and no tags.
    pub fn new(outer: impl IntoIterator<Item = u32>) -> Face {
        Face { outer: outer.into_iter().collect(), ..Face::default() }
    }

    /// The outer ring, then the holes.
    pub fn rings(&self) -> impl Iterator<Item = &[u32]> {
        std::iter::once(&self.outer[..]).chain(self.holes.iter().map(Vec::as_slice))
    }

    /// Every edge as its start and end, with the face on the left.
    pub fn edges(&self) -> impl Iterator<Item = [u32; 2]> {
        self.rings().flat_map(ring_edges)
    }

    /// Puts points into its edges.
    pub(crate) fn subdivide<Points: IntoIterator<Item = u32>>(&mut self, mut between: impl FnMut([u32; 2]) -> Points) {
        let mut finer = |ring: &[u32]| {
            let mut points = SmallVec::<[u32; 4]>::new();
            for edge in ring_edges(ring) {
                points.push(edge[0]);
                points.extend(between(edge));
            }
            points
        };
        self.outer = finer(&self.outer);
        self.holes.iter_mut().for_each(|hole| *hole = finer(hole).into_vec());
    }

    /// Its normal, as long as its area, given the position of each point.
    pub(crate) fn area_vector(&self, place: impl Fn(u32) -> DVec3) -> DVec3 {
        let Some(start) = self.outer.first().map(|&index| place(index)) else { return DVec3::ZERO };
        self.edges().map(|[a, b]| (place(a) - start).cross(place(b) - start)).sum::<DVec3>() / 2.0
    }

    /// Triangles that cover it and use each of its points, given the position of each.
    pub(crate) fn triangulate(&self, place: impl Fn(u32) -> DVec3) -> Vec<[u32; 3]> {
        if self.outer.len() == 3 && self.holes.is_empty() {
            return vec![[self.outer[0], self.outer[1], self.outer[2]]];
        }
        let basis = PlaneBasis::new(place(self.outer[0]), self.area_vector(&place));
        let flat = |&index: &u32| basis.project(place(index));
        let rings: Vec<Vec<_>> = self.rings().map(|ring| ring.iter().map(flat).collect()).collect();
        let indices: Vec<u32> = self.corners().collect();
        crate::planar::triangulate(&rings).into_iter().map(|corners| corners.map(|at| indices[at as usize])).collect()
    }

    /// Flips its normal.
    pub fn reverse(&mut self) {
        self.outer.reverse();
        self.holes.iter_mut().for_each(|hole| hole.reverse());
    }

    pub(crate) fn renumber(&mut self, mut number: impl FnMut(u32) -> u32) {
        self.outer.iter_mut().chain(self.holes.iter_mut().flatten()).for_each(|point| *point = number(*point));
    }

    pub(crate) fn corners(&self) -> impl Iterator<Item = u32> {
        self.rings().flatten().copied()
    }

    /// As a polygon in the plane, given the position of each point there.
    pub(crate) fn polygon(&self, position: impl Fn(u32) -> DVec2) -> Polygon {
        let ring = |ring: &[u32]| ring.iter().map(|&point| position(point)).collect();
        Polygon { outer: ring(&self.outer), holes: self.holes.iter().map(|hole| ring(hole)).collect() }
    }
}
