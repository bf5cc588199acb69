//! Naming values within a chain: `let`, and the parameters of an operation of one's own.

use psm_syntax::{Diagnostic, Span, ast};

use super::sequence::{Lowered, Sequence};
use super::{Checker, Typed};
use crate::machine::ir::{Binding, Expr, Slot, Step};

impl<'m> Checker<'m> {
    /// Whatever `check` names is out of sight afterwards, and its slots are free again.
    pub(super) fn with_own_bindings<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let (scopes, bindings) = (self.context.scopes.len(), self.context.bindings);
        let result = check(self);
        self.context.scopes.truncate(scopes);
        self.context.bindings = bindings;
        result
    }

    /// `let(a: 1, b: a + 1)`. Its names are in sight to the end of `chain`.
    pub(super) fn let_step(&mut self, written: &'m ast::StepCall, chain: Span, sequence: &mut Sequence) {
        let unnamed = |span| {
            Diagnostic::error(span, "`let` takes values, each with a name").with_hint("write let(width: scope.sx / 3)")
        };
        let arguments = written.arguments.as_deref().unwrap_or_default();
        if arguments.is_empty() {
            self.report(unnamed(written.span));
        }
        self.open_scope(chain);
        for argument in arguments {
            let Some(name) = &argument.name else { return self.report(unnamed(argument.value.span)) };
            let value = self.initial_value(name, None, Some(&argument.value));
            let named = self.bind(value, sequence);
            self.name_binding(name, named);
        }
    }

    /// Adds the step that works a value out, unless it is a plain number. Gives what then stands for it.
    pub(super) fn bind(&mut self, value: Typed, sequence: &mut Sequence) -> Typed {
        if let Expr::Number(_) = value.expr {
            return value;
        }
        let slot = self.context.bindings;
        self.context.bindings += 1;
        self.program.binding_count = self.program.binding_count.max(slot + 1);
        sequence.push(Lowered::Motion(Step::Bind(Binding::Value(slot, value.expr))));
        Typed::new(Expr::Variable(Slot::Bound(slot), Span::default()), value.ty)
    }

    /// Gives a name to what [`Checker::bind`] gave.
    pub(super) fn name_binding(&mut self, name: &'m ast::Name, bound: Typed) {
        let slot = if let Expr::Variable(slot, _) = bound.expr { slot } else { Slot::Bound(0) };
        self.declare_local(name, bound.ty, slot, true);
        if let (Expr::Number(number), Some(scope)) = (bound.expr, self.context.scopes.last_mut()) {
            scope.variables.entry(&name.text).and_modify(|variable| variable.number = Some(number));
        }
    }
}
