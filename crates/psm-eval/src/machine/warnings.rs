//! Warnings, each once for its place in the source.

use indexmap::IndexMap;
use indexmap::map::Entry;
use psm_model::NodeId;
use psm_syntax::{Diagnostic, Span};
use rustc_hash::FxBuildHasher;

use super::Machine;

#[derive(Default)]
pub struct Warnings {
    unplaced: Vec<Diagnostic>,
    /// By where they arise and where they are shown, which differ inside the standard library.
    placed: IndexMap<[Span; 2], Diagnostic, FxBuildHasher>,
}

impl Warnings {
    pub fn add_unplaced(&mut self, warning: Diagnostic) {
        if !self.unplaced.contains(&warning) {
            self.unplaced.push(warning);
        }
    }

    pub fn merge(&mut self, later: Warnings) {
        later.unplaced.into_iter().for_each(|warning| self.add_unplaced(warning));
        for (place, warning) in later.placed {
            match self.placed.entry(place) {
                Entry::Occupied(mut known) => known.get_mut().count += warning.count,
                Entry::Vacant(new) => drop(new.insert(warning)),
            }
        }
    }

    pub fn into_list(self) -> Vec<Diagnostic> {
        self.unplaced.into_iter().chain(self.placed.into_values()).collect()
    }
}

impl Machine<'_> {
    /// `warning` is asked only the first time.
    pub fn warn(&mut self, span: Span, node: NodeId, warning: impl FnOnce() -> Diagnostic) {
        let shown_at = self.frame.user_call.filter(|_| self.job.program.is_standard(span)).unwrap_or(span);
        if let Some(known) = self.warnings.placed.get_mut(&[span, shown_at]) {
            known.count += 1;
            return;
        }
        let mut warning = Diagnostic { span: Some(shown_at), trail: self.trail(node), ..warning() };
        if let Some((_, site)) = self.job.site {
            warning.message.insert_str(0, &format!("feature {}: ", site.name));
        }
        self.warnings.placed.insert([span, shown_at], warning);
    }
}
