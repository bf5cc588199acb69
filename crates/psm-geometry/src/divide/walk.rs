//! Going through the pieces of a division.

use glam::DVec3;

use super::layout::Stretches;
use super::{Division, Piece, piece};
use crate::{Direction, Form, Shape};

/// Either the stretches or the cut pieces have something left, never both.
pub struct Pieces<'a> {
    pub(super) division: &'a Division<'a>,
    pub(super) stretches: Stretches<'a>,
    pub(super) cut: std::vec::IntoIter<Piece>,
}

impl Pieces<'_> {
    /// Lends those that are left, which is quicker than taking them.
    #[inline(always)]
    pub fn walk(&self) -> Walk<'_> {
        let whole = self.division.shape;
        let (size, grain) = match whole.form {
            Form::Box { size, grain } => (size, grain),
            _ => (DVec3::ZERO, Direction::TOP),
        };
        let tags = whole.tags.clone();
        Walk {
            division: self.division,
            stretches: self.stretches.clone(),
            cut: self.cut.as_slice().iter(),
            current: Piece {
                shape: Shape { frame: whole.frame, form: Form::Box { size, grain }, tags },
                slot: 0,
                cycle: 0,
            },
        }
    }
}

impl Iterator for Pieces<'_> {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        let Division { shape, extent, .. } = self.division;
        let Some(stretch) = self.stretches.next() else { return self.cut.next() };
        Some(Piece { shape: piece::exact(shape, extent, &stretch)?, slot: stretch.slot, cycle: stretch.cycle })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.stretches.remaining as usize + self.cut.len();
        (count, Some(count))
    }
}

impl ExactSizeIterator for Pieces<'_> {}

/// A position among the pieces. A copy goes on from there by itself.
#[derive(Clone)]
pub struct Walk<'a> {
    division: &'a Division<'a>,
    stretches: Stretches<'a>,
    cut: std::slice::Iter<'a, Piece>,
    /// The pieces of a box are all this one, moved along.
    current: Piece,
}

impl Walk<'_> {
    #[inline(always)]
    pub fn advance(&mut self) -> Option<&Piece> {
        let Division { shape, extent, .. } = self.division;
        let Some(stretch) = self.stretches.next() else { return self.cut.next() };
        if !piece::move_box(&mut self.current.shape, shape, extent, &stretch) {
            self.current.shape = piece::exact_of_any(shape, extent, &{ stretch })?;
        }
        (self.current.slot, self.current.cycle) = (stretch.slot, stretch.cycle);
        Some(&self.current)
    }

    /// Passes pieces without making them.
    pub fn skip(&mut self, count: u32) {
        for _ in 0..count {
            if self.stretches.next().is_none() {
                self.cut.next();
            }
        }
    }
}
