//! Where the cuts of a division fall, measured from the low end.

use std::ops::Range;

use smallvec::SmallVec;

use super::Size;
use super::extent::{Extent, Stretch};
use crate::{Error, Number, Result};

/// A pattern laid end to end over `0..covered`. A split is a pattern that is laid once.
pub(super) struct Layout {
    parts: SmallVec<[Part; 4]>,
    period: f64,
    offset: f64,
    pub covered: f64,
    pub count: u64,
    /// Where in the pattern the first piece is.
    first_cycle: u32,
    first_part: u32,
}

/// A size that makes a piece.
#[derive(Clone, Copy)]
struct Part {
    /// From the start of the pattern.
    end: f64,
    length: f64,
    slot: u32,
    /// Which repetition of a group it is in, within a split.
    cycle: u32,
}

/// The stretches of a layout that are still to come.
#[derive(Clone)]
pub(super) struct Stretches<'a> {
    parts: &'a [Part],
    period: f64,
    offset: f64,
    covered: f64,
    /// How far rounding may carry a cut.
    rounding: f64,
    pub remaining: u64,
    from: f64,
    cycle: u32,
    part: usize,
}

/// Keeps sums of sizes finite.
const LARGEST_SIZE: f64 = 1e100;

impl Layout {
    pub const BYTES_PER_PART: usize = size_of::<Part>();

    #[inline(always)]
    pub fn empty() -> Layout {
        Layout {
            parts: SmallVec::new(),
            period: 0.0,
            offset: 0.0,
            covered: 0.0,
            count: 0,
            first_cycle: 0,
            first_part: 0,
        }
    }

    #[inline]
    pub fn split(&mut self, extent: &Extent, sizes: &[Size]) -> Result<()> {
        let (fixed, weight) = totals(extent, sizes)?;
        self.fill(extent, sizes, weight, extent.length - fixed)?;
        self.end_split_at(self.period, extent);
        Ok(())
    }

    /// For parts that are laid once, and are this long in all.
    #[inline(always)]
    pub fn end_split_at(&mut self, length: f64, extent: &Extent) {
        self.period = length;
        let falls_short = self.period < extent.length - extent.tolerance;
        self.covered = if falls_short { self.period } else { extent.length };
        let end = self.covered - extent.tolerance;
        let last = self.parts.iter().position(|part| part.end >= end);
        self.count = last.map_or(self.parts.len(), |last| last + 1) as u64;
    }

    /// Adds the parts of a pattern, as far as they lie in `room`. Its first size has the position `first_slot` here.
    pub fn append(&mut self, pattern: &Layout, room: Range<f64>, first_slot: u32, cycle: u32, tolerance: f64) {
        for part in &pattern.parts {
            let end = room.start + part.end;
            let is_last = end >= room.end - tolerance;
            self.parts.push(Part {
                end: if is_last { room.end } else { end },
                slot: first_slot + part.slot,
                cycle,
                ..*part
            });
            if is_last {
                break;
            }
        }
    }

    #[inline]
    pub fn repeat(&mut self, extent: &Extent, sizes: &[Size], offset: f64) -> Result<()> {
        let (fixed, weight) = totals(extent, sizes)?;
        let Extent { length, tolerance, .. } = *extent;
        let room = if weight > 0.0 { length / fitting_count(extent, fixed, weight) - fixed } else { 0.0 };
        self.fill(extent, sizes, weight, room)?;
        if self.parts.is_empty() {
            return Err(zero_pattern(extent));
        }
        if offset != 0.0 {
            let offset = offset.rem_euclid(self.period);
            self.offset = if self.period - offset > tolerance { offset } else { 0.0 };
        }
        self.covered = length;
        let (first, last) = (self.part_reaching(tolerance), self.part_reaching(length - tolerance));
        let per_cycle = self.parts.len() as u64;
        let position = |(cycle, part): (u64, usize)| cycle.saturating_mul(per_cycle).saturating_add(part as u64);
        self.count = position(last).saturating_sub(position(first)).saturating_add(1);
        (self.first_cycle, self.first_part) = (first.0 as u32, first.1 as u32);
        Ok(())
    }

    /// Lays out one pattern, in which floating sizes of this total weight share `room`.
    #[inline(always)]
    pub fn fill(&mut self, extent: &Extent, sizes: &[Size], weight: f64, room: f64) -> Result<()> {
        let per_weight = if weight > 0.0 { room.max(0.0) / weight } else { 0.0 };
        for (slot, &size) in sizes.iter().enumerate() {
            let length = amount(extent, size) * if matches!(size, Size::Floating(_)) { per_weight } else { 1.0 };
            self.period += length;
            if length > extent.tolerance {
                self.parts.push(Part { end: self.period, length, slot: slot as u32, cycle: 0 });
            } else if length > extent.length / 1000.0 {
                // Too large a part of the whole to be rounding noise.
                return Err(extent.too_thin());
            }
        }
        if let Some(last) = self.parts.last_mut() {
            last.end = self.period;
        }
        Ok(())
    }

    /// The cycle and the part of the first piece that ends past `position`.
    #[inline]
    fn part_reaching(&self, position: f64) -> (u64, usize) {
        let position = position + self.offset;
        let cycle = (position / self.period) as u64;
        let within = position - cycle as f64 * self.period;
        self.parts.iter().position(|part| part.end > within).map_or((cycle + 1, 0), |part| (cycle, part))
    }

    #[inline(always)]
    pub fn stretches(&self) -> Stretches<'_> {
        let (cycle, part) = (self.first_cycle, self.first_part as usize);
        let Layout { period, offset, covered, .. } = *self;
        let rounding = 8.0 * f64::EPSILON * (covered + offset);
        Stretches {
            parts: &self.parts,
            period,
            offset,
            covered,
            rounding,
            remaining: self.count,
            from: 0.0,
            cycle,
            part,
        }
    }
}

impl Iterator for Stretches<'_> {
    type Item = Stretch;

    #[inline(always)]
    fn next(&mut self) -> Option<Stretch> {
        self.remaining = self.remaining.checked_sub(1)?;
        let Stretches { period, offset, covered, rounding, .. } = *self;
        let (from, cycle, Part { end, length, slot, cycle: in_group }) = (self.from, self.cycle, self.parts[self.part]);
        let to = if self.remaining == 0 { covered } else { f64::from(cycle) * period + end - offset };
        let is_whole = (to - from - length).abs() <= rounding;
        self.from = to;
        self.part += 1;
        if self.part == self.parts.len() {
            (self.cycle, self.part) = (cycle.wrapping_add(1), 0);
        }
        Some(Stretch { from, to, length: if is_whole { length } else { to - from }, slot, cycle: cycle | in_group })
    }
}

/// A fixed size's length, or a floating size's weight.
#[inline]
fn amount(extent: &Extent, size: Size) -> f64 {
    let amount = signed_amount(extent, size);
    if amount > 1.0 / LARGEST_SIZE { amount.min(LARGEST_SIZE) } else { 0.0 }
}

#[inline]
fn signed_amount(extent: &Extent, size: Size) -> f64 {
    match size {
        Size::Fixed(amount) | Size::Floating(amount) => amount,
        Size::Share(share) => share * extent.length,
    }
}

/// The sum of the fixed lengths and the sum of the floating weights, if the shape can be divided by these sizes.
#[inline]
pub(super) fn totals(extent: &Extent, sizes: &[Size]) -> Result<(f64, f64)> {
    if extent.length <= extent.tolerance {
        return Err(extent.too_thin());
    }
    let (mut fixed, mut weight) = (0.0, 0.0);
    for (slot, &size) in sizes.iter().enumerate() {
        if signed_amount(extent, size) < -extent.tolerance {
            return Err(negative_size(extent, slot, size));
        }
        *(if matches!(size, Size::Floating(_)) { &mut weight } else { &mut fixed }) += amount(extent, size);
    }
    Ok((fixed, weight))
}

#[cold]
pub(super) fn zero_pattern(extent: &Extent) -> Error {
    Error::new("the pattern has zero length, so it would repeat for ever")
        .with_hint(format!("at least one size must be more than {}", extent.shown(extent.tolerance)))
}

#[cold]
fn negative_size(extent: &Extent, slot: usize, size: Size) -> Error {
    let shown = match size {
        Size::Fixed(length) => extent.shown(length),
        Size::Share(share) => format!("{}%", Number(share * 100.0)),
        Size::Floating(weight) => format!("~{}", Number(weight)),
    };
    Error::new(format!("size {} of this division is negative: {shown}", slot + 1)).with_hint(format!(
        "the shape measures {} on {}",
        extent.shown(extent.length),
        extent.axis.name()
    ))
}

/// How often a pattern fits with the least stretching or squeezing of its floating sizes.
#[inline]
pub(super) fn fitting_count(extent: &Extent, fixed: f64, weight: f64) -> f64 {
    let natural = fixed + weight;
    let fewer = (extent.length / natural).floor().max(1.0);
    let (stretched, squeezed) = (extent.length / fewer, extent.length / (fewer + 1.0));
    let slack = extent.tolerance / (fewer + 1.0);
    let is_nearer = natural - squeezed < stretched - natural - slack;
    if is_nearer && squeezed >= fixed - slack { fewer + 1.0 } else { fewer }
}
