//! Sending the pieces of one operation through the rest of its chain: in turn, or on several threads if they are costly.

use std::ops::Range;

use psm_geometry::{BoxWalk, Piece, Walk};
use psm_model::{Place, StyleId};

use super::ir::Chain;
use super::random::{Branch, Random};
use super::{Here, Machine};
use crate::failure::Result;
use crate::pipeline::has_idle_thread;

/// Before the first piece, the estimate is that of another operation. Many cheap pieces must not get a fork each.
const MAX_PIECES_UNMEASURED: u32 = 8;

/// What the pieces have in common.
#[derive(Clone, Copy)]
pub struct Siblings<'a, 'h> {
    pub chain: &'a Chain,
    /// The position of the operation that they go to.
    pub next: usize,
    pub here: &'h Here<'h>,
    pub random: Random,
    pub count: u32,
}

/// The pieces still to come. A copy goes on by itself.
pub trait PieceSource: Clone + Send {
    fn next_piece(&mut self) -> Option<&Piece>;

    fn skip_pieces(&mut self, count: u32);

    /// That of the piece at this position, if it is not that of the whole.
    #[inline(always)]
    fn style(&self, _index: u32) -> Option<StyleId> {
        None
    }
}

impl PieceSource for BoxWalk<'_> {
    #[inline(always)]
    fn next_piece(&mut self) -> Option<&Piece> {
        self.advance()
    }

    fn skip_pieces(&mut self, count: u32) {
        self.skip(count);
    }
}

impl PieceSource for Walk<'_> {
    #[inline(always)]
    fn next_piece(&mut self) -> Option<&Piece> {
        self.advance()
    }

    fn skip_pieces(&mut self, count: u32) {
        self.skip(count);
    }
}

impl PieceSource for std::slice::Iter<'_, Piece> {
    fn next_piece(&mut self) -> Option<&Piece> {
        self.next()
    }

    fn skip_pieces(&mut self, count: u32) {
        *self = self.as_slice().get(count as usize..).unwrap_or_default().iter();
    }
}

/// Pieces of which those that `styles` reaches have a style of their own.
#[derive(Clone)]
pub struct StyledPieces<'p> {
    pub pieces: std::slice::Iter<'p, Piece>,
    pub styles: &'p [StyleId],
}

impl PieceSource for StyledPieces<'_> {
    fn next_piece(&mut self) -> Option<&Piece> {
        self.pieces.next()
    }

    fn skip_pieces(&mut self, count: u32) {
        self.pieces.skip_pieces(count);
    }

    fn style(&self, index: u32) -> Option<StyleId> {
        self.styles.get(index as usize).copied()
    }
}

impl<'a> Machine<'a> {
    #[inline(always)]
    pub(super) fn siblings(&mut self, siblings: &Siblings<'a, '_>, pieces: &mut impl PieceSource) -> Result<()> {
        let (level, mut cost, mut index) = (self.forking.enter(), self.cost(), 0);
        while index < siblings.count {
            let left = siblings.count - index;
            let is_costly = self.forking.is_costly(level, left) && (index > 0 || left <= MAX_PIECES_UNMEASURED);
            let derived = if is_costly && has_idle_thread() {
                self.derive_in_parallel(siblings, index, pieces, level)?
            } else {
                let count = match left {
                    // One piece alone cannot be shared, so there is no need to ask again.
                    ..=2 => left,
                    _ if is_costly => 1,
                    // The longer pieces stay cheap, the less often that is checked.
                    _ => index.clamp(1, left),
                };
                self.derive_in_order(siblings, index..index + count, pieces)?;
                count
            };
            let before = std::mem::replace(&mut cost, self.cost());
            self.forking.record(level, cost.saturating_sub(before), derived);
            index += derived;
        }
        self.forking.leave(level);
        Ok(())
    }

    /// Derives the next pieces, which have these positions.
    #[inline(always)]
    pub(super) fn derive_in_order(
        &mut self,
        siblings: &Siblings<'a, '_>,
        run: Range<u32>,
        pieces: &mut impl PieceSource,
    ) -> Result<()> {
        let Siblings { chain, next, here, random, count } = *siblings;
        for index in run {
            let style = pieces.style(index).unwrap_or(here.style);
            let Some(piece) = pieces.next_piece() else { break };
            self.random = random.branch(Branch::Piece, index as usize);
            let place = Place { index, count, cycle: piece.cycle };
            self.chain(chain, next, piece.slot as usize, &mut Here { style, ..here.with_piece(&piece.shape, place) })?;
        }
        Ok(())
    }
}
