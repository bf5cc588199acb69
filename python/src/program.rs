//! Loading and running.

use std::path::{Path, PathBuf};

use psm_cli::Flags;
use psm_lang::{Disk, tools};
use pyo3::prelude::*;

use crate::json;
use crate::messages::{self, Failure, Message};
use crate::model::Model;
use crate::worker::{Deep, interruptible};

#[pyclass(frozen, module = "psm._native")]
pub struct Engine(psm_lang::Engine);

#[pymethods]
impl Engine {
    #[new]
    fn new(threads: usize) -> Engine {
        Engine(psm_lang::Engine::new().threads(threads))
    }

    /// `texts` stand in for the files at their paths.
    fn load(
        &self,
        py: Python,
        path: PathBuf,
        texts: Vec<(PathBuf, String)>,
        libraries: Vec<PathBuf>,
    ) -> PyResult<Program> {
        let engine = libraries.into_iter().fold(self.0.clone(), psm_lang::Engine::library);
        interruptible(py, &self.0, move |_| {
            Ok(Program { loaded: Deep::new(engine.load_from(&Disk::with_drafts(texts), path)?), engine })
        })
    }
}

#[pyclass(frozen, module = "psm._native")]
pub struct Program {
    pub loaded: Deep<psm_lang::Program>,
    pub engine: psm_lang::Engine,
}

#[pymethods]
impl Program {
    fn warnings(&self) -> Vec<Message> {
        messages::each(self.loaded.warnings())
    }

    /// The file and its imports, but for those of `std`.
    fn texts(&self) -> Vec<(&Path, &str)> {
        let text = |path: &Path| {
            let name = path.display().to_string();
            self.loaded.sources().iter().find(|(_, file)| file.name == name).map(|(_, file)| &*file.text)
        };
        self.loaded.paths().filter_map(|path| Some((path, text(path)?))).collect()
    }

    fn params(&self, py: Python) -> PyResult<String> {
        let program = self.loaded.clone();
        interruptible(py, &self.engine, move |_| {
            Ok(json::params(&program, &tools::checked(&program).declared_params()))
        })
    }

    /// With the run's warnings, and the errors of the sites that were skipped.
    fn run(
        &self,
        py: Python,
        flags: Vec<String>,
        params: Vec<(String, String)>,
        skip_failed_sites: bool,
    ) -> PyResult<(Model, Vec<Message>)> {
        let (program, engine) = (self.loaded.clone(), self.engine.clone());
        interruptible(py, &self.engine, move |caller| {
            let derivation = program.attempt(&tools::with_defines(Flags::parse(&flags)?.options(), params), caller);
            let messages = derivation.messages();
            if !derivation.has_model() || messages.first_error().is_some() && !skip_failed_sites {
                return Err(Failure::of(&messages));
            }
            Ok((Model::new(derivation, engine), messages::each(&messages)))
        })
    }
}
