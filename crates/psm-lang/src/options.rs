//! What a run is given.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use psm_eval::{RunOptions, SiteSource};
use psm_import::{NamedCrs, SiteReader, SiteUnits, Sites};
use psm_model::Query;

use crate::messages::{Error, ErrorKind};
use crate::value::Value;

/// The params, the seed, the site and the limits of a run. Most are flags of `psm run`, with the same defaults.
///
/// Nothing is judged here. A run refuses what is wrong, and says why.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    /// Without the site.
    pub(crate) run: RunOptions,
    site: Option<PathBuf>,
    feature: Option<String>,
    pub(crate) site_reader: SiteReader,
    /// The site file as it was read with these options, if it has been.
    pub(crate) sites: Option<Arc<Sites>>,
    pub(crate) selection: Option<String>,
}

/// One feature of a site file, from [`Program::features`](crate::Program::features).
#[derive(Clone, Debug)]
pub struct Feature {
    name: String,
    options: Options,
    pub(crate) fingerprint: u64,
}

impl Feature {
    pub(crate) fn new(name: String, sites: Sites, all: &Options, fingerprint: u64) -> Feature {
        Feature { options: Options { sites: Some(sites.into()), ..all.clone().feature(&name) }, name, fingerprint }
    }

    /// Its id, or else its position in the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The options that it was found with, for a run on it alone. That run does not read the file again, unless its
    /// layers, units, coordinate system or segments are changed.
    pub fn options(&self) -> Options {
        self.options.clone()
    }
}

impl Options {
    /// What [`segments`](Self::segments) accepts.
    pub const SEGMENTS: RangeInclusive<u32> = 3..=4096;
    /// What [`max_shapes`](Self::max_shapes) accepts.
    pub const MAX_SHAPES: RangeInclusive<u64> = 1..=2_000_000_000;

    /// The program's own params and seed, on the unit cube.
    pub fn new() -> Options {
        Options::default()
    }

    /// Sets a param, in place of any value that it was given before.
    pub fn param(self, name: &str, value: impl Into<Value>) -> Options {
        self.param_text(name, &value.into().to_string())
    }

    /// The same, from text as a user types it for `-D`, such as `240mm`.
    pub fn param_text(mut self, name: &str, text: &str) -> Options {
        self.run.defines.retain(|(known, _)| known != name);
        self.run.defines.push((name.into(), text.into()));
        self
    }

    /// Where random numbers start. Without one, at the program's `defaultSeed`, or else at 0.
    pub fn seed(mut self, seed: impl Into<Option<u64>>) -> Options {
        self.run.seed = seed.into();
        self
    }

    /// Runs on each polygon of a GeoJSON, GeoPackage, Shapefile, KML or DXF file, which may be zipped.
    pub fn site(self, path: impl Into<PathBuf>) -> Options {
        Options { site: Some(path.into()), sites: None, ..self }
    }

    /// Only on the feature of the site file that has this id, or else this position from 0.
    pub fn feature(self, id: impl Into<String>) -> Options {
        Options { feature: Some(id.into()), sites: None, ..self }
    }

    /// Adds a layer of the site file. Every outline on these layers is a site, and nothing else.
    pub fn layer(mut self, name: impl Into<String>) -> Options {
        self.site_reader.layers.push(name.into());
        Options { sites: None, ..self }
    }

    /// The unit of a site file that gives none.
    pub fn site_units(mut self, units: impl Into<Option<SiteUnits>>) -> Options {
        self.run.site_units = units.into();
        Options { sites: None, ..self }
    }

    /// The unit of a site file, whatever it says.
    pub fn force_units(mut self, units: impl Into<Option<SiteUnits>>) -> Options {
        self.site_reader.forced_units = units.into();
        Options { sites: None, ..self }
    }

    /// The coordinate system of the files that name none: the site file, and those that the program loads.
    pub fn crs(mut self, crs: impl Into<Option<NamedCrs>>) -> Options {
        self.site_reader.crs = crs.into();
        Options { sites: None, ..self }
    }

    /// Narrows the result to what is at or below this query, with a warning if that is nothing.
    pub fn select(self, query: impl Into<String>) -> Options {
        Options { selection: Some(query.into()), ..self }
    }

    /// Facets per full turn, in the run and in its outputs. The default is 64.
    pub fn segments(mut self, count: u32) -> Options {
        self.run.segments = count;
        Options { sites: None, ..self }
    }

    /// The most shapes that are held at a time. The default is 30 million.
    pub fn max_shapes(mut self, count: u64) -> Options {
        self.run.max_shapes = count;
        self
    }

    /// The most loop iterations, calls and rule uses on each site. The default is a thousand million.
    pub fn max_steps(mut self, count: u64) -> Options {
        self.run.max_steps = count;
        self
    }

    pub(crate) fn query(&self) -> Result<Option<Query>, Error> {
        self.selection.as_deref().map(Query::parse).transpose().map_err(|cause| ErrorKind::Options.saying(cause))
    }

    /// For runs that do not read the site file again.
    pub(crate) fn with_sites(&self, sites: Arc<Sites>) -> Options {
        Options { sites: Some(sites), ..self.clone() }
    }

    /// All that a model depends on, besides its program and the files that it reads.
    pub(crate) fn settings(&self) -> String {
        let mut run = RunOptions { max_shapes: 0, ..self.run.clone() };
        run.defines.sort_by(|(a, _), (b, _)| a.cmp(b));
        format!("{:?}", (run, &self.feature, &self.site_reader, &self.selection))
    }

    pub(crate) fn checked(&self) -> Result<RunOptions, Error> {
        check_range("segments", self.run.segments, Self::SEGMENTS)?;
        check_range("max_shapes", self.run.max_shapes, Self::MAX_SHAPES)?;
        if self.site.is_none() && (self.feature.is_some() || !self.site_reader.layers.is_empty()) {
            return Err(ErrorKind::Options.saying("a feature or a layer is chosen, but no site file"));
        }
        let site = self.site.clone().map(|path| SiteSource { path, feature: self.feature.clone() });
        Ok(RunOptions { site, ..self.run.clone() })
    }
}

fn check_range<T: PartialOrd + Display>(name: &str, value: T, range: RangeInclusive<T>) -> Result<(), Error> {
    let (least, most) = (range.start(), range.end());
    match range.contains(&value) {
        true => Ok(()),
        false => Err(ErrorKind::Options.saying(format!("`{name}` must be from {least} to {most}, not {value}"))),
    }
}
