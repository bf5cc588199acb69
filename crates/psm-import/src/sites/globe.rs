//! Where a point of the plan is on the globe, and which way is north there.

use glam::DVec2;

use super::georeference::{Georeference, Placing};
use crate::crs::conversion::Conversion;
use crate::crs::projection::{metres_per_degree, nearest_turn};

/// As [`Georeference::on_globe`], with the shift from the datum of the file's grid, which can be hundreds of metres.
#[derive(Debug)]
pub struct Globe {
    georeference: Georeference,
    from_grid: Option<Conversion>,
}

impl Globe {
    /// Missing if the coordinate system is not known. It warns if the shift is a rough one.
    pub fn new(georeference: &Georeference, warnings: &mut Vec<String>) -> Option<Globe> {
        let from_grid = match georeference.placing {
            Placing::Shifted(origin) => Some(georeference.system.grid_conversion(origin, warnings)?),
            Placing::Projected(_) => None,
        };
        Some(Globe { georeference: georeference.clone(), from_grid })
    }

    /// The degrees are those of WGS 84.
    pub fn place(&self, site: Option<usize>, plan: DVec2) -> Option<(DVec2, f64)> {
        self.georeference.place(self.from_grid.as_ref(), site, plan)
    }
}

impl Georeference {
    /// The longitude and latitude of a plan point in degrees, and the angle from the plan's north to true north,
    /// anticlockwise. Missing if the coordinate system is not known.
    pub fn on_globe(&self, site: Option<usize>, plan: DVec2) -> Option<(DVec2, f64)> {
        // The datum's shift is too small to move the sun.
        self.place(self.system.crs.as_ref().map(|crs| &crs.unshifted), site, plan)
    }

    fn place(&self, from_grid: Option<&Conversion>, site: Option<usize>, plan: DVec2) -> Option<(DVec2, f64)> {
        let degrees_at = |point: DVec2| match &self.placing {
            Placing::Shifted(origin) => Some(from_grid?.to_globe(point + *origin)),
            Placing::Projected(patches) => {
                let patch = &patches[super::FileMap::new(Some(self), site, plan).patch];
                Some(patch.projection.unproject(point - patch.origin))
            }
        };
        let degrees = degrees_at(plan)?;
        let up_the_plan = nearest_turn(degrees_at(plan + DVec2::Y)?, degrees) - degrees;
        let on_ground = up_the_plan * metres_per_degree(degrees.y);
        // Off the map, a metre of the plan is not about one on the ground.
        (0.5..2.0)
            .contains(&on_ground.length())
            .then(|| (nearest_turn(degrees, DVec2::ZERO), libm::atan2(on_ground.x, on_ground.y)))
    }

    /// Whether its sites lie far apart, and are only set side by side in the plan.
    pub fn is_side_by_side(&self) -> bool {
        matches!(&self.placing, Placing::Projected(patches) if patches.len() > 1)
    }
}
