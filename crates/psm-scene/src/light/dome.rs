//! The sky as directions that each stand for an equal part of it.

use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

use glam::{DVec2, DVec3, dvec3};

use super::Beams;

const DIRECTIONS: u32 = 8192;
/// Of each, in steradians.
pub(super) const SOLID_ANGLE: f64 = TAU / DIRECTIONS as f64;

/// The CIE overcast sky, three times as bright at the zenith as at the horizon. It gives 1 on open level ground.
pub(crate) static OVERCAST: LazyLock<Beams> = LazyLock::new(|| {
    Beams::new(directions().map(|direction| (direction, (1.0 + 2.0 * direction.y) * SOLID_ANGLE * 3.0 / (7.0 * PI))))
});

/// A Fibonacci spiral, which has no rows that a roof line could fall between.
pub(super) fn directions() -> impl Iterator<Item = DVec3> {
    let golden_angle = PI * (3.0 - 5_f64.sqrt());
    (0..DIRECTIONS).map(move |at| {
        let up = (f64::from(at) + 0.5) / f64::from(DIRECTIONS);
        let level = DVec2::from_angle(f64::from(at) * golden_angle) * (1.0 - up * up).sqrt();
        dvec3(level.x, up, level.y)
    })
}
