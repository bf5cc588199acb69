//! A program that is free of errors.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use psm_eval::Loaded;
use psm_syntax::{Diagnostic, FileId, Sources};

use crate::disk::Disk;
use crate::messages::{Error, ErrorKind, Messages};
use crate::shared::Shared;

/// A checked file with its imports, as they were when it was loaded.
#[derive(Clone)]
pub struct Program(pub(crate) Arc<Parts>);

pub(crate) struct Parts {
    pub checked: psm_eval::Program,
    pub disk: Disk,
    pub shared: Arc<Shared>,
    pub warnings: Messages,
    pub advice: Vec<Diagnostic>,
    paths: Vec<Option<PathBuf>>,
}

impl Program {
    pub(crate) fn new(loaded: Loaded, disk: Disk, shared: Arc<Shared>) -> Result<Program, Error> {
        let Loaded { sources, diagnostics, advice, program, paths, .. } = loaded;
        let warnings = Messages::new(diagnostics, &sources);
        let Some(checked) = program else { return Err(ErrorKind::Load.with(warnings)) };
        Ok(Program(Parts { checked, disk, shared, warnings, advice, paths }.into()))
    }

    /// What the checker warned of.
    pub fn warnings(&self) -> &Messages {
        &self.0.warnings
    }

    /// The texts of the file, which comes first, and of its imports.
    pub fn sources(&self) -> &Sources {
        self.0.checked.sources()
    }

    /// Of those [`sources`](Self::sources) that are not part of `std`.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.paths.iter().flatten().map(PathBuf::as_path)
    }

    /// It knows every file that the program and its runs have read.
    pub fn disk(&self) -> &Disk {
        &self.0.disk
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Program").field(&self.sources().file(FileId::default()).name).finish()
    }
}
