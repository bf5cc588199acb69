//! The sizes asked for, and the distances that follow from them.

use psm_geometry::{Error, Number, Result};

use crate::check;

/// Longer blocks would need more steps to trace than their number accounts for.
const MAX_ELONGATION: f64 = 50.0;
/// Of a street, in metres. It keeps every distance here far above that at which points touch.
const NARROWEST: f64 = 0.01;

/// What [`streets`](super::streets) lays out, in metres.
#[derive(Clone, Copy, Debug)]
pub struct StreetRules {
    pub(super) block_width: f64,
    pub(super) block_length: f64,
    pub(super) width: f64,
    pub(super) main: f64,
    pub(super) radius: f64,
    pub(super) arc_step: f64,
}

/// The two kinds of street in a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    /// Along the long sides of the blocks.
    Long,
    Cross,
}

impl Family {
    pub fn other(self) -> Family {
        if self == Family::Long { Family::Cross } else { Family::Long }
    }
}

impl StreetRules {
    /// The sides of a block come in either order. A rounded corner has `segments` to the full turn.
    pub fn new(block: [f64; 2], width: f64, main: f64, radius: f64, segments: u32) -> Result<StreetRules> {
        block.iter().try_for_each(|&side| check::positive("a side of the block", side))?;
        let (block_width, block_length) = (block[0].min(block[1]), block[0].max(block[1]));
        if block_length > MAX_ELONGATION * block_width {
            let (length, width) = (Number(block_length), Number(block_width));
            return Err(Error::new(format!("a block of {width} by {length} m is too thin"))
                .with_hint(format!("it can be at most {MAX_ELONGATION} times as long as it is wide")));
        }
        for (name, value) in [("width", width), ("main", main)] {
            check::at_least(name, value, NARROWEST)?;
            if value > block_width {
                let (value, limit) = (Number(value), Number(block_width));
                return Err(Error::new(format!("{name} is {value} m, but a block is only {limit} m wide"))
                    .with_hint("make the streets narrower, or the blocks wider"));
            }
        }
        check::not_negative("radius", radius)?;
        let arc_step = std::f64::consts::TAU / f64::from(segments.max(4));
        Ok(StreetRules { block_width, block_length, width, main, radius, arc_step })
    }

    /// Of one block, in m².
    pub fn block_area(&self) -> f64 {
        self.block_width * self.block_length
    }

    /// From one street of this family to the next, between their centre lines.
    pub(super) fn pitch(&self, family: Family) -> f64 {
        self.width + if family == Family::Long { self.block_width } else { self.block_length }
    }

    pub(super) fn widest(&self) -> f64 {
        self.width.max(self.main)
    }

    /// Two junctions nearer than this are a near miss.
    pub(super) fn junction_gap(&self) -> f64 {
        (0.6 * self.block_width).max(1.5 * self.widest())
    }

    /// Between the points of a street while it is traced.
    pub(super) fn step(&self) -> f64 {
        self.block_width / 8.0
    }
}
