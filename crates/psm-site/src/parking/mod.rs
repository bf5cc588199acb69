//! Car parks: straight aisles with square bays on both sides.
//!
//! `network` lays the aisles and links them, and `entrance` finds each network a way out. This file tries directions
//! and positions for the aisles, and keeps those with the most bays.

mod entrance;
mod network;

use glam::DVec2;
use psm_geometry::planar::{Polygon, overlay};
use psm_geometry::{BooleanOp, Result};

use crate::outline::bearings;
use crate::{Rect, Site, check};
use network::{Lot, Network};

const BEARINGS: usize = 4;
/// Positions that are tried for the first aisle.
const PHASES: usize = 16;
/// Of the layouts with the most room for bays, so many are worked out in full.
const FINALISTS: usize = 8;
/// A part of a site may be this many times as long as a bay is wide.
const MAX_EXTENT: f64 = 800.0;
/// In metres.
const LEAST_SIZE: f64 = 0.5;

/// In metres.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ParkingSizes {
    /// Its width along the aisle, and its depth.
    pub bay: DVec2,
    /// The width of every aisle.
    pub aisle: f64,
    /// The least distance to the outline and to holes, but for the entrances.
    pub setback: f64,
}

impl ParkingSizes {
    /// [`car_park`] checks them.
    pub fn new(bay: DVec2, aisle: f64, setback: f64) -> ParkingSizes {
        ParkingSizes { bay, aisle, setback }
    }
}

/// Its three kinds of ground add up to the site.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CarPark {
    /// Each has its aisle to the right of its angle.
    pub bays: Vec<Rect>,
    /// Each is connected, and reaches the outline.
    pub aisles: Vec<Polygon>,
    /// What is not paved.
    pub verges: Vec<Polygon>,
}

/// Fills each part of a site. Entrances are on the edges in `streets` if they can be, or else anywhere on the outline.
pub fn car_park(site: &Site, sizes: ParkingSizes, streets: &[[DVec2; 2]]) -> Result<CarPark> {
    for (name, size) in [("a bay's width", sizes.bay.x), ("a bay's depth", sizes.bay.y), ("the aisle", sizes.aisle)] {
        check::at_least(name, size, LEAST_SIZE)?;
    }
    check::not_negative("the setback", sizes.setback)?;
    check::extent(site.parts(), MAX_EXTENT * sizes.bay.min_element())?;
    let mut park = CarPark::default();
    for part in site.parts() {
        let networks = best_networks(part, sizes, streets);
        let part = std::slice::from_ref(part);
        let mut paved: Vec<Polygon> = networks.iter().flat_map(Network::roads).collect();
        park.aisles.extend(overlay(&paved, part, BooleanOp::Intersect));
        paved.extend(networks.iter().flat_map(Network::rows_of_bays));
        park.verges.extend(overlay(part, &paved, BooleanOp::Subtract));
        park.bays.extend(networks.iter().flat_map(Network::bays));
    }
    Ok(park)
}

fn best_networks(part: &Polygon, sizes: ParkingSizes, streets: &[[DVec2; 2]]) -> Vec<Network> {
    let axes = bearings(std::slice::from_ref(part), BEARINGS).into_iter().flat_map(|it| [it.axis, it.axis.perp()]);
    let lots: Vec<Lot> = axes.map(|axis| Lot::new(part, axis, sizes, streets)).collect();
    let phases = (0..PHASES).map(|phase| phase as f64 / PHASES as f64);
    let mut layouts: Vec<_> = lots.iter().flat_map(|lot| phases.clone().map(move |phase| lot.layout(phase))).collect();
    layouts.sort_by_cached_key(|layout| std::cmp::Reverse(layout.room()));
    let count = |networks: &[Network]| networks.iter().map(Network::bay_count).sum::<usize>();
    let finalists = layouts.iter().take(FINALISTS).map(|layout| layout.networks());
    finalists.reduce(|best, other| if count(&other) > count(&best) { other } else { best }).unwrap_or_default()
}
