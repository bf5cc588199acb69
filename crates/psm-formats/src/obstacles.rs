//! The shapes of one building, for rays that ask what of it can be seen from outside.

use std::ops::ControlFlow;

use glam::{DVec3, Mat3A, Vec3A};
use psm_draw::mesh::Surface;
use psm_geometry::memory::{self, Need};
use psm_geometry::{Form, Shape};
use psm_scene::tracer::{Aabb, Bvh, Primitive, Ray, ShearedRay};

/// By so many metres a box is larger, so that no ray slips through a joint.
const SWELLING: f32 = 0.0002;
const BYTES_PER_OBSTACLE: usize = 200;

enum Obstacle {
    Box { centre: Vec3A, to_local: Mat3A, half: Vec3A },
    Triangle([Vec3A; 3]),
}

#[derive(Clone, Copy)]
pub(crate) struct Hit {
    /// The position of its shape.
    pub shape: usize,
    /// Whether the ray has started within it. That is only known of a box.
    pub is_from_inside: bool,
}

pub(crate) struct Obstacles {
    origin: DVec3,
    /// Each with the position of its shape.
    obstacles: Vec<(Obstacle, usize)>,
    bvh: Bvh,
}

impl Obstacles {
    /// In single precision about `origin`.
    pub fn of(shapes: impl Iterator<Item = Shape>, origin: DVec3, segments: u32) -> Obstacles {
        let near = |point: DVec3| (point - origin).as_vec3a();
        let (mut obstacles, mut primitives) = (Vec::new(), Vec::new());
        for (at, shape) in shapes.enumerate() {
            let mut add = |obstacle, bounds: Aabb| {
                memory::claim(BYTES_PER_OBSTACLE, Need::Output);
                primitives.push(Primitive::new(bounds.grown(2.0 * SWELLING), obstacles.len()));
                obstacles.push((obstacle, at));
            };
            if let Form::Box { size, .. } = shape.form {
                let (to_local, bounds) = (Mat3A::from(shape.frame.axes.transpose().as_mat3()), shape.world_bounds());
                let (centre, half) = (near(shape.frame.origin), (size / 2.0).as_vec3a() + SWELLING);
                add(Obstacle::Box { centre, to_local, half }, Aabb::of([bounds.min, bounds.max].map(near)));
            } else {
                let surface = Surface::of(&shape, segments);
                for corners in surface.triangles().map(|triangle| surface.positions(triangle).map(near)) {
                    add(Obstacle::Triangle(corners), Aabb::of(corners));
                }
            }
        }
        Obstacles { origin, obstacles, bvh: Bvh::new(primitives) }
    }

    /// Mostly a near one.
    pub fn any_hit(&self, from: DVec3, direction: DVec3) -> Option<Hit> {
        self.trace(from, direction, ControlFlow::Break(()))
    }

    pub fn first_hit(&self, from: DVec3, direction: DVec3) -> Option<Hit> {
        self.trace(from, direction, ControlFlow::Continue(()))
    }

    fn trace(&self, from: DVec3, direction: DVec3, after_a_hit: ControlFlow<()>) -> Option<Hit> {
        let (ray, mut found) = (Ray::new((from - self.origin).as_vec3a(), direction.as_vec3a()), None);
        self.bvh.traverse(&ray, 0.0, f32::MAX, |at, reach| {
            let (obstacle, shape) = &self.obstacles[at];
            let hit = match obstacle {
                Obstacle::Box { centre, to_local, half } => {
                    let local = Ray::new(*to_local * (ray.origin - *centre), *to_local * ray.direction);
                    local
                        .intersect_box(*half, 0.0)
                        .map(|hit| (if hit.is_exit { 0.0 } else { hit.distance }, hit.is_exit))
                }
                Obstacle::Triangle(corners) => {
                    let hit = ShearedRay::new(ray.direction).intersect(corners.map(|corner| corner - ray.origin), 0);
                    hit.map(|hit| (hit.distance, false))
                }
            };
            if let Some((distance, is_from_inside)) = hit.filter(|(distance, _)| (0.0..*reach).contains(distance)) {
                found = Some(Hit { shape: *shape, is_from_inside });
                *reach = if after_a_hit.is_break() { f32::MIN } else { distance };
            }
        });
        found
    }
}
