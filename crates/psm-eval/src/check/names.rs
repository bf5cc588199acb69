//! What a name means in an expression, alone or after a dot.

use psm_geometry::Selector;
use psm_syntax::ast::{self, ExpressionKind};
use psm_syntax::{Diagnostic, Span};

use super::scope::{Reliance, Variable};
use super::{Checker, Typed};
use crate::builtins;
use crate::machine::ir::{Current, Expr, MethodReference, Slot, Unit};
use crate::types::Type;

/// What can stand before a dot without being a value.
pub enum Qualifier {
    This,
    Math,
    /// Missing if its file was not found.
    Grammar(Option<usize>),
}

impl<'m> Checker<'m> {
    pub(super) fn name(&mut self, name: &'m ast::Name) -> Typed {
        let (text, within) = (name.text.as_str(), self.context.within);
        if let Some((_, selector)) = Selector::NAMES.iter().find(|(word, _)| within.selector && *word == text) {
            return Typed::new(Expr::Selector(*selector), Type::BOOLEAN);
        }
        if let Some(corner) = self.corner_selector(name) {
            return corner;
        }
        if let Some(variable) = self.variable(text) {
            return self.read(variable, name);
        }
        if let Some(method) = self.method_value(self.context.unit, text, name.span, false) {
            return method;
        }
        if let Some(unit) = self.grammar_named(name) {
            return unit.map_or(Typed::UNKNOWN, |unit| {
                self.method_value(unit, "main", Span { end: name.span.start, ..name.span }, true)
                    .unwrap_or_else(|| self.refuse_no_main(unit, name))
            });
        }
        let which = match (text, within.member) {
            ("piece", Some(member)) => return Typed::new(Expr::Member, member),
            ("myShape", _) => Current::MyShape,
            ("piece", _) if within.rule_or_chain => Current::Piece,
            ("scope", _) if within.rule_or_chain => Current::Scope,
            _ => return self.builtin_constant(name).unwrap_or_else(|| self.refuse(self.unknown_name(name))),
        };
        Typed::new(Expr::Current { which, kept: true }, Type::SHAPE)
    }

    fn read(&mut self, variable: Variable, name: &ast::Name) -> Typed {
        self.refer(name.span, variable.definition);
        let Some(ty) = variable.ty else {
            let error =
                Diagnostic::error(name.span, format!("`{}` is used before it has been given a value", name.text));
            return self.refuse(error.with_related(self.index.definitions[variable.definition].span, "declared here"));
        };
        if let (Slot::Global(_), None) = (variable.slot, variable.number) {
            self.context.rely_on(variable.first_number.map_or(Reliance::Whole, |_| Reliance::FirstNumbers));
        }
        let number = variable.number.or(variable.first_number.filter(|_| self.context.is_fresh));
        Typed::new(number.map_or(Expr::Variable(variable.slot, name.span), Expr::Number), ty)
    }

    fn method_value(&mut self, unit: usize, name: &str, span: Span, is_new_use: bool) -> Option<Typed> {
        let overloads = self.successors_named(unit, name);
        self.refer(span, self.written[*overloads.first()?].1);
        self.context.rely_on(if is_new_use { Reliance::Nothing } else { Reliance::Whole });
        let reference = MethodReference { overloads, is_new_use, arguments: Vec::new(), span };
        Some(Typed::new(Expr::Method(reference.into()), Type::METHOD))
    }

    fn unknown_name(&self, name: &ast::Name) -> Diagnostic {
        let (text, within) = (name.text.as_str(), self.context.within);
        let grammar = &self.grammars[self.context.unit];
        let is_member = || crate::index::shape_members().any(|member| member.name() == text);
        let (message, hint) = match text {
            "piece" | "scope" => (
                format!("`{text}` has a meaning only inside a rule"),
                "outside one, `myShape` is what the method received".into(),
            ),
            "corner" if within.selector => (
                "`corner` is a selector only where corners are pieces of their own".into(),
                "write inset(d, \"apart\")".into(),
            ),
            _ if grammar.functions.contains_key(text) || builtins::named(text).any(|one| one.is_function()) => {
                (format!("`{text}` is a function, not a value"), format!("call it, as in `{text}(…)`"))
            }
            _ if grammar.operations.contains_key(text) => {
                (format!("`{text}` is an operation, not a value"), "a method can be passed on, as a `Method`".into())
            }
            _ if self.context.rules.contains_key(text) => {
                (format!("`{text}` is a rule, not a value"), format!("a query takes its name in quotes: \"{text}\""))
            }
            _ => {
                let known = || {
                    let selectors = Selector::NAMES.iter().filter(|_| within.selector).map(|(word, _)| *word);
                    let own = self
                        .variable_names()
                        .chain(grammar.functions.keys().copied())
                        .chain(grammar.imports.keys().copied());
                    own.chain(selectors)
                        .chain(["myShape", "piece", "scope", "PI", "true", "false"])
                        .map(String::from)
                        .collect()
                };
                let kind = if within.selector { "selector or variable" } else { "variable" };
                let mut error = self.unknown_or_unimported(name, format!("there is no {kind} `{text}` here"), known);
                if is_member() && error.hint.is_none() {
                    error.hint = Some(format!("a shape's is `scope.{text}`, and a word takes quotes: \"{text}\""));
                }
                return error;
            }
        };
        Diagnostic::error(name.span, message).with_hint(hint)
    }

    pub(super) fn qualifier(&mut self, target: &ast::Expression) -> Option<Qualifier> {
        let ExpressionKind::Name(name) = &target.kind else { return None };
        if self.variable(&name.text).is_some() {
            return None;
        }
        self.grammar_named(name).map(Qualifier::Grammar).or(match name.text.as_str() {
            "this" => Some(Qualifier::This),
            "Math" => Some(Qualifier::Math),
            _ => None,
        })
    }

    pub(super) fn member(&mut self, target: &'m ast::Expression, name: &'m ast::Name, span: Span) -> Typed {
        let unit = match self.qualifier(target) {
            None => return self.builtin_member(target, name, None, span),
            Some(Qualifier::Grammar(None)) => return Typed::UNKNOWN,
            Some(Qualifier::Math) => {
                let error = Diagnostic::error(name.span, format!("there is no constant `Math.{}`", name.text));
                return self
                    .builtin_constant(name)
                    .unwrap_or_else(|| self.refuse(error.with_hint("there is Math.PI, and exp(1) is e")));
            }
            Some(Qualifier::This) => self.context.unit,
            Some(Qualifier::Grammar(Some(unit))) => unit,
        };
        let is_own = unit == self.context.unit;
        let Some(&variable) = self.grammars[unit].variables.get(&*name.text) else {
            let method = self.method_value(unit, &name.text, name.span, !is_own);
            return method.unwrap_or_else(|| self.refuse(self.unknown_member(unit, name)));
        };
        match self.read(variable, name) {
            Typed { expr: Expr::Variable(Slot::Global(slot), _), ty, .. } if !is_own => {
                Typed::new(Expr::Imported { unit, slot, span }, ty)
            }
            value => value,
        }
    }

    pub(super) fn unknown_member(&self, unit: usize, name: &ast::Name) -> Diagnostic {
        let (grammar, message) =
            (&self.grammars[unit], format!("{} has nothing named `{}`", self.program.units[unit].name, name.text));
        if grammar.operations.contains_key(&*name.text) {
            return operation_outside_chain(name);
        }
        let mut error = self.unknown(name, message, || {
            let callable = grammar.functions.keys().chain(grammar.operations.keys());
            callable.chain(grammar.variables.keys()).map(|name| name.to_string()).collect()
        });
        error.hint.get_or_insert_with(|| match &self.program.units[unit] {
            Unit { is_standard: true, name, .. } => format!("`psm doc {name}` lists what it has"),
            _ => self.methods_hint(unit),
        });
        error
    }

    pub(super) fn refuse_no_main(&mut self, unit: usize, name: &ast::Name) -> Typed {
        self.refuse(
            Diagnostic::error(name.span, format!("{} has no `main` to start at", name.text))
                .with_hint(self.methods_hint(unit)),
        )
    }

    fn methods_hint(&self, unit: usize) -> String {
        let methods = self.program.functions.iter().filter(|function| function.unit == unit && function.is_successor);
        format!("its methods are {}", crate::failure::listed(methods.map(|method| &method.name), "and"))
    }
}

pub fn operation_outside_chain(name: &ast::Name) -> Diagnostic {
    let text = &name.text;
    Diagnostic::error(name.span, format!("`{text}` is an operation, so it belongs in a rule's chain"))
        .with_hint(format!("outside a rule, `shape {{ {text}(…) }}` gives its result"))
}
