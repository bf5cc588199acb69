//! Angles and ranges of angles.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::{DVec2, dvec2};

use crate::Interval;

/// Angles within this of each other are equal.
pub(crate) const ANGLE_EPSILON: f64 = 1e-11;

/// The cosine and sine, exact at quarter turns.
pub(crate) fn unit_at(angle: f64) -> DVec2 {
    let quarters = angle / FRAC_PI_2;
    let nearest = quarters.round();
    if (quarters - nearest).abs() < 1e-14 {
        return [DVec2::X, DVec2::Y, dvec2(-1.0, 0.0), dvec2(0.0, -1.0)][(nearest as i64 & 3) as usize];
    }
    let (sin, cos) = libm::sincos(angle);
    dvec2(cos, sin)
}

impl Interval {
    /// From 0 to 2π.
    pub const FULL_TURN: Interval = Interval::new(0.0, TAU);
    /// From 0 to π: all of phi, from the top down.
    pub const POLE_TO_POLE: Interval = Interval::new(0.0, PI);

    /// Whether it spans 2π, give or take rounding, from any start.
    #[inline]
    pub fn is_full_turn(self) -> bool {
        self.length() >= TAU - ANGLE_EPSILON
    }

    /// Whether it spans π, give or take rounding.
    #[inline]
    pub fn is_pole_to_pole(self) -> bool {
        self.length() >= PI - ANGLE_EPSILON
    }
}

/// Part of the unit circle.
#[derive(Clone, Copy)]
pub(crate) struct UnitArc {
    pub start: DVec2,
    pub end: DVec2,
    span: f64,
}

impl UnitArc {
    pub fn new(angles: Interval) -> UnitArc {
        if angles.is_full_turn() {
            return UnitArc { start: DVec2::X, end: DVec2::X, span: TAU };
        }
        UnitArc { start: unit_at(angles.from), end: unit_at(angles.to), span: angles.length() }
    }

    /// The support function: the largest dot product of `direction` with a point of the arc.
    pub fn support(&self, direction: DVec2) -> f64 {
        let (after_start, before_end) = (self.start.perp_dot(direction) >= 0.0, direction.perp_dot(self.end) >= 0.0);
        let on_arc = if self.span > PI { after_start || before_end } else { after_start && before_end };
        if on_arc { direction.length() } else { direction.dot(self.start).max(direction.dot(self.end)) }
    }

    /// The integral of the cosine and of the sine over the arc.
    pub fn integral(&self) -> DVec2 {
        dvec2(self.end.y - self.start.y, self.start.x - self.end.x)
    }
}
