//! Applying rules: their operations left to right, then their successors.
//!
//! A chain uses up the `Here` that it is given and the random stream. Whoever goes on afterwards restores them.

use psm_geometry::{Form, Shape};
use psm_model::{StyleId, Symbol};
use psm_syntax::{Diagnostic, Span};

use super::ir::{Chain, Ending, Mark, Operation, Rule, RuleCall, RuleGroup, Step};
use super::random::Branch;
use super::{Frame, Here, Machine};
use crate::failure::Result;
use crate::value::Value;

/// The last result of a mark, which the next piece nearly always wants too.
#[derive(Clone, Default)]
pub struct MarkMemo {
    styles: Option<[StyleId; 2]>,
    arguments: Vec<Value>,
}

impl<'a> Machine<'a> {
    #[inline(never)]
    pub(super) fn rule(&mut self, call: &'a RuleCall, here: &mut Here) -> Result<()> {
        let group = &self.job.program.rule_groups[call.group];
        let base = self.stack.len();
        if !group.parameters.is_empty() {
            self.push_arguments(group.parameters.len(), &call.arguments, here)?;
        }
        self.descend(call.span)?;
        self.check_shape_budget(1, call.span)?;
        let node = self.model.add_node(here.node, group.name, here.piece(), here.style, group.origin);
        here.hand_to(node);
        self.random = self.random.branch(Branch::Node, 0);
        let outer = std::mem::replace(&mut self.frame.bases[Frame::RULE_PARAMETERS], base);
        let result = self.apply(group, here);
        self.frame.bases[Frame::RULE_PARAMETERS] = outer;
        self.pop_to(base);
        self.ascend();
        result.map_err(|failure| self.traced(failure, node))
    }

    /// Runs the chain of the first rule whose condition holds.
    #[inline(always)]
    fn apply(&mut self, group: &'a RuleGroup, here: &mut Here) -> Result<()> {
        if !group.defaults.is_empty() {
            self.fill_defaults(&group.defaults, self.frame.bases[Frame::RULE_PARAMETERS], here)?;
        }
        let mut rules = group.rules.iter();
        let chain = loop {
            match rules.next() {
                None => break None,
                Some(Rule { condition: Some(condition), .. }) if !self.condition(condition, here)? => {}
                Some(Rule { chain, origin, .. }) => {
                    if *origin != group.origin {
                        self.model.set_source(here.node, *origin);
                    }
                    break Some(chain);
                }
            }
        };
        let Some(chain) = chain else {
            self.keep_unmatched(group, here);
            return Ok(());
        };
        let mut from = 0;
        while let Some(Operation::Step(Step::Mark(mark))) = chain.operations.get(from)
            && let Some(style) = self.remembered_style(mark, here)
        {
            (here.style, from) = (style, from + 1);
        }
        self.chain(chain, from, 0, here)
    }

    #[cold]
    fn keep_unmatched(&mut self, group: &RuleGroup, here: &Here) {
        let program = self.job.program;
        self.model.add_terminal(here.node, here.style, None);
        self.warn(program.origins[group.origin as usize], here.node, || {
            let name = program.names.text(group.name);
            Diagnostic::warning(None, format!("no condition of the rule `{name}` holds, so the shape stays as it is"))
                .with_hint(format!("add a last rule `{name}` with no condition, ending in `terminal` or `nil`"))
        });
    }

    /// The chain from the operation at `from`. `slot` is the position of the size or `I` that made the piece.
    #[inline(always)]
    pub(super) fn chain(&mut self, chain: &'a Chain, from: usize, slot: usize, here: &mut Here) -> Result<()> {
        match chain.operations.get(from) {
            None => self.ending(chain, slot, here),
            Some(Operation::Divide(division)) => self.divide(division, chain, from + 1, here),
            Some(_) => self.operations(chain, from, slot, here),
        }
    }

    #[inline(never)]
    fn operations(&mut self, chain: &'a Chain, from: usize, slot: usize, here: &mut Here) -> Result<()> {
        for (at, operation) in (from..).zip(&chain.operations[from..]) {
            match operation {
                Operation::Step(Step::Mark(mark)) => here.style = self.mark(mark, here)?,
                Operation::Step(_) => return self.reshaping_steps(chain, at, slot, here),
                Operation::Divide(division) => return self.divide(division, chain, at + 1, here),
                Operation::Several(steps) => return self.several(steps, chain, at + 1, here),
                Operation::Parts(parts) => return self.parts(parts, chain, at + 1, here),
            }
        }
        self.ending(chain, slot, here)
    }

    #[inline(never)]
    fn reshaping_steps(&mut self, chain: &'a Chain, mut at: usize, slot: usize, here: &Here) -> Result<()> {
        let (mut shape, mut style, outer) = (None, here.style, self.model.current_element());
        let bound = self.bindings.height();
        while let Some(Operation::Step(step)) = chain.operations.get(at) {
            let now = Here { shape: shape.as_ref().unwrap_or(here.shape), style, is_as_received: false, ..*here };
            if let Some(new) = self.step(step, &mut style, &now)?
                && shape.insert(new).is_empty()
            {
                break;
            }
            at += 1;
        }
        let (is_as_received, inner) = (here.is_as_received && shape.is_none(), self.model.current_element());
        let here = &mut Here { shape: shape.as_ref().unwrap_or(here.shape), style, is_as_received, ..*here };
        if inner != outer {
            self.finish_marks([inner, outer], here.shape, style);
        }
        let result = match shape {
            Some(Shape { form: Form::Empty, .. }) => self.spend(1, chain.span),
            _ => self.chain(chain, at, slot, here),
        };
        self.model.enter_element(outer);
        self.unbind_to(bound);
        result
    }

    /// Gives the new shape, if the step makes one.
    pub(super) fn step(&mut self, step: &'a Step, style: &mut StyleId, here: &Here) -> Result<Option<Shape>> {
        match step {
            Step::Mark(mark) => *style = self.mark(mark, here)?,
            Step::Element(act, call) => self.builtin(call, here.shape, here, act)?,
            Step::Effect(act, call) => drop(self.builtin(call, here.shape, here, act)?),
            Step::Reshape(act, call) => {
                self.check_cancelled()?;
                return self.builtin(call, here.shape, here, act).map(Some);
            }
            Step::Restyle(act, call) => {
                self.check_cancelled()?;
                let (shape, new) = self.builtin(call, here.shape, here, act)?;
                *style = new;
                return Ok(shape);
            }
            Step::Create(creation) => return self.create(creation, here).map(Some),
            Step::Bind(binding) => self.bind(binding, here)?,
            Step::Modify(arms) => return self.modify(arms, here).map(Some),
            Step::Inline(how, call, chain) => return self.inline(*how, call, chain, here).map(Some),
        }
        Ok(None)
    }

    #[inline]
    fn mark(&mut self, mark: &'a Mark, here: &Here) -> Result<StyleId> {
        self.remembered_style(mark, here).map_or_else(|| self.evaluate_mark(mark, here), Ok)
    }

    #[inline(always)]
    fn remembered_style(&self, mark: &Mark, here: &Here) -> Option<StyleId> {
        let [before, after] = self.memos[mark.memo].styles?;
        (mark.is_constant && before == here.style).then_some(after)
    }

    #[inline(never)]
    fn evaluate_mark(&mut self, mark: &'a Mark, here: &Here) -> Result<StyleId> {
        self.builtin(&mark.call, here.shape, here, |call| {
            let MarkMemo { styles, arguments } = &call.machine.memos[mark.memo];
            // An array may have changed since it was remembered.
            let is_same = |(old, new): (&Value, &Value)| !matches!(new, Value::Array(_)) && old.equals(new);
            if let Some([before, after]) = *styles
                && before == here.style
                && arguments.iter().zip(call.arguments()).all(is_same)
            {
                return Ok(after);
            }
            let after = (mark.act)(call)?;
            call.machine.memos[mark.memo] =
                MarkMemo { styles: Some([here.style, after]), arguments: call.arguments().to_vec() };
            Ok(after)
        })
    }

    /// Only a switch, so that the usual endings do not pay for the stack that the others need.
    #[inline(always)]
    fn ending(&mut self, chain: &'a Chain, slot: usize, here: &mut Here) -> Result<()> {
        match &chain.ending {
            Ending::Rule(call) => self.rule(call, here),
            Ending::Terminal if here.is_as_received => {
                self.model.add_terminal(here.node, here.style, None);
                Ok(())
            }
            Ending::Terminal => self.terminal_piece(chain.span, here),
            Ending::Leaf { name, origin } => self.leaf(*name, *origin, chain.span, here),
            Ending::BySlot(chains) => self.successor(&chains[slot], here),
            Ending::Copies(chains) => self.copies(chains, here),
            Ending::Nil => self.spend(1, chain.span),
            Ending::Method(call) => self.call_method(call, here).map(drop),
            Ending::Dynamic(call) => self.call_dynamic(call, here).map(drop),
            Ending::Choose(branches) => self.choose(branches, here),
            Ending::Draw(branches) => self.draw(branches, here),
            Ending::Arms(arms) => self.distribute(arms, here),
        }
    }

    #[inline(never)]
    fn terminal_piece(&mut self, span: Span, here: &Here) -> Result<()> {
        self.check_shape_budget(1, span)?;
        self.spend(1, span)?;
        self.model.add_terminal(here.node, here.style, Some((here.shape, here.place)));
        Ok(())
    }

    #[inline(never)]
    fn leaf(&mut self, name: Symbol, origin: u32, span: Span, here: &Here) -> Result<()> {
        self.check_shape_budget(1, span)?;
        self.spend(1, span)?;
        let node = self.model.add_node(here.node, name, here.piece(), here.style, origin);
        self.model.add_terminal(node, here.style, None);
        Ok(())
    }

    #[inline(never)]
    fn successor(&mut self, chain: &'a Chain, here: &mut Here) -> Result<()> {
        here.start = here.shape;
        self.chain(chain, 0, 0, here)
    }

    #[inline(never)]
    fn copies(&mut self, chains: &'a [Chain], here: &Here) -> Result<()> {
        let outer = self.random;
        for (position, chain) in chains.iter().enumerate() {
            self.random = if position == 0 { outer } else { outer.branch(Branch::Successor, position) };
            // Only one terminal may share its node's shape, so that each counts towards the limit.
            self.successor(chain, &mut Here { is_as_received: here.is_as_received && position == 0, ..*here })?;
        }
        Ok(())
    }
}
