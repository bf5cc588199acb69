//! The one table of built-ins. Checking, running, `psm doc`, the reference and the editor all read it.
//!
//! Each topic is a file of plain functions; [`declare`] says how they are written.

mod agents;
mod appearance;
mod bodies;
mod booleans;
mod create;
mod curves;
mod data;
mod declare;
mod divide;
mod edit;
mod elements;
mod features;
mod field;
mod ground;
mod grow;
mod layout;
mod lists;
mod lots;
mod mark;
mod masonry;
mod massing;
mod maths;
mod members;
mod messages;
mod noise;
mod place;
pub mod points;
mod presentation;
mod queries;
mod random;
mod relations;
mod scenes;
mod sides;
mod site_pieces;
mod streets;
mod sunlight;
mod text;
mod textures;
mod uneven_blocks;
mod wrong_kind;

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

use crate::binding::{self, Callee};
use crate::types::{Base, Fit, Type};
pub use booleans::is_union;
pub use create::primitive_named;
use declare::Entry;
pub use declare::{Accepts, Action, Role};
pub use divide::is_apart;
pub use messages::all_digits;

const TOPICS: &[(&str, &[Entry])] = &[
    ("Create and place", create::ENTRIES),
    ("Create and place", place::ENTRIES),
    ("Divide", divide::ENTRIES),
    ("Grow", grow::ENTRIES),
    ("Lots", lots::ENTRIES),
    ("Edit", edit::ENTRIES),
    ("Mark", mark::ENTRIES),
    ("Textures", textures::ENTRIES),
    ("Members of a shape", members::ENTRIES),
    ("Queries", queries::ENTRIES),
    ("Elements and schedules", elements::ENTRIES),
    ("Drawings and cameras", presentation::ENTRIES),
    ("Booleans", booleans::ENTRIES),
    ("Relations", relations::ENTRIES),
    ("Angle fields", field::ENTRIES),
    ("Plots and streets", features::ENTRIES),
    ("Plots and streets", layout::ENTRIES),
    ("Plots and streets", streets::ENTRIES),
    ("Agents", agents::ENTRIES),
    ("Scenes", scenes::ENTRIES),
    ("Sun and sky", sunlight::ENTRIES),
    ("Ground", ground::ENTRIES),
    ("Arrays", lists::ENTRIES),
    ("Strings", text::ENTRIES),
    ("Curves", curves::ENTRIES),
    ("Tables and files", data::ENTRIES),
    ("Messages and reports", messages::ENTRIES),
    ("Maths", maths::ENTRIES),
    ("Maths", points::ENTRIES),
    ("Random", random::ENTRIES),
];

/// A function, member or operation of the language.
#[derive(Debug)]
pub struct Builtin {
    pub(crate) entry: &'static Entry,
    /// Its heading in the reference.
    pub topic: &'static str,
    /// What its arguments are bound to.
    formals: Vec<binding::Parameter>,
    text: OnceLock<SignatureText>,
}

/// Made only for those who ask, and then kept for good, as the table is.
#[derive(Debug)]
struct SignatureText {
    whole: &'static str,
    parameters: Vec<&'static str>,
}

pub static ALL: LazyLock<Vec<Builtin>> = LazyLock::new(|| {
    let of_topic = |(topic, entries): (&'static str, &'static [Entry])| {
        entries.iter().map(move |entry| Builtin::new(entry, topic))
    };
    TOPICS.iter().copied().flat_map(of_topic).collect()
});

/// A function that only one grammar of the library, or a copy of it, can call, with the labels of what it makes.
pub fn of_grammar(grammar: &str, name: &str) -> Option<(&'static Builtin, &'static [&'static str])> {
    type Labels = &'static [&'static str];
    const PRIVATE: [(&str, &[Entry], Labels); 2] =
        [("Masonry", masonry::ENTRIES, &masonry::LABELS), ("Site", massing::ENTRIES, &[])];
    static BUILTINS: LazyLock<[Vec<Builtin>; 2]> =
        LazyLock::new(|| PRIVATE.map(|(_, entries, _)| entries.iter().map(|entry| Builtin::new(entry, "")).collect()));
    let at = PRIVATE.iter().position(|(owner, ..)| *owner == grammar)?;
    Some((BUILTINS[at].iter().find(|builtin| builtin.name() == name)?, PRIVATE[at].2))
}

/// Every function, member and operation of this name.
pub fn named(name: &str) -> impl Iterator<Item = &'static Builtin> + Clone + use<> {
    static BY_NAME: LazyLock<FxHashMap<&str, Vec<&Builtin>>> = LazyLock::new(|| {
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        ALL.iter().for_each(|builtin| by_name.entry(builtin.name()).or_default().push(builtin));
        by_name
    });
    BY_NAME.get(name).into_iter().flatten().copied()
}

impl Builtin {
    fn new(entry: &'static Entry, topic: &'static str) -> Builtin {
        let formals = entry.signature.parameters.iter().map(|parameter| binding::Parameter {
            name: parameter.name.into(),
            ty: parameter.accepts.first_type(),
            is_optional: parameter.is_optional(),
        });
        Builtin { entry, topic, formals: formals.collect(), text: OnceLock::new() }
    }

    /// Several may share one.
    pub fn name(&self) -> &'static str {
        self.entry.signature.name
    }

    /// As the reference shows it.
    pub fn signature(&self) -> &'static str {
        self.text().whole
    }

    /// Each as it is written in the signature.
    pub fn parameters(&self) -> &[&'static str] {
        &self.text().parameters
    }

    /// Whether it is written after a dot.
    pub fn is_member(&self) -> bool {
        self.entry.signature.receiver.is_some()
    }

    /// Whether it is written with no parentheses.
    pub fn is_property(&self) -> bool {
        self.entry.signature.is_property
    }

    /// Whether it can be a step of a chain.
    pub fn is_operation(&self) -> bool {
        !self.is_member() && !self.entry.signature.has_result()
    }

    /// Whether it can stand in an expression or a statement, with nothing before it.
    pub fn is_function(&self) -> bool {
        !self.is_member() && matches!(self.entry.action, Action::Function(_))
    }

    /// Whether it can follow a value of this type and a dot.
    pub(crate) fn is_member_of(&self, ty: Type) -> bool {
        // No attribute is a schedule, so its `sum` is that of an array. Nor is any a terrain.
        let is_stored = |own: Type| !matches!(own.base, Base::Schedule | Base::Terrain);
        let fits = |own: Type| ty.fit(own) != Fit::Never && (ty != Type::ANY || is_stored(own));
        self.entry.signature.receiver.is_some_and(|receiver| receiver.types().any(fits))
    }

    pub(crate) fn callee(&self) -> Callee<'_> {
        Callee { is_variadic: self.entry.signature.is_variadic(), ..Callee::new(self.name(), &self.formals) }
    }

    fn text(&self) -> &SignatureText {
        let signature = &self.entry.signature;
        self.text.get_or_init(|| SignatureText {
            whole: signature.to_string().leak(),
            parameters: signature.parameters.iter().map(|parameter| &*parameter.to_string().leak()).collect(),
        })
    }
}
