//! `cleanupGeometry`.

use crate::mesh::boundary_edges;
use crate::spatial::{PointGrid, PointTree};
use crate::{Error, Face, Form, Mesh, MeshKind, Number, Prism, Result, Shape};

/// What [`Shape::cleaned`] removes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cleanup {
    /// Vertices that coincide, or lie in line with their two neighbours.
    Vertices,
    /// Edges between coplanar faces.
    Edges,
    /// Faces with no area.
    Faces,
    /// All three.
    All,
}

impl Shape {
    /// A primitive has nothing to clean, and stays exact.
    pub fn cleaned(&self, what: Cleanup, tolerance: f64) -> Result<Shape> {
        if tolerance.is_nan() || tolerance < 0.0 {
            return Err(Error::new(format!("a tolerance cannot be negative, but this one is {}", Number(tolerance))));
        }
        let too_coarse = || {
            Error::new(format!("a tolerance of {} m is too coarse for this {}", Number(tolerance), self.type_name()))
                .with_hint("vertices closer than the tolerance become one; give less than the shape's thinnest part")
        };
        let least = self.tolerance();
        let clean = |mesh: &Mesh, what| {
            let cleaned = mesh.cleaned(what, tolerance.max(least), least);
            let is_flattened = mesh.kind == MeshKind::Solid && cleaned.volume() <= least * cleaned.area();
            match (is_flattened || cleaned.points.is_empty(), tolerance > least) {
                (true, true) => Err(too_coarse()),
                // No tolerance is fine enough for a sliver solid, whose two sides would become one.
                (true, false) if is_flattened => Ok(mesh.clone()),
                _ => Ok(cleaned),
            }
        };
        Ok(match &self.form {
            Form::Mesh(mesh) => {
                Shape::tagged_mesh(self.frame, clean(mesh, what)?, &self.tags).simplest_with_all_parts()
            }
            Form::Prism(prism) => {
                // Its sides merge when the vertices between them go.
                let base = clean(&prism.base, if what == Cleanup::Edges { Cleanup::All } else { what })?;
                Shape { tags: self.tags.clone(), ..Shape::from_prism(self.frame, Prism { base, ..**prism }) }.simplest()
            }
            _ => self.clone(),
        })
    }
}

impl Mesh {
    /// Faces that end up bent by more than `flatness` are triangulated.
    fn cleaned(&self, what: Cleanup, tolerance: f64, flatness: f64) -> Mesh {
        let wants = |step: Cleanup| what == step || what == Cleanup::All;
        let mut mesh = self.clone();
        if wants(Cleanup::Vertices) {
            mesh.weld_nearby(0..self.points.len() as u32, tolerance);
        }
        if wants(Cleanup::Faces) {
            mesh.drop_empty_faces(tolerance);
        }
        if wants(Cleanup::Edges) {
            mesh.merge_coplanar_faces(tolerance, |_, _| true);
        }
        if wants(Cleanup::Vertices) {
            mesh.drop_collinear_vertices(tolerance, |_| true);
        }
        if tolerance > flatness {
            mesh.triangulate_bent_faces(flatness);
        }
        mesh.compacted()
    }

    fn weld_nearby(&mut self, chosen: impl Iterator<Item = u32>, tolerance: f64) {
        // An open edit must still find each of its vertices.
        let may_weld = |a: u32, b: u32| {
            let mut levels = self.origins.of(a).iter().zip(self.origins.of(b));
            levels.all(|(a, b)| a.vertex == b.vertex && a.rest.distance(b.rest) <= tolerance)
        };
        let mut representatives: Vec<u32> = (0..self.points.len() as u32).collect();
        let mut grid = PointGrid::new(tolerance);
        for point in chosen {
            match grid.near(self.point(point)).filter(|&other| may_weld(point, other)).min() {
                Some(other) => representatives[point as usize] = other,
                None => grid.insert(self.point(point), point),
            }
        }
        self.weld(&representatives);
    }

    /// The neighbours of an empty face take its points into their edges, so that no crack opens.
    fn drop_empty_faces(&mut self, tolerance: f64) {
        let corners_of_empty = |mesh: &Mesh| {
            let empty = mesh.faces.iter().filter(|face| mesh.is_sliver(face, tolerance));
            let mut corners: Vec<u32> = empty.flat_map(Face::corners).collect();
            corners.sort_unstable();
            corners.dedup();
            corners
        };
        self.weld_nearby(corners_of_empty(self).into_iter(), tolerance);
        let tree = PointTree::new(corners_of_empty(self).into_iter().map(|at| (at, self.point(at))), tolerance);
        self.subdivide_edges(|mesh, edge| {
            tree.between(edge.map(|end| mesh.point(end))).into_iter().map(|(stop, _)| stop).collect()
        });
        let mut faces = std::mem::take(&mut self.faces);
        let leaves_no_hole = |face: &Face| self.kind == MeshKind::Sheet || boundary_edges(face.edges()).is_empty();
        faces.retain(|face| !(self.is_sliver(face, tolerance) && leaves_no_hole(face)));
        self.faces = faces;
    }
}
