//! The error of all readers and writers.

/// Why a file could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file system refused.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// In a designer's words. The caller names the file.
    #[error("{0}")]
    Content(String),
}

/// What a reader or a writer gives.
pub type Result<T> = std::result::Result<T, Error>;

impl From<psm_geometry::Error> for Error {
    fn from(error: psm_geometry::Error) -> Self {
        Error::Content(error.message)
    }
}

impl Error {
    /// Turns a shortage of memory during `work` into an error.
    pub fn unless_out_of_memory<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
        let explained = |error: psm_geometry::Error| format!("{}; {}", error.message, error.hint.unwrap_or_default());
        psm_geometry::memory::guard(work).map_err(|error| Error::Content(explained(error)))?
    }
}
