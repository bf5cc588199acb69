//! The interpreter: one depth-first run of a [`Program`] on one shape.
//!
//! [`ir`] is its instruction set, which holds each built-in as a pointer to a function of a [`Call`]. Start with `stages`,
//! where a run begins, `call`, which applies rules and methods, and `chain`, which runs their operations.
//! `siblings` and `fork` share out work.

mod along;
mod areas;
mod arms;
mod bindings;
mod branching;
mod cache;
mod call;
mod chain;
mod create;
mod deferrals;
mod display;
mod divide;
mod elements;
mod expression;
mod fork;
pub mod ir;
mod limits;
mod lints;
mod memory;
mod native;
pub mod odds;
mod operators;
mod params;
mod prepared;
mod program;
mod random;
mod reports;
mod schedules;
mod scratch;
mod searches;
mod shapes;
mod siblings;
mod snapshot;
mod stages;
mod starts;
mod statement;
mod surroundings;
mod texts;
mod trail;
mod warnings;

use std::sync::Arc;

use psm_geometry::{Selectors, Shape};
use psm_import::Site;
use psm_model::{Model, NodeId, Place, Query, QueryScope, StyleId};
use psm_syntax::Span;
use rustc_hash::FxHashMap;

use crate::host::Host;
use crate::options::RunOptions;
use crate::params::{Define, ParamState};
use crate::resources::{AttributeFile, Resources};
use crate::value::{Instance, Value};
pub use arms::room_for_components;
use bindings::Bindings;
use cache::Cache;
use chain::MarkMemo;
use deferrals::LateFailure;
pub use deferrals::{deferred, settle};
use fork::ForkPolicy;
use limits::Budget;
use memory::MemoryUsage;
pub use native::Call;
pub use prepared::Prepared;
use prepared::PreparedEntry;
pub use program::Program;
pub use random::Random;
pub use schedules::Listing;
use searches::Search;
pub use searches::Wanted;
pub use shapes::{Facts, feature_style, geometry, united};
pub use stages::{Legacy, Stage, Stages};
pub use surroundings::Surroundings;
use texts::Literals;
pub use warnings::Warnings;

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub program: &'a Program,
    pub options: &'a RunOptions,
    pub resources: &'a Resources<'a>,
    pub host: &'a dyn Host,
    pub defines: &'a [Define],
    /// With its position among the sites.
    pub site: Option<(usize, &'a Site)>,
    /// How many shapes the tree may hold.
    pub shape_budget: u64,
}

impl Job<'_> {
    fn first_stream(&self, seed: u64) -> Random {
        Random::new(seed, self.site.map_or((0, 0), |(_, site)| site.position))
    }
}

/// The current shape: a chain's piece, or outside a chain what the method received.
#[derive(Clone, Copy)]
pub struct Here<'h> {
    pub shape: &'h Shape,
    /// What the chain began with.
    pub start: &'h Shape,
    pub style: StyleId,
    pub place: Place,
    /// That of the rule or method.
    pub node: NodeId,
    pub selectors: Selectors,
    /// Whether the shape is still the one that the node received, so that a terminal need not store it.
    pub is_as_received: bool,
}

impl<'h> Here<'h> {
    #[inline]
    fn receiving(node: NodeId, shape: &'h Shape, style: StyleId, place: Place) -> Self {
        Here { shape, start: shape, style, place, node, selectors: Selectors::ALL, is_as_received: true }
    }

    /// Begins the chain of a node that has just received this shape.
    #[inline]
    fn hand_to(&mut self, node: NodeId) {
        (self.start, self.node, self.selectors, self.is_as_received) = (self.shape, node, Selectors::ALL, true);
    }

    /// Missing if the node already holds it.
    #[inline]
    fn piece(&self) -> Option<(&'h Shape, Place)> {
        (!self.is_as_received).then_some((self.shape, self.place))
    }

    #[inline]
    fn with_piece(&self, shape: &'h Shape, place: Place) -> Self {
        Here { shape, place, is_as_received: false, ..*self }
    }
}

/// What the running method or function sees.
#[derive(Clone, Copy)]
struct Frame {
    /// Where each kind of variable starts on the stack, by the constants below.
    bases: [usize; 4],
    /// That of its grammar's [`Instance`].
    serial: u64,
    method: QueryScope,
    /// The user's call that led into the standard library.
    user_call: Option<Span>,
}

impl Frame {
    const LOCALS: usize = 0;
    const RULE_PARAMETERS: usize = 1;
    const GLOBALS: usize = 2;
    /// Always at the bottom.
    const BOUND: usize = 3;

    fn grammar(&self) -> Instance {
        Instance { globals: self.bases[Frame::GLOBALS], serial: self.serial }
    }

    fn set_grammar(&mut self, grammar: Instance) {
        (self.bases[Frame::GLOBALS], self.serial) = (grammar.globals, grammar.serial);
    }
}

pub struct Machine<'a> {
    pub job: Job<'a>,
    pub model: Model,
    pub random: Random,
    pub stack: Vec<Value>,
    pub queries: FxHashMap<Arc<str>, Arc<Query>>,
    /// Those in use, for the paths that they name.
    pub attribute_files: Vec<Arc<AttributeFile>>,
    /// How many nested `shape { }` expressions are being derived.
    pub scratch_depth: usize,
    /// The first node of the innermost of them.
    first_scratch_node: usize,
    /// The last shape that was used as a site, with its index.
    pub last_site: Option<(Shape, Arc<psm_site::Site>)>,
    pub seed: u64,
    pub surroundings: Surroundings,
    /// In `after`, the variables that the sites did not leave to it.
    withheld: Vec<&'a str>,
    frame: Frame,
    bindings: Bindings,
    /// The serials of the grammar uses that have not ended, ascending.
    instances: Vec<u64>,
    instance_count: u64,
    /// For each grammar, the variables that other grammars read.
    shared: FxHashMap<usize, Option<Vec<Value>>>,
    accumulator: Value,
    /// The `piece` of each open `where` and `sortBy`.
    members: Vec<Value>,
    literals: Literals,
    memos: Vec<MarkMemo>,
    prepared: Cache<PreparedEntry>,
    searches: Cache<Search>,
    late_failures: Vec<LateFailure>,
    /// Rises whenever the program may have got hold of a part of the model.
    escapes: u64,
    budget: Budget,
    usage: MemoryUsage,
    forking: ForkPolicy,
    /// Those of a fork, which are added up when its turn comes.
    pending_reports: Vec<(Arc<str>, f64)>,
    warnings: Warnings,
    params: Vec<ParamState>,
}

impl<'a> Machine<'a> {
    fn new(job: Job<'a>, model: Model, frame: Frame) -> Self {
        let seed = job.options.seed.unwrap_or(0);
        Machine {
            job,
            model,
            random: job.first_stream(seed),
            seed,
            surroundings: Surroundings::default(),
            withheld: Vec::new(),
            stack: vec![Value::Unset; job.program.binding_count],
            queries: FxHashMap::default(),
            attribute_files: Vec::new(),
            scratch_depth: 0,
            first_scratch_node: 0,
            last_site: None,
            frame,
            bindings: Bindings::default(),
            instances: Vec::new(),
            instance_count: 0,
            shared: FxHashMap::default(),
            accumulator: Value::Unset,
            members: Vec::new(),
            literals: Literals::default(),
            memos: vec![MarkMemo::default(); job.program.memo_count],
            prepared: Cache::default(),
            searches: Cache::default(),
            late_failures: Vec::new(),
            escapes: 0,
            budget: Budget::new(job.options.max_steps),
            usage: MemoryUsage::default(),
            forking: ForkPolicy::new(!job.program.has_java_start),
            pending_reports: Vec::new(),
            warnings: Warnings::default(),
            params: Vec::new(),
        }
    }

    /// Starts the random streams again, unless the run was given a seed.
    pub fn use_default_seed(&mut self, seed: u64) {
        if self.job.options.seed.is_none() {
            (self.seed, self.random) = (seed, self.job.first_stream(seed));
            self.job.host.default_seed_used(seed);
        }
    }

    /// What a query without a leading `/` searches.
    pub fn query_scope(&self) -> QueryScope {
        self.frame.method
    }

    #[inline]
    pub fn segments(&self) -> u32 {
        self.job.options.segments
    }
}
