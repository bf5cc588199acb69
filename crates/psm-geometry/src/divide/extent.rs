//! How far a shape reaches along the axis of a division.

use super::DivisionAxis;
use crate::{Axis, Cylindrical, Error, Form, Interval, MeshKind, Number, Result, Shape, tolerance};

const LARGEST_REACH: f64 = 1e150;

/// In metres or radians.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub axis: DivisionAxis,
    pub ends: Interval,
    pub length: f64,
    pub tolerance: f64,
}

/// The part of an extent that one piece takes, measured from its low end.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub from: f64,
    pub to: f64,
    /// The size as it was asked for, unless it was cut short, so that like pieces are alike to the last digit.
    pub length: f64,
    pub slot: u32,
    pub cycle: u32,
}

impl Extent {
    #[inline(always)]
    pub fn of(shape: &Shape, axis: DivisionAxis) -> Result<Extent> {
        let (ends, tolerance) = match (&shape.form, axis) {
            (Form::Box { size, .. }, DivisionAxis::Straight(along)) => {
                let half = size[along.index()] / 2.0;
                (Interval::new(-half, half), shape.tolerance())
            }
            _ => Extent::ends_and_tolerance(shape, axis)?,
        };
        Ok(Extent { axis, ends, length: ends.length(), tolerance })
    }

    fn ends_and_tolerance(shape: &Shape, axis: DivisionAxis) -> Result<(Interval, f64)> {
        let tolerance_within = |reach: f64| tolerance(shape.frame.origin.abs().max_element() + reach);
        let lengths = |ends: Interval, reach: f64| (ends, tolerance_within(reach));
        let angles = |ends: Interval, radius: f64| (ends, tolerance_within(radius) / radius);
        Ok(match (&shape.form, axis) {
            (Form::Empty, _) => (Interval::new(0.0, 0.0), 0.0),
            (Form::Cylindrical(round), DivisionAxis::Straight(Axis::Y)) => {
                lengths(Interval::new(-0.5, 0.5).scaled(round.height), round.wider_end().to.max(round.height / 2.0))
            }
            (_, DivisionAxis::Straight(along)) => {
                let (bounds, along) = (shape.local_bounds(), along.index());
                if !has_extent(shape, bounds.size()[along]) {
                    return Err(missing_axis(shape, axis));
                }
                lengths(Interval::new(bounds.min[along], bounds.max[along]), bounds.size().max_element() / 2.0)
            }
            (Form::Cylindrical(round), DivisionAxis::R) => lengths(measured_end(round), round.wider_end().to),
            (Form::Cylindrical(round), DivisionAxis::Theta) => angles(round.theta, round.wider_end().to),
            (Form::Spherical(round), DivisionAxis::R) => lengths(round.radius, round.radius.to),
            (Form::Spherical(round), DivisionAxis::Theta) => angles(round.theta, round.radius.to),
            (Form::Spherical(round), DivisionAxis::Phi) => angles(round.phi, round.radius.to),
            _ => return Err(missing_axis(shape, axis)),
        })
    }

    /// A stretch in the shape's own coordinates.
    #[inline]
    pub fn range(&self, stretch: &Stretch) -> Interval {
        let to = if stretch.to == self.length { self.ends.to } else { self.ends.from + stretch.to };
        Interval::new(self.ends.from + stretch.from, to)
    }

    /// The same, but reaching past the shape's ends: the facets of a hollow lie a little outside its true bounds.
    pub fn open_ended(&self, stretch: &Stretch) -> Interval {
        let (Interval { from, to }, beyond) = (self.range(stretch), |is_end| if is_end { LARGEST_REACH } else { 0.0 });
        Interval::new(from - beyond(stretch.from == 0.0), to + beyond(stretch.to == self.length))
    }

    /// A length or an angle along this axis, as a designer would write it.
    pub fn shown(&self, value: f64) -> String {
        match self.axis {
            DivisionAxis::Theta | DivisionAxis::Phi => format!("{}deg", Number(value.to_degrees())),
            _ => format!("{} m", Number(value)),
        }
    }

    #[cold]
    pub fn too_thin(&self) -> Error {
        let (axis, least) = (self.axis.name(), self.shown(self.tolerance));
        Error::new(format!("this division on {axis} would make pieces thinner than {least}"))
            .with_hint("a rule that goes on dividing needs a condition that stops it, such as scope.sx > 0.1")
    }
}

/// The wider end, unless that is a sharp rim.
fn measured_end(round: &Cylindrical) -> Interval {
    let (wider, thicker) = (round.wider_end(), if round.top.length() > 0.0 { round.top } else { round.bottom });
    if wider.length() > 0.0 { wider } else { thicker }
}

/// A sheet that was halved down to the tolerance still has its axis: it is too thin, not flat.
fn has_extent(shape: &Shape, length: f64) -> bool {
    shape.kind() == MeshKind::Solid || length > tolerance(shape.frame.origin.abs().max_element()) / 4.0
}

#[cold]
fn missing_axis(shape: &Shape, axis: DivisionAxis) -> Error {
    let (name, axis) = (shape.type_name(), axis.name());
    let mut axes: Vec<_> = match shape.form {
        Form::Cylindrical(_) => vec!["r", "theta"],
        _ => Vec::new(),
    };
    let straight = Axis::ALL.into_iter().filter(|axis| has_extent(shape, shape.size()[axis.index()]));
    axes.extend(straight.map(|axis| DivisionAxis::Straight(axis).name()));
    let own = match &axes[..] {
        [] => "it has no extent at all".to_string(),
        [only] => format!("it divides on {only}"),
        [others @ .., last] => format!("it divides on {} and {last}", others.join(", ")),
    };
    Error::new(format!("this {name} has no {axis} axis; {own}"))
}
