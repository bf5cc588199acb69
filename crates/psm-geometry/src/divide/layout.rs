//! Where the cuts of a division fall, measured from the low end.

use smallvec::SmallVec;

use super::Size;
use super::extent::Extent;
use crate::{Error, Number, Result};

/// A pattern laid end to end over `0..covered`. A split is a pattern that is laid once.
#[derive(Default)]
pub(super) struct Layout {
    parts: SmallVec<[Part; 4]>,
    period: f64,
    offset: f64,
    pub covered: f64,
    pub start: Cursor,
}

/// A size that makes a piece.
struct Part {
    /// From the start of the pattern.
    end: f64,
    length: f64,
    slot: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    pub remaining: u64,
    from: f64,
    cycle: u32,
    part: u32,
}

pub(super) struct Stretch {
    pub from: f64,
    pub to: f64,
    /// The size as it was asked for, unless it was cut short, so that like pieces are alike to the last digit.
    pub length: f64,
    pub slot: u32,
    pub cycle: u32,
}

/// Keeps sums of sizes finite.
const LARGEST_SIZE: f64 = 1e100;

impl Layout {
    #[inline]
    pub fn split(&mut self, extent: &Extent, sizes: &[Size]) -> Result<()> {
        let (fixed, weight) = totals(extent, sizes)?;
        self.fill(extent, sizes, weight, extent.length - fixed)?;
        let falls_short = self.period < extent.length - extent.tolerance;
        self.covered = if falls_short { self.period } else { extent.length };
        let end = self.covered - extent.tolerance;
        let last = self.parts.iter().position(|part| part.end >= end);
        self.start.remaining = last.map_or(self.parts.len(), |last| last + 1) as u64;
        Ok(())
    }

    #[inline]
    pub fn repeat(&mut self, extent: &Extent, sizes: &[Size], offset: f64) -> Result<()> {
        let (fixed, weight) = totals(extent, sizes)?;
        let Extent { length, tolerance, .. } = *extent;
        let room = if weight > 0.0 { length / fitting_count(extent, fixed, weight) - fixed } else { 0.0 };
        self.fill(extent, sizes, weight, room)?;
        if self.parts.is_empty() {
            return Err(Error::new("the pattern has zero length, so it would repeat for ever")
                .with_hint(format!("at least one size must be more than {}", extent.shown(tolerance))));
        }
        if offset != 0.0 {
            let offset = offset.rem_euclid(self.period);
            self.offset = if self.period - offset > tolerance { offset } else { 0.0 };
        }
        self.covered = length;
        let (first, last) = (self.part_reaching(tolerance), self.part_reaching(length - tolerance));
        let per_cycle = self.parts.len() as u64;
        let position = |(cycle, part): (u64, usize)| cycle.saturating_mul(per_cycle).saturating_add(part as u64);
        let remaining = position(last).saturating_sub(position(first)).saturating_add(1);
        self.start = Cursor { remaining, from: 0.0, cycle: first.0 as u32, part: first.1 as u32 };
        Ok(())
    }

    /// Lays out one pattern, in which floating sizes of this total weight share `room`.
    #[inline(always)]
    fn fill(&mut self, extent: &Extent, sizes: &[Size], weight: f64, room: f64) -> Result<()> {
        let per_weight = if weight > 0.0 { room.max(0.0) / weight } else { 0.0 };
        for (slot, &size) in sizes.iter().enumerate() {
            let length = amount(extent, size) * if matches!(size, Size::Floating(_)) { per_weight } else { 1.0 };
            self.period += length;
            if length > extent.tolerance {
                self.parts.push(Part { end: self.period, length, slot: slot as u32 });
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
    pub fn next(&self, cursor: &mut Cursor) -> Option<Stretch> {
        cursor.remaining = cursor.remaining.checked_sub(1)?;
        let Cursor { remaining, from, cycle, part } = *cursor;
        let Part { end, length, slot } = self.parts[part as usize];
        let to = if remaining == 0 { self.covered } else { f64::from(cycle) * self.period + end - self.offset };
        let is_whole = (to - from - length).abs() <= 8.0 * f64::EPSILON * (self.covered + self.offset);
        cursor.from = to;
        cursor.part += 1;
        if cursor.part as usize == self.parts.len() {
            (cursor.cycle, cursor.part) = (cycle.wrapping_add(1), 0);
        }
        Some(Stretch { from, to, length: if is_whole { length } else { to - from }, slot, cycle })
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
fn totals(extent: &Extent, sizes: &[Size]) -> Result<(f64, f64)> {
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
fn fitting_count(extent: &Extent, fixed: f64, weight: f64) -> f64 {
    let natural = fixed + weight;
    let fewer = (extent.length / natural).floor().max(1.0);
    let (stretched, squeezed) = (extent.length / fewer, extent.length / (fewer + 1.0));
    let slack = extent.tolerance / (fewer + 1.0);
    let is_nearer = natural - squeezed < stretched - natural - slack;
    if is_nearer && squeezed >= fixed - slack { fewer + 1.0 } else { fewer }
}
