//! Errors and warnings: what went wrong, where, and the likely fix.

use serde::{Deserialize, Serialize};

use crate::Span;

/// Whether a diagnostic stops the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Severity {
    /// The program is refused, or its run ends.
    Error,
    /// The run goes on.
    Warning,
}

/// A message about a program, from any stage. [`Diagnostic::render`] draws it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic {
    /// An error or a warning.
    pub severity: Severity,
    /// What is wrong, as a clause without a capital or a full stop.
    pub message: String,
    /// Missing only when no place in a source file is to blame.
    pub span: Option<Span>,
    /// The likely fix.
    pub hint: Option<String>,
    /// Other places that help to explain it, each with a few words.
    pub related: Vec<(Span, String)>,
    /// The rules and methods that led here, outermost first.
    pub trail: Vec<String>,
    /// How often it happened at this place.
    pub count: u64,
}

impl Diagnostic {
    /// With no hint, and a count of one.
    pub fn error(span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        Diagnostic {
            severity: Severity::Error,
            message: message.into(),
            span: span.into(),
            hint: None,
            related: Vec::new(),
            trail: Vec::new(),
            count: 1,
        }
    }

    /// As [`Diagnostic::error`].
    pub fn warning(span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        Diagnostic { severity: Severity::Warning, ..Self::error(span, message) }
    }

    /// Replaces any earlier hint.
    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Diagnostic { hint: Some(hint.into()), ..self }
    }

    /// Adds a place to those that it has.
    pub fn with_related(mut self, span: Span, note: impl Into<String>) -> Self {
        self.related.push((span, note.into()));
        self
    }

    /// Hints at the known name that `name` most resembles, if any does.
    pub fn suggesting<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest_name(name, known) {
            Some(nearest) => self.with_hint(format!("did you mean `{nearest}`?")),
            None => self,
        }
    }

    /// False for a warning.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// The known name that is a likely spelling of `name`; the first one on a tie.
pub fn nearest_name<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing costs the product of the lengths, and nobody misspells a name this long.
    const LONGEST: usize = 200;
    if name.len() > LONGEST {
        return None;
    }
    let lower = name.to_lowercase();
    let allowed = (name.chars().count() + 1) / 3;
    known
        .into_iter()
        .filter(|other| *other != name && other.len() <= LONGEST)
        .map(|other| (strsim::osa_distance(&lower, &other.to_lowercase()), other))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, other)| other)
}
