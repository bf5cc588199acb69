//! What is asked of a layout, and what a type of building answers.

use psm_geometry::Result;
use psm_geometry::planar::Polygon;

use crate::check;

/// The ceilings and the distances for [`masses`](crate::masses).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Brief {
    /// The most ground that is built on, in m².
    pub footprint: f64,
    /// The most floor area, in m².
    pub floor_area: f64,
    /// The most that a building has.
    pub storeys: usize,
    /// From floor to floor.
    pub floor_height: f64,
    /// The least distance between buildings that do not adjoin.
    pub gap: f64,
    /// The least distance to the outline and to holes.
    pub setback: f64,
    /// The least distance between long facades that face each other, over the height of the buildings.
    pub spacing: f64,
    /// The same seed gives the same layout.
    pub seed: u64,
}

impl Brief {
    /// With storeys of 3 m, a gap of 6 m, a setback of 2 m and no spacing.
    pub fn new(footprint: f64, floor_area: f64, storeys: usize) -> Brief {
        Brief { footprint, floor_area, storeys, floor_height: 3.0, gap: 6.0, setback: 2.0, spacing: 0.0, seed: 0 }
    }

    pub(super) fn check(&self) -> Result<()> {
        check::positive("the storeys", self.storeys as f64)?;
        check::positive("the floor height", self.floor_height)?;
        check::not_negative("the gap", self.gap)?;
        check::not_negative("the setback", self.setback)?;
        check::not_negative("the spacing", self.spacing)
    }
}

/// One building.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mass {
    /// In the plan.
    pub footprint: Polygon,
    /// Of its long facades. Its front is to the right of this direction.
    pub angle: f64,
    /// At least one.
    pub storeys: usize,
}

/// The brief, for buildings of one height.
#[derive(Clone, Copy)]
pub(super) struct Trial<'a> {
    pub brief: &'a Brief,
    /// The most ground to build on.
    pub footprint: f64,
    pub storeys: usize,
    /// What must be free in front of a long facade; at least the gap.
    pub clearance: f64,
    pub should_stop: &'a dyn Fn() -> bool,
}

/// A [`Mass`] that has no height yet.
pub(super) struct Footprint {
    pub polygon: Polygon,
    pub angle: f64,
}

impl Footprint {
    pub fn raised(self, storeys: usize) -> Option<Mass> {
        (storeys > 0).then_some(Mass { footprint: self.polygon, angle: self.angle, storeys })
    }
}

pub(super) fn area_of(footprints: &[Footprint]) -> f64 {
    footprints.iter().map(|footprint| footprint.polygon.area()).sum()
}
