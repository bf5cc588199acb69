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

/// Why a program could not be loaded, run or written.
#[derive(Clone)]
pub struct Error(pub(crate) Messages);

impl Error {
    pub(crate) fn unplaced(message: impl Into<String>) -> Error {
        Error::of(Diagnostic::error(None, message), &Sources::default())
    }

    pub(crate) fn of(diagnostic: Diagnostic, sources: &Sources) -> Error {
        Error(Messages::new(vec![diagnostic], sources))
    }

    /// The first error in one sentence, without its place.
    pub fn message(&self) -> &str {
        self.0.first_error().map_or("", |error| &error.message)
    }

    /// All the errors, and the warnings that came with them.
    pub fn messages(&self) -> &Messages {
        &self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// The same text, since this is what `unwrap` shows, and a `main` that fails.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{self}")
    }
}

impl std::error::Error for Error {}
