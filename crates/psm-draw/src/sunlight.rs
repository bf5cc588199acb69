//! The sun of a picture.

use std::str::FromStr;

use glam::{DVec2, DVec3};
use psm_geometry::{Number, at_height, in_plan};
use psm_import::{Error, Result};
use psm_model::Location;
use psm_scene::light::{Date, Day, Place, date_and_time};

use crate::spec::ExportSpec;

/// What `--sun` takes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Sunlight {
    /// One that follows the camera, and shows the form well.
    #[default]
    Studio,
    /// Only the sky.
    Off,
    /// In degrees.
    Angles {
        /// Clockwise from true north.
        azimuth: f64,
        /// Above the horizon.
        altitude: f64,
    },
    /// The real one of the model's place.
    Real {
        /// The day.
        date: Date,
        /// Since midnight, in solar time.
        minutes: f64,
    },
}

/// `06-21 15:00`, `220,35` or `off`.
impl FromStr for Sunlight {
    type Err = psm_geometry::Error;

    fn from_str(text: &str) -> psm_geometry::Result<Sunlight> {
        if text.trim().eq_ignore_ascii_case("off") {
            return Ok(Sunlight::Off);
        }
        if text.contains(':') {
            return date_and_time(text).map(|(date, minutes)| Sunlight::Real { date, minutes });
        }
        let degrees =
            |text: &str| text.trim().trim_end_matches("deg").parse::<f64>().ok().filter(|one| one.is_finite());
        match text.split_once(',').map(|(azimuth, altitude)| (degrees(azimuth), degrees(altitude))) {
            Some((Some(azimuth), Some(altitude))) if altitude > 0.0 && altitude <= 90.0 => {
                Ok(Sunlight::Angles { azimuth, altitude })
            }
            _ => Err(psm_geometry::Error::new(
                "give a day and a time such as \"06-21 15:00\", an azimuth and an altitude above 0 such as 220,35, or off",
            )),
        }
    }
}

impl ExportSpec<'_> {
    /// What `location` has said, or else where the site file puts the first site.
    pub fn location(&self) -> Option<Location> {
        self.model.presentation().location.or_else(|| {
            let first = self.model.roots().find(|&root| self.model.site(root).is_some());
            let middle = first.map_or(DVec2::ZERO, |root| in_plan(self.model.shape(root).frame.origin));
            let (degrees, north) = self.georeference?.on_globe(first.and_then(|root| self.model.site(root)), middle)?;
            Some(Location { latitude: degrees.y.to_radians(), longitude: degrees.x.to_radians(), north })
        })
    }

    /// The angle from the plan's north to true north, anticlockwise.
    pub fn north(&self) -> f64 {
        self.location().map_or(0.0, |location| location.north)
    }

    /// The unit direction to the sun, if one was chosen. It fails at night.
    pub fn sun_direction(&self) -> Result<Option<DVec3>> {
        match self.sun {
            Sunlight::Studio | Sunlight::Off => Ok(None),
            Sunlight::Angles { azimuth, altitude } => {
                let (up, level) = libm::sincos(altitude.to_radians());
                let bearing = DVec2::from_angle(self.north() - (azimuth % 360.0).to_radians()).perp();
                Ok(Some(at_height(bearing * level, up)))
            }
            Sunlight::Real { date, minutes } => {
                let Location { latitude, longitude, north } = self.location().ok_or_else(|| {
                    let way = "add a line such as location(51.5deg, -0.1deg); or give angles, as in --sun 220,35";
                    Error::Content(format!("the real sun needs a location, and none is known; {way}"))
                })?;
                let direction = Day::new(Place::new(latitude, longitude, north)?, date, None)?.sun_direction(minutes);
                if direction.y <= 0.0 {
                    let depth = Number((-libm::asin(direction.y).to_degrees() * 10.0).round() / 10.0);
                    return Err(Error::Content(format!(
                        "at that time on {date} the sun is {depth}° below the horizon"
                    )));
                }
                Ok(Some(direction))
            }
        }
    }
}
