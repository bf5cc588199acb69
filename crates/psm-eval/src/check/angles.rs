//! What is an angle, and the two slips that designers make with one: degrees with no `deg`, and lengths.

use std::f64::consts::TAU;

use psm_geometry::Number;
use psm_syntax::ast::{self, BinaryOperator, Expression, ExpressionKind, Quantity};
use psm_syntax::{Diagnostic, Span};

use super::Checker;

pub fn length_as_angle(span: Span) -> Diagnostic {
    Diagnostic::error(span, "this is a length, but an angle belongs here")
        .with_hint("write it in deg or rad; a length along an arc, divided by the radius, is its angle")
}

impl Checker<'_> {
    /// Whether it is written with `deg` or `rad`, or made from a param or a variable that is.
    pub(super) fn is_angle(&self, written: &Expression) -> bool {
        use BinaryOperator::{Add, Divide, Multiply, Remainder, Subtract};
        match &written.kind {
            ExpressionKind::Number(number) => number.unit == Some(Quantity::Angle),
            ExpressionKind::Name(name) => self.variable(&name.text).is_some_and(|variable| variable.is_angle),
            ExpressionKind::Unary { operand, .. } => self.is_angle(operand),
            ExpressionKind::Array { items, .. } => items.iter().any(|item| self.is_angle(item)),
            ExpressionKind::Conditional { then, otherwise, .. } => self.is_angle(then) || self.is_angle(otherwise),
            ExpressionKind::Binary { first, rest } => {
                let step = |power: i32, (operator, _, operand): &(_, _, Expression)| {
                    let own = i32::from(self.is_angle(operand));
                    match operator {
                        Add | Subtract | Remainder => power.max(own),
                        Multiply => power + own,
                        Divide => power - own,
                        _ => 0,
                    }
                };
                rest.iter().fold(self.is_angle(first).into(), step) == 1
            }
            _ => false,
        }
    }

    pub(super) fn check_angle(&mut self, written: &Expression) {
        for (number, span) in literals(written) {
            match number.unit {
                Some(Quantity::Length) => self.report(length_as_angle(span)),
                None if number.value > TAU + 1e-4 => {
                    let value = Number(number.value);
                    let message = format!("angles are in radians, so {value} is more than a full turn");
                    self.report(Diagnostic::warning(span, message).with_hint(format!("for degrees, write {value}deg")));
                }
                _ => {}
            }
        }
    }
}

pub fn first_length(written: &Expression) -> Option<Span> {
    literals(written).into_iter().find(|(number, _)| number.unit == Some(Quantity::Length)).map(|(_, span)| span)
}

/// The numbers that must be of the same quantity as the whole expression, or as its members.
fn literals(written: &Expression) -> Vec<(ast::Number, Span)> {
    match &written.kind {
        ExpressionKind::Number(number) => vec![(*number, written.span)],
        ExpressionKind::Unary { operand, .. } => literals(operand),
        ExpressionKind::Floating(size) => literals(size),
        ExpressionKind::Array { items, .. } => items.iter().flat_map(literals).collect(),
        ExpressionKind::Conditional { then, otherwise, .. } => [literals(then), literals(otherwise)].concat(),
        ExpressionKind::Binary { first, rest }
            if matches!(rest[0].0, BinaryOperator::Add | BinaryOperator::Subtract) =>
        {
            std::iter::once(&**first).chain(rest.iter().map(|(_, _, operand)| operand)).flat_map(literals).collect()
        }
        _ => Vec::new(),
    }
}
