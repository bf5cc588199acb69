//! The shares or weights of a `oneOf`. The checker asks too, if they are written out.

use psm_geometry::Number;

use crate::failure::{Failure, Result};
use crate::value::{ROUNDING, Value};

/// A share or a weight as a number.
pub fn amount(odds: &Value) -> f64 {
    if let Value::Share(share) = odds { *share } else { odds.number() }
}

/// What the amounts are parts of. Beside an `else`, a plain number is a share, so that one can be worked out.
pub fn whole(odds: &[Value], has_else: bool) -> Result<f64> {
    if let Some(odd) = odds.iter().find(|one| !matches!(one, Value::Share(_) | Value::Number(_)) || amount(one) < 0.0) {
        return Err(Failure::new(format!(
            "`oneOf` takes shares and weights from 0 up, but here is {}",
            odd.described()
        ))
        .hint("a share is written 30%, and a weight 3"));
    }
    let (sum, shares) =
        (odds.iter().map(amount).sum::<f64>(), odds.iter().filter(|one| matches!(one, Value::Share(_))).count());
    let percent = Number(sum * 100.0);
    let (message, hint) = match (has_else, shares) {
        (false, 0) if sum > 0.0 && sum.is_finite() => return Ok(sum),
        (false, 0) => {
            (format!("the weights of this `oneOf` add up to {}", Number(sum)), "one at least must be above 0")
        }
        (false, _) if shares < odds.len() => {
            ("this `oneOf` mixes shares and weights".into(), "write `%` after all of the numbers, or after none")
        }
        _ if sum > 1.0 + ROUNDING => (
            format!("the shares of this `oneOf` add up to {percent}%, which is more than 100%"),
            match shares < odds.len() {
                true => "beside an `else`, 0.3 means 30%; for weights, give the `else` a number too",
                false => "lower them, or leave out the `%` signs to make them weights",
            },
        ),
        (false, _) if sum < 1.0 - ROUNDING => (
            format!("the shares of this `oneOf` add up to {percent}%, and nothing takes the rest"),
            "add `else: …`; `else: nil` discards it",
        ),
        _ => return Ok(1.0),
    };
    Err(Failure::new(message).hint(hint))
}
