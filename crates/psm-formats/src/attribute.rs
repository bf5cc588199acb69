//! An attribute as JSON.

use psm_model::AttributeValue;
use serde_json::{Value, json};

/// Whether files hold it as one.
pub(crate) fn is_integer(number: f64) -> bool {
    number.fract() == 0.0 && number.abs() < 1e15
}

pub(crate) fn to_json(value: &AttributeValue) -> Value {
    match value {
        AttributeValue::Number(number) if is_integer(*number) => json!(*number as i64),
        AttributeValue::Number(number) => json!(number),
        AttributeValue::Boolean(truth) => json!(truth),
        AttributeValue::Text(text) => json!(**text),
        AttributeValue::List(items) => items.iter().map(to_json).collect(),
    }
}
