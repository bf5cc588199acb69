//! Where a writer puts its files.

use std::io::{self, Write};

/// Receives an output and the files that go beside it.
pub trait Sink {
    /// Starts a file in the output's folder, and ends the one before. Writes to it are buffered.
    fn create(&mut self, name: &str) -> io::Result<&mut dyn Write>;

    /// Hears what the output could not hold as it is in the model. The message starts with the file's name.
    fn warn(&mut self, _message: String) {}
}
