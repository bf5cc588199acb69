//! Params: the values that they are given, and what they allow.

use psm_geometry::Number;
use psm_model::AttributeValue;

use crate::failure::listed;
use crate::value::integer::Digits;
use crate::value::{ROUNDING, Value, quoted};

/// A param of the file that was run, as that run found it.
#[derive(Clone, Debug, PartialEq)]
pub struct ParamState {
    /// As it is declared.
    pub name: String,
    /// As a program writes it, such as `double` or `String[]`.
    pub type_name: String,
    /// Its documenting comment.
    pub doc: Option<String>,
    /// Missing for a type that `-D` cannot set.
    pub value: Option<AttributeValue>,
    /// The least and the greatest value allowed.
    pub range: Option<[f64; 2]>,
    /// The only values allowed.
    pub options: Option<Vec<AttributeValue>>,
    /// Whether its default, its range or an option is written with `deg` or `rad`, or made from what is.
    pub is_angle: bool,
}

/// A param's slot and its value. An array is made anew for each run, which may change it.
pub struct Define(pub usize, pub Value);

impl Define {
    pub fn value(&self) -> Value {
        fn copy(value: &Value) -> Value {
            if let Value::Array(_) = value { Value::array(value.members::<_, Vec<_>>(copy)) } else { value.clone() }
        }
        copy(&self.1)
    }
}

/// The value and what is wrong with it, if it is not allowed.
pub fn violation(value: &Value, range: Option<[f64; 2]>, options: Option<&[Value]>, is_angle: bool) -> Option<String> {
    let shown = |value: &Value| match value {
        Value::Number(angle) if is_angle => format!("{}deg", Number(angle.to_degrees())),
        Value::Number(number) => Digits(*number).to_string(),
        Value::Text(text) => quoted(text),
        other => other.described(),
    };
    if let Some([low, high]) = range {
        let allowed = low - ROUNDING..=high + ROUNDING;
        let outside =
            value.with_members(|members| members.iter().find(|one| !allowed.contains(&one.number())).cloned())?;
        return Some(format!(
            "{}, outside its range of {} to {}",
            shown(&outside),
            shown(&low.into()),
            shown(&high.into())
        ));
    }
    let is_value = |option: &Value| match (option, value) {
        (Value::Number(option), Value::Number(value)) => (option - value).abs() <= ROUNDING,
        _ => option.equals(value),
    };
    let options = options.filter(|options| !options.iter().any(is_value))?;
    Some(format!("{}, but must be {}", shown(value), listed(options.iter().map(shown), "or")))
}
