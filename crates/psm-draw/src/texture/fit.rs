//! One picture on each side of a shape, whatever its size.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, dvec2};
use psm_geometry::{Bounds, Form, Frame, Interval, Shape};
use psm_model::{AtlasTile, Planar};

use super::projection::{is_mirrored, side_facing};
use crate::mesh::normals::{Shading, corner_normals, sphere_centre};
use crate::mesh::{Surface, area_normal};

/// Prototypes with equal fits have equal coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fit {
    tile: AtlasTile,
    is_upside_down: bool,
}

impl Fit {
    pub(super) const WHOLE: Fit = Fit { tile: AtlasTile::WHOLE, is_upside_down: false };

    pub(super) fn new(tile: AtlasTile, frame: &Frame) -> Fit {
        Fit { tile, is_upside_down: Planar::is_upside_down(frame) }
    }

    /// For each triangle of the surface of a [prototype](crate::mesh::Prototype).
    pub fn coordinates(self, prototype: &Shape, surface: &Surface, segments: u32) -> Vec<[DVec2; 3]> {
        let bounds = Bounds::of_points(surface.points.iter().copied());
        let unwrap = |(triangle, shading): (_, Shading)| {
            let corners = surface.positions(triangle);
            let wrapped = shading.is_curved.then(|| wrapped(prototype, corners)).flatten();
            wrapped.map_or_else(|| self.on_box(bounds, corners), |places| self.in_tile(places))
        };
        surface.triangles().zip(corner_normals(prototype, surface, segments)).map(unwrap).collect()
    }

    /// As seen from the side of the box that the triangle faces most.
    pub(super) fn on_box(self, bounds: Bounds, corners: [DVec3; 3]) -> [DVec2; 3] {
        let size = bounds.size().max(DVec3::splat(1e-9 * bounds.size().max_element()));
        let corners = corners.map(|corner| (corner - bounds.centre()) / size);
        let (right, up) = side_facing(area_normal(corners));
        self.in_tile(corners.map(|corner| dvec2(corner.dot(right), corner.dot(up)) + 0.5))
    }

    fn in_tile(self, places: [DVec2; 3]) -> [DVec2; 3] {
        let upright = |place: DVec2| if self.is_upside_down { 1.0 - place } else { place };
        places.map(|place| self.tile.in_picture(upright(place.clamp(DVec2::ZERO, DVec2::ONE))))
    }
}

/// Once along the curved side of a round shape, as a label goes round a tin.
fn wrapped(shape: &Shape, corners: [DVec3; 3]) -> Option<[DVec2; 3]> {
    let corners = corners.map(|corner| shape.frame.to_local(corner));
    let (theta, heights) = match &shape.form {
        Form::Cylindrical(round) => (round.theta, corners.map(|corner| corner.y / round.height + 0.5)),
        Form::Spherical(round) => {
            let phi =
                |corner: DVec3| libm::acos((corner - sphere_centre(round)).normalize_or_zero().y.clamp(-1.0, 1.0));
            (round.theta, corners.map(|corner| (round.phi.to - phi(corner)) / round.phi.length()))
        }
        _ => return None,
    };
    // The seam of a whole one is at the back.
    let across = shares_of(if theta.is_full_turn() { Interval::new(PI / 2.0, PI / 2.0 + TAU) } else { theta }, corners);
    let places = [0, 1, 2].map(|at| dvec2(across[at], heights[at]));
    Some(if is_mirrored(places) { places.map(|place| place.with_x(1.0 - place.x)) } else { places })
}

/// How far along these angles each corner lies. One on the axis goes with the middle of its triangle.
fn shares_of(theta: Interval, corners: [DVec3; 3]) -> [f64; 3] {
    let angle = |point: DVec3| (libm::hypot(point.x, point.z) > 1e-9).then(|| libm::atan2(-point.z, point.x));
    let near = |angle: f64, other: f64| other + (angle - other + PI).rem_euclid(TAU) - PI;
    let middle = near(angle(corners.iter().sum()).unwrap_or(0.0), theta.middle());
    corners.map(|corner| (angle(corner).map_or(middle, |own| near(own, middle)) - theta.from) / theta.length())
}
