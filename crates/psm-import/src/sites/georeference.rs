//! From a site file's own coordinates to plan metres.

use std::sync::Arc;

use glam::{DVec2, dvec2};
use psm_geometry::planar::extent;

use super::features::Rings;
use super::system::System;
use crate::Result;
use crate::crs::projection::{Projection, metres_across, nearest_turn};

/// Sites that span more metres than this share no projection.
const LARGEST_SPAN: f64 = 50_000.0;
/// How far from the middle of a projection the polygons of a later file may lie.
const REACH: f64 = 100_000.0;

/// How plan metres map back to a site file's own coordinates.
#[derive(Clone, Debug)]
pub struct Georeference {
    pub(super) system: System,
    pub(super) placing: Placing,
}

#[derive(Clone, Debug)]
pub(super) enum Placing {
    /// The plan's origin, in metres on the file's grid.
    Shifted(DVec2),
    /// One patch for all sites, or one for each.
    Projected(Arc<[Patch]>),
}

/// A part of the globe, laid flat somewhere in the plan.
#[derive(Clone, Debug)]
pub(super) struct Patch {
    pub projection: Projection,
    /// Its middle, in degrees and in the plan.
    pub middle: DVec2,
    pub origin: DVec2,
}

impl Patch {
    fn new(middle: DVec2, origin: DVec2) -> Result<Patch> {
        Ok(Patch { projection: Projection::about(middle)?, middle, origin })
    }

    fn distance(&self, degrees: DVec2) -> f64 {
        metres_across((self.middle, nearest_turn(degrees, self.middle))).length()
    }

    pub fn reaches(&self, degrees: DVec2) -> bool {
        self.distance(degrees) <= REACH
    }
}

impl Georeference {
    /// Centres the plan on the outlines, which [`System::normalise`] has made.
    pub(super) fn new(
        system: System,
        outlines: &[std::result::Result<Rings, String>],
        warnings: &mut Vec<String>,
    ) -> Result<Georeference> {
        let mut points: Vec<DVec2> = outlines.iter().flatten().flatten().flatten().copied().collect();
        let first = points.first().copied().unwrap_or_default();
        if system.is_on_globe() {
            points.iter_mut().for_each(|point| *point = nearest_turn(*point, first));
        }
        let (min, max) = extent(points.iter().chain([&first]));
        let placing = if !system.is_on_globe() {
            Placing::Shifted(min.midpoint(max))
        } else if metres_across((min, max)).length() <= LARGEST_SPAN || outlines.len() == 1 {
            Placing::Projected([Patch::new(min.midpoint(max), DVec2::ZERO)?].into())
        } else {
            warnings.push(
                "its features span more than 50 km, so each is projected about its own middle and they are set side \
                 by side"
                    .into(),
            );
            Placing::Projected(side_by_side(outlines, first)?)
        };
        Ok(Georeference { system, placing })
    }

    /// A normalised outline in plan metres; `None` if it comes from a later file, as no `site`, and is out of reach.
    pub(super) fn to_plan(&self, site: Option<usize>, rings: &Rings) -> Option<Rings> {
        let moved = |map: &dyn Fn(DVec2) -> DVec2| {
            Some(rings.iter().map(|ring| ring.iter().copied().map(map).collect()).collect())
        };
        let patches = match &self.placing {
            Placing::Shifted(origin) => return moved(&|point| point - *origin),
            Placing::Projected(patches) => patches,
        };
        let (min, max) = extent(rings.iter().flatten());
        let patch = match site {
            Some(site) => patches.get(site).or(patches.first())?,
            None => {
                let distances = patches.iter().map(|patch| (patch, patch.distance(min.midpoint(max))));
                distances.filter(|&(_, distance)| distance <= REACH).min_by(|a, b| a.1.total_cmp(&b.1))?.0
            }
        };
        moved(&|point| patch.projection.project(point) + patch.origin)
    }
}

/// Equal cells in rows from the north-west, about as many across as down. A broken outline leaves its cell empty.
fn side_by_side(outlines: &[std::result::Result<Rings, String>], fallback: DVec2) -> Result<Arc<[Patch]>> {
    let extent_of = |rings: &Rings| extent(rings.iter().flatten());
    let extents: Vec<_> = outlines.iter().map(|rings| rings.as_ref().map_or((fallback, fallback), extent_of)).collect();
    let largest = extents.iter().map(|&extent| metres_across(extent)).fold(DVec2::ZERO, DVec2::max);
    let cell = (largest * 1.1 + 10.0).ceil();
    let columns = (outlines.len() as f64).sqrt().ceil() as usize;
    let place = |at: usize| dvec2((at % columns) as f64, -((at / columns) as f64)) * cell;
    let centre = dvec2(place(columns - 1).x, place(outlines.len() - 1).y) / 2.0;
    extents.iter().enumerate().map(|(at, &(min, max))| Patch::new(min.midpoint(max), place(at) - centre)).collect()
}

/// The position of the one whose middle is nearest to a plan point; 0 if there are none.
pub(super) fn nearest_patch(patches: &[Patch], plan: DVec2) -> usize {
    let distance = |&at: &usize| patches[at].origin.distance_squared(plan);
    (0..patches.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
}
