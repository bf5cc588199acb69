//! Values as keys, to find those that are the same.

use std::sync::Arc;

use super::{Identity, ROUNDING, Value};

/// As `==`, except that numbers count as the same if only rounding parts them.
#[derive(PartialEq, Eq, Hash)]
pub enum Key {
    Unset,
    Number(u64),
    Share(u64),
    Floating(u64),
    Boolean(bool),
    Text(Arc<str>),
    Array(Vec<Key>),
    Shape(Identity),
    Address(usize),
}

impl Key {
    pub fn of(value: &Value) -> Key {
        // Larger numbers have no digits that fine.
        let bits = |number: f64| {
            (if number.abs() < 1e6 { (number / ROUNDING).round() * ROUNDING } else { number } + 0.0).to_bits()
        };
        match value {
            Value::Unset => Key::Unset,
            Value::Number(number) => Key::Number(bits(*number)),
            Value::Share(share) => Key::Share(bits(*share)),
            Value::Floating(weight) => Key::Floating(bits(*weight)),
            Value::Boolean(truth) => Key::Boolean(*truth),
            Value::Text(text) => Key::Text(text.clone()),
            Value::Array(_) => Key::Array(value.members(Key::of)),
            Value::Shape(shape) => Key::Shape(shape.identity()),
            Value::Method(method) => Key::Address(Arc::as_ptr(method).addr()),
            Value::Object(object) => Key::Address(Arc::as_ptr(object).addr()),
        }
    }
}
