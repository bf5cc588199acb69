//! What one primary ray hits.

use glam::{Vec2, Vec3A};
use psm_scene::tracer::Ray;

use super::geometry::Normals;
use super::ray_scene::{Hit, RayScene};

/// How far below the horizon the ground's edge reaches in a level view, in pixels.
const GROUND_LINE: f32 = 1.5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SurfaceId {
    Sky,
    Ground,
    /// The ground, edge on.
    Horizon,
    /// The outside of the object with this index.
    Surface(u32),
    /// The cap of an object, where it is cut.
    Section(u32),
}

#[derive(Clone, Copy)]
pub struct SurfacePoint {
    pub id: SurfaceId,
    pub position: Vec3A,
    pub normals: Normals,
}

impl SurfacePoint {
    fn new(scene: &RayScene, ray: &Ray, hit: &Hit) -> SurfacePoint {
        let id = if hit.is_section() { SurfaceId::Section } else { SurfaceId::Surface };
        SurfacePoint { id: id(hit.object as u32), position: ray.at(hit.distance), normals: scene.normals(hit) }
    }

    fn background(scene: &RayScene, ray: &Ray) -> SurfacePoint {
        let above_ground = ray.origin.y - scene.camera.ground;
        let shows_ground = scene.camera.shows_ground && !scene.objects.is_empty();
        if ray.direction.y < -0.01 && shows_ground {
            let position = ray.at(above_ground / -ray.direction.y).with_y(scene.camera.ground);
            return SurfacePoint { id: SurfaceId::Ground, position, normals: Normals::flat(Vec3A::Y, 0.0) };
        }
        let is_horizon = ray.direction.y == 0.0 && (-GROUND_LINE..0.0).contains(&above_ground) && shows_ground;
        let id = if is_horizon { SurfaceId::Horizon } else { SurfaceId::Sky };
        SurfacePoint { id, position: ray.at(4.0 * scene.camera.radius), normals: Normals::flat(-ray.direction, 0.0) }
    }

    pub fn is_object(&self) -> bool {
        matches!(self.id, SurfaceId::Surface(_) | SurfaceId::Section(_))
    }

    pub fn receives_shadows(&self) -> bool {
        matches!(self.id, SurfaceId::Surface(_) | SurfaceId::Ground)
    }

    /// How far the two lie from each other's plane, at the most.
    pub fn plane_distance(&self, other: &SurfacePoint) -> f32 {
        let between = other.position - self.position;
        between.dot(self.normals.geometric).abs().max(between.dot(other.normals.geometric).abs())
    }

    /// Whether both lie on one smooth patch of one object.
    pub fn is_continuous_with(&self, other: &SurfacePoint) -> bool {
        self.id == other.id
            && (!self.is_object()
                || (self.normals.shading.dot(other.normals.shading) > 0.995 && self.plane_distance(other) < 0.4))
    }
}

pub struct Sample {
    pub opaque: SurfacePoint,
    /// The glass and voids in front of it, from near to far.
    pub translucent: Vec<SurfacePoint>,
}

impl Sample {
    pub fn trace(scene: &RayScene, point: Vec2) -> Sample {
        let ray = scene.camera.ray(point);
        let hit = scene.first_opaque(&ray);
        let translucent = scene.translucent(&ray, hit.map_or(f32::MAX, |hit| hit.distance));
        Sample {
            opaque: hit
                .map_or_else(|| SurfacePoint::background(scene, &ray), |hit| SurfacePoint::new(scene, &ray, &hit)),
            translucent: translucent.iter().map(|hit| SurfacePoint::new(scene, &ray, hit)).collect(),
        }
    }

    pub fn is_continuous_with(&self, other: &Sample) -> bool {
        self.opaque.is_continuous_with(&other.opaque)
            && self.translucent.len() == other.translucent.len()
            && self.translucent.iter().zip(&other.translucent).all(|(one, other)| one.is_continuous_with(other))
    }
}
