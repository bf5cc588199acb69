//! Between the degrees or metres of a coordinate reference system and the longitude and latitude of WGS 84.

use glam::{DVec2, dvec2};
use proj_core::{AreaOfInterest, Coord, CrsDef, GeographicCrsDef, ProjectedCrsDef, SelectionOptions, Transform};
use proj4rs::Proj;
use proj4rs::adaptors::transform_xy;

#[derive(Debug)]
pub struct Conversion {
    engine: Engine,
    /// The metres or degrees in a unit of the engine's.
    unit: f64,
}

#[derive(Debug)]
enum Engine {
    /// There and back.
    Registry(Box<[Transform; 2]>),
    /// The system, and WGS 84.
    ProjString(Box<[Proj; 2]>),
}

/// Whether the shift from a datum to WGS 84 is known at the site.
#[derive(Clone, Copy, PartialEq)]
pub enum Tie {
    Known,
    Elsewhere,
    Unknown,
}

impl Conversion {
    /// To the degrees of the grid's own datum.
    pub fn unshifted(grid: &ProjectedCrsDef) -> Option<Conversion> {
        let base = GeographicCrsDef::new(grid.base_geographic_crs_epsg(), grid.datum().clone(), "");
        Self::of_transform(Transform::from_crs_defs(&CrsDef::Projected(grid.clone()), &CrsDef::Geographic(base)).ok()?)
    }

    /// By the best shift for a place. Without any, the datum's own degrees have to serve.
    pub fn shifted(crs: &CrsDef, degrees: DVec2) -> Option<(Conversion, Tie)> {
        let wgs84 = proj_core::lookup_epsg(4326)?;
        let place = AreaOfInterest::geographic_point(Coord::new(degrees.x, degrees.y));
        let options = SelectionOptions::new().with_area_of_interest(place);
        let choices = [(options.clone().require_exact_area_match(), Tie::Known), (options, Tie::Elsewhere)];
        let shifted = choices.into_iter().find_map(|(options, tie)| {
            let transform = Transform::from_crs_defs_with_selection_options(crs, &wgs84, options).ok()?;
            Some((Self::of_transform(transform)?, tie))
        });
        let ellipsoid = crs.datum().ellipsoid();
        let tie = Tie::without_shift(ellipsoid.semi_major_axis(), ellipsoid.b());
        shifted.or_else(|| match crs.as_projected() {
            Some(grid) => Some((Self::unshifted(grid)?, tie)),
            None => Some((Self::of_transform(Transform::from_crs_defs(crs, crs).ok()?)?, tie)),
        })
    }

    fn of_transform(there: Transform) -> Option<Conversion> {
        let unit = there.source_crs().as_projected().map_or(1.0, ProjectedCrsDef::linear_unit_to_meter);
        let back = there.inverse().ok()?;
        Some(Conversion { engine: Engine::Registry([there, back].into()), unit })
    }

    pub fn of_proj_string(text: &str) -> Option<(Conversion, Tie)> {
        // Tables of shifts are not at hand, so a datum's mean shift stands in.
        let text = text.replace("+datum=NAD27", "+ellps=clrk66 +towgs84=-8,160,176");
        let words: Vec<_> = text.split(' ').filter(|word| !word.contains("grids=")).collect();
        let own = Proj::from_proj_string(&words.join(" ")).ok()?;
        let (major, minor) = own.ellipse_parameters();
        let is_tied = text.contains("+towgs84=") || text.contains("+datum=");
        let tie = if is_tied { Tie::Known } else { Tie::without_shift(major, minor) };
        let unit = if own.is_latlong() { 1_f64.to_degrees() } else { own.to_meter() };
        let wgs84 = Proj::from_proj_string("+proj=longlat +datum=WGS84").ok()?;
        Some((Conversion { engine: Engine::ProjString([own, wgs84].into()), unit }, tie))
    }

    pub fn unit(&self) -> f64 {
        self.unit
    }

    /// Not a number where the map does not reach.
    pub fn to_globe(&self, point: DVec2) -> DVec2 {
        let DVec2 { x, y } = point / self.unit;
        let degrees = match &self.engine {
            Engine::Registry(ways) => ways[0].convert((x, y)).ok(),
            Engine::ProjString(ends) => {
                transform_xy(&ends[0], &ends[1], x, y).ok().map(|(x, y)| (x.to_degrees(), y.to_degrees()))
            }
        };
        degrees.map_or(DVec2::NAN, DVec2::from)
    }

    /// Undoes [`Self::to_globe`]. Not a number where the map does not reach.
    pub fn to_file(&self, degrees: DVec2) -> DVec2 {
        let rough = |DVec2 { x, y }| {
            let point = match &self.engine {
                Engine::Registry(ways) => ways[1].convert((x, y)).ok(),
                Engine::ProjString(ends) => transform_xy(&ends[1], &ends[0], x.to_radians(), y.to_radians()).ok(),
            };
            point.map_or(DVec2::NAN, |(x, y)| dvec2(x, y) * self.unit)
        };
        // A shift there and back drops the height and misses by millimetres, and by as much again the second time.
        let point = rough(degrees);
        let miss = rough(self.to_globe(point)) - point;
        if miss.length() < 10.0 { point - miss } else { point }
    }
}

impl Tie {
    /// A datum on the modern ellipsoid is within a few metres of WGS 84, and maps on a sphere take its degrees as is.
    fn without_shift(major_axis: f64, minor_axis: f64) -> Tie {
        if major_axis == 6_378_137.0 || major_axis == minor_axis { Tie::Known } else { Tie::Unknown }
    }
}
