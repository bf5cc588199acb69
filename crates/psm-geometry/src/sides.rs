//! Placing a shape by the sides of its box.

use glam::DVec3;

use crate::{Bounds, Direction, Shape};

/// The middle of the side, edge or corner where these sides meet.
fn middle_of(bounds: Bounds, sides: &[Direction]) -> DVec3 {
    sides.iter().fold(bounds.centre(), |mut point, side| {
        point[side.axis.index()] = (if side.positive { bounds.max } else { bounds.min })[side.axis.index()];
        point
    })
}

impl Shape {
    /// Moves it so that it lies outside these sides of `reference` and meets them, in that shape's axes.
    pub fn attach(&mut self, sides: &[Direction], reference: &Shape) {
        if self.is_empty() || reference.is_empty() {
            return;
        }
        self.align(sides, reference);
        let outward: DVec3 = sides.iter().map(|side| side.unit()).sum();
        self.frame.origin += reference.frame.axes * (outward * self.bounds_in(&reference.frame).size());
    }

    /// Moves it so that the middle of these sides of its box is where it is on `before`, which it was made from.
    pub fn pin(&mut self, sides: &[Direction], before: &Shape) {
        if !self.is_empty() {
            let pivot = |shape: &Shape| shape.frame.axes * middle_of(shape.local_bounds(), sides);
            self.frame.origin = before.frame.origin + (pivot(before) - pivot(self));
        }
    }
}
