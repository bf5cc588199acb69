//! Arithmetic and comparison of numbers.

use psm_geometry::Number;

use super::ir::{Arithmetic, Comparison};
use crate::failure::{Failure, Result};
use crate::value::integer::{self, ALWAYS_EXACT, INT_RANGE};

impl Arithmetic {
    /// Not finite if the operation is a mistake.
    #[inline(always)]
    fn of(self, left: f64, right: f64) -> f64 {
        let bits = |combine: fn(i64, i64) -> i64| combine(left as i64, right as i64) as f64;
        match self {
            Arithmetic::Add | Arithmetic::IntAdd => left + right,
            Arithmetic::Subtract | Arithmetic::IntSubtract => left - right,
            Arithmetic::Multiply | Arithmetic::IntMultiply => left * right,
            Arithmetic::Divide => left / right,
            Arithmetic::Remainder => whole_remainder(left, right).unwrap_or_else(|| left % right),
            Arithmetic::Power | Arithmetic::IntPower if right == 2.0 => left * left,
            Arithmetic::Power | Arithmetic::IntPower => libm::pow(left, right),
            Arithmetic::BitAnd => bits(|left, right| left & right),
            Arithmetic::BitOr => bits(|left, right| left | right),
            Arithmetic::BitXor => bits(|left, right| left ^ right),
            Arithmetic::ShiftLeft => (left * libm::exp2(right.clamp(-64.0, 64.0))).floor(),
            Arithmetic::ShiftRight => (left / libm::exp2(right.clamp(-64.0, 64.0))).floor(),
        }
    }

    /// Only what calls no other function and is no mistake.
    #[inline(always)]
    pub fn try_inline(self, left: f64, right: f64) -> Option<f64> {
        match self {
            Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply | Arithmetic::Divide => {
                Some(self.of(left, right)).filter(|result| result.is_finite())
            }
            Arithmetic::IntAdd | Arithmetic::IntSubtract | Arithmetic::IntMultiply => {
                Some(self.of(left, right)).filter(|result| result.abs() < ALWAYS_EXACT)
            }
            Arithmetic::Remainder => whole_remainder(left, right),
            _ => None,
        }
    }

    #[inline]
    pub fn checked(self, left: f64, right: f64) -> Result<f64> {
        let result = self.of(left, right);
        if result.abs() < ALWAYS_EXACT { Ok(result) } else { self.large(left, right, result) }
    }

    /// A result that may be rounded, or is not finite. That of ints is worked out again, exactly.
    #[cold]
    fn large(self, left: f64, right: f64, result: f64) -> Result<f64> {
        use Arithmetic::*;
        let (a, b) = (left as i128, right as i128);
        let shifted = |by: i128| a.checked_mul(1 << by.clamp(0, 64)).map(|product| product >> (-by).clamp(0, 64));
        let (sign, exact) = match self {
            IntAdd => ("+", a.checked_add(b)),
            IntSubtract => ("-", a.checked_sub(b)),
            IntMultiply => ("*", a.checked_mul(b)),
            IntPower if b >= 0 => ("**", u32::try_from(b).ok().and_then(|exponent| a.checked_pow(exponent))),
            BitAnd => ("&", Some(a & b)),
            BitOr => ("|", Some(a | b)),
            BitXor => ("^", Some(a ^ b)),
            ShiftLeft => ("<<", shifted(b)),
            ShiftRight => (">>", shifted(-b)),
            _ if result.is_finite() => return Ok(result),
            _ => return Err(self.failure(left, right, result)),
        };
        exact.and_then(integer::exactly).ok_or_else(|| {
            Failure::new(format!("int overflow: {left:.0} {sign} {right:.0} is too large to be exact"))
                .hint(format!("{INT_RANGE}; for a rounded result, work in doubles, as in `1.0 * a * b`"))
        })
    }

    #[cold]
    fn failure(self, left: f64, right: f64, result: f64) -> Failure {
        let divides = matches!(self, Arithmetic::Divide | Arithmetic::Remainder) && right == 0.0;
        if divides || matches!(self, Arithmetic::Power | Arithmetic::IntPower) && left == 0.0 {
            let hint = "test the divisor first, or keep it above zero with max";
            return Failure::new(format!(
                "division by zero: {} is divided by 0",
                Number(if divides { left } else { 1.0 })
            ))
            .hint(hint);
        }
        let (left, right) = (Number(left), Number(right));
        Failure::new(match result.is_nan() {
            true => format!("{left} to the power of {right} is not a real number"),
            false => format!("the result of this on {left} and {right} is too large to be a finite number"),
        })
    }
}

/// Whole numbers take a much faster way to the same result.
#[inline]
fn whole_remainder(left: f64, right: f64) -> Option<f64> {
    let (whole_left, whole_right) = (left as u32, right as u32);
    let are_whole = f64::from(whole_left) == left && f64::from(whole_right) == right;
    are_whole.then(|| whole_left.checked_rem(whole_right))?.map(f64::from)
}

impl Comparison {
    #[inline]
    pub fn of(self, left: f64, right: f64) -> bool {
        match self {
            Comparison::Less => left < right,
            Comparison::LessOrEqual => left <= right,
            Comparison::Greater => left > right,
            Comparison::GreaterOrEqual => left >= right,
            Comparison::Equal => left == right,
            Comparison::NotEqual => left != right,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inline_arithmetic_gives_what_the_checked_kind_does() {
        use Arithmetic::*;
        let numbers =
            [0.0, 1.0, -1.0, 3.0, 7.0, -7.0, 0.5, 4_294_967_295.0, 4_294_967_296.0, ALWAYS_EXACT - 1.0, 1e308];
        let mut compared = 0;
        for (left, right) in numbers.into_iter().flat_map(|left| numbers.map(|right| (left, right))) {
            for operator in [Add, Subtract, Multiply, Divide, Remainder, IntAdd, IntSubtract, IntMultiply] {
                let Some(result) = operator.try_inline(left, right) else { continue };
                assert_eq!(operator.checked(left, right).ok(), Some(result), "{left} {operator:?} {right}");
                compared += 1;
            }
            assert!(whole_remainder(left, right).is_none_or(|remainder| remainder == left % right), "{left} {right}");
        }
        assert!(compared > 4 * numbers.len().pow(2), "{compared}");
    }
}
