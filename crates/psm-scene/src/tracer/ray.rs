//! A ray, and where it meets a box or a triangle.

use glam::{Vec2, Vec3A};

/// Distances along it count in lengths of its direction.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3A,
    /// Of any length but zero.
    pub direction: Vec3A,
}

/// Where a ray meets a surface.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Intersection {
    /// Along the ray.
    pub distance: f32,
    /// Whether the ray leaves the solid here, or meets the back of a sheet.
    pub is_exit: bool,
    /// A triangle, or the axis of a box's side.
    pub face: usize,
    /// Barycentric coordinates; in a box, the ray's direction.
    pub barycentrics: Vec3A,
}

impl Ray {
    /// From a point in a direction.
    #[inline]
    pub fn new(origin: Vec3A, direction: Vec3A) -> Ray {
        Ray { origin, direction }
    }

    /// The point so far along it.
    #[inline]
    pub fn at(&self, distance: f32) -> Vec3A {
        self.origin + self.direction * distance
    }

    /// Finite even along an axis, where zero times infinity would spoil a comparison.
    #[inline]
    pub fn inv_direction(&self) -> Vec3A {
        self.direction.recip().clamp(Vec3A::splat(-1e30), Vec3A::splat(1e30))
    }

    /// Its first meeting, from `t_min` on, with the box that reaches `half` from the origin each way.
    #[inline]
    pub fn intersect_box(&self, half: Vec3A, t_min: f32) -> Option<Intersection> {
        let inv_direction = self.inv_direction();
        let (one, other) = ((-half - self.origin) * inv_direction, (half - self.origin) * inv_direction);
        let (near, far) = (one.min(other), one.max(other));
        let (enter, leave) = (near.max_element(), far.min_element());
        (enter <= leave && t_min <= leave).then(|| Intersection {
            distance: if enter < t_min { leave } else { enter },
            is_exit: enter < t_min,
            face: near.cmpeq(Vec3A::splat(enter)).bitmask().trailing_zeros().min(2) as usize,
            barycentrics: self.direction,
        })
    }
}

/// A direction, made ready for triangles. The test is watertight: each vertex is sheared along the ray in the same way
/// for all its triangles.
pub struct ShearedRay {
    direction: Vec3A,
    /// The axis that it runs most nearly along, then the other two.
    axes: [usize; 3],
    step: f32,
}

impl ShearedRay {
    /// For any length but zero.
    #[inline]
    pub fn new(direction: Vec3A) -> ShearedRay {
        let along = direction.abs().max_position();
        ShearedRay { direction, axes: [along, (along + 1) % 3, (along + 2) % 3], step: direction[along].recip() }
    }

    /// The corners count from the ray's origin. The distance may be negative, and is no number if the ray lies in the
    /// triangle's plane.
    #[inline]
    pub fn intersect(&self, corners: [Vec3A; 3], face: usize) -> Option<Intersection> {
        let [along, across, up] = self.axes;
        let distances = corners.map(|corner| corner[along] * self.step);
        let [a, b, c] = [0, 1, 2].map(|at| {
            let sheared = corners[at] - self.direction * distances[at];
            Vec2::new(sheared[across], sheared[up])
        });
        let edge_functions = Vec3A::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        (edge_functions.min_element() >= 0.0 || edge_functions.max_element() <= 0.0).then(|| {
            let barycentrics = edge_functions / edge_functions.element_sum();
            let is_exit = edge_functions.element_sum() * self.step > 0.0;
            Intersection { distance: barycentrics.dot(distances.into()), is_exit, face, barycentrics }
        })
    }
}
