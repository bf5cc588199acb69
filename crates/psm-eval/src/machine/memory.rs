//! A run's share in keeping within memory: counting what the model takes, and placing a refusal.

use psm_geometry::memory::{self, Need};
use psm_model::NodeId;
use psm_syntax::Span;

use super::Machine;
use crate::failure::{Cause, Failure, Result};

/// A node with what it received and its terminal.
const BYTES_PER_SHAPE: usize = 112;
const BYTES_PER_TEMPLATE: usize = 256;
/// For the styles and the names, which are in tables that move when they grow.
const BYTES_PER_ENTRY: usize = 160;
const ENTRIES_BETWEEN_CLAIMS: usize = 1 << 16;
/// For the list of terminals that follows a run.
const BYTES_PER_LISTED_SHAPE: usize = 6;

#[derive(Default)]
pub struct MemoryUsage {
    /// The operation or loop that was started last, with its node if that is known.
    span: Option<Span>,
    node: Option<NodeId>,
    /// What the model had when it was last counted.
    pub bytes: usize,
    entries: usize,
}

impl Machine<'_> {
    /// Says where a refusal belongs from now on.
    #[inline(always)]
    pub(super) fn note_location(&mut self, span: Span, node: NodeId) {
        (self.usage.span, self.usage.node) = (Some(span), Some(node));
    }

    fn entry_count(&self) -> usize {
        self.model.styles.count() + self.model.names.iter().len()
    }

    pub(super) fn model_bytes(&self) -> usize {
        let (shapes, forms) = (self.model.shape_count(), self.model.form_count());
        shapes * BYTES_PER_SHAPE + forms * BYTES_PER_TEMPLATE + self.entry_count() * BYTES_PER_ENTRY
    }

    /// Claims what the model has grown by. The margin that is always kept free has paid for it so far.
    pub(super) fn count_memory(&mut self, span: Span) {
        let (entries, bytes) = (self.entry_count(), self.model_bytes());
        let outer = self.usage.span.replace(span);
        let grown = bytes.saturating_sub(std::mem::replace(&mut self.usage.bytes, bytes));
        drop(memory::reserve(grown, 1, Need::Shapes));
        if entries >= self.usage.entries + ENTRIES_BETWEEN_CLAIMS {
            self.usage.entries = entries;
            drop(memory::reserve(entries, BYTES_PER_ENTRY, Need::Shapes));
        }
        self.usage.span = outer.or(Some(span));
    }

    /// After a refusal, only the trail is read of this machine.
    pub(super) fn within_memory(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let result = memory::guard(|| {
            work(self)?;
            memory::claim(self.model.shape_count() * BYTES_PER_LISTED_SHAPE, Need::Shapes);
            Ok(())
        });
        result.unwrap_or_else(|error| {
            (self.stack, self.prepared, self.searches) = Default::default();
            let mut failure = Failure::from(error).because(Cause::OutOfMemory);
            failure.0.diagnostic.span = self.usage.span;
            if let (Some(span), Some(call)) = (self.usage.span, self.frame.user_call)
                && self.job.program.is_standard(span)
            {
                failure = failure.moved_to(call);
            }
            // What `shape { }` derived is gone again.
            match self.usage.node.filter(|node| node.index() < self.model.node_count()) {
                Some(node) => Err(self.traced(failure, node)),
                None => Err(failure),
            }
        })
    }
}
