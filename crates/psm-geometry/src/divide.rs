//! `split` and `repeat`.

use crate::{Axis, Result, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DivisionAxis {
    Straight(Axis),
    R,
    Theta,
    Phi,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    Fixed(f64),
    /// A fraction of the whole: 0.25 for `25%`.
    Share(f64),
    Floating(f64),
}

pub struct Piece {
    pub shape: Shape,
    /// The position of its size in the list of sizes.
    pub slot: u32,
    /// Which repetition of the pattern it is in.
    pub cycle: u32,
}

/// A division that is planned but not yet made. Planning takes time and memory for the sizes alone.
pub struct Division<'a> {
    shape: &'a Shape,
}

impl<'a> Division<'a> {
    pub fn split(shape: &'a Shape, axis: DivisionAxis, sizes: &[Size]) -> Result<Self> {
        todo!()
    }
    pub fn repeat(shape: &'a Shape, axis: DivisionAxis, sizes: &[Size], offset: f64) -> Result<Self> {
        todo!()
    }
    /// The most pieces it can make, saturating; plane cuts may find some stretches empty.
    pub fn planned_count(&self) -> u64 {
        todo!()
    }
    /// The length that the sizes of a `split` cover and the whole length, if a rest is dropped.
    pub fn shortfall(&self) -> Option<(f64, f64)> {
        todo!()
    }
    /// The pieces from the low end, none of them empty. Those of a primitive are made one by one.
    pub fn pieces(self, segments: u32) -> Result<impl ExactSizeIterator<Item = Piece> + 'a> {
        Ok(Vec::new().into_iter())
    }
}
