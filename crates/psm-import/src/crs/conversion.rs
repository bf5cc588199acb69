//! Between the degrees or metres of a coordinate reference system and the longitude and latitude of WGS 84.

use std::panic::RefUnwindSafe;

use glam::{DAffine2, DVec2};
use proj_core::Transform;
use proj4rs::Proj;
use proj4rs::adaptors::transform_xy;

/// The steps from the file to the globe. The default changes nothing.
#[derive(Clone, Debug, Default)]
pub struct Conversion(Vec<Step>);

// A `Transform` can hold a provider of grids that changes behind a reference, but ours are given none.
impl RefUnwindSafe for Conversion {}

/// Each has its way there and its way back.
#[derive(Clone, Debug)]
enum Step {
    Affine([DAffine2; 2]),
    Transform(Box<[Transform; 2]>),
    /// From one to the other.
    Proj(Box<[Proj; 2]>),
}

const THERE: usize = 0;
const BACK: usize = 1;

impl Step {
    fn apply(&self, point: DVec2, way: usize) -> DVec2 {
        let converted = match self {
            Step::Affine(ways) => return ways[way].transform_point2(point),
            Step::Transform(ways) => ways[way].convert((point.x, point.y)).ok(),
            Step::Proj(ends) => transform_xy(&ends[way], &ends[1 - way], point.x, point.y).ok(),
        };
        converted.map_or(DVec2::NAN, DVec2::from)
    }
}

impl Conversion {
    pub fn then_affine(mut self, map: DAffine2) -> Conversion {
        self.0.push(Step::Affine([map, map.inverse()]));
        self
    }

    pub fn then_scale(self, factor: f64) -> Conversion {
        self.then_affine(DAffine2::from_scale(DVec2::splat(factor)))
    }

    pub fn then_transform(mut self, there: Transform) -> Option<Conversion> {
        let back = there.inverse().ok()?;
        self.0.push(Step::Transform([there, back].into()));
        Some(self)
    }

    /// The whole way, with the datum shift that the definition has.
    pub fn of_proj(own: Proj) -> Option<Conversion> {
        let radian = 1_f64.to_degrees();
        let mut conversion =
            Conversion::default().then_scale(1.0 / if own.is_latlong() { radian } else { own.to_meter() });
        conversion.0.push(Step::Proj([own, Proj::from_proj_string("+proj=longlat +datum=WGS84").ok()?].into()));
        Some(conversion.then_scale(radian))
    }

    /// Not a number where the map does not reach.
    pub fn to_globe(&self, point: DVec2) -> DVec2 {
        self.0.iter().fold(point, |point, step| step.apply(point, THERE))
    }

    /// Undoes [`Self::to_globe`]. Not a number where the map does not reach.
    pub fn to_file(&self, degrees: DVec2) -> DVec2 {
        let rough = |degrees| self.0.iter().rfold(degrees, |point, step| step.apply(point, BACK));
        // A shift there and back drops the height and misses by millimetres, and by as much again the second time.
        let point = rough(degrees);
        let miss = rough(self.to_globe(point)) - point;
        if miss.length() < 10.0 { point - miss } else { point }
    }
}
