//! Moving, turning and scaling shapes.

use glam::DVec3;

use crate::{Direction, Frame, Mesh, Result, Shape};

impl Frame {
    /// Turned about its own x, then y, then z, as they were before. Quarter turns are exact.
    pub fn rotated(&self, angles: DVec3) -> Frame {
        todo!()
    }
    /// The angles that turn the world's axes into these; mirrored axes are read with x flipped back.
    pub fn angles(&self) -> DVec3 {
        todo!()
    }
    /// The plan angle of its x.
    pub fn plan_angle(&self) -> f64 {
        todo!()
    }
}

impl Shape {
    /// About its centre, along its own axes. A negative factor flips that axis.
    pub fn scale(&mut self, factors: DVec3) -> Result<()> {
        todo!()
    }
    /// Scales to these sizes. An axis with no extent keeps none.
    pub fn resize(&mut self, size: DVec3) -> Result<()> {
        todo!()
    }
    /// Moves it so that these sides meet the same sides of `reference`, in that shape's axes.
    pub fn align(&mut self, sides: &[Direction], reference: &Shape) {
        todo!()
    }
    /// Its bounding box. A sector's is turned to it, with z outward.
    pub fn bounding_box(&self) -> Shape {
        todo!()
    }
    /// Its bounding box along its own axes, whatever it is.
    pub fn axis_box(&self) -> Shape {
        todo!()
    }
    /// A loaded model, stretched or fitted into this shape's box.
    pub fn filled_with(&self, model: &Mesh, keep_proportions: bool) -> Result<Shape> {
        todo!()
    }
}
