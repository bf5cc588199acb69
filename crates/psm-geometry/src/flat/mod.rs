//! A flat sheet, or the base of a prism, as polygons in its own plane; and the way back to shapes.

mod build;
mod edge_tags;
mod sources;

use std::collections::BTreeMap;

use glam::{DMat3, DVec2, DVec3, dvec2, dvec3};

use crate::planar::{Arrangement, Polygon, drop_collinear, is_convex};
use crate::{Error, Form, Frame, Mesh, MeshKind, Result, Shape, Tags};
pub(crate) use build::sheet_of;
pub(crate) use edge_tags::EdgeTags;
use sources::Sources;

/// East and north.
#[inline]
pub fn in_plan(point: DVec3) -> DVec2 {
    dvec2(point.x, 0.0 - point.z)
}

/// The point of the world over a plan point.
#[inline]
pub fn at_height(point: DVec2, height: f64) -> DVec3 {
    dvec3(point.x, height, 0.0 - point.y)
}

/// Axes with y along a unit normal and x level; the same as before if the normal is y.
pub(crate) fn axes_about(normal: DVec3) -> DMat3 {
    let level = DVec3::Y.cross(normal);
    let across = if level.length() < 1e-6 { DVec3::X.reject_from_normalized(normal) } else { level }.normalize();
    DMat3::from_cols(across, normal, across.cross(normal))
}

pub(crate) struct Flat {
    /// That of the shape.
    pub frame: Frame,
    /// In the shape's coordinates, with y along the normal. Polygons are in this frame's plan.
    pub plane: Frame,
    /// Zero for a sheet.
    pub thickness: f64,
    pub tolerance: f64,
    /// Those that the whole shape has.
    pub tags: Tags,
    /// Along the rim, these include the tags of the face.
    pub edge_tags: EdgeTags,
    faces: Vec<Polygon>,
    /// The faces that have further tags.
    tagged_faces: BTreeMap<Tags, Vec<Polygon>>,
    sources: Option<Sources>,
}

impl Flat {
    /// `operation` is named in the refusal of anything else.
    pub fn of_sheet(shape: &Shape, operation: &str) -> Result<Flat> {
        let (mesh, normal) = shape.flat_sheet_mesh(operation)?;
        Ok(Flat::new(shape, mesh, normal, 0.0))
    }

    /// `None` unless this solid is a box or a prism, or a mesh in the shape of one.
    pub fn of_solid(shape: &Shape) -> Option<Flat> {
        let mut solid = shape.clone();
        if let Form::Mesh(mesh) = &shape.form {
            let mesh = Mesh { origins: Default::default(), ..Mesh::clone(mesh) };
            solid = Shape { form: Form::Mesh(mesh.into()), ..solid }.simplest();
        }
        let prism = solid.as_prism()?;
        Some(Flat::new(&solid, prism.base, prism.extrusion.normalize(), prism.extrusion.length()))
    }

    /// `operation` is named in the refusal of anything else.
    pub fn of_sheet_or_prism(shape: &Shape, operation: &str) -> Result<Flat> {
        if shape.kind() != MeshKind::Solid {
            return Flat::of_sheet(shape, operation);
        }
        Flat::of_solid(shape).ok_or_else(|| {
            let found = shape.type_name();
            Error::new(format!("{operation} needs a flat sheet, a box or a prism, but this is a {found}"))
                .with_hint("divide the sheet first, and shape its pieces afterwards")
        })
    }

    /// Faces that look against `normal` are turned over.
    pub fn new(shape: &Shape, mut mesh: Mesh, normal: DVec3, thickness: f64) -> Flat {
        let tags = shape.tags.union(&mesh.take_common_tags());
        mesh.turn_faces_towards(normal);
        let plane = Frame { origin: normal * normal.dot(mesh.points[0]), axes: axes_about(normal) };
        let points: Vec<DVec2> = mesh.points.iter().map(|&point| in_plan(plane.to_local(point))).collect();
        let faces: Vec<Polygon> = mesh.faces.iter().map(|face| face.polygon(|at| points[at as usize])).collect();
        let mut tagged_faces = BTreeMap::<Tags, Vec<Polygon>>::new();
        for (face, polygon) in mesh.faces.iter().zip(&faces).filter(|(face, _)| !face.tags.is_empty()) {
            tagged_faces.entry(face.tags.clone()).or_default().push(polygon.clone());
        }
        let tolerance = shape.tolerance();
        let edge_tags = EdgeTags::new(mesh.tagged_edges(&points), tolerance);
        let sources = Sources::new(mesh, points, tolerance);
        Flat { frame: shape.frame, plane, thickness, tolerance, tags, edge_tags, faces, tagged_faces, sources }
    }

    pub fn normal(&self) -> DVec3 {
        self.plane.axes.y_axis
    }

    /// In the shape's coordinates.
    pub fn unproject(&self, point: DVec2, height: f64) -> DVec3 {
        self.plane.to_world(at_height(point, height))
    }

    /// Its faces, joined, with all the points of their rim.
    pub fn outline(&self) -> Vec<Polygon> {
        match &self.faces[..] {
            [only] if only.holes.is_empty() && is_convex(&only.outer) => self.faces.clone(),
            faces => Arrangement::of_operands([faces], self.tolerance).area(|winding| winding.of(0) > 0),
        }
    }

    /// Its outline with one edge for each side: a straight run that has the same tags all along.
    pub fn sides(&self) -> Vec<Polygon> {
        let mut outline = self.outline();
        self.drop_collinear(&mut outline);
        outline
    }

    pub fn drop_collinear(&self, polygons: &mut [Polygon]) {
        drop_collinear(polygons, self.tolerance, |corner| {
            self.edge_tags.change_at(corner) || self.needs_vertex(corner[1])
        });
    }

    /// Whether a vertex lies here that has tags, or that an open edit knows.
    pub fn needs_vertex(&self, point: DVec2) -> bool {
        self.sources.as_ref().is_some_and(|sources| sources.needs(point))
    }
}

impl Shape {
    /// `operation` is named in the refusal of anything but a sheet.
    pub(crate) fn sheet_mesh(&self, operation: &str) -> Result<Mesh> {
        let (found, hint) = match self.kind() {
            MeshKind::Sheet => return Ok(self.bare_mesh(0).into_owned()),
            MeshKind::Solid => (
                format!("a solid {}", self.type_name()),
                "take one of its faces with comp(\"f\") { top: … }, or start from I(\"rect\", …)",
            ),
            MeshKind::Edges | MeshKind::Vertices => {
                ("an edge or a vertex".to_string(), "put a sheet there first, with I(\"rect\", …)")
            }
        };
        Err(Error::new(format!("{operation} needs a flat sheet, but this is {found}")).with_hint(hint))
    }

    /// With its normal.
    pub(crate) fn flat_sheet_mesh(&self, operation: &str) -> Result<(Mesh, DVec3)> {
        let mesh = self.sheet_mesh(operation)?;
        let normal = mesh.flat_normal(self.tolerance()).ok_or_else(|| {
            Error::new(format!("{operation} needs a flat sheet, but this one is bent or has no area"))
                .with_hint("take its faces one by one, with comp(\"f\") { all: … }")
        })?;
        Ok((mesh, normal))
    }
}
