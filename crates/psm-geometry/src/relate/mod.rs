//! How shapes lie to each other.

use crate::{Result, Shape};

/// A list of shapes with a spatial index. `skip` leaves out the member at that position.
pub struct ShapeSet {
    shapes: Vec<Shape>,
}

impl ShapeSet {
    pub fn new(shapes: Vec<Shape>, segments: u32) -> ShapeSet {
        todo!()
    }
    /// Whether any member shares volume with `shape`.
    pub fn intersects(&self, shape: &Shape, skip: Option<usize>) -> Result<bool> {
        todo!()
    }
    /// Whether any member shares surface, but no volume, with `shape`.
    pub fn touches(&self, shape: &Shape, skip: Option<usize>) -> Result<bool> {
        todo!()
    }
    /// Whether `shape` encloses any member.
    pub fn contained_in(&self, shape: &Shape, skip: Option<usize>) -> Result<bool> {
        todo!()
    }
    /// The least gap to any member, if there is one.
    pub fn distance(&self, shape: &Shape, skip: Option<usize>) -> Result<Option<f64>> {
        todo!()
    }
    /// The pairs of members that share volume, sorted.
    pub fn clashes(&self) -> Result<Vec<(usize, usize)>> {
        todo!()
    }
    /// The fewest members that lead from one shape to the other, each touching or intersecting the next.
    /// Neither end is among them, whether or not it is a member.
    pub fn route(&self, from: &Shape, to: &Shape) -> Result<Option<Vec<usize>>> {
        todo!()
    }
}
