//! Grids of heights.
//!
//! `geotiff` and `ascii_grid` each make a [`Raster`], which knows only its file's own coordinates. A [`RasterMap`] lays
//! it under the plan.

mod ascii_grid;
mod cells;
mod geo_keys;
mod geo_tags;
mod geotiff;

use std::io::ErrorKind;
use std::path::Path;

use glam::{DAffine2, DVec2, UVec2};
use psm_model::Files;

use crate::companions::Companions;
use crate::crs::wkt;
use crate::data_file::LARGEST_FILE;
pub use crate::sites::raster_map::RasterMap;
use crate::{Error, NamedCrs, Result};
use cells::Cells;

/// Many files that name no value for cells without data use this one.
const USUAL_NO_DATA: f64 = -9999.0;

/// Heights in rows and columns, as a file has them.
#[derive(Debug)]
pub struct Raster {
    cells: Cells,
    /// From columns and rows, counted from the outer corner of the first cell, to the file's coordinates.
    pub(crate) to_file: DAffine2,
    /// The name of its coordinate system, such as `EPSG:3067`, or a description of it.
    pub(crate) crs: Option<String>,
    /// The metres in a unit of its coordinates, where the file says so besides.
    pub(crate) grid_unit: Option<f64>,
    height_unit: Option<f64>,
    pub(crate) warnings: Vec<String>,
}

impl Raster {
    /// Reads a GeoTIFF or an Esri ASCII grid, whatever its name ends in. If it names no coordinate system, it is in that
    /// of a `.prj` file beside it, or else in the one that is `assumed`.
    pub fn read(files: &dyn Files, path: &Path, assumed: Option<&NamedCrs>) -> Result<Raster> {
        let bytes = files.read(path, LARGEST_FILE).map_err(|error| match error.kind() {
            ErrorKind::FileTooLarge => {
                Error::Content(format!("it is larger than 1 GiB, the limit for a terrain; {}", cells::CLIP_IT))
            }
            _ => error.into(),
        })?;
        let raster = match bytes[..] {
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => geotiff::read(&bytes),
            _ => ascii_grid::read(&bytes),
        };
        let mut raster = raster.and_then(Raster::checked).map_err(Error::Content)?;
        if raster.crs.is_none() {
            let described = Companions::of(files, path).text("prj")?.filter(|text| !text.trim().is_empty());
            described.iter().for_each(|text| raster.take_system_from(text, assumed));
            raster.crs = raster.crs.or(assumed.map(NamedCrs::to_string));
        }
        Ok(raster)
    }

    fn take_system_from(&mut self, prj: &str, assumed: Option<&NamedCrs>) {
        (self.crs, self.height_unit) = (wkt::identify(prj), self.height_unit.or(wkt::height_unit(prj)));
        if self.crs.is_none() && !wkt::is_local(prj) {
            self.warnings.push(match assumed {
                Some(assumed) => format!("the system in its .prj is not known, so it is taken to be {assumed}"),
                None => {
                    "the system in its .prj is not known, so it is taken to be the site's; name it with --crs".into()
                }
            });
        }
    }

    /// Its columns and rows.
    pub fn size(&self) -> UVec2 {
        self.cells.size
    }

    /// The height of a cell, in the file's unit. Not a number where it has no data. Panics if there is no such cell.
    pub fn value(&self, cell: UVec2) -> f64 {
        self.cells.value(cell)
    }

    /// The metres in a unit of its heights, if the file says.
    pub fn height_unit(&self) -> Option<f64> {
        self.height_unit
    }

    /// The file's coordinates of a place, in columns and rows from the outer corner of the first cell.
    pub fn coordinates(&self, place: DVec2) -> DVec2 {
        self.to_file.transform_point2(place)
    }

    /// The least and the greatest of the coordinates that it covers.
    pub fn extent(&self) -> (DVec2, DVec2) {
        let corners = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE];
        psm_geometry::planar::extent(&corners.map(|corner| self.coordinates(corner * self.size().as_dvec2())))
    }

    fn checked(self) -> std::result::Result<Raster, String> {
        let (least, greatest) = self.extent();
        let steps = self.to_file.matrix2;
        let has_area =
            steps.determinant().abs() > 1e-6 * (steps.x_axis.length_squared() + steps.y_axis.length_squared());
        if self.to_file.is_finite() && has_area && (-least).max(greatest).max_element() < 1e12 {
            Ok(self)
        } else {
            Err("its cells have no size, or lie too far out to be on Earth; export it again from a GIS".into())
        }
    }
}
