//! A shape's place and axes in the world.

use glam::{DMat3, DVec3};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    pub const ALL: [Axis; 3] = [Axis::X, Axis::Y, Axis::Z];

    #[inline]
    pub fn index(self) -> usize {
        self as usize
    }

    pub fn unit(self) -> DVec3 {
        DVec3::AXES[self.index()]
    }
}

/// One of the six ways along a shape's own axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Direction {
    pub axis: Axis,
    pub positive: bool,
}

impl Direction {
    pub const RIGHT: Direction = Direction { axis: Axis::X, positive: true };
    pub const LEFT: Direction = Direction { axis: Axis::X, positive: false };
    pub const TOP: Direction = Direction { axis: Axis::Y, positive: true };
    pub const BOTTOM: Direction = Direction { axis: Axis::Y, positive: false };
    pub const FRONT: Direction = Direction { axis: Axis::Z, positive: true };
    pub const BACK: Direction = Direction { axis: Axis::Z, positive: false };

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
    pub origin: DVec3,
    pub axes: DMat3,
}

impl Frame {
    pub const WORLD: Frame = Frame { origin: DVec3::ZERO, axes: DMat3::IDENTITY };

    #[inline]
    pub fn to_world(&self, local: DVec3) -> DVec3 {
        self.origin + self.axes * local
    }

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

    pub fn is_mirrored(&self) -> bool {
        self.axes.determinant() < 0.0
    }
}
