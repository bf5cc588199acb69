//! From the properties of a feature, in whatever format, to its ids and attributes.

use psm_geometry::memory::{self, Need};
use psm_model::AttributeValue;
use serde_json::Value;

use super::features::Feature;

impl Feature {
    /// One that is called `id`, in any letter case, also selects the feature.
    pub fn add_property(&mut self, name: &str, value: &Value) {
        memory::claim(100 + name.len() + value.as_str().map_or(0, str::len), Need::Values);
        self.ids.extend(name.eq_ignore_ascii_case("id").then(|| id_text(value)).flatten());
        add_attribute(name.into(), value, &mut self.attributes);
    }

    /// Unless it has a property of this name.
    pub fn add_fallback(&mut self, name: &str, text: &str) {
        if !self.attributes.iter().any(|(own, _)| own == name) {
            self.add_property(name, &text.into());
        }
    }
}

pub fn id_text(id: &Value) -> Option<String> {
    match id {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string().trim_end_matches(".0").into()),
        _ => None,
    }
}

/// The members of an object get dotted names, as in `@roof.angle`. Null is the same as missing.
pub fn add_attribute(name: String, value: &Value, attributes: &mut Vec<(String, AttributeValue)>) {
    match value.as_object() {
        Some(members) => {
            members.iter().for_each(|(key, value)| add_attribute(format!("{name}.{key}"), value, attributes))
        }
        None => attributes.extend(attribute(value).map(|value| (name, value))),
    }
}

fn attribute(value: &Value) -> Option<AttributeValue> {
    const EXACT_INTEGERS: f64 = (1_u64 << 53) as f64;
    Some(match value {
        Value::Null => return None,
        Value::Bool(truth) => AttributeValue::Boolean(*truth),
        Value::Number(number) if number.is_f64() || number.as_f64()?.abs() < EXACT_INTEGERS => {
            AttributeValue::Number(number.as_f64()?)
        }
        Value::String(text) => plain_number(text).map_or(AttributeValue::Text(text[..].into()), AttributeValue::Number),
        Value::Array(items) => AttributeValue::List(items.iter().filter_map(attribute).collect()),
        Value::Number(_) | Value::Object(_) => AttributeValue::Text(value.to_string().into()),
    })
}

/// Codes such as `007`, `12E3` or twenty digits would be spoilt as numbers, and so stay text.
fn plain_number(text: &str) -> Option<f64> {
    let text = text.trim();
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let is_code = whole.len() > 15 || (whole.len() > 1 && whole.starts_with('0'));
    let is_decimal = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|_| is_decimal && !is_code)
}
