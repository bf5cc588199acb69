//! Edge detection between samples: silhouettes, joints, creases and the rim of a section.

use glam::IVec2;

use super::camera::Camera;
use super::grid::{Grid, Pixel, SIDE, SUBSAMPLES};
use super::joints::Joints;
use super::ray_scene::RayScene;
use super::sample::{Sample, SurfaceId, SurfacePoint};
use crate::spec::ExportSpec;

/// How dark each kind of line is.
const SECTION: f32 = 0.9;
const SILHOUETTE: f32 = 0.72;
const JOINT: f32 = 0.5;
const CREASE: f32 = 0.42;
/// What glass or a void leaves of a line, its own or one behind it.
const THROUGH_GLASS: f32 = 0.6;
/// The cosine of the slightest bend that is a crease.
const CREASE_COSINE: f32 = 0.93;
/// Lines round faces narrower than this many pixels fade, or a distant wall would be all line.
const FULL_FACE_WIDTH: f32 = 10.0;
/// In perspective, joints crowd on a wall that is seen at a flatter angle than this.
const GRAZING_COSINE: f32 = 0.3;
/// What is left of a line far beyond the subject of a perspective.
const FAINTEST: f32 = 0.3;

pub struct Outlines<'a> {
    camera: &'a Camera,
    joints: Joints<'a>,
    /// Joints between faces narrower than this have no line at all, where it would falsify the colours of values.
    least_joined_width: f32,
}

impl<'a> Outlines<'a> {
    pub fn new(export: &ExportSpec<'a>, scene: &'a RayScene) -> Self {
        let least_joined_width = if export.color_by.is_some() { FULL_FACE_WIDTH } else { 0.0 };
        Outlines { camera: &scene.camera, joints: Joints::new(export, scene), least_joined_width }
    }

    /// How much of a pixel is line, from 0 to 1.
    pub fn coverage(&self, grid: &Grid, at: IVec2) -> f32 {
        let [own, left, right, above, below, ..] = grid.neighbourhood(at).map(|index| &grid.pixels[index]);
        if own.subsamples.is_empty() {
            return 0.0;
        }
        let line = |(one, x, y): (&Pixel, usize, usize), (other, next_x, next_y): (&Pixel, usize, usize)| {
            let first = one.subsamples.get(y * SIDE + x).unwrap_or(&one.sample);
            self.darkness(first, other.subsamples.get(next_y * SIDE + next_x).unwrap_or(&other.sample))
        };
        // The borders between subpixels, those with the neighbouring pixels included.
        let before = |edge: usize, outside| if edge == 0 { (outside, SIDE - 1) } else { (own, edge - 1) };
        let after = |edge: usize, outside| if edge == SIDE { (outside, 0) } else { (own, edge) };
        let mut darkest = [[0.0_f32; SIDE]; SIDE];
        #[expect(clippy::needless_range_loop, reason = "each index picks a row and a column")]
        for lane in 0..SIDE {
            for edge in 0..=SIDE {
                let ((west, x), (east, next_x)) = (before(edge, left), after(edge, right));
                let ((north, y), (south, next_y)) = (before(edge, above), after(edge, below));
                let vertical = line((west, x, lane), (east, next_x, lane));
                let horizontal = line((north, lane, y), (south, lane, next_y));
                for subpixel in edge.saturating_sub(1)..(edge + 1).min(SIDE) {
                    darkest[lane][subpixel] = darkest[lane][subpixel].max(vertical);
                    darkest[subpixel][lane] = darkest[subpixel][lane].max(horizontal);
                }
            }
        }
        darkest.as_flattened().iter().sum::<f32>() / SUBSAMPLES as f32
    }

    /// Of the line between two neighbouring samples, from 0 to 1.
    fn darkness(&self, one: &Sample, other: &Sample) -> f32 {
        let behind = self.between(&one.opaque, &other.opaque);
        match (one.translucent.first(), other.translucent.first()) {
            (None, None) => behind,
            (Some(one), Some(other)) => THROUGH_GLASS * behind.max(self.between(one, other)),
            (Some(layer), None) => behind.max(THROUGH_GLASS * self.between(layer, &other.opaque)),
            (None, Some(layer)) => behind.max(THROUGH_GLASS * self.between(layer, &one.opaque)),
        }
    }

    fn between(&self, one: &SurfacePoint, other: &SurfacePoint) -> f32 {
        if !one.is_object() && !other.is_object() {
            return 0.0;
        }
        let is_section = |surface: &SurfacePoint| matches!(surface.id, SurfaceId::Section(_));
        let mut face_width = one.normals.face_width.max(other.normals.face_width);
        let darkness = if is_section(one) != is_section(other) {
            return SECTION;
        } else if !one.is_object() || !other.is_object() {
            let object = if one.is_object() { one } else { other };
            return SILHOUETTE * (face_width / 3.0).clamp(0.5, 1.0) * self.nearness(object);
        } else if one.plane_distance(other) > 2.5 {
            SILHOUETTE
        } else if one.id != other.id && face_width >= self.least_joined_width && !self.is_seamless(one, other) {
            // Far down a street, the windows of a wide wall would be all line too.
            if self.camera.lens.is_some() {
                let facing = one.normals.geometric.dot(self.camera.towards_eye(one.position)) / GRAZING_COSINE;
                let narrower = one.normals.face_width.min(other.normals.face_width);
                face_width = face_width.min((3.0 * narrower).max(FULL_FACE_WIDTH * facing * facing));
            }
            JOINT
        } else if one.normals.shading.dot(other.normals.shading) < CREASE_COSINE {
            CREASE
        } else {
            return 0.0;
        };
        let nearer = if one.pixel < other.pixel { one } else { other };
        darkness * (face_width / FULL_FACE_WIDTH).clamp(0.1, 1.0) * self.nearness(nearer)
    }

    /// Whether two objects meet in one plane, or in one round surface, and count as one there.
    fn is_seamless(&self, one: &SurfacePoint, other: &SurfacePoint) -> bool {
        // The facets of two round pieces need not match.
        let is_curved = one.normals.is_curved || other.normals.is_curved;
        let (cosine, step) = if is_curved { (CREASE_COSINE, 1.0) } else { (0.9995, 0.1) };
        one.object().zip(other.object()).is_some_and(|(one, other)| self.joints.is_hidden(one, other))
            && one.normals.shading.dot(other.normals.shading) >= cosine
            && one.plane_distance(other) < step
    }

    #[inline]
    fn nearness(&self, surface: &SurfacePoint) -> f32 {
        self.camera
            .lens
            .map_or(1.0, |lens| (1.5 * lens.subject_distance / surface.position.length()).clamp(FAINTEST, 1.0))
    }
}
