//! A shape's faces, edges and vertices as shapes of their own.

mod edges;
mod parent;
mod vertices;

use crate::{Component, ComponentKind, Error, MeshKind, Result, Shape};
use parent::Parent;

impl Shape {
    /// For `comp`. Edges come in the order in which the faces first use them.
    pub fn components(&self, kind: ComponentKind, align: bool, segments: u32) -> Result<Vec<Component>> {
        let mesh = self.bare_mesh(segments);
        let normals = mesh.faces.iter().map(|face| mesh.normal(face)).collect();
        let parent = Parent { shape: self, mesh: &mesh, normals, align };
        match (kind, mesh.kind) {
            (ComponentKind::Face | ComponentKind::FaceEdge, MeshKind::Edges) => {
                Err(Error::new("an edge has no faces").with_hint("its components are \"e\" and \"v\""))
            }
            (ComponentKind::Vertex, _) => Ok(parent.vertices()),
            (_, MeshKind::Vertices) => {
                Err(Error::new("a vertex has no faces or edges").with_hint("its only component is \"v\""))
            }
            (ComponentKind::Face, _) => Ok(parent.faces()),
            (ComponentKind::Edge, _) => Ok(parent.edges()),
            (ComponentKind::FaceEdge, _) => Ok(parent.face_edges()),
        }
    }
}
