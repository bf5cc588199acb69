//! Functions of numbers. Trigonometry comes from `libm`, so that every machine gives the same bits.

use std::f64::consts::{self, TAU};

use glam::DVec2;
use psm_geometry::Number;

use super::declare::{Angle, Context, Finite, NewArray, Rest, builtins};
use crate::failure::{Failure, Result};
use crate::value::snap_to_integer;

builtins!(
    /// Half a turn, in radians.
    #[example("PI / 1deg => 180")]
    #[property]
    fn PI() -> f64 {
        consts::PI
    }

    /// The square root.
    #[example("sqrt(6.25) => 2.5")]
    fn sqrt(x: f64) -> Finite {
        Finite(x.sqrt())
    }

    /// The sine.
    #[example("sin(30deg) => 0.5")]
    fn sin(a: Angle) -> Finite {
        Finite(libm::sin(a.0))
    }

    /// The cosine.
    #[example("cos(60deg) => 0.5")]
    fn cos(a: Angle) -> Finite {
        Finite(libm::cos(a.0))
    }

    /// The tangent.
    #[example("tan(45deg) => 1")]
    fn tan(a: Angle) -> Finite {
        Finite(libm::tan(a.0))
    }

    /// The angle with this sine.
    #[example("asin(0.5) / 1deg => 30")]
    fn asin(x: f64) -> Finite {
        Finite(libm::asin(x))
    }

    /// The angle with this cosine.
    #[example("acos(0.5) / 1deg => 60")]
    fn acos(x: f64) -> Finite {
        Finite(libm::acos(x))
    }

    /// The angle with this tangent.
    #[example("atan(1) / 1deg => 45")]
    fn atan(x: f64) -> Finite {
        Finite(libm::atan(x))
    }

    /// The direction of the point (x, y).
    #[example("atan2(1, -1) / 1deg => 135")]
    fn atan2(y: f64, x: f64) -> Finite {
        Finite(libm::atan2(y, x))
    }

    /// The distance to the point (x, y).
    #[example("hypot(3, 4) => 5")]
    fn hypot(x: f64, y: f64) -> Finite {
        Finite(libm::hypot(x, y))
    }

    /// A number of degrees as an angle.
    #[example("toRadians(180) / PI => 1")]
    fn toRadians(degrees: f64) -> Finite {
        Finite(degrees.to_radians())
    }

    /// An angle as a number of degrees.
    #[example("toDegrees(PI / 2) => 90")]
    fn toDegrees(a: Angle) -> Finite {
        Finite(a.0.to_degrees())
    }

    /// The number without its sign.
    #[example("abs(-2) => 2")]
    fn abs(x: f64) -> Finite {
        Finite(x.abs())
    }

    /// The least.
    #[example("min(3, 1, 2) => 1")]
    fn min(first: f64, others: Rest<f64>) -> Result<f64> {
        others.iter().try_fold(first, |least, x| Ok(least.min(x?)))
    }

    /// The greatest.
    #[example("max(3, 1, 2) => 3")]
    fn max(first: f64, others: Rest<f64>) -> Result<f64> {
        others.iter().try_fold(first, |greatest, x| Ok(greatest.max(x?)))
    }

    /// Rounds down, forgiving 1e-9.
    #[example("floor(0.3 / 0.1) => 3")]
    fn floor(x: f64) -> Finite {
        Finite(snap_to_integer(x).floor())
    }

    /// Rounds up, forgiving 1e-9.
    #[example("ceil(5.4 / 0.18) => 30")]
    fn ceil(x: f64) -> Finite {
        Finite(snap_to_integer(x).ceil())
    }

    /// The nearest whole number; a half goes up.
    #[example("round(2.5) => 3")]
    fn round(x: f64) -> Finite {
        Finite(if x - x.floor() >= 0.5 { x.ceil() } else { x.floor() })
    }

    /// The same as `x ** y`.
    #[example("pow(2, 10) => 1024")]
    fn pow(x: f64, y: f64) -> Finite {
        Finite(libm::pow(x, y))
    }

    /// e to this power.
    #[example("exp(0) => 1")]
    fn exp(x: f64) -> Finite {
        Finite(libm::exp(x))
    }

    /// The natural logarithm.
    #[example("log(exp(2)) => 2")]
    fn log(x: f64) -> Finite {
        Finite(libm::log(x))
    }

    /// Keeps x within a range.
    #[example("clamp(7, 0, 5) => 5")]
    fn clamp(x: f64, low: f64, high: f64) -> Result<f64> {
        check_range(low, high)?;
        Ok(x.clamp(low, high))
    }

    /// The share t of the way from a to b.
    #[example("lerp(10, 20, 0.25) => 12.5")]
    fn lerp(a: f64, b: f64, t: f64) -> Finite {
        Finite(a + (b - a) * t)
    }

    /// Plan points along a circle, both ends included, at `--segments` to the full turn. It runs clockwise if `to` is
    /// less than `from`.
    #[example("arc({0, 0}, 2, 0, 90deg)[16] => {0, 2}")]
    fn arc(context: &Context, centre: DVec2, radius: f64, from: Angle, to: Angle) -> Result<NewArray<DVec2>> {
        if radius <= 0.0 || radius + centre.abs().max_element() > 1e100 {
            return Err(Failure::new(format!("an arc cannot have the radius {}", Number(radius))));
        }
        let sweep = to.0 - from.0;
        if sweep.abs() > TAU + 1e-9 {
            return Err(Failure::new("an arc cannot span more than a full turn")
                .hint("angles are radians; write degrees as 90deg"));
        }
        let steps = snap_to_integer(sweep.abs() / TAU * f64::from(context.segments())).ceil().max(1.0);
        let exact = |part: f64| if part.abs() < 1e-15 { 0.0 } else { part };
        Ok(NewArray::of((0..=steps as u32).map(|step| {
            let angle = from.0 + sweep * f64::from(step) / steps;
            centre + DVec2::new(exact(libm::cos(angle)), exact(libm::sin(angle))) * radius
        })))
    }
);

#[inline]
pub fn check_range(low: f64, high: f64) -> Result<()> {
    if low > high || !(high - low).is_finite() { Err(bad_range(low, high)) } else { Ok(()) }
}

#[cold]
fn bad_range(low: f64, high: f64) -> Failure {
    let fault = if low > high { "has its ends the wrong way round" } else { "is too wide" };
    Failure::new(format!("the range from {} to {} {fault}", Number(low), Number(high)))
}
