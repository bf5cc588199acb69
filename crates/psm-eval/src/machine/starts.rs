//! `rules (shape)` and `rules (shapes)`: deriving further from shapes that exist, on several threads if they are costly.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use psm_geometry::Shape;
use psm_model::{ElementId, Kind, NodeId, Place, StyleId, TerminalId};
use rustc_hash::FxHashSet;

use super::fork::{MAX_COPIED, Share};
use super::ir::RuleCall;
use super::{Facts, Here, Machine, geometry};
use crate::failure::Result;
use crate::pipeline::{has_idle_thread, in_order};
use crate::value::ShapeRef;

/// A fork needs a copy of the nodes above each of its shapes, which is worth about this many steps.
const COST_OF_A_START: u64 = 30;

/// Where a block begins.
struct Start {
    shape: Shape,
    style: StyleId,
    is_void: bool,
    place: Place,
    parent: NodeId,
    element: Option<ElementId>,
    /// The terminal whose place the result takes.
    replaces: Option<TerminalId>,
}

/// A fork with its shapes, and what it has copies of.
struct Run<'a> {
    fork: Machine<'a>,
    starts: Vec<Start>,
    stem: Vec<NodeId>,
    elements: Vec<ElementId>,
}

impl<'a> Machine<'a> {
    /// Derives from a shape as `rules (shape)` does; from `myShape` if there is none.
    pub(super) fn derive_from<T>(
        &mut self,
        shape: Option<ShapeRef>,
        here: &Here,
        derive: impl FnOnce(&mut Self, &Here) -> Result<T>,
    ) -> Result<T> {
        let start = self.start_at(&shape.unwrap_or(ShapeRef::Node(self.frame.method.node)), here);
        let result = self.derive_start(&start, derive)?;
        self.remove_replaced(&start);
        Ok(result)
    }

    pub(super) fn first_rule(&mut self, first: &'a RuleCall, here: &Here) -> Result<()> {
        if here.shape.is_empty() { self.spend(1, first.span) } else { self.rule(first, &mut { *here }) }
    }

    /// The same as a loop over them would do.
    pub(super) fn derive_from_each(&mut self, shapes: &[ShapeRef], first: &'a RuleCall, here: &Here) -> Result<()> {
        let mut seen = FxHashSet::default();
        // A terminal that is listed twice is gone at its second turn, which a fork would not know.
        let are_distinct = shapes.iter().filter_map(ShapeRef::terminal).all(|terminal| seen.insert(terminal));
        let (level, mut left) = (self.forking.enter(), shapes);
        while let [next, ..] = left {
            let (before, count) = (self.cost(), left.len() as u32);
            let is_costly = self.forking.is_costly(level, count) && self.forking.piece_cost(level) >= COST_OF_A_START;
            let mut derived = 0;
            if are_distinct && left.len() < shapes.len() && is_costly && has_idle_thread() {
                derived = self.derive_starts_in_parallel(left, first, here, level)?;
            }
            if derived == 0 {
                self.derive_from(Some(next.clone()), here, |machine, here| machine.first_rule(first, here))?;
                derived = 1;
            }
            self.forking.record(level, self.cost().saturating_sub(before), derived as u32);
            left = &left[derived..];
        }
        self.forking.leave(level);
        Ok(())
    }

    fn start_at(&self, start: &ShapeRef, here: &Here) -> Start {
        let Facts { style, place, node } = self.facts(start, here);
        let shape = match start {
            ShapeRef::Free(free) if free.arrives_as_box => free.shape().axis_box(),
            _ => geometry(&self.model, start, here.shape).into_owned(),
        };
        let (method, is_void) = (self.frame.method.node, |style| self.model.styles.get(style).is_void);
        let stays = Kind::of(&shape, is_void(style)) == Kind::Void;
        let (parent, is_void) = match (start.terminal(), node) {
            (Some(_), Some(node)) => (node, false),
            _ => (method, is_void(self.model.style(method))),
        };
        // A shape from nowhere in the tree is derived where the program is.
        let element = if node.is_some() { self.element_of(start) } else { self.model.current_element() };
        let replaces = start.terminal().filter(|&terminal| !stays && self.may_edit(terminal));
        Start { shape, style, is_void, place, parent, element, replaces }
    }

    fn derive_start<T>(&mut self, start: &Start, derive: impl FnOnce(&mut Self, &Here) -> Result<T>) -> Result<T> {
        let style = self.model.styles.with_void(start.style, start.is_void);
        let block = self.random.next_block();
        let (outer, around) = (std::mem::replace(&mut self.random, block), self.model.current_element());
        self.model.enter_element(start.element);
        let here = Here { is_as_received: false, ..Here::receiving(start.parent, &start.shape, style, start.place) };
        let result = derive(self, &here)?;
        self.random = outer;
        self.model.enter_element(around);
        Ok(result)
    }

    fn remove_replaced(&mut self, start: &Start) {
        start.replaces.into_iter().for_each(|terminal| self.reshape(terminal, Shape::EMPTY));
    }

    /// One round of forks for the first of the shapes. Says how many are derived, which may be none.
    fn derive_starts_in_parallel(
        &mut self,
        shapes: &[ShapeRef],
        first: &'a RuleCall,
        here: &Here,
        level: usize,
    ) -> Result<usize> {
        let share = self.share_of_a_fork(level, shapes.len() as u32, 4 * rayon::current_num_threads() as u32);
        let (mut runs, mut planned, mut random) = (Vec::new(), 0, self.random);
        while planned < shapes.len() && runs.len() < share.window as usize {
            let Some(mut run) = self.run_of(&shapes[planned..], here, share) else { break };
            run.fork.random = random;
            run.starts.iter().for_each(|_| _ = random.next_block());
            planned += run.starts.len();
            runs.push(run);
        }
        let derive = |Run { fork, starts, stem, elements }| {
            let each = |fork: &mut Self| {
                starts.iter().try_for_each(|start| fork.derive_start(start, |fork, here| fork.first_rule(first, here)))
            };
            Some(Run { fork: Machine::speculate(fork, each)?, starts, stem, elements })
        };
        let mut done = 0;
        let take = |run: Option<Run>| {
            let Some(run) = run.filter(|run| self.fits_budgets(&run.fork)) else { return ControlFlow::Break(Ok(())) };
            (self.random, done) = (run.fork.random, done + run.starts.len());
            let joined = self.join(run.fork, &run.stem, &run.elements, first.span);
            run.starts.iter().for_each(|start| self.remove_replaced(start));
            if joined.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(joined) }
        };
        in_order(runs.into_iter(), share.window as usize, derive, take).break_value().transpose()?;
        if done < planned.max(1) {
            self.forking.note_failure();
        }
        Ok(done)
    }

    /// A fork for the first of the shapes, with their starts in its own terms.
    fn run_of(&self, shapes: &[ShapeRef], here: &Here, share: Share) -> Option<Run<'a>> {
        let (mut nodes, mut starts) = (BTreeSet::from_iter(self.model.ancestry(self.frame.method.node)), Vec::new());
        for shape in shapes.iter().take(share.length as usize) {
            let start = self.start_at(shape, here);
            self.model.ancestry(start.parent).all(|node| nodes.insert(node));
            starts.push(start);
            if nodes.len() > MAX_COPIED / 2 {
                break;
            }
        }
        let (stem, wanted) = (Vec::from_iter(nodes), Vec::from_iter(starts.iter().filter_map(|start| start.element)));
        let elements = self.model.elements_for_offshoot(&stem, &wanted);
        let fork = self.fork(&stem, &elements, share)?;
        for start in &mut starts {
            start.parent = fork.model.node_at(stem.binary_search(&start.parent).ok()?)?;
            start.element = start.element.and_then(|element| element.copy_among(&elements));
        }
        Some(Run { fork, starts, stem, elements })
    }
}
