//! Between degrees and metres. A point in degrees has its longitude as x.

use glam::{DVec2, dvec2};
use proj4rs::Proj;
use proj4rs::adaptors::transform_xy;

use crate::{Error, Result};

/// Roughly, in metres.
pub const DEGREE: f64 = 111_195.0;

#[derive(Clone, Debug)]
pub struct Projection {
    globe: Proj,
    map: Proj,
}

impl Projection {
    /// Transverse Mercator, true to scale at `middle` and within 8 parts in a million for 25 km around.
    pub fn about(middle: DVec2) -> Result<Projection> {
        let DVec2 { x, y } = nearest_turn(middle, DVec2::ZERO);
        Projection::new(&format!("+proj=etmerc +lon_0={x} +lat_0={y} +k=1"))
    }

    /// The UTM zone of a place, with its EPSG code.
    pub fn utm(place: DVec2) -> Result<(Projection, u32)> {
        let (code, half) = (utm_code(place), if place.y < 0.0 { " +south" } else { "" });
        Ok((Projection::new(&format!("+proj=utm +zone={}{half}", code % 100))?, code))
    }

    fn new(map: &str) -> Result<Projection> {
        let define = |projection| {
            Proj::from_proj_string(&format!("{projection} +ellps=WGS84"))
                .map_err(|error| Error::Content(format!("it cannot be projected: {error}")))
        };
        Ok(Projection { globe: define("+proj=longlat")?, map: define(map)? })
    }

    /// Not a number where the map does not reach.
    pub fn project(&self, degrees: DVec2) -> DVec2 {
        transform_xy(&self.globe, &self.map, degrees.x.to_radians(), degrees.y.to_radians())
            .map_or(DVec2::NAN, DVec2::from)
    }

    /// Not a number where the map does not reach.
    pub fn unproject(&self, metres: DVec2) -> DVec2 {
        transform_xy(&self.map, &self.globe, metres.x, metres.y)
            .map_or(DVec2::NAN, |(longitude, latitude)| dvec2(longitude.to_degrees(), latitude.to_degrees()))
    }
}

/// The EPSG code of the UTM zone of a place.
pub fn utm_code(place: DVec2) -> u32 {
    let zone = ((place.x + 180.0).rem_euclid(360.0) / 6.0) as u32 % 60 + 1;
    zone + if place.y < 0.0 { 32700 } else { 32600 }
}

/// The same place with its longitude within 180° of another's, so that the antimeridian is no jump.
pub fn nearest_turn(point: DVec2, other: DVec2) -> DVec2 {
    dvec2(point.x - 360.0 * ((point.x - other.x) / 360.0).round_ties_even(), point.y)
}

/// East and north, on the ellipsoid of WGS 84.
pub fn metres_per_degree(latitude: f64) -> DVec2 {
    let (ellipsoid, latitude) = (proj_core::ellipsoid::WGS84, latitude.to_radians());
    dvec2(ellipsoid.n_radius(latitude) * libm::cos(latitude), ellipsoid.m_radius(latitude)) * 1_f64.to_radians()
}

/// The rough width and height of a box in degrees.
pub fn metres_across((min, max): (DVec2, DVec2)) -> DVec2 {
    (max - min).abs() * dvec2(libm::cos((min.y + max.y).to_radians() / 2.0), 1.0) * DEGREE
}
