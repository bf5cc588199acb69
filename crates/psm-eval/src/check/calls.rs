//! Calls in expressions and statements, to a designer's own functions and methods.

use psm_geometry::Shape;
use psm_syntax::ast::{self, StatementKind};
use psm_syntax::{Diagnostic, Span};

use super::arguments::{Given, choose_declared};
use super::names::{Qualifier, operation_outside_chain};
use super::scope::Reliance;
use super::{Checker, Typed};
use crate::binding::Callee;
use crate::builtins;
use crate::machine::ir::{DynamicCall, Ending, Expr, FunctionCall, MethodReference};
use crate::types::Type;

/// A name that has been traced to a grammar.
#[derive(Clone, Copy)]
pub struct Called<'m> {
    pub unit: usize,
    /// As written; for a grammar's `main`, that is the grammar's.
    pub name: &'m ast::Name,
    pub is_main: bool,
    pub is_new_use: bool,
    pub span: Span,
}

impl Called<'_> {
    fn reliance(&self) -> Reliance {
        if self.is_new_use { Reliance::Nothing } else { Reliance::Whole }
    }

    fn function_name(&self) -> &str {
        if self.is_main { "main" } else { &self.name.text }
    }
}

impl<'m> Checker<'m> {
    pub(super) fn call(
        &mut self,
        target: Option<&'m ast::Expression>,
        name: &'m ast::Name,
        arguments: &'m [ast::Argument],
        span: Span,
        is_statement: bool,
    ) -> Typed {
        let own = Called { unit: self.context.unit, name, is_main: false, is_new_use: false, span };
        let called = match target.map(|target| (target, self.qualifier(target))) {
            Some((target, None)) => return self.builtin_member(target, name, Some(arguments), span),
            Some((_, Some(Qualifier::Math))) => return self.builtin_function(name, arguments, span),
            Some((_, Some(Qualifier::This))) => Some(own),
            Some((_, Some(Qualifier::Grammar(unit)))) => {
                unit.map(|unit| Called { unit, is_new_use: unit != own.unit, ..own })
            }
            None if is_statement && let Some(ending) = self.dynamic_call(name, arguments, span) => {
                return Typed::new(Expr::Derive(None, ending.into()), Type::VOID);
            }
            None if self.grammars[own.unit].functions.contains_key(&*name.text) => Some(own),
            None => match self.grammar_named(name) {
                Some(unit) => unit.map(|unit| Called { unit, is_main: true, is_new_use: true, ..own }),
                None => return self.builtin_function(name, arguments, span),
            },
        };
        let given = self.arguments(arguments);
        called.map_or(Typed::UNKNOWN, |called| self.declared_call(called, given, is_statement))
    }

    fn declared_call(&mut self, called: Called<'m>, given: Vec<Given<'m>>, is_statement: bool) -> Typed {
        let overloads = self.grammars[called.unit].functions.get(called.function_name()).into_iter().flatten();
        let functions: Vec<_> = overloads.copied().filter(|&at| self.program.functions[at].result.is_some()).collect();
        if !functions.is_empty() && !called.is_main {
            return self.function_call(called, &functions, given);
        }
        let Some(call) = self.method_call(called, given, is_statement, true) else { return Typed::UNKNOWN };
        if is_statement {
            return Typed::new(Expr::Derive(None, Ending::Method(call).into()), Type::VOID);
        }
        let FunctionCall { function, is_new_use, arguments, span } = call;
        Typed::new(
            Expr::Method(MethodReference { overloads: vec![function], is_new_use, arguments, span }.into()),
            Type::METHOD,
        )
    }

    fn function_call(&mut self, called: Called<'m>, overloads: &[usize], given: Vec<Given<'m>>) -> Typed {
        let functions = &self.program.functions;
        let params = if called.is_new_use { &self.program.units[called.unit].params[..] } else { &[] };
        let callee = |&at: &usize| Callee { params, ..Callee::new(&called.name.text, &functions[at].parameters) };
        let (chosen, places) =
            match choose_declared(&overloads.iter().map(callee).collect::<Vec<_>>(), &given, Some(called.span)) {
                Ok(choice) => choice,
                Err(error) => return self.refuse(error),
            };
        let (function, declared) = (overloads[chosen], &functions[overloads[chosen]]);
        let (result, (written, definition)) = (declared.result.unwrap_or(Type::VOID), self.written[function]);
        let derives =
            declared.takes_shape && written.is_some_and(|written| written.body.statements.iter().any(has_own_rules));
        self.context.rely_on(called.reliance());
        self.refer_arguments(called, function, &given);
        self.refer(called.name.span, definition);
        let mut call = FunctionCall {
            function,
            is_new_use: called.is_new_use,
            arguments: self.bound(given, places),
            span: called.span,
        };
        // In Java's spelling, the rules of such a function start from its first argument.
        let Some(first) = call.arguments.iter().position(|(position, _)| derives && *position == 0) else {
            return Typed::new(Expr::Call(call.into()), result);
        };
        let (_, shape) = call.arguments.remove(first);
        call.arguments.iter_mut().for_each(|(position, _)| *position -= 1);
        Typed::new(Expr::Derive(Some(shape.into()), Ending::Method(call).into()), result)
    }

    /// The methods of a name, those that take their shape as a parameter first.
    pub(super) fn successors_named(&self, unit: usize, name: &str) -> Vec<usize> {
        let overloads = self.grammars[unit].functions.get(name).into_iter().flatten().copied();
        let mut methods: Vec<_> = overloads.filter(|&at| self.program.functions[at].is_successor).collect();
        methods.sort_by_key(|&at| !self.program.functions[at].takes_shape);
        methods
    }

    /// A method as a successor. One that is not `whole` may leave arguments for later.
    pub(super) fn method_call(
        &mut self,
        called: Called<'m>,
        given: Vec<Given<'m>>,
        whole: bool,
        has_shape: bool,
    ) -> Option<FunctionCall> {
        let mut overloads = self.successors_named(called.unit, called.function_name());
        if !has_shape {
            overloads.reverse();
        }
        if overloads.is_empty() {
            self.refuse_as_method(called);
            return None;
        }
        let params = if called.is_new_use { &self.program.units[called.unit].params[..] } else { &[] };
        let callee =
            |&at: &usize| Callee { name: &called.name.text, ..self.program.functions[at].as_successor(params) };
        let choice =
            choose_declared(&overloads.iter().map(callee).collect::<Vec<_>>(), &given, whole.then_some(called.span));
        let (chosen, places) = choice.map_err(|error| self.report(error)).ok()?;
        let function = overloads[chosen];
        self.context.rely_on(called.reliance());
        self.refer_arguments(called, function, &given);
        if !called.is_main {
            self.refer(called.name.span, self.written[function].1);
        }
        Some(FunctionCall {
            function,
            is_new_use: called.is_new_use,
            arguments: self.bound(given, places),
            span: called.span,
        })
    }

    /// Notes what the names of arguments refer to, so that renaming a parameter renames them too.
    pub(super) fn refer_arguments(&mut self, called: Called, function: usize, given: &[Given]) {
        for name in given.iter().filter_map(|one| one.written.name.as_ref()) {
            let mut parameters = self.written[function].0.into_iter().flat_map(|written| &written.parameters);
            match parameters.find(|parameter| parameter.name.text == name.text) {
                Some(parameter) => self.named_arguments.push((name.span, parameter.name.span)),
                None => self.grammars[called.unit]
                    .variables
                    .get(&*name.text)
                    .copied()
                    .into_iter()
                    .for_each(|param| self.refer(name.span, param.definition)),
            }
        }
    }

    fn refuse_as_method(&mut self, called: Called) {
        let name = called.name;
        if called.is_main {
            self.refuse_no_main(called.unit, name);
        } else if self.grammars[called.unit].functions.contains_key(&*name.text) {
            let error =
                Diagnostic::error(name.span, format!("`{}` is a function, so it cannot be a successor", name.text));
            self.report(error.with_hint("declare it with `method` in place of its result's type"));
        } else {
            self.report(self.unknown_member(called.unit, name));
        }
    }

    /// The use of a variable of the type `Method`, if the name is that of one.
    pub(super) fn dynamic_call(
        &mut self,
        name: &'m ast::Name,
        arguments: &'m [ast::Argument],
        span: Span,
    ) -> Option<Ending> {
        self.variable(&name.text).filter(|variable| variable.ty == Some(Type::METHOD))?;
        let argument = |Given { written, value }| {
            (written.name.as_ref().map(|name: &ast::Name| name.text.clone()), written.value.span, value.expr)
        };
        let (method, arguments) = (self.name(name).expr, self.arguments(arguments).into_iter().map(argument).collect());
        Some(Ending::Dynamic(DynamicCall { method, arguments, span }.into()))
    }

    /// Java's `new Car(shape)`, and `new Shape()`.
    pub(super) fn instantiation(&mut self, name: &'m ast::Name, arguments: &'m [ast::Argument], span: Span) -> Typed {
        let mut given = self.arguments(arguments);
        let unit = match self.grammar_named(name) {
            Some(Some(unit)) => unit,
            Some(None) => return Typed::UNKNOWN,
            None if name.text == "Shape" && given.is_empty() => {
                return Typed::new(Expr::Constant(Shape::UNIT_CUBE.into()), Type::SHAPE);
            }
            None => {
                let error = Diagnostic::error(
                    name.span,
                    format!("`new {}(…)` names no grammar here; Java's class library is not part of psm", name.text),
                );
                let usage = "`new` takes an imported grammar or an array type, and `new Shape()` is the unit cube";
                let hint = self.importable.hint(self.context.unit, &name.text).unwrap_or(usage.into());
                return self.refuse(error.with_hint(hint));
            }
        };
        let has_shape =
            given.first().is_some_and(|first| first.value.ty == Type::SHAPE && first.written.name.is_none());
        let shape = has_shape.then(|| given.remove(0).value.expr.into());
        let call =
            self.method_call(Called { unit, name, is_main: true, is_new_use: true, span }, given, true, has_shape);
        call.map_or(Typed::UNKNOWN, |call| Typed::new(Expr::Derive(shape, Ending::Method(call).into()), Type::SHAPE))
    }

    pub(super) fn unknown_function(&self, name: &ast::Name) -> Diagnostic {
        let text = name.text.as_str();
        let is_own_operation = self.grammars[self.context.unit].operations.contains_key(text);
        if is_own_operation || builtins::named(text).any(|one| one.is_operation()) {
            return operation_outside_chain(name);
        }
        let (message, hint) = if builtins::named(text).any(|one| one.is_member()) {
            (format!("`{text}` is a member, so it comes after a dot"), format!("write something like `myShape.{text}`"))
        } else if self.variable(text).is_some_and(|variable| variable.ty == Some(Type::METHOD)) {
            (
                format!("`{text}` is a Method, which gives no value"),
                format!("use it as a successor; `shape {{ {text}() }}` gives what it derives"),
            )
        } else {
            let own = self.grammars[self.context.unit].functions.keys().copied();
            let known = own.chain(builtins::ALL.iter().filter(|one| one.is_function()).map(|one| one.name()));
            return self.unknown_or_unimported(name, format!("there is no function `{text}`"), || {
                known.map(String::from).collect()
            });
        };
        Diagnostic::error(name.span, message).with_hint(hint)
    }
}

/// Whether it holds a rule block that starts from `myShape`.
fn has_own_rules(statement: &ast::Statement) -> bool {
    match &statement.kind {
        StatementKind::Rules(block) => block.start.is_none(),
        _ => statement.children().into_iter().any(has_own_rules),
    }
}
