//! Writing a model.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use psm_formats::Sink;
use psm_syntax::Diagnostic;

use crate::derivation::Derivation;
use crate::disk::Staging;
use crate::messages::{Error, ErrorKind, Messages};
use crate::output::Output;

impl Derivation {
    /// Writes a file, and those that go with it, such as the `.mtl` of an `.obj`.
    ///
    /// It gives warnings about what the format could not hold. A file is replaced whole or not at all, and never one
    /// that the program or its runs have read.
    pub fn write(&self, output: impl Into<Output>) -> Result<Messages, Error> {
        self.write_all([output])
    }

    /// As [`write`](Self::write). If one of them cannot be written, no file changes.
    pub fn write_all(&self, outputs: impl IntoIterator<Item = impl Into<Output>>) -> Result<Messages, Error> {
        let outputs: Vec<Output> = outputs.into_iter().map(Into::into).collect();
        self.install(|| {
            let mut staging = Staging::default();
            for output in &outputs {
                let mut own = Staging::beside(output.path());
                let written = output.write(self, &mut own).and_then(|()| Ok(staging.append(own)?));
                written.map_err(|cause| unwritable(output.path(), cause))?;
            }
            self.commit(staging)
        })
    }

    /// Puts all files in place, and gives their warnings.
    pub(crate) fn commit(&self, mut staging: Staging) -> Result<Messages, Error> {
        if let Some(input) = staging.targets().find(|path| self.program().disk().has_read(path)) {
            let input = input.display();
            return Err(
                ErrorKind::Write.saying(format!("{input} is an input of this run; give the output another name"))
            );
        }
        let warnings = self.warnings(std::mem::take(&mut staging.warnings));
        staging.commit().map_err(|(path, cause)| unwritable(&path, cause))?;
        Ok(warnings)
    }

    /// Makes the bytes of a file, and leaves the disk alone. The name still gives the format. All the files of a `.tiles`
    /// folder are companions.
    pub fn write_to_memory(&self, output: impl Into<Output>) -> Result<InMemory, Error> {
        let (output, mut buffers) = (output.into(), Buffers::default());
        self.install(|| output.write(self, &mut buffers))
            .map_err(|cause| ErrorKind::Write.saying(cause.to_string()))?;
        let bytes = buffers.files.remove(&*output.name()).unwrap_or_default();
        Ok(InMemory { bytes, companions: buffers.files, warnings: self.warnings(buffers.warnings) })
    }

    fn warnings(&self, of_writers: Vec<String>) -> Messages {
        let of_writers = of_writers.into_iter().map(|text| Diagnostic::warning(None, text));
        Messages::new(self.query_warnings.iter().cloned().chain(of_writers).collect(), self.program().sources())
    }
}

/// What [`Derivation::write_to_memory`] has made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct InMemory {
    /// The file that was asked for.
    pub bytes: Vec<u8>,
    /// Those that belong beside it, by name, such as the `.mtl` of an `.obj`.
    pub companions: BTreeMap<String, Vec<u8>>,
    /// About what the format could not hold.
    pub warnings: Messages,
}

#[derive(Default)]
struct Buffers {
    files: BTreeMap<String, Vec<u8>>,
    warnings: Vec<String>,
}

impl Sink for Buffers {
    fn create(&mut self, name: &str) -> io::Result<&mut dyn Write> {
        Ok(self.files.entry(name.into()).or_default())
    }

    fn warn(&mut self, message: String) {
        self.warnings.push(message);
    }
}

pub(crate) fn unwritable(path: &Path, cause: impl Display) -> Error {
    ErrorKind::Write.saying(format!("cannot write {}: {cause}", path.display()))
}
