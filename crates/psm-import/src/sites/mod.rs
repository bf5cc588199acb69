//! Site outlines from GIS and CAD files.

mod cad_map;
mod dxf;
mod features;
mod file_map;
mod geojson;
mod georeference;
mod lines;
mod mending;
mod nesting;
pub(crate) mod raster_map;
mod site_units;
mod system;

use std::path::Path;

use psm_geometry::planar::Polygon;
use psm_model::{AttributeValue, Files};
use rayon::prelude::*;

use crate::data_file::read_data_file;
use crate::{Error, Result};
pub use cad_map::CadMap;
use features::{Feature, Rings, SiteFile};
pub use file_map::{FileMap, MapGrid};
pub use georeference::Georeference;
use mending::LARGEST_LOOP;
pub use site_units::SiteUnits;
use system::System;

/// How to read a site file.
#[derive(Clone, Copy, Debug)]
pub struct SiteOptions<'a> {
    /// Read only the feature with this id, or at this position.
    pub feature: Option<&'a str>,
    /// For a file that gives none.
    pub units: Option<SiteUnits>,
    /// Facets per full turn, for arcs.
    pub segments: u32,
    /// The projection of a file read earlier, which this one must share.
    pub georeference: Option<&'a Georeference>,
}

/// One polygon, or one part of a multipolygon.
#[derive(Clone, Debug)]
pub struct Site {
    /// What messages call it: its id, else its position, and its part if there are several.
    pub name: String,
    /// The feature's position in the file and the part's in the feature, whichever others are read.
    pub position: (usize, usize),
    /// In plan metres, or why it is broken.
    pub polygon: std::result::Result<Polygon, String>,
    /// The feature's properties, in the file's order.
    pub attributes: Vec<(String, AttributeValue)>,
}

/// What was read from one site file.
#[derive(Clone, Debug)]
pub struct Sites {
    /// [`psm_model::Model::site`] gives positions in this list.
    pub sites: Vec<Site>,
    /// What was skipped or guessed. The caller names the file.
    pub warnings: Vec<String>,
    /// How the plan lies in the file's own coordinates.
    pub georeference: Georeference,
}

/// Reads a GeoJSON or DXF file.
pub fn read_sites(files: &dyn Files, path: &Path, options: SiteOptions) -> Result<Sites> {
    SiteReader::default().sites(files, path, options)
}

/// Each feature that has a polygon, by its name, as [`read_sites`] gives it when asked for that one alone.
pub fn read_features(files: &dyn Files, path: &Path, options: SiteOptions) -> Result<Vec<(String, Sites)>> {
    SiteReader::default().features(files, path, options)
}

/// Reads site files with choices beyond those of [`SiteOptions`]. Start from the default, and set its fields.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SiteReader {
    /// If there are any, every outline on these layers of a DXF file is read, and nothing else.
    pub layers: Vec<String>,
    /// The unit of the file's numbers, whatever the file says.
    pub forced_units: Option<SiteUnits>,
}

impl SiteReader {
    /// As [`read_sites`].
    pub fn sites(&self, files: &dyn Files, path: &Path, options: SiteOptions) -> Result<Sites> {
        let file = self.read_file(files, path, options)?;
        let chosen = file.choose(options.feature)?;
        let (system, warnings) = self.system(&file, &chosen, options)?;
        sites_of(&chosen, system, warnings, options)
    }

    /// As [`read_features`].
    pub fn features(&self, files: &dyn Files, path: &Path, options: SiteOptions) -> Result<Vec<(String, Sites)>> {
        let file = self.read_file(files, path, options)?;
        let chosen = file.choose(options.feature)?;
        let (system, warnings) = self.system(&file, &chosen, options)?;
        let alone = |(at, feature): (usize, &Feature)| {
            Ok((feature.name(at), sites_of(&[(at, feature)], system.clone(), warnings.clone(), options)?))
        };
        chosen.into_iter().filter(|(_, feature)| !feature.parts.is_empty()).map(alone).collect()
    }

    fn read_file(&self, files: &dyn Files, path: &Path, options: SiteOptions) -> Result<SiteFile> {
        let bytes = read_data_file(files, path)?;
        match path.extension().map(|extension| extension.to_ascii_lowercase()).unwrap_or_default().to_str() {
            Some("geojson" | "json") if !self.layers.is_empty() => Err("only a DXF file has layers to choose".into()),
            Some("geojson" | "json") => geojson::read(&bytes),
            Some("dxf") => dxf::read(&bytes, &self.layers, [self.forced_units, options.units], options.segments),
            _ => Err("a site file must end in .geojson, .json or .dxf; QGIS and CAD programs can save one".into()),
        }
        .map_err(Error::Content)
    }

    /// With the warnings so far.
    fn system(
        &self,
        file: &SiteFile,
        chosen: &[(usize, &Feature)],
        options: SiteOptions,
    ) -> Result<(System, Vec<String>)> {
        let mut warnings = file.warnings.clone();
        warnings.extend(file.skipped(chosen, options.feature)?);
        let system = System::of(file, options.units, self.forced_units, &mut warnings).map_err(Error::Content)?;
        Ok((system, warnings))
    }
}

fn sites_of(
    chosen: &[(usize, &Feature)],
    system: System,
    mut warnings: Vec<String>,
    options: SiteOptions,
) -> Result<Sites> {
    let parts =
        chosen.iter().flat_map(|&(at, feature)| (0..feature.parts.len()).map(move |part| (feature, (at, part))));
    let parts: Vec<_> = parts.collect();
    let drawn = parts.iter().filter_map(|(feature, (_, part))| feature.parts[*part].as_ref().ok());
    let places: Vec<_> = drawn.filter_map(|rings| rings.first()?.first().copied()).collect();
    let system = system.at(&places, options.georeference.map(|first| &first.system), &mut warnings);
    let unit = system.coordinates.rough_metres();
    let outlines: Vec<_> = parts
        .par_iter()
        .map(|(feature, (_, part))| system.normalise(feature.parts[*part].as_ref().map_err(String::clone)?))
        .collect();
    let georeference = match options.georeference {
        Some(earlier) => earlier.shared_with(&system)?,
        None => Georeference::new(system, &outlines, &mut warnings)?,
    };

    let sites = parts.par_iter().zip(outlines).enumerate().filter_map(|(index, (&(feature, position), outline))| {
        let own = options.georeference.is_none().then_some(index);
        Some(site(feature, position, outline.map(|rings| georeference.to_plan(own, &rings)).transpose()?, unit))
    });
    let sites: Vec<_> = sites.collect();
    if sites.is_empty() {
        return Err(Error::Content("its polygons all lie more than 100 km from the site that was read first".into()));
    }
    if sites.len() < parts.len() {
        let far = parts.len() - sites.len();
        warnings.push(format!("left out {far} of its polygons: more than 100 km from the site that was read first"));
    }
    Ok(Sites { sites, warnings, georeference })
}

fn site(feature: &Feature, position: (usize, usize), rings: std::result::Result<Rings, String>, unit: f64) -> Site {
    let (at, part) = position;
    let mut name = feature.name(at);
    if feature.parts.len() > 1 {
        name += &format!(" (part {} of {})", part + 1, feature.parts.len());
    }
    // A fault is told in the file's own coordinates where they show it too, so that it can be found there.
    let as_drawn = || mending::polygon(feature.parts[part].as_ref().ok()?, LARGEST_LOOP / unit).err();
    let polygon =
        rings.and_then(|rings| mending::polygon(&rings, LARGEST_LOOP).map_err(|fault| as_drawn().unwrap_or(fault)));
    Site { name, position, polygon, attributes: feature.attributes.clone() }
}
