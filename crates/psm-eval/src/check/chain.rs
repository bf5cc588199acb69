//! Checking a chain: which steps are operations, and which pieces go to which successors.

use psm_syntax::{Diagnostic, Span, ast};

use super::Checker;
use super::needs::Needs;
use super::operations::Link;
use super::scope::Within;
use super::sequence::{Lowered, Sequence};
use crate::machine::ir::{Arm, Chain, Ending, Operation, Step};
use crate::messages::successor_mismatch;

impl<'m> Checker<'m> {
    pub(super) fn chain(&mut self, written: &'m ast::Chain, needs: Needs) -> Chain {
        let (mut sequence, faults) = (Sequence::default(), self.faults());
        let within = Within { rule_or_chain: true, ..Within::default() };
        let ending = self.within(within, |checker| checker.links(written, &mut sequence, needs, true));
        if ending.is_none() && needs.successor && self.faults() == faults {
            let error = Diagnostic::error(written.span, "this chain has no successor, so its shape would be lost");
            self.report(error.with_hint(
                "end it with `{ terminal }`, a label such as `brick.`, or a rule; `nil` discards the shape",
            ));
        }
        let operations = std::mem::take(sequence.finished());
        Chain { operations, ending: ending.unwrap_or(Ending::Terminal), span: written.span }
    }

    /// Adds the operations of a chain, and gives its ending if it has one. It is not `whole` if it is that of an
    /// operation of one's own, and more will follow.
    pub(super) fn links(
        &mut self,
        written: &'m ast::Chain,
        sequence: &mut Sequence,
        needs: Needs,
        whole: bool,
    ) -> Option<Ending> {
        self.deeper(|checker| {
            checker.with_own_bindings(|checker| {
                let faults = checker.faults();
                for (at, step) in written.steps.iter().enumerate() {
                    let is_last = at + 1 == written.steps.len() && written.successors.is_none();
                    if let Some(ending) = checker.link(step, written.span, sequence, needs, [is_last, is_last && whole])
                    {
                        return Some(ending);
                    }
                }
                let (successors, is_sound) = (written.successors.as_ref()?, checker.faults() == faults);
                Some(checker.successors(successors, sequence.finished(), needs, is_sound, written.span))
            })
        })
    }

    /// One step. It may be the last as written, and also the last once operations are written out.
    fn link(
        &mut self,
        step: &'m ast::Step,
        chain: Span,
        sequence: &mut Sequence,
        needs: Needs,
        [is_last, is_final]: [bool; 2],
    ) -> Option<Ending> {
        let call = match step {
            ast::Step::Call(call) => call,
            ast::Step::Leaf(name) => {
                let (name, origin) = self.node_name(&name.text, name.span, false);
                return Some(Ending::Leaf { name, origin });
            }
        };
        if let Some(branching) = call.branching() {
            return Some(self.branching(branching, call.span, needs));
        }
        let is_rule = is_last && call.grammar.is_none() && self.context.rules.contains_key(&*call.name.text);
        if !is_rule && let Some(called) = self.own_operation(call) {
            return self.write_out(called, call.arguments.as_deref().unwrap_or_default(), sequence, needs, is_final);
        }
        if is_last && let Some(successor) = self.successor(call, needs) {
            return Some(successor);
        }
        if call.grammar.is_none() && call.name.text == "let" && call.arguments.is_some() {
            self.let_step(call, chain, sequence);
            return None;
        }
        match self.operation(call, is_last, needs) {
            Some(Link::Lowered(mut lowered)) => {
                if let Lowered::Operation(Operation::Step(Step::Modify(arms))) = &mut lowered {
                    self.check_arms(arms, &call.name.text, sequence.for_one_shape());
                }
                sequence.push(lowered);
            }
            Some(Link::Arms(mut arms)) => {
                self.check_arms(&mut arms, &call.name.text, sequence.for_one_shape());
                if is_last {
                    return Some(Ending::Arms(arms));
                }
                let error =
                    Diagnostic::error(call.span, format!("nothing can follow the arms of `{}`", call.name.text));
                self.report(error.with_hint("put the rest of the chain into each arm"));
            }
            None => {}
        }
        (is_final && call.name.text == "error").then_some(Ending::Nil)
    }

    fn successors(
        &mut self,
        written: &'m [ast::Chain],
        operations: &mut [Operation],
        needs: Needs,
        is_sound: bool,
        span: Span,
    ) -> Ending {
        let mut chains: Vec<_> = written.iter().map(|chain| self.chain(chain, needs)).collect();
        let count = chains.len();
        if count == 1 {
            // Branches go on from where their chain began, so that one must stay.
            let is_bare =
                chains[0].operations.is_empty() && !matches!(chains[0].ending, Ending::Choose(_) | Ending::Draw(_));
            return if is_bare { chains.remove(0).ending } else { Ending::Copies(chains) };
        }
        let mismatch = match operations.iter_mut().rfind(|operation| !matches!(operation, Operation::Step(_))) {
            Some(Operation::Divide(division)) => {
                division.successors = Some(count);
                let sizes = division.size_count.unwrap_or(count);
                (sizes != count).then(|| successor_mismatch(division.span, sizes, "size", count))
            }
            Some(Operation::Several(steps)) => {
                let shapes = steps.iter().filter(|step| matches!(step, Step::Create(_))).count();
                (shapes != count).then(|| successor_mismatch(span, shapes, "new shape", count))
            }
            Some(Operation::Parts(parts)) => {
                parts.wants_rest = true;
                (count != 2).then(|| {
                    Diagnostic::error(parts.call.span, format!("this takes one or two successors, not {count}"))
                })
            }
            _ => {
                if needs.every_piece {
                    self.refuse_in_modify(span, "copy a shape");
                }
                return Ending::Copies(chains);
            }
        };
        if let Some(error) = mismatch.filter(|_| is_sound) {
            let is_imported = error.span.is_some_and(|own| own.file != span.file);
            self.report(if is_imported { error.with_related(span, "these are the successors") } else { error });
        }
        Ending::BySlot(chains)
    }

    pub(super) fn arms(&mut self, written: &'m [ast::Arm], needs: Needs) -> Vec<Arm> {
        let arm = |arm: &'m ast::Arm| {
            let selector = self
                .within(Within { selector: true, ..self.context.within }, |checker| checker.condition(&arm.selector));
            let (span, chain) = (arm.selector.span, self.chain(&arm.chain, needs));
            Arm { selector, span, never_matches_round: [false; 3], merges: arm.merges, chain }
        };
        written.iter().map(arm).collect()
    }

    pub(super) fn refuse_in_modify(&mut self, span: Span, act: &str) {
        let error = Diagnostic::error(
            span,
            format!("an arm of `modify` cannot {act}: every part must go back where it came from"),
        );
        self.report(error.with_hint("`comp` takes a shape apart for good"));
    }
}
