//! Checking rule blocks.

use psm_syntax::{Diagnostic, Span, ast};

use super::needs::Needs;
use super::scope::{Within, definition};
use super::{Checker, MAX_DIAGNOSTICS};
use crate::binding::Callee;
use crate::index::{Definition, DefinitionKind};
use crate::machine::ir::{Expr, Operation, Rule, RuleCall, RuleGroup, Slot, Statement, Step};
use crate::types::Type;

impl<'m> Checker<'m> {
    pub(super) fn rule_block(&mut self, block: &'m ast::RuleBlock) -> Statement {
        let start = block.start.as_ref().map(|start| {
            let value = self.value(start);
            let ty = if value.ty.is_array() { Type::SHAPE.array() } else { Type::SHAPE };
            self.coerce(value, ty, start.span)
        });
        let groups: Vec<_> = block.rules.iter().map(|rule| self.declare_rule(rule, block.span)).collect();
        for (rule, &group) in block.rules.iter().zip(&groups) {
            self.scoped(rule.span, |checker| {
                checker.within(Within { rule_or_chain: true, ..Within::default() }, |checker| checker.rule(rule, group))
            });
        }
        self.context.rules.clear();
        for (rule, &group) in block.rules.iter().zip(&groups).filter(|(_, group)| **group != groups[0]) {
            if self.context.used_rules.insert(group) && self.advice.len() < MAX_DIAGNOSTICS {
                let name = &rule.name.text;
                let hint = format!(
                    "a block starts at its first rule; `{name}` as a successor uses this one, and `{name}.` does not"
                );
                self.advice.push(
                    Diagnostic::warning(rule.name.span, format!("no chain leads to the rule `{name}`")).with_hint(hint),
                );
            }
        }
        let (Some(first), Some(&group)) = (block.rules.first(), groups.first()) else {
            return Statement::Block(Vec::new());
        };
        if Callee::new("", &self.program.rule_groups[group].parameters).check_complete(&[], first.span).is_err() {
            let error = Diagnostic::error(
                first.name.span,
                "the first rule of a block gets no arguments, but this one needs some",
            );
            self.report(error.with_hint(format!(
                "put `start :: {{ {}(…) }};` before it, or give its parameters defaults",
                first.name.text
            )));
        }
        Statement::Rules { start, first: RuleCall { group, arguments: Vec::new(), span: first.name.span } }
    }

    /// Finds or starts the group of the rules with this name and this many parameters.
    fn declare_rule(&mut self, rule: &'m ast::Rule, block: Span) -> usize {
        let (name, parameters) = (&rule.name, self.parameters(&rule.parameters));
        let mut namesakes = self.context.rules.get(&*name.text).into_iter().flatten().copied();
        if let Some((group, earlier)) =
            namesakes.find(|&(group, _)| self.program.rule_groups[group].parameters.len() == parameters.len())
        {
            self.refer(name.span, earlier);
            let known = &mut self.program.rule_groups[group].parameters;
            known.iter_mut().zip(&parameters).for_each(|(known, own)| known.is_optional |= own.is_optional);
            if known.iter().zip(&parameters).any(|(known, own)| known.ty != own.ty) {
                let error = Diagnostic::error(
                    name.span,
                    format!("the rules named `{}` must agree on the types of their parameters", name.text),
                );
                self.report(error.with_related(self.index.definitions[earlier].span, "the first of them"));
            }
            return group;
        }
        let described = definition(name, DefinitionKind::Rule, self.one_line(rule.span));
        let shown = self.written_parameters(&rule.parameters);
        let definition = self.define(Definition {
            doc: rule.doc.clone(),
            extent: rule.span,
            visible: block,
            parameters: shown,
            ..described
        });
        let (group, symbol) = (self.program.rule_groups.len(), self.program.names.intern(&name.text));
        self.program.rule_groups.push(RuleGroup {
            name: symbol,
            parameters,
            defaults: Vec::new(),
            rules: Vec::new(),
            origin: 0,
        });
        self.context.rules.entry(&name.text).or_default().push((group, definition));
        group
    }

    fn rule(&mut self, written: &'m ast::Rule, group: usize) {
        for (position, parameter) in written.parameters.iter().enumerate() {
            let ty = self.program.rule_groups[group].parameters[position].ty;
            if let Some(default) = &parameter.default {
                let default = self.expecting(default, ty);
                self.program.rule_groups[group].defaults.push((position, default));
            }
            self.declare_local(&parameter.name, ty, Slot::RuleParameter(position), false);
        }
        let condition = written.condition.as_ref().map(|condition| self.condition(condition));
        let twin = condition.as_ref().and_then(|condition| self.same_condition(written, condition, group));
        let chain = self.chain(&written.chain, Needs::SUCCESSOR);
        let creates =
            matches!(chain.operations.first(), Some(Operation::Step(Step::Create(_)) | Operation::Several(_)));
        let (_, origin) = self.node_name(&written.name.text, written.name.span, creates);
        let group = &mut self.program.rule_groups[group];
        let before = group
            .rules
            .last()
            .filter(|before| before.condition.is_none())
            .map(|before| self.program.origins[before.origin as usize]);
        if group.rules.is_empty() {
            group.origin = origin;
        }
        group.rules.push(Rule { condition, chain, origin });
        let (earlier, fault, cure) = match (before, twin) {
            (Some(before), _) => (before, "no condition", "put the rules with conditions first"),
            (_, Some(twin)) => (twin, "the same condition", "change one of the conditions"),
            _ => return,
        };
        let warning =
            Diagnostic::warning(written.name.span, format!("this rule `{}` is never used", written.name.text));
        self.report(warning.with_related(earlier, format!("this one has {fault}, and comes first")).with_hint(cure));
    }

    fn same_condition(&mut self, written: &ast::Rule, condition: &Expr, group: usize) -> Option<Span> {
        // The same words may name other parameters.
        let span = written.condition.as_ref()?.span;
        let names: Vec<_> = written.parameters.iter().map(|parameter| parameter.name.text.clone()).collect();
        let mut earlier = self.context.conditions.remove(&(group, names.clone())).unwrap_or_default();
        let twin = self.repeats(&mut earlier, condition, span);
        self.context.conditions.insert((group, names), earlier);
        twin
    }
}
