//! CityJSON's vertices: whole numbers of small steps on a map grid, with z up.

use glam::{DVec2, DVec3};
use indexmap::IndexSet;
use psm_geometry::in_plan;
use psm_import::{CadMap, Error, FileMap, Georeference, Result};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::{Value, json};

/// In metres. With another unit, a step is the next power of ten below it.
const STEP: f64 = 1e-4;
/// In steps. Beyond it, JSON's numbers are no longer whole.
const FARTHEST: f64 = 9e15;

pub(super) struct Grid<'a> {
    map: CadMap<'a>,
    /// With the EPSG.
    pub code: Option<u32>,
    /// From the units of the map to the grid's own.
    factor: f64,
    /// The metres in one of those. Heights count in them too.
    unit: f64,
    origin: DVec2,
    steps_in_unit: f64,
}

impl<'a> Grid<'a> {
    pub fn new(georeference: Option<&'a Georeference>) -> Result<Self> {
        let map = CadMap::true_to_scale(georeference)?;
        let (code, factor) = map.system().map_or((None, 1.0), |system| (system.code, system.factor));
        let (unit, origin) = (map.unit() / factor, (map.at(Some(0), DVec2::ZERO).point(DVec2::ZERO) * factor).round());
        let steps_in_unit = libm::exp10((libm::log10(unit / STEP) - 1e-6).ceil());
        Ok(Grid { map, code, factor, unit, origin: origin + 0.0, steps_in_unit })
    }

    pub fn transform(&self) -> Value {
        json!({"scale": DVec3::splat(1.0 / self.steps_in_unit), "translate": self.origin.extend(0.0)})
    }

    /// For one building.
    pub fn vertices(&self, site: Option<usize>, near: DVec3) -> Vertices<'_> {
        let map = self.map.at(site, in_plan(near));
        let [middle, east, north] = [DVec2::ZERO, DVec2::X, DVec2::Y].map(|step| map.point(in_plan(near) + step));
        let (places, numbers) = Default::default();
        Vertices { grid: self, map, is_mirrored: (east - middle).perp_dot(north - middle) < 0.0, places, numbers }
    }
}

pub(super) struct Vertices<'a> {
    grid: &'a Grid<'a>,
    map: FileMap<'a>,
    /// Whether the grid is a mirror image of the ground, so that rings must be turned round.
    pub is_mirrored: bool,
    /// By the micrometres of the plan. Projecting is slow, and storeys repeat their plans.
    places: FxHashMap<[i64; 2], DVec2>,
    pub numbers: IndexSet<[i64; 3], FxBuildHasher>,
}

impl Vertices<'_> {
    /// It gets a number only when a ring uses it.
    pub fn steps(&mut self, point: DVec3) -> Result<[i64; 3]> {
        let Grid { factor, unit, origin, steps_in_unit, .. } = *self.grid;
        let (plan, map) = (in_plan(point), self.map);
        let key = (plan * 1e6).round().to_array().map(|part| part as i64);
        let place = *self.places.entry(key).or_insert_with(|| map.point(plan) * factor - origin);
        let steps = (place.extend(point.y / unit) * steps_in_unit).round();
        if !steps.abs().cmple(DVec3::splat(FARTHEST)).all() {
            return Err(Error::Content("a shape lies too far off for the map of this format".into()));
        }
        Ok(steps.to_array().map(|part| part as i64))
    }
}
