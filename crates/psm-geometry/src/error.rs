//! Why a geometric operation was refused.

/// A refusal in a designer's words. The caller adds the place in the source.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub message: String,
    pub hint: Option<String>,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Error { message: message.into(), hint: None }
    }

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
