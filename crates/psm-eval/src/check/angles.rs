//! The two slips that designers make with angles: degrees with no `deg`, and lengths.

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

pub fn has_angle_unit(written: &Expression) -> bool {
    literals(written).iter().any(|(number, _)| number.unit == Some(Quantity::Angle))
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
