//! The camera, parallel or in perspective, and the render space that suits it.

use glam::{DVec3, Mat3A, Vec2, Vec3A};
use psm_model::Perspective;
use psm_scene::tracer::{Aabb, Ray};

use super::extent::{Extent, stands_on_terrain};
use crate::scene::Scene;
use crate::spec::{ExportSpec, View};

/// The share of the picture's width or height that the model takes.
const FILL: f32 = 0.88;
/// How far a shadow study looks beyond the scheme, as a share of its size.
const STUDIED: f32 = 0.5;
/// Nothing nearer than this many metres counts as the distance.
const LEAST_SUBJECT_DISTANCE: f32 = 20.0;

pub struct Camera {
    /// The view basis: right, up, and towards the viewer.
    pub axes: Mat3A,
    /// Where it looks from, in degrees from the front towards the right.
    pub azimuth: f64,
    /// The point of the scene that becomes the origin of render space.
    pub centre: Vec3A,
    /// The units of render space in one metre.
    pub scale: f32,
    /// Half the diagonal of the model. In perspective it is zero only if there is none.
    pub model_radius: f32,
    /// In a parallel view, nothing that is framed is farther than this from the origin.
    pub radius: f32,
    /// The height of the ground in render space.
    pub ground: f32,
    /// Whether a level ground is shown at that height.
    pub shows_ground: bool,
    /// Missing in a parallel view.
    pub lens: Option<Lens>,
    size: Vec2,
}

#[derive(Clone, Copy)]
pub struct Lens {
    /// In pixels.
    focal_length: f32,
    /// How far the middle of the picture is above the optical axis, in pixels.
    shift: f32,
    /// About how far away the subject is. What lies well beyond it fades.
    pub subject_distance: f32,
}

impl Camera {
    /// It fits the model into the picture, and the shadows of `sun` too.
    pub fn parallel(export: &ExportSpec, scene: &Scene, size: Vec2, sun: Option<Vec3A>) -> Camera {
        let (azimuth, elevation) = match export.view {
            View::Iso => (45.0, libm::atan(0.5_f64.sqrt()).to_degrees()),
            View::Top => (0.0, 90.0),
            View::Front => (0.0, 0.0),
            View::Right => (90.0, 0.0),
            View::Angles { azimuth, elevation } => (azimuth % 360.0, elevation % 360.0),
        };
        let axes = view_axes(azimuth, elevation);
        let nothing = Extent { model: Aabb::of([Vec3A::ZERO]), bottom: 0.0, ..Extent::EMPTY };
        let extent = Extent::of(export, scene, axes, sun).unwrap_or(nothing);
        let shows_ground = !stands_on_terrain(export, scene.origin.y + f64::from(extent.bottom));
        // A shadow study is of the scheme and its near neighbours, however large the town is.
        let around = extent.scheme.grown(STUDIED * extent.scheme.size().max_element());
        let studied = Aabb::of([around.min.max(extent.model.min), around.max.min(extent.model.max)]);
        let framed =
            if sun.is_some() && extent.scheme.min.cmple(extent.scheme.max).all() { studied } else { extent.model };
        let bounds = if shows_ground && axes.z_axis.y > 0.01 { framed.union(extent.shadow) } else { framed };
        let longest = Some(bounds.size().max_element()).filter(|&longest| longest > 1e-20).unwrap_or(1.0);
        let scale = FILL * (size / bounds.size().truncate().max(Vec2::splat(longest / 1e3))).min_element();
        let centre = axes * bounds.centre();
        let reach = (extent.model.max - bounds.centre()).max(bounds.centre() - extent.model.min);
        let whole = bounds.union(Aabb::around(bounds.centre(), reach));
        let [model_radius, radius] = [framed, whole].map(|bounds| (bounds.size() * scale).length() / 2.0 + 4.0);
        let ground = (extent.bottom - centre.y) * scale;
        Camera { axes, azimuth, centre, scale, model_radius, radius, ground, shows_ground, lens: None, size }
    }

    /// The scene must have its origin at the eye.
    pub fn perspective(export: &ExportSpec, scene: &Scene, size: Vec2, view: Perspective) -> Camera {
        let back = view.eye() - view.at();
        let level = libm::hypot(back.x, back.z);
        let azimuth = match level > 1e-9 * back.y.abs() {
            true => libm::atan2(back.x, back.z).to_degrees(),
            // Straight down or up, north is at the top.
            false if back.y > 0.0 => 0.0,
            false => 180.0,
        };
        let tilt = libm::atan2(back.y, level);
        let axes = view_axes(azimuth, (tilt * view.tilt_kept()).to_degrees());
        let focal_length = f64::from(size.x) * view.lens() / Perspective::FILM;
        let shift = -focal_length * libm::tan(tilt * (1.0 - view.tilt_kept()));

        let extent = Extent::of(export, scene, axes, None);
        let model = extent.map_or(Aabb::of([Vec3A::ZERO]), |extent| extent.model);
        // A model that is wholly above the eye hangs over height 0.
        let bottom = extent.map(|extent| extent.bottom).filter(|&bottom| bottom < 0.0);
        let ground = bottom.unwrap_or(-scene.origin.y as f32);
        let to_model = Vec3A::ZERO.max(model.min).min(model.max).length();
        let subject_distance = (back.length() as f32).max(to_model).max(LEAST_SUBJECT_DISTANCE);
        Camera {
            axes,
            azimuth,
            centre: Vec3A::ZERO,
            scale: 1.0,
            model_radius: extent.map_or(0.0, |_| (model.size().length() / 2.0).max(f32::MIN_POSITIVE)),
            radius: 0.0,
            ground,
            shows_ground: ground < 0.0 && !stands_on_terrain(export, scene.origin.y + f64::from(ground)),
            lens: Some(Lens { focal_length: focal_length as f32, shift: shift as f32, subject_distance }),
            size,
        }
    }

    /// The primary ray through a point of the picture, from its top left. Its direction is of unit length. A parallel
    /// one starts in front of the whole model.
    #[inline]
    pub fn ray(&self, point: Vec2) -> Ray {
        let offset = point - self.size / 2.0;
        match self.lens {
            None => Ray::new(self.axes * Vec3A::new(offset.x, -offset.y, self.radius), -self.axes.z_axis),
            Some(Lens { focal_length, shift, .. }) => {
                Ray::new(Vec3A::ZERO, (self.axes * Vec3A::new(offset.x, shift - offset.y, -focal_length)).normalize())
            }
        }
    }

    /// In pixels.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// The side of a pixel at a point that it sees, in render space.
    #[inline]
    pub fn pixel_at(&self, point: Vec3A) -> f32 {
        self.lens.map_or(1.0, |lens| (-point.dot(self.axes.z_axis) / lens.focal_length).max(1e-12))
    }

    /// Roughly the same, for a point in any direction.
    pub fn pixel_near(&self, point: Vec3A) -> f32 {
        self.lens.map_or(1.0, |lens| (point.length() / lens.focal_length).max(1e-12))
    }

    /// The unit direction from a point to the eye.
    #[inline]
    pub fn towards_eye(&self, point: Vec3A) -> Vec3A {
        if self.lens.is_some() { (-point).normalize_or(self.axes.z_axis) } else { self.axes.z_axis }
    }

    /// The point of a plane that is seen `offset` pixels to the right of `point` and below it.
    #[inline]
    pub fn beside(&self, point: Vec3A, normal: Vec3A, offset: Vec2) -> Vec3A {
        let (step, eye) = (self.axes.x_axis * offset.x - self.axes.y_axis * offset.y, self.towards_eye(point));
        // Where the eye grazes the plane the step is kept short, and must still end on it.
        let step = step - eye * step.dot(normal) / normal.dot(eye).max(0.005);
        point + step.reject_from_normalized(normal) * self.pixel_at(point)
    }
}

fn view_axes(azimuth: f64, elevation: f64) -> Mat3A {
    let (right, back) = (direction(azimuth + 90.0, 0.0), direction(azimuth, elevation));
    Mat3A::from_cols(right, back.cross(right), back)
}

/// Degrees from the front towards the right, and above the horizon. Right angles give exact zeros.
pub fn direction(azimuth: f64, elevation: f64) -> Vec3A {
    let ((across, ahead), (up, level)) = (libm::sincos(azimuth.to_radians()), libm::sincos(elevation.to_radians()));
    DVec3::new(across * level, up, ahead * level).map(|part| if part.abs() < 1e-12 { 0.0 } else { part }).as_vec3a()
}
