//! Polygons, lines and points from GIS and CAD files.
//!
//! `formats` picks the reader, and each gives `features` in the file's own coordinates. `system` says what those mean.
//! The first file of a run sets the `georeference`, and later ones are an `overlay` on it. `placed` is the result.

mod archive;
mod attributes;
mod cad_map;
mod cursor;
mod dxf;
mod feature_file;
mod features;
mod file_map;
mod formats;
mod geojson;
#[cfg(feature = "geopackage")]
mod geopackage;
mod georeference;
mod globe;
mod kml;
mod layer_choice;
mod lines;
mod map_system;
mod mending;
mod named_crs;
mod nesting;
mod overlay;
mod placed;
pub(crate) mod raster_map;
mod region;
mod shapefile;
mod site_units;
mod system;

use std::path::Path;

use psm_geometry::planar::Polygon;
use psm_model::{AttributeValue, Files};

use crate::{Error, Result};
pub use cad_map::CadMap;
pub use feature_file::FeatureFile;
pub use features::FeatureKind;
use features::{Feature, SiteFile};
pub use file_map::{FileMap, MapGrid};
use formats::Content;
pub use georeference::Georeference;
pub use globe::Globe;
pub(crate) use layer_choice::folded;
pub use map_system::MapSystem;
pub use named_crs::NamedCrs;
pub use overlay::Overlay;
pub use placed::{Geometry, PlacedFeature, PlacedFeatures};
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

/// Reads a GeoJSON, Shapefile, KML or DXF file, which may be zipped; with the feature `geopackage`, that too.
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
    /// If there are any, these layers are read, and nothing else. Of a DXF file, that is every outline on them.
    pub layers: Vec<String>,
    /// The unit of the file's numbers, whatever the file says.
    pub forced_units: Option<SiteUnits>,
    /// The coordinate system of a file that names none.
    pub crs: Option<NamedCrs>,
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
        match formats::read(files, path, &self.layers, options.segments)? {
            Content::Features(file) => Ok(file),
            Content::Drawing(bytes) => {
                let units = [self.forced_units, options.units];
                dxf::read(&bytes, FeatureKind::Polygon, &self.layers, units, options.segments).map_err(Error::Content)
            }
        }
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
        let system = System::of(file, options.units, self.forced_units, self.crs.as_ref(), &mut warnings)
            .map_err(Error::Content)?;
        Ok((system, warnings))
    }
}

fn sites_of(
    chosen: &[(usize, &Feature)],
    system: System,
    warnings: Vec<String>,
    options: SiteOptions,
) -> Result<Sites> {
    let (placed, georeference) = placed::place(chosen, FeatureKind::Polygon, system, options.georeference, warnings)?;
    let site = |PlacedFeature { name, position, geometry, attributes }| {
        let polygon = geometry.map(|geometry| match geometry {
            Geometry::Polygon(polygon) => polygon,
            Geometry::Line(_) | Geometry::Point(_) => unreachable!("only polygons were placed"),
        });
        Site { name, position, polygon, attributes }
    };
    Ok(Sites { sites: placed.features.into_iter().map(site).collect(), warnings: placed.warnings, georeference })
}
