//! Going through the pieces of a division.

use super::layout::Cursor;
use super::{Division, Piece, piece};
use crate::{Form, Shape};

/// Either the cursor or the cut pieces have something left, never both.
pub struct Pieces<'a> {
    pub(super) division: &'a Division<'a>,
    pub(super) cursor: Cursor,
    pub(super) cut: std::vec::IntoIter<Piece>,
}

impl Pieces<'_> {
    /// Lends those that are left, which is quicker than taking them.
    #[inline(always)]
    pub fn walk(&self) -> Walk<'_> {
        let whole = self.division.shape;
        let form = if let Form::Box { size, grain } = whole.form { Form::Box { size, grain } } else { Form::Empty };
        let current = Piece { shape: Shape { frame: whole.frame, form, tags: whole.tags.clone() }, slot: 0, cycle: 0 };
        Walk { division: self.division, cursor: self.cursor, cut: self.cut.as_slice().iter(), current }
    }
}

impl Iterator for Pieces<'_> {
    type Item = Piece;

    fn next(&mut self) -> Option<Piece> {
        let Division { shape, extent, layout } = self.division;
        let Some(stretch) = layout.next(&mut self.cursor) else { return self.cut.next() };
        Some(Piece { shape: piece::exact(shape, extent, &stretch)?, slot: stretch.slot, cycle: stretch.cycle })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.cursor.remaining as usize + self.cut.len();
        (count, Some(count))
    }
}

impl ExactSizeIterator for Pieces<'_> {}

/// A position among the pieces. A copy goes on from there by itself.
#[derive(Clone)]
pub struct Walk<'a> {
    division: &'a Division<'a>,
    cursor: Cursor,
    cut: std::slice::Iter<'a, Piece>,
    /// The pieces of a box are all this one, moved along.
    current: Piece,
}

impl Walk<'_> {
    #[inline(always)]
    pub fn advance(&mut self) -> Option<&Piece> {
        let Division { shape, extent, layout } = self.division;
        let Some(stretch) = layout.next(&mut self.cursor) else { return self.cut.next() };
        if !piece::move_box(&mut self.current.shape, shape, extent, &stretch) {
            self.current.shape = piece::exact_of_any(shape, extent, &stretch)?;
        }
        (self.current.slot, self.current.cycle) = (stretch.slot, stretch.cycle);
        Some(&self.current)
    }

    /// Passes pieces without making them.
    pub fn skip(&mut self, count: u32) {
        for _ in 0..count {
            if self.division.layout.next(&mut self.cursor).is_none() {
                self.cut.next();
            }
        }
    }
}
