//! Which values mean the same on another machine than the one that made them.

use std::sync::Arc;

use super::Value;
use crate::types::Base;

impl Value {
    /// Whether it refers to a model's nodes or styles.
    pub fn holds_part_of_model(&self) -> bool {
        match self {
            Value::Shape(_) => true,
            Value::Array(array) => array.read().iter().any(Value::holds_part_of_model),
            Value::Method(method) => method.arguments.iter().any(|(_, argument)| argument.holds_part_of_model()),
            Value::Object(object) => object.base() == Base::Schedule,
            _ => false,
        }
    }

    /// As [`Value::equals`], but objects are compared by what they were made from.
    pub fn is_like(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Array(own), Value::Array(other)) if !Arc::ptr_eq(own, other) => {
                let (own, other) = (own.read(), other.read());
                own.len() == other.len() && own.iter().zip(other.iter()).all(|(own, other)| own.is_like(other))
            }
            (Value::Object(own), _) => own.is_like(other),
            _ => self.equals(other),
        }
    }
}
