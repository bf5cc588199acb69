//! Small geometry in the plan.

use glam::DVec2;
use psm_geometry::BooleanOp;
use psm_geometry::planar::{Polygon, overlay};

pub(crate) fn direction(angle: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(angle);
    DVec2::new(cos, sin)
}

pub(crate) fn angle_of(direction: DVec2) -> f64 {
    libm::atan2(direction.y, direction.x)
}

/// Of the four arms of the axes that `arm` belongs to, the one within 45° of `heading`.
#[inline]
pub(crate) fn nearest_arm(arm: DVec2, heading: DVec2) -> DVec2 {
    let (along, across) = (arm.dot(heading), arm.perp_dot(heading));
    if along.abs() >= across.abs() { arm * along.signum() } else { arm.perp() * across.signum() }
}

/// The coordinates of `vector` along the unit vector `axis` and to its left; `axis.rotate` undoes it.
#[inline]
pub(crate) fn in_axes(axis: DVec2, vector: DVec2) -> DVec2 {
    DVec2::new(axis.dot(vector), axis.perp_dot(vector))
}

/// The lowest and the highest corner of the box round the points.
pub(crate) fn aabb(points: impl IntoIterator<Item = DVec2>) -> [DVec2; 2] {
    points.into_iter().fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[low, high], at| [low.min(at), high.max(at)])
}

/// The same along the unit vector `axis` and to its left.
pub(crate) fn aabb_in_axes(axis: DVec2, points: &[DVec2]) -> [DVec2; 2] {
    aabb(points.iter().map(|&point| in_axes(axis, point)))
}

pub(crate) fn nearest_on_segment([from, to]: [DVec2; 2], point: DVec2) -> DVec2 {
    let along = to - from;
    from + along * ((point - from).dot(along) / along.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0)
}

pub(crate) fn distance_to_segment(segment: [DVec2; 2], point: DVec2) -> f64 {
    nearest_on_segment(segment, point).distance(point)
}

/// The two as one polygon, if they share an edge.
pub(crate) fn joined(first: &Polygon, second: &Polygon) -> Option<Polygon> {
    let parts = overlay(std::slice::from_ref(first), std::slice::from_ref(second), BooleanOp::Union);
    <[Polygon; 1]>::try_from(parts).ok().map(|[whole]| whole)
}
