//! From the mesh that a boolean gives to the shape that it returns.

use crate::csg::transfer_tags;
use crate::prepared::PreparedShape;
use crate::{BooleanOp, Error, Form, Mesh, MeshKind, Result, Shape, Tags};

/// What a cutter misses stays as it is. Any other result counts the space that it fills once.
pub(super) fn unchanged(first: &PreparedShape, op: BooleanOp) -> Option<Shape> {
    (op != BooleanOp::Subtract && first.shape.stored_point_count() > 0 && first.body().has_united_shells)
        .then(|| finished(first, first.body().mesh.clone(), &first.shape.tags, first.tolerance))
}

pub(super) fn finished_solid(first: &PreparedShape, mesh: Mesh, tags: &Tags, tolerance: f64) -> Result<Shape> {
    match mesh.volume() {
        volume if volume > 0.0 => {
            // The walls of a sliver count as slivers of its faces, and vanish when those are merged.
            let result = finished(first, mesh, tags, tolerance);
            Ok(if result.volume() > 0.0 { result } else { emptied(first.shape) })
        }
        volume if volume >= -tolerance * mesh.area() => Ok(emptied(first.shape)),
        _ => Err(Error::passes_through_itself("a shape in this boolean")),
    }
}

/// A result in the first shape's coordinates, as the simplest shape it can be.
pub(super) fn finished(first: &PreparedShape, mut mesh: Mesh, tags: &Tags, tolerance: f64) -> Shape {
    transfer_tags(&first.body().mesh, &mut mesh, tolerance);
    let mut mesh = mesh.simplified(tolerance);
    let tags = tags.union(&mesh.take_common_tags());
    let mut result = Shape { tags, ..Shape::from_mesh(first.shape.frame, mesh) }.simplest();
    if let (Form::Box { grain, .. }, Form::Box { grain: own, .. }) = (&mut result.form, &first.shape.form) {
        *grain = *own;
    }
    result
}

pub(super) fn emptied(shape: &Shape) -> Shape {
    Shape::new(shape.frame, Form::Empty)
}

#[cold]
pub(super) fn mixed_kinds(first: &Shape, second: &Shape) -> Error {
    let described = |shape: &Shape| match shape.kind() {
        MeshKind::Solid => "a solid",
        MeshKind::Sheet => "a sheet",
        MeshKind::Edges => "an edge",
        MeshKind::Vertices => "a vertex",
    };
    Error::new(format!("this boolean cannot combine {} with {}", described(first), described(second)))
        .with_hint("extrude a sheet to make it a solid, or take a solid's plan() to get a sheet")
}
