//! Values as text.

use std::fmt::Write;

use psm_geometry::Number;
use psm_geometry::memory::{self, Need};
use psm_syntax::Span;

use super::{Here, Machine, geometry};
use crate::failure::Result;
use crate::value::integer::Digits;
use crate::value::{LONGEST, ShapeRef, Value, too_long};

/// Copying this many bytes counts as a step.
const BYTES_PER_STEP: usize = 64;

impl Machine<'_> {
    /// The values one after the other, as `print` and `+` show them.
    pub fn show(&mut self, values: &[&Value], here: &Here, span: Span) -> Result<String> {
        let mut text = String::new();
        self.note_location(span, here.node);
        for value in values {
            self.write(value, &mut text, here);
            if text.len() > LONGEST {
                return Err(too_long("string").at(span));
            }
        }
        self.spend((text.len() / BYTES_PER_STEP) as u64, span)?;
        Ok(text)
    }

    fn write(&self, value: &Value, text: &mut String, here: &Here) {
        let least = text.len() + value.text().len() + 64;
        if least > text.capacity() {
            memory::claim(least.max(2 * text.capacity()), Need::Text);
        }
        // Writing to a string cannot fail.
        let _ = match value {
            Value::Unset => text.write_str("(no value)"),
            Value::Number(number) => write!(text, "{}", Digits(*number)),
            Value::Boolean(truth) => write!(text, "{truth}"),
            Value::Text(own) => text.write_str(own),
            Value::Share(share) => write!(text, "{}%", Number(share * 100.0)),
            Value::Floating(weight) => write!(text, "~{}", Number(*weight)),
            Value::Shape(shape) => text.write_str(&self.shape_in_words(shape, here)),
            Value::Method(method) => write!(text, "method {}", self.job.program.functions[method.overloads[0]].name),
            Value::Object(object) => text.write_str(&object.in_words()),
            Value::Array(array) => {
                text.push('{');
                for (at, member) in array.read().iter().enumerate() {
                    if text.len() > LONGEST {
                        return;
                    }
                    text.push_str(if at == 0 { "" } else { ", " });
                    self.write(member, text, here);
                }
                text.write_char('}')
            }
        };
    }

    fn shape_in_words(&self, reference: &ShapeRef, here: &Here) -> String {
        let shape = geometry(&self.model, reference, here.shape);
        let label = self.facts(reference, here).node.map(|node| format!("{}: ", self.model.name(node)));
        let label = label.unwrap_or_default();
        if shape.is_empty() {
            return label + "empty shape";
        }
        let rounded = |value: f64| Number((value * 1e9).round() / 1e9 + 0.0);
        let ([sx, sy, sz], [x, y, z]) =
            (shape.size().to_array().map(rounded), shape.frame.origin.to_array().map(rounded));
        format!("{label}{} {sx} × {sy} × {sz} at ({x}, {y}, {z})", shape.type_name())
    }
}
