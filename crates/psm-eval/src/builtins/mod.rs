//! The one table of built-ins. Checking, running, `psm doc`, the reference and the editor all read it.

mod agents;
mod appearance;
mod booleans;
mod call;
mod create;
mod divide;
mod edit;
mod field;
mod grow;
mod layout;
mod lists;
mod mark;
mod maths;
mod members;
mod messages;
mod queries;
mod random;
mod relations;
mod signature;
mod uneven_blocks;
mod wrong_kind;

use std::sync::LazyLock;

use psm_model::StyleId;
use rustc_hash::FxHashMap;

use crate::failure::Result;
use crate::ir::{ArmsKind, ArmsOptions, Inlining, MakeParts, Reshape};
use crate::value::Value;
pub use call::Call;
pub use create::primitive_named;
pub use messages::all_digits;
pub use signature::{Accepts, Signature};

pub type Compute = fn(&mut Call) -> Result<Value>;

#[derive(Clone, Copy, Debug)]
pub enum Action {
    /// One with no result can also be a step of a chain.
    Function(Compute),
    /// Its argument is evaluated for each member of a list.
    Each(fn(Vec<Value>, Vec<Value>) -> Result<Value>),
    Mark(fn(&mut Call) -> Result<StyleId>),
    Reshape(Reshape),
    /// `T`, `R` and `S`, which also set up the frame of an `I`.
    Motion(Reshape),
    Create(Reshape),
    Divide,
    Parts(MakeParts),
    Arms(ArmsKind, fn(&mut Call) -> Result<ArmsOptions>),
    Inline(fn(&mut Call) -> Result<Inlining>),
}

#[derive(Debug)]
pub struct Entry {
    /// See [`Signature::parse`].
    pub signature: &'static str,
    pub doc: &'static str,
    /// Statements, then a last line `expression => what it prints`.
    pub example: &'static str,
    pub action: Action,
}

const fn entry(signature: &'static str, doc: &'static str, example: &'static str, action: Action) -> Entry {
    Entry { signature, doc, example, action }
}

const fn function(signature: &'static str, doc: &'static str, example: &'static str, compute: Compute) -> Entry {
    entry(signature, doc, example, Action::Function(compute))
}

const fn reshape(signature: &'static str, doc: &'static str, example: &'static str, act: Reshape) -> Entry {
    entry(signature, doc, example, Action::Reshape(act))
}

const TOPICS: [(&str, &[Entry]); 16] = [
    ("Create and place", create::ENTRIES),
    ("Divide", divide::ENTRIES),
    ("Grow", grow::ENTRIES),
    ("Edit", edit::ENTRIES),
    ("Mark", mark::ENTRIES),
    ("Members of a shape", members::ENTRIES),
    ("Queries", queries::ENTRIES),
    ("Booleans", booleans::ENTRIES),
    ("Relations", relations::ENTRIES),
    ("Angle fields", field::ENTRIES),
    ("Plots and streets", layout::ENTRIES),
    ("Agents", agents::ENTRIES),
    ("Arrays and strings", lists::ENTRIES),
    ("Messages and reports", messages::ENTRIES),
    ("Maths", maths::ENTRIES),
    ("Random", random::ENTRIES),
];

#[derive(Debug)]
pub struct Builtin {
    pub(crate) entry: &'static Entry,
    pub(crate) signature: Signature,
    pub topic: &'static str,
}

pub static ALL: LazyLock<Vec<Builtin>> = LazyLock::new(|| {
    let of_topic = |(topic, entries): (&'static str, &'static [Entry])| {
        entries.iter().map(move |entry| Builtin { entry, signature: Signature::parse(entry.signature), topic })
    };
    TOPICS.into_iter().flat_map(of_topic).collect()
});

/// Every function, member and operation of this name.
pub fn named(name: &str) -> impl Iterator<Item = &'static Builtin> + Clone + use<> {
    static BY_NAME: LazyLock<FxHashMap<&str, Vec<&Builtin>>> = LazyLock::new(|| {
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        ALL.iter().for_each(|builtin| by_name.entry(builtin.signature.name).or_default().push(builtin));
        by_name
    });
    BY_NAME.get(name).into_iter().flatten().copied()
}

impl Builtin {
    pub fn name(&self) -> &'static str {
        self.signature.name
    }

    /// Whether it is written after a dot.
    pub fn is_member(&self) -> bool {
        self.signature.owner.is_some()
    }

    /// Whether it can be a step of a chain.
    pub fn is_operation(&self) -> bool {
        !self.is_member() && self.signature.result.types[0] == crate::types::Type::VOID
    }

    /// Whether it can stand in an expression or a statement, with nothing before it.
    pub fn is_function(&self) -> bool {
        !self.is_member() && matches!(self.entry.action, Action::Function(_))
    }
}
