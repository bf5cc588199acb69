//! Union, difference and intersection of shapes.
//!
//! Everything runs in the first shape's own frame. Bounding boxes and supporting planes decide what is wholly inside or
//! outside, and `csg` cuts the rest.

mod deferred;
mod result;
mod sheets;
mod solids;

use crate::memory::Algorithm;
use crate::prepared::BodySlot;
use crate::{BooleanOp, Error, MeshKind, Result, Routes, Shape, ShapeSet};
pub use deferred::{Deferral, Deferred};
use result::unchanged;

/// The second side of a boolean, prepared once for any number of first sides, on any thread.
pub struct Operands {
    set: ShapeSet,
    routes: Routes,
}

impl Operands {
    /// Indices into `shapes` are what `skip` refers to.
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

    /// For changing the operands between booleans.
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
        let first = self.set.prepare(shape, &slot);
        let positions = match op {
            BooleanOp::Union => self.set.all(skip).collect(),
            _ => self.set.near(sheets::reach(&first), skip),
        };
        drop(Algorithm::Operands.reserve(positions.len()));
        let operands = positions.into_iter().map(|at| self.set.member(at));
        match shape.kind() {
            MeshKind::Solid => solids::combine(&first, operands, op, self.routes),
            MeshKind::Sheet => Ok(sheets::combine(&first, operands.collect(), op)?.or_else(|| unchanged(&first, op))),
            _ => Err(Error::new(format!(
                "a boolean needs a solid or a sheet, but this is of type {}",
                shape.type_name()
            ))),
        }
    }
}
