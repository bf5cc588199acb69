//! Boxes along coordinate axes.

use glam::DVec3;

use crate::Frame;

/// An axis-aligned bounding box. It includes its surface, and may be flat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The lowest coordinate on each axis.
    pub min: DVec3,
    /// The highest coordinate on each axis.
    pub max: DVec3,
}

impl Bounds {
    /// Encloses nothing; joining it to other bounds gives those.
    pub const EMPTY: Bounds = Bounds { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    /// `size` is the whole extent, not half of it.
    #[inline]
    pub fn around(centre: DVec3, size: DVec3) -> Bounds {
        Bounds { min: centre - size / 2.0, max: centre + size / 2.0 }
    }

    /// [`Bounds::EMPTY`] if there are none.
    pub fn of_points(points: impl IntoIterator<Item = DVec3>) -> Bounds {
        points.into_iter().fold(Bounds::EMPTY, |all, point| all.join(Bounds { min: point, max: point }))
    }

    /// The smallest that enclose both.
    #[inline]
    pub fn join(self, other: Bounds) -> Bounds {
        Bounds { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether it encloses nothing. The bounds of a single point are not empty.
    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    /// Zero if it is empty.
    pub fn size(&self) -> DVec3 {
        if self.is_empty() { DVec3::ZERO } else { self.max - self.min }
    }

    /// The origin if it is empty.
    pub fn centre(&self) -> DVec3 {
        if self.is_empty() { DVec3::ZERO } else { (self.min + self.max) / 2.0 }
    }

    /// With every side moved out by `margin`, or in if that is negative.
    pub fn grown(self, margin: f64) -> Bounds {
        Bounds { min: self.min - margin, max: self.max + margin }
    }

    /// Boxes that only touch overlap too.
    pub fn overlaps(&self, other: &Bounds) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// The bounds of this box after it is carried out of `frame`.
    #[inline]
    pub fn out_of(&self, frame: &Frame) -> Bounds {
        if self.is_empty() {
            *self
        } else {
            Bounds::around(frame.to_world(self.centre()), frame.axes.abs() * self.size())
        }
    }

    /// The least distance between the two; zero if they overlap.
    pub(crate) fn distance(self, other: Bounds) -> f64 {
        (self.min - other.max).max(other.min - self.max).max(DVec3::ZERO).length()
    }
}
