//! The limits on steps, depth and shapes, and the checkpoints at which a run can be cancelled.

use psm_syntax::Span;

use super::Machine;
use crate::failure::{Cause, Failure, Result};
use crate::pool::{stack_floor, stack_position};

pub const MAX_DEPTH: u32 = 10_000;
const STEPS_BETWEEN_CHECKPOINTS: u64 = 1 << 12;

pub struct Budget {
    /// Steps until the next checkpoint.
    fuel: u64,
    /// Steps after it.
    reserve: u64,
    whole: u64,
    depth: u32,
    stack_floor: usize,
    shapes_reported: u64,
}

impl Budget {
    pub fn new(steps: u64) -> Budget {
        Budget { fuel: 0, reserve: steps, whole: steps, depth: 0, stack_floor: stack_floor(), shapes_reported: 0 }
    }

    #[inline]
    pub fn steps_left(&self) -> u64 {
        self.fuel + self.reserve
    }

    #[inline]
    pub fn spent(&self) -> u64 {
        self.whole - self.steps_left()
    }

    /// Some steps for a fork, which goes on from this depth.
    pub fn share(&self, steps: u64) -> Budget {
        Budget { depth: self.depth, shapes_reported: u64::MAX, ..Budget::new(steps) }
    }

    /// For the thread that it has been handed to.
    pub fn move_to_this_thread(&mut self) {
        self.stack_floor = stack_floor();
    }
}

impl Machine<'_> {
    /// Counts loop iterations, calls and rule uses, or work that is worth as many.
    #[inline]
    pub fn spend(&mut self, steps: u64, span: Span) -> Result<()> {
        match self.budget.fuel.checked_sub(steps) {
            Some(fuel) => self.budget.fuel = fuel,
            None => self.checkpoint(steps, span)?,
        }
        Ok(())
    }

    #[cold]
    fn checkpoint(&mut self, steps: u64, span: Span) -> Result<()> {
        self.check_cancelled()?;
        self.report_progress();
        self.count_memory(span);
        let Some(left) = self.budget.steps_left().checked_sub(steps) else {
            let limit = self.job.options.max_steps;
            return Err(Failure::new(format!("the run has reached its limit of {limit} steps"))
                .hint("if a loop or rule here is meant to go on so long, raise the limit with --max-steps")
                .at(span));
        };
        self.budget.fuel = left.min(STEPS_BETWEEN_CHECKPOINTS);
        self.budget.reserve = left - self.budget.fuel;
        Ok(())
    }

    /// For anything slow that is no step.
    pub fn check_cancelled(&self) -> Result<()> {
        if self.job.host.is_cancelled() {
            return Err(Failure::cancelled());
        }
        Ok(())
    }

    pub(super) fn report_progress(&mut self) {
        let shapes = (self.model.shape_count() as u64).max(self.budget.shapes_reported);
        self.job.host.progress(shapes - std::mem::replace(&mut self.budget.shapes_reported, shapes));
    }

    /// For a model that other machines have made, and have reported and claimed memory for.
    pub(super) fn take_as_counted(&mut self) {
        self.budget.shapes_reported = self.model.shape_count() as u64;
        self.usage.bytes = self.model_bytes();
    }

    /// Goes one rule or call deeper.
    #[inline]
    pub(super) fn descend(&mut self, span: Span) -> Result<()> {
        self.budget.depth += 1;
        if self.budget.depth > MAX_DEPTH {
            return Err(too_deep(span));
        }
        self.check_stack(span)?;
        self.spend(1, span)
    }

    #[inline]
    pub(super) fn ascend(&mut self) {
        self.budget.depth -= 1;
    }

    #[inline]
    pub(super) fn check_stack(&self, span: Span) -> Result<()> {
        if stack_position() < self.budget.stack_floor { Err(too_deep(span)) } else { Ok(()) }
    }

    /// Refuses to go on if this many more shapes would not fit in the tree.
    #[inline]
    pub fn check_shape_budget(&self, more: u64, span: Span) -> Result<()> {
        if more.saturating_add(self.model.shape_count() as u64) > self.job.shape_budget {
            return Err(self.too_many_shapes(more, span));
        }
        Ok(())
    }

    #[cold]
    pub fn too_many_shapes(&self, more: u64, span: Span) -> Failure {
        let limit = self.job.options.max_shapes;
        let message = match more {
            0 | 1 => format!("the model has reached its limit of {limit} shapes"),
            u64::MAX => format!("this would make countless pieces, past the limit of {limit} shapes"),
            _ => format!("this would make {more} pieces, and take the model past its limit of {limit} shapes"),
        };
        let hint = "check the sizes and their units, or raise the limit with --max-shapes";
        Failure::new(message).hint(hint).at(span).because(Cause::TooManyShapes)
    }
}

#[cold]
fn too_deep(span: Span) -> Failure {
    Failure::new(format!("rules and calls are nested too deeply (the limit is {MAX_DEPTH})"))
        .hint("recursion needs a condition that ends it")
        .at(span)
        .because(Cause::TooDeep)
}
