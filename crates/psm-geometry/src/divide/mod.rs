//! `split` and `repeat`.

mod boxes;
mod extent;
mod groups;
mod layout;
mod piece;
mod walk;

use std::ops::Range;

pub use boxes::BoxWalk;
use extent::Extent;
use layout::Layout;
pub use walk::{Pieces, Walk};

use crate::{Axis, Interval, Result, Shape};

/// What a shape is divided along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DivisionAxis {
    /// One of the shape's own axes.
    Straight(Axis),
    /// The radius of a round shape.
    R,
    /// The angle round its y axis.
    Theta,
    /// The angle down from the top of a sphere.
    Phi,
}

impl DivisionAxis {
    /// Whether sizes along it are radians rather than metres.
    pub fn is_angle(self) -> bool {
        matches!(self, DivisionAxis::Theta | DivisionAxis::Phi)
    }

    /// As a program writes it.
    pub fn name(self) -> &'static str {
        match self {
            DivisionAxis::Straight(axis) => ["x", "y", "z"][axis.index()],
            DivisionAxis::R => "r",
            DivisionAxis::Theta => "theta",
            DivisionAxis::Phi => "phi",
        }
    }
}

/// How much of the whole a piece takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    /// In metres, or radians.
    Fixed(f64),
    /// A fraction of the whole: 0.25 for `25%`.
    Share(f64),
    /// A weight, by which it shares in what the others leave: 2 for `~2`.
    Floating(f64),
}

/// What a division makes.
#[derive(Clone)]
pub struct Piece {
    /// In the world.
    pub shape: Shape,
    /// The position of its size in the list of sizes.
    pub slot: u32,
    /// Which repetition of the pattern it is in.
    pub cycle: u32,
}

/// A division that is planned but not yet made. Planning takes time and memory for the sizes alone.
pub struct Division<'a> {
    shape: &'a Shape,
    extent: Extent,
    layout: Layout,
}

impl<'a> Division<'a> {
    /// One piece for each size, from the low end of the axis.
    pub fn split(shape: &'a Shape, axis: DivisionAxis, sizes: &[Size]) -> Result<Self> {
        let mut division = Division::along(shape, axis)?;
        division.lay_out(sizes, None).map(|()| division)
    }

    /// With floating sizes, `offset` shifts the pattern after it has been fitted.
    pub fn repeat(shape: &'a Shape, axis: DivisionAxis, sizes: &[Size], offset: f64) -> Result<Self> {
        let mut division = Division::along(shape, axis)?;
        division.lay_out(sizes, Some(offset)).map(|()| division)
    }

    /// One with no pieces yet. Laying it out where it lies is quicker than moving a finished one.
    #[inline(always)]
    pub fn along(shape: &'a Shape, axis: DivisionAxis) -> Result<Self> {
        Ok(Division { shape, extent: Extent::of(shape, axis)?, layout: Layout::empty() })
    }

    /// Turns what [`Division::along`] gave into a `repeat` if there is an offset, and otherwise into a `split`.
    #[inline(always)]
    pub fn lay_out(&mut self, sizes: &[Size], offset: Option<f64>) -> Result<()> {
        match offset {
            _ if self.shape.is_empty() => Ok(()),
            Some(offset) => self.layout.repeat(&self.extent, sizes, offset),
            None => self.layout.split(&self.extent, sizes),
        }
    }

    /// Turns what [`Division::along`] gave into a `split` in which these ranges of the sizes repeat. If that would
    /// make more than `most` pieces, they are only counted, and must not be asked for.
    pub fn lay_out_groups(&mut self, sizes: &[Size], groups: &[Range<usize>], most: u64) -> Result<()> {
        if self.shape.is_empty() { Ok(()) } else { self.layout.split_with_groups(&self.extent, sizes, groups, most) }
    }

    /// The most pieces it can make, saturating; plane cuts may find some stretches empty.
    #[inline]
    pub fn planned_count(&self) -> u64 {
        self.layout.count
    }

    /// The length that the sizes of a `split` cover and the whole length, if a rest is dropped.
    #[inline]
    pub fn shortfall(&self) -> Option<(f64, f64)> {
        (self.layout.covered < self.extent.length).then_some((self.layout.covered, self.extent.length))
    }

    /// The pieces from the low end, none of them empty. Those of a primitive are made one by one.
    #[inline]
    pub fn pieces(&self, segments: u32) -> Result<Pieces<'_>> {
        let mut stretches = self.layout.stretches();
        let mut cut = Vec::new();
        if let Some(axis) = piece::axis_needing_planes(self.shape, self.extent.axis) {
            cut = self.cut_pieces(axis, segments)?;
            stretches.remaining = 0;
        }
        Ok(Pieces { division: self, stretches, cut: cut.into_iter() })
    }

    /// All the pieces at once: exact where they can be, the rest cut by planes.
    fn cut_pieces(&self, axis: Axis, segments: u32) -> Result<Vec<Piece>> {
        let stretches: Vec<_> = self.layout.stretches().collect();
        let exact: Vec<_> = stretches.iter().map(|stretch| piece::exact(self.shape, &self.extent, stretch)).collect();
        let inexact = stretches.iter().zip(&exact).filter(|(_, exact)| exact.is_none());
        let ranges: Vec<Interval> = inexact.map(|(stretch, _)| self.extent.open_ended(stretch)).collect();
        let cut = if ranges.is_empty() { Vec::new() } else { self.shape.cut_by_planes(axis, &ranges, segments)? };
        let mut cut = cut.into_iter();
        let pieces = stretches.iter().zip(exact).filter_map(|(stretch, exact)| {
            let shape = exact.or_else(|| cut.next()).filter(|shape| !shape.is_empty())?;
            Some(Piece { shape, slot: stretch.slot, cycle: stretch.cycle })
        });
        Ok(pieces.collect())
    }
}
