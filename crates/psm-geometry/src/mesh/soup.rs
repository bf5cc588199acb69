//! Joining the loose polygons of a model file into a mesh.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::{Face, Mesh, MeshKind};
use crate::tolerance;

impl Mesh {
    /// The parts of a file, whose faces need not be flat nor share their points. The result is a solid if it closes.
    pub fn from_loose_parts(parts: Vec<Mesh>) -> Mesh {
        // Parts that close by themselves stay apart, since welding those that touch could tangle them.
        let parts: Vec<Mesh> = parts.into_iter().map(|part| part.triangulated().joined()).collect();
        let are_closed = parts.iter().all(Mesh::is_closed);
        let mut whole = Mesh::default();
        for part in parts {
            whole.add_mesh(if are_closed { part.right_side_out() } else { part });
        }
        if !are_closed {
            whole = whole.joined();
            whole = if whole.is_closed() { whole.right_side_out() } else { Mesh { kind: MeshKind::Sheet, ..whole } };
        }
        let flatness = tolerance(whole.bounds().size().max_element());
        if whole.volume() <= flatness * whole.area() {
            whole.kind = MeshKind::Sheet;
        }
        whole.merge_coplanar_faces(flatness, |_, _| true);
        whole.compacted()
    }

    fn triangulated(self) -> Mesh {
        let has_area = |face: &&Face| match face.outer[..] {
            [a, b, c] => a != b && b != c && c != a,
            _ => self.area_vector(face) != DVec3::ZERO,
        };
        let faces = self.faces.iter().filter(has_area).flat_map(|face| self.triangulate(face)).map(Face::new).collect();
        Mesh::new(MeshKind::Solid, self.points, faces)
    }

    fn joined(mut self) -> Mesh {
        if !self.is_closed() {
            let mut firsts = FxHashMap::default();
            let first_there = |(index, point): (u32, &DVec3)| {
                *firsts.entry((*point + 0.0).to_array().map(f64::to_bits)).or_insert(index)
            };
            self.weld(&(0..).zip(&self.points).map(first_there).collect::<Vec<_>>());
        }
        self
    }

    fn right_side_out(mut self) -> Mesh {
        if self.volume() < 0.0 {
            self.faces.iter_mut().for_each(Face::reverse);
        }
        self
    }
}
