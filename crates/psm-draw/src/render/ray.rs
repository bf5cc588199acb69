//! A ray. Distances along it count in lengths of its direction.

use glam::Vec3A;

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vec3A,
    pub direction: Vec3A,
}

impl Ray {
    pub fn at(&self, distance: f32) -> Vec3A {
        self.origin + self.direction * distance
    }

    /// Finite even along an axis, where zero times infinity would spoil a comparison.
    pub fn inv_direction(&self) -> Vec3A {
        self.direction.recip().clamp(Vec3A::splat(-1e30), Vec3A::splat(1e30))
    }
}
