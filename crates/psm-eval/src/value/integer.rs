//! Ints. They are stored as doubles, so whatever could round one is checked here.

use std::fmt;

use psm_geometry::Number;

use crate::failure::{Failure, Result};
use crate::value::snap_to_integer;

/// 2⁵³. A double holds every whole number below it, and only some of those above.
pub const ALWAYS_EXACT: f64 = (1u64 << 53) as f64;

pub const INT_RANGE: &str = "an int holds every whole number up to 9007199254740992";

/// The int with this value, unless it would be rounded or need more than 64 bits.
pub fn exactly(value: i128) -> Option<f64> {
    let number = value as f64;
    (value.unsigned_abs() < 1 << 63 && number as i128 == value).then_some(number)
}

/// The int that some digits stand for, if there is one.
pub fn parse(digits: &str) -> Option<f64> {
    exactly(digits.trim().parse().ok()?)
}

/// A double that is to be stored in an `int`.
#[inline]
pub fn whole(number: f64) -> Result<f64> {
    if number.abs() >= ALWAYS_EXACT {
        return Err(too_large(number));
    }
    if number as i64 as f64 == number {
        return Ok(number);
    }
    if snap_to_integer(number).fract() == 0.0 {
        return Ok(number.round());
    }
    Err(Failure::new(format!("an int cannot hold the fraction {}", Number(number)))
        .hint("use a double, or make it whole with (int), round, floor or ceil"))
}

/// `(int) number`
#[inline]
pub fn truncated(number: f64) -> Result<f64> {
    if number.abs() < ALWAYS_EXACT { Ok(snap_to_integer(number).trunc()) } else { Err(too_large(number)) }
}

#[cold]
fn too_large(number: f64) -> Failure {
    Failure::new(format!("int overflow: {} is too large to become an exact int", Number(number)))
        .hint("from 9007199254740992 on, its last digits may have been rounded; keep it in a double")
}

/// Shows a number as [`Number`] does, but keeps all the digits of a whole one that cannot have been rounded.
#[derive(Clone, Copy)]
pub struct Digits(pub f64);

impl fmt::Display for Digits {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let is_exact = self.0.fract() == 0.0 && self.0.abs() < ALWAYS_EXACT;
        if is_exact { write!(out, "{}", self.0 as i64) } else { Number(self.0).fmt(out) }
    }
}
