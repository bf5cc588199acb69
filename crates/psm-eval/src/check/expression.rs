//! Checking expressions.

use psm_geometry::Class;
use psm_syntax::ast::{self, BinaryOperator, ExpressionKind, UnaryOperator};
use psm_syntax::{Diagnostic, Span};

use super::integers::Wholeness;
use super::needs::Needs;
use super::points::is_point;
use super::shadowing::{AttributeUse, Owner};
use super::{Checker, Typed};
use crate::machine::ir::Expr;
use crate::types::Type;
use crate::value::Value;

impl<'m> Checker<'m> {
    pub(super) fn expression(&mut self, written: &'m ast::Expression) -> Typed {
        self.deeper(|checker| checker.expression_by_kind(written))
    }

    fn expression_by_kind(&mut self, written: &'m ast::Expression) -> Typed {
        let span = written.span;
        match &written.kind {
            ExpressionKind::Number(number) => self.number_literal(*number, span),
            ExpressionKind::Boolean(truth) => Typed::new(Expr::Constant(Value::Boolean(*truth)), Type::BOOLEAN),
            ExpressionKind::Text(text) => self.text_literal(text, span),
            ExpressionKind::Share(percent) => Typed::new(Expr::Constant(Value::Share(percent / 100.0)), Type::SIZE),
            ExpressionKind::Floating(weight) => match self.expecting(weight, Type::DOUBLE) {
                Expr::Number(weight) => Typed::new(Expr::Constant(Value::Floating(weight)), Type::SIZE),
                weight => Typed::new(Expr::Floating(weight.into()), Type::SIZE),
            },
            ExpressionKind::Name(name) => self.name(name),
            ExpressionKind::Member { target, name } => self.member(target, name, span),
            ExpressionKind::Call { target, name, arguments } => {
                self.call(target.as_deref(), name, arguments, span, false)
            }
            ExpressionKind::New { name, arguments } => self.instantiation(name, arguments, span),
            ExpressionKind::Array { ty, items } => self.array_literal(ty.as_ref(), items),
            ExpressionKind::NewArray { ty, lengths } => {
                let ty = self.explicit_type(ty);
                let lengths = lengths.iter().map(|length| self.expecting(length, Type::INT)).collect();
                Typed::new(Expr::NewArray { ty, lengths, span }, ty)
            }
            ExpressionKind::Attribute { shape, name } => self.attribute(shape.as_deref(), name, span),
            ExpressionKind::Index { target, index } => {
                let (array, member) = self.array(target);
                Typed::new(Expr::Index([array, self.expecting(index, Type::INT)].into(), span), member)
            }
            ExpressionKind::Unary { operator: UnaryOperator::Not, operand } => {
                Typed::new(Expr::Not(self.condition(operand).into()), Type::BOOLEAN)
            }
            ExpressionKind::Unary { operator, operand } => self.signed(*operator, operand),
            ExpressionKind::Binary { first, rest } => self.operators(first, rest),
            ExpressionKind::InstanceOf { value, class } => self.instance_of(value, class),
            ExpressionKind::Cast { ty, value } => match self.explicit_type(ty) {
                Type::INT => self.cast_to_int(value, span),
                ty => Typed::new(self.expecting(value, ty), ty),
            },
            ExpressionKind::Conditional { condition, then, otherwise } => {
                let condition = self.condition(condition);
                let (mut values, ty) = self.alike([&**then, otherwise], "the two results of `?:`");
                let (otherwise, then) = (values.remove(1), values.remove(0));
                Typed::new(Expr::Conditional([condition, then, otherwise].into()), ty)
            }
            ExpressionKind::Assign { .. } | ExpressionKind::Increment { .. } if self.context.within.selector => {
                self.refuse(Diagnostic::error(span, "a selector cannot hold an assignment").with_hint("`==` compares"))
            }
            ExpressionKind::Assign { target, operator, value } => {
                let given = (self.value(value), value.span);
                let assignment = self.assignment(target, *operator, given, false);
                self.allow_rounding(value, assignment.ty);
                assignment
            }
            ExpressionKind::Increment { target, by, prefix } => self.increment(target, *by, !prefix, span),
            ExpressionKind::Shape(chain) => {
                Typed::new(Expr::Shape(self.chain(chain, Needs::NOTHING).into()), Type::SHAPE)
            }
        }
    }

    pub(super) fn increment(&mut self, target: &'m ast::Expression, by: f64, gives_old: bool, span: Span) -> Typed {
        let operator = if by < 0.0 { BinaryOperator::Subtract } else { BinaryOperator::Add };
        let span = Span { start: target.span.start, end: span.end.max(target.span.end), ..span };
        self.assignment(target, Some(operator), (Typed::new(Expr::Number(1.0), Type::INT), span), gives_old)
    }

    fn text_literal(&mut self, text: &str, span: Span) -> Typed {
        if text.contains('.') && text.len() < 1000 {
            let files = self.program.named_in.entry(text.into()).or_default();
            files.extend(
                Some(span.file).filter(|file| !files.contains(file) && !self.modules[self.context.unit].is_standard),
            );
        }
        Typed::new(Expr::Constant(text.into()), Type::TEXT)
    }

    fn signed(&mut self, operator: UnaryOperator, operand: &'m ast::Expression) -> Typed {
        let value = self.value(operand);
        if is_point(value.ty) {
            let sign = Typed::new(Expr::Number(if operator == UnaryOperator::Plus { 1.0 } else { -1.0 }), Type::DOUBLE);
            return self.point_arithmetic(
                BinaryOperator::Multiply,
                operand.span,
                (sign, operand.span),
                (value, operand.span),
            );
        }
        let ty = if value.ty == Type::INT { Type::INT } else { Type::DOUBLE };
        let wholeness = if value.is_exact_int() { value.wholeness } else { Wholeness::Unknown };
        let expr = match self.coerce(value, Type::DOUBLE, operand.span) {
            number if operator == UnaryOperator::Plus => number,
            Expr::Number(number) => Expr::Number(-number),
            number => Expr::Negate(number.into()),
        };
        Typed { expr, ty, wholeness }
    }

    fn array_literal(&mut self, ty: Option<&ast::Type>, items: &'m [ast::Expression]) -> Typed {
        let (items, member) = match ty.and_then(|ty| self.explicit_type(ty).member()) {
            Some(member) => (items.iter().map(|item| self.expecting(item, member)).collect(), member),
            None => self.alike(items, "the members of an array"),
        };
        Typed::new(Expr::Array(items), member.array())
    }

    /// Values that must share a type, and that type.
    fn alike(&mut self, written: impl IntoIterator<Item = &'m ast::Expression>, what: &str) -> (Vec<Expr>, Type) {
        let (mut values, mut shared) = (Vec::new(), Type::UNKNOWN);
        for one in written {
            let mut value = self.value(one);
            match shared.join(value.ty) {
                Some(wider) if wider.dimensions < Type::MOST_DIMENSIONS => shared = wider,
                _ => {
                    let (this, earlier) = (value.ty.with_article(), shared.with_article());
                    value = self.refuse(Diagnostic::error(
                        one.span,
                        format!("{what} need one type, but this is {this} after {earlier}"),
                    ));
                }
            }
            values.push((value, one));
        }
        values.iter().for_each(|(_, written)| self.allow_rounding(written, shared));
        (values.into_iter().map(|(value, written)| self.coerce(value, shared, written.span)).collect(), shared)
    }

    fn attribute(&mut self, shape: Option<&'m ast::Expression>, name: &ast::Name, span: Span) -> Typed {
        let (within, is_bare) = (self.context.within, shape.is_none());
        let shape: Option<Box<Expr>> = match shape {
            Some(written) => Some(match self.value(written) {
                other if matches!(other.ty, Type::ROW | Type::CURVE) => other.expr.into(),
                shape => self.coerce(shape, Type::SHAPE, written.span).only_read().into(),
            }),
            None => matches!(within.member, Some(Type::SHAPE | Type::ROW | Type::CURVE)).then(|| Expr::Member.into()),
        };
        if within.member == Some(Type::SHAPE) {
            let owner = match shape.as_deref() {
                _ if is_bare => Owner::Unnamed,
                Some(Expr::Member) => Owner::Member,
                _ => Owner::Other,
            };
            self.attribute_uses.push(AttributeUse { name: name.text.clone(), owner, span });
        }
        self.index.attributes.push(name.text.clone());
        let name = self.program.names.intern(&name.text);
        Typed::new(Expr::Attribute { shape, name, is_optional: within.optional, span }, Type::ANY)
    }

    fn instance_of(&mut self, value: &'m ast::Expression, name: &ast::Name) -> Typed {
        let (shape, classes) = (self.expecting(value, Type::SHAPE).only_read(), Class::all());
        let Some((_, class)) = classes.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name.text)) else {
            let names = || classes.iter().map(|(name, _)| name.clone()).collect();
            let mut error = self.unknown(name, format!("there is no kind of shape `{}`", name.text), names);
            error.hint.get_or_insert_with(|| {
                "name a type such as Box or Ring, or Cartesian, Cylindrical or Spherical".into()
            });
            return self.refuse(error);
        };
        Typed::new(Expr::InstanceOf(shape.into(), *class), Type::BOOLEAN)
    }
}
