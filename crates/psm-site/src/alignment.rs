//! What rectangles and streets are turned to: a field, or one angle.

use std::f64::consts::FRAC_PI_2;

use glam::DVec2;

use crate::Field;
use crate::field::mod_quarter_turn;
use crate::plane::{direction, nearest_arm};

/// What rectangles and streets are turned to.
#[derive(Clone, Copy, Debug)]
pub enum Alignment<'a> {
    /// The arms of a field, at the centre of each.
    Field(&'a Field),
    /// The same angle everywhere. Packed rectangles all have their widths along it, or else all across it.
    Parallel(f64),
}

impl Alignment<'_> {
    /// In [0°, 90°).
    pub(crate) fn angle(self, point: DVec2) -> f64 {
        match self {
            Alignment::Field(field) => field.angle(point),
            Alignment::Parallel(angle) => mod_quarter_turn(angle),
        }
    }

    /// The arm within 45° of a heading, as a unit vector.
    pub(crate) fn arm_near(self, point: DVec2, heading: DVec2) -> DVec2 {
        match self {
            Alignment::Field(field) => nearest_arm(field.arm(point), heading),
            Alignment::Parallel(angle) => nearest_arm(direction(angle), heading),
        }
    }

    /// The angle of the arm within 45° of `present`.
    pub(crate) fn angle_near(self, point: DVec2, present: f64) -> f64 {
        let angle = self.angle(point);
        angle + ((present - angle) / FRAC_PI_2).round() * FRAC_PI_2
    }
}
