//! Laying textures and bump maps on surfaces.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, Vec3, dvec2, vec3};
use image::{Rgb, RgbImage};
use psm_geometry::{Form, Shape};
use psm_import::Result;
use psm_import::picture::{decode, dimensions};
use psm_model::Texture;

use crate::mesh::normals::sphere_centre;
use crate::mesh::surface::area_normal;

/// From black to white in a bump map of weight 1, as a share of its width.
const BUMP_DEPTH: f32 = 0.01;

/// The width and height of one repetition, in metres.
pub fn repetition(texture: &Texture) -> Result<DVec2> {
    let (width, height) = dimensions(&texture.bytes)?;
    Ok(dvec2(1.0, f64::from(height) / f64::from(width)) * texture.size)
}

/// The slopes of a height map as normals, with x to the right and y up the picture.
pub fn normal_map(bump: &Texture) -> Result<RgbImage> {
    let heights = decode(&bump.bytes)?.into_luma16();
    let (width, height) = heights.dimensions();
    let at = |x: u32, y: u32| f32::from(heights[(x % width, y % height)].0[0]) / f32::from(u16::MAX);
    let steepness = BUMP_DEPTH * width as f32 / 2.0;
    Ok(RgbImage::from_fn(width, height, |x, y| {
        let (across, down) = (at(x + 1, y) - at(x + width - 1, y), at(x, y + 1) - at(x, y + height - 1));
        let normal = vec3(-across * steepness, down * steepness, 1.0).normalize();
        Rgb(((normal + Vec3::ONE) * 127.5).round().to_array().map(|part| part as u8))
    }))
}

/// Lays a picture on a shape at true scale, so that it runs on from one piece of a wall to the next.
pub struct Projection<'a> {
    shape: &'a Shape,
    repetition: DVec2,
}

impl<'a> Projection<'a> {
    /// For a picture with this [`repetition`].
    pub fn new(shape: &'a Shape, repetition: DVec2) -> Self {
        Projection { shape, repetition }
    }

    /// For the corners of a triangle in the world: repetitions to the right and upward.
    pub fn coordinates(&self, corners: [DVec3; 3], is_curved: bool) -> [DVec2; 3] {
        let frame = &self.shape.frame;
        let normal = area_normal(corners).normalize_or(DVec3::Y);
        let metres = match (&self.shape.form, is_curved) {
            (Form::Cylindrical(round), true) => {
                let spread = (round.top.to - round.bottom.to) / round.height;
                let slant = (1.0 + spread * spread).sqrt();
                self.wrapped(corners, round.bottom.to.max(round.top.to), |point| {
                    (point - self.anchor()).dot(frame.axes.y_axis) * slant
                })
            }
            (Form::Spherical(round), true) => {
                let centre = sphere_centre(round);
                self.wrapped(corners, round.radius.to, |point| {
                    let outward = (frame.to_local(point) - centre) / round.stretch;
                    round.radius.to * libm::asin(outward.normalize_or_zero().y.clamp(-1.0, 1.0))
                })
            }
            (_, true) => {
                let local = frame.axes.transpose() * normal;
                let axis = local.abs().max_position();
                self.flat(corners, frame.axes.col(axis) * local[axis].signum())
            }
            (_, false) => self.flat(corners, normal),
        };
        metres.map(|place| place / self.repetition)
    }

    /// Where the picture starts. Far from the origin, counting from there would use up all the digits.
    fn anchor(&self) -> DVec3 {
        (self.shape.frame.origin / 1024.0).round() * 1024.0
    }

    fn flat(&self, corners: [DVec3; 3], normal: DVec3) -> [DVec2; 3] {
        let axes = self.shape.frame.axes;
        let level_axis = if axes.x_axis.y.abs() < 0.7 { axes.x_axis } else { axes.z_axis };
        let right = if normal.y.abs() > 0.9999 { level_axis.reject_from(normal) } else { DVec3::Y.cross(normal) };
        let right = right.normalize();
        corners.map(|point| point - self.anchor()).map(|point| dvec2(point.dot(right), point.dot(normal.cross(right))))
    }

    /// Round the shape's axis, stretched a little so that the picture meets itself.
    fn wrapped(&self, corners: [DVec3; 3], radius: f64, up: impl Fn(DVec3) -> f64) -> [DVec2; 3] {
        let turn = (TAU * radius / self.repetition.x).round().max(1.0) * self.repetition.x;
        let theta = |point: DVec3| {
            let local = self.shape.frame.to_local(point);
            (libm::hypot(local.x, local.z) > 1e-9 * radius).then(|| libm::atan2(-local.z, local.x))
        };
        let middle = theta(corners.iter().sum::<DVec3>() / 3.0).unwrap_or(0.0);
        corners.map(|point| {
            let aside = theta(point).map_or(0.0, |theta| (theta - middle + PI).rem_euclid(TAU) - PI);
            dvec2((middle + aside) / TAU * turn, up(point))
        })
    }
}
