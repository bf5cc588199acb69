//! Deriving the pieces of a division on several threads.
//!
//! This machine takes the first run of pieces, and forks with copies of its variables take the next runs. A fork's
//! result is used only if it, and all before it, changed nothing and needed nothing that depends on order. Otherwise
//! its pieces are derived again here, so the outcome is always that of one thread. Whenever a thread falls idle, any
//! machine may fork again.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use psm_model::{Mark, NodeId, QueryScope};
use psm_syntax::Span;

use super::siblings::{PieceSource, Siblings};
use super::snapshot::{Copier, Snapshot};
use super::{Frame, Here, Job, Machine};
use crate::failure::{Failure, Located, Result};
use crate::pipeline::in_order;
use crate::value::Value;

/// Costs are counted in steps. Less than this is over before another thread has woken.
const MIN_COST_TO_FORK: u64 = 6_000;
/// Of one fork, unless one piece is more: its result should still be in the cache when it is grafted.
const TARGET_FORK_COST: u64 = 30_000;
/// A shape of a new form has mostly been cut as a mesh.
const COST_OF_A_TEMPLATE: u64 = 60;
/// A fork that takes this many times its estimate is given up, in case it would never end.
const OVERRUN_FACTOR: u64 = 50;
/// After at most this many runs for each thread, the cost of a piece is estimated again.
const MAX_ROUNDS: u32 = 32;
const LEVELS: usize = 64;
/// Beyond this many variables, styles or nodes above, a fork costs too much to set up.
const MAX_COPIED: usize = 1000;

#[derive(Clone)]
pub struct ForkPolicy {
    /// For divisions at each level of nesting, what their last piece took.
    costs: [u64; LEVELS],
    level: usize,
    /// The cost from which to fork. Each failure doubles it, so that failures never cost much in all.
    threshold: u64,
    pub is_fork: bool,
}

impl ForkPolicy {
    pub fn new(is_allowed: bool) -> ForkPolicy {
        let threshold = if is_allowed && rayon::current_num_threads() > 1 { MIN_COST_TO_FORK } else { u64::MAX };
        ForkPolicy { costs: [0; LEVELS], level: 0, threshold, is_fork: false }
    }

    #[inline]
    pub fn enter(&mut self) -> usize {
        self.level += 1;
        self.level - 1
    }

    #[inline]
    pub fn leave(&mut self, level: usize) {
        self.level = level;
    }

    #[inline]
    pub fn is_costly(&self, level: usize, pieces: u32) -> bool {
        pieces > 1 && self.costs[level % LEVELS].saturating_mul(pieces.into()) > self.threshold
    }

    /// A shift is near enough, and much quicker than dividing.
    #[inline]
    pub fn record(&mut self, level: usize, cost: u64, pieces: u32) {
        self.costs[level % LEVELS] = cost >> pieces.ilog2();
    }
}

impl<'a> Machine<'a> {
    /// Grows with the work done. No result depends on it.
    #[inline]
    pub(super) fn cost(&self) -> u64 {
        self.budget.spent().saturating_add(self.model.form_count() as u64 * COST_OF_A_TEMPLATE)
    }

    /// To be asked before anything that depends on what earlier pieces did, or that later ones could see.
    pub fn needs_order(&self) -> Result<()> {
        if self.forking.is_fork { Err(Failure::new("this must wait for its turn")) } else { Ok(()) }
    }

    /// Derives at least one piece, starting with that at `first`, and says how many.
    #[inline(never)]
    pub(super) fn derive_in_parallel<Pieces: PieceSource>(
        &mut self,
        siblings: &Siblings<'a, '_>,
        first: u32,
        pieces: &mut Pieces,
        level: usize,
    ) -> Result<u32> {
        let (threads, left) = (rayon::current_num_threads() as u32, siblings.count - first);
        let piece_cost = self.forking.costs[level % LEVELS];
        let length = left.div_ceil(threads).min(TARGET_FORK_COST.div_ceil(piece_cost) as u32);
        // An estimate from few pieces is trusted for few rounds.
        let end = first + left.min(length.saturating_mul(threads * first.clamp(1, MAX_ROUNDS)));
        let window = (end - first).div_ceil(length).min(2 * threads);
        let steps = piece_cost.saturating_mul(u64::from(length) * OVERRUN_FACTOR).saturating_add(TARGET_FORK_COST);

        let mut ancestors: Vec<_> = self.model.ancestry(siblings.here.node).take(MAX_COPIED + 1).collect();
        ancestors.reverse();
        let shape_budget =
            self.job.shape_budget.saturating_sub(self.model.shape_count() as u64) / u64::from(window.max(2));
        let mut done = first;
        // This machine goes on changing, so the forks are copies of one that does not.
        if let Some(prototype) = self.fork(&ancestors, steps, shape_budget) {
            let copied_ancestors: Vec<_> = prototype.model.nodes().collect();
            let (before, mut ahead) = (self.snapshot(), pieces.clone());
            let runs = (first..end).step_by(length as usize).map(|start| {
                let run = (start..end.min(start.saturating_add(length)), ahead.clone());
                ahead.skip_pieces(length);
                run
            });
            let derive = |(run, mut pieces): (Range<u32>, Pieces)| {
                let fork =
                    (run.start > first).then(|| prototype.fork(&copied_ancestors, steps, shape_budget)).flatten();
                (fork.and_then(|fork| fork.derive_speculatively(siblings, run.clone(), &mut pieces)), run)
            };
            let take = |(fork, run): (Option<Machine>, Range<u32>)| {
                let result = match fork {
                    _ if run.start == first => self.derive_in_order(siblings, run.clone(), pieces),
                    Some(fork) if self.fits_budgets(&fork) => {
                        pieces.skip_pieces(run.len() as u32);
                        self.join(fork, &ancestors, siblings.chain.span)
                    }
                    _ => return ControlFlow::Break(Ok(())),
                };
                done = run.end;
                let is_sound = || run.start > first || self.is_unchanged_since(&before, &prototype);
                if result.is_ok() && is_sound() { ControlFlow::Continue(()) } else { ControlFlow::Break(result) }
            };
            in_order(runs, window as usize, derive, take).break_value().transpose()?;
        }
        if done < end {
            self.forking.threshold = self.forking.threshold.saturating_mul(2);
        }
        let retried = done..end.min(done.saturating_add(length));
        self.derive_in_order(siblings, retried.clone(), pieces)?;
        Ok(retried.end - first)
    }

    fn is_unchanged_since(&self, variables: &Snapshot, fork: &Machine) -> bool {
        self.attribute_files.iter().map(Arc::as_ptr).eq(fork.attribute_files.iter().map(Arc::as_ptr))
            && variables.still_matches(self.variables())
    }

    fn join(&mut self, fork: Machine, ancestors: &[NodeId], span: Span) -> Result<()> {
        self.spend(fork.budget.spent(), span)?;
        self.escapes += fork.escapes;
        self.model.graft(ancestors, fork.model);
        self.join_late_failures(fork.late_failures);
        self.warnings.merge(fork.warnings);
        fork.pending_reports.iter().try_for_each(|(name, number)| self.report(name, *number)).at(span)
    }

    fn variables(&self) -> impl Iterator<Item = &Value> {
        self.stack.iter().chain(self.shared.values().flatten().flatten())
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot::of(self.variables())
    }

    /// `ancestors` is the nodes from the root to the present one.
    fn fork(&self, ancestors: &[NodeId], steps: u64, shape_budget: u64) -> Option<Machine<'a>> {
        let is_small = self.stack.len().max(self.model.styles.count()).max(ancestors.len()) <= MAX_COPIED;
        let method = ancestors
            .iter()
            .position(|&node| node == self.frame.method.node)
            .filter(|_| is_small && self.scratch_depth == 0)?;
        let model = self.model.offshoot(ancestors);
        // A query in this method would start at the first node, which tells it that it needs order.
        let frame = Frame { method: QueryScope { node: model.node_at(method)?, since: Mark::default() }, ..self.frame };
        let mut copier = Copier::default();
        Some(Machine {
            seed: self.seed,
            stack: copier.all(&self.stack),
            shared: self
                .shared
                .iter()
                .map(|(&unit, values)| (unit, values.as_deref().map(|values| copier.all(values))))
                .collect(),
            attribute_files: self.attribute_files.clone(),
            instances: self.instances.clone(),
            instance_count: self.instance_count,
            budget: self.budget.share(steps),
            forking: ForkPolicy { is_fork: true, ..self.forking.clone() },
            ..Machine::new(Job { shape_budget, ..self.job }, model, frame)
        })
    }

    /// `None` if its result cannot be used.
    fn derive_speculatively(
        mut self,
        siblings: &Siblings<'a, '_>,
        run: Range<u32>,
        pieces: &mut impl PieceSource,
    ) -> Option<Self> {
        self.budget.move_to_this_thread();
        let (before, node) = (self.snapshot(), self.model.node_at(self.model.node_count() - 1)?);
        let here = Here { node, ..*siblings.here };
        self.within_memory(|fork| fork.derive_in_order(&Siblings { here: &here, ..*siblings }, run, pieces)).ok()?;
        before.still_matches(self.variables()).then_some(self)
    }

    /// Whether this machine would have stayed within its limits, had it done the fork's work.
    fn fits_budgets(&self, fork: &Machine) -> bool {
        fork.job.shape_budget + self.model.shape_count() as u64 <= self.job.shape_budget
            && fork.budget.spent() <= self.budget.steps_left()
    }
}
