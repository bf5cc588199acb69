//! Between the coordinates of a later file and the plan that the first has set.

use glam::{DVec2, dvec2};
use psm_geometry::planar::extent;

use super::features::{Part, Rings};
use super::file_map::FileMap;
use super::georeference::{Georeference, Placing};
use super::system::System;
use crate::crs::conversion::Conversion;
use crate::crs::projection::nearest_turn;
use crate::{Error, Result};

/// How many metres from the plan's origin the formulas of its grid are trusted.
const GRID_REACH: f64 = 1e6;

/// How one file lies over another.
#[derive(Debug)]
pub struct Overlay {
    pub(super) system: System,
    first: Georeference,
    /// That of the first file, if the plan is on its grid and this file has to pass through the globe.
    grid: Option<Conversion>,
    /// About the coordinate systems.
    pub(super) warnings: Vec<String>,
}

impl Overlay {
    /// If both are on one grid, it is checked at `places` in the later file.
    pub(super) fn new(
        later: System,
        places: &[DVec2],
        first: &Georeference,
        warnings: &mut Vec<String>,
    ) -> Result<Overlay> {
        let shares_grid = later.shares_grid_with(&first.system);
        let (grid, middle) = match &first.placing {
            Placing::Shifted(_) if shares_grid => (None, None),
            Placing::Shifted(origin) => {
                let grid = first.system.grid_conversion(*origin, warnings);
                let middle = grid.as_ref().map(|grid| grid.to_globe(*origin));
                (grid, middle)
            }
            Placing::Projected(patches) => (None, Some(patches[0].middle)),
        };
        let system = match middle {
            _ if shares_grid => later.at(places, Some(&first.system), warnings),
            Some(middle) => later.on_globe_near(nearest_turn(middle, DVec2::ZERO), warnings),
            None => later,
        };
        let has_route = if system.is_on_globe() { middle.is_some() } else { shares_grid };
        if has_route {
            return Ok(Overlay { system, first: first.clone(), grid, warnings: warnings.clone() });
        }
        let is_unnamed = |system: &System| system.name.is_none() && system.coordinates.is_grid();
        let cure = if is_unnamed(&system) || is_unnamed(&first.system) {
            "name that grid with --crs, as in --crs EPSG:3879"
        } else {
            "save both in one coordinate system"
        };
        let [later, first] = [&system, &first.system].map(|system| match &system.name {
            Some(name) => name,
            None if is_unnamed(system) => "a grid without a name",
            None => "longitude and latitude",
        });
        Err(Error::Content(format!("it is in {later}, but the site file that was read first is in {first}; {cure}")))
    }

    /// `None` if it is out of reach. Of sites that are set side by side, it goes to that of `patch`, or else the nearest.
    pub(super) fn in_plan(&self, part: &Part, patch: Option<usize>) -> Option<Part> {
        let mut rings = match part.as_ref().map_err(String::clone).and_then(|rings| self.system.normalise(rings)) {
            Ok(rings) => rings,
            Err(fault) => return Some(Err(fault)),
        };
        let is_in_reach = match (&self.first.placing, &self.grid, patch) {
            (Placing::Shifted(origin), Some(grid), _) => {
                let is_on_map = |degrees, point| nearest_turn(grid.to_globe(point), degrees).distance(degrees) < 1e-5;
                let start = rings[0][0];
                rings.iter_mut().flatten().for_each(|point| *point = grid.to_file(*point));
                is_on_map(start, rings[0][0])
                    && rings.iter().flatten().all(|point| point.distance(*origin) < GRID_REACH)
            }
            (Placing::Projected(patches), _, Some(patch)) => patches[patch].reaches(rings[0][0]),
            _ => true,
        };
        self.first
            .to_plan(patch, &rings)
            .filter(|rings: &Rings| is_in_reach && rings.iter().flatten().all(|point| point.is_finite()))
            .map(Ok)
    }

    /// The patch that a point of the plan belongs to.
    pub(super) fn patch_at(&self, point: DVec2) -> usize {
        FileMap::new(Some(&self.first), None, point).patch
    }

    /// Boxes in the file's coordinates that hold all of a box in the plan.
    pub(super) fn boxes_in_file(&self, (min, max): (DVec2, DVec2), patch: usize) -> Vec<(DVec2, DVec2)> {
        const STEPS: u32 = 4;
        let in_file = |plan: DVec2| {
            self.system.in_file(match &self.first.placing {
                Placing::Shifted(origin) => {
                    self.grid.as_ref().map_or(plan + *origin, |grid| grid.to_globe(plan + *origin))
                }
                Placing::Projected(patches) => patches[patch].projection.unproject(plan - patches[patch].origin),
            })
        };
        // The margin is for the bend between two samples, and for that of a feature's long sides.
        let margin = if self.system.is_on_globe() { 10.0 + min.distance(max) / 100.0 } else { 0.01 };
        let (min, max) = (min - margin, max + margin);
        let share = |step: u32| f64::from(step) / f64::from(STEPS);
        let lattice = (0..=STEPS).flat_map(|x| (0..=STEPS).map(move |y| dvec2(share(x), share(y))));
        let mut samples: Vec<_> = lattice.map(|share| in_file(min + (max - min) * share)).collect();
        if min.distance(max) > GRID_REACH || samples.iter().any(|sample| !sample.is_finite()) {
            return vec![(DVec2::splat(-1e15), DVec2::splat(1e15))];
        }
        if self.system.coordinates.is_grid() {
            return vec![extent(&samples)];
        }
        // Longitudes may be counted either way round the globe.
        let (scale, start) = (self.system.coordinates.scale(), samples[0]);
        samples.iter_mut().for_each(|sample| *sample = nearest_turn(*sample * scale, start * scale) / scale);
        let (min, max) = extent(&samples);
        [-360.0, 0.0, 360.0].map(|turn| DVec2::X * turn / scale).map(|turn| (min + turn, max + turn)).into()
    }
}
