//! Random draws from the current node's own stream.

use psm_geometry::Number;
use psm_syntax::FileId;

use super::{Entry, function};
use crate::failure::{Failure, Result};
use crate::value::Value;

pub const ENTRIES: &[Entry] = &[
    function("double rand()", "A number from 0 up to 1.", "floor(rand()) => 0", |call| {
        Ok(call.machine.random.fraction().into())
    }),
    function("double rand(double lo, double hi)", "A number from `lo` up to `hi`.", "floor(rand(7, 8)) => 7", |call| {
        let (low, high) = range(call.number(0), call.number(1))?;
        Ok((low + (high - low) * call.machine.random.fraction()).into())
    }),
    function(
        "int randInt(int lo, int hi)",
        "A whole number; both ends can come up.",
        "randInt(1, 6) <= 6 => true",
        |call| {
            let (low, high) = range(call.number(0), call.number(1))?;
            Ok((low + ((high - low + 1.0) * call.machine.random.fraction()).floor()).min(high).into())
        },
    ),
    function("boolean chance(double p)", "True with this probability, from 0 to 1.", "chance(1) => true", |call| {
        let probability = call.number(0);
        if !(0.0..=1.0).contains(&probability) {
            return Err(
                Failure::new(format!("a chance is from 0 to 1, not {}", Number(probability))).hint("30% is 0.3")
            );
        }
        Ok((call.machine.random.fraction() < probability).into())
    }),
    function(
        "T choose(T[] array)",
        "One of the members, each as likely as the next.",
        "choose({\"oak\"}) => oak",
        |call| {
            let draw = call.machine.random.fraction();
            let chosen =
                call.at(0).with_members(|members| members.get((draw * members.len() as f64) as usize).cloned());
            chosen.ok_or_else(|| Failure::new("there is nothing to choose from: the array is empty"))
        },
    ),
    function(
        "defaultSeed(int seed)",
        "The seed to use when the command line gives none; write it first in `main`. A file that is imported cannot set it.",
        "defaultSeed(7);\nrand() < 1 => true",
        |call| {
            let seed = call.count(0, "a seed")?;
            if call.span.file == FileId::default() {
                call.machine.needs_order()?;
                call.machine.use_default_seed(seed as u64);
            }
            Ok(Value::Unset)
        },
    ),
];

pub fn range(low: f64, high: f64) -> Result<(f64, f64)> {
    let fault = if low > high { "has its ends the wrong way round" } else { "is too wide" };
    if low > high || !(high - low).is_finite() {
        return Err(Failure::new(format!("the range from {} to {} {fault}", Number(low), Number(high))));
    }
    Ok((low, high))
}
