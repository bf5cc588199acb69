//! Writing a model.

use std::fmt::Display;
use std::path::Path;

use psm_formats::Sink;
use psm_syntax::{Diagnostic, Sources};

use crate::derivation::Derivation;
use crate::disk::Staging;
use crate::messages::{Error, Messages};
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
                let path = output.path();
                staging.folder = path.parent().unwrap_or(path).into();
                let written = output.write(self, &mut staging).and_then(|()| Ok(staging.close()?));
                written.map_err(|cause| unwritable(path, cause))?;
            }
            if let Some(input) = staging.targets().find(|path| self.program().disk().has_read(path)) {
                let input = input.display();
                return Err(Error::unplaced(format!("{input} is an input of this run; give the output another name")));
            }
            let warnings = staging.warnings.drain(..).map(|text| Diagnostic::warning(None, text)).collect();
            staging.commit().map_err(|(path, cause)| unwritable(&path, cause))?;
            Ok(Messages::new(warnings, &Sources::default()))
        })
    }

    /// Gives the files and the warnings to a sink, and leaves the disk alone.
    pub fn write_into(&self, output: impl Into<Output>, sink: &mut (dyn Sink + Send)) -> Result<(), Error> {
        let output = output.into();
        self.install(|| output.write(self, sink)).map_err(|cause| Error::unplaced(cause.to_string()))
    }
}

fn unwritable(path: &Path, cause: impl Display) -> Error {
    Error::unplaced(format!("cannot write {}: {cause}", path.display()))
}
