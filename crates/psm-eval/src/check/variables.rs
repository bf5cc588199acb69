//! Declaring params and variables, and assigning to them.

use psm_syntax::ast::{self, Allowed, BinaryOperator, ExpressionKind};
use psm_syntax::{Diagnostic, Span};

use super::scope::{Reliance, Variable};
use super::{Checker, Typed};
use crate::machine::ir::{Expr, Param, Slot, Statement, Target};
use crate::types::{Base, Type};
use crate::value::Value;

impl<'m> Checker<'m> {
    pub(super) fn param(&mut self, written: &'m ast::Param) -> Option<Statement> {
        let variable = self.variable(&written.name.text)?;
        let (Slot::Global(slot), ty) = (variable.slot, variable.ty?) else { return None };
        let default = self.expecting(&written.value, ty);
        let (mut range, mut options, mut is_angle) = (None, None, self.is_angle(&written.value));
        match &written.allowed {
            Some(Allowed::Range(low, high)) => {
                if !matches!(ty.base, Base::Double | Base::Int | Base::Unknown) {
                    let message =
                        format!("a range is for numbers, but `{}` is {}", written.name.text, ty.with_article());
                    self.report(
                        Diagnostic::error(low.span.to(high.span), message).with_hint("list its values with options(…)"),
                    );
                }
                range = Some([low, high].map(|end| self.expecting(end, Type::DOUBLE)));
                is_angle |= self.is_angle(low) || self.is_angle(high);
            }
            Some(Allowed::Options(values)) => {
                options = Some(values.iter().map(|value| self.expecting(value, ty)).collect());
                is_angle |= values.iter().any(|value| self.is_angle(value));
            }
            None => {}
        }
        let (unit, doc, is_angle) = (self.context.unit, written.doc.clone(), is_angle && ty.base == Base::Double);
        if unit == 0
            && let Some(group) = written.group(&self.program.sources.file(written.span.file).text)
        {
            self.program.param_groups.insert(written.name.text.clone(), group);
        }
        self.grammars[unit]
            .variables
            .insert(&written.name.text, Variable { is_angle, first_number: default.as_number(), ..variable });
        Some(Statement::Param(Param { unit, slot, default, range, options, doc, is_angle, span: written.span }.into()))
    }

    pub(super) fn globals(&mut self, written: &'m ast::Variables) -> Vec<Statement> {
        let mut declarations = Vec::new();
        for (name, value) in &written.names {
            let Some(mut variable) = self.variable(&name.text) else { continue };
            variable.is_angle = value.as_ref().is_some_and(|value| self.is_angle(value));
            let value = self.initial_value(name, variable.ty, value.as_ref());
            variable.ty = Some(value.ty);
            variable.first_number = value.expr.as_number();
            variable.number = variable.first_number.filter(|_| written.constant);
            self.index.definitions[variable.definition].ty = value.ty;
            self.grammars[self.context.unit].variables.insert(&name.text, variable);
            declarations.push(Statement::Declare(variable.slot, value.expr));
        }
        declarations
    }

    pub(super) fn locals(&mut self, written: &'m ast::Variables) -> Statement {
        let ty = self.declared_type(&written.ty);
        let declare = |(name, value): &'m (ast::Name, Option<ast::Expression>)| {
            let (initial, slot) = (self.initial_value(name, ty, value.as_ref()), self.new_local());
            self.declare_local(name, initial.ty, slot, written.constant && value.is_some());
            Statement::Declare(slot, initial.expr)
        };
        Statement::together(written.names.iter().map(declare).collect())
    }

    pub(super) fn initial_value(
        &mut self,
        name: &ast::Name,
        ty: Option<Type>,
        value: Option<&'m ast::Expression>,
    ) -> Typed {
        let needs_type = |what: &str, example: &str| {
            Diagnostic::error(name.span, format!("`var` cannot tell the type of `{}` from {what}", name.text))
                .with_hint(format!("name the type, as in `{example} {}`", name.text))
        };
        match (ty, value) {
            (Some(ty), Some(value)) => Typed::new(self.expecting(value, ty), ty),
            (Some(ty), None) if ty.is_array() => Typed::new(Expr::Array(Vec::new()), ty),
            (Some(ty), None) => Typed::new(Expr::Constant(Value::blank(ty)), ty),
            (None, None) => self.refuse(needs_type("no value", "double")),
            (None, Some(written)) => match self.value(written) {
                value if value.ty.base == Base::Unknown && value.ty.is_array() => {
                    self.refuse(needs_type("an empty array", "double[]"))
                }
                // `var p = {0, 0}` is meant as a point, not as two ints.
                Typed { expr: expr @ Expr::Array(_), ty, .. } if ty.base == Base::Int => {
                    Typed::new(expr, Type { base: Base::Double, ..ty })
                }
                value => value,
            },
        }
    }

    /// `a = b`, `a += b` or `a++`. `gives_old` is for a postfix step whose value is used.
    pub(super) fn assignment(
        &mut self,
        written: &'m ast::Expression,
        operator: Option<BinaryOperator>,
        (value, value_span): (Typed, Span),
        gives_old: bool,
    ) -> Typed {
        let Some((target, ty)) = self.target(written) else { return Typed::UNKNOWN };
        let Some(operator) = operator else {
            return Typed::new(Expr::Assign(target.into(), self.coerce(value, ty, value_span).into()), ty);
        };
        let direct = match target {
            Target::Variable(slot, span) if !gives_old => Some(Expr::Variable(slot, span)),
            _ => None,
        };
        let (is_direct, span) = (direct.is_some(), written.span.to(value_span));
        let old = Typed::new(direct.unwrap_or(Expr::Accumulator), ty);
        let new = self.binary(operator, span, (old, written.span), (value, value_span));
        let (target, value) = (target.into(), self.coerce(new, ty, span).into());
        Typed::new(if is_direct { Expr::Assign(target, value) } else { Expr::Update { target, value, gives_old } }, ty)
    }

    fn target(&mut self, written: &'m ast::Expression) -> Option<(Target, Type)> {
        let constant = match &written.kind {
            ExpressionKind::Name(name) => self.variable(&name.text).filter(|variable| variable.is_constant),
            _ => None,
        };
        let Typed { expr, ty, .. } = self.value(written);
        let (message, hint) = match expr {
            _ if ty == Type::UNKNOWN => return None,
            _ if constant.is_some_and(|constant| matches!(constant.slot, Slot::Bound(_))) => {
                ("is named in a chain, so it cannot be changed", "name the new value with another `let`")
            }
            _ if constant.is_some() => ("is a constant, so it cannot be changed", "declare it without `const`"),
            Expr::Variable(slot, span) => {
                self.context.rely_on(if let Slot::Global(_) = slot { Reliance::Whole } else { Reliance::Nothing });
                return Some((Target::Variable(slot, span), ty));
            }
            Expr::Index(..) if ty.base == Base::Any => {
                ("is in an array of no known type", "copy the array to a `double[]` or the like first")
            }
            Expr::Index(operands, span) => return Some((Target::Element(*operands, span), ty)),
            Expr::Attribute { .. } => {
                ("cannot be assigned to", "give an attribute in a chain, with set(\"name\", value)")
            }
            Expr::Imported { .. } => {
                ("belongs to another grammar", "set a param where the grammar is used, as in Bricks(length: 0.24)")
            }
            Expr::Builtin(..) => {
                ("can be read but not changed", "shapes change by operations such as T, R and size, in a rule")
            }
            _ => ("cannot be assigned to", "only a variable or an element of an array can; `==` compares"),
        };
        self.report(
            Diagnostic::error(written.span, format!("`{}` {message}", self.one_line(written.span))).with_hint(hint),
        );
        None
    }
}
