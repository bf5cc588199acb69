//! Texture coordinates that follow from where a surface is, so that a picture runs on from one piece to the next.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, dvec2, dvec3};
use psm_geometry::{Form, Shape};
use psm_import::Result;
use psm_model::{Mapping, Planar, Terminal};

use super::{Pictures, repetition};
use crate::mesh::normals::sphere_centre;
use crate::mesh::surface::area_normal;

/// The cosine of the steepest angle at which a face still takes a planar projection. A little over 45°, so that rounding
/// does not decide for a chamfer or a roof.
const FACING: f64 = 0.7;
/// From this share of its normal along y, a face is level, and has no up of its own.
const LEVEL: f64 = 0.9999;

/// Lays a picture on a shape at true scale.
pub struct Projection<'a> {
    shape: &'a Shape,
    repetition: DVec2,
    /// Without one, the picture is fixed to the world.
    planar: Option<&'a Planar>,
}

impl<'a> Projection<'a> {
    /// For a picture with this [`repetition`], fixed to the world.
    pub fn new(shape: &'a Shape, repetition: DVec2) -> Self {
        Projection { shape, repetition, planar: None }
    }

    /// As `project` has set it.
    pub fn planar(shape: &'a Shape, planar: &'a Planar) -> Self {
        Projection { shape, repetition: planar.repetition, planar: Some(planar) }
    }

    /// That of a terminal with this shape, unless it has no picture.
    pub fn of(terminal: &Terminal<'a>, shape: &'a Shape) -> Result<Option<Self>> {
        let projection = |leading| match terminal.mapping() {
            Mapping::Planar(planar) => Ok(Projection::planar(shape, planar)),
            _ => Ok(Projection::new(shape, repetition(leading)?)),
        };
        Pictures::leading_of(terminal).map(projection).transpose()
    }

    /// For the corners of a triangle in the world, anticlockwise from outside: repetitions to the right and upward.
    pub fn coordinates(&self, corners: [DVec3; 3], is_curved: bool) -> [DVec2; 3] {
        let (axes, normal) = (self.shape.frame.axes, area_normal(corners).normalize_or(DVec3::Y));
        let metres = match (is_curved.then(|| self.round(corners)).flatten(), self.planar) {
            (Some(wrapped), None) => wrapped,
            (Some(wrapped), Some(planar)) => {
                let rise = if axes.y_axis.dot(planar.frame.axes.y_axis) < -1e-6 { -1.0 } else { 1.0 };
                let upright = wrapped.map(|place| place * dvec2(1.0, rise));
                let turn = if is_mirrored(upright) { -1.0 } else { 1.0 };
                upright.map(|place| place * dvec2(turn, 1.0) - planar.offset)
            }
            (None, Some(planar)) => unfolded(planar, corners, normal, is_curved).map(|place| place - planar.offset),
            (None, None) if is_curved => {
                let local = axes.transpose() * normal;
                let axis = local.abs().max_position();
                self.flat(corners, axes.col(axis) * local[axis].signum())
            }
            (None, None) => self.flat(corners, normal),
        };
        metres.map(|place| place / self.repetition)
    }

    /// The same place in the picture, with its second coordinate counting downward.
    pub fn downward(&self, place: DVec2) -> DVec2 {
        place.with_y(if self.planar.is_some() { 1.0 - place.y } else { -place.y })
    }

    /// Where a picture that is fixed to the world starts. Far from the origin, counting from there would use up all the
    /// digits.
    pub fn anchor(shape: &Shape) -> DVec3 {
        (shape.frame.origin / 1024.0).round() * 1024.0
    }

    fn flat(&self, corners: [DVec3; 3], normal: DVec3) -> [DVec2; 3] {
        let (axes, anchor) = (self.shape.frame.axes, Projection::anchor(self.shape));
        let level_axis = if axes.x_axis.y.abs() < 0.7 { axes.x_axis } else { axes.z_axis };
        let right = if normal.y.abs() > LEVEL { level_axis.reject_from(normal) } else { DVec3::Y.cross(normal) };
        let right = right.normalize();
        corners.map(|point| point - anchor).map(|point| dvec2(point.dot(right), point.dot(normal.cross(right))))
    }

    /// On the curved side of a round shape.
    fn round(&self, corners: [DVec3; 3]) -> Option<[DVec2; 3]> {
        let frame = &self.shape.frame;
        match &self.shape.form {
            Form::Cylindrical(round) => {
                let spread = (round.top.to - round.bottom.to) / round.height;
                let slant = (1.0 + spread * spread).sqrt();
                let start = self.planar.map_or_else(|| Projection::anchor(self.shape), |planar| planar.frame.origin);
                let up = |point: DVec3| (point - start).dot(frame.axes.y_axis) * slant;
                Some(self.wrapped(corners, round.bottom.to.max(round.top.to), up))
            }
            Form::Spherical(round) => {
                let centre = sphere_centre(round);
                Some(self.wrapped(corners, round.radius.to, |point| {
                    let outward = (frame.to_local(point) - centre) / round.stretch;
                    round.radius.to * libm::asin(outward.normalize_or_zero().y.clamp(-1.0, 1.0))
                }))
            }
            _ => None,
        }
    }

    /// Round the shape's axis, stretched a little so that the picture meets itself.
    fn wrapped(&self, corners: [DVec3; 3], radius: f64, up: impl Fn(DVec3) -> f64) -> [DVec2; 3] {
        let turn = (TAU * radius / self.repetition.x).round().max(1.0) * self.repetition.x;
        let theta = |point: DVec3| {
            let local = self.shape.frame.to_local(point);
            (libm::hypot(local.x, local.z) > 1e-9 * radius).then(|| libm::atan2(-local.z, local.x))
        };
        let middle = theta(corners.iter().sum::<DVec3>() / 3.0).unwrap_or(0.0);
        corners.map(|point| {
            let aside = theta(point).map_or(0.0, |theta| (theta - middle + PI).rem_euclid(TAU) - PI);
            dvec2((middle + aside) / TAU * turn, up(point))
        })
    }
}

/// In metres. A face that looks to the front or the back takes the picture as from a projector. On any other that would
/// leave streaks, so the picture folds onto it at true scale, about the line where its plane meets the front.
fn unfolded(planar: &Planar, corners: [DVec3; 3], normal: DVec3, is_curved: bool) -> [DVec2; 3] {
    let corners = corners.map(|corner| planar.frame.to_local(corner));
    let normal = planar.frame.axes.transpose() * normal;
    if normal.z.abs() >= FACING {
        return corners.map(|corner| dvec2(if normal.z > 0.0 { corner.x } else { planar.size.x - corner.x }, corner.y));
    }
    let (hinge, (right, up)) = if is_curved {
        // Facets go with a side of the box, or each would have a seam.
        let (right, up) = side_facing(normal.with_z(0.0));
        (right.cross(up).max(DVec3::ZERO) * planar.size, (right, up))
    } else {
        let right = if normal.y.abs() > LEVEL { DVec3::X.reject_from(normal) } else { DVec3::Y.cross(normal) };
        let (right, sideways) = (right.normalize(), normal.with_z(0.0));
        (sideways * normal.dot(corners[0]) / sideways.length_squared(), (right, normal.cross(right)))
    };
    corners.map(|corner| hinge.truncate() + dvec2((corner - hinge).dot(right), (corner - hinge).dot(up)))
}

/// What is right and what is up on the side of a box that is nearest to this normal, as seen from outside.
pub(super) fn side_facing(normal: DVec3) -> (DVec3, DVec3) {
    // The weights settle ties, as on a ramp.
    let axis = (normal.abs() * dvec3(1.001, 1.0, 1.002)).max_position();
    let outward = DVec3::AXES[axis] * normal[axis].signum();
    let right = if axis == 1 { DVec3::X } else { DVec3::Y.cross(outward) };
    (right, outward.cross(right))
}

/// For the coordinates of a triangle that is anticlockwise.
pub(super) fn is_mirrored([a, b, c]: [DVec2; 3]) -> bool {
    (b - a).perp_dot(c - a) < 0.0
}
