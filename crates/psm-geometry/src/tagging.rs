//! Tagging a shape, and asking for its tags.

use std::sync::Arc;

use crate::{Form, MeshKind, Shape, Tags};

impl Shape {
    /// Marks its faces, or the edges or vertices it is.
    pub fn tag(&mut self, tags: &Tags) {
        // Edges and vertices keep their own tags apart from those that their faces lend them.
        match &mut self.form {
            Form::Mesh(mesh) if mesh.kind == MeshKind::Edges => {
                let mesh = Arc::make_mut(mesh);
                mesh.lines.clone().into_iter().for_each(|line| mesh.tag_edge(line, tags));
            }
            Form::Mesh(mesh) if mesh.kind == MeshKind::Vertices => {
                let mesh = Arc::make_mut(mesh);
                (0..mesh.points.len() as u32).for_each(|vertex| mesh.tag_vertex(vertex, tags));
            }
            _ => self.tags = self.tags.union(tags),
        }
    }

    /// Whether any of its faces has the tag, or any of the edges or vertices it is.
    pub fn is_tagged(&self, name: &str) -> bool {
        let has_it = |tags: &Tags| tags.contains(name);
        has_it(&self.tags)
            || match &self.form {
                Form::Prism(prism) => prism.mesh().faces.iter().any(|face| has_it(&face.tags)),
                Form::Mesh(mesh) => match mesh.kind {
                    MeshKind::Solid | MeshKind::Sheet => mesh.faces.iter().any(|face| has_it(&face.tags)),
                    MeshKind::Edges => mesh.edge_tags.values().any(has_it),
                    MeshKind::Vertices => mesh.vertex_tags.values().any(has_it),
                },
                _ => false,
            }
    }
}
