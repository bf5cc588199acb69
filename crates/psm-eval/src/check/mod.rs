//! Turns syntax trees into a program: resolves every name, proves every type and binds every call.
//!
//! A mistake is reported and the check goes on with a value of unknown type, which fits anywhere.

mod angles;
mod arguments;
mod bindings;
mod branching;
mod builtin;
mod calls;
mod chain;
mod coerce;
mod columns;
mod declare;
mod each;
mod expression;
mod importable;
mod integers;
mod names;
mod needs;
mod operations;
mod operators;
mod other_spellings;
mod own_operations;
mod points;
mod rules;
mod scope;
mod selectors;
mod sequence;
mod shadowing;
mod stages;
mod statement;
mod successor;
mod unreachable;
mod variables;

use std::path::PathBuf;

use psm_model::{Files, Query, Symbol};
use psm_syntax::{Diagnostic, Sources, Span, StageKind, ast};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::imports::{Module, folder_of};
use crate::index::Index;
use crate::machine::Program;
use crate::machine::ir::Expr;
use crate::types::Type;
use importable::Importable;
use integers::Wholeness;
use own_operations::Verdict;
use scope::{Context, Variable};
use shadowing::AttributeUse;

const MAX_DIAGNOSTICS: usize = 100;
/// Those that a file from PSML is likely to name.
const JAVA_CLASSES: [&str; 20] = [
    "ArrayList",
    "Arrays",
    "Boolean",
    "Collections",
    "Color",
    "Double",
    "File",
    "Float",
    "HashMap",
    "Integer",
    "List",
    "Long",
    "Map",
    "Object",
    "Random",
    "Set",
    "String",
    "StringBuilder",
    "System",
    "Vector",
];

pub struct Checked {
    /// Fit to run only if no diagnostic is an error.
    pub program: Program,
    pub diagnostics: Vec<Diagnostic>,
    pub advice: Vec<Diagnostic>,
    pub index: Index,
}

struct Checker<'m> {
    modules: &'m [Module],
    importable: Importable<'m>,
    program: Program,
    diagnostics: Vec<Diagnostic>,
    advice: Vec<Diagnostic>,
    error_count: usize,
    index: Index,
    grammars: Vec<Grammar<'m>>,
    /// For each function of the program: its source, unless it is a script's `main`, and its definition.
    written: Vec<(Option<&'m ast::Function>, usize)>,
    context: Context<'m>,
    /// Checked last, when the names of all nodes are known. Each with whether it asks for instances.
    queries: Vec<(Query, bool, Span)>,
    /// The names of arguments, each with where its parameter is declared.
    named_arguments: Vec<(Span, Span)>,
    /// Whole numbers that no int holds, until they are found to be written for a double.
    rounded_literals: FxHashSet<Span>,
    /// Those in the arguments of the open `where`s and `sortBy`s.
    attribute_uses: Vec<AttributeUse>,
    /// By the operation's position among the functions.
    verdicts: FxHashMap<usize, Verdict>,
    /// How often an operation was not written out, for a mistake that is already reported.
    passed_over: usize,
    /// The length of all the operations that were written out.
    written_out: usize,
    /// Of the expressions and chains being checked. Operations that are written out nest deeper than the text does.
    nesting: usize,
}

/// The names at the top of one file.
#[derive(Default)]
struct Grammar<'m> {
    definition: usize,
    variables: FxHashMap<&'m str, Variable>,
    functions: FxHashMap<&'m str, Vec<usize>>,
    /// They are declared as functions are, and never called.
    operations: FxHashMap<&'m str, Vec<usize>>,
    /// Each with its unit, if that was found, and its definition.
    imports: FxHashMap<&'m str, (Option<usize>, usize)>,
    /// `before`, the stages and `after`, each with its definition.
    stages: FxHashMap<(StageKind, &'m str), usize>,
    /// The `main` made of a script's loose statements.
    script: Option<usize>,
}

struct Typed {
    expr: Expr,
    ty: Type,
    wholeness: Wholeness,
}

impl Typed {
    const UNKNOWN: Typed = Typed { expr: Expr::Number(0.0), ty: Type::UNKNOWN, wholeness: Wholeness::Unknown };

    fn new(expr: Expr, ty: Type) -> Typed {
        Typed { expr, ty, wholeness: if ty == Type::INT { Wholeness::Int } else { Wholeness::Unknown } }
    }
}

pub fn check(sources: &Sources, modules: &[Module], files: &dyn Files, libraries: &[PathBuf]) -> Checked {
    let folders = modules.iter().map(|module| folder_of(&module.path).into()).collect();
    let mut checker = Checker {
        modules,
        importable: Importable::new(files, libraries, modules),
        program: Program { sources: sources.clone(), folders, ..Program::default() },
        diagnostics: Vec::new(),
        advice: Vec::new(),
        error_count: 0,
        index: Index::default(),
        grammars: Vec::new(),
        written: Vec::new(),
        context: Context::default(),
        queries: Vec::new(),
        named_arguments: Vec::new(),
        rounded_literals: FxHashSet::default(),
        attribute_uses: Vec::new(),
        verdicts: FxHashMap::default(),
        passed_over: 0,
        written_out: 0,
        nesting: 0,
    };
    (0..modules.len()).for_each(|unit| checker.declare_unit(unit));
    (0..modules.len()).for_each(|unit| checker.declare_members(unit));
    // An import comes after its importer, which needs the types of its `var`s.
    (0..modules.len()).rev().for_each(|unit| checker.setup(unit));
    (0..checker.written.len()).for_each(|function| checker.function_body(function));
    checker.choose_start();
    checker.finish_stages();
    checker.report_rounded_literals();
    for (query, wants_instances, span) in std::mem::take(&mut checker.queries).into_iter().take(10_000) {
        if checker.error_count == 0
            && !checker.is_full()
            && let Some(warning) = checker.program.query_warning(&query, wants_instances, Some(span))
        {
            checker.report(warning);
        }
    }
    let by_place: FxHashMap<_, _> = checker.index.definitions.iter().map(|one| one.span).zip(0..).collect();
    for (argument, parameter) in std::mem::take(&mut checker.named_arguments) {
        by_place.get(&parameter).into_iter().for_each(|&definition| checker.refer(argument, definition));
    }
    checker.diagnostics.sort_by_key(|diagnostic| diagnostic.span.map(|span| (span.file, span.start)));
    Checked { program: checker.program, diagnostics: checker.diagnostics, advice: checker.advice, index: checker.index }
}

impl Checker<'_> {
    fn report(&mut self, diagnostic: Diagnostic) {
        self.error_count += usize::from(diagnostic.is_error());
        let has_room = if diagnostic.is_error() { self.error_count <= MAX_DIAGNOSTICS } else { !self.is_full() };
        // An operation is checked again wherever it is written out.
        if has_room && !self.diagnostics.contains(&diagnostic) {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Rises with each mistake that is met, also one that was reported before.
    fn faults(&self) -> usize {
        self.error_count + self.passed_over
    }

    fn deeper<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.nesting += 1;
        let result = check(self);
        self.nesting -= 1;
        result
    }

    /// Reports a mistake in place of a value.
    fn refuse(&mut self, diagnostic: Diagnostic) -> Typed {
        self.report(diagnostic);
        Typed::UNKNOWN
    }

    fn is_full(&self) -> bool {
        self.diagnostics.len() >= MAX_DIAGNOSTICS
    }

    /// An error for a name that is not known, with the nearest of those that are.
    fn unknown(&self, name: &ast::Name, message: String, known: impl FnOnce() -> Vec<String>) -> Diagnostic {
        if JAVA_CLASSES.contains(&name.text.as_str()) {
            return Diagnostic::error(name.span, format!("{message}; Java's class library is not part of psm"))
                .with_hint("`psm doc` lists what is built in");
        }
        let mut known = if self.error_count < MAX_DIAGNOSTICS { known() } else { Vec::new() };
        known.sort_unstable();
        Diagnostic::error(name.span, message).suggesting(&name.text, known.iter().map(String::as_str))
    }

    /// The same for a name that could be a grammar's, and so may only lack its import.
    fn unknown_or_unimported(
        &self,
        name: &ast::Name,
        message: String,
        known: impl FnOnce() -> Vec<String>,
    ) -> Diagnostic {
        let import = (self.error_count < MAX_DIAGNOSTICS).then(|| self.importable.hint(self.context.unit, &name.text));
        let error = self.unknown(name, message.clone(), known);
        match (import.flatten(), error.hint.as_ref().filter(|_| error.message == message)) {
            (Some(import), Some(nearest)) => {
                Diagnostic::error(name.span, message).with_hint(format!("{import}, or {nearest}"))
            }
            (Some(import), None) => Diagnostic::error(name.span, message).with_hint(import),
            (None, _) => error,
        }
    }

    /// Notes a name that nodes can have, and gives it a number for where it is written.
    fn node_name(&mut self, name: &str, span: Span, starts_with_creation: bool) -> (Symbol, u32) {
        self.program.node_names.entry(name.into()).or_default().push((span, starts_with_creation));
        self.program.origins.push(span);
        (self.program.names.intern(name), self.program.origins.len() as u32 - 1)
    }

    fn text(&self, span: Span) -> &str {
        self.program.sources.text(span)
    }
}
