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
    /// Where a sheet is cut.
    CutLine,
}

#[derive(Clone, Copy)]
pub struct SurfacePoint {
    pub id: SurfaceId,
    pub position: Vec3A,
    /// Its `face_width` is in pixels.
    pub normals: Normals,
    /// The side of a pixel there.
    pub pixel: f32,
    /// How far rounding may have moved it.
    epsilon: f32,
}

impl SurfacePoint {
    fn new(scene: &RayScene, ray: &Ray, hit: &Hit) -> SurfacePoint {
        let (object, position, mut normals) = (&scene.objects[hit.object], ray.at(hit.distance), scene.normals(hit));
        let id = match hit.is_section() {
            _ if object.is_cut_line => SurfaceId::CutLine,
            true => SurfaceId::Section(hit.object as u32),
            false => SurfaceId::Surface(hit.object as u32),
        };
        let pixel = scene.camera.pixel_at(position);
        if scene.camera.lens.is_some() {
            // Along a street the faces are foreshortened, and their lines crowd.
            normals.face_width *= (2.0 * normals.geometric.dot(ray.direction).abs()).min(1.0) / pixel;
        }
        SurfacePoint { id, position, normals, pixel, epsilon: scene.epsilon(Some(object), hit.distance) }
    }

    fn background(scene: &RayScene, ray: &Ray) -> SurfacePoint {
        let camera = &scene.camera;
        let above_ground = ray.origin.y - camera.ground;
        let shows_ground = camera.shows_ground && !scene.objects.is_empty();
        let (least_descent, beyond) = if camera.lens.is_some() { (1e-6, 1e18) } else { (0.01, 4.0 * camera.radius) };
        if ray.direction.y < -least_descent && shows_ground {
            let distance = above_ground / -ray.direction.y;
            let (position, normals) = (ray.at(distance).with_y(camera.ground), Normals::flat(Vec3A::Y, 0.0));
            let (pixel, epsilon) = (camera.pixel_at(position), scene.epsilon(None, distance));
            return SurfacePoint { id: SurfaceId::Ground, position, normals, pixel, epsilon };
        }
        let is_level = ray.direction.y == 0.0 && camera.lens.is_none();
        let is_horizon = is_level && (-GROUND_LINE..0.0).contains(&above_ground) && shows_ground;
        let (id, position) = (if is_horizon { SurfaceId::Horizon } else { SurfaceId::Sky }, ray.at(beyond));
        let normals = Normals::flat(-ray.direction, 0.0);
        SurfacePoint { id, position, normals, pixel: camera.pixel_at(position), epsilon: 0.0 }
    }

    /// Its index.
    pub fn object(&self) -> Option<u32> {
        match self.id {
            SurfaceId::Surface(object) | SurfaceId::Section(object) => Some(object),
            _ => None,
        }
    }

    pub fn is_object(&self) -> bool {
        self.object().is_some()
    }

    /// From the surface to where its shadow rays start, against acne.
    #[inline]
    pub fn lift(&self) -> Vec3A {
        self.normals.geometric * (8.0 * self.epsilon + self.pixel * if self.normals.is_curved { 0.3 } else { 0.02 })
    }

    pub fn receives_shadows(&self) -> bool {
        matches!(self.id, SurfaceId::Surface(_) | SurfaceId::Ground)
    }

    /// How far the two lie from each other's plane, at the most, in pixels.
    pub fn plane_distance(&self, other: &SurfacePoint) -> f32 {
        let between = other.position - self.position;
        between.dot(self.normals.geometric).abs().max(between.dot(other.normals.geometric).abs())
            / self.pixel.min(other.pixel)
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
        let translucent = scene.translucent(&ray, hit.as_ref());
        Sample {
            opaque: hit
                .map_or_else(|| SurfacePoint::background(scene, &ray), |hit| SurfacePoint::new(scene, &ray, &hit)),
            translucent: translucent.iter().map(|hit| SurfacePoint::new(scene, &ray, hit)).collect(),
        }
    }

    pub fn shows_model(&self) -> bool {
        self.opaque.is_object() || self.opaque.id == SurfaceId::CutLine || !self.translucent.is_empty()
    }

    pub fn is_continuous_with(&self, other: &Sample) -> bool {
        self.opaque.is_continuous_with(&other.opaque)
            && self.translucent.len() == other.translucent.len()
            && self.translucent.iter().zip(&other.translucent).all(|(one, other)| one.is_continuous_with(other))
    }
}
