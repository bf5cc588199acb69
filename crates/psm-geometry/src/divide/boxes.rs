//! Going through the pieces of a box, which are most of the pieces of most models.

use glam::DVec3;

use super::layout::Stretches;
use super::{Division, DivisionAxis, Piece};
use crate::{Form, Shape};

/// As a [`Walk`](super::Walk), but its pieces are all one box, moved along.
#[derive(Clone)]
pub struct BoxWalk<'a> {
    stretches: Stretches<'a>,
    /// The centre of the whole.
    origin: DVec3,
    /// The axis of the division, in the world.
    direction: DVec3,
    low_end: f64,
    /// The size of the whole with zero on that axis, and a size with one only there.
    cross_section: DVec3,
    unit: DVec3,
    current: Piece,
}

impl Division<'_> {
    /// `None` unless the shape is a box.
    #[inline(always)]
    pub fn box_walk(&self) -> Option<BoxWalk<'_>> {
        let Shape { frame, form: Form::Box { size, grain }, tags } = self.shape else { return None };
        let DivisionAxis::Straight(axis) = self.extent.axis else { return None };
        let (stretches, unit) = (self.layout.stretches(), DVec3::AXES[axis.index()]);
        let direction = DVec3::from_slice(&frame.axes.as_ref()[3 * axis.index()..]);
        let (origin, cross_section) = (frame.origin, *size * (1.0 - unit));
        // Last, so that nothing can unwind past it, and it is built where it will lie.
        let shape = Shape { tags: tags.clone(), frame: *frame, form: Form::Box { size: cross_section, grain: *grain } };
        let current = Piece { shape, slot: 0, cycle: 0 };
        Some(BoxWalk { stretches, origin, direction, low_end: self.extent.ends.from, cross_section, unit, current })
    }
}

impl BoxWalk<'_> {
    /// The next piece, in the place of the last.
    #[inline(always)]
    pub fn advance(&mut self) -> Option<&Piece> {
        let (stretch, piece) = (self.stretches.next()?, &mut self.current);
        if let Form::Box { size, .. } = &mut piece.shape.form {
            *size = self.cross_section + self.unit * stretch.length;
        }
        piece.shape.frame.origin = self.origin + self.direction * (self.low_end + (stretch.from + stretch.to) / 2.0);
        (piece.slot, piece.cycle) = (stretch.slot, stretch.cycle);
        Some(piece)
    }

    /// Passes pieces without making them.
    pub fn skip(&mut self, count: u32) {
        self.stretches.by_ref().take(count as usize).for_each(drop);
    }
}
