//! What surrounds the model: paper in a parallel view; sky, ground and haze in perspective.

use glam::Vec3A;

use super::camera::Camera;
use super::lighting::Lighting;

pub const PAPER: Vec3A = Vec3A::new(0.94, 0.94, 0.935);
const GROUND: Vec3A = Vec3A::new(0.66, 0.655, 0.61);
const HAZE: Vec3A = Vec3A::new(0.83, 0.9, 0.94);
const CLEAR_ZENITH: Vec3A = Vec3A::new(0.15, 0.39, 0.76);
const OVERCAST_ZENITH: Vec3A = Vec3A::new(0.66, 0.71, 0.78);
/// Haze starts behind the subject, and is half as thick as it gets at this many times its distance.
const HAZE_DISTANCE: f32 = 30.0;
/// It never hides all, so that there is a horizon.
const THICKEST_HAZE: f32 = 0.6;

/// Its colours are linear.
pub enum Backdrop {
    Paper,
    Open { zenith: Vec3A, subject_distance: f32 },
}

impl Backdrop {
    pub fn new(camera: &Camera, lighting: &Lighting) -> Backdrop {
        match camera.lens.filter(|_| !lighting.is_flat) {
            None => Backdrop::Paper,
            Some(lens) => Backdrop::Open {
                zenith: if lighting.sun.is_some() { CLEAR_ZENITH } else { OVERCAST_ZENITH },
                subject_distance: lens.subject_distance,
            },
        }
    }

    /// Where a ray to this point has met nothing.
    pub fn sky(&self, point: Vec3A) -> Vec3A {
        let Backdrop::Open { zenith, .. } = *self else { return PAPER };
        let rise = point.normalize_or_zero().y;
        if rise >= 0.0 {
            HAZE.lerp(zenith, 1.4 * rise / (rise + 0.4))
        } else {
            // Round draped ground, the land goes on without a height of its own.
            GROUND.lerp(HAZE, THICKEST_HAZE * 0.02 / (0.02 - rise))
        }
    }

    /// In full light.
    pub fn ground(&self) -> Vec3A {
        if matches!(self, Backdrop::Paper) { PAPER } else { GROUND }
    }

    /// What the eye sees of a colour at this point.
    #[inline]
    pub fn through_haze(&self, color: Vec3A, point: Vec3A) -> Vec3A {
        let Backdrop::Open { subject_distance, .. } = *self else { return color };
        let beyond = (point.length() / subject_distance - 1.0).max(0.0);
        color.lerp(HAZE, THICKEST_HAZE * beyond / (beyond + HAZE_DISTANCE))
    }
}
