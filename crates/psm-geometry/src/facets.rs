//! Shapes as facets.

use glam::DVec3;

use crate::{Mesh, Shape};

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
        todo!()
    }
    pub fn triangles(&self, segments: u32) -> Triangles {
        todo!()
    }
}
