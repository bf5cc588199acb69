//! The names that `tag` puts on faces, edges and vertices.

use std::sync::Arc;

use crate::{Form, MeshKind, Shape};

/// A sorted set of names, free to copy and one word wide.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Tags(Option<Arc<Vec<Arc<str>>>>);

impl Tags {
    pub const NONE: Tags = Tags(None);

    pub fn one(name: &str) -> Tags {
        Tags(Some(Arc::new(vec![name.into()])))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn contains(&self, name: &str) -> bool {
        self.names().iter().any(|own| &**own == name)
    }

    pub fn union(&self, other: &Tags) -> Tags {
        if other.names().iter().all(|name| self.contains(name)) {
            return self.clone();
        }
        if self.is_empty() {
            return other.clone();
        }
        let mut names = [self.names(), other.names()].concat();
        names.sort();
        names.dedup();
        Tags(Some(Arc::new(names)))
    }

    pub fn without(&self, other: &Tags) -> Tags {
        if !self.names().iter().any(|name| other.contains(name)) {
            return self.clone();
        }
        let names: Vec<_> = self.names().iter().filter(|name| !other.contains(name)).cloned().collect();
        Tags((!names.is_empty()).then(|| Arc::new(names)))
    }

    pub fn names(&self) -> &[Arc<str>] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }
}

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
