//! Planes in space, and 2D coordinates in them.

use glam::{DVec2, DVec3, dvec2};

use crate::Frame;

/// The points whose dot product with the unit `normal` is `offset`. The half-space behind it counts as inside.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane {
    pub normal: DVec3,
    pub offset: f64,
}

impl Plane {
    pub fn through(point: DVec3, normal: DVec3) -> Plane {
        Plane { normal, offset: normal.dot(point) }
    }

    #[inline]
    pub fn signed_distance(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    pub fn reversed(&self) -> Plane {
        Plane { normal: -self.normal, offset: -self.offset }
    }

    /// From the local coordinates of `frame` to those that `frame` is given in.
    pub fn out_of(&self, frame: &Frame) -> Plane {
        let normal = frame.axes * self.normal;
        Plane { normal, offset: self.offset + normal.dot(frame.origin) }
    }
}

/// An orthonormal basis in a plane, right-handed about its normal.
#[derive(Clone, Copy)]
pub(crate) struct PlaneBasis {
    origin: DVec3,
    u: DVec3,
    v: DVec3,
}

impl PlaneBasis {
    pub fn new(origin: DVec3, normal: DVec3) -> PlaneBasis {
        let (u, v) = normal.normalize_or(DVec3::Y).any_orthonormal_pair();
        PlaneBasis { origin, u, v }
    }

    pub fn project(&self, point: DVec3) -> DVec2 {
        dvec2((point - self.origin).dot(self.u), (point - self.origin).dot(self.v))
    }

    pub fn unproject(&self, point: DVec2) -> DVec3 {
        self.origin + self.u * point.x + self.v * point.y
    }
}
