//! Errors and warnings, with the texts that they point into.

use std::fmt;

use psm_syntax::{Diagnostic, Sources};

/// Errors and warnings. They show as in the terminal, each with its lines of source.
#[derive(Clone, Debug, Default)]
pub struct Messages {
    diagnostics: Vec<Diagnostic>,
    sources: Sources,
}

impl Messages {
    pub(crate) fn new(diagnostics: Vec<Diagnostic>, sources: &Sources) -> Messages {
        Messages { diagnostics, sources: sources.clone() }
    }

    /// In the order in which they are shown.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The files that their places lie in.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// The name of the file that one of these points into, and its line and column there, counted from 1.
    pub fn place(&self, diagnostic: &Diagnostic) -> Option<(&str, usize, usize)> {
        let span = diagnostic.span.filter(|_| self.diagnostics.contains(diagnostic))?;
        let (line, column) = self.sources.line_and_column(span);
        Some((&self.sources.file(span.file).name, line, column))
    }

    /// Missing if all are warnings.
    pub fn first_error(&self) -> Option<&Diagnostic> {
        self.diagnostics.iter().find(|one| one.is_error())
    }
}

impl fmt::Display for Messages {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let texts = self.diagnostics.iter().map(|one| one.render(&self.sources, false).trim_end().to_owned());
        out.write_str(&texts.collect::<Vec<_>>().join("\n"))
    }
}

/// Which step has failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The program or one of its imports cannot be read, or has a mistake.
    Load,
    /// A param, a query or another option is wrong.
    Options,
    /// The run has met a mistake, a file that it cannot use, or a limit.
    Run,
    /// The host has stopped the run.
    Cancelled,
    /// An output could not be made or put in place.
    Write,
}

impl ErrorKind {
    pub(crate) fn saying(self, message: impl Into<String>) -> Error {
        self.with(Messages::new(vec![Diagnostic::error(None, message)], &Sources::default()))
    }

    pub(crate) fn with(self, messages: Messages) -> Error {
        Error { kind: self, messages }
    }
}

/// Why a program could not be loaded, run or written.
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    messages: Messages,
}

impl Error {
    pub(crate) fn cancelled() -> Error {
        ErrorKind::Cancelled.saying("the run was cancelled")
    }

    /// Which step has failed.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The first error in one sentence, without its place.
    pub fn message(&self) -> &str {
        self.messages.first_error().map_or("", |error| &error.message)
    }

    /// All the errors, and the warnings that came with them.
    pub fn messages(&self) -> &Messages {
        &self.messages
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.messages.fmt(out)
    }
}

/// The same text, since this is what `unwrap` shows, and a `main` that fails.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{self}")
    }
}

impl std::error::Error for Error {}
