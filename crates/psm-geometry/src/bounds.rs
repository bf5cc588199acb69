//! Boxes along coordinate axes.

use glam::DVec3;

use crate::Frame;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    /// Encloses nothing; joining it to other bounds gives those.
    pub const EMPTY: Bounds = Bounds { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    #[inline]
    pub fn around(centre: DVec3, size: DVec3) -> Bounds {
        Bounds { min: centre - size / 2.0, max: centre + size / 2.0 }
    }

    pub fn of_points(points: impl IntoIterator<Item = DVec3>) -> Bounds {
        points.into_iter().fold(Bounds::EMPTY, |all, point| all.join(Bounds { min: point, max: point }))
    }

    #[inline]
    pub fn join(self, other: Bounds) -> Bounds {
        Bounds { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    pub fn size(&self) -> DVec3 {
        if self.is_empty() { DVec3::ZERO } else { self.max - self.min }
    }

    pub fn centre(&self) -> DVec3 {
        if self.is_empty() { DVec3::ZERO } else { (self.min + self.max) / 2.0 }
    }

    pub fn grown(self, margin: f64) -> Bounds {
        Bounds { min: self.min - margin, max: self.max + margin }
    }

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
