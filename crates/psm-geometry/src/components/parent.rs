//! A shape that is being taken apart, and its faces.

use glam::{DMat3, DVec3};

use crate::{Component, Face, Frame, Mesh, MeshKind, Selectors, Shape, Tags};

/// Unit vectors whose components differ by no more than this point the same way.
pub(super) const PARALLEL_EPSILON: f64 = 1e-9;

/// A shape that is being taken apart. All directions are in its own axes.
pub(super) struct Parent<'a> {
    pub shape: &'a Shape,
    pub mesh: &'a Mesh,
    /// Of each face; zero if it has no area.
    pub normals: Vec<DVec3>,
    pub align: bool,
}

impl Parent<'_> {
    pub fn faces(&self) -> Vec<Component> {
        let component = |(face, &normal): (&Face, &DVec3)| {
            let level = DVec3::Y.cross(normal);
            let axes = (level.length() > PARALLEL_EPSILON).then(|| level.normalize());
            let axes = axes.map(|x| DMat3::from_cols(x, normal.cross(x), normal));
            let part = self.mesh.part_with_faces(MeshKind::Sheet, vec![face.clone()]);
            let shape = self.placed(part, axes, &Tags::NONE);
            let shape = if face.outer.len() == 4 { shape.simplest() } else { shape };
            Component {
                shape,
                selectors: if normal == DVec3::ZERO { Selectors::ALL } else { Selectors::facing(normal) },
            }
        };
        self.mesh.faces.iter().zip(&self.normals).map(component).collect()
    }

    /// A part of the mesh as a shape with these axes, or else the parent's. `inherited` are its neighbours' tags.
    pub fn placed(&self, mut part: Mesh, axes: Option<DMat3>, inherited: &Tags) -> Shape {
        let mut frame = self.shape.frame;
        if let Some(axes) = axes.filter(|_| self.align) {
            part.points.iter_mut().for_each(|point| *point = axes.transpose() * *point);
            frame = Frame { origin: frame.origin, axes: frame.axes * axes };
        }
        Shape::tagged_mesh(frame, part, &self.shape.tags.union(inherited))
    }
}
