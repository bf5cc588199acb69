//! The sizes asked of lots.

use psm_geometry::Result;

use crate::check;

/// The least that a lot has on a street, in metres: room for a drive.
pub const MIN_FRONTAGE: f64 = 4.0;
/// A factor on limits, so that one that is missed by no more than rounding is met.
pub(super) const SLACK: f64 = 1.0 - 1e-9;

/// What [`parcels`](super::parcels) lays out.
#[derive(Clone, Copy, Debug)]
pub struct ParcelRules {
    pub(super) frontage: f64,
    pub(super) depth: f64,
    pub(super) min_area: f64,
}

impl ParcelRules {
    /// In metres and m². A frontage below [`MIN_FRONTAGE`] is raised to that.
    pub fn new(frontage: f64, depth: f64, min_area: f64) -> Result<ParcelRules> {
        check::positive("frontage", frontage)?;
        check::positive("depth", depth)?;
        check::not_negative("minArea", min_area)?;
        Ok(ParcelRules { frontage: frontage.max(MIN_FRONTAGE), depth, min_area })
    }

    /// The least frontage that is not taken for an accident.
    pub(super) fn narrowest(&self) -> f64 {
        (0.72 * self.frontage).max(MIN_FRONTAGE)
    }

    /// Whether ground of this area, with this length on a street, makes a lot. A shallow verge does not, however long.
    pub(super) fn allow(&self, area: f64, frontage: f64) -> bool {
        frontage >= MIN_FRONTAGE * SLACK && area >= self.min_area.max(frontage * (self.depth / 2.0).min(6.0)) * SLACK
    }
}
