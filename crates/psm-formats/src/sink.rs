//! Where a writer puts its files.

use std::io::{self, Cursor, Read, Seek, Write};
use std::path::PathBuf;

/// Receives an output and the files that go beside it.
pub trait Sink {
    /// Starts a file in the output's folder, and ends the one before. Writes to it are buffered.
    fn create(&mut self, name: &str) -> io::Result<&mut dyn Write>;

    /// Hears what the output could not hold as it is in the model. The message starts with the file's name.
    fn warn(&mut self, _message: String) {}

    /// Starts an output that is a folder, whose files are then named `name/file`. It replaces an earlier one only if
    /// all that is in there is a file whose name `is_own`.
    fn create_folder(&mut self, _name: &str, _is_own: fn(&str) -> bool) -> io::Result<()> {
        Ok(())
    }

    /// As [`create`](Self::create), for SQLite, which opens its files itself. A sink that is no disk does nothing.
    fn create_at_path(&mut self, _name: &str) -> io::Result<Option<PathBuf>> {
        Ok(None)
    }

    /// Room for what cannot be written yet. It is gone when it is dropped.
    fn scratch(&mut self) -> io::Result<Box<dyn Scratch>> {
        Ok(Box::new(Cursor::new(Vec::new())))
    }
}

/// A sink whose last file can be gone on with later.
pub trait OpenSink: Sink {
    /// What [`Sink::create`] gave last.
    fn resume(&mut self) -> io::Result<&mut dyn Write>;
}

/// A file without a name, or its like.
pub trait Scratch: Read + Write + Seek + Send {}

impl<T: Read + Write + Seek + Send> Scratch for T {}
