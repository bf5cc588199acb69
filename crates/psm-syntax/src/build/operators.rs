//! Gives a flat run of operands and operators its tree, by precedence.

use super::Builder;
use crate::Span;
use crate::ast::{BinaryOperator, Expression, ExpressionKind, UnaryOperator};
use crate::grammar::{Children, Node, Rule};

/// From loose to tight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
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

fn binary_operator(symbol: &str) -> Option<(BinaryOperator, Precedence)> {
    use BinaryOperator::*;
    Some(match symbol {
        "??" => (OrDefault, Precedence::OrDefault),
        "||" => (Or, Precedence::Or),
        "&&" => (And, Precedence::And),
        "|" => (BitOr, Precedence::BitOr),
        "^" => (BitXor, Precedence::BitXor),
        "&" => (BitAnd, Precedence::BitAnd),
        "==" => (Equal, Precedence::Equality),
        "!=" => (NotEqual, Precedence::Equality),
        "<" => (Less, Precedence::Comparison),
        "<=" => (LessOrEqual, Precedence::Comparison),
        ">" => (Greater, Precedence::Comparison),
        ">=" => (GreaterOrEqual, Precedence::Comparison),
        "<<" => (ShiftLeft, Precedence::Shift),
        ">>" => (ShiftRight, Precedence::Shift),
        "+" => (Add, Precedence::Sum),
        "-" => (Subtract, Precedence::Sum),
        "*" => (Multiply, Precedence::Product),
        "/" => (Divide, Precedence::Product),
        "%" => (Remainder, Precedence::Product),
        "**" => (Power, Precedence::Power),
        _ => return None,
    })
}

fn next_binary(children: &Children) -> Option<(BinaryOperator, Precedence)> {
    binary_operator(children.peek().filter(|node| node.as_rule() == Rule::operator)?.as_str())
}

fn next_precedence(children: &Children) -> Option<Precedence> {
    match children.peek()?.as_rule() {
        Rule::assignment => Some(Precedence::Assignment),
        Rule::question => Some(Precedence::Conditional),
        Rule::instance_test => Some(Precedence::Comparison),
        _ => next_binary(children).map(|(_, precedence)| precedence),
    }
}

impl Builder<'_> {
    pub fn expression(&mut self, node: Node) -> Expression {
        let span = self.span(&node);
        // The stand-in is never run: it comes with an error.
        self.tighter_than(Precedence::Lowest, &mut Children::of(node))
            .unwrap_or(Expression { kind: ExpressionKind::Boolean(false), span })
    }

    /// Precedence climbing: an operand and every operator after it that binds tighter than `floor`.
    /// Nothing if it is nested too deeply.
    fn tighter_than(&mut self, floor: Precedence, children: &mut Children) -> Option<Expression> {
        let mut left = self.prefixed(children)?;
        let mut tests = 0;
        while let Some(precedence) = next_precedence(children).filter(|precedence| *precedence > floor) {
            let start = left.span;
            let (kind, end) = if let Some(test) = children.optional(Rule::instance_test) {
                tests += 1;
                let span = self.span(&test);
                let class = self.nested(tests, span, |this| this.class_name(test))?;
                (ExpressionKind::InstanceOf { value: left.into(), class }, span)
            } else {
                self.infix(left, precedence, children)?
            };
            left = Expression { kind, span: start.to(end) };
        }
        Some(left)
    }

    fn deeper(&mut self, floor: Precedence, at: Span, children: &mut Children) -> Option<Expression> {
        self.nested(1, at, |this| this.tighter_than(floor, children))?
    }

    /// Also gives the span of the last operand.
    fn infix(
        &mut self,
        left: Expression,
        precedence: Precedence,
        children: &mut Children,
    ) -> Option<(ExpressionKind, Span)> {
        if let Some(node) = children.optional(Rule::assignment) {
            let operator = node.as_str().strip_suffix('=').and_then(binary_operator).map(|(operator, _)| operator);
            let value = self.deeper(Precedence::Lowest, self.span(&node), children)?;
            let end = value.span;
            return Some((ExpressionKind::Assign { target: left.into(), operator, value: value.into() }, end));
        }
        if let Some(node) = children.optional(Rule::question) {
            let at = self.span(&node);
            let then = self.nested(1, at, |this| this.expression(Children::of(node).required()))?.into();
            let otherwise = self.deeper(Precedence::Assignment, at, children)?;
            let end = otherwise.span;
            return Some((
                ExpressionKind::Conditional { condition: left.into(), then, otherwise: otherwise.into() },
                end,
            ));
        }
        let mut rest = Vec::new();
        let mut end = left.span;
        while let Some((operator, _)) = next_binary(children).filter(|(_, next)| *next == precedence) {
            let at = self.span(&children.required());
            let operand = match precedence {
                Precedence::Power => self.deeper(Precedence::Product, at, children),
                Precedence::OrDefault => self.deeper(Precedence::Conditional, at, children),
                _ => self.tighter_than(precedence, children),
            }?;
            end = operand.span;
            rest.push((operator, at, operand));
        }
        Some((ExpressionKind::Binary { first: left.into(), rest }, end))
    }

    fn prefixed(&mut self, children: &mut Children) -> Option<Expression> {
        let Some(node) = children.optional(Rule::prefix).or_else(|| children.optional(Rule::cast)) else {
            return self.operand(children);
        };
        let start = self.span(&node);
        let floor = if node.as_str() == "~" { Precedence::Shift } else { Precedence::Product };
        let operand = Box::new(self.deeper(floor, start, children)?);
        let span = start.to(operand.span);
        let kind = match node.as_str() {
            "~" => ExpressionKind::Floating(operand),
            "+" => ExpressionKind::Unary { operator: UnaryOperator::Plus, operand },
            "-" => ExpressionKind::Unary { operator: UnaryOperator::Minus, operand },
            "!" => ExpressionKind::Unary { operator: UnaryOperator::Not, operand },
            "++" => ExpressionKind::Increment { target: operand, by: 1.0, prefix: true },
            "--" => ExpressionKind::Increment { target: operand, by: -1.0, prefix: true },
            _ => ExpressionKind::Cast { ty: self.type_name(Children::of(node).required()), value: operand },
        };
        Some(Expression { kind, span })
    }
}
