//! A camera.

use glam::DVec3;
use psm_geometry::{Error, Number, Result};

/// Where a camera stands, what it looks at, and its lens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Perspective {
    eye: DVec3,
    at: DVec3,
    lens: f64,
}

impl Perspective {
    /// The focal length where none is given, in metres.
    pub const USUAL_LENS: f64 = 0.035;
    /// The width of the film, which spans the picture from left to right, in metres.
    pub const FILM: f64 = 0.036;

    /// `lens` is the focal length in metres.
    pub fn new(eye: DVec3, at: DVec3, lens: f64) -> Result<Perspective> {
        if !(0.004..=2.0).contains(&lens) {
            return Err(Error::new(format!("a lens is from 4 mm to 2000 mm, but this is {} mm", Number(lens * 1e3)))
                .with_hint("write it with its unit, as in 28mm"));
        }
        if !eye.abs().max(at.abs()).cmple(DVec3::splat(1e9)).all() || !(eye + at).is_finite() {
            return Err(Error::new("a camera and what it looks at must be within a million kilometres of the origin"));
        }
        if eye.distance(at) < 1e-6 {
            return Err(Error::new("the camera looks at the very point where it stands")
                .with_hint("`eye` is where it stands, and `at` a point that it sees"));
        }
        Ok(Perspective { eye, at, lens })
    }

    /// Where it stands.
    pub fn eye(&self) -> DVec3 {
        self.eye
    }

    /// The point in the middle of its picture.
    pub fn at(&self) -> DVec3 {
        self.at
    }

    /// The focal length in metres.
    pub fn lens(&self) -> f64 {
        self.lens
    }

    /// The share of its tilt that is left once it is levelled, as with a shift lens, so that verticals stay upright:
    /// none up to 20° from level, and all from 30° on.
    pub fn tilt_kept(&self) -> f64 {
        let tilt = libm::asin((self.at - self.eye).normalize().y.abs().min(1.0)).to_degrees();
        ((tilt - 20.0) / 10.0).clamp(0.0, 1.0)
    }
}
