//! The values that `-D name=value` gives to params.

use psm_model::AttributeValue;
use psm_syntax::ast::{Expression, ExpressionKind, UnaryOperator};
use psm_syntax::{Diagnostic, FileId};

use crate::failure::listed;
use crate::machine::Program;
use crate::machine::ir::{Statement, Unit};
use crate::params::{Define, ParamState, violation};
use crate::types::{Base, Type};
use crate::value::{Value, integer, quoted};

impl Program {
    /// Refuses a name that a run cannot set.
    pub fn check_param(&self, name: &str) -> Result<(), Diagnostic> {
        slot(&self.units[0], name).map(drop)
    }

    /// The value that `-D name=text` would give a param, or else in a few words why a run would refuse it. Its range or
    /// options are taken from `states`, if it is among them. A value that no attribute can hold is missing.
    pub fn check_define(
        &self,
        name: &str,
        text: &str,
        states: &[ParamState],
    ) -> Result<Option<AttributeValue>, String> {
        check(&self.units[0], name, text, states.iter().find(|state| state.name == name))
    }
}

fn slot(unit: &Unit, name: &str) -> Result<usize, Diagnostic> {
    let names = || unit.params.iter().map(|param| param.name.as_str());
    names().position(|known| known == name).ok_or_else(|| {
        let message = match unit.params.len() {
            0 => format!("-D cannot set `{name}`: {} has no params", unit.name),
            _ => format!("there is no param `{name}`: {} has {}", unit.name, listed(names(), "and")),
        };
        Diagnostic::error(None, message).suggesting(name, names())
    })
}

pub fn read(unit: &Unit, name: &str, text: &str) -> Result<Define, Diagnostic> {
    let slot = slot(unit, name)?;
    let ty = unit.params[slot].ty;
    if let Some(int) = integer::parse(text).filter(|_| ty == Type::INT) {
        return Ok(Define(slot, int.into()));
    }
    let written = psm_syntax::parse_expression(FileId::default(), text).ok().and_then(|written| literal(&written, ty));
    let value = match written {
        Some(Value::Text(_)) if ty == Type::TEXT && text.starts_with('"') => written,
        _ if ty == Type::TEXT => Some(text.into()),
        _ => written,
    };
    value.and_then(|value| value.conform(ty).ok()).map(|value| Define(slot, value)).ok_or_else(|| {
        let span = unit.setup.iter().find_map(|statement| match statement {
            Statement::Param(param) if param.slot == slot => Some(param.span),
            _ => None,
        });
        let shown = quoted(text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text));
        let message = format!("-D gives `{name}` the value {shown}, but it needs {}", ty.with_article());
        Diagnostic::error(span, message).with_hint(allowed(ty))
    })
}

fn check(unit: &Unit, name: &str, text: &str, state: Option<&ParamState>) -> Result<Option<AttributeValue>, String> {
    let ty = unit.params[slot(unit, name).map_err(|error| error.message)?].ty;
    let Define(_, value) = read(unit, name, text).map_err(|_| match ty {
        Type::INT => "give a whole number".to_owned(),
        // The quotes are for a shell.
        _ => allowed(ty).replace('\'', ""),
    })?;
    let refusal = state.and_then(|state| {
        let options: Option<Vec<_>> = state.options.as_ref().map(|options| options.iter().map(Value::from).collect());
        violation(&value, state.range, options.as_deref(), state.is_angle)
    });
    refusal.map_or(Ok(value.to_attribute().ok()), |violation| Err(format!("{name} would be {violation}")))
}

fn allowed(ty: Type) -> &'static str {
    match ty.base {
        Base::Double | Base::Int | Base::Boolean | Base::Text | Base::Size if ty.is_array() => {
            "give its members in braces, such as '{1, 2}'"
        }
        Base::Double => "give a number, such as 2.5, 240mm or 30deg",
        Base::Int => "give a whole number; one beyond 9007199254740992 would overflow",
        Base::Boolean => "give true or false",
        Base::Size => "give a size, such as 2, 25% or ~3",
        _ => "only a grammar that uses this one can set it",
    }
}

fn literal(expression: &Expression, ty: Type) -> Option<Value> {
    let number = |operand| match literal(operand, ty)? {
        Value::Number(number) => Some(number),
        _ => None,
    };
    Some(match &expression.kind {
        ExpressionKind::Number(number) => number.value.into(),
        ExpressionKind::Boolean(truth) => (*truth).into(),
        ExpressionKind::Text(text) => text.as_str().into(),
        ExpressionKind::Name(word) if ty.base == Base::Boolean => word.text.to_lowercase().parse::<bool>().ok()?.into(),
        ExpressionKind::Name(word) => word.text.as_str().into(),
        ExpressionKind::Share(percent) => Value::Share(percent / 100.0),
        ExpressionKind::Floating(weight) => Value::Floating(number(weight)?),
        ExpressionKind::Unary { operator: UnaryOperator::Minus, operand } => (-number(operand)?).into(),
        ExpressionKind::Unary { operator: UnaryOperator::Plus, operand } => number(operand)?.into(),
        ExpressionKind::Array { items, .. } => {
            Value::array(items.iter().map(|item| literal(item, ty)).collect::<Option<Vec<_>>>()?)
        }
        _ => return None,
    })
}
