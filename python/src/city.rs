//! The shares of a city.

use std::path::PathBuf;
use std::sync::Arc;

use psm_cli::Flags;
use psm_lang::{Engine, Output, Shares, Sharing, tools};
use pyo3::prelude::*;

use crate::messages::{self, Failure, Message};
use crate::program::Program;
use crate::worker::{Deep, interruptible, to_the_end};

#[pyclass(frozen, module = "psm._native")]
pub struct City {
    shares: Deep<Arc<Shares>>,
    engine: Engine,
    #[pyo3(get)]
    count: usize,
}

#[pymethods]
impl City {
    /// `sharing` is the folder, the margin and the most sites in a share.
    #[new]
    fn new(
        py: Python,
        program: &Program,
        flags: Vec<String>,
        params: Vec<(String, String)>,
        paths: Vec<PathBuf>,
        sharing: (PathBuf, f64, Option<usize>),
    ) -> PyResult<City> {
        let (loaded, engine, (folder, margin, size)) = (program.loaded.clone(), program.engine.clone(), sharing);
        interruptible(py, &program.engine, move |_| {
            params.iter().try_for_each(|(name, _)| tools::checked(&loaded).check_param(name))?;
            let flags = Flags::parse(&flags)?;
            let outputs = paths.iter().map(|path| Output::new(path).options(flags.output_options()));
            let sharing = Sharing::new(folder).margin(margin).sites_per_share(size);
            let shares = loaded.shares(&tools::with_defines(flags.options(), params), outputs, sharing)?;
            Ok(City { count: shares.count(), shares: Deep::new(shares.into()), engine })
        })
    }

    /// It fails if there is no use in deriving them, since an output cannot be written.
    fn pending(&self, py: Python) -> PyResult<Vec<usize>> {
        to_the_end(py, &self.engine, || Ok(self.shares.check_outputs().map(|()| self.shares.pending())?))
    }

    fn derive(&self, py: Python, number: usize) -> PyResult<()> {
        let shares = self.shares.clone();
        interruptible(py, &self.engine, move |caller| Ok(shares.derive(number, caller)?))
    }

    /// Writes the outputs. Gives the quantities as JSON, and the warnings with the errors of sites that were skipped.
    fn join(&self, py: Python, skip_failed_sites: bool) -> PyResult<(String, Vec<Message>)> {
        let shares = self.shares.clone();
        let mut export = interruptible(py, &self.engine, move |caller| Ok(shares.join(caller)?))?;
        to_the_end(py, &self.engine, move || {
            if export.failure().is_some() && !(skip_failed_sites && export.has_model()) {
                return Err(Failure::of(&export.messages()));
            }
            let quantities = psm_formats::quantities_json(&export.quantities()?).to_string();
            Ok((quantities, [export.messages(), export.finish()?].iter().flat_map(messages::each).collect()))
        })
    }
}
