//! Going through the pieces of a division.

use super::layout::Stretches;
use super::{Division, Piece, piece};
use crate::Shape;

/// Either the stretches or the cut pieces have something left, never both.
pub struct Pieces<'a> {
    pub(super) division: &'a Division<'a>,
    pub(super) stretches: Stretches<'a>,
    pub(super) cut: std::vec::IntoIter<Piece>,
}

impl Pieces<'_> {
    /// Lends those that are left, which is quicker than taking them.
    pub fn walk(&self) -> Walk<'_> {
        let current = Piece { shape: Shape::EMPTY, slot: 0, cycle: 0 };
        Walk { division: self.division, stretches: self.stretches.clone(), cut: self.cut.as_slice().iter(), current }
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
    current: Piece,
}

impl Walk<'_> {
    /// The next piece, in the place of the last.
    #[inline(always)]
    pub fn advance(&mut self) -> Option<&Piece> {
        let Division { shape, extent, .. } = self.division;
        let Some(stretch) = self.stretches.next() else { return self.cut.next() };
        self.current.shape = piece::exact(shape, extent, &stretch)?;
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
