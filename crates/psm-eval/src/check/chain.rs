//! Checking a chain: which steps are operations, and which pieces go to which successors.

use psm_syntax::{Diagnostic, Span, ast};

use super::Checker;
use super::needs::Needs;
use super::operations::Lowered;
use super::scope::Within;
use crate::machine::ir::{Arm, Chain, Ending, Operation, Sizes, Step};
use crate::messages::successor_mismatch;

/// The operations so far.
#[derive(Default)]
struct Sequence {
    operations: Vec<Operation>,
    /// How many of the last operations are `T`, `R` or `S`.
    motions: usize,
    /// Where the first `I` since the last division is, and whether another has followed.
    creation: Option<(usize, bool)>,
}

impl<'m> Checker<'m> {
    pub(super) fn chain(&mut self, written: &'m ast::Chain, needs: Needs) -> Chain {
        self.within(Within { rule_or_chain: true, ..Within::default() }, |checker| checker.steps(written, needs))
    }

    fn steps(&mut self, written: &'m ast::Chain, needs: Needs) -> Chain {
        let (mut sequence, mut ending, errors) = (Sequence::default(), None, self.error_count);
        for (at, step) in written.steps.iter().enumerate() {
            let is_last = at + 1 == written.steps.len() && written.successors.is_none();
            let call = match step {
                ast::Step::Call(call) => call,
                ast::Step::Leaf(name) => {
                    let (name, origin) = self.node_name(&name.text, name.span, false);
                    ending = Some(Ending::Leaf { name, origin });
                    break;
                }
            };
            if is_last && let Some(successor) = self.successor(call, needs) {
                ending = Some(successor);
                break;
            }
            let mut lowered = self.operation(call, is_last, needs);
            if let Some(Lowered::Ending(arms) | Lowered::Operation(Operation::Step(Step::Modify(arms)))) = &mut lowered
            {
                let has_several = matches!(sequence.creation, Some((_, true)));
                self.check_arms(arms, &call.name.text, if has_several { &[] } else { &sequence.operations });
            }
            match lowered {
                Some(Lowered::Ending(arms)) if is_last => ending = Some(Ending::Arms(arms)),
                Some(Lowered::Ending(_)) => {
                    let error =
                        Diagnostic::error(call.span, format!("nothing can follow the arms of `{}`", call.name.text));
                    self.report(error.with_hint("put the rest of the chain into each arm"));
                }
                Some(lowered) => sequence.push(lowered),
                None => {}
            }
            if is_last && call.name.text == "error" {
                ending = Some(Ending::Nil);
            }
        }
        let (mut operations, is_sound) = (sequence.finish(), self.error_count == errors);
        let ending = match (ending, &written.successors) {
            (Some(ending), _) => ending,
            (None, Some(successors)) if !successors.is_empty() => {
                self.successors(successors, &mut operations, needs, is_sound, written.span)
            }
            (None, _) => {
                if needs.successor && is_sound {
                    let error =
                        Diagnostic::error(written.span, "this chain has no successor, so its shape would be lost");
                    self.report(error.with_hint(
                        "end it with `{ terminal }`, a label such as `brick.`, or a rule; `nil` discards the shape",
                    ));
                }
                Ending::Terminal
            }
        };
        Chain { operations, ending, span: written.span }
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
            return if chains[0].operations.is_empty() { chains.remove(0).ending } else { Ending::Copies(chains) };
        }
        let mismatch = match operations.iter_mut().rfind(|operation| !matches!(operation, Operation::Step(_))) {
            Some(Operation::Divide(division)) => {
                let sizes = match &division.sizes {
                    Sizes::Constant(sizes) => sizes.len(),
                    Sizes::Listed(sizes) => sizes.len(),
                    Sizes::Computed(_) => *division.successors.insert(count),
                };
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
        mismatch.filter(|_| is_sound).into_iter().for_each(|error| self.report(error));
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

impl Sequence {
    fn push(&mut self, lowered: Lowered) {
        let motions = std::mem::take(&mut self.motions);
        let operation = match lowered {
            Lowered::Motion(step) => {
                self.motions = motions + 1;
                Operation::Step(step)
            }
            Lowered::Operation(Operation::Step(Step::Create(mut creation))) => {
                let run = self.operations.drain(self.operations.len() - motions..);
                creation.motions.extend(run.filter_map(|motion| match motion {
                    Operation::Step(Step::Reshape(act, call)) => Some((act, call)),
                    _ => None,
                }));
                self.creation = Some(self.creation.map_or((self.operations.len(), false), |(first, _)| (first, true)));
                Operation::Step(Step::Create(creation))
            }
            Lowered::Operation(step @ Operation::Step(_)) => step,
            Lowered::Operation(division) => {
                self.gather_creations();
                division
            }
            Lowered::Ending(_) => return,
        };
        self.operations.push(operation);
    }

    fn gather_creations(&mut self) {
        if let Some((first, true)) = self.creation.take() {
            let steps = self
                .operations
                .drain(first..)
                .filter_map(|one| if let Operation::Step(step) = one { Some(step) } else { None });
            let several = Operation::Several(steps.collect());
            self.operations.push(several);
        }
    }

    fn finish(mut self) -> Vec<Operation> {
        self.gather_creations();
        self.operations
    }
}
