//! A finished run, and what can be asked of it.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use psm_eval::{Outcome, ParamState, Status};
use psm_import::Fingerprints;
use psm_model::{Elements, Model, Quantities, Query, Summary, Terminal, TerminalId};
use psm_syntax::Diagnostic;

use crate::messages::{Error, ErrorKind, Messages};
use crate::program::Program;
use crate::transcript::Transcript;

/// The model that a run has made, or a part of it, with all that the run had to say.
#[derive(Clone)]
pub struct Derivation {
    pub(crate) run: Arc<Run>,
    pub(crate) terminals: Arc<Vec<TerminalId>>,
    is_selection: bool,
    /// About the queries of `select`.
    pub(crate) query_warnings: Vec<Diagnostic>,
}

pub(crate) struct Run {
    pub program: Program,
    pub outcome: Outcome,
    pub transcript: Transcript,
    pub fingerprints: Fingerprints,
    pub segments: u32,
}

impl Derivation {
    pub(crate) fn new(run: Run, selected: Option<Vec<TerminalId>>) -> Derivation {
        let is_selection = selected.is_some();
        let terminals = selected.unwrap_or_else(|| run.outcome.model.terminal_ids()).into();
        Derivation { run: run.into(), terminals, is_selection, query_warnings: Vec::new() }
    }

    /// Counts, volumes and areas by label and by material, the bounds, and the program's reports.
    pub fn summary(&self) -> Summary {
        self.install(|| Summary::new(self.model(), &self.terminals))
    }

    /// The [`summary`](Self::summary), with the elements by kind and type, and the program's schedules.
    pub fn quantities(&self) -> Result<Quantities, Error> {
        let count = || Quantities::new(self.model(), &self.terminals, self.run.segments);
        let counted = self.install(|| psm_geometry::memory::guard(count)).and_then(|counted| counted);
        counted.map_err(unmeasurable)
    }

    /// The walls, windows and rooms that its terminals are parts of, with their storeys and buildings.
    pub fn elements(&self) -> Elements<'_> {
        Elements::new(self.model(), &self.terminals, self.run.segments)
    }

    /// The part that `terminals(query)` would find in a program. The model is shared, not copied.
    ///
    /// A name that no rule or label has is warned of, in its [`messages`](Self::messages) and when it is written.
    pub fn select(&self, query: &str) -> Result<Derivation, Error> {
        let query = Query::parse(query).map_err(|cause| ErrorKind::Options.saying(cause))?;
        let mut found = self.install(|| query.terminals(self.model(), None));
        if self.is_selection {
            found.retain(|id| self.terminals.binary_search(id).is_ok());
        }
        let mut query_warnings = self.query_warnings.clone();
        query_warnings.extend(self.program().0.checked.query_warning(&query, false, None));
        Ok(Derivation { run: self.run.clone(), terminals: found.into(), is_selection: true, query_warnings })
    }

    /// Whether a query has narrowed it.
    pub fn is_selection(&self) -> bool {
        self.is_selection
    }

    /// The solids, voids and sheets that are measured and written, in the order of their derivation.
    pub fn terminals(&self) -> impl ExactSizeIterator<Item = Terminal<'_>> {
        self.terminals.iter().map(|&id| self.model().terminal(id))
    }

    /// The whole tree, also of a selection. It is empty unless the run [has a model](Self::has_model).
    pub fn model(&self) -> &Model {
        &self.run.outcome.model
    }

    /// Whether the run has ended well, on at least one site. Only an [`attempt`](Program::attempt) can say no.
    pub fn has_model(&self) -> bool {
        matches!(self.run.outcome.status, Status::Done | Status::SomeSitesFailed)
    }

    /// Whether its host has stopped it.
    pub fn was_cancelled(&self) -> bool {
        self.run.outcome.status == Status::Cancelled
    }

    /// The run's own warnings and errors, and those about a selection.
    pub fn messages(&self) -> Messages {
        Messages::new([&self.run.outcome.diagnostics[..], &self.query_warnings].concat(), &self.run.outcome.sources)
    }

    /// For whoever is editing the program: the checker's warnings, its advice on what does no harm, such as an unused
    /// rule, and then the run's messages.
    pub fn remarks(&self) -> Messages {
        let (program, own) = (&self.program().0, self.messages());
        Messages::new([program.warnings.diagnostics(), &program.advice, own.diagnostics()].concat(), own.sources())
    }

    /// The params that the run got to, with their values and ranges. With several sites, as on the first.
    pub fn params(&self) -> &[ParamState] {
        &self.run.outcome.params
    }

    /// The start of what it printed.
    pub fn transcript(&self) -> &Transcript {
        &self.run.transcript
    }

    /// What was run.
    pub fn program(&self) -> &Program {
        &self.run.program
    }

    /// The files that this run has read, each with its [fingerprint](crate::tools::fingerprint). One that it looked for
    /// in vain has none.
    pub fn files_read(&self) -> impl Iterator<Item = (&Path, Option<u64>)> {
        self.run.fingerprints.iter().map(|(path, found)| (path.as_path(), *found))
    }

    pub(crate) fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.program().0.shared.install(work)
    }
}

pub(crate) fn unmeasurable(cause: psm_geometry::Error) -> Error {
    ErrorKind::Run.saying(format!("the elements cannot be measured: {cause}"))
}

impl fmt::Debug for Derivation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut out = out.debug_struct("Derivation");
        out.field("program", self.program()).field("status", &self.run.outcome.status);
        out.field("terminals", &self.terminals.len()).finish_non_exhaustive()
    }
}
