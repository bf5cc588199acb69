//! The warning for `voids` or `solids` that finds nothing, because all that it names is of another kind.

use std::sync::Arc;

use psm_model::{Kind, Query, Symbol};
use psm_syntax::Diagnostic;
use rustc_hash::FxHashSet;

use super::declare::Context;
use crate::failure::{Result, listed};
use crate::machine::ir::{Chain, Ending, Operation, Step};
use crate::machine::{Program, Wanted};
use crate::value::ShapeRef;

/// To be called after each `solids` and `voids`. One that finds something at any time in the run is never warned of.
pub fn warn_of_other_kinds(context: &mut Context, query: &Arc<Query>, wanted: Kind, has_found: bool) -> Result<()> {
    let program = context.program();
    if context.is_retracted() {
        return Ok(());
    }
    // `voids()` and patterns ask for whatever there may be.
    let names: Vec<_> = query.target_names().filter_map(|name| program.names.find(name)).collect();
    if has_found || names.is_empty() || program.is_standard(context.span) {
        context.retract_warning();
    } else if !context.has_tentative_warning() {
        let others = context.search(query, Wanted::Terminals(None))?.as_array().to_vec()?;
        warn_of_kind(context, &names, wanted, &others);
    }
    Ok(())
}

fn warn_of_kind(context: &mut Context, names: &[Symbol], wanted: Kind, others: &[ShapeRef]) {
    let program = context.program();
    let has = |kind| others.iter().filter_map(ShapeRef::terminal).any(|id| context.kind(id) == kind);
    let kinds: Vec<_> = [Kind::Solid, Kind::Void, Kind::Sheet].into_iter().filter(|&kind| has(kind)).collect();
    let could_be_marked = |mark| MarkSearch { program, mark, names }.may_reach_a_name();
    let hint = match (wanted, &kinds[..]) {
        (_, []) => return,
        (_, [Kind::Sheet]) => "a sheet has no volume: extrude it, or ask with terminals(…)",
        (Kind::Void, _) if !could_be_marked("void") => "put void() before it in its chain, or ask with solids(…)",
        (Kind::Solid, _) if !could_be_marked("solid") => "ask with voids(…), or take the void() out of its chain",
        _ => return context.retract_warning(),
    };
    let named = listed(names.iter().map(|&name| format!("`{}`", program.names.text(name))), "and");
    let kinds = listed(kinds.iter().map(|&kind| if kind == Kind::Sheet { "a sheet" } else { kind.name() }), "or");
    let message = format!("`{}s` finds nothing here, since every {named} is {kinds}", wanted.name());
    context.warn_tentatively(|| Diagnostic::warning(None, message).with_hint(hint));
}

/// Looks through the rules for a `void()` or `solid()` that other params or another seed could have led to.
struct MarkSearch<'a> {
    program: &'a Program,
    mark: &'a str,
    names: &'a [Symbol],
}

/// What holds for a shape on its way through the rules.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Trace {
    is_named: bool,
    is_marked: bool,
}

impl MarkSearch<'_> {
    fn may_reach_a_name(&self) -> bool {
        let groups = &self.program.rule_groups;
        let is_mark_anywhere = || groups.iter().flat_map(|group| &group.rules).any(|rule| self.holds_mark(&rule.chain));
        let mut pending: Vec<_> = (0..groups.len()).map(|group| (group, Trace::default())).collect();
        let (mut seen, mut enters_method) = (FxHashSet::default(), false);
        while let Some((group, trace)) = pending.pop() {
            let trace = Trace { is_named: trace.is_named || self.names.contains(&groups[group].name), ..trace };
            let mut follow = |chain| self.follow(chain, trace, &mut pending, &mut enters_method);
            if seen.insert((group, trace)) && groups[group].rules.iter().any(|rule| follow(&rule.chain)) {
                return true;
            }
        }
        // What a method does is not followed.
        let names_method = self.program.functions.iter().any(|function| self.names.contains(&function.label));
        (enters_method || names_method) && is_mark_anywhere()
    }

    /// Whether the chain finishes a shape that is both named and marked. Adds the rules that it leads to.
    fn follow(&self, chain: &Chain, trace: Trace, rules: &mut Vec<(usize, Trace)>, enters_method: &mut bool) -> bool {
        let trace = Trace { is_marked: trace.is_marked || self.has_mark(chain), ..trace };
        match &chain.ending {
            Ending::Terminal => return trace.is_marked && trace.is_named,
            Ending::Leaf { name, .. } => return trace.is_marked && (trace.is_named || self.names.contains(name)),
            Ending::Rule(call) => rules.push((call.group, trace)),
            Ending::Method(_) | Ending::Dynamic(_) => *enters_method |= trace.is_named,
            _ => {}
        }
        successors(chain).into_iter().any(|next| self.follow(next, trace, rules, enters_method))
    }

    fn holds_mark(&self, chain: &Chain) -> bool {
        self.has_mark(chain) || successors(chain).into_iter().any(|next| self.holds_mark(next))
    }

    fn has_mark(&self, chain: &Chain) -> bool {
        let is_mark = |step: &Step| matches!(step, Step::Mark(mark) if self.program.sources.text(mark.call.span).starts_with(self.mark));
        chain.operations.iter().any(|operation| match operation {
            Operation::Step(step) => is_mark(step),
            Operation::Several(steps) => steps.iter().any(is_mark),
            _ => false,
        })
    }
}

fn successors(chain: &Chain) -> Vec<&Chain> {
    match &chain.ending {
        Ending::Copies(chains) | Ending::BySlot(chains) => chains.iter().collect(),
        Ending::Arms(arms) => arms.arms.iter().map(|arm| &arm.chain).collect(),
        _ => Vec::new(),
    }
}
