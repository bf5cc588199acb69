//! Seeded primitives.

use std::f64::consts::{PI, TAU};

use glam::DVec3;
use psm_geometry::{Frame, Primitive, Shape};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

pub fn all() -> impl Iterator<Item = Primitive> {
    Primitive::ALL.into_iter().filter(|&primitive| primitive != Primitive::Rect)
}

pub fn vector(random: &mut ChaCha8Rng, reach: f64) -> DVec3 {
    DVec3::from([(); 3].map(|()| random.random_range(-reach..reach)))
}

pub fn turned(random: &mut ChaCha8Rng, origin: DVec3) -> Frame {
    Frame::WORLD.moved_to(origin).rotated(vector(random, PI))
}

/// With its volume by the textbook's formula.
pub fn any(primitive: Primitive, frame: Frame, random: &mut ChaCha8Rng) -> (Shape, f64) {
    use Primitive::*;
    let [a, b, h] = [(); 3].map(|()| random.random_range(0.6..2.0));
    let [inner, top_inner] = [a, b].map(|outer| outer * random.random_range(0.2..0.8));
    let (from, phi): (f64, f64) = (random.random_range(-3.0..3.0), random.random_range(0.0..1.5));
    let (to, phi_to) = (from + random.random_range(0.3..6.0), phi + random.random_range(0.3..1.6));
    let frustum = |a: f64, b: f64| PI * h * (a * a + a * b + b * b) / 3.0;
    let (ball, band) = (|r: f64| 4.0 / 3.0 * PI * r.powi(3), (phi.cos() - phi_to.cos()) / 2.0);
    let (mut params, mut volume) = match primitive {
        Box | Rect => (vec![a, h, b], a * b * h),
        Ramp => (vec![a, h, b], a * b * h / 2.0),
        RampFrustum => (vec![a, h, b, top_inner], a * h * (b + top_inner) / 2.0),
        Tetrahedron => (vec![a, h, b], a * b * h / 6.0),
        Cylinder | CylinderSector => (vec![a, h], frustum(a, a)),
        Ring | RingSector => (vec![inner, a, h], frustum(a, a) - frustum(inner, inner)),
        Cone | ConeSector => (vec![a, h], frustum(a, 0.0)),
        Frustum | FrustumSector => (vec![a, b, h], frustum(a, b)),
        ConicRing | ConicRingSector => (vec![inner, a, top_inner, b, h], frustum(a, b) - frustum(inner, top_inner)),
        Sphere | SphereWedge => (vec![a], ball(a)),
        SphereSector => (vec![a, phi, phi_to], ball(a) * band),
        SphereShell => (vec![inner, a], ball(a) - ball(inner)),
        SphereShellSector => (vec![inner, a, phi, phi_to], (ball(a) - ball(inner)) * band),
    };
    if params.len() < primitive.param_names().len() {
        params.extend([from, to]);
        volume *= (to - from) / TAU;
    }
    (primitive.build(frame, &params).unwrap(), volume)
}
