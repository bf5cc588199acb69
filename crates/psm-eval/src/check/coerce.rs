//! Using a value where a type is expected.

use psm_syntax::{Diagnostic, Span, ast};

use super::{Checker, Typed};
use crate::machine::ir::Expr;
use crate::types::{Base, Fit, Type};
use crate::value::Value;

impl<'m> Checker<'m> {
    /// An expression that must have a value.
    pub(super) fn value(&mut self, written: &'m ast::Expression) -> Typed {
        let value = self.expression(written);
        if value.ty == Type::VOID {
            return self
                .refuse(Diagnostic::error(written.span, format!("`{}` gives no value", self.one_line(written.span))));
        }
        value
    }

    pub(super) fn expecting(&mut self, written: &'m ast::Expression, ty: Type) -> Expr {
        let value = self.value(written);
        self.allow_rounding(written, ty);
        self.coerce(value, ty, written.span)
    }

    pub(super) fn condition(&mut self, written: &'m ast::Expression) -> Expr {
        if let ast::ExpressionKind::Assign { operator: None, .. } = written.kind {
            let error = Diagnostic::error(written.span, "expected a condition, found an assignment");
            return self.refuse(error.with_hint("`==` compares, and `=` assigns")).expr;
        }
        self.expecting(written, Type::BOOLEAN)
    }

    /// An array, and the type of its members.
    pub(super) fn array(&mut self, written: &'m ast::Expression) -> (Expr, Type) {
        let value = self.value(written);
        match value.ty.member() {
            Some(member) => (value.expr, member),
            None if value.ty == Type::UNKNOWN => (value.expr, Type::UNKNOWN),
            None => (self.coerce(value, Type::ANY.array(), written.span), Type::ANY),
        }
    }

    pub(super) fn coerce(&mut self, value: Typed, to: Type, span: Span) -> Expr {
        // An array that could be stored under a type of fewer dimensions could be made to hold itself.
        let hides_array = to.base == Base::Any && value.ty.dimensions > to.dimensions;
        let is_shared_ints = value.ty.base == Base::Int && value.ty.is_array() && !matches!(value.expr, Expr::Array(_));
        match value.ty.fit(to) {
            // Copied as for sizes, or a fraction could be stored among the ints.
            Fit::Always if is_shared_ints && to.base == Base::Double => {
                Expr::Conform(value.expr.into(), Type { base: Base::Size, ..to }, span)
            }
            Fit::Always if !hides_array => value.expr,
            Fit::Checked if to == Type::INT && value.is_exact_int() => value.expr,
            Fit::Checked => self.conformed(value, to, span),
            _ => self.refuse(mismatch(value.ty, to, span)).expr,
        }
    }

    fn conformed(&mut self, Typed { expr, ty, .. }: Typed, to: Type, span: Span) -> Expr {
        let constant = match (expr, ty.member(), to.member()) {
            (Expr::Array(items), Some(from), Some(to)) => {
                return Expr::Array(
                    items.into_iter().map(|item| self.coerce(Typed::new(item, from), to, span)).collect(),
                );
            }
            (Expr::Number(number), ..) => Value::Number(number),
            (Expr::Constant(value), ..) => value,
            (expr, ..) => return Expr::Conform(expr.into(), to, span),
        };
        constant.conform(to).map_or_else(|failure| self.refuse(failure.at(span).0.diagnostic).expr, Expr::constant)
    }
}

pub fn mismatch(found: Type, expected: Type, span: Span) -> Diagnostic {
    let wanted = if expected == Type::ANY { "a single value".into() } else { expected.with_article() };
    let error = Diagnostic::error(span, format!("expected {wanted}, found {}", found.with_article()));
    let hint = match (found.base, expected.base) {
        _ if found.member().is_some_and(|member| member.fit(expected) != Fit::Never) => {
            "take one member, as in `list[0]`"
        }
        _ if expected.member().is_some_and(|member| found.fit(member) != Fit::Never) => "put it in braces: `{…}`",
        (Base::Size, Base::Double | Base::Int) => {
            "`%` and `~` sizes are only for `split` and `repeat`, and for the type `Size`"
        }
        (Base::Method, Base::Shape) => "`shape { … }` gives what a method derives",
        (Base::Double | Base::Int, Base::Boolean) => "compare it, as in `x > 0`",
        (Base::Double | Base::Int | Base::Boolean, Base::Text) => "`\"\" + x` makes text of a value",
        (Base::Text, Base::Double | Base::Int | Base::Size) => "a number has no quotes",
        _ => return error,
    };
    error.with_hint(hint)
}
