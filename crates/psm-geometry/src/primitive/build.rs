//! From params to a shape.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, dvec3};

use super::Primitive;
use crate::angle::ANGLE_EPSILON;
use crate::number::{LARGEST_LENGTH, SMALLEST_LENGTH};
use crate::{Cylindrical, Direction, Error, Form, Frame, Interval, Number, Result, Shape, Spherical, tolerance};

impl Primitive {
    /// From params in the order of [`Primitive::param_names`].
    /// Fails on a wrong number of them, or on one that leaves no shape, such as a radius of zero.
    pub fn build(self, frame: Frame, params: &[f64]) -> Result<Shape> {
        self.check_count(params.len())?;
        let params = Params { primitive: self, values: params };
        if let Some(at) = params.values.iter().position(|value| value.is_nan() || value.abs() > LARGEST_LENGTH) {
            return Err(params.refuse(at, format!("at most {}", Number(LARGEST_LENGTH))));
        }
        Ok(Shape::new(frame, params.form()?))
    }
}

struct Params<'a> {
    primitive: Primitive,
    values: &'a [f64],
}

impl Params<'_> {
    fn form(&self) -> Result<Form> {
        use Primitive::*;
        let disc = |radius| Interval::new(0.0, radius);
        match self.primitive {
            Box => Ok(Form::Box { size: self.size()?, grain: Direction::TOP }),
            Ramp => Ok(Form::ramp(self.size()?, 0.0)),
            RampFrustum => Ok(Form::ramp(self.size()?, self.ordered_or_equal(3, 2)?.from)),
            Tetrahedron => Ok(Form::Tetrahedron { size: self.size()? }),
            Rect => Ok(Form::Rect { size: dvec3(self.positive(0)?, 0.0, self.positive(1)?), normal: Direction::TOP }),
            Cylinder | CylinderSector => self.cylindrical([disc(self.positive(0)?); 2], 1),
            Ring | RingSector => self.cylindrical([self.radii(0)?; 2], 2),
            Cone | ConeSector => self.cylindrical([disc(self.positive(0)?), disc(0.0)], 1),
            Frustum | FrustumSector => {
                let ends = [disc(self.not_negative(0)?), disc(self.not_negative(1)?)];
                if ends[1].to < SMALLEST_LENGTH {
                    self.positive(0)?;
                }
                self.cylindrical(ends, 2)
            }
            ConicRing | ConicRingSector => {
                // One end may be a sharp rim or a point, but not both.
                let ends = [self.ordered_or_equal(0, 1)?, self.ordered_or_equal(2, 3)?];
                if ends[1].length() < SMALLEST_LENGTH {
                    self.radii(0)?;
                }
                self.cylindrical(ends, 4)
            }
            Sphere | SphereWedge => self.spherical(disc(self.positive(0)?), Interval::POLE_TO_POLE, 1),
            SphereSector => self.spherical(disc(self.positive(0)?), self.phi(1)?, 3),
            SphereShell => self.spherical(self.radii(0)?, Interval::POLE_TO_POLE, 2),
            SphereShellSector => self.spherical(self.radii(0)?, self.phi(2)?, 4),
        }
    }

    fn cylindrical(&self, [bottom, top]: [Interval; 2], height_at: usize) -> Result<Form> {
        let (height, theta) = (self.positive(height_at)?, self.theta(height_at + 1)?);
        Ok(Form::Cylindrical(Cylindrical { bottom, top, height, theta, stretch: DVec2::ONE }))
    }

    fn spherical(&self, radius: Interval, phi: Interval, theta_at: usize) -> Result<Form> {
        Ok(Form::Spherical(Spherical { radius, phi, theta: self.theta(theta_at)?, stretch: DVec3::ONE }))
    }

    fn size(&self) -> Result<DVec3> {
        Ok(dvec3(self.positive(0)?, self.positive(1)?, self.positive(2)?))
    }

    fn positive(&self, at: usize) -> Result<f64> {
        match self.values[at] {
            value if value >= SMALLEST_LENGTH => Ok(value),
            value if value < 0.0 => Err(self.refuse(at, "more than zero, not negative")),
            _ => Err(self.refuse(at, "more than zero")),
        }
    }

    fn not_negative(&self, at: usize) -> Result<f64> {
        match self.values[at] {
            value if value < -tolerance(0.0) => Err(self.refuse(at, "zero or more, not negative")),
            value if value < SMALLEST_LENGTH => Ok(0.0),
            value => Ok(value),
        }
    }

    fn ordered_or_equal(&self, low_at: usize, high_at: usize) -> Result<Interval> {
        let (low, high) = (self.not_negative(low_at)?, self.not_negative(high_at)?);
        if low > high + tolerance(high) {
            return Err(self.refuse(low_at, format!("at most its {}", self.shown(high_at))));
        }
        Ok(Interval::new(if high - low < SMALLEST_LENGTH { high } else { low }, high))
    }

    fn radii(&self, at: usize) -> Result<Interval> {
        let radii = Interval::new(self.not_negative(at)?, self.positive(at + 1)?);
        if radii.length() < SMALLEST_LENGTH {
            return Err(self.refuse(at, format!("less than its {}", self.shown(at + 1))));
        }
        Ok(radii)
    }

    fn angles(&self, at: usize) -> Result<Interval> {
        let angles = Interval::new(self.values[at], self.values[at + 1]);
        if angles.length() <= ANGLE_EPSILON {
            return Err(self.refuse(at + 1, format!("more than its {}", self.shown(at))));
        }
        Ok(angles)
    }

    fn theta(&self, at: usize) -> Result<Interval> {
        if at == self.values.len() {
            return Ok(Interval::FULL_TURN);
        }
        let wrap_hint = "to pass through zero, start below it, as in -30deg, 30deg";
        let theta = self.angles(at).map_err(|error| error.with_hint(wrap_hint))?;
        if theta.length() > TAU + ROUNDED_TURN {
            return Err(self.refuse_angle(at + 1, format!("at most a full turn past its {}", self.shown(at))));
        }
        let from = if theta.from.abs() > 1e3 { theta.from % TAU } else { theta.from };
        let is_as_given = from == theta.from && !theta.is_full_turn();
        Ok(if is_as_given { theta } else { Interval::new(from, from + theta.length().min(TAU)) })
    }

    fn phi(&self, at: usize) -> Result<Interval> {
        for at in [at, at + 1] {
            if !(-ANGLE_EPSILON..=PI + ROUNDED_TURN).contains(&self.values[at]) {
                return Err(self.refuse_angle(at, "between 0 (the top) and 180deg (the bottom)"));
            }
        }
        let phi = self.angles(at)?;
        if phi.from >= PI - ANGLE_EPSILON {
            return Err(self.refuse(at, "less than 180deg"));
        }
        let from = if phi.from <= ANGLE_EPSILON { 0.0 } else { phi.from };
        Ok(Interval::new(from, if phi.to >= PI - ANGLE_EPSILON { PI } else { phi.to }))
    }

    fn value(&self, at: usize) -> String {
        if self.primitive.is_angle(at) {
            format!("{}deg", Number(self.values[at].to_degrees()))
        } else {
            Number(self.values[at]).to_string()
        }
    }

    fn shown(&self, at: usize) -> String {
        format!("{} ({})", self.primitive.param_names()[at], self.value(at))
    }

    #[cold]
    fn refuse(&self, at: usize, rule: impl std::fmt::Display) -> Error {
        let (name, param) = (self.primitive.name(), self.primitive.param_names()[at]);
        Error::new(format!("a {name}'s {param} is {}, but must be {rule}", self.value(at)))
    }

    fn refuse_angle(&self, at: usize, rule: impl std::fmt::Display) -> Error {
        let (error, value) = (self.refuse(at, rule), self.values[at]);
        let looks_like_degrees = value > PI && value.fract() == 0.0;
        if looks_like_degrees {
            error.with_hint(format!("angles are radians; for degrees write {value}deg"))
        } else {
            error
        }
    }
}

/// The slack in radians that lets π be typed as 3.1416.
const ROUNDED_TURN: f64 = 1e-4;
