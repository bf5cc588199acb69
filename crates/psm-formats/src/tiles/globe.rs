//! Places on the ellipsoid of WGS 84, and the frames that stand on it. A frame has y up and z south, as psm and glTF do.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DAffine3, DVec2, DVec3, dvec2, dvec3};
use psm_geometry::{Bounds, in_plan};
use psm_import::Globe;
use serde::{Deserialize, Serialize};

/// Of the equator, in metres.
const RADIUS: f64 = 6_378_137.0;
const FLATTENING: f64 = 1.0 / 298.257_223_563;
/// A building keeps its true size, while the scale of its grid may be off by this share.
const SCALE_MARGIN: f64 = 0.011;

/// From a frame at a longitude and latitude in radians to the coordinates about the Earth's centre.
fn standing_at(place: DVec2) -> DAffine3 {
    let ((sin_longitude, cos_longitude), (sin_latitude, cos_latitude)) = (libm::sincos(place.x), libm::sincos(place.y));
    let up = dvec3(cos_latitude * cos_longitude, cos_latitude * sin_longitude, sin_latitude);
    let (east, eccentricity_squared) = (dvec3(-sin_longitude, cos_longitude, 0.0), FLATTENING * (2.0 - FLATTENING));
    let to_axis = RADIUS / (1.0 - eccentricity_squared * sin_latitude * sin_latitude).sqrt();
    DAffine3::from_cols(east, up, east.cross(up), up * to_axis * dvec3(1.0, 1.0, 1.0 - eccentricity_squared))
}

/// The same for the model's own axes at a point of it. Height 0 is on the ellipsoid.
pub(super) fn frame(globe: &Globe, site: Option<usize>, origin: DVec3) -> Option<DAffine3> {
    let (degrees, bearing) = globe.place(site, in_plan(origin))?;
    let DAffine3 { matrix3, translation } = standing_at(degrees.map(f64::to_radians));
    let (sin, cos) = libm::sincos(bearing);
    let (east, south) = (matrix3.x_axis, matrix3.z_axis);
    Some(DAffine3::from_cols(east * cos + south * sin, matrix3.y_axis, south * cos - east * sin, translation))
}

/// The least and the greatest longitude, latitude and height, in radians and metres. Longitudes may pass half a turn.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Region([DVec3; 2]);

impl Region {
    pub fn of(globe: &Globe, site: Option<usize>, bounds: Bounds) -> Option<Region> {
        let reach = in_plan(bounds.size()).abs() / 2.0;
        let (middle, reach) = (in_plan(bounds.centre()), reach + SCALE_MARGIN * reach.length() + 0.01);
        // The ground falls away under a level plane.
        let heights = [bounds.min.y - 0.01, bounds.max.y + 0.01 + reach.length_squared() / RADIUS];
        let corner = |side: DVec2| {
            let place = globe.place(site, middle + reach * side)?.0.map(f64::to_radians);
            Some(Region(heights.map(|height| place.extend(height))))
        };
        let first = corner(DVec2::ONE)?;
        let mut others = [dvec2(1.0, -1.0), DVec2::NEG_ONE, dvec2(-1.0, 1.0)].into_iter();
        let Region([min, max]) =
            others.try_fold(first, |region, side| Some(region.join(corner(side)?.next_to(first))))?;
        // Only what lies round a pole has such longitudes.
        let pole = FRAC_PI_2.copysign(min.y);
        let round_pole = [dvec3(-PI, min.y.min(pole), min.z), dvec3(PI, max.y.max(pole), max.z)];
        Some(Region(if max.x - min.x < FRAC_PI_2 { [min, max] } else { round_pole }))
    }

    /// The same place, within half a turn of another, so that the antimeridian is no jump.
    pub fn next_to(self, other: Region) -> Region {
        let turns = ((self.0[0].x - other.0[0].x) / TAU).round();
        Region(self.0.map(|corner| corner - DVec3::X * turns * TAU))
    }

    pub fn join(self, other: Region) -> Region {
        Region([self.0[0].min(other.0[0]), self.0[1].max(other.0[1])])
    }

    /// Its longitude and latitude.
    pub fn middle(self) -> DVec2 {
        self.0[0].midpoint(self.0[1]).truncate()
    }

    /// Roughly, in metres: from west to east, from south to north, and upwards.
    pub fn size(self) -> DVec3 {
        (self.0[1] - self.0[0]) * dvec3(RADIUS * libm::cos(self.middle().y), RADIUS, 1.0)
    }

    pub fn frame(self) -> DAffine3 {
        standing_at(self.middle())
    }

    /// As a bounding volume lists it. Across the antimeridian, its west is greater than its east.
    pub fn numbers(self) -> [f64; 6] {
        let [min, max] = self.0;
        let wrapped = |longitude: f64| longitude - TAU * (longitude / TAU).round();
        // CesiumJS misreads a wider region that crosses it.
        let [west, east] = if max.x - min.x < PI { [min.x, max.x].map(wrapped) } else { [-PI, PI] };
        [west, min.y.max(-FRAC_PI_2), east, max.y.min(FRAC_PI_2), min.z, max.z]
    }
}
