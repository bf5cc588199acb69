//! What a shape is made of.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use crate::number::SMALLEST_LENGTH;
use crate::{Direction, Frame, Interval, Mesh, MeshKind, Tags, tolerance};

/// A solid, a sheet, edges or vertices, placed in the world. A copy shares its mesh.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// Centred on the middle of the form's bounding box; for a round form, on its axis.
    pub frame: Frame,
    /// Its geometry, in the coordinates of `frame`.
    pub form: Form,
    /// Tags that every face has, so that tagging keeps a primitive exact.
    pub tags: Tags,
}

/// Geometry in a shape's own coordinates.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// Nothing, as a boolean may leave.
    Empty,
    /// A cuboid about the origin.
    Box {
        /// Its whole extent along each axis.
        size: DVec3,
        /// The direction it was extruded in, which `inset` goes round; otherwise the top.
        grain: Direction,
    },
    /// A wedge with its full height at the back and none at the front.
    Ramp {
        /// That of its bounding box.
        size: DVec3,
        /// The depth of its level top, from the back; may be zero.
        flat: f64,
    },
    /// The corner of a box at left, bottom, back.
    Tetrahedron {
        /// That of its bounding box.
        size: DVec3,
    },
    /// Any cylinder, ring, cone or frustum.
    Cylindrical(Cylindrical),
    /// Any sphere or shell, or a part of one.
    Spherical(Spherical),
    /// A rectangular sheet about the origin.
    Rect {
        /// Zero along its normal.
        size: DVec3,
        /// The direction in which it faces.
        normal: Direction,
    },
    /// An extruded sheet that is no box.
    Prism(Arc<Prism>),
    /// Any other solid, sheet, edge or vertex. A `polygon` is a flat sheet of this form.
    Mesh(Arc<Mesh>),
}

impl Form {
    /// A ramp, or a box if its top is flat all the way.
    pub(crate) fn ramp(size: DVec3, flat: f64) -> Form {
        if size.z - flat < SMALLEST_LENGTH {
            Form::Box { size, grain: Direction::TOP }
        } else {
            Form::Ramp { size, flat: if flat < SMALLEST_LENGTH { 0.0 } else { flat } }
        }
    }
}

/// A trapezium turned about y: every cylinder, ring, cone and frustum, whole or as a sector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cylindrical {
    /// The inner and outer radius at the bottom.
    pub bottom: Interval,
    /// The same at the top.
    pub top: Interval,
    /// Along y, half of it on either side of the origin.
    pub height: f64,
    /// The angles that it spans, anticlockwise from x as seen from above.
    pub theta: Interval,
    /// Factors along x and z; one unless it was scaled out of round.
    pub stretch: DVec2,
}

/// A range of radius, phi and theta about the sphere's centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spherical {
    /// From the inner, which is zero unless it is a shell, to the outer.
    pub radius: Interval,
    /// The angles that it spans from the top down, within 0 to π.
    pub phi: Interval,
    /// The angles that it spans, anticlockwise from x as seen from above.
    pub theta: Interval,
    /// One unless it was scaled out of round.
    pub stretch: DVec3,
}

/// A flat sheet carried along its normal.
#[derive(Clone, Debug, PartialEq)]
pub struct Prism {
    /// The end it starts from, facing along `extrusion`. Sides take the tags of its edges.
    pub base: Mesh,
    /// From the base to the far end.
    pub extrusion: DVec3,
}

impl Shape {
    /// Nothing, at the world's origin.
    pub const EMPTY: Shape = Shape::new(Frame::WORLD, Form::Empty);
    /// A cube of 1 m about the world's origin.
    pub const UNIT_CUBE: Shape = Shape::cuboid(Frame::WORLD, DVec3::ONE);

    /// Untagged. The form must be centred as [`Shape::frame`] says; [`Shape::from_mesh`] sees to that for a mesh.
    pub const fn new(frame: Frame, form: Form) -> Shape {
        Shape { frame, form, tags: Tags::NONE }
    }

    /// A box about the origin of `frame`. The size is not checked.
    pub const fn cuboid(frame: Frame, size: DVec3) -> Shape {
        Shape::new(frame, Form::Box { size, grain: Direction::TOP })
    }

    /// A mesh given in the coordinates of `frame`, as a shape with those axes, centred on it.
    pub fn from_mesh(frame: Frame, mut mesh: Mesh) -> Shape {
        if mesh.points.is_empty() {
            return Shape::new(frame, Form::Empty);
        }
        mesh.claim_as_kept();
        let centre = mesh.bounds().centre();
        mesh.points.iter_mut().for_each(|point| *point -= centre);
        Shape::new(frame.moved_to(centre), Form::Mesh(Arc::new(mesh)))
    }

    /// A prism given in the coordinates of `frame`, as a shape with those axes, centred on it.
    pub(crate) fn from_prism(frame: Frame, mut prism: Prism) -> Shape {
        if prism.base.faces.is_empty() {
            return Shape::new(frame, Form::Empty);
        }
        prism.base.claim_as_kept();
        let centre = prism.base.bounds().centre() + prism.extrusion / 2.0;
        prism.base.points.iter_mut().for_each(|point| *point -= centre);
        Shape::new(frame.moved_to(centre), Form::Prism(Arc::new(prism)))
    }

    /// Whether it has no geometry at all. A sheet has no volume, but is not empty.
    #[inline]
    pub fn is_empty(&self) -> bool {
        matches!(self.form, Form::Empty)
    }

    /// Whether it is a solid, a sheet, edges or vertices. An empty shape counts as a solid.
    #[inline]
    pub fn kind(&self) -> MeshKind {
        match &self.form {
            Form::Rect { .. } => MeshKind::Sheet,
            Form::Mesh(mesh) => mesh.kind,
            _ => MeshKind::Solid,
        }
    }

    /// None for a primitive, and those of the base for a prism.
    #[inline]
    pub(crate) fn stored_point_count(&self) -> usize {
        match &self.form {
            Form::Mesh(mesh) => mesh.points.len(),
            Form::Prism(prism) => prism.base.points.len(),
            _ => 0,
        }
    }

    /// A mesh in the coordinates of `frame` as a shape with these tags, and those that all its faces have.
    pub(crate) fn tagged_mesh(frame: Frame, mut mesh: Mesh, tags: &Tags) -> Shape {
        let tags = tags.union(&mesh.take_common_tags());
        // Rounding must not give a flat thing a thickness.
        let bounds = mesh.bounds();
        let is_flat = bounds.size().cmple(DVec3::splat(tolerance(bounds.max.abs().max_element())));
        if mesh.kind != MeshKind::Solid && is_flat.any() {
            mesh.points.iter_mut().for_each(|point| *point = DVec3::select(is_flat, bounds.centre(), *point));
        }
        Shape { tags, ..Shape::from_mesh(frame, mesh) }
    }
}
