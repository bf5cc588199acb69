//! The values of params.

use std::fmt;

use psm_model::AttributeValue;

/// A value for a param: a number in metres or radians, a truth, a text, or an array of those.
///
/// It shows as psm source.
///
/// ```
/// use psm_lang::Value;
///
/// assert_eq!(Value::from([2.5, 3.0]).to_string(), "{2.5, 3.0}");
/// assert_eq!(Value::from("6\" nail").to_string(), r#""6\" nail""#);
/// assert_eq!(Value::degrees(40.0).to_string(), "40.0deg");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value(String);

impl Value {
    /// An angle.
    pub fn degrees(degrees: f64) -> Value {
        Value(format!("{degrees:?}deg"))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// Rust's `Debug` writes each of these as psm does, with every digit.
macro_rules! from_literals {
    ($($ty:ty),*) => {$(
        impl From<$ty> for Value {
            fn from(literal: $ty) -> Value {
                Value(format!("{literal:?}"))
            }
        }
    )*};
}

from_literals!(bool, f32, f64, i32, i64, u32, u64, usize);

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        let escapes = [('\\', "\\\\"), ('"', "\\\""), ('\n', "\\n"), ('\r', "\\r")];
        let escaped = escapes.iter().fold(text.to_owned(), |text, (letter, escape)| text.replace(*letter, escape));
        Value(format!("\"{escaped}\""))
    }
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        text.as_str().into()
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(members: Vec<T>) -> Value {
        let members: Vec<_> = members.into_iter().map(|member| member.into().0).collect();
        Value(format!("{{{}}}", members.join(", ")))
    }
}

impl<T: Into<Value> + Clone> From<&[T]> for Value {
    fn from(members: &[T]) -> Value {
        members.to_vec().into()
    }
}

/// So that a param can be given the value that it had in another run.
impl From<AttributeValue> for Value {
    fn from(value: AttributeValue) -> Value {
        match value {
            AttributeValue::Number(number) => number.into(),
            AttributeValue::Boolean(truth) => truth.into(),
            AttributeValue::Text(text) => Value::from(&*text),
            AttributeValue::List(members) => members.to_vec().into(),
        }
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(members: [T; N]) -> Value {
        Vec::from(members).into()
    }
}
