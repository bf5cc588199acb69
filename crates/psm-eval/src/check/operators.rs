//! Checking binary operators, and working out those on plain numbers.

use psm_syntax::ast::{self, BinaryOperator};
use psm_syntax::{Diagnostic, Span};

use super::integers::Wholeness;
use super::points::is_point;
use super::scope::Within;
use super::{Checker, Typed};
use crate::machine::ir::{Arithmetic, Comparison, Expr};
use crate::types::{Base, Fit, Type};

/// A longer run of operators is cut into pieces, so that the tree stays shallow.
const LONGEST_RUN: usize = 16;

pub type Operand = (Typed, Span);

impl<'m> Checker<'m> {
    pub(super) fn operators(
        &mut self,
        first: &'m ast::Expression,
        rest: &'m [(BinaryOperator, Span, ast::Expression)],
    ) -> Typed {
        let optional = self.context.within.optional || rest[0].0 == BinaryOperator::OrDefault;
        let mut left = self.within(Within { optional, ..self.context.within }, |checker| checker.value(first));
        let (mut left_span, mut pieces) = (first.span, Vec::new());
        for (count, (operator, span, written)) in (1..).zip(rest) {
            let right = self.value(written);
            let is_real = |operand: &Typed| operand.ty == Type::DOUBLE && operand.wholeness == Wholeness::Unknown;
            if is_real(&left) || is_real(&right) || *operator == BinaryOperator::Divide {
                self.allow_rounding(written, Type::DOUBLE);
                if count == 1 {
                    self.allow_rounding(first, Type::DOUBLE);
                }
            }
            self.check_self_comparison(*operator, [left_span, written.span], &right.expr);
            left = self.binary(*operator, *span, (left, left_span), (right, written.span));
            left_span = left_span.to(written.span);
            if count % LONGEST_RUN == 0 {
                pieces.push(std::mem::replace(&mut left.expr, Expr::Accumulator));
            }
        }
        if !pieces.is_empty() {
            pieces.push(left.expr);
            left.expr = Expr::Fold(pieces);
        }
        left
    }

    pub(super) fn binary(&mut self, operator: BinaryOperator, span: Span, left: Operand, right: Operand) -> Typed {
        use BinaryOperator::*;
        let types = [left.0.ty, right.0.ty];
        if types.contains(&Type::UNKNOWN) {
            return Typed::UNKNOWN;
        }
        let truth = |expr| Typed::new(expr, Type::BOOLEAN);
        let are_numbers = types.iter().all(|ty| ty.is_number());
        let compared = match operator {
            Add if types.contains(&Type::TEXT) => {
                let shown = [left, right].map(|(value, span)| value.with_all_digits(span).expr);
                return Typed::new(Expr::Join(shown.into(), span), Type::TEXT);
            }
            Add | Subtract | Multiply | Divide if types.into_iter().any(is_point) => {
                return self.point_arithmetic(operator, span, left, right);
            }
            Add if !are_numbers && types.iter().all(|&ty| ty.is_number() || ty == Type::ANY) => {
                return Typed::new(Expr::Join([left.0.expr, right.0.expr].into(), span), Type::ANY);
            }
            Equal | NotEqual if !are_numbers => return self.equality(operator == Equal, span, left.0, right.0),
            And => return truth(Expr::And(self.pair(left, right, Type::BOOLEAN))),
            Or => return truth(Expr::Or(self.pair(left, right, Type::BOOLEAN))),
            BitXor if types.contains(&Type::BOOLEAN) => {
                return truth(Expr::Not(Expr::Equals(self.pair(left, right, Type::BOOLEAN), span).into()));
            }
            BitAnd | BitOr if types.contains(&Type::BOOLEAN) => {
                return truth(Expr::Both {
                    needs_both: operator == BitAnd,
                    operands: self.pair(left, right, Type::BOOLEAN),
                });
            }
            OrDefault => return self.or_default(left, right),
            Less => Comparison::Less,
            LessOrEqual => Comparison::LessOrEqual,
            Greater => Comparison::Greater,
            GreaterOrEqual => Comparison::GreaterOrEqual,
            Equal => Comparison::Equal,
            NotEqual => Comparison::NotEqual,
            _ => return self.arithmetic(operator, span, left, right),
        };
        truth(Expr::Compare(compared, self.pair(left, right, Type::DOUBLE)))
    }

    fn pair(&mut self, left: Operand, right: Operand, ty: Type) -> Box<[Expr; 2]> {
        [left, right].map(|(value, span)| self.coerce(value, ty, span)).into()
    }

    pub(super) fn arithmetic(&mut self, operator: BinaryOperator, span: Span, left: Operand, right: Operand) -> Typed {
        let are_ints = left.0.ty == Type::INT && right.0.ty == Type::INT;
        let closed = if are_ints { Type::INT } else { Type::DOUBLE };
        let (arithmetic, takes, gives) = match operator {
            BinaryOperator::Add => (Arithmetic::Add, Type::DOUBLE, closed),
            BinaryOperator::Subtract => (Arithmetic::Subtract, Type::DOUBLE, closed),
            BinaryOperator::Multiply => (Arithmetic::Multiply, Type::DOUBLE, closed),
            BinaryOperator::Remainder => (Arithmetic::Remainder, Type::DOUBLE, closed),
            BinaryOperator::Divide => (Arithmetic::Divide, Type::DOUBLE, Type::DOUBLE),
            BinaryOperator::Power => (Arithmetic::Power, Type::DOUBLE, Type::DOUBLE),
            BinaryOperator::BitAnd => (Arithmetic::BitAnd, Type::INT, Type::INT),
            BinaryOperator::BitOr => (Arithmetic::BitOr, Type::INT, Type::INT),
            BinaryOperator::ShiftLeft => (Arithmetic::ShiftLeft, Type::INT, Type::INT),
            BinaryOperator::ShiftRight => (Arithmetic::ShiftRight, Type::INT, Type::INT),
            _ if !are_ints => {
                return self.refuse(
                    Diagnostic::error(span, "`^` is for the bits of ints").with_hint("write a power as `x ** 2`"),
                );
            }
            _ => (Arithmetic::BitXor, Type::INT, Type::INT),
        };
        let (arithmetic, wholeness) = for_wholeness(arithmetic, left.0.wholeness.min(right.0.wholeness));
        let digits_count = wholeness != Wholeness::Unknown && arithmetic != Arithmetic::Power;
        let [left, right] = [left, right].map(|(value, span)| (if digits_count { value.exact() } else { value }, span));
        let operands = self.pair(left, right, takes);
        // A power that is rounded stays as it is written, so that it can still be told from an exact one.
        let strictest = if wholeness == Wholeness::Power && !digits_count { Arithmetic::IntPower } else { arithmetic };
        let expr = match *operands {
            // A mistake waits for the run, which may never get here.
            [Expr::Number(left), Expr::Number(right)] if let Ok(result) = strictest.checked(left, right) => {
                Expr::Number(result)
            }
            _ => Expr::Arithmetic(arithmetic, operands, span),
        };
        Typed { expr, ty: gives, wholeness }
    }

    fn equality(&mut self, is_equal: bool, span: Span, left: Typed, right: Typed) -> Typed {
        if left.ty.fit(right.ty) == Fit::Never && right.ty.fit(left.ty) == Fit::Never {
            let message = format!("{} cannot be compared with {}", left.ty.with_article(), right.ty.with_article());
            return self.refuse(Diagnostic::error(span, message));
        }
        let equals = Expr::Equals([left.expr, right.expr].into(), span);
        Typed::new(if is_equal { equals } else { Expr::Not(equals.into()) }, Type::BOOLEAN)
    }

    /// The default says what type an attribute is meant to have, except that text stands in for anything.
    fn or_default(&mut self, left: Operand, right: Operand) -> Typed {
        let ty = match (left.0.ty, right.0.ty) {
            (Type::ANY, Type::TEXT) => Type::ANY,
            (Type::ANY, default) if default.base == Base::Int => Type { base: Base::Double, ..default },
            (Type::ANY, default) if default.base == Base::Unknown => Type::ANY.array(),
            (Type::ANY, default) => default,
            (own, default) => own.join(default).unwrap_or(own),
        };
        Typed::new(Expr::OrDefault(self.pair(left, right, ty)), ty)
    }
}

/// The operation for operands of which this much is known, and what is known of its result.
fn for_wholeness(arithmetic: Arithmetic, operands: Wholeness) -> (Arithmetic, Wholeness) {
    use Arithmetic::*;
    match (arithmetic, operands) {
        (BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight, _) => (arithmetic, Wholeness::Int),
        (Add, Wholeness::Int | Wholeness::Power) => (IntAdd, operands),
        (Subtract, Wholeness::Int | Wholeness::Power) => (IntSubtract, operands),
        (Multiply, Wholeness::Int) => (IntMultiply, operands),
        (Remainder, _) => (Remainder, operands),
        (Power, Wholeness::Int) => (Power, Wholeness::Power),
        _ => (arithmetic, Wholeness::Unknown),
    }
}
