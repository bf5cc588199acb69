//! The runs of a sweep.

use std::collections::BTreeMap;
use std::sync::Arc;

use psm_cli::{Flags, SweepRows};
use psm_lang::{Derivation, Engine, Host, tools};
use pyo3::prelude::*;

use crate::messages::{Message, message};
use crate::program::Program;
use crate::worker::{Caller, Deep, interruptible};

type Cells = BTreeMap<String, String>;

#[pyclass(frozen, module = "psm._native")]
pub struct Sweep {
    rows: Deep<Arc<SweepRows>>,
    engine: Engine,
    #[pyo3(get)]
    count: usize,
}

#[pymethods]
impl Sweep {
    #[new]
    fn new(
        py: Python,
        program: &Program,
        flags: Vec<String>,
        params: Vec<(String, Vec<String>)>,
        seeds: Option<Vec<u64>>,
    ) -> PyResult<Sweep> {
        let (loaded, engine) = (program.loaded.clone(), program.engine.clone());
        interruptible(py, &program.engine, move |_| {
            params.iter().try_for_each(|(name, _)| tools::checked(&loaded).check_param(name))?;
            let rows = SweepRows::new(&loaded, Flags::parse(&flags)?, params, seeds)?;
            Ok(Sweep { count: rows.count()?, rows: Deep::new(rows.into()), engine })
        })
    }

    /// The cells of these runs, and the first warning at each place.
    fn derive(&self, py: Python, start: usize, stop: usize) -> PyResult<(Vec<Cells>, Vec<Message>)> {
        let rows = self.rows.clone();
        interruptible(py, &self.engine, move |caller| {
            let (mut places, mut warnings) = (Vec::new(), Vec::new());
            let note_warnings = |derivation: &Derivation| {
                let messages = derivation.messages();
                for warning in messages.diagnostics().iter().filter(|one| !one.is_error()) {
                    if !places.contains(&warning.span) {
                        places.push(warning.span);
                        warnings.push(message(warning, messages.sources()));
                    }
                }
            };
            Ok((rows.derive(start..stop, &Silent(caller), note_warnings)?, warnings))
        })
    }

    fn to_csv(&self, py: Python, cells: Vec<Cells>) -> PyResult<Vec<u8>> {
        let rows = self.rows.clone();
        interruptible(py, &self.engine, move |_| Ok(rows.to_csv(cells)?))
    }
}

/// A row has no room for prints.
struct Silent<'a>(&'a Caller);

impl Host for Silent<'_> {
    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}
