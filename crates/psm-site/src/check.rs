//! Refusals of arguments that make no sense.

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
