//! Errors and warnings on their way to Python.

use std::any::Any;

use psm_lang::{Diagnostic, Messages, Sources};
use pyo3::prelude::*;

pyo3::import_exception!(psm._messages, Error);

/// Its text as the command shows it, and the file, line and column that it points to.
pub type Message = (String, Option<String>, Option<usize>, Option<usize>);

pub fn message(diagnostic: &Diagnostic, sources: &Sources) -> Message {
    let file = diagnostic.span.map(|span| sources.file(span.file).name.clone());
    let (line, column) = diagnostic.span.map(|span| sources.line_and_column(span)).unzip();
    (diagnostic.render(sources, false).trim_end().into(), file, line, column)
}

pub fn each(messages: &Messages) -> Vec<Message> {
    messages.diagnostics().iter().map(|diagnostic| message(diagnostic, messages.sources())).collect()
}

/// Becomes a `psm.Error`.
pub struct Failure(Message);

impl Failure {
    pub fn saying(text: impl Into<String>) -> Failure {
        Diagnostic::error(None, text).into()
    }

    /// All of them, at the place of the first error.
    pub fn of(messages: &Messages) -> Failure {
        let (_, file, line, column) =
            messages.first_error().map(|first| message(first, messages.sources())).unwrap_or_default();
        Failure((messages.to_string(), file, line, column))
    }

    pub fn of_panic(panic: &(dyn Any + Send)) -> Failure {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Failure::saying(format!("psm has failed within itself: {}", text.unwrap_or_default()))
    }
}

impl From<Diagnostic> for Failure {
    fn from(unplaced: Diagnostic) -> Failure {
        Failure(message(&unplaced, &Sources::default()))
    }
}

impl From<psm_lang::Error> for Failure {
    fn from(error: psm_lang::Error) -> Failure {
        Failure::of(error.messages())
    }
}

impl From<psm_geometry::Error> for Failure {
    fn from(error: psm_geometry::Error) -> Failure {
        Diagnostic { hint: error.hint.clone(), ..Diagnostic::error(None, error.message.clone()) }.into()
    }
}

impl From<String> for Failure {
    fn from(text: String) -> Failure {
        Failure::saying(text)
    }
}

impl From<Failure> for PyErr {
    fn from(Failure(message): Failure) -> PyErr {
        Error::new_err(message)
    }
}
