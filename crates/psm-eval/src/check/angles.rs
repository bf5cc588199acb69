//! What is an angle, and the two slips that designers make with one: degrees with no `deg`, and lengths.

use std::f64::consts::TAU;

use psm_geometry::Number;
use psm_syntax::ast::{self, BinaryOperator, Expression, ExpressionKind, Quantity};
use psm_syntax::{Diagnostic, Span};

use super::Checker;
use crate::messages::length_as_angle;
use crate::types::Type;

/// The functions that give an angle when they are given one.
const KEEP_ANGLES: [&str; 6] = ["abs", "choose", "clamp", "max", "min", "rand"];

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
            ExpressionKind::Call { target: None, name, arguments } if KEEP_ANGLES.contains(&name.text.as_str()) => {
                arguments.iter().any(|argument| self.is_angle(&argument.value))
            }
            ExpressionKind::Binary { first, rest } => {
                // A radius times an angle is a length, so only a count or a plain number may scale one.
                let step = |(is_angle, is_count), (operator, _, operand): &(_, _, Expression)| {
                    let (by_angle, by_count) = (self.is_angle(operand), self.is_count(operand));
                    match operator {
                        Add | Subtract | Remainder => (is_angle || by_angle, false),
                        Multiply => (is_angle && by_count || is_count && by_angle, is_count && by_count),
                        Divide => (is_angle && !by_angle, is_count && by_count),
                        _ => (false, false),
                    }
                };
                rest.iter().fold((self.is_angle(first), self.is_count(first)), step).0
            }
            _ => false,
        }
    }

    fn is_count(&self, written: &Expression) -> bool {
        match &written.kind {
            ExpressionKind::Number(number) => number.unit.is_none(),
            ExpressionKind::Name(name) => self.variable(&name.text).is_some_and(|one| one.ty == Some(Type::INT)),
            ExpressionKind::Unary { operand, .. } => self.is_count(operand),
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
