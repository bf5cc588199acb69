//! A program that is free of errors.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use psm_eval::{Loaded, ParamState};
use psm_model::AttributeValue;
use psm_syntax::{Diagnostic, FileId, Sources, Span};

use crate::disk::Disk;
use crate::messages::{Error, Messages};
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
        let Some(checked) = program else { return Err(Error(warnings)) };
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

    /// Where the rule, method or label behind a node is written, for a number from [`psm_model::Model::source`].
    pub fn origin(&self, source: u32) -> Option<Span> {
        self.0.checked.origin(source)
    }

    /// Refuses a name that is not one of its params, and suggests one that is.
    pub fn check_param(&self, name: &str) -> Result<(), Error> {
        self.0.checked.check_param(name).map_err(|error| Error::of(error, self.sources()))
    }

    /// The value that [`Options::define`](crate::Options::define) would give a param, or why a run would refuse it.
    ///
    /// Its range and options may depend on other params, so they are taken from the `known` params of an earlier
    /// run, if it is among them. A size such as `25%` is accepted, but has no value to give.
    pub fn check_define(&self, name: &str, text: &str, known: &[ParamState]) -> Result<Option<AttributeValue>, Error> {
        self.0.checked.check_define(name, text, known).map_err(Error::unplaced)
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Program").field(&self.sources().file(FileId::default()).name).finish()
    }
}
