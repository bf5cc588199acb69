//! What a built-in can reach of the ground.

use std::sync::Arc;

use glam::{DVec2, UVec2};
use psm_geometry::Number;
use psm_import::raster::{Raster, RasterMap};
use psm_scene::terrain::{Gap, HeightGrid, Terrain};
use psm_syntax::Diagnostic;

use super::Context;
use crate::failure::{Failure, Result};

/// In metres. Any other number stands for no data, as -32768 does in files that do not say so.
const POSSIBLE_HEIGHTS: std::ops::Range<f64> = -12_000.0..32_000.0;

/// A file of heights, under the plan.
#[derive(Debug)]
pub struct Ground {
    pub file: Arc<str>,
    placed: Arc<PlacedRaster>,
    height_unit: f64,
}

#[derive(Debug)]
struct PlacedRaster {
    raster: Raster,
    map: RasterMap,
}

impl Context<'_, '_> {
    /// The first file that is read sets the projection of the others, so a fork may only follow one.
    pub fn read_ground(&mut self, file: &Arc<str>, height_unit: Option<f64>) -> Result<Ground> {
        let resources = self.machine.job.resources;
        let first = resources.georeference.get();
        if first.is_none() {
            self.machine.needs_order()?;
        }
        let placed = resources.content(&self.file_name(file), |files, path| {
            let raster = Raster::read(files, path, resources.site_reader.crs.as_ref())?;
            Ok(PlacedRaster { map: RasterMap::new(&raster, first)?, raster })
        })?;
        resources.georeference.get_or_init(|| placed.map.georeference().clone());

        let height_unit = height_unit.or(placed.raster.height_unit());
        if !placed.map.warnings().is_empty() {
            self.warn_once(|| Diagnostic::warning(None, format!("{file}: {}", placed.map.warnings().join("; "))));
        } else if height_unit.is_none() && placed.map.is_in_feet() {
            self.warn_once(|| {
                Diagnostic::warning(None, format!("{file} is on a grid in feet, but its heights are read as metres"))
                    .with_hint("it gives them no unit; say which with heightUnit: 1ft or heightUnit: 1m")
            });
        }
        Ok(Ground { file: file.clone(), placed, height_unit: height_unit.unwrap_or(1.0) })
    }
}

impl Ground {
    pub fn is_same(&self, other: &Ground) -> bool {
        Arc::ptr_eq(&self.placed, &other.placed) && self.height_unit == other.height_unit
    }

    /// Where there is no ground to answer the question, the failure names the place.
    pub fn ask<T>(&self, question: impl FnOnce(Terrain) -> Result<T, Gap>) -> Result<T> {
        question(Terrain::new(self)).map_err(|gap| self.failure(gap))
    }

    fn failure(&self, gap: Gap) -> Failure {
        let (file, PlacedRaster { raster, map }) = (&self.file, &*self.placed);
        let (least, greatest) = raster.extent();
        // Three more digits than tell its cells apart.
        let cell = raster.coordinates(DVec2::X).distance(raster.coordinates(DVec2::ZERO));
        let steps = libm::exp10((3.0 - libm::log10(cell)).ceil());
        let in_file = |point: DVec2| format!("({})", rounded(point, steps));
        let mut place = format!("{{{}}}", rounded(gap.point(), 1000.0));
        let coordinates = raster.coordinates(map.to_raster(gap.point()));
        if coordinates.is_finite() {
            place += &format!(", which is {} in the file", in_file(coordinates));
        }
        if matches!(gap, Gap::NoData(_)) {
            return Failure::new(format!("{file} has no data at the plan point {place}")).hint(
                "a point needs the heights of the cells around it; fill the gap in a GIS, or with gdal_fillnodata",
            );
        }
        let failure = Failure::new(format!("{file} does not reach the plan point {place}"));
        if gap.point().cmpgt(least).all() && gap.point().cmplt(greatest).all() {
            return failure.hint("these look like map coordinates; give a point of the plan, such as myShape.centre");
        }
        let (least, greatest) = (in_file(least), in_file(greatest));
        let doubt =
            if map.is_named() { "" } else { ", and names no coordinate system, so it is taken to be in the site's" };
        failure.hint(format!("it covers {least} to {greatest}{doubt}; use a file that covers the whole site"))
    }
}

fn rounded(point: DVec2, steps_a_unit: f64) -> String {
    let [x, y] = point.to_array().map(|number| {
        Number(Some((number * steps_a_unit).round() / steps_a_unit).filter(|near| near.is_finite()).unwrap_or(number))
    });
    format!("{x}, {y}")
}

impl HeightGrid for Ground {
    fn size(&self) -> UVec2 {
        self.placed.raster.size()
    }

    fn height(&self, cell: UVec2) -> f64 {
        let height = self.placed.raster.value(cell) * self.height_unit;
        if POSSIBLE_HEIGHTS.contains(&height) { height } else { f64::NAN }
    }

    fn to_grid(&self, plan: DVec2) -> DVec2 {
        self.placed.map.to_raster(plan)
    }

    fn to_plan(&self, place: DVec2, near: DVec2) -> DVec2 {
        self.placed.map.to_plan(place, near)
    }

    fn linear_span(&self) -> u32 {
        self.placed.map.linear_span()
    }
}
