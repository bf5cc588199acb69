//! Types of building, laid out on a site under ceilings for footprint, floor area and height.
//!
//! `slabs`, `towers` and `perimeter` each find footprints for one height. This file searches for that height, and
//! `storeys` shares the floor area among them. `houses` stand on lots that are laid out already.

mod brief;
mod houses;
mod perimeter;
mod slabs;
mod storeys;
mod towers;

use glam::DVec2;
use psm_geometry::Result;
use psm_geometry::planar::Polygon;

use crate::{Site, check};
use brief::Trial;
pub use brief::{Brief, Mass};
pub use houses::houses;
use storeys::share_storeys;

/// A part of a site may be this many times as long as its buildings are deep.
const MAX_EXTENT: f64 = 500.0;
/// In metres.
const LEAST_DEPTH: f64 = 3.0;
/// A layout with this share of the floor area is not worth improving.
const NEAR_ENOUGH: f64 = 0.985;
/// The distance between long facades, in depths of a building, and the share of the floor area that it must allow.
const ROOMY: f64 = 1.25;
const NOT_WORTH_CROWDING: f64 = 0.96;

/// How buildings stand on a site. Lengths are in metres.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum BuildingType {
    /// Parallel rows.
    Slabs {
        /// From front to back.
        depth: f64,
        /// A longer row is broken by paths.
        length: f64,
        /// The plan angle that all fronts face; or else they follow the outline.
        facing: Option<f64>,
    },
    /// Squares, spread evenly.
    Towers {
        /// Of the square.
        side: f64,
        /// Or else as many as can be half as high again as they are wide.
        count: Option<usize>,
    },
    /// Blocks round courts, and single bars where no court fits.
    Perimeter {
        /// From the street to the court.
        depth: f64,
    },
}

/// The buildings that come nearest to the brief without exceeding it; none if the site is too small for the type.
pub fn masses(site: &Site, kind: BuildingType, brief: &Brief, should_stop: &dyn Fn() -> bool) -> Result<Vec<Mass>> {
    brief.check()?;
    kind.check(site)?;
    // Near the origin, one fixed tolerance serves all sites.
    let origin = site.aabb()[0];
    let site = Site::new(site.parts().iter().map(|part| moved(part, -origin)).collect())?;
    let mut search = Search { site: &site, kind, brief, should_stop, least_clearance: brief.gap, best: Vec::new() };
    search.run()?;
    Ok(search.best.into_iter().map(|mass| Mass { footprint: moved(&mass.footprint, origin), ..mass }).collect())
}

impl BuildingType {
    fn check(self, site: &Site) -> Result<()> {
        let (name, size) = match self {
            BuildingType::Slabs { depth, .. } | BuildingType::Perimeter { depth } => ("the depth", depth),
            BuildingType::Towers { side, .. } => ("the side", side),
        };
        check::at_least(name, size, LEAST_DEPTH)?;
        if let BuildingType::Slabs { length, .. } = self {
            check::at_least("the length", length, slabs::shortest(size))?;
        }
        check::extent(site.parts(), MAX_EXTENT * size)
    }
}

struct Search<'a> {
    site: &'a Site,
    kind: BuildingType,
    brief: &'a Brief,
    should_stop: &'a dyn Fn() -> bool,
    /// In front of long facades, whatever their height.
    least_clearance: f64,
    best: Vec<Mass>,
}

impl Search<'_> {
    /// The density is only a ceiling, so facades come as close as the gap only if the floor area needs that.
    fn run(&mut self) -> Result<()> {
        if let BuildingType::Slabs { depth, .. } | BuildingType::Perimeter { depth } = self.kind
            && ROOMY * depth > self.brief.gap
        {
            self.least_clearance = ROOMY * depth;
            self.approach()?;
            if floor_area_of(&self.best) >= NOT_WORTH_CROWDING * self.brief.floor_area {
                return Ok(());
            }
        }
        self.least_clearance = self.brief.gap;
        self.approach()
    }

    fn approach(&mut self) -> Result<()> {
        let Brief { floor_area, storeys: limit, spacing, .. } = *self.brief;
        let footprint = self.brief.footprint.min(floor_area);
        if spacing == 0.0 {
            self.attempt(footprint, limit)?;
        } else {
            self.find_height(footprint)?;
        }
        // A few large buildings step too coarsely. On less ground, they can all have a storey or two more.
        let lowest = self.best.iter().map(|mass| mass.storeys).min().unwrap_or(limit);
        for storeys in (lowest + 1..=limit).take(2) {
            if !self.is_done() {
                self.attempt(footprint.min(floor_area / storeys as f64), storeys)?;
            }
        }
        Ok(())
    }

    /// Higher buildings stand further apart. Finds the lowest that reach the floor area, or else those that give most.
    fn find_height(&mut self, footprint: f64) -> Result<()> {
        let Brief { floor_area, storeys: limit, .. } = *self.brief;
        let needed = |footprint: f64| ((floor_area / footprint - 1e-9).ceil() as usize).clamp(1, limit);
        let next = |storeys: usize| storeys + 1 + storeys / 8;
        let mut storeys = match self.kind {
            BuildingType::Towers { side, .. } => towers::slender(side, self.brief).clamp(needed(footprint), limit),
            _ => needed(footprint),
        };
        let mut tried = Vec::new();
        while !self.is_done() && !tried.contains(&storeys) {
            tried.push(storeys);
            storeys = needed(self.attempt(footprint, storeys)?).max(next(storeys)).min(limit);
        }
        let others = std::iter::successors(Some(1), |&storeys| Some(next(storeys)));
        for storeys in others.take_while(|&storeys| storeys < limit).filter(|storeys| !tried.contains(storeys)) {
            if !self.is_done() && storeys as f64 * footprint > floor_area_of(&self.best) {
                self.attempt(footprint, storeys)?;
            }
        }
        Ok(())
    }

    fn is_done(&self) -> bool {
        floor_area_of(&self.best) >= NEAR_ENOUGH * self.brief.floor_area || (self.should_stop)()
    }

    /// Lays out buildings of up to this height, and keeps them if they are the best so far. Returns their footprint.
    fn attempt(&mut self, footprint: f64, storeys: usize) -> Result<f64> {
        let brief = self.brief;
        let clearance = self.least_clearance.max(brief.spacing * brief.floor_height * storeys as f64);
        let trial = Trial { brief, footprint, storeys, clearance, should_stop: self.should_stop };
        let mut footprints = match self.kind {
            BuildingType::Slabs { depth, length, facing } => {
                slabs::Slabs { depth, length, facing }.lay_out(self.site.parts(), &trial, Vec::new())
            }
            BuildingType::Towers { side, count } => towers::lay_out(self.site, side, count, &trial)?,
            BuildingType::Perimeter { depth } => perimeter::lay_out(self.site.parts(), depth, &trial),
        };
        // The extra storeys go to the north, where they shade the others least.
        footprints.sort_by(|a, b| b.polygon.centroid().y.total_cmp(&a.polygon.centroid().y));
        let areas: Vec<f64> = footprints.iter().map(|footprint| footprint.polygon.area()).collect();
        let raised = footprints.into_iter().zip(share_storeys(&areas, brief.floor_area, storeys));
        let masses: Vec<Mass> = raised.filter_map(|(footprint, storeys)| footprint.raised(storeys)).collect();
        if floor_area_of(&masses) > floor_area_of(&self.best) {
            self.best = masses;
        }
        Ok(areas.iter().sum())
    }
}

fn floor_area_of(masses: &[Mass]) -> f64 {
    masses.iter().map(|mass| mass.footprint.area() * mass.storeys as f64).sum()
}

fn moved(polygon: &Polygon, by: DVec2) -> Polygon {
    let ring = |ring: &Vec<DVec2>| ring.iter().map(|&point| point + by).collect();
    Polygon { outer: ring(&polygon.outer), holes: polygon.holes.iter().map(ring).collect() }
}
