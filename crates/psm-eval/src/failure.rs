//! What stops a run.

use std::sync::Arc;

use psm_syntax::{Diagnostic, Span};

pub type Result<T, E = Failure> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Mistake,
    /// Only ever raised on the left of a `??`, which catches it.
    MissingAttribute,
    TooDeep,
    TooManyShapes,
    OutOfMemory,
    Cancelled,
}

/// One word wide, so that results stay small.
#[derive(Debug)]
pub struct Failure(pub Box<Details>);

#[derive(Debug)]
pub struct Details {
    pub cause: Cause,
    pub diagnostic: Diagnostic,
    /// The functions that it has left so far, innermost first.
    pub functions: Vec<Arc<str>>,
    /// Whether the chain of rules has been filled in.
    pub is_traced: bool,
    /// Whether it belongs at the call that is being run.
    pub blames_caller: bool,
    /// Text that stood where something else belongs. It may have come from a table.
    pub stray_text: Option<Arc<str>>,
}

impl Failure {
    /// The machine adds the place of the call that it passes through first.
    #[cold]
    pub fn new(message: impl Into<String>) -> Failure {
        Diagnostic::error(None, message).into()
    }

    pub fn cancelled() -> Failure {
        Failure::new("the run was cancelled").because(Cause::Cancelled)
    }

    #[cold]
    pub fn hint(mut self, hint: impl Into<String>) -> Failure {
        self.0.diagnostic.hint = Some(hint.into());
        self
    }

    #[cold]
    pub fn at(mut self, span: Span) -> Failure {
        self.0.diagnostic.span.get_or_insert(span);
        self
    }

    #[cold]
    pub fn because(mut self, cause: Cause) -> Failure {
        self.0.cause = cause;
        self
    }

    #[cold]
    pub fn blaming_caller(mut self) -> Failure {
        self.0.blames_caller = true;
        self
    }

    /// Shows it at the call that led to it, and its own place beside that.
    #[cold]
    pub fn moved_to(mut self, call: Span) -> Failure {
        let note = if std::mem::take(&mut self.0.blames_caller) { "declared here" } else { "it arose here" };
        let diagnostic = &mut self.0.diagnostic;
        diagnostic.related.extend(diagnostic.span.replace(call).map(|own| (own, note.into())));
        self
    }

    #[cold]
    pub fn suggesting<'a>(mut self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Failure {
        self.0.diagnostic = self.0.diagnostic.suggesting(name, known);
        self
    }
}

impl From<Diagnostic> for Failure {
    #[cold]
    fn from(diagnostic: Diagnostic) -> Failure {
        Failure(Box::new(Details {
            cause: Cause::Mistake,
            diagnostic,
            functions: Vec::new(),
            is_traced: false,
            blames_caller: false,
            stray_text: None,
        }))
    }
}

impl From<psm_geometry::Error> for Failure {
    #[cold]
    fn from(error: psm_geometry::Error) -> Failure {
        Diagnostic { hint: error.hint, ..Diagnostic::error(None, error.message) }.into()
    }
}

pub trait Located<T> {
    fn at(self, span: Span) -> Result<T>;
}

impl<T, E: Into<Failure>> Located<T> for std::result::Result<T, E> {
    #[inline]
    fn at(self, span: Span) -> Result<T> {
        self.map_err(|error| error.into().at(span))
    }
}

/// "a, b or c", with no more names than anyone would read.
pub fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>, last_word: &str) -> String {
    const MOST: usize = 30;
    let mut names: Vec<String> = names.into_iter().take(MOST + 1).map(|name| name.as_ref().to_owned()).collect();
    if names.len() > MOST {
        names[MOST] = "more".into();
    }
    match names.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} {last_word} {last}", others.join(", ")),
        None => "none".into(),
    }
}

/// "1 size", "3 sizes".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
