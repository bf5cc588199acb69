//! Union, difference and intersection.
//!
//! Everything runs in the first shape's own frame, by the cheapest way that is exact: bounding boxes and planes
//! settle what is wholly inside or outside; a convex cutter clips; a small contact is broken into fragments and
//! stitched; the rest goes to Manifold.

mod cancel;
mod manifold;
mod marks;
mod sheets;
mod solids;
mod stitch;
mod union;

use rustc_hash::FxHashMap;

use crate::body::{BodySlot, Placed, Settled, Subject};
use crate::{Error, Form, Mesh, MeshKind, Result, Shape, ShapeSet, Tags};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BooleanOp {
    Union,
    Subtract,
    Intersect,
}

/// The second side of a boolean, prepared once for any number of first sides, on any thread.
pub struct Operands {
    set: ShapeSet,
}

impl Operands {
    pub fn new(shapes: Vec<Shape>, segments: u32) -> Operands {
        Operands { set: ShapeSet::new(shapes, segments) }
    }

    /// The operands, for questions about how other shapes lie to them.
    pub fn set(&self) -> &ShapeSet {
        &self.set
    }

    /// `shape` with all operands together but the one at `skip`, in its own axes; `None` if that leaves it as it is.
    pub fn apply(&self, shape: &Shape, op: BooleanOp, skip: Option<usize>) -> Result<Option<Shape>> {
        if shape.is_empty() {
            let Some(at) = self.set.all(skip).next().filter(|_| op == BooleanOp::Union) else { return Ok(None) };
            let first = self.set.member(at).shape;
            return Ok(Some(self.apply(first, op, skip)?.unwrap_or_else(|| first.clone())));
        }
        let slot = BodySlot::new();
        let first = self.set.subject(shape, &slot);
        let positions = match op {
            BooleanOp::Union => self.set.all(skip).collect(),
            _ => self.set.near(sheets::reach(&first), skip),
        };
        drop(crate::memory::Work::Operands.reserve(positions.len()));
        let operands = positions.into_iter().map(|at| self.set.member(at));
        match shape.kind() {
            MeshKind::Solid => combine_solid(&first, operands, op),
            MeshKind::Sheet => sheets::combine(&first, operands.collect(), op),
            _ => Err(Error::new(format!(
                "a boolean needs a solid or a sheet, but this is of type {}",
                shape.type_name()
            ))),
        }
    }
}

fn combine_solid<'a>(
    first: &Subject,
    operands: impl Iterator<Item = Subject<'a>>,
    op: BooleanOp,
) -> Result<Option<Shape>> {
    let shape = first.shape;
    let (mut unsettled, mut tolerance) = (Vec::new(), first.tolerance);
    let mut by_centre = FxHashMap::default();
    for operand in operands {
        if operand.shape.kind() != MeshKind::Solid {
            // What has no volume takes none away.
            if op == BooleanOp::Subtract {
                continue;
            }
            return Err(mixed_kinds(shape, operand.shape));
        }
        match if op == BooleanOp::Union { Settled::Unknown } else { first.settle(&operand) } {
            Settled::Apart => {}
            Settled::Within => return Ok((op == BooleanOp::Subtract).then(|| emptied(shape))),
            // Copies of one operand are the worst case for Manifold, and change nothing.
            Settled::Unknown
                if by_centre.insert(operand.shape.frame.origin.to_array().map(f64::to_bits), operand.shape)
                    == Some(operand.shape) => {}
            Settled::Unknown => {
                tolerance = tolerance.max(operand.tolerance);
                unsettled.push(operand.placed_in(&shape.frame));
            }
        }
    }
    if unsettled.is_empty() {
        return Ok((op == BooleanOp::Intersect).then(|| emptied(shape)));
    }
    let own = Placed::as_it_is(first.body());
    let mesh = match op {
        BooleanOp::Subtract => solids::subtract(&own, &unsettled, tolerance)?,
        BooleanOp::Intersect => solids::intersect(&own, &unsettled, tolerance)?,
        BooleanOp::Union if unsettled.iter().all(|operand| own.encloses(operand, tolerance)) => None,
        BooleanOp::Union => {
            // The faces that are added do not take the first shape's tags.
            unsettled.insert(0, Placed { tags: &shape.tags, ..own });
            let mesh = union::unite(&unsettled, tolerance)?;
            return finished_solid(first, mesh, &Tags::NONE, tolerance).map(Some);
        }
    };
    mesh.map(|mesh| finished_solid(first, mesh, &shape.tags, tolerance)).transpose()
}

fn finished_solid(first: &Subject, mesh: Mesh, tags: &Tags, tolerance: f64) -> Result<Shape> {
    match mesh.volume() {
        volume if volume > 0.0 => {
            // The walls of a film count as slivers of its faces, and vanish when those are merged.
            let result = finished(first, mesh, tags, tolerance);
            Ok(if result.volume() > 0.0 { result } else { emptied(first.shape) })
        }
        volume if volume >= -tolerance * mesh.area() => Ok(emptied(first.shape)),
        _ => Err(Error::passes_through_itself("a shape in this boolean")),
    }
}

/// A result in the first shape's coordinates, as the simplest shape it can be.
fn finished(first: &Subject, mut mesh: Mesh, tags: &Tags, tolerance: f64) -> Shape {
    marks::carry_over(&first.body().mesh, &mut mesh, tolerance);
    mesh.merge_coplanar_faces(tolerance, |_, _| true);
    mesh.drop_collinear_vertices(tolerance, |_| true);
    let mut mesh = mesh.compacted();
    let tags = tags.union(&mesh.take_common_tags());
    let mut result = Shape { tags, ..Shape::from_mesh(first.shape.frame, mesh) }.simplest();
    if let (Form::Box { grain, .. }, Form::Box { grain: own, .. }) = (&mut result.form, &first.shape.form) {
        *grain = *own;
    }
    result
}

fn emptied(shape: &Shape) -> Shape {
    Shape::new(shape.frame, Form::Empty)
}

#[cold]
fn mixed_kinds(first: &Shape, second: &Shape) -> Error {
    let described = |shape: &Shape| match shape.kind() {
        MeshKind::Solid => "a solid",
        MeshKind::Sheet => "a sheet",
        MeshKind::Edges => "an edge",
        MeshKind::Vertices => "a vertex",
    };
    Error::new(format!("this boolean cannot combine {} with {}", described(first), described(second)))
        .with_hint("extrude a sheet to make it a solid, or take a solid's plan() to get a sheet")
}
