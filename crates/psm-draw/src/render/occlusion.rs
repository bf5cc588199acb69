//! Ambient occlusion: how much of the sky a point sees.
//!
//! Sampling is interleaved: neighbouring pixels use different directions, and a tile filters over one period.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{IVec2, Vec2, Vec3A};
use psm_scene::tracer::Ray;

use super::grid::{APRON, Grid};
use super::ray_scene::RayScene;
use super::sample::SurfacePoint;

/// The sampling pattern repeats after this many pixels each way.
const PERIOD: i32 = APRON;
const PIXELS: usize = (PERIOD * PERIOD) as usize;
/// The shortest and the longest ray, as shares of the model's radius. In perspective they are shares of the picture's,
/// at that distance, if that is less: a room then has shade in its corners, and is not dark all over.
const OCCLUSION_RADIUS: [f32; 2] = [0.02, 0.45];
/// The ground hides the sky, but is bright itself.
const GROUND_SHADE: f32 = 0.5;

/// A perspective comes close to plain walls, where few directions would show as ghosts of what stands before them.
static PARALLEL: LazyLock<Vec<(Vec3A, f32)>> = LazyLock::new(|| hemisphere(3 * PIXELS));
static PERSPECTIVE: LazyLock<Vec<(Vec3A, f32)>> = LazyLock::new(|| hemisphere(8 * PIXELS));

/// Cosine-weighted directions about +z, each with its length.
fn hemisphere(rays: usize) -> Vec<(Vec3A, f32)> {
    let direction = |ray: usize| {
        let radius_squared = (ray as f32 + 0.5) / rays as f32;
        let offset = Vec2::from_angle(TAU * (ray as f32 * 0.618_034).fract()) * radius_squared.sqrt();
        let far = (ray as f32 * 0.414_213_57 + 0.3).fract();
        let [shortest, longest] = OCCLUSION_RADIUS;
        (offset.extend((1.0 - radius_squared).sqrt()).into(), shortest + (longest - shortest) * far * far)
    };
    (0..rays).map(direction).collect()
}

/// One minus the occlusion, for each pixel of the grid.
pub fn sky_visibility(scene: &RayScene, grid: &Grid) -> Vec<f32> {
    let pixels = grid.within(IVec2::ZERO).zip(&grid.pixels);
    let sky: Vec<_> = pixels.map(|(at, pixel)| sampled(scene, &pixel.sample.opaque, at)).collect();
    blurred(grid, &blurred(grid, &sky, IVec2::X), IVec2::Y)
}

/// The edge-stopping test of the blur.
pub fn is_shared(one: &SurfacePoint, other: &SurfacePoint) -> bool {
    one.normals.shading.dot(other.normals.shading) > 0.85
        && one.plane_distance(other) < 2.0
        && one.receives_shadows() == other.receives_shadows()
}

/// From this pixel's few directions of the pattern.
fn sampled(scene: &RayScene, surface: &SurfacePoint, pixel: IVec2) -> f32 {
    if !surface.receives_shadows() {
        return 1.0;
    }
    let camera = &scene.camera;
    let (radius, is_above_ground) = match camera.lens {
        Some(_) => (camera.model_radius.min(surface.pixel * camera.size().length() / 2.0), camera.ground < 0.0),
        None => (camera.model_radius, camera.axes.z_axis.y >= 0.0),
    };
    let first_ray = (pixel.x.rem_euclid(PERIOD) * 5 + pixel.y.rem_euclid(PERIOD) * PERIOD * 3) % (PERIOD * PERIOD);
    let (origin, normal) = (surface.position + surface.lift(), surface.normals.geometric);
    // This tangent frame is singular for one normal, which is chosen to be rare in buildings.
    let tangent = normal.cross(Vec3A::new(0.48, -0.6, -0.64)).normalize_or(Vec3A::X);
    let bitangent = normal.cross(tangent);
    let visibility = |&(local, t_max): &(Vec3A, f32)| {
        let ray = Ray::new(origin, tangent * local.x + bitangent * local.y + normal * local.z);
        let t_max = t_max * radius;
        if scene.obstacle(&ray, t_max).is_some() {
            0.0
        } else if ray.at(t_max).y < camera.ground && is_above_ground {
            GROUND_SHADE
        } else {
            1.0
        }
    };
    let rays = if camera.lens.is_some() { &*PERSPECTIVE } else { &*PARALLEL };
    rays[first_ray as usize..].iter().step_by(PIXELS).map(visibility).sum::<f32>() / (rays.len() / PIXELS) as f32
}

/// One pass of a separable, edge-aware tent filter, two periods of the sampling pattern wide.
fn blurred(grid: &Grid, sky: &[f32], step: IVec2) -> Vec<f32> {
    let (mut blurred, stride) = (sky.to_vec(), grid.stride(step));
    grid.within(step * (PERIOD - 1)).for_each(|at| {
        let own = grid.index(at);
        let taps = (1..2 * PERIOD as usize).map(|tap| (own + tap * stride - PERIOD as usize * stride, tap));
        if taps.clone().all(|(other, _)| sky[other] == sky[own]) {
            return;
        }
        let (mut sum, mut weights) = (0.0, 0.0);
        for (other, tap) in taps {
            if other == own || is_shared(&grid.pixels[own].sample.opaque, &grid.pixels[other].sample.opaque) {
                let weight = tap.min(2 * PERIOD as usize - tap) as f32;
                (sum, weights) = (sum + weight * sky[other], weights + weight);
            }
        }
        blurred[own] = sum / weights;
    });
    blurred
}
