//! An orthographic camera that fits the model into the picture.

use glam::{DVec3, Mat3A, Vec2, Vec3A};
use psm_geometry::Shape;
use psm_model::Kind;
use psm_scene::terrain::Footprint;
use psm_scene::tracer::{Aabb, Ray};
use rayon::prelude::*;

use crate::scene::{Group, Scene};
use crate::spec::{ExportSpec, View};

/// The share of the picture's width or height that the model takes.
const FILL: f32 = 0.88;
/// A group with more vertices than this is framed by its boxes.
const MOST_VERTICES: usize = 1 << 25;
const SUN_ELEVATION: f64 = 48.0;

pub struct Camera {
    /// The view basis: right, up, and towards the viewer.
    pub axes: Mat3A,
    /// Towards the sun, which stands behind the viewer's left shoulder.
    pub sun: Vec3A,
    /// The point of the scene that becomes the origin of render space.
    pub centre: Vec3A,
    pub pixels_per_metre: f32,
    /// No part of the model is farther than this from that origin.
    pub radius: f32,
    /// The height of the ground in render space.
    pub ground: f32,
    /// Whether a level ground is shown at that height.
    pub shows_ground: bool,
    size: Vec2,
}

impl Camera {
    pub fn new(export: &ExportSpec, scene: &Scene) -> Camera {
        let (azimuth, elevation) = match export.view {
            View::Iso => (45.0, libm::atan(0.5_f64.sqrt()).to_degrees()),
            View::Top => (0.0, 90.0),
            View::Front => (0.0, 0.0),
            View::Right => (90.0, 0.0),
            View::Angles { azimuth, elevation } => (azimuth % 360.0, elevation % 360.0),
        };
        let (right, back) = (direction(azimuth + 90.0, 0.0), direction(azimuth, elevation));
        let axes = Mat3A::from_cols(right, back.cross(right), back);
        // Seen from a corner, one side is lit and the other is in shade.
        let sun_offset = 42.0 + 24.0 * libm::sin(2.0 * azimuth.to_radians()).abs();

        let (bounds, ground) =
            (scene.groups.par_iter().flat_map(|group| view_space_bounds(export, scene, group, axes)))
                .reduce(|| (Aabb::EMPTY, f32::INFINITY), |a, b| (a.0.union(b.0), a.1.min(b.1)));
        let (bounds, ground) = if ground.is_finite() { (bounds, ground) } else { (Aabb::of([Vec3A::ZERO]), 0.0) };
        let size = Vec2::new(export.size.0 as f32, export.size.1 as f32);
        let longest = Some(bounds.size().max_element()).filter(|&longest| longest > 1e-20).unwrap_or(1.0);
        let pixels_per_metre = FILL * (size / bounds.size().truncate().max(Vec2::splat(longest / 1e3))).min_element();
        let centre = axes * bounds.centre();
        Camera {
            axes,
            sun: direction(azimuth - sun_offset, SUN_ELEVATION),
            centre,
            pixels_per_metre,
            radius: (bounds.size() * pixels_per_metre).length() / 2.0 + 4.0,
            ground: (ground - centre.y) * pixels_per_metre,
            shows_ground: !stands_on_terrain(export, scene.origin.y + f64::from(ground)),
            size,
        }
    }

    /// The primary ray through a point of the picture, from its top left. It starts in front of the whole model.
    pub fn ray(&self, point: Vec2) -> Ray {
        let offset = point - self.size / 2.0;
        Ray::new(self.axes * Vec3A::new(offset.x, -offset.y, self.radius), -self.axes.z_axis)
    }
}

/// Whether its lowest part is a sloping sheet above height 0, as draped ground is.
fn stands_on_terrain(export: &ExportSpec, bottom: f64) -> bool {
    const NEAR: f64 = 1e-3;
    let is_terrain = |shape: Shape| {
        shape.world_bounds().min.y < bottom + NEAR
            && !shape.is_level_sheet()
            && Footprint::of_sheet(&shape, export.segments).is_some()
    };
    let terminals = export.terminals.par_iter().map(|&id| export.model.terminal(id));
    bottom > NEAR && terminals.filter(|one| one.kind() == Kind::Sheet).any(|sheet| is_terrain(sheet.shape()))
}

/// Degrees from the front towards the right, and above the horizon. Right angles give exact zeros.
fn direction(azimuth: f64, elevation: f64) -> Vec3A {
    let ((across, ahead), (up, level)) = (libm::sincos(azimuth.to_radians()), libm::sincos(elevation.to_radians()));
    DVec3::new(across * level, up, ahead * level).map(|part| if part.abs() < 1e-12 { 0.0 } else { part }).as_vec3a()
}

/// For each instance that the cut leaves something of: its extent along the camera's axes, and its lowest height.
fn view_space_bounds(
    export: &ExportSpec,
    scene: &Scene,
    group: &Group,
    axes: Mat3A,
) -> impl ParallelIterator<Item = (Aabb, f32)> {
    let mesh = &scene.meshes[group.mesh];
    let mut points: Vec<Vec3A> = mesh.positions.iter().map(|&point| point.into()).collect();
    if mesh.is_cube || points.len() * group.instances.len() > MOST_VERTICES {
        let Aabb { min, max, .. } = Aabb::of(points);
        let corner = |bits: u32| Vec3A::select([1, 2, 4].map(|bit| bits & bit != 0).into(), min, max);
        points = (0..8).map(corner).collect();
    }
    let mut limit = Vec3A::INFINITY;
    if let Some(cut) = export.cut {
        limit[cut.axis.index()] = (cut.position - scene.origin[cut.axis.index()]) as f32;
    }
    let to_view = axes.transpose();
    group.instances.par_iter().with_min_len(1024).filter_map(move |instance| {
        let transform = instance.transform();
        let (mut bounds, mut min_corner) = (Aabb::EMPTY, Vec3A::INFINITY);
        for point in points.iter().map(|&point| transform.transform_point3a(point)) {
            bounds = bounds.union(Aabb::of([to_view * point.min(limit)]));
            min_corner = min_corner.min(point);
        }
        min_corner.cmple(limit).all().then_some((bounds, min_corner.y))
    })
}
