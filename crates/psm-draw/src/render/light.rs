//! Soft shadows and ambient occlusion: how much of the sun and of the sky a point sees.
//!
//! Sampling is interleaved: neighbouring pixels use different directions, and a tile filters over one period.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{IVec2, Vec2, Vec3A};
use psm_scene::tracer::Ray;

use super::ray_scene::RayScene;
use super::sample::SurfacePoint;

/// The sampling pattern repeats after this many pixels each way.
pub const PERIOD: i32 = 4;
const RAYS_PER_PIXEL: usize = 3;
const RAYS: usize = (PERIOD * PERIOD) as usize * RAYS_PER_PIXEL;
/// In radians.
const SUN_RADIUS: f32 = 0.008;
/// The shortest and the longest occlusion ray, as shares of the model's radius.
const OCCLUSION_RADIUS: [f32; 2] = [0.02, 0.45];
/// The ground hides the sky, but is bright itself.
const GROUND_SHADE: f32 = 0.5;

/// Cosine-weighted directions about +z, each with its length.
static HEMISPHERE: LazyLock<[(Vec3A, f32); RAYS]> = LazyLock::new(|| {
    std::array::from_fn(|ray| {
        let radius_squared = (ray as f32 + 0.5) / RAYS as f32;
        let offset = Vec2::from_angle(TAU * (ray as f32 * 0.618_034).fract()) * radius_squared.sqrt();
        let far = (ray as f32 * 0.414_213_57 + 0.3).fract();
        let [shortest, longest] = OCCLUSION_RADIUS;
        (offset.extend((1.0 - radius_squared).sqrt()).into(), shortest + (longest - shortest) * far * far)
    })
});

#[derive(Clone, Copy)]
pub struct Visibility {
    pub sun: f32,
    pub sky: f32,
}

impl Visibility {
    pub const FULL: Visibility = Visibility { sun: 1.0, sky: 1.0 };
}

/// Biased along the normal, against shadow acne.
fn shadow_origin(scene: &RayScene, surface: &SurfacePoint) -> Vec3A {
    let bias = 8.0 * scene.epsilon + if surface.normals.is_curved { 0.3 } else { 0.02 };
    surface.position + surface.normals.geometric * bias
}

pub fn faces_sun(scene: &RayScene, surface: &SurfacePoint) -> bool {
    surface.receives_shadows() && surface.normals.shading.dot(scene.camera.sun) > 0.0
}

/// One shadow ray towards a point of the sun's disc; `offset` is from −1 to 1 each way.
pub fn sun_visibility(scene: &RayScene, surface: &SurfacePoint, offset: Vec2) -> f32 {
    let (tangent, bitangent) = scene.camera.sun.any_orthonormal_pair();
    let offset = Vec2::new(0.949, 0.316).rotate(offset) * SUN_RADIUS;
    scene.transmittance(&Ray::new(
        shadow_origin(scene, surface),
        scene.camera.sun + tangent * offset.x + bitangent * offset.y,
    ))
}

/// One minus the ambient occlusion, from this pixel's few directions of the pattern.
pub fn sky_visibility(scene: &RayScene, surface: &SurfacePoint, pixel: IVec2) -> f32 {
    if !surface.receives_shadows() {
        return 1.0;
    }
    let first_ray = (pixel.x.rem_euclid(PERIOD) * 5 + pixel.y.rem_euclid(PERIOD) * PERIOD * 3) % (PERIOD * PERIOD);
    let (origin, normal) = (shadow_origin(scene, surface), surface.normals.geometric);
    // This tangent frame is singular for one normal, which is chosen to be rare in buildings.
    let tangent = normal.cross(Vec3A::new(0.48, -0.6, -0.64)).normalize_or(Vec3A::X);
    let bitangent = normal.cross(tangent);
    let visibility = |&(local, t_max): &(Vec3A, f32)| {
        let ray = Ray::new(origin, tangent * local.x + bitangent * local.y + normal * local.z);
        let t_max = t_max * scene.camera.radius;
        if scene.is_occluded(&ray, t_max) {
            0.0
        } else if ray.at(t_max).y < scene.camera.ground && scene.camera.axes.z_axis.y >= 0.0 {
            GROUND_SHADE
        } else {
            1.0
        }
    };
    HEMISPHERE[first_ray as usize..].iter().step_by(RAYS / RAYS_PER_PIXEL).map(visibility).sum::<f32>()
        / RAYS_PER_PIXEL as f32
}
