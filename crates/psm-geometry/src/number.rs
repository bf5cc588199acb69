//! When two lengths are equal, and how a number is shown.

use std::fmt;

/// No shape may be larger than this, in metres.
pub(crate) const LARGEST_LENGTH: f64 = 1e12;
/// A size below this is rounding noise around zero.
pub(crate) const SMALLEST_LENGTH: f64 = 1e-12;

/// Lengths within this of each other are equal, among coordinates up to `largest`.
#[inline]
pub fn tolerance(largest: f64) -> f64 {
    (1e-13 * largest).max(1e-9)
}

/// Shows a number with at most 12 significant digits and no trailing zeros.
#[derive(Clone, Copy, Debug)]
pub struct Number(pub f64);

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let rounded = format!("{:.11e}", self.0).parse().unwrap_or(self.0);
        if rounded == 0.0 {
            out.write_str("0")
        } else if (1e-9..1e15).contains(&rounded.abs()) {
            write!(out, "{rounded}")
        } else {
            write!(out, "{rounded:e}")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Number;

    #[test]
    fn numbers_show_twelve_digits_at_most() {
        let cases =
            [(0.1 + 0.2, "0.3"), (-0.0, "0"), (2.0 / 3.0, "0.666666666667"), (1e6, "1000000"), (3e-17, "3e-17")];
        for (value, text) in cases {
            assert_eq!(Number(value).to_string(), text);
        }
    }
}
