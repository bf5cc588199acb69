//! The models of all sites at one moment. Each query of them is searched and indexed once, however many sites ask.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use psm_geometry::memory::{self, Need};
use psm_model::{Model, Query, Terminal};
use rustc_hash::FxHashMap;

use super::index::{Index, Member};
use crate::tracer::Bvh;

const MOST_QUERIES_KEPT: usize = 64;
/// A node with what it received and its terminal.
const BYTES_PER_SHAPE: usize = 112;

/// Models that no longer change.
pub struct Town {
    models: Vec<Arc<Model>>,
    pub(super) segments: u32,
    selections: Mutex<FxHashMap<String, Arc<OnceLock<Arc<Selection>>>>>,
}

impl Town {
    /// Round shapes get `segments` facets to the full turn.
    pub fn new(models: Vec<Arc<Model>>, segments: u32) -> Town {
        Town { models, segments, selections: Mutex::default() }
    }

    /// A copy for a town, with no boolean left waiting.
    pub fn freeze(model: &Model) -> Arc<Model> {
        drop(memory::reserve(model.shape_count(), BYTES_PER_SHAPE, Need::Shapes));
        let mut copy = model.clone();
        copy.settle();
        copy.into()
    }

    pub(super) fn terminal(&self, member: Member) -> Terminal<'_> {
        self.models[member.model as usize].terminal(member.terminal)
    }

    pub(super) fn select(&self, text: &str, query: &Query) -> Arc<Selection> {
        let mut selections = self.selections.lock();
        if selections.len() > MOST_QUERIES_KEPT && !selections.contains_key(text) {
            selections.retain(|_, slot| slot.get().is_none_or(|selection| Arc::strong_count(selection) > 1));
        }
        let slot = selections.entry(text.into()).or_default().clone();
        drop(selections);
        slot.get_or_init(|| Selection::new(self, query).into()).clone()
    }
}

/// What a query finds in a town, but for voids.
pub(super) struct Selection {
    /// Ascending.
    pub found: Vec<Member>,
    index: OnceLock<Index>,
}

impl Selection {
    fn new(town: &Town, query: &Query) -> Selection {
        let mut found = Vec::new();
        for (position, model) in (0..).zip(&town.models) {
            let terminals = query.terminals(model, None);
            memory::grow(&mut found, terminals.len(), Need::Shapes);
            let built = terminals.into_iter().filter(|&terminal| !model.terminal(terminal).is_void());
            found.extend(built.map(|terminal| Member { model: position, terminal }));
        }
        Selection { found, index: OnceLock::new() }
    }

    /// For one that nobody else has yet, so that all threads can help.
    pub fn indexed(town: &Town, query: &Query) -> Selection {
        let found = Selection::new(town, query).found;
        Selection { index: Index::new(town, &found, Bvh::new).into(), found }
    }

    /// Others wait while it is built. A builder that shared out its work could take up theirs, and wait for itself.
    #[inline]
    pub fn index(&self, town: &Town) -> &Index {
        self.index.get_or_init(|| Index::new(town, &self.found, Bvh::on_this_thread))
    }
}
