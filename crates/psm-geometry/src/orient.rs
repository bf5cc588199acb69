//! Turning a shape's axes while its geometry stays where it is.

use glam::{DMat3, DVec2, DVec3};

use crate::angle::{ANGLE_EPSILON, unit_at};
use crate::flat::{at_height, in_plan};
use crate::planar::smallest_rectangle;
use crate::{Error, Form, Frame, Interval, Prism, Result, Shape};

/// Unit vectors that differ by less are parallel.
const PARALLEL: f64 = 1e-9;

impl Shape {
    /// Turns the axes about y, not the geometry: to a plan angle, or along the smallest enclosing rectangle.
    pub fn oriented(&self, angle: Option<f64>, segments: u32) -> Result<Shape> {
        let turn = match angle {
            Some(angle) => self.turn_to(angle)?,
            None if self.is_body_of_revolution() => 0.0,
            None => {
                let points: Vec<DVec2> = self.bare_mesh(segments).points.iter().map(|&point| in_plan(point)).collect();
                smallest_rectangle(&points).angle
            }
        };
        Ok(self.turned_axes(turn, segments))
    }

    /// With its x along one direction of the world, and its y as near to another as it can be. One that is missing
    /// stays as near as it can to what it was. A mirrored shape stays mirrored.
    pub fn oriented_to(&self, x: Option<DVec3>, y: Option<DVec3>, segments: u32) -> Result<Shape> {
        let unit = |direction: DVec3| {
            let scaled = (direction / direction.abs().max_element()).try_normalize();
            scaled.ok_or_else(|| Error::new("a direction cannot be {0, 0, 0}"))
        };
        let (old, hand) = (self.frame.axes, if self.frame.is_mirrored() { -1.0 } else { 1.0 });
        let across = |wanted: DVec3, fixed: DVec3| {
            Some(wanted.reject_from_normalized(fixed)).filter(|rest| rest.length() > PARALLEL).map(DVec3::normalize)
        };
        let (x, y) = match (x.map(unit).transpose()?, y.map(unit).transpose()?) {
            (None, None) => return Ok(self.clone()),
            (Some(x), None) => (x, across(old.y_axis, x).unwrap_or_else(|| old.z_axis.cross(x).normalize() * hand)),
            (None, Some(y)) => (across(old.x_axis, y).unwrap_or_else(|| y.cross(old.z_axis).normalize() * hand), y),
            (Some(x), Some(y)) => {
                (x, across(y, x).ok_or_else(|| Error::new("x and y lie along one line, so they cannot be two axes"))?)
            }
        };
        Ok(self.with_axes(DMat3::from_cols(x, y, x.cross(y) * hand), segments))
    }

    /// The same geometry under other axes. A round shape whose axis is then not y becomes facets.
    pub fn with_axes(&self, axes: DMat3, segments: u32) -> Shape {
        let (frame, relative) = (Frame { axes, ..self.frame }, self.frame.axes.transpose() * axes);
        let is_ball = |round: &crate::Spherical| round.is_round() && round.phi.is_pole_to_pole();
        match &self.form {
            Form::Empty => Shape { frame, ..self.clone() },
            Form::Spherical(round) if is_ball(round) && round.theta.is_full_turn() => Shape { frame, ..self.clone() },
            _ if relative.y_axis.distance(DVec3::Y) <= ANGLE_EPSILON && relative.determinant() > 0.0 => {
                let mut turned = self.turned_axes(Frame { axes: relative, ..frame }.plan_angle(), segments);
                turned.frame.axes = axes;
                turned
            }
            _ => self.faceted_in(frame, &Frame { axes: relative.transpose(), ..Frame::WORLD }, segments),
        }
    }

    fn is_body_of_revolution(&self) -> bool {
        match &self.form {
            Form::Cylindrical(round) => round.stretch == DVec2::ONE && round.theta.is_full_turn(),
            Form::Spherical(round) => round.stretch.x == round.stretch.z && round.theta.is_full_turn(),
            _ => false,
        }
    }

    /// By an angle about its own y.
    fn turned_axes(&self, turn: f64, segments: u32) -> Shape {
        if turn.abs() <= ANGLE_EPSILON {
            return self.clone();
        }
        let (frame, mut form) = (self.frame.rotated(DVec3::Y * turn), self.form.clone());
        let theta = match &mut form {
            Form::Cylindrical(round) if round.stretch == DVec2::ONE => &mut round.theta,
            Form::Spherical(round) if round.stretch.x == round.stretch.z => &mut round.theta,
            _ => return self.faceted_in(frame, &Frame::WORLD.rotated(DVec3::NEG_Y * turn), segments),
        };
        if !theta.is_full_turn() {
            *theta = Interval::new(theta.from - turn, theta.to - turn);
        }
        Shape { frame, form, tags: self.tags.clone() }
    }

    /// `back` is its old frame in the coordinates of the new one.
    fn faceted_in(&self, frame: Frame, back: &Frame, segments: u32) -> Shape {
        let turned = match self.as_prism() {
            Some(Prism { base, extrusion }) => {
                Shape::from_prism(frame, Prism { base: base.out_of(back), extrusion: back.axes * extrusion })
            }
            None => Shape::from_mesh(frame, self.bare_mesh(segments).into_owned().out_of(back)),
        };
        Shape { tags: self.tags.clone(), ..turned }.simplest()
    }

    /// The turn about its own y that brings its x to a plan angle.
    fn turn_to(&self, angle: f64) -> Result<f64> {
        let wanted = unit_at(angle);
        let own = |direction: DVec2| in_plan(self.frame.axes.transpose() * at_height(direction, 0.0));
        let direction = own(wanted.perp()).perp();
        let agreement = direction.dot(own(wanted));
        if agreement.is_nan() || agreement.abs() < 1e-9 {
            return Err(Error::new("orient cannot turn this shape's x to a plan angle, because its y lies level")
                .with_hint("orient turns about the shape's own y; use it before the shape is tipped over"));
        }
        let direction = direction * agreement.signum();
        Ok(libm::atan2(direction.y, direction.x))
    }
}
