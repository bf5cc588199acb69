//! Normals that make facets look like the curved surface they stand for.

use std::f64::consts::TAU;

use glam::DVec3;
use psm_geometry::{Form, Shape};

use crate::mesh::surface::{Surface, area_normal};

/// With fewer facets in a turn, the facets are what was wanted.
const FEWEST_SMOOTH_SEGMENTS: u32 = 12;
/// A mesh does not know which of its edges are facets. Those that bend more than this never count as such.
const SHARPEST_FACET_DEGREES: f64 = 12.0;
/// A point where more triangles meet is left sharp, to keep the work linear.
const MOST_NEIGHBOURS: usize = 64;

#[derive(Clone, Copy)]
pub(crate) struct Shading {
    pub normals: [DVec3; 3],
    pub is_curved: bool,
}

/// For each triangle of the shape's surface.
pub(crate) fn corner_normals(shape: &Shape, surface: &Surface, segments: u32) -> Vec<Shading> {
    let normals: Vec<[DVec3; 3]> = match shape.form {
        Form::Cylindrical(_) | Form::Spherical(_) if segments >= FEWEST_SMOOTH_SEGMENTS => {
            let round = Round::new(shape);
            surface
                .triangles()
                .zip(face_normals(surface))
                .map(|(one, flat)| round.normals(surface.positions(one), flat))
                .collect()
        }
        Form::Mesh(_) | Form::Prism(_) => smoothed_normals(surface, segments),
        _ => face_normals(surface).map(|flat| [flat; 3]).collect(),
    };
    let is_curved = |[a, b, c]: [DVec3; 3]| a.distance(b).max(a.distance(c)) > 1e-6;
    normals.into_iter().map(|normals| Shading { normals, is_curved: is_curved(normals) }).collect()
}

/// For each triangle of the shape's surface, whether it is shaded as a facet of something curved.
pub fn curved_triangles(shape: &Shape, surface: &Surface, segments: u32) -> Vec<bool> {
    corner_normals(shape, surface, segments).iter().map(|shading| shading.is_curved).collect()
}

/// For each triangle of a surface that does not know which of its edges are facets.
pub(crate) fn smoothed_normals(surface: &Surface, segments: u32) -> Vec<[DVec3; 3]> {
    let crease = (1.5 * TAU / f64::from(segments)).min(SHARPEST_FACET_DEGREES.to_radians());
    angle_weighted(surface, &Vec::from_iter(face_normals(surface)), crease)
}

fn face_normals(surface: &Surface) -> impl Iterator<Item = DVec3> {
    surface.triangles().map(|triangle| area_normal(surface.positions(triangle)).normalize_or(DVec3::Y))
}

/// The centre of a spherical shape's sphere, in the shape's own coordinates.
pub(crate) fn sphere_centre(round: &psm_geometry::Spherical) -> DVec3 {
    let [top, bottom] = [round.phi.from, round.phi.to].map(|phi| libm::cos(phi) * round.stretch.y);
    let highest = (top * round.radius.from).max(top * round.radius.to);
    DVec3::NEG_Y * (highest + (bottom * round.radius.from).min(bottom * round.radius.to)) / 2.0
}

/// The exact normals of a round primitive, which agree from one of its pieces to the next.
struct Round<'a> {
    shape: &'a Shape,
    stretch: DVec3,
    sphere_centre: Option<DVec3>,
}

impl<'a> Round<'a> {
    fn new(shape: &'a Shape) -> Self {
        let (stretch, sphere_centre) = match &shape.form {
            Form::Cylindrical(round) => (DVec3::new(round.stretch.x, 1.0, round.stretch.y), None),
            Form::Spherical(round) => (round.stretch, Some(sphere_centre(round))),
            _ => (DVec3::ONE, None),
        };
        Round { shape, stretch, sphere_centre }
    }

    fn normals(&self, corners: [DVec3; 3], flat: DVec3) -> [DVec3; 3] {
        let frame = &self.shape.frame;
        let points =
            corners.map(|corner| (frame.to_local(corner) - self.sphere_centre.unwrap_or_default()) / self.stretch);
        let normal = (frame.axes.transpose() * flat * self.stretch).normalize();
        let middle = points.iter().sum::<DVec3>();
        let outward = middle.with_y(0.0).normalize_or(DVec3::X);
        let on_sphere = normal.dot(middle.normalize_or_zero());
        let exact = if self.sphere_centre.is_some() && on_sphere.abs() > 0.7 {
            points.map(|point| point.normalize_or(normal) * on_sphere.signum())
        } else if normal.dot(DVec3::Y.cross(outward)).abs() < 0.7 * normal.with_y(0.0).length() {
            let radial = normal.with_y(0.0).length().copysign(normal.dot(outward));
            let is_on_axis = |point: DVec3| point.with_y(0.0).length() < 1e-9 * middle.length();
            let direction = |point: DVec3| if is_on_axis(point) { outward } else { point.with_y(0.0).normalize() };
            points.map(|point| (direction(point) * radial).with_y(normal.y))
        } else {
            return [flat; 3];
        };
        exact.map(|normal| (frame.axes * (normal / self.stretch)).normalize_or(flat))
    }
}

/// At each corner, the mean of the triangles around it that bend away by less than `crease`.
fn angle_weighted(surface: &Surface, face_normals: &[DVec3], crease: f64) -> Vec<[DVec3; 3]> {
    let mut around = vec![Vec::new(); surface.points.len()];
    for (triangle, &flat) in surface.triangles().zip(face_normals) {
        let corners = surface.positions(triangle);
        for at in 0..3 {
            let [next, last] = [1, 2].map(|step| corners[(at + step) % 3] - corners[at]);
            around[triangle[at] as usize].push((flat, libm::atan2(next.cross(last).length(), next.dot(last))));
        }
    }
    let least_cosine = libm::cos(crease);
    let mean = |point: u32, own: DVec3| {
        let neighbours = Some(&around[point as usize][..]).filter(|all| all.len() <= MOST_NEIGHBOURS).unwrap_or(&[]);
        let smooth = neighbours.iter().filter(|(flat, _)| flat.dot(own) > least_cosine);
        smooth.map(|(flat, angle)| flat * angle).sum::<DVec3>().normalize_or(own)
    };
    surface.triangles().zip(face_normals).map(|(triangle, &flat)| triangle.map(|point| mean(point, flat))).collect()
}
