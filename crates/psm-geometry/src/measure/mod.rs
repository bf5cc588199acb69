//! Exact sizes, volumes and areas.

mod faceted;
mod round;

use glam::{DMat3, DVec3, dvec3};

use crate::facets::{ramp_corners, tetrahedron_corners};
use crate::{Bounds, Form, Frame, MeshKind, Shape, tolerance};

/// What a bill of quantities needs of a shape. The bounds are in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measures {
    /// Whether it is a solid, a sheet, edges or vertices.
    pub kind: MeshKind,
    /// In m³; zero for anything but a solid.
    pub volume: f64,
    /// In m²: a solid's whole surface, or a sheet's one side.
    pub area: f64,
    /// Along the world's axes.
    pub bounds: Bounds,
}

impl Measures {
    /// For those who hold a box as numbers, without building its [`Shape`].
    #[inline(always)]
    pub fn of_box(frame: &Frame, size: DVec3) -> Measures {
        let (volume, area) = (size.element_product(), 2.0 * side_areas(size).element_sum());
        Measures { kind: MeshKind::Solid, volume, area, bounds: Bounds::around(frame.origin, frame.axes.abs() * size) }
    }
}

/// The dimensions of a cylindrical or spherical shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RoundMeasures {
    /// At the wider end; if it is out of round, where it is widest.
    pub radius: f64,
    /// At the same end; zero unless it is hollow.
    pub inner_radius: f64,
    /// Along its own y.
    pub height: f64,
    /// The angle spanned about y.
    pub theta: f64,
    /// The angle spanned from the top down; only a spherical shape has one.
    pub phi: Option<f64>,
}

impl Shape {
    /// Exact: a round shape is not measured by its facets.
    pub fn measures(&self) -> Measures {
        Measures { kind: self.kind(), volume: self.volume(), area: self.area(), bounds: self.world_bounds() }
    }

    /// Along its own axes.
    #[inline]
    pub fn size(&self) -> DVec3 {
        match &self.form {
            Form::Box { size, .. } | Form::Rect { size, .. } | Form::Ramp { size, .. } | Form::Tetrahedron { size } => {
                *size
            }
            form => form.bounds_turned(&DMat3::IDENTITY).size(),
        }
    }

    /// Tight, in its own coordinates.
    #[inline]
    pub fn local_bounds(&self) -> Bounds {
        match &self.form {
            Form::Box { size, .. } | Form::Rect { size, .. } | Form::Ramp { size, .. } | Form::Tetrahedron { size } => {
                Bounds::around(DVec3::ZERO, *size)
            }
            form => form.bounds_turned(&DMat3::IDENTITY),
        }
    }

    /// Lengths within this of each other are equal on this shape.
    #[inline]
    pub fn tolerance(&self) -> f64 {
        tolerance(self.frame.origin.abs().max_element() + self.size().max_element() / 2.0)
    }

    /// Tight, in the coordinates of `frame`.
    pub fn bounds_in(&self, frame: &Frame) -> Bounds {
        self.form.bounds_out_of(&self.frame.relative_to(frame))
    }

    /// Tight, along the world's axes.
    #[inline]
    pub fn world_bounds(&self) -> Bounds {
        self.form.bounds_out_of(&self.frame)
    }

    /// Exact, in m³; zero for anything but a solid.
    #[inline]
    pub fn volume(&self) -> f64 {
        match &self.form {
            Form::Box { size, .. } => size.element_product(),
            Form::Empty | Form::Rect { .. } => 0.0,
            Form::Ramp { size, flat } => size.x * size.y * (size.z + flat) / 2.0,
            Form::Tetrahedron { size } => size.element_product() / 6.0,
            Form::Cylindrical(round) => round.volume(),
            Form::Spherical(round) => round.volume(),
            Form::Prism(prism) => faceted::prism_volume(prism),
            Form::Mesh(mesh) => mesh.volume(),
        }
    }

    /// A solid's whole surface; a sheet's one side.
    #[inline]
    pub fn area(&self) -> f64 {
        match &self.form {
            Form::Box { size, .. } => 2.0 * side_areas(*size).element_sum(),
            Form::Rect { size, .. } => side_areas(*size).element_sum(),
            Form::Empty => 0.0,
            Form::Ramp { size, flat } => {
                size.y * (size.z + flat) + size.x * (size.y + size.z + flat + libm::hypot(size.y, size.z - flat))
            }
            Form::Tetrahedron { size } => (side_areas(*size).element_sum() + side_areas(*size).length()) / 2.0,
            Form::Cylindrical(round) => round.area(),
            Form::Spherical(round) => round.area(),
            Form::Prism(prism) => faceted::prism_area(prism),
            Form::Mesh(mesh) => mesh.area(),
        }
    }

    /// In the world.
    pub fn centroid(&self) -> DVec3 {
        self.frame.to_world(match &self.form {
            Form::Empty | Form::Box { .. } | Form::Rect { .. } => DVec3::ZERO,
            Form::Ramp { size, flat } => {
                let (depth, thirds) = (size.z, 3.0 * (size.z + flat));
                let up = size.y * (depth + 2.0 * flat) / thirds;
                let forward = (depth * depth + depth * flat + flat * flat) / thirds;
                dvec3(0.0, up - size.y / 2.0, forward - depth / 2.0)
            }
            Form::Tetrahedron { size } => -*size / 4.0,
            Form::Cylindrical(round) => round.centroid(),
            Form::Spherical(round) => round.centroid(),
            Form::Prism(prism) => faceted::centroid(&prism.base) + prism.extrusion / 2.0,
            Form::Mesh(mesh) => faceted::centroid(mesh),
        })
    }

    /// `None` unless it is cylindrical or spherical.
    pub fn round_measures(&self) -> Option<RoundMeasures> {
        let (radii, height, theta, phi) = match &self.form {
            Form::Cylindrical(round) => (round.wider_end(), round.height, round.theta, None),
            Form::Spherical(round) => (round.radius, self.size().y, round.theta, Some(round.phi.length())),
            _ => return None,
        };
        Some(RoundMeasures { radius: radii.to, inner_radius: radii.from, height, theta: theta.length(), phi })
    }
}

/// The areas of a box's sides across x, y and z.
#[inline]
pub(crate) fn side_areas(size: DVec3) -> DVec3 {
    dvec3(size.y * size.z, size.z * size.x, size.x * size.y)
}

impl Form {
    #[inline]
    fn bounds_out_of(&self, frame: &Frame) -> Bounds {
        if let Form::Box { size, .. } = self {
            return Bounds::around(frame.origin, frame.axes.abs() * *size);
        }
        let Bounds { min, max } = self.bounds_turned(&frame.axes);
        Bounds { min: min + frame.origin, max: max + frame.origin }
    }

    fn bounds_turned(&self, axes: &DMat3) -> Bounds {
        let of_points = |points: &[DVec3]| Bounds::of_points(points.iter().map(|&point| *axes * point));
        match self {
            Form::Empty => Bounds::EMPTY,
            Form::Box { size, .. } | Form::Rect { size, .. } => Bounds::around(DVec3::ZERO, axes.abs() * *size),
            Form::Ramp { size, flat } => of_points(&ramp_corners(*size, *flat)),
            Form::Tetrahedron { size } => of_points(&tetrahedron_corners(*size)),
            Form::Cylindrical(round) => bounds_by_support(axes, round.support()),
            Form::Spherical(round) => bounds_by_support(axes, round.support()),
            Form::Prism(prism) => {
                let (base, shift) = (of_points(&prism.base.points), *axes * prism.extrusion);
                base.join(Bounds { min: base.min + shift, max: base.max + shift })
            }
            Form::Mesh(mesh) => of_points(&mesh.points),
        }
    }
}

/// `support` gives the largest dot product of a direction with a point of the shape.
fn bounds_by_support(axes: &DMat3, support: impl Fn(DVec3) -> f64) -> Bounds {
    let directions = [axes.row(0), axes.row(1), axes.row(2)];
    Bounds { min: directions.map(|direction| 0.0 - support(-direction)).into(), max: directions.map(&support).into() }
}
