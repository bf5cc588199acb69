//! What the last step of a chain names: a rule, a method, a grammar, `terminal` or `nil`.

use psm_syntax::{Diagnostic, ast};

use super::Checker;
use super::arguments::choose_declared;
use super::calls::Called;
use super::needs::Needs;
use super::other_spellings;
use crate::binding::Callee;
use crate::builtins;
use crate::machine::ir::{Ending, RuleCall};
use crate::types::Base;

impl<'m> Checker<'m> {
    /// `None` if the step is no successor. One with a mistake is reported, and stands as `nil`.
    pub(super) fn successor(&mut self, step: &'m ast::StepCall, needs: Needs) -> Option<Ending> {
        let (name, arguments) = (&step.name, step.arguments.as_deref().unwrap_or_default());
        let own = Called { unit: self.context.unit, name, is_main: false, is_new_use: false, span: step.span };
        let called = match &step.grammar {
            _ if step.body.is_some() => return None,
            Some(grammar) => match self.grammar_named(grammar) {
                Some(unit) => unit.map(|unit| Called { unit, is_new_use: unit != own.unit, ..own }),
                None if grammar.text == "this" => Some(own),
                None => {
                    self.report(self.unknown_grammar(grammar));
                    None
                }
            },
            None if self.context.rules.contains_key(&*name.text) => {
                return Some(self.rule_call(step).unwrap_or(Ending::Nil));
            }
            None if let Some(ending) = self.dynamic_call(name, arguments, step.span) => return Some(ending),
            None if !self.successors_named(own.unit, &name.text).is_empty() => Some(own),
            None => match (self.grammar_named(name), name.text.as_str()) {
                (Some(unit), _) => unit.map(|unit| Called { unit, is_main: true, is_new_use: true, ..own }),
                (None, "terminal") if arguments.is_empty() => return Some(Ending::Terminal),
                (None, "nil") if arguments.is_empty() => {
                    if needs.every_piece {
                        self.refuse_in_modify(step.span, "discard a shape");
                    }
                    return Some(Ending::Nil);
                }
                _ => return None,
            },
        };
        let given = self.arguments(arguments);
        Some(called.and_then(|called| self.method_call(called, given, true, true)).map_or(Ending::Nil, Ending::Method))
    }

    fn rule_call(&mut self, step: &'m ast::StepCall) -> Option<Ending> {
        let given = self.arguments(step.arguments.as_deref().unwrap_or_default());
        let groups = &self.context.rules[&*step.name.text];
        let callee =
            |&(group, _): &(usize, usize)| Callee::new(&step.name.text, &self.program.rule_groups[group].parameters);
        let choice = choose_declared(&groups.iter().map(callee).collect::<Vec<_>>(), &given, Some(step.span));
        let (group, definition) = groups[choice.as_ref().map_or(0, |(chosen, _)| *chosen)];
        self.refer(step.name.span, definition);
        self.context.used_rules.insert(group);
        let (_, places) = choice.map_err(|error| self.report(error)).ok()?;
        Some(Ending::Rule(RuleCall { group, arguments: self.bound(given, places), span: step.span }))
    }

    fn unknown_grammar(&self, name: &ast::Name) -> Diagnostic {
        let imports = || self.grammars[self.context.unit].imports.keys().map(|name| name.to_string()).collect();
        let mut error = self.unknown_or_unimported(name, format!("no grammar `{}` is imported", name.text), imports);
        error.hint.get_or_insert_with(|| format!("add `import {};` at the top", name.text));
        error
    }

    /// Reports a step that is neither an operation nor, where it stands, a successor.
    pub(super) fn refuse_step(&mut self, step: &'m ast::StepCall, is_last: bool) {
        let (name, text) = (&step.name, step.name.text.as_str());
        let given = self.arguments(step.arguments.as_deref().unwrap_or_default());
        let grammar = &self.grammars[self.context.unit];
        let is_function =
            grammar.functions.contains_key(text) && self.successors_named(self.context.unit, text).is_empty();
        if let Some((Some(unit), _)) = step.grammar.as_ref().and_then(|grammar| self.find_grammar(grammar))
            && !self.grammars[unit].functions.contains_key(text)
        {
            return self.report(self.unknown_member(unit, name));
        }
        let is_successor = step.grammar.is_some()
            || self.context.rules.contains_key(text)
            || grammar.functions.contains_key(text)
            || grammar.imports.contains_key(text)
            || matches!(text, "terminal" | "nil");
        let error = if is_function {
            Diagnostic::error(name.span, format!("`{text}` is a function, so it cannot be a step of a chain"))
                .with_hint("to use it as a successor, declare it with `method` in place of its result's type")
        } else if is_successor {
            Diagnostic::error(step.span, format!("`{text}` is a successor, so it must come last in its chain"))
                .with_hint("several successors go in braces, with commas between them: `{ a, b }`")
        } else {
            let operations =
                builtins::ALL.iter().filter(|one| one.is_operation() && (step.arguments.is_some() || !is_last));
            let successors = self.context.rules.keys().chain(grammar.functions.keys()).chain(grammar.imports.keys());
            let successors = successors.copied().chain(["terminal", "nil"]).filter(|_| is_last);
            let kind = if !is_last {
                "operation"
            } else if step.arguments.is_some() {
                "rule, method or operation"
            } else {
                "rule or method"
            };
            let own = grammar.operations.keys().copied();
            let known = || operations.map(|one| one.name()).chain(own).chain(successors).map(String::from).collect();
            let mut error = self.unknown_or_unimported(name, format!("there is no {kind} named `{text}`"), known);
            if step.arguments.is_some() {
                error.hint = other_spellings::hint(text).or(error.hint);
            }
            if is_last {
                error.hint = error.hint.or(Some(format!("write a rule for it, or `{text}.` for a finished shape")));
                let shown = |ty: crate::types::Type| {
                    if matches!(ty.base, Base::Int | Base::Any) {
                        "double".to_owned() + &"[]".repeat(ty.dimensions.into())
                    } else {
                        ty.to_string()
                    }
                };
                self.index
                    .missing_successors
                    .push((name.clone(), given.iter().map(|one| shown(one.value.ty)).collect()));
            }
            error
        };
        self.report(error);
    }
}
