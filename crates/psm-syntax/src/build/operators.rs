//! Gives a flat run of operands and operators its tree, by precedence.

use super::Builder;
use crate::Span;
use crate::ast::{BinaryOperator, Expression, ExpressionKind, UnaryOperator};
use crate::grammar::{Node, Parts, Rule};

/// From loose to tight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Lowest,
    Assignment,
    Conditional,
    OrDefault,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Comparison,
    Shift,
    Sum,
    Product,
    Power,
}

fn binary_operator(symbol: &str) -> Option<(BinaryOperator, Level)> {
    use BinaryOperator::*;
    Some(match symbol {
        "??" => (OrDefault, Level::OrDefault),
        "||" => (Or, Level::Or),
        "&&" => (And, Level::And),
        "|" => (BitOr, Level::BitOr),
        "^" => (BitXor, Level::BitXor),
        "&" => (BitAnd, Level::BitAnd),
        "==" => (Equal, Level::Equality),
        "!=" => (NotEqual, Level::Equality),
        "<" => (Less, Level::Comparison),
        "<=" => (LessOrEqual, Level::Comparison),
        ">" => (Greater, Level::Comparison),
        ">=" => (GreaterOrEqual, Level::Comparison),
        "<<" => (ShiftLeft, Level::Shift),
        ">>" => (ShiftRight, Level::Shift),
        "+" => (Add, Level::Sum),
        "-" => (Subtract, Level::Sum),
        "*" => (Multiply, Level::Product),
        "/" => (Divide, Level::Product),
        "%" => (Remainder, Level::Product),
        "**" => (Power, Level::Power),
        _ => return None,
    })
}

fn next_binary(parts: &Parts) -> Option<(BinaryOperator, Level)> {
    binary_operator(parts.peek().filter(|node| node.as_rule() == Rule::operator)?.as_str())
}

fn next_level(parts: &Parts) -> Option<Level> {
    match parts.peek()?.as_rule() {
        Rule::assignment => Some(Level::Assignment),
        Rule::question => Some(Level::Conditional),
        Rule::instance_test => Some(Level::Comparison),
        _ => next_binary(parts).map(|(_, level)| level),
    }
}

impl Builder<'_> {
    pub fn expression(&mut self, node: Node) -> Expression {
        let span = self.span(&node);
        // The stand-in is never run: it comes with an error.
        self.tighter_than(Level::Lowest, &mut Parts::of(node))
            .unwrap_or(Expression { kind: ExpressionKind::Boolean(false), span })
    }

    /// An operand and every operator after it that binds tighter than `floor`. Nothing if it is nested too deeply.
    fn tighter_than(&mut self, floor: Level, parts: &mut Parts) -> Option<Expression> {
        let mut left = self.prefixed(parts)?;
        let mut tests = 0;
        while let Some(level) = next_level(parts).filter(|level| *level > floor) {
            let start = left.span;
            let (kind, end) = if let Some(test) = parts.optional(Rule::instance_test) {
                tests += 1;
                let span = self.span(&test);
                let class = self.nested(tests, span, |this| this.class_name(test))?;
                (ExpressionKind::InstanceOf { value: left.into(), class }, span)
            } else {
                self.infix(left, level, parts)?
            };
            left = Expression { kind, span: start.to(end) };
        }
        Some(left)
    }

    fn deeper(&mut self, floor: Level, at: Span, parts: &mut Parts) -> Option<Expression> {
        self.nested(1, at, |this| this.tighter_than(floor, parts))?
    }

    /// Also gives the span of the last operand.
    fn infix(&mut self, left: Expression, level: Level, parts: &mut Parts) -> Option<(ExpressionKind, Span)> {
        if let Some(node) = parts.optional(Rule::assignment) {
            let operator = node.as_str().strip_suffix('=').and_then(binary_operator).map(|(operator, _)| operator);
            let value = self.deeper(Level::Lowest, self.span(&node), parts)?;
            let end = value.span;
            return Some((ExpressionKind::Assign { target: left.into(), operator, value: value.into() }, end));
        }
        if let Some(node) = parts.optional(Rule::question) {
            let at = self.span(&node);
            let then = self.nested(1, at, |this| this.expression(Parts::of(node).required()))?.into();
            let otherwise = self.deeper(Level::Assignment, at, parts)?;
            let end = otherwise.span;
            return Some((
                ExpressionKind::Conditional { condition: left.into(), then, otherwise: otherwise.into() },
                end,
            ));
        }
        let mut rest = Vec::new();
        let mut end = left.span;
        while let Some((operator, _)) = next_binary(parts).filter(|(_, next)| *next == level) {
            let at = self.span(&parts.required());
            let operand = match level {
                Level::Power => self.deeper(Level::Product, at, parts),
                Level::OrDefault => self.deeper(Level::Conditional, at, parts),
                _ => self.tighter_than(level, parts),
            }?;
            end = operand.span;
            rest.push((operator, at, operand));
        }
        Some((ExpressionKind::Binary { first: left.into(), rest }, end))
    }

    fn prefixed(&mut self, parts: &mut Parts) -> Option<Expression> {
        let Some(node) = parts.optional(Rule::prefix).or_else(|| parts.optional(Rule::cast)) else {
            return self.operand(parts);
        };
        let start = self.span(&node);
        let floor = if node.as_str() == "~" { Level::Shift } else { Level::Product };
        let operand = Box::new(self.deeper(floor, start, parts)?);
        let span = start.to(operand.span);
        let kind = match node.as_str() {
            "~" => ExpressionKind::Floating(operand),
            "+" => ExpressionKind::Unary { operator: UnaryOperator::Plus, operand },
            "-" => ExpressionKind::Unary { operator: UnaryOperator::Minus, operand },
            "!" => ExpressionKind::Unary { operator: UnaryOperator::Not, operand },
            "++" => ExpressionKind::Increment { target: operand, by: 1.0, prefix: true },
            "--" => ExpressionKind::Increment { target: operand, by: -1.0, prefix: true },
            _ => ExpressionKind::Cast { ty: self.type_name(Parts::of(node).required()), value: operand },
        };
        Some(Expression { kind, span })
    }
}
