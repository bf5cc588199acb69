//! Taking shapes apart, and putting them back together.

mod bent_faces;
mod check_sheet;
mod check_solid;
mod cleanup;
mod combine;
mod interpolate;
mod join;
mod touching;

use std::sync::Arc;

use crate::mesh::Origin;
use crate::{Component, ComponentKind, Error, Form, Mesh, MeshKind, Result, Shape};
pub use cleanup::Cleanup;
use join::Joined;

/// A shape opened for `modify` or `inline("recompose")`. What it hands out remembers where it came from,
/// through any transform, division and nested edit.
pub struct Edit {
    original: Shape,
    /// Its mesh, with this edit as the innermost of each point's origins.
    opened: Arc<Mesh>,
    /// `None` for the whole shape.
    kind: Option<ComponentKind>,
    segments: u32,
    replacements: Vec<Replacement>,
}

struct Replacement {
    components: smallvec::SmallVec<[usize; 1]>,
    results: Vec<Shape>,
}

impl Edit {
    /// For `modify`.
    pub fn of_components(
        shape: &Shape,
        kind: ComponentKind,
        align: bool,
        segments: u32,
    ) -> Result<(Edit, Vec<Component>)> {
        let (edit, opened) = Edit::open(shape, Some(kind), segments);
        Ok((edit, opened.components(kind, align, segments)?))
    }

    /// For `inline("recompose")`: the whole shape, to derive from. It counts as component 0.
    pub fn of_whole(shape: &Shape, segments: u32) -> Result<(Edit, Shape)> {
        Ok(Edit::open(shape, None, segments))
    }

    fn open(shape: &Shape, kind: Option<ComponentKind>, segments: u32) -> (Edit, Shape) {
        let mut mesh = shape.bare_mesh(segments).into_owned();
        let places = (0..).zip(&mesh.points).zip(mesh.islands());
        let origins = places.map(|((vertex, &rest), island)| Origin { rest, vertex: Some(vertex), island });
        mesh.origins = mesh.origins.deepened(origins);
        let opened = Arc::new(mesh);
        let form = if shape.is_empty() { Form::Empty } else { Form::Mesh(opened.clone()) };
        let edit = Edit { original: shape.clone(), opened, kind, segments, replacements: Vec::new() };
        (edit, Shape { form, ..shape.clone() })
    }

    /// Replaces these components (several, after `=`) by the terminals that they derived.
    pub fn replace(&mut self, components: &[usize], mut results: Vec<Shape>) {
        results.retain(|result| !result.is_empty());
        if !components.is_empty() {
            self.replacements.push(Replacement { components: components.into(), results });
        }
    }

    /// The shape put back together, in the original's axes.
    /// Fails if the pieces no longer fit, or if the result passes through itself.
    pub fn finish(self) -> Result<Shape> {
        match self.kind {
            _ if self.replacements.is_empty() => Ok(self.original),
            Some(kind) => self.finish_components(kind),
            None => self.finish_whole(),
        }
    }

    fn finish_components(&self, kind: ComponentKind) -> Result<Shape> {
        let mut all = Mesh::clone(&self.opened);
        // Each face's place in the order of the old ones; none for an old one that is replaced.
        let mut ranks: Vec<Option<usize>> = (0..all.faces.len()).map(Some).collect();
        for Replacement { components, results } in &self.replacements {
            let first_new = all.faces.len();
            for result in results {
                all.add_mesh(self.taken_back(result).ok_or_else(|| new_shape_in_arm(result))?);
            }
            let mut growth = if results.is_empty() { -1.0 } else { 0.0 };
            if kind == ComponentKind::Face {
                let rest_area = |at: usize| all.rest_area_vector(&all.faces[at]).length();
                let old_area: f64 = components.iter().map(|&at| rest_area(at)).sum();
                let slack: f64 = components.iter().map(|&at| all.perimeter(&all.faces[at])).sum::<f64>()
                    * (4.0 * self.original.tolerance());
                let change = (first_new..all.faces.len()).map(rest_area).sum::<f64>() - old_area;
                growth += if change.abs() > slack + 1e-9 * old_area { change } else { 0.0 };
                components.iter().for_each(|&at| ranks[at] = None);
                ranks.resize(all.faces.len(), Some(components[0]));
            }
            if growth != 0.0 {
                return Err(unbalanced_arm(growth));
            }
        }
        let mut faces: Vec<_> = ranks.into_iter().zip(all.faces).filter(|(rank, _)| rank.is_some()).collect();
        faces.sort_by_key(|(rank, _)| *rank);
        all.faces = faces.into_iter().map(|(_, face)| face).collect();
        let joined = Joined::new(all, self.original.tolerance());
        if self.is_no_longer_closed(&joined.mesh) {
            return Err(Error::new("the pieces of this modify no longer fit together into a closed solid")
                .with_hint("use cleanupGeometry after the modify, not inside it"));
        }
        Ok(self.shape_of(joined.finished(&self.original.frame)?))
    }

    fn finish_whole(&self) -> Result<Shape> {
        let (mut pieces, mut new_shapes, mut is_mirrored) = (Vec::new(), Vec::new(), true);
        for result in self.replacements.iter().flat_map(|replacement| &replacement.results) {
            match self.taken_back(result) {
                Some(piece) => {
                    is_mirrored &= result.frame.is_mirrored() != self.original.frame.is_mirrored();
                    pieces.push(piece);
                }
                None => new_shapes.push(result.clone()),
            }
        }
        if let Some(kind) = pieces.iter().map(|piece| piece.kind).min() {
            let mut all = Mesh { kind, ..Mesh::default() };
            for mut piece in pieces {
                if piece.kind != kind {
                    piece.faces.clear();
                }
                all.add_mesh(piece);
            }
            self.check_for_copies(&all)?;
            let mut joined = Joined::of_pieces(all, self.original.tolerance());
            if self.is_no_longer_closed(&joined.mesh) {
                return Err(Error::new("the pieces of this recompose no longer fit together into a closed solid")
                    .with_hint("parts a few nanometres thin cannot be told apart; look for a scale close to zero"));
            }
            if kind == MeshKind::Sheet && self.opened.kind == MeshKind::Solid && joined.mesh.is_closed() {
                joined.mesh.kind = MeshKind::Solid;
            }
            if is_mirrored && (joined.mesh.kind == MeshKind::Solid || joined.mesh.origins.is_empty()) {
                joined.mirror();
            }
            new_shapes.insert(0, self.shape_of(joined.finished(&self.original.frame)?));
        }
        self.original.append(&new_shapes, self.segments)
    }

    fn is_no_longer_closed(&self, joined: &Mesh) -> bool {
        joined.kind == MeshKind::Solid && !joined.is_closed() && self.opened.is_closed()
    }

    fn check_for_copies(&self, all: &Mesh) -> Result<()> {
        let extent = |mesh: &Mesh| -> f64 {
            let of_face = |face| match all.kind {
                MeshKind::Solid => mesh.rest_area_vector(face).dot(mesh.origins.innermost(face.outer[0]).rest),
                _ => mesh.rest_area_vector(face).length(),
            };
            mesh.faces.iter().map(of_face).sum()
        };
        // The faces of a solid's pieces include its cuts, so they cannot be held against its own.
        if all.kind == self.opened.kind && extent(all) > extent(&self.opened) * (1.0 + 1e-6) {
            return Err(Error::new("recompose joins the pieces of one shape, but here a piece is there twice")
                .with_hint("to combine copies, use inline(\"unify\") or inline(\"append\")"));
        }
        Ok(())
    }

    /// A result in the original's coordinates, if it derives from what this edit handed out.
    fn taken_back(&self, result: &Shape) -> Option<Mesh> {
        let depth = self.opened.origins.depth();
        if !matches!(&result.form, Form::Mesh(mesh) if mesh.origins.depth() >= depth) {
            return None;
        }
        // Its faces keep the way round that they had at rest, even if it was mirrored.
        let mut mesh = result.to_mesh(self.segments).moved_out_of(&result.frame.relative_to(&self.original.frame));
        mesh.origins.truncate(depth);
        Some(mesh)
    }

    fn shape_of(&self, mesh: Mesh) -> Shape {
        Shape::tagged_mesh(self.original.frame, mesh, &self.original.tags).simplest_with_all_parts()
    }
}

fn new_shape_in_arm(result: &Shape) -> Error {
    Error::new(format!("an arm of modify may move and divide its component, but made a new {}", result.type_name()))
        .with_hint("to grow new shapes from faces, use comp; to make them part of this one, inline(\"unify\")")
}

fn unbalanced_arm(growth: f64) -> Error {
    let action = if growth > 0.0 { "copies" } else { "discards" };
    Error::new(format!("an arm of modify {action} some of its component, so the shape cannot be put back together"))
        .with_hint("give each piece exactly one successor, and let the sizes of a split cover the whole")
}
