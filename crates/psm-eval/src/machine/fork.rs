//! Deriving the pieces of a division on several threads.
//!
//! This machine takes the first run of pieces, and forks with copies of its variables take the next runs. A fork's
//! result is used only if it, and all before it, changed nothing and needed nothing that depends on order. Otherwise
//! its pieces are derived again here, so the outcome is always that of one thread. Whenever a thread falls idle, any
//! machine may fork again.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use psm_model::{ElementId, Mark, NodeId, QueryScope};
use psm_syntax::Span;

use super::siblings::{PieceSource, Siblings};
use super::snapshot::{Copier, Snapshot};
use super::{Frame, Here, Job, Machine, Surroundings};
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
/// Beyond this many variables or nodes above, a fork costs too much to set up.
pub const MAX_COPIED: usize = 1000;
/// A fork gets a copy of all styles. With more than [`MAX_COPIED`], it must have this much work for each.
const COST_PER_STYLE: u64 = 16;

#[derive(Clone)]
pub struct ForkPolicy {
    /// For divisions at each level of nesting, what their last piece took.
    costs: [u64; LEVELS],
    level: usize,
    /// The cost from which to fork. Each failure doubles it, so that failures never cost much in all.
    threshold: u64,
    pub is_fork: bool,
}

/// What each fork of a round gets.
#[derive(Clone, Copy)]
pub struct Share {
    /// Its number of pieces.
    pub length: u32,
    /// How many forks may be on their way.
    pub window: u32,
    /// What it is expected to take, and the most that it may.
    cost: u64,
    steps: u64,
    shape_budget: u64,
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

    pub fn piece_cost(&self, level: usize) -> u64 {
        self.costs[level % LEVELS]
    }

    pub fn note_failure(&mut self) {
        self.threshold = self.threshold.saturating_mul(2);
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
        let share @ Share { length, window, .. } = self.share_of_a_fork(level, left, 2 * threads);
        // An estimate from few pieces is trusted for few rounds.
        let end = first + left.min(length.saturating_mul(threads * first.clamp(1, MAX_ROUNDS)));

        let mut ancestors: Vec<_> = self.model.ancestry(siblings.here.node).take(MAX_COPIED + 1).collect();
        ancestors.reverse();
        let elements = self.model.elements_for_offshoot(&ancestors, &[]);
        let mut done = first;
        // This machine goes on changing, so the forks are copies of one that does not.
        if let Some(prototype) = self.fork(&ancestors, &elements, share) {
            let copied_ancestors: Vec<_> = prototype.model.nodes().collect();
            let copied_elements = prototype.model.elements_for_offshoot(&copied_ancestors, &[]);
            let (before, mut ahead) = (self.snapshot(), pieces.clone());
            let runs = (first..end).step_by(length as usize).map(|start| {
                let run = (start..end.min(start.saturating_add(length)), ahead.clone());
                ahead.skip_pieces(length);
                run
            });
            let derive = |(run, mut pieces): (Range<u32>, Pieces)| {
                let fork =
                    (run.start > first).then(|| prototype.fork(&copied_ancestors, &copied_elements, share)).flatten();
                (fork.and_then(|fork| fork.derive_speculatively(siblings, run.clone(), &mut pieces)), run)
            };
            let take = |(fork, run): (Option<Machine>, Range<u32>)| {
                let result = match fork {
                    _ if run.start == first => self.derive_in_order(siblings, run.clone(), pieces),
                    Some(fork) if self.fits_budgets(&fork) => {
                        pieces.skip_pieces(run.len() as u32);
                        self.join(fork, &ancestors, &elements, siblings.chain.span)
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
            self.forking.note_failure();
        }
        let retried = done..end.min(done.saturating_add(length));
        self.derive_in_order(siblings, retried.clone(), pieces)?;
        Ok(retried.end - first)
    }

    /// For `left` pieces at this level of nesting, with at most `widest` forks at a time.
    pub(super) fn share_of_a_fork(&self, level: usize, left: u32, widest: u32) -> Share {
        let (threads, piece_cost) = (rayon::current_num_threads() as u32, self.forking.piece_cost(level));
        let target = TARGET_FORK_COST.max(2 * COST_PER_STYLE * self.model.styles.count() as u64);
        let length = left.div_ceil(threads).min(target.div_ceil(piece_cost) as u32);
        let window = left.div_ceil(length).min(widest);
        let steps = piece_cost.saturating_mul(u64::from(length) * OVERRUN_FACTOR).saturating_add(TARGET_FORK_COST);
        let room = self.job.shape_budget.saturating_sub(self.model.shape_count() as u64);
        Share {
            length,
            window,
            steps,
            cost: piece_cost.saturating_mul(length.into()),
            shape_budget: room / u64::from(window.max(2)),
        }
    }

    fn is_unchanged_since(&self, variables: &Snapshot, fork: &Machine) -> bool {
        self.attribute_files.iter().map(Arc::as_ptr).eq(fork.attribute_files.iter().map(Arc::as_ptr))
            && self.surroundings.place == fork.surroundings.place
            && variables.still_matches(self.variables())
    }

    pub(super) fn join(&mut self, fork: Machine, stem: &[NodeId], elements: &[ElementId], span: Span) -> Result<()> {
        self.spend(fork.budget.spent(), span)?;
        self.escapes += fork.escapes;
        self.model.graft_with(stem, elements, fork.model);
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

    /// `stem` is the nodes that it derives from, with all their ancestors, in order. It also gets copies of `elements`.
    pub(super) fn fork(&self, stem: &[NodeId], elements: &[ElementId], share: Share) -> Option<Machine<'a>> {
        let Share { cost, steps, shape_budget, .. } = share;
        let most_styles = (cost / COST_PER_STYLE).max(MAX_COPIED as u64);
        let is_small =
            self.stack.len().max(stem.len()) <= MAX_COPIED && self.model.styles.count() as u64 <= most_styles;
        let method = stem
            .iter()
            .position(|&node| node == self.frame.method.node)
            .filter(|_| is_small && self.scratch_depth == 0)?;
        let model = self.model.offshoot_with(stem, elements);
        // A query in this method would start at the first node, which tells it that it needs order.
        let frame = Frame { method: QueryScope { node: model.node_at(method)?, since: Mark::default() }, ..self.frame };
        let mut copier = Copier::default();
        Some(Machine {
            seed: self.seed,
            surroundings: Surroundings::at(self.surroundings.place),
            stack: copier.all(&self.stack),
            shared: self
                .shared
                .iter()
                .map(|(&unit, values)| (unit, values.as_deref().map(|values| copier.all(values))))
                .collect(),
            bindings: self.bindings.for_fork(),
            attribute_files: self.attribute_files.clone(),
            instances: self.instances.clone(),
            instance_count: self.instance_count,
            budget: self.budget.share(steps),
            forking: ForkPolicy { is_fork: true, ..self.forking.clone() },
            ..Machine::new(Job { shape_budget, ..self.job }, model, frame)
        })
    }

    fn derive_speculatively(
        self,
        siblings: &Siblings<'a, '_>,
        run: Range<u32>,
        pieces: &mut impl PieceSource,
    ) -> Option<Self> {
        let here = Here { node: self.model.node_at(self.model.node_count() - 1)?, ..*siblings.here };
        self.speculate(|fork| fork.derive_in_order(&Siblings { here: &here, ..*siblings }, run, pieces))
    }

    /// Has a fork do its work. `None` if its result cannot be used.
    pub(super) fn speculate(mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Option<Self> {
        self.budget.move_to_this_thread();
        let before = self.snapshot();
        self.within_memory(work).ok()?;
        before.still_matches(self.variables()).then_some(self)
    }

    /// Whether this machine would have stayed within its limits, had it done the fork's work.
    pub(super) fn fits_budgets(&self, fork: &Machine) -> bool {
        fork.job.shape_budget + self.model.shape_count() as u64 <= self.job.shape_budget
            && fork.budget.spent() <= self.budget.steps_left()
    }
}
