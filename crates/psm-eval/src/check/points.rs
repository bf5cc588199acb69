//! Checking arithmetic on points.

use psm_syntax::ast::BinaryOperator;
use psm_syntax::{Diagnostic, Span};

use super::operators::Operand;
use super::{Checker, Typed};
use crate::builtins::points;
use crate::machine::ir::{BuiltinCall, Expr};
use crate::types::{Base, Type};

const POINT: Type = Type::DOUBLE.array();

pub fn is_point(ty: Type) -> bool {
    ty.dimensions == 1 && matches!(ty.base, Base::Double | Base::Int | Base::Any)
}

impl Checker<'_> {
    /// `+`, `-`, `*` or `/`, with a point on at least one side.
    pub(super) fn point_arithmetic(
        &mut self,
        operator: BinaryOperator,
        span: Span,
        left: Operand,
        right: Operand,
    ) -> Typed {
        let (compute, types): (points::Operator, _) = match (operator, is_point(left.0.ty), is_point(right.0.ty)) {
            (BinaryOperator::Add, ..) => (points::add, [POINT, POINT]),
            (BinaryOperator::Subtract, ..) => (points::subtract, [POINT, POINT]),
            (BinaryOperator::Multiply, true, false) => (points::multiply, [POINT, Type::DOUBLE]),
            (BinaryOperator::Multiply, false, true) => (points::multiply, [Type::DOUBLE, POINT]),
            (BinaryOperator::Divide, true, false) => (points::divide, [POINT, Type::DOUBLE]),
            _ => {
                let error = Diagnostic::error(span, "a point can be multiplied or divided only by a number");
                return self.refuse(error.with_hint("`dot` and `cross` multiply two points"));
            }
        };
        let operands = [left, right].into_iter().zip(types).map(|((value, span), ty)| self.coerce(value, ty, span));
        let call = BuiltinCall { arguments: operands.enumerate().collect(), slot_count: 2, is_random: false, span };
        Typed::new(Expr::Builtin(compute, call.into()), POINT)
    }
}
