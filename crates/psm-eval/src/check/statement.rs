//! Checking statements.

use psm_syntax::ast::{self, ExpressionKind, StatementKind};
use psm_syntax::{Diagnostic, Span};

use super::{Checker, Typed};
use crate::machine::ir::{Case, Expr, Loop, Statement};
use crate::types::{Fit, Type};
use crate::value::Value;

impl<'m> Checker<'m> {
    pub(super) fn statements(&mut self, written: &'m [ast::Statement]) -> Vec<Statement> {
        written.iter().map(|statement| self.statement(statement)).collect()
    }

    pub(super) fn statement(&mut self, written: &'m ast::Statement) -> Statement {
        let span = written.span;
        match &written.kind {
            StatementKind::Variables(variables) => self.locals(variables),
            StatementKind::Expression(expression) => Statement::Evaluate(self.effect(expression)),
            StatementKind::Block(block) => {
                Statement::together(self.scoped(span, |checker| checker.statements(&block.statements)))
            }
            StatementKind::If { branches, otherwise } => {
                let branches =
                    branches.iter().map(|(condition, then)| (self.condition(condition), self.nested(then))).collect();
                Statement::If(branches, otherwise.as_ref().map(|otherwise| self.nested(otherwise).into()))
            }
            StatementKind::For { setup, condition, steps, body } => self.scoped(span, |checker| {
                let mut statements = checker.statements(setup);
                statements.push(checker.repeated(condition.as_ref(), true, body, steps, span));
                Statement::together(statements)
            }),
            StatementKind::While { condition, body } => self.repeated(Some(condition), true, body, &[], span),
            StatementKind::DoWhile { body, condition } => self.repeated(Some(condition), false, body, &[], span),
            StatementKind::ForEach { ty, name, list, body } => {
                self.scoped(span, |checker| checker.for_each(ty, name, list, body))
            }
            StatementKind::Switch { value, cases } => self.scoped(span, |checker| checker.switch(value, cases)),
            StatementKind::Break | StatementKind::Continue => {
                let is_break = written.kind == StatementKind::Break;
                if self.context.loops == 0 && !(is_break && self.context.switches > 0) {
                    let message = format!("`{}` is not inside a loop", if is_break { "break" } else { "continue" });
                    self.report(Diagnostic::error(span, message).with_hint("`return` leaves a method"));
                }
                if is_break { Statement::Break } else { Statement::Continue }
            }
            StatementKind::Return(value) => Statement::Return(self.returned(value.as_ref(), span)),
            StatementKind::Rules(block) => self.rule_block(block),
        }
    }

    fn nested(&mut self, written: &'m ast::Statement) -> Statement {
        self.scoped(written.span, |checker| checker.statement(written))
    }

    fn loop_body(&mut self, written: &'m ast::Statement) -> Statement {
        self.context.loops += 1;
        let body = self.nested(written);
        self.context.loops -= 1;
        body
    }

    fn repeated(
        &mut self,
        condition: Option<&'m ast::Expression>,
        tests_first: bool,
        body: &'m ast::Statement,
        steps: &'m [ast::Expression],
        span: Span,
    ) -> Statement {
        let condition = condition.map_or(Expr::Constant(Value::Boolean(true)), |condition| self.condition(condition));
        let steps = steps.iter().map(|step| self.effect(step)).collect();
        Statement::Loop(Loop { condition, tests_first, body: self.loop_body(body), steps, span }.into())
    }

    fn for_each(
        &mut self,
        ty: &ast::Type,
        name: &'m ast::Name,
        written: &'m ast::Expression,
        body: &'m ast::Statement,
    ) -> Statement {
        let ((list, member), span) = (self.array(written), written.span);
        let ty = self.declared_type(ty).unwrap_or(member);
        if member.fit(ty) == Fit::Never {
            let message = format!(
                "`{}` is {}, but each member of this array is {}",
                name.text,
                ty.with_article(),
                member.with_article()
            );
            self.report(Diagnostic::error(span, message));
        }
        let slot = self.new_local();
        self.declare_local(name, ty, slot, false);
        let member = (member.fit(ty) == Fit::Checked).then_some(ty);
        Statement::ForEach { slot, list, member, body: self.loop_body(body).into(), span }
    }

    fn switch(&mut self, value: &'m ast::Expression, cases: &'m [ast::Case]) -> Statement {
        let Typed { expr, ty, .. } = self.value(value);
        let ty = if ty == Type::INT { Type::DOUBLE } else { ty };
        self.context.switches += 1;
        let case = |case: &'m ast::Case| Case {
            values: case.values.iter().map(|value| self.expecting(value, ty)).collect(),
            body: self.statements(&case.statements),
            falls_through: case.falls_through,
        };
        let checked: Vec<_> = cases.iter().map(case).collect();
        self.check_cases(&checked, cases);
        self.context.switches -= 1;
        Statement::Switch(expr, checked)
    }

    fn returned(&mut self, value: Option<&'m ast::Expression>, span: Span) -> Option<Expr> {
        match (value, self.context.result.filter(|&result| result != Type::VOID)) {
            (Some(value), Some(result)) => return Some(self.expecting(value, result)),
            (None, None) => {}
            (None, Some(result)) => {
                self.report(Diagnostic::error(span, format!("this function must return {}", result.with_article())))
            }
            (Some(value), None) => {
                self.report(Diagnostic::error(value.span, "there is no result to return here").with_hint(
                    "a function names its result's type in place of `method` or `void`, as in `double half(double x)`",
                ))
            }
        }
        None
    }

    /// An expression whose value is not used.
    fn effect(&mut self, written: &'m ast::Expression) -> Expr {
        let (name, result) = match &written.kind {
            ExpressionKind::Increment { target, by, .. } => {
                return self.increment(target, *by, false, written.span).expr;
            }
            ExpressionKind::Assign { .. } | ExpressionKind::New { .. } => return self.expression(written).expr,
            ExpressionKind::Call { target, name, arguments } => {
                (name.text.as_str(), self.call(target.as_deref(), name, arguments, written.span, true))
            }
            _ => ("", self.expression(written)),
        };
        let hint = match (name, &result.expr) {
            _ if result.ty == Type::UNKNOWN || result.ty == Type::VOID => return result.expr,
            ("union" | "subtract" | "intersect", Expr::Builtin(..)) => {
                "it gives a new shape; `cut` and `geometricBoolean` change the model"
            }
            ("pin" | "pinSegment" | "pinOutline" | "pinRadial" | "smooth", Expr::Builtin(..)) => {
                "it gives a new field; write `f = f.…`"
            }
            ("", Expr::Method(_)) => "to use a method, put `()` after its name",
            ("connected", Expr::Builtin(..)) => "it gives new shapes, and leaves the model as it is",
            ("", _) | (_, Expr::Each(..)) => "store it in a variable, or print it",
            _ => return result.expr,
        };
        self.report(
            Diagnostic::warning(written.span, "the value of this is not used, so it does nothing").with_hint(hint),
        );
        result.expr
    }
}
