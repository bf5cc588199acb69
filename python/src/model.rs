//! Asking about a model, and writing it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use psm_cli::Flags;
use psm_import::FileMap;
use psm_lang::model::AttributeValue;
use psm_lang::{Derivation, Engine, Output, OutputOptions, tools};
use pyo3::prelude::*;
use rustc_hash::FxHashSet;

use crate::meshes::{self, Mesh};
use crate::messages::{self, Failure, Message};
use crate::worker::{Deep, interruptible, to_the_end};
use crate::{elements, json};

#[pyclass(frozen, module = "psm._native")]
pub struct Model {
    derivation: Deep<Derivation>,
    engine: Engine,
}

impl Model {
    pub fn new(derivation: Derivation, engine: Engine) -> Model {
        Model { derivation: Deep::new(derivation), engine }
    }

    fn ask<T: Send + 'static>(
        &self,
        py: Python,
        question: impl FnOnce(&Derivation) -> Result<T, Failure> + Send + 'static,
    ) -> PyResult<T> {
        let derivation = self.derivation.clone();
        interruptible(py, &self.engine, move |_| question(&derivation))
    }
}

#[pymethods]
impl Model {
    fn terminal_count(&self) -> usize {
        self.derivation.terminals().len()
    }

    fn params(&self, py: Python) -> PyResult<String> {
        self.ask(py, |derivation| Ok(json::params(derivation.program(), derivation.params())))
    }

    /// The quantities that need no element to be measured.
    fn summary(&self, py: Python) -> PyResult<String> {
        self.ask(py, |derivation| Ok(psm_formats::summary_json(&derivation.summary()).to_string()))
    }

    fn quantities(&self, py: Python) -> PyResult<String> {
        self.ask(py, |derivation| Ok(psm_formats::quantities_json(&derivation.quantities()?).to_string()))
    }

    /// A row of JSON for each.
    fn elements(&self, py: Python) -> PyResult<Vec<String>> {
        self.ask(py, elements::rows)
    }

    /// The names of the attributes that hold text somewhere. In a CSV, nothing tells `"007"` from 7.
    fn text_attributes(&self, py: Python) -> PyResult<BTreeSet<String>> {
        self.ask(py, |derivation| {
            let mut styles = FxHashSet::default();
            let unlike = derivation.terminals().filter(|terminal| styles.insert(terminal.style()));
            let attributes = unlike.flat_map(|terminal| terminal.exported_attributes());
            let texts = attributes.filter(|(_, value)| matches!(value, AttributeValue::Text(_)));
            Ok(texts.map(|(name, _)| name.into()).collect())
        })
    }

    /// Whether a `.geojson` without a `crs` has longitude and latitude, rather than lengths.
    fn is_in_degrees(&self) -> bool {
        let options = OutputOptions::new();
        let map = FileMap::of_file(tools::export_spec(&self.derivation, &options).georeference);
        map.anchor().is_some() && map.point(Default::default()).abs().max_element() <= 360.0
    }

    /// With the warning about its query, if there is one.
    fn select(&self, py: Python, query: String) -> PyResult<(Model, Vec<Message>)> {
        let engine = self.engine.clone();
        self.ask(py, move |whole| {
            let part = whole.select(&query)?;
            let warnings = messages::each(&part.messages()).split_off(whole.messages().diagnostics().len());
            Ok((Model::new(part, engine), warnings))
        })
    }

    fn meshes(&self, py: Python, flags: Vec<String>, is_z_up: bool) -> PyResult<Vec<Mesh>> {
        self.ask(py, move |derivation| meshes::of(derivation, &Flags::parse(&flags)?.output_options(), is_z_up))
    }

    fn save(&self, py: Python, paths: Vec<PathBuf>, flags: Vec<String>) -> PyResult<Vec<Message>> {
        to_the_end(py, &self.engine, || {
            let options = Flags::parse(&flags)?.output_options();
            let output = |path: &PathBuf| {
                let output = Output::new(path).options(options.clone());
                let is_page = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("html"));
                if is_page { output.format(psm_view::page_format()) } else { output }
            };
            Ok(messages::each(&self.derivation.write_all(paths.iter().map(output))?))
        })
    }
}
