//! The pieces of primitives that are primitives again.

use glam::DVec3;

use super::DivisionAxis::{self, Phi, R, Straight, Theta};
use super::extent::{Extent, Stretch};
use crate::{Axis, Cylindrical, Direction, Form, Frame, Interval, Shape, Spherical};

/// The axis, if [`exact`] may have no answer for some piece along it.
#[inline]
pub(super) fn axis_needing_planes(shape: &Shape, axis: DivisionAxis) -> Option<Axis> {
    match (&shape.form, axis) {
        (Form::Box { .. } | Form::Rect { .. }, _) | (_, R | Theta | Phi) => None,
        (Form::Ramp { .. }, Straight(Axis::X | Axis::Y)) | (Form::Cylindrical(_), Straight(Axis::Y)) => None,
        (_, Straight(axis)) => Some(axis),
    }
}

pub(super) fn exact(shape: &Shape, extent: &Extent, stretch: &Stretch) -> Option<Shape> {
    if let (&Form::Box { size, grain }, Straight(axis)) = (&shape.form, extent.axis) {
        let shift = extent.ends.from + (stretch.from + stretch.to) / 2.0;
        let frame = Frame { origin: shape.frame.origin + shape.frame.axes.col(axis.index()) * shift, ..shape.frame };
        let form = Form::Box { size: with_length(size, axis, stretch.length), grain };
        return Some(Shape { frame, form, tags: shape.tags.clone() });
    }
    if stretch.from == 0.0 && stretch.to == extent.length {
        return Some(shape.clone());
    }
    let range = extent.range(stretch);
    let fractions = Interval::new(stretch.from / extent.length, stretch.to / extent.length);
    let piece = |frame, form| Some(Shape { frame, form, tags: shape.tags.clone() });
    let form = match (&shape.form, extent.axis) {
        (form, Straight(axis)) => {
            let form = slice(form, axis, stretch, fractions, extent.tolerance)?;
            // Ramps and tetrahedra shrink towards their left, bottom, back corner.
            let shrinkage = match (&shape.form, &form) {
                (
                    Form::Ramp { size: old, .. } | Form::Tetrahedron { size: old },
                    Form::Ramp { size: new, .. } | Form::Tetrahedron { size: new },
                ) => *new - *old,
                _ => DVec3::ZERO,
            };
            return piece(shape.frame.moved_to(with_length(shrinkage / 2.0, axis, range.middle())), form);
        }
        (Form::Cylindrical(round), R) => {
            let part = |end: Interval| {
                if end == extent.ends { range } else { Interval::new(end.at(fractions.from), end.at(fractions.to)) }
            };
            Form::Cylindrical(Cylindrical { bottom: part(round.bottom), top: part(round.top), ..*round })
        }
        (Form::Cylindrical(round), Theta) => Form::Cylindrical(Cylindrical { theta: range, ..*round }),
        (Form::Spherical(round), R) => Form::Spherical(Spherical { radius: range, ..*round }),
        (Form::Spherical(round), Theta) => Form::Spherical(Spherical { theta: range, ..*round }),
        (Form::Spherical(round), Phi) => Form::Spherical(Spherical { phi: range, ..*round }),
        _ => return None,
    };
    piece(shape.frame, form)
}

fn slice(form: &Form, axis: Axis, stretch: &Stretch, fractions: Interval, tolerance: f64) -> Option<Form> {
    let sliced = |size: DVec3| with_length(size, axis, stretch.length);
    let reaches_end = fractions.to == 1.0;
    Some(match (form, axis) {
        (&Form::Rect { size, normal }, _) => Form::Rect { size: sliced(size), normal },
        (&Form::Ramp { size, flat }, Axis::X) => Form::Ramp { size: sliced(size), flat },
        (&Form::Ramp { size, flat }, Axis::Y) => {
            let depths = Interval::new(size.z, flat);
            Form::ramp(sliced(size).with_z(depths.at(fractions.from)), depths.at(fractions.to))
        }
        (&Form::Ramp { size, flat }, Axis::Z) if stretch.to <= flat + tolerance => {
            Form::Box { size: sliced(size), grain: Direction::TOP }
        }
        (&Form::Ramp { size, flat }, Axis::Z) if reaches_end => {
            let height = size.y * (stretch.length / (size.z - flat)).min(1.0);
            let flat = if flat - stretch.from > tolerance { flat - stretch.from } else { 0.0 };
            Form::Ramp { size: sliced(size).with_y(height), flat }
        }
        (&Form::Tetrahedron { size }, _) if reaches_end => {
            Form::Tetrahedron { size: sliced(size * fractions.length()) }
        }
        (Form::Cylindrical(round), Axis::Y) => {
            let (bottom, top) = (round.radii_at(fractions.from), round.radii_at(fractions.to));
            Form::Cylindrical(Cylindrical { bottom, top, height: stretch.length, ..*round })
        }
        _ => return None,
    })
}

#[inline]
fn with_length(size: DVec3, axis: Axis, length: f64) -> DVec3 {
    match axis {
        Axis::X => size.with_x(length),
        Axis::Y => size.with_y(length),
        Axis::Z => size.with_z(length),
    }
}
