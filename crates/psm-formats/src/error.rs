//! Why a file could not be read or written.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// In a designer's words. The caller names the file.
    #[error("{0}")]
    Content(String),
}

pub type Result<T> = std::result::Result<T, Error>;

impl From<psm_geometry::Error> for Error {
    fn from(error: psm_geometry::Error) -> Self {
        Error::Content(error.message)
    }
}
