//! The coordinates in which one structure is laid. Heights count from its foot.
//!
//! A round wall is unrolled: east goes round it, and north is the radius. A turn is a whole number of repeats of the
//! bond. The wall is there three times over, so that what lies across the seam is whole in one of them.

use std::f64::consts::TAU;

use glam::{DMat3, DVec2, DVec3};
use psm_geometry::planar::Polygon;
use psm_geometry::{Cylindrical, Form, Frame, Interval, Primitive, Result, Shape};

use crate::patch::{Axis, EPSILON, Rect};

#[derive(Clone, Copy, Debug)]
pub struct Space {
    /// In the world. It is on the axis of a round wall.
    pub origin: DVec3,
    /// The length of a full turn, if the wall is round.
    pub turn: Option<f64>,
}

impl Space {
    /// Whether something that extends so far is the one copy that is built.
    pub fn builds(&self, u: Interval) -> bool {
        self.turn.is_none_or(|turn| self.is_closed(u) || (-EPSILON..turn - EPSILON).contains(&u.from))
    }

    /// Whether something that extends so far goes all the way round.
    pub fn is_closed(&self, u: Interval) -> bool {
        self.turn.is_some_and(|turn| u.length() > 2.0 * turn)
    }

    /// How far each copy is from the one that is built.
    pub fn copies(&self) -> Vec<f64> {
        self.turn.map_or(vec![0.0], |turn| vec![-turn, 0.0, turn])
    }

    /// A ring or a sector of one, with its start in the first turn.
    pub fn unrolled(&self, ring: &Ring) -> Rect {
        let turn = self.turn.unwrap_or(TAU);
        let from = (ring.angles.from / TAU).rem_euclid(1.0) * turn;
        let from = if from > turn - EPSILON { from - turn } else { from };
        Rect { u: Interval::new(from, from + ring.angles.length() / TAU * turn), v: ring.radii }
    }

    /// The axes of the solids of a run: x along it and y up. v goes against z.
    pub fn axes(axis: Axis) -> DMat3 {
        let DVec2 { x: east, y: north } = axis.0;
        DMat3::from_cols(DVec3::new(east, 0.0, 0.0 - north), DVec3::Y, DVec3::new(north, 0.0, east))
    }

    /// A box, or the sector of a ring.
    #[inline]
    pub fn solid(&self, axes: &DMat3, rect: &Rect, heights: Interval) -> Result<Shape> {
        let Some(turn) = self.turn else {
            let centre = *axes * DVec3::new(rect.u.middle(), heights.middle(), -rect.v.middle());
            let size = DVec3::new(rect.u.length(), heights.length(), rect.v.length());
            return Ok(Shape::cuboid(Frame { origin: self.origin + centre, axes: *axes }, denoised(size)));
        };
        let from = (rect.u.from / turn).rem_euclid(1.0) * TAU;
        let to = from + (rect.u.length() / turn).min(1.0) * TAU;
        let frame = Frame { origin: self.origin + DVec3::Y * heights.middle(), ..Frame::WORLD };
        Primitive::RingSector.build(frame, &[rect.v.from, rect.v.to, heights.length(), from, to])
    }

    /// An upright prism. All that is laid in a round wall is rectangular.
    pub fn prism(&self, axes: &DMat3, polygon: &Polygon, heights: Interval) -> Result<Shape> {
        let frame = Frame { origin: self.origin + DVec3::Y * heights.from, axes: *axes };
        Shape::polygon(frame, polygon).extrude(heights.length())
    }
}

/// So that equal bricks have equal sizes, wherever they lie.
#[inline]
fn denoised(size: DVec3) -> DVec3 {
    size.map(|length| ((length * 1e11 + 0.5) as i64) as f64 / 1e11).max(size - 1e-11)
}

/// An upright hollow cylinder, or a sector of one, in the world.
#[derive(Clone, Copy, Debug)]
pub struct Ring {
    /// Its axis in plan.
    pub centre: DVec2,
    pub radii: Interval,
    /// Anticlockwise from east.
    pub angles: Interval,
    pub heights: Interval,
}

impl Ring {
    pub fn of(shape: &Shape) -> Option<Ring> {
        let &Form::Cylindrical(Cylindrical { bottom, top, height, theta, stretch }) = &shape.form else { return None };
        let Frame { origin, axes } = shape.frame;
        let is_upright = in_plan(axes.y_axis).length() < 1e-9 && bottom == top && stretch.x == stretch.y;
        let start = shape.frame.plan_angle();
        let angles = match in_plan(axes.x_axis).perp_dot(in_plan(-axes.z_axis)) > 0.0 {
            true => Interval::new(start + theta.from, start + theta.to),
            false => Interval::new(start - theta.to, start - theta.from),
        };
        let radii = Interval::new(bottom.from * stretch.x, bottom.to * stretch.x);
        let heights = Interval::new(origin.y - height / 2.0, origin.y + height / 2.0);
        is_upright.then_some(Ring { centre: in_plan(origin), radii, angles, heights })
    }
}

pub fn in_plan(point: DVec3) -> DVec2 {
    DVec2::new(point.x, -point.z)
}
