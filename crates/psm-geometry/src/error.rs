//! Why a geometric operation was refused.

/// A refusal in a designer's words. The caller adds the place in the source.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// What is wrong, as a clause without a capital or a full stop.
    pub message: String,
    /// What to try instead.
    pub hint: Option<String>,
}

/// The result of an operation that may be refused.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// With no hint.
    pub fn new(message: impl Into<String>) -> Self {
        Error { message: message.into(), hint: None }
    }

    /// Replaces any earlier hint.
    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Error { hint: Some(hint.into()), ..self }
    }

    /// For a part that comes out with a negative volume, which the rest of the solid had outweighed.
    #[cold]
    pub(crate) fn passes_through_itself(subject: &str) -> Self {
        Error::new(format!("{subject} passes through itself, so part of it is inside out"))
            .with_hint("look for a `modify` or a `sweep` that moves one face through another")
    }
}
