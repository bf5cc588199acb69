//! Giving a param its value, and holding that to what it allows.

use psm_geometry::Number;
use psm_syntax::Diagnostic;

use super::ir::{Param, Slot};
use super::{Here, Machine};
use crate::failure::{Failure, Result};
use crate::params::{ParamState, violation};
use crate::value::Value;

impl<'a> Machine<'a> {
    pub(super) fn param(&mut self, param: &'a Param, here: &Here) -> Result<()> {
        let at = self.position(Slot::Global(param.slot));
        let is_given = !matches!(self.stack[at], Value::Unset);
        if !is_given {
            self.stack[at] = self.value(&param.default, here)?;
        }
        let range = match &param.range {
            Some([low, high]) => Some([self.number(low, here)?, self.number(high, here)?]),
            None => None,
        };
        let options = param.options.as_ref().map(|options| self.values(options, here)).transpose()?;
        let (value, declared) = (&self.stack[at], &self.job.program.units[param.unit].params[param.slot]);
        let is_root = self.frame.serial == 1;
        if is_root {
            let stored = |value: &Value| (value.weight(1000) <= 1000).then(|| value.to_attribute().ok()).flatten();
            self.params.push(ParamState {
                name: declared.name.clone(),
                type_name: declared.ty.to_string(),
                doc: param.doc.clone(),
                value: stored(value),
                range,
                options: options.as_ref().and_then(|options| options.iter().map(stored).collect()),
                is_angle: param.is_angle,
            });
        }
        let Some(violation) = violation(value, range, options.as_deref(), param.is_angle) else { return Ok(()) };
        let mut error = Diagnostic::error(param.span, format!("the param `{}` is {violation}", declared.name));
        if param.is_angle && value.number() > std::f64::consts::TAU {
            error.hint = Some(format!("angles are in radians; for degrees, write {}deg", Number(value.number())));
        }
        let words = options.iter().flatten().map(Value::text);
        let failure = Failure::from(error.suggesting(value.text(), words.filter(|word| !word.is_empty())));
        Err(if is_given && !is_root { failure.blaming_caller() } else { failure })
    }
}
