//! Refusals of arguments that make no sense.

use psm_geometry::planar::{self, Polygon};
use psm_geometry::{Error, Number, Result};

/// Squares and sums of lengths up to this stay far from overflow.
const LONGEST: f64 = 1e12;

pub(crate) fn positive(name: &str, value: f64) -> Result<()> {
    if value > 0.0 {
        not_negative(name, value)
    } else {
        Err(Error::new(format!("{name} must be more than 0, but is {}", Number(value))))
    }
}

pub(crate) fn not_negative(name: &str, value: f64) -> Result<()> {
    if (0.0..=LONGEST).contains(&value) {
        Ok(())
    } else if value < 0.0 {
        Err(Error::new(format!("{name} cannot be negative, but is {}", Number(value))))
    } else {
        Err(Error::new(format!("{name} is too large: {}", Number(value))))
    }
}

pub(crate) fn at_least(name: &str, length: f64, least: f64) -> Result<()> {
    if length >= least {
        not_negative(name, length)
    } else {
        Err(Error::new(format!("{name} must be at least {} m, but is {}", Number(least), Number(length))))
    }
}

/// Refuses a site with a part that would take too long to lay out.
pub(crate) fn extent(parts: &[Polygon], limit: f64) -> Result<()> {
    let boxes = parts.iter().map(|part| planar::extent(&part.outer));
    let extent = boxes.map(|(low, high)| (high - low).max_element()).fold(0.0, f64::max);
    if extent <= limit {
        return Ok(());
    }
    let [extent, limit] = [extent.ceil(), limit].map(Number);
    Err(Error::new(format!("the site is {extent} m across, and the limit for this layout is {limit} m"))
        .with_hint("check its units, or divide it first"))
}
