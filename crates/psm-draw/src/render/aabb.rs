//! An axis-aligned bounding box in single precision.

use glam::Vec3A;

#[derive(Clone, Copy)]
pub struct Aabb {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Aabb {
    pub const EMPTY: Aabb = Aabb { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    pub fn of(points: impl IntoIterator<Item = Vec3A>) -> Aabb {
        points.into_iter().fold(Aabb::EMPTY, |all, point| all.union(Aabb { min: point, max: point }))
    }

    pub fn around(centre: Vec3A, half: Vec3A) -> Aabb {
        Aabb { min: centre - half, max: centre + half }
    }

    pub fn union(self, other: Aabb) -> Aabb {
        Aabb { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn centre(&self) -> Vec3A {
        self.min.midpoint(self.max)
    }

    pub fn size(&self) -> Vec3A {
        (self.max - self.min).max(Vec3A::ZERO)
    }

    pub fn half_area(&self) -> f32 {
        let size = self.size();
        size.dot(Vec3A::new(size.y, size.z, size.x))
    }
}
