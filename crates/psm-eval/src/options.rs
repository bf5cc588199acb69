//! What a run is given.

use std::path::{Path, PathBuf};

use psm_import::{SiteOptions, SiteUnits};
use psm_model::Files;
use psm_syntax::Diagnostic;

use crate::imports::unreadable;

/// The first options of a run. This type cannot grow; see [`Environment`](crate::Environment).
#[derive(Clone, Debug, PartialEq)]
pub struct RunOptions {
    /// Without one, that of the program's `defaultSeed`, or else 0.
    pub seed: Option<u64>,
    /// The names and values of `-D`, as written.
    pub defines: Vec<(String, String)>,
    /// Without one, the run starts on the unit cube.
    pub site: Option<SiteSource>,
    /// For the site file, and for those that the program loads.
    pub site_units: Option<SiteUnits>,
    /// Facets per full turn.
    pub segments: u32,
    /// For all sites together.
    pub max_shapes: u64,
    /// For each site.
    pub max_steps: u64,
}

impl Default for RunOptions {
    fn default() -> Self {
        RunOptions {
            seed: None,
            defines: Vec::new(),
            site: None,
            site_units: None,
            segments: 64,
            max_shapes: 30_000_000,
            max_steps: 1_000_000_000,
        }
    }
}

/// A file whose polygons are run on.
#[derive(Clone, Debug, PartialEq)]
pub struct SiteSource {
    /// In any format that [`psm_import::read_sites`] reads.
    pub path: PathBuf,
    /// Only the feature with this id, or at this position.
    pub feature: Option<String>,
}

impl SiteSource {
    /// Reads the file with [`psm_import::read_sites`] or its like.
    pub fn read<T>(
        &self,
        files: &dyn Files,
        options: &RunOptions,
        reader: impl FnOnce(&dyn Files, &Path, SiteOptions) -> psm_import::Result<T>,
    ) -> Result<T, Diagnostic> {
        let (feature, units) = (self.feature.as_deref(), options.site_units);
        let wanted = SiteOptions { feature, units, segments: options.segments, georeference: None };
        reader(files, &self.path, wanted).map_err(|error| match error {
            psm_import::Error::Io(error) => unreadable(files, &self.path, &error, None),
            error => Diagnostic::error(None, format!("cannot use {}: {error}", self.path.display())),
        })
    }
}
