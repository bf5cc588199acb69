//! Turning the polygon soup of a model file into a mesh.

mod cavities;
mod sealing;
mod shells;

use super::{Mesh, MeshKind};
use crate::tolerance;

impl Mesh {
    /// The parts of a file, whose faces need not be flat, share their points, nor agree on which side is out.
    /// The result is a solid if it closes.
    pub fn from_loose_parts(parts: Vec<Mesh>) -> Mesh {
        // The two sides of a face would get different diagonals, so they are found before triangles are made.
        let mut all = Mesh::default();
        parts.iter().cloned().for_each(|part| all.add_mesh(part));
        let parts = all.single_sided().map_or(parts, |single| vec![single]);
        drop(all);
        // Parts that close by themselves stay apart, since welding those that touch could tangle them.
        let (mut whole, mut open, mut open_parts) = (Mesh::default(), Mesh::default(), 0);
        for mut part in parts.into_iter().map(|part| part.single_sided().unwrap_or(part).triangulated()) {
            if part.try_to_close() {
                whole.add_mesh(part);
            } else {
                open.add_mesh(part);
                open_parts += 1;
            }
        }
        let stays_open = open_parts == 1 || !open.try_to_close();
        whole.add_mesh(open);
        if stays_open {
            whole.weld_equal_points();
        }
        let shells = whole.orient_into_shells();
        let flatness = tolerance(whole.bounds().size().max_element());
        let is_closed = whole.is_closed();
        if is_closed {
            whole.orient_outward(&shells);
        }
        if !is_closed || whole.volume() <= flatness * whole.area() {
            whole.kind = MeshKind::Sheet;
        }
        whole.merge_coplanar_faces(flatness, |_, _| true);
        whole.compacted()
    }
}
