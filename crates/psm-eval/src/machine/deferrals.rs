//! Shapes whose booleans wait until they are needed, and the failures that then come late.

use std::sync::{Arc, OnceLock};

use psm_geometry::{Deferred, Error};
use psm_model::{Model, TerminalId};
use psm_syntax::Span;
use rayon::prelude::*;

use super::Machine;
use crate::failure::{Failure, Result};
use crate::value::ShapeRef;

/// Where the booleans that one call in the source has deferred say why they failed.
pub type LateFailure = (Span, Arc<OnceLock<Error>>);

/// A terminal that was removed has nothing waiting.
#[inline]
pub fn deferred<'s>(model: &'s Model, shape: &'s ShapeRef) -> Option<&'s Arc<Deferred>> {
    match shape {
        ShapeRef::Free(free) => free.deferred.as_ref(),
        ShapeRef::Terminal(id) => model.terminal(*id).deferred(),
        _ => None,
    }
}

/// Does the deferred booleans of these shapes side by side, where reading them in turn would do one after the other.
pub fn settle<'s>(model: &'s Model, shapes: impl Iterator<Item = &'s ShapeRef>) {
    let mut waiting: Vec<_> =
        shapes.filter_map(|shape| deferred(model, shape)).filter(|one| !one.is_settled()).collect();
    waiting.sort_unstable_by_key(|one| Arc::as_ptr(one));
    waiting.dedup_by_key(|one| Arc::as_ptr(one));
    waiting.into_par_iter().for_each(|one| _ = one.shape());
}

impl Machine<'_> {
    pub fn late_failure_at(&mut self, span: Span) -> Arc<OnceLock<Error>> {
        let at = self.late_failures.iter().position(|(own, _)| *own == span).unwrap_or_else(|| {
            self.late_failures.push((span, Arc::default()));
            self.late_failures.len() - 1
        });
        self.late_failures[at].1.clone()
    }

    /// Whether any shape with deferred booleans is still about.
    pub fn has_deferred(&self) -> bool {
        self.late_failures.iter().any(|(_, failure)| Arc::strong_count(failure) > 1)
    }

    /// Takes over those of a fork that a shape still refers to.
    pub(super) fn join_late_failures(&mut self, late_failures: Vec<LateFailure>) {
        let matters = |(_, failure): &LateFailure| Arc::strong_count(failure) > 1 || failure.get().is_some();
        self.late_failures.extend(late_failures.into_iter().filter(matters));
    }

    /// To be asked before anything is shown, which a boolean that failed would have made wrong.
    pub fn check_late_failures(&self) -> Result<()> {
        let failed = self.late_failures.iter().find_map(|(span, failure)| Some((*span, failure.get()?)));
        failed.map_or(Ok(()), |(span, error)| Err(Failure::from(error.clone()).at(span)))
    }

    pub fn defer(&mut self, id: TerminalId, shape: Arc<Deferred>) {
        self.note_escape();
        self.note_reshaped(id);
        self.model.defer(id, shape);
    }

    /// The result of a run, once nothing in the model waits. A late failure may be the cause of any other.
    pub(super) fn settled(&mut self, result: Result<()>) -> Result<()> {
        if result.is_ok() && self.has_deferred() {
            self.model.settle();
        }
        self.check_late_failures().and(result)
    }
}
