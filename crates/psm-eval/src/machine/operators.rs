//! Arithmetic and comparison of numbers.

use psm_geometry::Number;

use crate::failure::{Failure, Result};
use crate::ir::{Arithmetic, Comparison};

impl Arithmetic {
    /// Not finite if the operation is a mistake.
    #[inline(always)]
    pub fn of(self, left: f64, right: f64) -> f64 {
        let bits = |combine: fn(i64, i64) -> i64| combine(left as i64, right as i64) as f64;
        match self {
            Arithmetic::Add => left + right,
            Arithmetic::Subtract => left - right,
            Arithmetic::Multiply => left * right,
            Arithmetic::Divide => left / right,
            Arithmetic::Remainder => whole_remainder(left, right).unwrap_or_else(|| left % right),
            Arithmetic::Power if right == 2.0 => left * left,
            Arithmetic::Power => libm::pow(left, right),
            Arithmetic::BitAnd => bits(|left, right| left & right),
            Arithmetic::BitOr => bits(|left, right| left | right),
            Arithmetic::BitXor => bits(|left, right| left ^ right),
            Arithmetic::ShiftLeft => (left * libm::exp2(right)).floor(),
            Arithmetic::ShiftRight => (left / libm::exp2(right)).floor(),
        }
    }

    /// Only what calls no other function and is no mistake.
    #[inline(always)]
    pub fn quickly(self, left: f64, right: f64) -> Option<f64> {
        match self {
            Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply | Arithmetic::Divide => {
                Some(self.of(left, right)).filter(|result| result.is_finite())
            }
            Arithmetic::Remainder => whole_remainder(left, right),
            _ => None,
        }
    }

    #[inline]
    pub fn checked(self, left: f64, right: f64) -> Result<f64> {
        let result = self.of(left, right);
        if result.is_finite() { Ok(result) } else { Err(self.mistake(left, right, result)) }
    }

    #[cold]
    fn mistake(self, left: f64, right: f64, result: f64) -> Failure {
        let divides = matches!(self, Arithmetic::Divide | Arithmetic::Remainder) && right == 0.0;
        if divides || self == Arithmetic::Power && left == 0.0 {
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
