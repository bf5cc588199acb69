//! Between plan metres and the cells of a raster.

use std::sync::Arc;

use glam::{DAffine2, DVec2};
use psm_geometry::Number;

use super::features::crs_named;
use super::georeference::{Georeference, Patch, Placing, nearest_patch};
use super::system::System;
use crate::crs::conversion::Conversion;
use crate::crs::coordinates::Coordinates;
use crate::crs::definition::Crs;
use crate::crs::projection::nearest_turn;
use crate::raster::Raster;
use crate::{Error, Result};

/// Over this many metres, the map between two coordinate systems is linear to a tenth of a millimetre.
const LINEAR_DISTANCE: f64 = 64.0;
/// Even a linear map is taken in parts, so that the far corners of a large raster cost no digits.
const LONGEST_SPAN: u32 = 256;
/// In metres.
const SMALLEST_CELL: f64 = 0.001;

/// How a raster lies under the plan. A place on it counts columns and rows from the outer corner of its first cell.
#[derive(Debug)]
pub struct RasterMap {
    georeference: Georeference,
    route: Route,
    /// From a place to the metres or degrees of the raster's system, and back.
    to_system: DAffine2,
    to_place: DAffine2,
    coordinates: Coordinates,
    middle: DVec2,
    is_named: bool,
    warnings: Vec<String>,
}

/// From the plan to the metres or degrees of the raster's system.
#[derive(Debug)]
enum Route {
    /// On the site's own grid, where this is the plan's origin.
    SameGrid(DVec2),
    OtherGrid {
        origin: DVec2,
        site: Conversion,
        raster: Conversion,
    },
    Globe {
        patches: Arc<[Patch]>,
        raster: Conversion,
    },
}

impl RasterMap {
    /// Under the plan of the site file that was read `first`. Without one, the raster decides where the plan lies.
    pub fn new(raster: &Raster, first: Option<&Georeference>) -> Result<RasterMap> {
        let mut warnings = raster.warnings.clone();
        let middle = raster.coordinates(raster.size().as_dvec2() / 2.0);
        let own = system_of(raster, first.map(|first| &first.system)).map_err(Error::Content)?;
        let georeference = match first {
            Some(first) => first.clone(),
            None if own.crs.is_none() => Georeference { system: own.clone(), placing: Placing::Shifted(DVec2::ZERO) },
            None => {
                let system = own.clone().at(&[middle], None, &mut warnings);
                let middle = system.normalise(&vec![vec![middle]]).map_err(Error::Content)?;
                Georeference::new(system, &[Ok(middle)], &mut warnings)?
            }
        };
        let route = Route::new(&georeference, &own, &mut warnings).map_err(Error::Content)?;
        let (coordinates, scale) = (own.coordinates, own.coordinates.scale());
        let to_system = DAffine2::from_scale(DVec2::splat(scale)) * raster.to_file;
        let (to_place, middle, is_named) = (to_system.inverse(), middle * scale, raster.crs.is_some());
        let map = RasterMap { georeference, route, to_system, to_place, coordinates, middle, is_named, warnings };
        if map.cell_size().min_element() < SMALLEST_CELL {
            return Err(Error::Content(format!(
                "its cells are only {} m wide; if its numbers are degrees, say so in a .prj beside it, or with --crs",
                Number(map.cell_size().min_element())
            )));
        }
        Ok(map)
    }

    /// That of the plan, which is the raster's own if no file was read first.
    pub fn georeference(&self) -> &Georeference {
        &self.georeference
    }

    /// What was guessed. The caller names the file.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Whether the raster says what system it is in.
    pub fn is_named(&self) -> bool {
        self.is_named
    }

    /// Whether its coordinates are in feet of some kind.
    pub fn is_in_feet(&self) -> bool {
        self.coordinates.is_grid() && (0.3..0.31).contains(&self.coordinates.scale())
    }

    /// The place of a plan point. Not a number where a map does not reach.
    pub fn to_raster(&self, plan: DVec2) -> DVec2 {
        let point = match &self.route {
            // The large numbers cancel first.
            Route::SameGrid(origin) => return self.to_place.matrix2 * (*origin - self.to_system.translation + plan),
            Route::OtherGrid { origin, site, raster } => raster.to_file(site.to_globe(plan + *origin)),
            Route::Globe { patches, raster } => {
                let patch = &patches[nearest_patch(patches, plan)];
                raster.to_file(patch.projection.unproject(plan - patch.origin))
            }
        };
        self.to_place.transform_point2(if self.coordinates.is_grid() {
            point
        } else {
            nearest_turn(point, self.middle)
        })
    }

    /// Undoes [`Self::to_raster`]. Of sites that were set side by side, it takes the one at `near`.
    pub fn to_plan(&self, place: DVec2, near: DVec2) -> DVec2 {
        let point = self.to_system.transform_point2(place);
        match &self.route {
            Route::SameGrid(origin) => self.to_system.translation - *origin + self.to_system.matrix2 * place,
            Route::OtherGrid { origin, site, raster } => site.to_file(raster.to_globe(point)) - *origin,
            Route::Globe { patches, raster } => {
                let patch = &patches[nearest_patch(patches, near)];
                patch.projection.project(raster.to_globe(point)) + patch.origin
            }
        }
    }

    /// Over how many cells the map may be taken as linear.
    pub fn linear_span(&self) -> u32 {
        match self.route {
            Route::SameGrid(_) => LONGEST_SPAN,
            _ => ((LINEAR_DISTANCE / self.cell_size().max_element()) as u32).clamp(1, LONGEST_SPAN),
        }
    }

    /// Roughly, in metres.
    fn cell_size(&self) -> DVec2 {
        let steps = self.to_system.matrix2 * (self.coordinates.rough_metres() / self.coordinates.scale());
        DVec2::new(steps.x_axis.length(), steps.y_axis.length())
    }
}

/// The one place that decides a raster's coordinate system. One that names none is in the site's.
fn system_of(raster: &Raster, site: Option<&System>) -> std::result::Result<System, String> {
    let mut system = match &raster.crs {
        None if site.is_some_and(|site| !site.coordinates.is_grid())
            && raster.extent().1.abs().max_element() > 400.0 =>
        {
            return Err(
                "it names no coordinate system, and is not in degrees as the site is; put its .prj beside it, \
                        or name the system with --crs"
                    .into(),
            );
        }
        None => site.cloned().unwrap_or(System::bare(Coordinates::METRES)),
        Some(name) => match System::named_by(&crs_named(name))? {
            (known, Some(_)) => known,
            _ => site.filter(|site| site.name.as_ref() == Some(name)).cloned().ok_or_else(|| {
                format!("it is in {name}, which is not known; bring it into the site's system with gdalwarp")
            })?,
        },
    };
    if let Some(metres) = raster.grid_unit.filter(|_| system.coordinates.is_grid()) {
        system.coordinates = Coordinates::Grid { metres };
    }
    Ok(system)
}

impl Route {
    fn new(plan: &Georeference, own: &System, warnings: &mut Vec<String>) -> std::result::Result<Route, String> {
        let site = &plan.system;
        let mut shifted = |system: &System, crs: &Crs, degrees: DVec2| {
            let (conversion, quality) = crs.conversion(crs.unshifted.to_file(degrees));
            warnings.extend(system.name.as_ref().and_then(|name| quality.warning(name)));
            conversion
        };
        match (&plan.placing, &site.crs, &own.crs) {
            (Placing::Projected(patches), _, crs) => {
                let is_another = own.name != site.name || own.well_known_text() != site.well_known_text();
                let raster = match crs.as_ref().filter(|_| is_another) {
                    Some(crs) => shifted(own, crs, patches[0].middle),
                    None => site.conversion.as_deref().cloned().unwrap_or_default(),
                };
                Ok(Route::Globe { patches: patches.clone(), raster })
            }
            (&Placing::Shifted(origin), ..) if own.shares_grid_with(site) => Ok(Route::SameGrid(origin)),
            (&Placing::Shifted(origin), Some(from), Some(to)) => {
                let degrees = from.unshifted.to_globe(origin);
                let [site, raster] = match from.datum.is_some() && from.datum == to.datum {
                    true => [from, to].map(|crs| crs.unshifted.clone()),
                    false => [shifted(site, from, degrees), shifted(own, to, degrees)],
                };
                Ok(Route::OtherGrid { origin, site, raster })
            }
            _ => Err(format!(
                "it is in {}, but the system of the site file is not known; name that with --crs",
                own.name.as_deref().unwrap_or_default()
            )),
        }
    }
}
