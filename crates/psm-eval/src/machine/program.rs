//! A checked program.

use std::path::PathBuf;
use std::sync::Arc;

use psm_model::{Names, Query};
use psm_syntax::{Diagnostic, FileId, Sources, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Stages;
use super::ir::{Function, RuleGroup, Unit};

/// A file and its imports, free of errors. It can be run any number of times, on any thread.
#[derive(Debug, Default)]
pub struct Program {
    pub(crate) sources: Sources,
    /// The folder of each source file.
    pub(crate) folders: Vec<PathBuf>,
    pub(crate) names: Names,
    /// The file that is run comes first.
    pub(crate) units: Vec<Unit>,
    pub(crate) functions: Vec<Function>,
    pub(crate) rule_groups: Vec<RuleGroup>,
    pub(crate) start: Option<usize>,
    pub(crate) stages: Stages,
    /// Whether the run starts in Java's `main(String[] args)`.
    pub(crate) has_java_start: bool,
    pub(crate) origins: Vec<Span>,
    pub(crate) memo_count: usize,
    /// The most values that one chain has named at a time.
    pub(crate) binding_count: usize,
    /// For the params of the file that is run.
    pub(crate) param_groups: FxHashMap<String, String>,
    /// Every name that a node can have, with where it is declared and whether that is a rule that starts with `I`.
    pub(crate) node_names: FxHashMap<Arc<str>, Vec<(Span, bool)>>,
    /// The files in which a string that could be a file's name is written.
    pub(crate) named_in: FxHashMap<Arc<str>, Vec<FileId>>,
    /// The calls whose query is written out, and so has had its warnings.
    pub(crate) checked_queries: FxHashSet<Span>,
    /// Each `@name` inside `where` or `sortBy` that may hide the current shape's own.
    pub(crate) bare_attributes: FxHashSet<Span>,
}

impl Program {
    /// The file that is run comes first.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// What `group("…")` says of a param of the file that is run.
    pub fn param_group(&self, param: &str) -> Option<&str> {
        self.param_groups.get(param).map(String::as_str)
    }

    /// Whether it has a `stage` or an `after`, so that a site run alone would give another result than among the others.
    pub fn joins_sites(&self) -> bool {
        !self.stages.named.is_empty() || self.stages.after.is_some()
    }

    pub(crate) fn is_standard(&self, span: Span) -> bool {
        self.units.get(span.file.0 as usize).is_some_and(|unit| unit.is_standard)
    }

    /// Where the rule, method or label behind a node is written, for a number from [`psm_model::Model::source`].
    pub fn origin(&self, source: u32) -> Option<Span> {
        self.origins.get(source as usize).copied()
    }

    /// A warning if no node can have this name.
    pub(crate) fn unknown_label(&self, name: &str, span: Option<Span>) -> Option<Diagnostic> {
        (!self.node_names.contains_key(name)).then(|| {
            let mut known: Vec<_> = self.node_names.keys().map(|name| &**name).collect();
            known.sort_unstable();
            let message = format!("no rule, method or label is named `{name}`, so the query finds nothing for it");
            Diagnostic::warning(span, message).suggesting(name, known)
        })
    }

    /// What is wrong with a query, if anything is, that would not stop it.
    pub fn query_warning(&self, query: &Query, wants_instances: bool, span: Option<Span>) -> Option<Diagnostic> {
        if let Some(warning) = query.plain_names().find_map(|name| self.unknown_label(name, span)) {
            return Some(warning);
        }
        query.target_names().filter(|_| wants_instances).find_map(|name| {
            let places = &self.node_names[name];
            let is_near = |place: &Span| Some(place.file) == span.map(|span| span.file);
            let any_near = places.iter().any(|(place, _)| is_near(place));
            let (rule, _) = places.iter().find(|(place, creates)| *creates && (is_near(place) || !any_near))?;
            let message = format!("`instances` gives what `{name}` received, not the shape that its `I` makes");
            let hint = format!("use terminals(\"{name}\"), or ask for the instances of one of its successors");
            Some(Diagnostic::warning(span, message).with_hint(hint).with_related(*rule, "this rule starts with `I`"))
        })
    }
}
