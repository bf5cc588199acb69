//! An axis-aligned bounding box in single precision.

use glam::Vec3A;

/// A box along the axes.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Aabb {
    /// Its low corner.
    pub min: Vec3A,
    /// Its high corner.
    pub max: Vec3A,
}

impl Aabb {
    /// It holds nothing.
    pub const EMPTY: Aabb = Aabb { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    /// The smallest that holds these points.
    pub fn of(points: impl IntoIterator<Item = Vec3A>) -> Aabb {
        points.into_iter().fold(Aabb::EMPTY, |all, point| all.union(Aabb { min: point, max: point }))
    }

    /// Reaching `half` from its centre each way.
    #[inline]
    pub fn around(centre: Vec3A, half: Vec3A) -> Aabb {
        Aabb { min: centre - half, max: centre + half }
    }

    /// With a margin on every side.
    #[inline]
    pub fn grown(self, margin: f32) -> Aabb {
        Aabb { min: self.min - margin, max: self.max + margin }
    }

    /// The smallest that holds both.
    #[inline]
    pub fn union(self, other: Aabb) -> Aabb {
        Aabb { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Its middle.
    #[inline]
    pub fn centre(&self) -> Vec3A {
        self.min.midpoint(self.max)
    }

    /// Zero if it is empty.
    #[inline]
    pub fn size(&self) -> Vec3A {
        (self.max - self.min).max(Vec3A::ZERO)
    }

    pub(super) fn half_area(&self) -> f32 {
        let size = self.size();
        size.dot(Vec3A::new(size.y, size.z, size.x))
    }
}
