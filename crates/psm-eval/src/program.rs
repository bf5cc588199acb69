//! A checked program, and how one is loaded.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use psm_model::{AttributeValue, Files, Names, Query};
use psm_syntax::{Diagnostic, FileId, Sources, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Function, RuleGroup, Unit};
use crate::{Index, builtins, check, defines, imports, on_pool};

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
    /// Whether the run starts in Java's `main(String[] args)`.
    pub(crate) has_java_start: bool,
    pub(crate) origins: Vec<Span>,
    pub(crate) memo_count: usize,
    /// Every name that a node can have, with where it is declared and whether that is a rule that starts with `I`.
    pub(crate) node_names: FxHashMap<Arc<str>, Vec<(Span, bool)>>,
    /// The files in which a string that could be a file's name is written.
    pub(crate) named_in: FxHashMap<Arc<str>, Vec<FileId>>,
    /// The calls whose query is written out, and so has had its warnings.
    pub(crate) checked_queries: FxHashSet<Span>,
    /// Each `@name` inside `where` or `sortBy` that may hide the current shape's own.
    pub(crate) bare_attributes: FxHashSet<Span>,
}

#[derive(Debug)]
pub struct Loaded {
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    /// Warnings for whoever is editing the program, about what does no harm in a run.
    pub advice: Vec<Diagnostic>,
    /// Missing if any diagnostic is an error.
    pub program: Option<Program>,
    /// As far as the text could be read, also if it has errors.
    pub index: Index,
    /// Of each of `sources`; missing for those of `std`.
    pub paths: Vec<Option<PathBuf>>,
}

/// A param of the file that was run, as that run found it.
#[derive(Clone, Debug, PartialEq)]
pub struct ParamState {
    pub name: String,
    pub type_name: String,
    pub doc: Option<String>,
    /// Missing for a type that `-D` cannot set.
    pub value: Option<AttributeValue>,
    pub range: Option<[f64; 2]>,
    pub options: Option<Vec<AttributeValue>>,
    /// Whether its default, its range or an option is written with `deg` or `rad`, or made from what is.
    pub is_angle: bool,
}

impl Loaded {
    /// The diagnostics, and then the advice.
    pub fn remarks(&self) -> Vec<Diagnostic> {
        [&self.diagnostics[..], &self.advice].concat()
    }
}

impl Program {
    /// Reads, parses and checks a file and all that it imports. `libraries` are the folders of `--lib`.
    pub fn load(files: &dyn Files, path: &Path, libraries: &[PathBuf]) -> Loaded {
        on_pool(|| {
            let (imports::Reading { sources, modules, mut diagnostics }, _) =
                rayon::join(|| imports::read(files, path, libraries), || LazyLock::force(&builtins::ALL));
            let paths = modules.iter().map(|module| (!module.is_standard).then(|| module.path.clone())).collect();
            let check::Checked { program, diagnostics: found, mut advice, index } =
                check::check(&sources, &modules, files, libraries);
            // What could not be read would make other names look unknown.
            if !diagnostics.iter().any(Diagnostic::is_error) {
                diagnostics.extend(found);
            }
            let program = (!diagnostics.iter().any(Diagnostic::is_error)).then_some(program);
            advice.retain(|_| program.is_some());
            Loaded { sources, diagnostics, advice, program, index, paths }
        })
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    pub(crate) fn is_standard(&self, span: Span) -> bool {
        self.units.get(span.file.0 as usize).is_some_and(|unit| unit.is_standard)
    }

    /// Where the rule, method or label behind a node is written, for a number from [`psm_model::Model::source`].
    pub fn origin(&self, source: u32) -> Option<Span> {
        self.origins.get(source as usize).copied()
    }

    /// Refuses a name that a run cannot set.
    pub fn check_param(&self, name: &str) -> Result<(), Diagnostic> {
        defines::slot(&self.units[0], name).map(drop)
    }

    /// The value that `-D name=text` would give a param, or else in a few words why a run would refuse it. Its range or
    /// options are taken from `states`, if it is among them. A value that no attribute can hold is missing.
    pub fn check_define(
        &self,
        name: &str,
        text: &str,
        states: &[ParamState],
    ) -> Result<Option<AttributeValue>, String> {
        defines::check(&self.units[0], name, text, states.iter().find(|state| state.name == name))
    }

    /// What is wrong with a query, if anything is, that would not stop it.
    pub fn query_warning(&self, query: &Query, wants_instances: bool, span: Option<Span>) -> Option<Diagnostic> {
        if let Some(name) = query.plain_names().find(|name| !self.node_names.contains_key(*name)) {
            let mut known: Vec<_> = self.node_names.keys().map(|name| &**name).collect();
            known.sort_unstable();
            let message = format!("no rule, method or label is named `{name}`, so the query finds nothing for it");
            return Some(Diagnostic::warning(span, message).suggesting(name, known));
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
