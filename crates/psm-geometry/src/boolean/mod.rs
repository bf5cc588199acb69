//! Union, difference and intersection.
//!
//! Everything runs in the first shape's own frame, by the cheapest way that is exact: bounding boxes and planes
//! settle what is wholly inside or outside; a convex cutter clips; a small contact is broken into fragments and
//! stitched; the rest goes to Manifold.

mod cancel;
mod deferred;
mod manifold;
mod marks;
mod neighbourhoods;
mod routes;
mod sheets;
mod shells;
mod solids;
mod stitch;
mod union;

use rustc_hash::FxHashMap;

use crate::body::{BodySlot, Placed, Settled, Subject};
use crate::{Error, Form, Mesh, MeshKind, Result, Shape, ShapeSet, Tags};
pub use deferred::{Deferral, Deferred};
pub use routes::{Route, Routes};
pub(crate) use shells::united_shells;
use solids::Solver;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BooleanOp {
    Union,
    Subtract,
    Intersect,
}

/// The second side of a boolean, prepared once for any number of first sides, on any thread.
pub struct Operands {
    set: ShapeSet,
    routes: Routes,
}

impl Operands {
    pub fn new(shapes: Vec<Shape>, segments: u32) -> Operands {
        Operands { set: ShapeSet::new(shapes, segments), routes: Routes::Quickest }
    }

    /// For tests and benchmarks.
    #[doc(hidden)]
    pub fn by(self, routes: Routes) -> Operands {
        Operands { routes, ..self }
    }

    /// The operands, for questions about how other shapes lie to them.
    pub fn set(&self) -> &ShapeSet {
        &self.set
    }

    pub fn set_mut(&mut self) -> &mut ShapeSet {
        &mut self.set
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
            MeshKind::Solid => combine_solid(&first, operands, op, self.routes),
            MeshKind::Sheet => Ok(sheets::combine(&first, operands.collect(), op)?.or_else(|| unchanged(&first, op))),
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
    routes: Routes,
) -> Result<Option<Shape>> {
    let shape = first.shape;
    let (mut unsettled, mut tolerance) = (Vec::new(), first.tolerance);
    let mut by_centre = FxHashMap::default();
    let settles = op != BooleanOp::Union && routes.allow(Route::Bounds);
    for operand in operands {
        if operand.shape.kind() != MeshKind::Solid {
            // What has no volume takes none away.
            if op == BooleanOp::Subtract {
                continue;
            }
            return Err(mixed_kinds(shape, operand.shape));
        }
        match if settles { first.settle(&operand) } else { Settled::Unknown } {
            Settled::Apart => {}
            Settled::Within if op == BooleanOp::Subtract => return Ok(Some(emptied(shape))),
            Settled::Within => return Ok(unchanged(first, op)),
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
        return Ok(if op == BooleanOp::Intersect { Some(emptied(shape)) } else { unchanged(first, op) });
    }
    // The faces that a union adds do not take the first shape's tags.
    let untagged = Tags::NONE;
    let (own_tags, common_tags) =
        if op == BooleanOp::Union { (&shape.tags, &untagged) } else { (&untagged, &shape.tags) };
    let own = Placed { tags: own_tags, ..Placed::as_it_is(first.body()) };
    match (Solver { tolerance, routes, may_use_threads: true }).solve(&own, &unsettled, op)? {
        Some(mesh) => finished_solid(first, mesh, common_tags, tolerance).map(Some),
        None => Ok(unchanged(first, op)),
    }
}

/// What a cutter misses stays as it is. Any other result counts the space that it fills once.
fn unchanged(first: &Subject, op: BooleanOp) -> Option<Shape> {
    (op != BooleanOp::Subtract && first.shape.stored_point_count() > 0 && first.body().has_united_shells)
        .then(|| finished(first, first.body().mesh.clone(), &first.shape.tags, first.tolerance))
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
    let mut mesh = tidied(mesh, tolerance);
    let tags = tags.union(&mesh.take_common_tags());
    let mut result = Shape { tags, ..Shape::from_mesh(first.shape.frame, mesh) }.simplest();
    if let (Form::Box { grain, .. }, Form::Box { grain: own, .. }) = (&mut result.form, &first.shape.form) {
        *grain = *own;
    }
    result
}

/// Without the edges, vertices and points that the cutting left over.
fn tidied(mut mesh: Mesh, tolerance: f64) -> Mesh {
    mesh.merge_coplanar_faces(tolerance, |_, _| true);
    mesh.drop_collinear_vertices(tolerance, |_| true);
    mesh.compacted()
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
