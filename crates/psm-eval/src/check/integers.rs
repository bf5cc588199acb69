//! Keeping ints exact: literals that no int holds, and the doubles that are known to be whole.

use psm_syntax::ast::{self, ExpressionKind};
use psm_syntax::{Diagnostic, Span};

use super::{Checker, Typed};
use crate::builtins::all_digits;
use crate::machine::ir::{Arithmetic, BuiltinCall, Expr};
use crate::types::{Base, Type};
use crate::value::integer::{self, ALWAYS_EXACT, INT_RANGE};

/// The built-ins that give an int for ints, though their type is `double`.
pub const KEEPS_INTS: [&str; 7] = ["abs", "min", "max", "clamp", "floor", "ceil", "round"];

/// What is known of a number's value, whatever its type. The weaker comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wholeness {
    Unknown,
    /// Made of powers of ints. `10 ** 30` is a fair double, but it must be exact where its last digits count.
    Power,
    Int,
}

impl Typed {
    /// For a use in which the last digits count.
    pub fn exact(mut self) -> Typed {
        if let (Wholeness::Power, Expr::Arithmetic(operator @ Arithmetic::Power, ..)) = (self.wholeness, &mut self.expr)
        {
            *operator = Arithmetic::IntPower;
        }
        self
    }

    /// Whether it is an int's value, so that it can become one with no check.
    pub fn is_exact_int(&self) -> bool {
        match (self.wholeness, &self.expr) {
            (Wholeness::Power, Expr::Number(number)) => number.fract() == 0.0,
            (wholeness, _) => wholeness == Wholeness::Int,
        }
    }

    /// For a value that is only shown. When the program runs, a large int looks like a rounded double.
    pub fn with_all_digits(self, span: Span) -> Typed {
        let is_small = matches!(self.expr, Expr::Number(number) if number.abs() < ALWAYS_EXACT);
        if is_small || self.ty.base != Base::Int && self.wholeness != Wholeness::Int {
            return self;
        }
        let call = BuiltinCall { arguments: vec![(0, self.expr)], slot_count: 1, is_random: false, span };
        Typed::new(Expr::Builtin(all_digits, call.into()), Type::ANY)
    }
}

impl<'m> Checker<'m> {
    pub(super) fn number_literal(&mut self, number: ast::Number, span: Span) -> Typed {
        if number.is_integer && number.value >= ALWAYS_EXACT && integer::parse(&self.digits(span)).is_none() {
            self.rounded_literals.insert(span);
        }
        Typed::new(Expr::Number(number.value), if number.is_integer { Type::INT } else { Type::DOUBLE })
    }

    /// A long run of digits is no mistake where it is written for a double.
    pub(super) fn allow_rounding(&mut self, written: &ast::Expression, wanted: Type) {
        if self.rounded_literals.is_empty() || !matches!(wanted.base, Base::Double | Base::Size) {
            return;
        }
        match &written.kind {
            ExpressionKind::Number(_) => drop(self.rounded_literals.remove(&written.span)),
            ExpressionKind::Unary { operand, .. } => self.allow_rounding(operand, wanted),
            ExpressionKind::Array { items, .. } => items.iter().for_each(|item| self.allow_rounding(item, wanted)),
            ExpressionKind::Conditional { then, otherwise, .. } => {
                [then, otherwise].into_iter().for_each(|result| self.allow_rounding(result, wanted))
            }
            _ => {}
        }
    }

    pub(super) fn report_rounded_literals(&mut self) {
        let mut spans = Vec::from_iter(std::mem::take(&mut self.rounded_literals));
        spans.sort_unstable_by_key(|span| (span.file, span.start));
        for span in spans {
            let error = Diagnostic::error(span, "int overflow: this number is too large to be an exact int");
            self.report(error.with_hint(format!("{INT_RANGE}; with `.0` after it, it is a double, and is rounded")));
        }
    }

    pub(super) fn cast_to_int(&mut self, written: &'m ast::Expression, span: Span) -> Typed {
        let value = self.value(written);
        let is_int = value.is_exact_int();
        let number = self.coerce(value, Type::DOUBLE, written.span);
        Typed::new(if is_int { number } else { Expr::Truncate(number.into(), span) }, Type::INT)
    }

    fn digits(&self, span: Span) -> String {
        self.text(span).chars().filter(char::is_ascii_digit).collect()
    }
}
