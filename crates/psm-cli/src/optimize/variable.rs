//! What `--vary` names, and the values that it may take.

use psm_geometry::Number;
use psm_lang::{ParamState, Value};
use psm_model::AttributeValue;
use psm_syntax::Diagnostic;
use psm_syntax::ast::Quantity;

use super::search::Gene;
use crate::batch::plan::{expand, expand_seeds};
use crate::batch::wrong_usage;
use crate::values;

/// A range of decimals has at least ten to this power of steps: fine enough for any design, and short enough to type.
const DIGITS: i32 = 5;
/// How many seeds `--vary seed` draws from.
const SEEDS: u64 = 1_000_000;
/// Beyond it a double skips whole numbers.
const LARGEST_INT: f64 = (1u64 << 53) as f64;

/// The name, and the text after `=` if there is one.
pub fn split(given: &str) -> (&str, Option<&str>) {
    given.split_once('=').map_or((given.trim(), None), |(name, text)| (name.trim(), Some(text.trim())))
}

pub struct Variable {
    values: Values,
    is_ordered: bool,
}

enum Values {
    /// Whole multiples of ten to the power of `exponent`.
    Steps { first: i64, count: u64, exponent: i32, in_degrees: bool },
    /// As `-D` takes them, and all different.
    Listed(Vec<String>),
}

impl Variable {
    pub fn fixed(value: &str) -> Variable {
        Variable::listed(vec![value.into()])
    }

    pub fn seed(text: Option<&str>) -> Variable {
        let seeds = |first, count| Values::Steps { first, count, exponent: 0, in_degrees: false };
        let ends = text.and_then(|text| text.split_once("..")).map(|ends| <[_; 2]>::from(ends).map(str::parse::<u32>));
        let values = match (text, ends) {
            (None, _) => seeds(0, SEEDS),
            (_, Some([Ok(low), Ok(high)])) if low <= high => seeds(low.into(), u64::from(high - low) + 1),
            (Some(text), _) => Variable::listed(expand_seeds(text).unwrap_or_else(|cause| wrong_usage(cause))).values,
        };
        Variable { values, is_ordered: false }
    }

    /// With the values in `text`, or else with those that the param allows.
    pub fn param(param: &ParamState, text: Option<&str>) -> Result<Variable, Diagnostic> {
        let name = &param.name;
        let is_number = matches!(&*param.type_name, "int" | "double");
        let ends = text.and_then(|text| text.split_once("..")).map(|ends| <[_; 2]>::from(ends).map(values::number));
        match (text, ends, &param.options, param.range) {
            (Some(text), Some([Some(low), Some(high)]), None, _) if is_number => {
                if low.value > high.value {
                    wrong_usage(format!("the range {text} is empty; write its lower end first"));
                }
                Variable::between(param, [low.value, high.value], param.is_angle || high.unit == Some(Quantity::Angle))
            }
            (Some(text), ..) => Ok(Variable::listed(expand(text).unwrap_or_else(|cause| wrong_usage(cause)))),
            (None, _, Some(options), _) if !options.is_empty() => {
                Ok(Variable::listed(options.iter().map(|option| as_define(option, param)).collect()))
            }
            (None, _, _, Some(range)) if is_number => Variable::between(param, range, param.is_angle),
            _ if param.type_name == "boolean" => Ok(Variable::listed(vec!["false".into(), "true".into()])),
            _ => Err(Diagnostic::error(None, format!("the param `{name}` has no range or options to vary over"))
                .with_hint(if is_number {
                    format!("write --vary {name}=LOW..HIGH, or declare it with range(LOW, HIGH)")
                } else {
                    format!("list its values, as in --vary {name}=A,B, or declare it with options(A, B)")
                })),
        }
    }

    fn between(param: &ParamState, ends: [f64; 2], in_degrees: bool) -> Result<Variable, Diagnostic> {
        let is_whole = param.type_name == "int";
        let in_degrees = in_degrees && !is_whole;
        let [low, high] = ends.map(|end| if in_degrees { end.to_degrees() } else { end });
        let magnitude = |number: f64| libm::log10(number.max(1e-100)).floor() as i32;
        let largest = low.abs().max(high.abs());
        // `Number` shows twelve digits.
        let exponent = if is_whole { 0 } else { (magnitude(high - low) - DIGITS).max(magnitude(largest) - 11) };
        let steps = |end: f64| end / libm::exp10(exponent.into());
        let (first, last) = ((steps(low) - 1e-3).ceil(), (steps(high) + 1e-3).floor());
        if !(largest < LARGEST_INT && first <= last) {
            let (name, low, high) = (&param.name, Number(low), Number(high));
            return Err(Diagnostic::error(None, format!("the param `{name}` cannot be varied from {low} to {high}"))
                .with_hint(format!("write --vary {name}=LOW..HIGH, with ends that it can take")));
        }
        let (first, last) = (first as i64, last as i64);
        let values = Values::Steps { first, count: first.abs_diff(last) + 1, exponent, in_degrees };
        Ok(Variable { values, is_ordered: true })
    }

    /// Numbers are put in order, since near ones give like models.
    fn listed(mut texts: Vec<String>) -> Variable {
        let numbers: Option<Vec<_>> = texts.iter().map(|text| Some(values::number(text)?.value)).collect();
        let is_ordered = numbers.is_some();
        if let Some(numbers) = numbers {
            let mut pairs: Vec<_> = numbers.into_iter().zip(texts).collect();
            pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
            // Long ints can differ where their doubles do not.
            pairs.dedup_by(|a, b| a.1 == b.1 || a.0 == b.0 && a.0.abs() < LARGEST_INT);
            texts = pairs.into_iter().map(|(_, text)| text).collect();
        } else {
            texts.sort();
            texts.dedup();
        }
        Variable { values: Values::Listed(texts), is_ordered }
    }

    pub fn gene(&self) -> Gene {
        let count = match &self.values {
            Values::Steps { count, .. } => *count,
            Values::Listed(texts) => texts.len() as u64,
        };
        Gene { count, is_ordered: self.is_ordered }
    }

    /// As `-D` takes it.
    pub fn text(&self, index: u64) -> String {
        match self.values {
            Values::Listed(ref texts) => texts[index as usize].clone(),
            Values::Steps { first, exponent, in_degrees, .. } => {
                let (steps, unit) = (first + index as i64, if in_degrees { "deg" } else { "" });
                match exponent {
                    0 => format!("{steps}{unit}"),
                    _ => format!("{}{unit}", Number(steps as f64 * libm::exp10(exponent.into()))),
                }
            }
        }
    }

    /// All that a param could refuse: every listed value, or the ends of a range.
    pub fn extremes(&self) -> Vec<String> {
        match &self.values {
            Values::Listed(texts) => texts.clone(),
            Values::Steps { count, .. } => vec![self.text(0), self.text(count - 1)],
        }
    }

    /// The index of the value that the param has, or of the nearest.
    pub fn index_of(&self, param: &ParamState) -> Option<u64> {
        let value = param.value.as_ref()?;
        match self.values {
            Values::Listed(ref texts) => {
                let own = as_define(value, param);
                texts.iter().position(|text| *text == own).map(|index| index as u64)
            }
            Values::Steps { first, count, exponent, in_degrees } => {
                let number = value.as_number().map(|number| if in_degrees { number.to_degrees() } else { number })?;
                Some((((number / libm::exp10(exponent.into())).round() - first as f64) as u64).min(count - 1))
            }
        }
    }
}

fn as_define(value: &AttributeValue, param: &ParamState) -> String {
    match value {
        AttributeValue::Number(number) if param.type_name == "int" => format!("{number:.0}"),
        AttributeValue::Number(angle) if param.is_angle => format!("{}deg", Number(angle.to_degrees())),
        AttributeValue::Number(number) => Number(*number).to_string(),
        AttributeValue::Text(text) if **text == *text.trim() && !text.starts_with('"') => text.to_string(),
        other => Value::from(other.clone()).to_string(),
    }
}
