//! The coordinate reference system that a file names.

use glam::{DVec2, dvec2};
use serde_json::Value;

use super::conversion::Conversion;
use super::coordinates::Coordinates;
use super::datum::{self, ShiftQuality};
use super::projection::{metres_per_degree, nearest_turn};
use super::wkt::is_wkt;

/// How far from true the scale of a grid may be, in any direction, for its numbers to be taken as lengths.
const SCALE_TOLERANCE: f64 = 0.01;

#[derive(Debug)]
pub struct Crs {
    pub coordinates: Coordinates,
    /// To degrees from Greenwich. The datum shift is left out, as it depends on the place and is slow to choose.
    pub unshifted: Conversion,
    /// The code of those degrees, if they may need a shift.
    pub datum: Option<u32>,
    /// What holds if no shift is found.
    pub shift_quality: ShiftQuality,
    /// Whether both its axes run along meridians from a pole.
    pub is_polar: bool,
    /// Whose numbers are never taken as lengths, not even at the equator.
    pub is_web_mercator: bool,
}

/// How a grid lies on the ground at some place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    True,
    OffTheMap,
    /// Stretched, turned or mirrored.
    Distorted,
}

impl Crs {
    /// To WGS 84, by the datum shift that suits a place in its degrees or metres.
    pub fn conversion(&self, near: DVec2) -> (Conversion, ShiftQuality) {
        let shift = self.datum.and_then(|code| datum::shift(code, self.unshifted.to_globe(near)));
        let shifted = shift
            .and_then(|(shift, shift_quality)| Some((self.unshifted.clone().then_transform(shift)?, shift_quality)));
        shifted.unwrap_or_else(|| (self.unshifted.clone(), self.shift_quality))
    }

    /// At a place in its metres.
    pub fn fit(&self, place: DVec2) -> Fit {
        let grid = &self.unshifted;
        let degrees = grid.to_globe(place);
        let on_ground =
            |step| (nearest_turn(grid.to_globe(place + step), degrees) - degrees) * metres_per_degree(degrees.y);
        let (x, y) = (on_ground(DVec2::X), on_ground(DVec2::Y));
        // The two steps are the sum of a turn and a mirroring, whose sizes give the greatest and least scale.
        let (turn, mirroring) = (dvec2(x.x + y.y, x.y - y.x) / 2.0, dvec2(x.x - y.y, x.y + y.x).length() / 2.0);
        let scales = [turn.length() + mirroring, turn.length() - mirroring].map(f64::recip);
        let is_true = scales.iter().all(|scale| (scale - 1.0).abs() <= SCALE_TOLERANCE);
        // Far outside its zone, a projection's formulas give some place that does not lead back.
        let leads_back = grid.to_file(degrees).distance(place) < 1.0;
        match leads_back {
            false => Fit::OffTheMap,
            true if is_true && turn.x > turn.y.abs() && !self.is_polar => Fit::True,
            true => Fit::Distorted,
        }
    }
}

/// `EPSG:25832`, from that or from a URN, a URL or a bare code. Well-known text stays as it is.
pub fn crs_name(member: &Value) -> Option<String> {
    let properties = &member["properties"];
    if let Some(code) = properties["code"].as_u64() {
        return Some(format!("EPSG:{code}"));
    }
    let name = [member, &properties["name"], &properties["href"]].into_iter().find_map(Value::as_str)?;
    if is_wkt(name) {
        return Some(name.into());
    }
    // The first part of a compound system is its plan.
    let plan = name.split([',', '+']).find(|part| part.contains(|letter: char| letter.is_ascii_digit()))?;
    let plan = plan.to_ascii_uppercase();
    let code = plan.split([':', '/', '#']).rfind(|part| part.ends_with(|last: char| last.is_ascii_digit()));
    let authority = ["EPSG", "ESRI", "OGC"].into_iter().find(|authority| plan.contains(authority));
    Some(authority.zip(code).map_or(name.into(), |(authority, code)| format!("{authority}:{code}")))
}
