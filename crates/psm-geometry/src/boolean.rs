//! Union, difference and intersection.

use crate::{Result, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BooleanOp {
    Union,
    Subtract,
    Intersect,
}

/// The second side of a boolean, prepared once for any number of first sides, on any thread.
pub struct Operands {
    shapes: Vec<Shape>,
}

impl Operands {
    pub fn new(shapes: Vec<Shape>, segments: u32) -> Operands {
        todo!()
    }
    /// `shape` with all operands together but the one at `skip`, in its own axes; `None` if that leaves it as it is.
    pub fn apply(&self, shape: &Shape, op: BooleanOp, skip: Option<usize>) -> Result<Option<Shape>> {
        todo!()
    }
}
