//! A shape's place and axes in the world.

use glam::{DMat3, DVec3, dvec3};

use crate::angle::unit_at;

/// One of a frame's axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// To the right; east in the world.
    X,
    /// Up.
    Y,
    /// To the front; south in the world.
    Z,
}

impl Axis {
    /// In the order of [`Axis::index`].
    pub const ALL: [Axis; 3] = [Axis::X, Axis::Y, Axis::Z];

    /// 0, 1 or 2, to index a vector with.
    #[inline]
    pub fn index(self) -> usize {
        self as usize
    }

    /// In the frame's own coordinates.
    pub fn unit(self) -> DVec3 {
        DVec3::AXES[self.index()]
    }
}

/// One of the six ways along a shape's own axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Direction {
    /// The axis that it lies along.
    pub axis: Axis,
    /// Whether coordinates grow that way.
    pub positive: bool,
}

impl Direction {
    /// +x.
    pub const RIGHT: Direction = Direction { axis: Axis::X, positive: true };
    /// −x.
    pub const LEFT: Direction = Direction { axis: Axis::X, positive: false };
    /// +y.
    pub const TOP: Direction = Direction { axis: Axis::Y, positive: true };
    /// −y.
    pub const BOTTOM: Direction = Direction { axis: Axis::Y, positive: false };
    /// +z.
    pub const FRONT: Direction = Direction { axis: Axis::Z, positive: true };
    /// −z.
    pub const BACK: Direction = Direction { axis: Axis::Z, positive: false };

    /// In the frame's own coordinates.
    pub fn unit(self) -> DVec3 {
        if self.positive { self.axis.unit() } else { -self.axis.unit() }
    }
}

/// A centre and three unit axes at right angles. Scale lives in the form, never here.
///
/// Mirroring flips an axis, so that all that derives from a mirrored shape is mirrored too. Forms
/// are right side out in their own coordinates; whoever takes faces through a mirrored frame
/// reverses them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// In the world, unless the frame came from [`Frame::relative_to`].
    pub origin: DVec3,
    /// Its x, y and z as columns, in the same coordinates as `origin`.
    pub axes: DMat3,
}

impl Frame {
    /// The identity.
    pub const WORLD: Frame = Frame { origin: DVec3::ZERO, axes: DMat3::IDENTITY };

    /// For a point; a direction needs `axes` alone.
    #[inline]
    pub fn to_world(&self, local: DVec3) -> DVec3 {
        self.origin + self.axes * local
    }

    /// The inverse of [`Frame::to_world`].
    #[inline]
    pub fn to_local(&self, world: DVec3) -> DVec3 {
        self.axes.transpose() * (world - self.origin)
    }

    /// The same axes, centred on a local point.
    #[inline]
    pub fn moved_to(&self, local: DVec3) -> Frame {
        Frame { origin: self.to_world(local), axes: self.axes }
    }

    /// This frame in the coordinates of `other`.
    pub fn relative_to(&self, other: &Frame) -> Frame {
        Frame { origin: other.to_local(self.origin), axes: other.axes.transpose() * self.axes }
    }

    /// Whether its axes are left-handed.
    pub fn is_mirrored(&self) -> bool {
        self.axes.determinant() < 0.0
    }

    /// With its x turned round, if that makes it right-handed.
    pub fn unmirrored(&self) -> Frame {
        let x_axis = if self.is_mirrored() { -self.axes.x_axis } else { self.axes.x_axis };
        Frame { axes: DMat3 { x_axis, ..self.axes }, ..*self }
    }

    /// Turned about its own x, then y, then z, as they were before. Quarter turns are exact.
    pub fn rotated(&self, angles: DVec3) -> Frame {
        let [x, y, z] = angles.to_array().map(unit_at);
        let about_x = DMat3::from_cols(DVec3::X, dvec3(0.0, x.x, x.y), dvec3(0.0, -x.y, x.x));
        let about_y = DMat3::from_cols(dvec3(y.x, 0.0, -y.y), DVec3::Y, dvec3(y.y, 0.0, y.x));
        let about_z = DMat3::from_cols(dvec3(z.x, z.y, 0.0), dvec3(-z.y, z.x, 0.0), DVec3::Z);
        Frame { origin: self.origin, axes: self.axes * (about_z * about_y * about_x) }
    }

    /// The angles that turn the world's axes into these; mirrored axes are read with x flipped back.
    pub fn angles(&self) -> DVec3 {
        let DMat3 { x_axis, y_axis: y, z_axis: z } = self.axes;
        let x = if self.is_mirrored() { -x_axis } else { x_axis };
        let level = libm::hypot(x.x, x.y);
        let about_y = angle_of(level, -x.z);
        if level < 1e-9 {
            return dvec3(angle_of(y.y, -z.y), about_y, 0.0);
        }
        // Two sets of angles give these axes. Take the one that reads a turn in plan as a turn about y alone.
        let first = dvec3(angle_of(z.z, y.z), about_y, angle_of(x.x, x.y));
        let second = dvec3(angle_of(-z.z, -y.z), angle_of(-level, -x.z), angle_of(-x.x, -x.y));
        if second.abs().element_sum() + 1e-9 < first.abs().element_sum() { second } else { first }
    }

    /// The plan angle of its x.
    pub fn plan_angle(&self) -> f64 {
        angle_of(self.axes.x_axis.x, -self.axes.x_axis.z)
    }
}

/// In (−π, π], and not swayed by rounding noise about zero.
fn angle_of(cos: f64, sin: f64) -> f64 {
    let denoised = |value: f64| if value.abs() < 1e-14 { 0.0 } else { value };
    libm::atan2(denoised(sin), denoised(cos))
}
