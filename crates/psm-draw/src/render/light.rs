//! How much of the sun and of the sky a spot sees.
//!
//! Neighbouring pixels look in different directions, in a pattern that repeats; a tile then averages over one period.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{IVec2, Vec2, Vec3A};

use super::ray::Ray;
use super::sample::SurfacePoint;
use super::stage::Stage;

/// The sky's pattern repeats after this many pixels each way.
pub const PERIOD: i32 = 4;
const RAYS_PER_PIXEL: usize = 3;
const RAYS: usize = (PERIOD * PERIOD) as usize * RAYS_PER_PIXEL;
/// In radians.
const SUN_RADIUS: f32 = 0.008;
/// The shortest and the longest ray to the sky, as shares of the model's radius.
const REACH: [f32; 2] = [0.02, 0.45];
/// The ground hides the sky, but is bright itself.
const GROUND_SHADE: f32 = 0.5;

/// Directions about +z, as dense as the light that they bring, each with its reach.
static SKY: LazyLock<[(Vec3A, f32); RAYS]> = LazyLock::new(|| {
    std::array::from_fn(|ray| {
        let spread = (ray as f32 + 0.5) / RAYS as f32;
        let aside = Vec2::from_angle(TAU * (ray as f32 * 0.618_034).fract()) * spread.sqrt();
        let far = (ray as f32 * 0.414_213_57 + 0.3).fract();
        (aside.extend((1.0 - spread).sqrt()).into(), REACH[0] + (REACH[1] - REACH[0]) * far * far)
    })
});

#[derive(Clone, Copy)]
pub struct Light {
    pub sun: f32,
    pub sky: f32,
}

impl Light {
    pub const FULL: Light = Light { sun: 1.0, sky: 1.0 };
}

/// Just off the surface, so that it does not shade itself.
fn shadow_origin(stage: &Stage, spot: &SurfacePoint) -> Vec3A {
    spot.point + spot.normals.facet * (8.0 * stage.epsilon + if spot.normals.is_curved { 0.3 } else { 0.02 })
}

pub fn faces_sun(stage: &Stage, spot: &SurfacePoint) -> bool {
    spot.is_lit() && spot.normals.smooth.dot(stage.camera.sun) > 0.0
}

/// Towards a point of the sun's disc; `aside` is from −1 to 1 each way.
pub fn sun(stage: &Stage, spot: &SurfacePoint, aside: Vec2) -> f32 {
    let (across, up) = stage.camera.sun.any_orthonormal_pair();
    let aside = Vec2::new(0.949, 0.316).rotate(aside) * SUN_RADIUS;
    stage.transmittance(&Ray {
        origin: shadow_origin(stage, spot),
        direction: stage.camera.sun + across * aside.x + up * aside.y,
    })
}

/// In the few directions that this pixel has in the pattern.
pub fn sky(stage: &Stage, spot: &SurfacePoint, pixel: IVec2) -> f32 {
    if !spot.is_lit() {
        return 1.0;
    }
    let turn = (pixel.x.rem_euclid(PERIOD) * 5 + pixel.y.rem_euclid(PERIOD) * PERIOD * 3) % (PERIOD * PERIOD);
    let (origin, normal) = (shadow_origin(stage, spot), spot.normals.facet);
    // The one normal for which this frame flips is none that a building favours.
    let across = normal.cross(Vec3A::new(0.48, -0.6, -0.64)).normalize_or(Vec3A::X);
    let up = normal.cross(across);
    let open = |&(local, reach): &(Vec3A, f32)| {
        let ray = Ray { origin, direction: across * local.x + up * local.y + normal * local.z };
        let reach = reach * stage.camera.radius;
        if stage.is_occluded(&ray, reach) {
            0.0
        } else if ray.at(reach).y < stage.camera.ground && stage.camera.axes.z_axis.y >= 0.0 {
            GROUND_SHADE
        } else {
            1.0
        }
    };
    SKY[turn as usize..].iter().step_by(RAYS / RAYS_PER_PIXEL).map(open).sum::<f32>() / RAYS_PER_PIXEL as f32
}
