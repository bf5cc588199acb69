//! The files that psm reads, other than its own source. Bytes come through [`psm_model::Files`], never from the disk.
//!
//! - `sites` reads GIS and CAD files into plan metres. Its [`Georeference`] is the way back for writers.
//! - `crs` knows coordinate reference systems, for `sites`.
//! - `models` reads OBJ, STL and glTF into one mesh, with their looks if those are wanted.
//! - [`raster`] reads GeoTIFF and Esri ASCII grids of heights, and lays them under the plan.
//! - [`picture`] reads PNG and JPEG.
//! - [`Table`] reads CSV, and [`WeatherFile`] EPW.
//! - [`Cache`] keeps what they have read, from one run to the next.

#![warn(missing_docs)]

mod brightness;
mod cache;
mod companions;
mod crs;
mod data_file;
mod epw;
mod error;
mod figures;
mod fingerprint;
mod models;
pub mod picture;
pub mod raster;
mod sites;
mod table;

pub use brightness::Brightness;
pub use cache::Cache;
pub use epw::WeatherFile;
pub use error::{Error, Result};
pub use figures::parse_number;
pub use fingerprint::{Fingerprints, Recorder, fingerprint};
pub use models::read_model;
pub use sites::{
    CadMap, FeatureFile, FeatureKind, FileMap, Geometry, Georeference, Globe, MapGrid, MapSystem, NamedCrs, Overlay,
    PlacedFeature, PlacedFeatures, Site, SiteOptions, SiteReader, SiteUnits, Sites, read_features, read_sites,
};
pub use table::Table;
