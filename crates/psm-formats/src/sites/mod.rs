//! Site outlines from GIS and CAD files.

use std::path::Path;

use psm_geometry::planar::Polygon;
use psm_model::{AttributeValue, Files};

use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SiteUnits {
    Metres,
    Millimetres,
    Feet,
}

/// How plan metres map back to a site file's own coordinates.
#[derive(Clone, Debug)]
pub struct Georeference {}

#[derive(Clone, Copy, Debug)]
pub struct SiteOptions<'a> {
    /// Read only the feature with this id, or at this position.
    pub feature: Option<&'a str>,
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
    pub attributes: Vec<(String, AttributeValue)>,
}

#[derive(Clone, Debug)]
pub struct Sites {
    /// [`psm_model::Model::site`] gives positions in this list.
    pub sites: Vec<Site>,
    pub warnings: Vec<String>,
    pub georeference: Georeference,
}

/// Reads a GeoJSON or DXF file.
pub fn read_sites(files: &dyn Files, path: &Path, options: SiteOptions) -> Result<Sites> {
    todo!()
}
