//! Where the check stands: the variables and rules in sight, and what is allowed here.

use psm_syntax::{Diagnostic, Span, ast};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use super::unreachable::Conditions;
use crate::index::{Definition, DefinitionKind, Referent};
use crate::machine::ir::Slot;
use crate::types::{Base, Type};

#[derive(Clone, Copy)]
pub struct Variable {
    pub slot: Slot,
    /// Missing for a grammar's `var` until its value has been checked.
    pub ty: Option<Type>,
    pub is_constant: bool,
    /// The value of a constant, if that is a plain number.
    pub number: Option<f64>,
    /// What a grammar's param or variable starts as, if that is a plain number.
    pub first_number: Option<f64>,
    /// Known only for a grammar's own params and variables.
    pub is_angle: bool,
    pub definition: usize,
}

pub struct Scope<'m> {
    pub variables: FxHashMap<&'m str, Variable>,
    pub span: Span,
}

#[derive(Default)]
pub struct Context<'m> {
    pub unit: usize,
    pub scopes: Vec<Scope<'m>>,
    pub slot_count: usize,
    /// How many values the chains around this place have named.
    pub bindings: usize,
    /// Of all that has been checked so far.
    pub reliance: Reliance,
    /// Whether the grammar's variables are known to hold their first numbers, so that it need not be started.
    pub is_fresh: bool,
    /// What `return` must give; missing in a method.
    pub result: Option<Type>,
    pub loops: usize,
    pub switches: usize,
    /// The rules of the block, as groups, each with its definition.
    pub rules: FxHashMap<&'m str, Vec<(usize, usize)>>,
    /// The groups that some chain has named.
    pub used_rules: FxHashSet<usize>,
    /// For each group of rules and the names of its parameters, the conditions so far.
    pub conditions: FxHashMap<(usize, Vec<String>), Conditions>,
    /// Where the word `corner` stands as a selector.
    pub corner_selectors: FxHashSet<Span>,
    pub within: Within,
}

/// How much of its own grammar an operation uses.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reliance {
    #[default]
    Nothing,
    /// It only reads variables that start as plain numbers.
    FirstNumbers,
    Whole,
}

impl Context<'_> {
    pub fn rely_on(&mut self, reliance: Reliance) {
        self.reliance = self.reliance.max(reliance);
    }
}

/// What an expression is part of.
#[derive(Clone, Copy, Default)]
pub struct Within {
    pub rule_or_chain: bool,
    pub selector: bool,
    /// The left of a `??`.
    pub optional: bool,
    /// The type of `piece` in the argument of `where` or `sortBy`.
    pub member: Option<Type>,
}

impl<'m> Checker<'m> {
    pub(super) fn scoped<T>(&mut self, span: Span, check: impl FnOnce(&mut Self) -> T) -> T {
        self.open_scope(span);
        let result = check(self);
        self.context.scopes.pop();
        result
    }

    pub(super) fn open_scope(&mut self, span: Span) {
        self.context.scopes.push(Scope { variables: FxHashMap::default(), span });
    }

    pub(super) fn within<T>(&mut self, within: Within, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context.within, within);
        let result = check(self);
        self.context.within = outer;
        result
    }

    pub(super) fn variable(&self, name: &str) -> Option<Variable> {
        let local = self.context.scopes.iter().rev().find_map(|scope| scope.variables.get(name));
        local.or_else(|| self.grammars[self.context.unit].variables.get(name)).copied()
    }

    pub(super) fn variable_names(&self) -> impl Iterator<Item = &str> {
        let locals = self.context.scopes.iter().flat_map(|scope| scope.variables.keys());
        locals.chain(self.grammars[self.context.unit].variables.keys()).copied()
    }

    pub(super) fn new_local(&mut self) -> Slot {
        self.context.slot_count += 1;
        Slot::Local(self.context.slot_count - 1)
    }

    /// Adds a variable to the innermost scope.
    pub(super) fn declare_local(&mut self, name: &'m ast::Name, ty: Type, slot: Slot, is_constant: bool) {
        let Some(scope) = self.context.scopes.last() else { return };
        let (visible, earlier) = (name.span.to(scope.span), scope.variables.get(&*name.text).copied());
        if let Some(earlier) = earlier {
            self.report_twice(name, earlier.definition);
        }
        let kind = if is_constant { DefinitionKind::Constant } else { DefinitionKind::Variable };
        let definition =
            self.define(Definition { visible, ty, ..definition(name, kind, format!("{ty} {}", name.text)) });
        let variable =
            Variable { slot, ty: Some(ty), is_constant, number: None, first_number: None, is_angle: false, definition };
        self.context.scopes.last_mut().map(|scope| scope.variables.insert(&name.text, variable));
    }

    pub(super) fn report_twice(&mut self, name: &ast::Name, earlier: usize) {
        let error = Diagnostic::error(name.span, format!("`{}` is declared twice", name.text));
        let error = error.with_related(self.index.definitions[earlier].span, "first declared here");
        self.report(error.with_hint("rename one of them"));
    }

    pub(super) fn define(&mut self, definition: Definition) -> usize {
        self.refer(definition.span, self.index.definitions.len());
        self.index.definitions.push(definition);
        self.index.definitions.len() - 1
    }

    pub(super) fn refer(&mut self, span: Span, definition: usize) {
        self.index.uses.push((span, Referent::Definition(definition)));
    }

    /// The unit that a name stands for: an import, or this grammar itself. One that was not found is `Some(None)`.
    pub(super) fn grammar_named(&mut self, name: &ast::Name) -> Option<Option<usize>> {
        let (found, definition) = self.find_grammar(name)?;
        self.refer(name.span, definition);
        Some(found)
    }

    /// The same with its definition, and without noting a use of it.
    pub(super) fn find_grammar(&self, name: &ast::Name) -> Option<(Option<usize>, usize)> {
        let (unit, own) = (self.context.unit, &self.grammars[self.context.unit]);
        let is_own = self.modules[unit].tree.grammar.as_ref().is_some_and(|own| own.text == name.text);
        own.imports.get(&*name.text).copied().or(is_own.then_some((Some(unit), own.definition)))
    }

    /// A written type; `None` for `var`.
    pub(super) fn declared_type(&mut self, written: &ast::Type) -> Option<Type> {
        let name = &written.name;
        let is_hidden = |base: &Base| base.yields_to_grammars() && self.find_grammar(name).is_some();
        let base = match Base::named(&name.text).filter(|base| !is_hidden(base)) {
            _ if name.text == "var" && written.dimensions == 0 => return None,
            Some(base) => base,
            // In Java's spelling, what a grammar derives has that grammar as its type.
            None if self.grammar_named(name).is_some() => Base::Shape,
            None => {
                let names = || Base::NAMES.iter().map(|(name, _)| name.to_string()).collect();
                let mut error = self.unknown_or_unimported(name, format!("there is no type `{}`", name.text), names);
                if name.text == "operation" {
                    error.hint = Some("an operation is a chain: `operation lift(double h) :: T(0, h, 0);`".into());
                }
                error.hint.get_or_insert_with(|| format!("the types are {}", crate::failure::listed(names(), "and")));
                self.report(error);
                return Some(Type::UNKNOWN);
            }
        };
        Some(Type { base, dimensions: written.dimensions.min(Type::MOST_DIMENSIONS.into()) as u8 })
    }

    /// A written type where `var` has no value to go by.
    pub(super) fn explicit_type(&mut self, written: &ast::Type) -> Type {
        self.declared_type(written).unwrap_or_else(|| {
            let error = Diagnostic::error(written.name.span, "`var` is only for variables that are given a value");
            self.refuse(error.with_hint("name the type, such as double, int or Shape")).ty
        })
    }
}

pub fn definition(name: &ast::Name, kind: DefinitionKind, detail: String) -> Definition {
    Definition {
        name: name.text.clone(),
        kind,
        span: name.span,
        extent: name.span,
        visible: whole_file(name.span),
        detail,
        doc: None,
        parameters: Vec::new(),
        is_member: false,
        ty: Type::VOID,
    }
}

pub fn whole_file(span: Span) -> Span {
    Span { start: 0, end: u32::MAX, ..span }
}
