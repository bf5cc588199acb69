//! The sky as directions that each stand for an equal part of it.

use std::f64::consts::{PI, TAU};
use std::sync::OnceLock;

use glam::{DVec2, DVec3, dvec3};

use super::Beams;

/// How finely the sky is divided.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Dome {
    Coarse,
    /// For a place that sees so little sky that a few directions more or less would show.
    Fine,
}

impl Dome {
    /// Below this share of the light on open ground, a place is measured again on the fine dome.
    pub const DARK: f64 = 0.05;

    pub fn direction_count(self) -> u32 {
        if self == Dome::Fine { 1 << 16 } else { 1 << 13 }
    }

    /// Each direction with the light from its part of the sky. They lie on a Fibonacci spiral, which has no rows that a
    /// roof line could fall between.
    pub(super) fn lit_by(self, radiance: impl Fn(DVec3) -> f64) -> impl Iterator<Item = (DVec3, f64)> {
        let (golden_angle, count) = (PI * (3.0 - 5_f64.sqrt()), f64::from(self.direction_count()));
        (0..self.direction_count()).map(f64::from).map(move |at| {
            let up = (at + 0.5) / count;
            let level = DVec2::from_angle(at * golden_angle) * (1.0 - up * up).sqrt();
            let direction = dvec3(level.x, up, level.y);
            (direction, radiance(direction) * TAU / count)
        })
    }

    /// The CIE overcast sky, three times as bright at the zenith as at the horizon. It gives 1 on open level ground.
    pub fn overcast(self) -> &'static Beams {
        static SKIES: [OnceLock<Beams>; 2] = [const { OnceLock::new() }; 2];
        SKIES[self as usize].get_or_init(|| Beams::new(self.lit_by(|to| (1.0 + 2.0 * to.y) * 3.0 / (7.0 * PI))))
    }
}
