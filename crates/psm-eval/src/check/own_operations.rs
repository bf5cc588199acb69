//! Operations of one's own. Each is checked once by itself, and then written out wherever it is used, so that it
//! costs what its chain does and an `I` gathers its motions as if they stood there.

use psm_syntax::{Diagnostic, MAX_NESTING, MAX_SOURCE_BYTES, Span, ast};

use super::arguments::choose_declared;
use super::calls::Called;
use super::needs::Needs;
use super::scope::{Context, Reliance, Within};
use super::sequence::{Lowered, Sequence};
use super::{Checker, Typed};
use crate::binding::Callee;
use crate::machine::ir::{Binding, Ending, Expr, GrammarUse, Slot, Step};

/// What is known of an operation from checking it by itself.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    /// The check has begun and not ended.
    Pending,
    Faulty,
    Sound(Reliance),
}

impl<'m> Checker<'m> {
    /// The operation that a step names, if it is one that the program declares.
    pub(super) fn own_operation(&mut self, step: &'m ast::StepCall) -> Option<Called<'m>> {
        let own = self.context.unit;
        let unit = match &step.grammar {
            Some(grammar) => self.find_grammar(grammar)?.0?,
            None => own,
        };
        self.grammars[unit].operations.get(&*step.name.text).filter(|_| step.body.is_none())?;
        step.grammar.iter().for_each(|grammar| _ = self.grammar_named(grammar));
        Some(Called { unit, name: &step.name, is_main: false, is_new_use: unit != own, span: step.span })
    }

    /// Adds its steps. Gives its ending if it has one, and `nil` after a mistake if it stands last.
    pub(super) fn write_out(
        &mut self,
        called: Called<'m>,
        arguments: &'m [ast::Argument],
        sequence: &mut Sequence,
        needs: Needs,
        is_last: bool,
    ) -> Option<Ending> {
        let given = self.arguments(arguments);
        let overloads = self.grammars[called.unit].operations[&*called.name.text].clone();
        let params = if called.is_new_use { &self.program.units[called.unit].params[..] } else { &[] };
        let callee =
            |&at: &usize| Callee { params, ..Callee::new(&called.name.text, &self.program.functions[at].parameters) };
        let choice = choose_declared(&overloads.iter().map(callee).collect::<Vec<_>>(), &given, Some(called.span));
        let function = overloads[choice.as_ref().map_or(0, |(chosen, _)| *chosen)];
        self.refer(called.name.span, self.written[function].1);
        self.refer_arguments(called, function, &given);
        let (_, places) = choice.map_err(|error| self.report(error)).ok()?;
        let reliance = self.fit_to_use(function, called)?;

        let count = self.program.functions[function].parameters.len();
        let (own, params): (Vec<_>, Vec<_>) = self.bound(given, places).into_iter().partition(|(at, _)| *at < count);
        let params: Vec<_> = params.into_iter().map(|(at, value)| (at - count, value)).collect();
        let enters = called.is_new_use && (reliance == Reliance::Whole || !params.is_empty());
        let new_use = enters.then_some(GrammarUse { unit: called.unit, params, span: called.span });
        let is_fresh = if called.is_new_use { !enters } else { self.context.is_fresh };
        self.context.rely_on(if called.is_new_use { Reliance::Nothing } else { reliance });

        // The editor knows the names in it from its own check.
        let known = (self.index.lengths(), self.named_arguments.len());
        let ending = self.with_own_bindings(|checker| {
            let mut values: Vec<_> = (0..count).map(|_| None).collect();
            for (at, expr) in own {
                let ty = checker.program.functions[function].parameters[at].ty;
                values[at] = Some(checker.bind(Typed::new(expr, ty), sequence));
            }
            let mut add = |binding| sequence.push(Lowered::Motion(Step::Bind(binding)));
            new_use.into_iter().for_each(|new_use| add(Binding::Enter(new_use.into())));
            let (ending, _) = checker.operation_body(function, values, is_fresh, sequence, needs, is_last);
            if enters && ending.is_none() {
                sequence.push(Lowered::Motion(Step::Bind(Binding::Leave)));
            }
            ending
        });
        self.index.truncate(known.0);
        self.named_arguments.truncate(known.1);
        if ending.is_some() && !is_last {
            let message = format!("`{}` ends in successors, so it must come last in its chain", called.name.text);
            let declared = self.program.functions[function].span;
            self.report(Diagnostic::error(called.span, message).with_related(declared, "declared here"));
            return None;
        }
        ending
    }

    /// Missing after a mistake, here or in the operation.
    fn fit_to_use(&mut self, function: usize, called: Called) -> Option<Reliance> {
        let name = &called.name.text;
        let (message, hint) = match self.written[function].0.map_or(0, |written| written.span.range().len()) {
            _ if self.nesting > MAX_NESTING => (
                format!("written out, the operations here are nested more than {MAX_NESTING} levels deep"),
                "use rules or methods for the outer ones",
            ),
            _ if self.written_out > MAX_SOURCE_BYTES => {
                self.passed_over += 1;
                return None;
            }
            bytes if self.written_out + bytes > MAX_SOURCE_BYTES => {
                self.written_out += bytes;
                let most = MAX_SOURCE_BYTES >> 20;
                (
                    format!("written out, the operations of this program come to more than {most} MiB"),
                    "use rules or methods for the outer ones",
                )
            }
            bytes => match self.check_operation(function) {
                Verdict::Sound(reliance) => {
                    self.written_out = MAX_SOURCE_BYTES.min(self.written_out + bytes);
                    return Some(reliance);
                }
                Verdict::Faulty => {
                    self.passed_over += 1;
                    return None;
                }
                Verdict::Pending => (
                    format!("the operation `{name}` uses itself, so writing it out would never end"),
                    "a rule may repeat itself until a condition stops it, as in `step(int n) : n > 0 : … step(n - 1);`",
                ),
            },
        };
        self.report(Diagnostic::error(called.span, message).with_hint(hint));
        None
    }

    /// Reports the mistakes in an operation, once.
    pub(super) fn check_operation(&mut self, function: usize) -> Verdict {
        if let Some(&known) = self.verdicts.get(&function) {
            return known;
        }
        self.verdicts.insert(function, Verdict::Pending);
        let unknown = |ty| Some(Typed::new(Expr::Variable(Slot::Bound(0), Span::default()), ty));
        let values = self.program.functions[function].parameters.iter().map(|one| unknown(one.ty)).collect();
        let faults = self.faults();
        let (_, reliance) =
            self.operation_body(function, values, false, &mut Sequence::default(), Needs::NOTHING, true);
        let verdict = if self.faults() == faults { Verdict::Sound(reliance) } else { Verdict::Faulty };
        self.verdicts.insert(function, verdict);
        verdict
    }

    /// Checks it among the names of its own grammar. A parameter with no value takes its default.
    fn operation_body(
        &mut self,
        function: usize,
        values: Vec<Option<Typed>>,
        is_fresh: bool,
        sequence: &mut Sequence,
        needs: Needs,
        is_last: bool,
    ) -> (Option<Ending>, Reliance) {
        let written = self.written[function].0;
        let Some((written, chain)) = written.zip(written.and_then(ast::Function::operation)) else {
            return (None, Reliance::Nothing);
        };
        let (unit, within) =
            (self.program.functions[function].unit, Within { rule_or_chain: true, ..Within::default() });
        let own = Context { unit, within, is_fresh, bindings: self.context.bindings, ..Context::default() };
        let caller = std::mem::replace(&mut self.context, own);
        self.open_scope(written.span);
        for (at, (parameter, value)) in written.parameters.iter().zip(values).enumerate() {
            let ty = self.program.functions[function].parameters[at].ty;
            let default = parameter.default.as_ref().map(|default| Typed::new(self.expecting(default, ty), ty));
            let value = value.unwrap_or_else(|| self.bind(default.unwrap_or(Typed::UNKNOWN), sequence));
            self.name_binding(&parameter.name, value);
        }
        let ending = self.links(chain, sequence, needs, is_last);
        (ending, std::mem::replace(&mut self.context, caller).reliance)
    }
}
