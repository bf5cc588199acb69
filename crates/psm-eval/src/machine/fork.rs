//! Deriving the pieces of a division on several threads.
//!
//! This machine takes the first run of pieces, and forks with copies of its variables take the next runs. A fork's
//! result is used only if it, and all before it, changed nothing and needed nothing that depends on order. Otherwise
//! its pieces are derived again here, so the outcome is always that of one thread.

use std::sync::Arc;

use psm_geometry::Piece;
use psm_model::{Mark, NodeId, QueryScope};

use super::divide::Siblings;
use super::snapshot::{Copier, Snapshot};
use super::{Frame, Here, Job, Machine};
use crate::failure::{Failure, Result};
use crate::value::Value;

/// Efforts are counted in steps. Less than this is over before another thread has woken.
const LEAST_EFFORT: u64 = 6_000;
/// Of one fork, unless one piece is more: its result should still be in the cache when it is grafted.
const USUAL_EFFORT: u64 = 30_000;
/// A shape of a new form has mostly been cut as a mesh.
const EFFORT_OF_A_FORM: u64 = 60;
/// A fork that takes this many times its estimate is given up, in case it would never end.
const PATIENCE: u64 = 50;
const LEVELS: usize = 64;
/// Beyond this many variables, styles or nodes above, a fork costs too much to set up.
const MOST_TO_COPY: usize = 1000;

pub struct Forking {
    /// For divisions at each level of nesting, what their last piece took.
    efforts: [u64; LEVELS],
    level: usize,
    /// The effort from which to fork. Each failure doubles it, so that failures never cost much in all.
    threshold: u64,
    is_fork: bool,
}

impl Forking {
    pub fn new(is_allowed: bool) -> Forking {
        let threshold = if is_allowed && rayon::current_num_threads() > 1 { LEAST_EFFORT } else { u64::MAX };
        Forking { efforts: [0; LEVELS], level: 0, threshold, is_fork: false }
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
    pub fn is_worthwhile(&self, level: usize, pieces: u32) -> bool {
        self.efforts[level % LEVELS].saturating_mul(pieces.into()) > self.threshold && pieces > 1
    }

    #[inline]
    pub fn note(&mut self, level: usize, effort: u64, pieces: u32) {
        self.efforts[level % LEVELS] = if pieces == 1 { effort } else { effort / u64::from(pieces) };
    }
}

impl<'a> Machine<'a> {
    /// Grows with the work done. No result depends on it.
    #[inline]
    pub(super) fn effort(&self) -> u64 {
        self.budget.spent().saturating_add(self.model.form_count() as u64 * EFFORT_OF_A_FORM)
    }

    /// To be asked before anything that depends on what earlier pieces did, or that later ones could see.
    pub fn needs_order(&self) -> Result<()> {
        if self.forking.is_fork { Err(Failure::new("this must wait for its turn")) } else { Ok(()) }
    }

    /// Derives at least one piece, starting with that at `first`, and says how many.
    #[inline(never)]
    pub(super) fn in_parallel(
        &mut self,
        siblings: &Siblings<'a, '_>,
        first: u32,
        pieces: &mut dyn Iterator<Item = Piece>,
        level: usize,
    ) -> Result<u32> {
        let (threads, each) = (rayon::current_num_threads(), self.forking.efforts[level % LEVELS]);
        let length = ((siblings.count - first) as usize).div_ceil(threads).min(USUAL_EFFORT.div_ceil(each) as usize);
        let pieces: Vec<_> = (first..).zip(pieces.take(length * threads)).collect();
        let (own, others) = pieces.split_at(length);
        let steps = each.saturating_mul(length as u64 * PATIENCE).saturating_add(USUAL_EFFORT);

        let mut stem: Vec<_> = self.model.ancestry(siblings.here.node).take(MOST_TO_COPY + 1).collect();
        stem.reverse();
        let mut forks: Vec<_> = others.chunks(length).map(|_| self.fork(&stem, steps)).collect();
        let (before, files) = (forks[0].is_some().then(|| self.snapshot()), self.attribute_files.clone());
        let threshold = std::mem::replace(&mut self.forking.threshold, u64::MAX);
        rayon::in_place_scope(|scope| {
            for (fork, run) in forks.iter_mut().zip(others.chunks(length)) {
                scope.spawn(|_| *fork = fork.take().and_then(|fork| fork.derive_apart(siblings, run)));
            }
            own.iter().try_for_each(|(index, piece)| self.sibling(siblings, *index, piece))
        })?;
        self.forking.threshold = threshold;

        let has_same_files = self.attribute_files.iter().map(Arc::as_ptr).eq(files.iter().map(Arc::as_ptr));
        let mut is_sound = has_same_files && before.is_some_and(|before| before.still_matches(self.variables()));
        for (fork, run) in forks.into_iter().zip(others.chunks(length)) {
            match fork.filter(|fork| is_sound && self.has_room_for(fork)) {
                Some(fork) => {
                    self.spend(fork.budget.spent(), siblings.span())?;
                    self.escapes += fork.escapes;
                    self.model.graft(&stem, fork.model);
                }
                None => {
                    (is_sound, self.forking.threshold) =
                        (false, self.forking.threshold.max(threshold.saturating_mul(2)));
                    run.iter().try_for_each(|(index, piece)| self.sibling(siblings, *index, piece))?;
                }
            }
        }
        Ok(pieces.len() as u32)
    }

    fn variables(&self) -> impl Iterator<Item = &Value> {
        self.stack.iter().chain(self.shared.values().flatten().flatten())
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot::of(self.variables())
    }

    /// `stem` is the nodes from the root to the present one.
    fn fork(&self, stem: &[NodeId], steps: u64) -> Option<Machine<'a>> {
        let is_small = self.stack.len().max(self.model.styles.count()).max(stem.len()) <= MOST_TO_COPY;
        let method =
            stem.iter().position(|&node| node == self.frame.method.node).filter(|_| is_small && self.imagining == 0)?;
        let model = self.model.offshoot(stem);
        // A query in this method would start at the first node, which tells it that it needs order.
        let frame = Frame { method: QueryScope { node: model.node_at(method)?, since: Mark::default() }, ..self.frame };
        let room =
            self.job.room.saturating_sub(self.model.shape_count() as u64) / (2 * rayon::current_num_threads() as u64);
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
            forking: Forking { is_fork: true, ..Forking::new(false) },
            ..Machine::new(Job { room, ..self.job }, model, frame)
        })
    }

    /// `None` if its result cannot be used.
    fn derive_apart(mut self, siblings: &Siblings<'a, '_>, run: &[(u32, Piece)]) -> Option<Self> {
        self.budget.adopt_stack();
        let (before, node) = (self.snapshot(), self.model.node_at(self.model.node_count() - 1)?);
        let here = Here { node, ..*siblings.here };
        run.iter().try_for_each(|(index, piece)| self.sibling(&siblings.at(&here), *index, piece)).ok()?;
        (self.warnings.is_empty() && before.still_matches(self.variables())).then_some(self)
    }

    /// Whether this machine would have stayed within its limits, had it done the fork's work.
    fn has_room_for(&self, fork: &Machine) -> bool {
        fork.job.room + self.model.shape_count() as u64 <= self.job.room
            && fork.budget.spent() <= self.budget.steps_left()
    }
}
