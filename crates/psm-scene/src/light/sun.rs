//! Where the sun stands.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::fmt;
use std::ops::Range;

use glam::{DVec2, DVec3, dvec2};
use psm_geometry::{Error, Number, Result, at_height};
use solar_positioning::time::JulianDate;
use solar_positioning::{Location, SolarPositions};

use super::{Beams, Date};

const MINUTES_A_DAY: f64 = 1440.0;
/// Seconds by which the Earth's turning lags behind an even clock. Minutes more or less would not show.
const DELTA_T: f64 = 69.0;
const STEPS: std::ops::RangeInclusive<f64> = 0.1..=240.0;

/// Where a plan lies on the globe. All is in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub(super) latitude: f64,
    pub(super) longitude: f64,
    pub(super) north: f64,
}

impl Place {
    /// `north` is the angle from the plan's north to true north, anticlockwise.
    pub fn new(latitude: f64, longitude: f64, north: f64) -> Result<Place> {
        for (name, angle, limit) in [("latitude", latitude, FRAC_PI_2), ("longitude", longitude, PI)] {
            if angle.abs() > limit + 1e-9 {
                let (degrees, limit) = (Number(angle.to_degrees()), Number(limit.to_degrees()));
                return Err(Error::new(format!("a {name} is at most {limit}° either way, but this is {degrees}°"))
                    .with_hint("angles are in radians: write location(51.5deg, -0.1deg), with the latitude first"));
            }
        }
        Ok(Place { latitude, longitude, north })
    }

    /// The length of the shortest way to another, in kilometres.
    pub fn kilometres_to(&self, other: &Place) -> f64 {
        const EARTH_RADIUS: f64 = 6371.0;
        let [own, other] = [self, other].map(|place| {
            let tilt = DVec2::from_angle(place.latitude);
            (DVec2::from_angle(place.longitude) * tilt.x).extend(tilt.y)
        });
        libm::atan2(own.cross(other).length(), own.dot(other)) * EARTH_RADIUS
    }
}

/// A direction of the world from its parts to the true east, to the true north and upward.
pub(super) fn in_world(level: DVec2, up: f64, north: f64) -> DVec3 {
    at_height(DVec2::from_angle(north).rotate(level), up)
}

/// The sun at one instant, for the whole Earth.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Ephemeris {
    declination: f64,
    /// The equation of time: the angle by which it is ahead of the clock.
    lead: f64,
}

impl Ephemeris {
    /// By NREL's solar position algorithm, as seen from where the equator meets the meridian of Greenwich.
    fn at(julian: f64) -> Ephemeris {
        let origin = Location { latitude: 0.0, longitude: 0.0 };
        let seen = JulianDate::new(julian, DELTA_T)
            .and_then(|time| SolarPositions::new().at_from_julian(time, origin, 0.0, None))
            .expect("every `Date` is within its years");
        let [bearing, height] =
            [seen.azimuth(), seen.elevation_angle()].map(|angle| DVec2::from_angle(angle.to_radians()));
        let hour_angle = libm::atan2(-bearing.y * height.x, height.y);
        let lead = (hour_angle - TAU * julian.fract() + PI).rem_euclid(TAU) - PI;
        Ephemeris { declination: libm::asin(bearing.x * height.x), lead }
    }
}

/// One day at one place, with the clock that its times are read on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Day {
    place: Place,
    date: Date,
    /// At its start and its end. Between them it changes evenly, to a thousandth of a degree.
    ends: [Ephemeris; 2],
    /// The angle by which the place's mean sun is ahead of the clock. Solar time needs none.
    clock: Option<f64>,
}

impl Day {
    /// In solar time, or by a clock that is so many hours ahead of UTC.
    pub fn new(place: Place, date: Date, utc_offset: Option<f64>) -> Result<Day> {
        if let Some(hours) = utc_offset.filter(|hours| !(-12.0..=14.0).contains(hours)) {
            return Err(Error::new(format!("a clock is from -12 to 14 hours ahead of UTC, not {}", Number(hours))));
        }
        let days_ahead = utc_offset.map_or(place.longitude / TAU, |hours| hours / 24.0);
        let ends = [0.0, 1.0].map(|days| Ephemeris::at(date.julian + days - days_ahead));
        Ok(Day { place, date, ends, clock: utc_offset.map(|_| place.longitude - TAU * days_ahead) })
    }

    /// The unit direction to the sun's middle, so many minutes after midnight, without refraction.
    pub fn sun_direction(&self, minutes: f64) -> DVec3 {
        let (share, [first, last]) = (minutes / MINUTES_A_DAY, self.ends);
        let ahead = self.clock.map_or(0.0, |ahead| ahead + first.lead + (last.lead - first.lead) * share);
        let hour = DVec2::from_angle(TAU * share - PI + ahead);
        let declination = DVec2::from_angle(first.declination + (last.declination - first.declination) * share);
        let (latitude, on_meridian) =
            (DVec2::from_angle(self.place.latitude), dvec2(declination.x * hour.x, declination.y));
        let level = dvec2(-declination.x * hour.y, latitude.perp_dot(on_meridian));
        in_world(level, latitude.dot(on_meridian), self.place.north) + 0.0
    }
}

/// The sun's way through a day, or a part of one, in even steps.
pub struct Sun {
    /// Each weighs as many minutes as it stands for.
    pub(crate) beams: Beams,
    minutes: f64,
    /// All that it was made from.
    source: (Day, Range<f64>, f64, f64),
}

impl Sun {
    /// Looks at the middle of each `step` of these minutes, and keeps those in which the sun is above `min_altitude`.
    pub fn path(day: Day, times: Range<f64>, step: f64, min_altitude: f64) -> Result<Sun> {
        if !STEPS.contains(&step) {
            return Err(Error::new(format!("`step` must be from 0.1 to 240 minutes, but is {}", Number(step))));
        }
        if !(0.0..=FRAC_PI_2).contains(&min_altitude) {
            let degrees = Number(min_altitude.to_degrees());
            return Err(Error::new(format!("`minAltitude` must be from 0 to 90°, but is {degrees}°"))
                .with_hint("angles are in radians; for degrees, write 10deg"));
        }
        if times.is_empty() {
            return Err(Error::new("`from` must be earlier in the day than `to`"));
        }
        let samples = (0..((times.end - times.start) / step).ceil() as u32).map(|at| {
            let from = times.start + f64::from(at) * step;
            let length = step.min(times.end - from);
            (day.sun_direction(from + length / 2.0), length)
        });
        let lowest = libm::sin(min_altitude);
        let samples: Vec<_> = samples.filter(|(direction, _)| direction.y > lowest).collect();
        let minutes = samples.iter().fold(0.0, |sum, (_, length)| sum + length);
        Ok(Sun { beams: Beams::new(samples), minutes, source: (day, times, step, min_altitude) })
    }

    /// How long it shines on open ground.
    pub fn hours(&self) -> f64 {
        self.minutes / 60.0
    }

    /// The day that it is the sun of.
    pub fn date(&self) -> Date {
        self.source.0.date
    }

    /// As a measure of the work for one point.
    pub fn ray_count(&self) -> usize {
        self.beams.len()
    }
}

impl PartialEq for Sun {
    fn eq(&self, other: &Sun) -> bool {
        self.source == other.source
    }
}

impl fmt::Debug for Sun {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Sun").field(&self.source).finish()
    }
}
