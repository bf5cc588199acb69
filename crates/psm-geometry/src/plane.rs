//! Planes in space, and 2D coordinates in them.

use glam::{DVec2, DVec3, dvec2};

use crate::Frame;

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
    pub fn height(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    pub fn reversed(&self) -> Plane {
        Plane { normal: -self.normal, offset: -self.offset }
    }

    pub fn out_of(&self, frame: &Frame) -> Plane {
        let normal = frame.axes * self.normal;
        Plane { normal, offset: self.offset + normal.dot(frame.origin) }
    }
}

/// Coordinates in a plane, anticlockwise about its normal.
#[derive(Clone, Copy)]
pub(crate) struct PlaneView {
    start: DVec3,
    across: DVec3,
    up: DVec3,
}

impl PlaneView {
    pub fn new(start: DVec3, normal: DVec3) -> PlaneView {
        let (across, up) = normal.normalize_or(DVec3::Y).any_orthonormal_pair();
        PlaneView { start, across, up }
    }

    pub fn flatten(&self, point: DVec3) -> DVec2 {
        dvec2((point - self.start).dot(self.across), (point - self.start).dot(self.up))
    }

    pub fn lift(&self, point: DVec2) -> DVec3 {
        self.start + self.across * point.x + self.up * point.y
    }
}
