//! Warnings, each once for its place in the source.

use indexmap::IndexMap;
use indexmap::map::Entry;
use psm_model::NodeId;
use psm_syntax::{Diagnostic, Span};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Machine;

#[derive(Default)]
pub struct Warnings {
    unplaced: Vec<Diagnostic>,
    /// By where they arise and where they are shown, which differ inside the standard library.
    placed: IndexMap<[Span; 2], Diagnostic, FxBuildHasher>,
    /// The tentative warnings that some use has shown to be wrong, on any site.
    retracted: FxHashSet<Span>,
    /// The warnings that are not counted, since how often they arise tells nothing.
    uncounted: FxHashSet<Span>,
}

impl Warnings {
    pub fn add_unplaced(&mut self, warning: Diagnostic) {
        if !self.unplaced.contains(&warning) {
            self.unplaced.push(warning);
        }
    }

    pub fn merge(&mut self, later: Warnings) {
        later.unplaced.into_iter().for_each(|warning| self.add_unplaced(warning));
        self.retracted.extend(later.retracted);
        self.uncounted.extend(later.uncounted);
        for (place, warning) in later.placed {
            match self.placed.entry(place) {
                Entry::Occupied(mut known) => known.get_mut().count += warning.count,
                Entry::Vacant(new) => drop(new.insert(warning)),
            }
        }
    }

    pub fn into_list(self) -> Vec<Diagnostic> {
        let standing = self.placed.into_iter().filter(|([key, _], _)| !self.retracted.contains(key));
        let placed = standing.map(|([key, _], warning)| match self.uncounted.contains(&key) {
            true => Diagnostic { count: 1, ..warning },
            false => warning,
        });
        self.unplaced.into_iter().chain(placed).collect()
    }
}

impl Machine<'_> {
    /// `warning` is asked only the first time.
    pub fn warn(&mut self, span: Span, node: NodeId, warning: impl FnOnce() -> Diagnostic) {
        let shown_at = self.frame.user_call.filter(|_| self.job.program.is_standard(span)).unwrap_or(span);
        self.add_warning([span, shown_at], node, warning);
    }

    pub fn warn_once(&mut self, span: Span, node: NodeId, warning: impl FnOnce() -> Diagnostic) {
        self.warnings.uncounted.insert(span);
        self.warn(span, node, warning);
    }

    /// A warning that stands only if nothing at the same place, earlier or later, calls [`Machine::retract_warning`].
    pub fn warn_tentatively(&mut self, span: Span, node: NodeId, warning: impl FnOnce() -> Diagnostic) {
        self.warnings.uncounted.insert(tentative_key(span));
        self.add_warning([tentative_key(span), span], node, warning);
    }

    pub fn retract_warning(&mut self, span: Span) {
        self.warnings.retracted.insert(tentative_key(span));
    }

    pub fn has_tentative_warning(&self, span: Span) -> bool {
        self.warnings.placed.contains_key(&[tentative_key(span), span])
    }

    pub fn is_retracted(&self, span: Span) -> bool {
        self.warnings.retracted.contains(&tentative_key(span))
    }

    fn add_warning(&mut self, [span, shown_at]: [Span; 2], node: NodeId, warning: impl FnOnce() -> Diagnostic) {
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

/// A key of its own, so that retracting it leaves any other warning at that place.
fn tentative_key(span: Span) -> Span {
    Span { start: span.end, ..span }
}
