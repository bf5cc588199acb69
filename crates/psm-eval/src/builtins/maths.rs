//! Functions of numbers. Trigonometry comes from `libm`, so that every machine gives the same bits.

use std::f64::consts::{PI, TAU};

use glam::DVec2;
use psm_geometry::Number;

use super::{Call, Entry, function};
use crate::failure::{Failure, Result};
use crate::value::{Value, forgiven};

pub const ENTRIES: &[Entry] = &[
    function("double PI", "Half a turn, in radians.", "PI / 1deg => 180", |_| Ok(PI.into())),
    function("double sqrt(double x)", "The square root.", "sqrt(6.25) => 2.5", |call| of(call, f64::sqrt)),
    function("double sin(angle a)", "The sine.", "sin(30deg) => 0.5", |call| of(call, libm::sin)),
    function("double cos(angle a)", "The cosine.", "cos(60deg) => 0.5", |call| of(call, libm::cos)),
    function("double tan(angle a)", "The tangent.", "tan(45deg) => 1", |call| of(call, libm::tan)),
    function("double asin(double x)", "The angle with this sine.", "asin(0.5) / 1deg => 30", |call| {
        of(call, libm::asin)
    }),
    function("double acos(double x)", "The angle with this cosine.", "acos(0.5) / 1deg => 60", |call| {
        of(call, libm::acos)
    }),
    function("double atan(double x)", "The angle with this tangent.", "atan(1) / 1deg => 45", |call| {
        of(call, libm::atan)
    }),
    function(
        "double atan2(double y, double x)",
        "The direction of the point (x, y).",
        "atan2(1, -1) / 1deg => 135",
        |call| finite(call, libm::atan2(call.number(0), call.number(1))),
    ),
    function("double hypot(double x, double y)", "The distance to the point (x, y).", "hypot(3, 4) => 5", |call| {
        finite(call, libm::hypot(call.number(0), call.number(1)))
    }),
    function(
        "double toRadians(double degrees)",
        "A number of degrees as an angle.",
        "toRadians(180) / PI => 1",
        |call| of(call, f64::to_radians),
    ),
    function("double toDegrees(angle a)", "An angle as a number of degrees.", "toDegrees(PI / 2) => 90", |call| {
        of(call, f64::to_degrees)
    }),
    function("double abs(double x)", "The number without its sign.", "abs(-2) => 2", |call| of(call, f64::abs)),
    function("double min(double first, double others...)", "The least.", "min(3, 1, 2) => 1", |call| {
        Ok(call.arguments().iter().map(Value::number).fold(f64::INFINITY, f64::min).into())
    }),
    function("double max(double first, double others...)", "The greatest.", "max(3, 1, 2) => 3", |call| {
        Ok(call.arguments().iter().map(Value::number).fold(f64::NEG_INFINITY, f64::max).into())
    }),
    function("double floor(double x)", "Rounds down, forgiving 1e-9.", "floor(0.3 / 0.1) => 3", |call| {
        of(call, |x| forgiven(x).floor())
    }),
    function("double ceil(double x)", "Rounds up, forgiving 1e-9.", "ceil(5.4 / 0.18) => 30", |call| {
        of(call, |x| forgiven(x).ceil())
    }),
    function("double round(double x)", "The nearest whole number; a half goes up.", "round(2.5) => 3", |call| {
        of(call, |x| if x - x.floor() >= 0.5 { x.ceil() } else { x.floor() })
    }),
    function("double pow(double x, double y)", "The same as `x ** y`.", "pow(2, 10) => 1024", |call| {
        finite(call, libm::pow(call.number(0), call.number(1)))
    }),
    function("double exp(double x)", "e to this power.", "exp(0) => 1", |call| of(call, libm::exp)),
    function("double log(double x)", "The natural logarithm.", "log(exp(2)) => 2", |call| of(call, libm::log)),
    function(
        "double clamp(double x, double low, double high)",
        "Keeps x within a range.",
        "clamp(7, 0, 5) => 5",
        |call| {
            let (low, high) = super::random::range(call.number(1), call.number(2))?;
            Ok(call.number(0).clamp(low, high).into())
        },
    ),
    function(
        "double lerp(double a, double b, double t)",
        "The share t of the way from a to b.",
        "lerp(10, 20, 0.25) => 12.5",
        |call| finite(call, call.number(0) + (call.number(1) - call.number(0)) * call.number(2)),
    ),
    function(
        "point[] arc(point centre, double radius, angle from, angle to)",
        "Plan points along a circle, both ends included, at `--segments` to the full turn. It runs clockwise if `to` \
         is less than `from`.",
        "arc({0, 0}, 2, 0, 90deg)[16] => {0, 2}",
        arc,
    ),
];

#[inline]
fn of(call: &Call, compute: impl Fn(f64) -> f64) -> Result<Value> {
    finite(call, compute(call.number(0)))
}

#[inline]
fn finite(call: &Call, result: f64) -> Result<Value> {
    if result.is_finite() { Ok((result + 0.0).into()) } else { Err(not_finite(call, result)) }
}

#[cold]
fn not_finite(call: &Call, result: f64) -> Failure {
    let numbers: Vec<_> = call.arguments().iter().map(|one| Number(one.number()).to_string()).collect();
    let written = call.machine.job.program.sources.text(call.span);
    let name = written.split('(').next().unwrap_or_default().trim();
    let kind = if result.is_nan() { "real" } else { "finite" };
    let negative = if name.ends_with("sqrt") { ": a negative number has no square root" } else { "" };
    Failure::new(format!("{name}({}) is not a {kind} number{negative}", numbers.join(", ")))
}

fn arc(call: &mut Call) -> Result<Value> {
    let (centre, radius, from, to) = (call.point(0)?, call.number(1), call.number(2), call.number(3));
    if radius <= 0.0 || radius + centre.abs().max_element() > 1e100 {
        return Err(Failure::new(format!("an arc cannot have the radius {}", Number(radius))));
    }
    if (to - from).abs() > TAU + 1e-9 {
        return Err(
            Failure::new("an arc cannot span more than a full turn").hint("angles are radians; write degrees as 90deg")
        );
    }
    let steps = forgiven((to - from).abs() / TAU * f64::from(call.segments())).ceil().max(1.0);
    let exact = |part: f64| if part.abs() < 1e-15 { 0.0 } else { part };
    Ok(Value::array((0..=steps as u32).map(|step| {
        let angle = from + (to - from) * f64::from(step) / steps;
        centre + DVec2::new(exact(libm::cos(angle)), exact(libm::sin(angle))) * radius
    })))
}
