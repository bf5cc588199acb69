//! The sun and the sky of a picture, and the light that they give a surface.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3A};
use psm_scene::tracer::Ray;

use super::camera::direction;
use super::ray_scene::RayScene;

const SUNLIGHT: Vec3A = Vec3A::new(0.68, 0.63, 0.54);
/// A perspective is mostly walls, which the sun only glances.
const PERSPECTIVE_SUN: f32 = 1.3;
const SKYLIGHT: Vec3A = Vec3A::new(0.54, 0.58, 0.65);
/// Without a sun the sky makes up for it.
const OVERCAST: Vec3A = Vec3A::new(0.95, 0.96, 0.97);
/// The eye adapts to a room, where the light has come off warm walls.
const INDOORS: Vec3A = Vec3A::new(0.98, 0.95, 0.9);
/// What is left of the skylight where no sky is seen.
const AMBIENT: f32 = 0.3;
const STUDIO_ELEVATION: f64 = 48.0;
/// Level ground gets at least this share of the sun, or a low one would cast shadows too faint to study.
const LEAST_ON_GROUND: f32 = 0.65;
/// How much darker than the legend a face may be, when colours stand for values.
const FLAT_SHADING: f32 = 0.2;

/// What the options ask for.
#[derive(Clone, Copy, PartialEq)]
pub enum Light {
    /// A sun behind the viewer's shoulder.
    Studio,
    /// A sun in this direction.
    Sun(Vec3A),
    Overcast,
    /// No shadows of any kind, so that colours can be read.
    Flat,
}

/// The shares of the sun and of the sky that a point sees.
#[derive(Clone, Copy)]
pub struct Visibility {
    pub sun: f32,
    pub sky: f32,
}

impl Visibility {
    pub const FULL: Visibility = Visibility { sun: 1.0, sky: 1.0 };
}

pub struct Lighting {
    /// Towards it.
    pub sun: Option<Vec3A>,
    pub is_flat: bool,
    /// Towards the brightest part of the sky.
    key: Vec3A,
    /// Towards the viewer.
    back: Vec3A,
    sunlight: Vec3A,
    skylight: Vec3A,
}

impl Lighting {
    pub fn new(scene: &RayScene, light: Light) -> Lighting {
        let key = if let Light::Sun(sun) = light { sun } else { studio_sun(scene) };
        let sun = matches!(light, Light::Studio | Light::Sun(_)).then_some(key);
        let skylight = if sun.is_some() { SKYLIGHT } else { OVERCAST }.lerp(INDOORS, enclosure(scene));
        let sunlight = SUNLIGHT * if scene.camera.lens.is_some() { PERSPECTIVE_SUN } else { 1.0 };
        Lighting { sun, is_flat: light == Light::Flat, key, back: scene.camera.axes.z_axis, sunlight, skylight }
    }

    /// From the sun and the sky together.
    pub fn irradiance(&self, normal: Vec3A, visibility: Visibility) -> Vec3A {
        let to_key = normal.dot(self.key);
        if self.is_flat {
            // What faces up or the viewer has the very colour of the legend.
            let facing = normal.y.max(normal.dot(self.back)).max(to_key + 0.3).clamp(0.0, 1.0);
            return Vec3A::splat(1.0 - FLAT_SHADING * (1.0 - facing));
        }
        // The sky is brighter overhead and behind the viewer, which tells the sides in shade apart.
        let (sun, contrast) =
            if self.sun.is_some() { (self.sunlit(to_key) * visibility.sun, 0.06) } else { (0.0, 0.15) };
        let sky = 0.8 + 0.12 * normal.y + 0.16 * normal.dot(self.back) + contrast * to_key;
        self.sunlight * sun + self.skylight * sky * (AMBIENT + (1.0 - AMBIENT) * visibility.sky)
    }

    /// A GGX highlight from the sun, and a gradient in place of an environment map.
    pub fn specular(&self, normal: Vec3A, eye: Vec3A, roughness: f32, visibility: Visibility) -> Vec3A {
        if self.is_flat {
            return Vec3A::ZERO;
        }
        let highlight = self.sun.map_or(0.0, |sun| {
            let alpha_squared = (roughness * roughness) * (roughness * roughness);
            let n_dot_h = normal.dot((eye + sun).normalize_or(sun)).max(0.0);
            let denominator = n_dot_h * n_dot_h * (alpha_squared - 1.0) + 1.0;
            (alpha_squared / (4.0 * denominator * denominator)).min(12.0) * normal.dot(sun).max(0.0) * visibility.sun
        });
        let rise = ((-eye).reflect(normal).y / (0.5 + roughness)).clamp(-1.0, 1.0);
        let sky = (0.62 + 0.25 * rise + 0.2 * normal.dot(self.key)) * (AMBIENT + (1.0 - AMBIENT) * visibility.sky);
        self.sunlight * highlight + sky * (1.0 - 0.5 * roughness)
    }

    /// The share of the sunlight that falls at an angle with this cosine.
    #[inline]
    fn sunlit(&self, cosine: f32) -> f32 {
        // It ends a little before the terminator, where the facets of a round shape would shadow each other.
        let margin = (self.key.y / 2.0).min(0.05);
        let [own, level] = [cosine, self.key.y].map(|cosine| (cosine * (1.0 + margin) - margin).max(0.0));
        if level >= LEAST_ON_GROUND {
            own
        } else if own < level {
            LEAST_ON_GROUND * own / level
        } else {
            LEAST_ON_GROUND + (1.0 - LEAST_ON_GROUND) * (own - level) / (1.0 - level)
        }
    }
}

/// Behind the viewer's left shoulder. In perspective it goes behind the right one if that lights far more of the walls.
fn studio_sun(scene: &RayScene) -> Vec3A {
    const PROBES: u16 = 24;
    let camera = &scene.camera;
    // Seen from a corner, one side is lit and the other is in shade.
    let offset = 42.0 + 24.0 * libm::sin(2.0 * camera.azimuth.to_radians()).abs();
    let [left, right] = [-offset, offset].map(|offset| direction(camera.azimuth + offset, STUDIO_ELEVATION));
    if camera.lens.is_none() {
        return left;
    }
    let probe = |at: u16| {
        let place = (Vec2::new((at % PROBES).into(), (at / PROBES).into()) + 0.5) / f32::from(PROBES);
        let normal = scene.normals(&scene.first_opaque(&camera.ray(place * camera.size()))?).geometric;
        (normal.y.abs() < 0.7).then_some(normal)
    };
    let walls: Vec<_> = (0..PROBES * PROBES).filter_map(probe).collect();
    let lit = |sun: Vec3A| walls.iter().map(|normal| normal.dot(sun).max(0.0)).sum::<f32>();
    if lit(right) > 1.5 * lit(left) { right } else { left }
}

/// From 0 for an eye in the open or in a street to 1 for one under a roof.
fn enclosure(scene: &RayScene) -> f32 {
    const PROBES: u8 = 64;
    if scene.camera.lens.is_none() {
        return 0.0;
    }
    let hidden = |at: u8| {
        let spread = (f32::from(at) + 0.5) / f32::from(PROBES);
        let level = Vec2::from_angle(TAU * (f32::from(at) * 0.618_034).fract()) * spread.sqrt();
        1.0 - scene.transmittance(&Ray::new(Vec3A::ZERO, Vec3A::new(level.x, (1.0 - spread).sqrt(), level.y))).0
    };
    (((0..PROBES).map(hidden).sum::<f32>() / f32::from(PROBES) - 0.55) / 0.35).clamp(0.0, 1.0)
}
