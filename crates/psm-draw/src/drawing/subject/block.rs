//! An upright box that is turned in plan.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::{DMat3, DVec2, DVec3};
use psm_geometry::planar::{Polygon, extent};
use psm_geometry::{Bounds, Form, Frame, Shape, at_height};
use rstar::AABB;

use crate::page::corners;

#[derive(Clone, Copy)]
pub struct Block {
    /// A unit vector in plan, within 45° of east.
    pub along: DVec2,
    /// In the frame of a plan that has `along` to the right, so z is the height.
    pub bounds: Bounds,
}

/// That of a plan with this direction to the right.
pub fn plan_frame(along: DVec2, origin: DVec2) -> Frame {
    let axes = DMat3::from_cols(at_height(along, 0.0), at_height(along.perp(), 0.0), DVec3::Y);
    Frame { origin: at_height(origin, 0.0), axes }
}

/// The direction within 45° of east that most of these lengths are along or square to.
pub fn main_direction(vectors: impl Iterator<Item = DVec2>) -> DVec2 {
    let folded =
        |along: DVec2| FRAC_PI_4 - (FRAC_PI_4 - libm::atan2(along.y, along.x) + 1e-9).rem_euclid(FRAC_PI_2) + 1e-9;
    let mut all: Vec<_> = vectors.map(|along| (folded(along), along.length())).collect();
    // A circle has no main direction, and is left as it lies.
    all.push((0.0, 0.15 * all.iter().map(|(_, length)| length).sum::<f64>()));
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    let groups =
        all.chunk_by(|a, b| b.0 - a.0 < 1e-6).map(|group| (group[0].0, group.iter().map(|one| one.1).sum::<f64>()));
    let angle = groups.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.0, |(angle, _)| angle);
    if angle.abs() < 1e-6 { DVec2::X } else { DVec2::from_angle(angle) }
}

impl Block {
    /// Along the shape's own sides.
    pub fn around(shape: &Shape, segments: u32) -> Block {
        let along = match &shape.form {
            Form::Box { .. } if shape.frame.axes.x_axis.x.abs() == 1.0 => DVec2::X,
            Form::Box { size, .. } => {
                main_direction((0..3).map(|axis| psm_geometry::in_plan(shape.frame.axes.col(axis) * size[axis])))
            }
            Form::Cylindrical(_) | Form::Spherical(_) => DVec2::X,
            _ => main_direction(
                shape.plan_polygons(segments).iter().flat_map(Polygon::edges).map(|[from, to]| to - from),
            ),
        };
        Block { along, bounds: shape.bounds_in(&plan_frame(along, DVec2::ZERO)) }
    }

    pub fn bounds_of(&self, shape: &Shape) -> Bounds {
        shape.bounds_in(&plan_frame(self.along, DVec2::ZERO))
    }

    /// In plan.
    pub fn corners(&self) -> [DVec2; 4] {
        corners((self.bounds.min.truncate(), self.bounds.max.truncate())).map(|corner| self.along.rotate(corner))
    }

    pub fn centre(&self) -> DVec2 {
        self.along.rotate(self.bounds.centre().truncate())
    }

    pub fn plan_size(&self) -> DVec2 {
        self.bounds.size().truncate()
    }

    pub fn envelope(&self) -> AABB<[f64; 2]> {
        let (min, max) = extent(&self.corners());
        AABB::from_corners(min.into(), max.into())
    }

    /// A plan point in its own axes.
    pub fn local(&self, point: DVec2) -> DVec2 {
        DVec2::new(self.along.dot(point), self.along.perp_dot(point))
    }

    pub fn covers(&self, point: DVec2) -> bool {
        self.reaches(&[point])
    }

    /// Whether they meet in plan.
    pub fn meets(&self, other: &Block) -> bool {
        self.reaches(&other.corners()) && other.reaches(&self.corners())
    }

    /// In its own axes, as large as it must be to hold both.
    pub fn joined(self, other: &Block) -> Block {
        let heights = [other.bounds.min.z, other.bounds.max.z];
        let points =
            other.corners().into_iter().flat_map(|corner| heights.map(|height| self.local(corner).extend(height)));
        Block { bounds: self.bounds.join(Bounds::of_points(points)), ..self }
    }

    fn reaches(&self, points: &[DVec2]) -> bool {
        let bounds = Bounds::of_points(points.iter().map(|&point| self.local(point).extend(self.bounds.min.z)));
        self.bounds.grown(1e-6).overlaps(&bounds)
    }
}
