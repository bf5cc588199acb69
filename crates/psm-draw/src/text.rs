//! Numbers and attributes in text formats.

use psm_geometry::Number;
use psm_model::AttributeValue;

/// As a table shows it.
pub fn attribute_text(value: &AttributeValue) -> String {
    match value {
        AttributeValue::Number(number) => Number(*number).to_string(),
        AttributeValue::Boolean(truth) => truth.to_string(),
        AttributeValue::Text(text) => text.to_string(),
        AttributeValue::List(items) => {
            format!("{{{}}}", items.iter().map(attribute_text).collect::<Vec<_>>().join(", "))
        }
    }
}

/// Numbers as text, at the end of a buffer.
pub trait PushText {
    /// As it is.
    fn push_text(&mut self, text: &str);

    /// In decimal digits.
    fn push_integer(&mut self, number: usize) {
        self.push_text(itoa::Buffer::new().format(number));
    }

    /// The shortest text that reads back as this number.
    fn push_number(&mut self, number: f64) {
        let mut buffer = ryu::Buffer::new();
        let text = buffer.format(number + 0.0);
        self.push_text(text.strip_suffix(".0").unwrap_or(text));
    }

    /// The shortest text for its [`rounded`] value.
    fn push_rounded(&mut self, number: f64) {
        self.push_number(rounded(number));
    }
}

/// To twelve decimals, which drops the noise of rounding: 0.3, not 0.30000000000000004.
#[inline]
pub fn rounded(number: f64) -> f64 {
    if number.abs() < 1e3 { (number * 1e12).round() / 1e12 } else { number }
}

impl PushText for Vec<u8> {
    #[inline]
    fn push_text(&mut self, text: &str) {
        self.extend_from_slice(text.as_bytes());
    }
}
