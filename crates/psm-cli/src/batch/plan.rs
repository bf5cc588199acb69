//! Lists and ranges of values, and all their combinations.

use psm_geometry::Number;
use psm_syntax::Token;
use psm_syntax::ast::Quantity;

use crate::values;

pub const MOST_RUNS: usize = 10_000_000;

/// Every combination. The last axis changes fastest.
pub struct Plan {
    /// The values of each thing that differs between runs.
    axes: Vec<Vec<String>>,
    pub count: usize,
}

impl Plan {
    pub fn new(axes: Vec<Vec<String>>) -> Result<Plan, String> {
        let count = axes.iter().fold(1_usize, |count, axis| count.saturating_mul(axis.len()));
        if count > MOST_RUNS {
            return Err(too_many());
        }
        Ok(Plan { axes, count })
    }

    /// For each axis, the position of its value in this run.
    pub fn positions(&self, mut run: usize) -> Vec<usize> {
        let mut positions = vec![0; self.axes.len()];
        for (position, axis) in positions.iter_mut().zip(&self.axes).rev() {
            (*position, run) = (run % axis.len(), run / axis.len());
        }
        positions
    }

    pub fn values(&self, run: usize) -> Vec<String> {
        self.axes.iter().zip(self.positions(run)).map(|(axis, position)| axis[position].clone()).collect()
    }
}

fn too_many() -> String {
    format!("a sweep has at most {MOST_RUNS} runs")
}

/// `a,b`, `4..12` and `4..12:2`, and lists of those. Commas in braces or quotes belong to their value.
pub fn expand(text: &str) -> Result<Vec<String>, String> {
    let (mut ends, mut depth) = (Vec::new(), 0_usize);
    for (token, bytes) in psm_syntax::tokens(text) {
        depth = (depth + usize::from(token.is_opening())).saturating_sub(usize::from(token.is_closing()));
        if token == Token::Comma && depth == 0 {
            ends.push(bytes.start);
        }
    }
    let (mut values, mut start) = (Vec::new(), 0);
    for end in ends.into_iter().chain([text.len()]) {
        let item = text[start..end].trim();
        values.extend(range(item).unwrap_or_else(|| Ok(vec![item.into()]))?);
        if values.len() > MOST_RUNS {
            return Err(too_many());
        }
        start = end + 1;
    }
    Ok(values)
}

/// As [`expand`], and each must be a seed.
pub fn expand_seeds(text: &str) -> Result<Vec<String>, String> {
    let seeds = expand(text)?;
    match seeds.iter().find(|seed| seed.parse::<u64>().is_err()) {
        Some(odd) => Err(format!("a seed is a whole number from 0, not `{odd}`")),
        None => Ok(seeds),
    }
}

/// `None` if the text is no range.
fn range(text: &str) -> Option<Result<Vec<String>, String>> {
    let (first, rest) = text.split_once("..")?;
    let (last, step) = rest.split_once(':').map_or((rest, None), |(last, step)| (last, Some(step)));
    let (first, last) = (values::number(first)?, values::number(last)?);
    let in_degrees = last.unit == Some(Quantity::Angle) && rest.contains("deg");
    let step = match step.map(values::number) {
        Some(Some(step)) if step.value != 0.0 && step.unit.is_some() >= in_degrees => step.value,
        None if last.unit.is_none() => 1.0,
        _ => {
            return Some(Err(format!(
                "the range {text} needs a step, with a unit if it is an angle: 20deg..50deg:5deg"
            )));
        }
    };
    let steps = ((last.value - first.value) / step + 1e-9).floor();
    let are_ints = first.is_integer && last.is_integer && step.fract() == 0.0;
    if are_ints && first.value.abs().max(last.value.abs()) >= (1u64 << 53) as f64 {
        return Some(Err(format!("the range {text} would overflow: its ints must stay below 9007199254740992")));
    }
    let shown = |value: f64| match value {
        _ if in_degrees => format!("{}deg", Number(value.to_degrees())),
        _ if are_ints => (value as i64).to_string(),
        _ => Number(value).to_string(),
    };
    // Rounding would otherwise leave 1e-17 where the range passes zero.
    let value = |at: usize| Some(first.value + at as f64 * step).filter(|value| value.abs() > 1e-9 * step.abs());
    Some(match steps {
        ..0.0 => Err(format!("the range {text} is empty; to count down, give a negative step")),
        _ if steps >= MOST_RUNS as f64 => Err(too_many()),
        _ => Ok((0..=steps as usize).map(|at| shown(value(at).unwrap_or(0.0))).collect()),
    })
}
