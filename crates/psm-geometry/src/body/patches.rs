//! A surface as loose edges, in which faces are added and taken away by adding and cancelling edges.

use glam::DVec3;
use smallvec::SmallVec;

use super::polygon::ConvexPolygon;
use crate::mesh::boundary_edges;
use crate::{Mesh, MeshKind, Tags};

pub(crate) type Edges = SmallVec<[[u32; 2]; 6]>;

/// The part of a plane that lies on the left of its edges.
#[derive(Clone)]
pub(crate) struct Patch {
    pub normal: DVec3,
    pub tags: Tags,
    pub edges: Edges,
}

impl Patch {
    pub fn reverse(&mut self) {
        self.normal = -self.normal;
        self.edges.iter_mut().for_each(|edge| edge.reverse());
    }

    pub fn cancel_edges(&mut self) {
        self.edges = boundary_edges(self.edges.iter().copied()).into();
    }
}

/// Patches over shared points. It need not be closed.
#[derive(Clone, Default)]
pub(crate) struct PatchSet {
    pub points: Vec<DVec3>,
    pub patches: Vec<Patch>,
}

impl PatchSet {
    pub fn of_mesh(mesh: &Mesh) -> PatchSet {
        let patches = mesh.faces.iter().map(|face| Patch {
            normal: mesh.normal(face),
            tags: face.tags.clone(),
            edges: face.edges().collect(),
        });
        PatchSet { points: mesh.points.clone(), patches: patches.collect() }
    }

    /// Adds another, unjoined.
    pub fn add(&mut self, mut other: PatchSet) {
        let first = self.points.len() as u32;
        other.patches.iter_mut().flat_map(|patch| &mut patch.edges).flatten().for_each(|point| *point += first);
        self.points.append(&mut other.points);
        self.patches.append(&mut other.patches);
    }

    /// Adds a polygon, unjoined.
    pub fn add_polygon(&mut self, polygon: &ConvexPolygon, tags: Tags) {
        let (first, count) = (self.points.len() as u32, polygon.corners.len() as u32);
        let edges = (0..count).map(|at| [first + at, first + (at + 1) % count]).collect();
        self.points.extend(&polygon.corners);
        self.patches.push(Patch { normal: polygon.normal, tags, edges });
    }

    pub fn point(&self, index: u32) -> DVec3 {
        self.points[index as usize]
    }

    /// Without unused points.
    pub fn compacted(mut self) -> PatchSet {
        let (mut numbers, mut points) = (vec![None; self.points.len()], Vec::new());
        for point in self.patches.iter_mut().flat_map(|patch| &mut patch.edges).flatten() {
            *point = *numbers[*point as usize].get_or_insert_with(|| {
                points.push(self.points[*point as usize]);
                points.len() as u32 - 1
            });
        }
        PatchSet { points, ..self }
    }

    /// Unused points stay.
    pub fn into_mesh(self, kind: MeshKind) -> Mesh {
        let mut mesh = Mesh::new(kind, self.points, Vec::with_capacity(self.patches.len()));
        for patch in self.patches {
            let faces = mesh.faces_within(patch.edges.into_vec(), patch.normal, &patch.tags);
            mesh.faces.extend(faces);
        }
        mesh
    }
}
