//! What one ray from the camera sees.

use glam::{Vec2, Vec3A};

use super::geometry::Normals;
use super::ray::Ray;
use super::stage::{Hit, Stage};

/// How far below the horizon the ground's edge reaches in a level view, in pixels.
const GROUND_LINE: f32 = 1.5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seen {
    Sky,
    Ground,
    /// The ground, edge on.
    Horizon,
    /// The outside of an item.
    Surface(u32),
    /// An item where it is cut.
    Section(u32),
}

#[derive(Clone, Copy)]
pub struct SurfacePoint {
    pub seen: Seen,
    pub point: Vec3A,
    pub normals: Normals,
}

impl SurfacePoint {
    fn new(stage: &Stage, ray: &Ray, hit: &Hit) -> SurfacePoint {
        let seen = if hit.is_section() { Seen::Section } else { Seen::Surface };
        SurfacePoint { seen: seen(hit.item as u32), point: ray.at(hit.distance), normals: stage.normals(hit) }
    }

    fn backdrop(stage: &Stage, ray: &Ray) -> SurfacePoint {
        let above_ground = ray.origin.y - stage.camera.ground;
        if ray.direction.y < -0.01 {
            let point = ray.at(above_ground / -ray.direction.y).with_y(stage.camera.ground);
            return SurfacePoint { seen: Seen::Ground, point, normals: Normals::flat(Vec3A::Y, 0.0) };
        }
        let is_horizon =
            ray.direction.y == 0.0 && (-GROUND_LINE..0.0).contains(&above_ground) && !stage.items.is_empty();
        let seen = if is_horizon { Seen::Horizon } else { Seen::Sky };
        SurfacePoint { seen, point: ray.at(4.0 * stage.camera.radius), normals: Normals::flat(-ray.direction, 0.0) }
    }

    pub fn is_item(&self) -> bool {
        matches!(self.seen, Seen::Surface(_) | Seen::Section(_))
    }

    /// Whether shadows fall on it.
    pub fn is_lit(&self) -> bool {
        matches!(self.seen, Seen::Surface(_) | Seen::Ground)
    }

    /// How far the two lie from each other's plane, at the most.
    pub fn step_to(&self, other: &SurfacePoint) -> f32 {
        let between = other.point - self.point;
        between.dot(self.normals.facet).abs().max(between.dot(other.normals.facet).abs())
    }

    /// Whether both lie on one smooth stretch of one thing.
    pub fn runs_into(&self, other: &SurfacePoint) -> bool {
        self.seen == other.seen
            && (!self.is_item() || (self.normals.smooth.dot(other.normals.smooth) > 0.995 && self.step_to(other) < 0.4))
    }
}

pub struct Sample {
    pub opaque: SurfacePoint,
    /// The glass and voids in front of it, from near to far.
    pub translucent: Vec<SurfacePoint>,
}

impl Sample {
    pub fn at(stage: &Stage, point: Vec2) -> Sample {
        let ray = stage.camera.ray(point);
        let hit = stage.first_opaque(&ray);
        let translucent = stage.translucent(&ray, hit.map_or(f32::MAX, |hit| hit.distance));
        Sample {
            opaque: hit.map_or_else(|| SurfacePoint::backdrop(stage, &ray), |hit| SurfacePoint::new(stage, &ray, &hit)),
            translucent: translucent.iter().map(|hit| SurfacePoint::new(stage, &ray, hit)).collect(),
        }
    }

    pub fn runs_into(&self, other: &Sample) -> bool {
        self.opaque.runs_into(&other.opaque)
            && self.translucent.len() == other.translucent.len()
            && self.translucent.iter().zip(&other.translucent).all(|(one, other)| one.runs_into(other))
    }
}
