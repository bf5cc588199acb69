//! Shapes as flat figures. A section is drawn as the plan of a model that is turned to face upward.

use std::f64::consts::TAU;

use glam::{DMat3, DVec2, DVec3, dvec2};
use psm_geometry::planar::{Polygon, overlay};
use psm_geometry::{Axis, BooleanOp, Division, DivisionAxis, Face, Frame, Mesh, MeshKind, Shape, Size};
use psm_import::Result;
use rustc_hash::FxHashMap;

use crate::spec::{Cut, ExportSpec};

/// Metres; figures this near in height do not hide each other.
pub const FLUSH: f64 = 1e-6;

#[derive(Clone, Default)]
pub struct Figure {
    pub polygons: Vec<Polygon>,
    pub lines: Vec<[DVec2; 2]>,
    /// Of its point that is nearest to the viewer.
    pub height: f64,
    /// If it is one flat face: where that point is, and how the height rises from there.
    pub slope: Option<[DVec2; 2]>,
    pub is_cut: bool,
}

impl Figure {
    /// One surface from its flat faces.
    pub fn joining(mut facets: Vec<Figure>) -> Figure {
        if facets.len() == 1 {
            return facets.remove(0);
        }
        let height = facets.iter().map(|facet| facet.height).fold(f64::NEG_INFINITY, f64::max);
        let polygons = united(facets.into_iter().flat_map(|facet| facet.polygons).collect());
        Figure { polygons, height, ..Figure::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.polygons.is_empty() && self.lines.is_empty()
    }

    /// The height of its plane, also beyond its edges.
    pub fn plane_height(&self, point: DVec2) -> f64 {
        self.height + self.slope.map_or(0.0, |[peak, rise]| (point - peak).dot(rise))
    }

    /// Its height in micrometres, for sorting.
    pub fn level(&self) -> i64 {
        (self.height * 1e6).round() as i64
    }

    pub fn points(&self) -> impl Iterator<Item = &DVec2> {
        self.polygons.iter().flat_map(|polygon| &polygon.outer).chain(self.lines.iter().flatten())
    }
}

/// East and north.
pub fn plan_point(point: DVec3) -> DVec2 {
    dvec2(point.x, -point.z)
}

/// Whether the drawing looks down on the model.
pub fn is_plan(export: &ExportSpec) -> bool {
    export.cut.is_none_or(|cut| cut.axis == Axis::Y)
}

/// What the cut leaves of a shape, turned so that the viewer is above it.
pub struct ClippedShape {
    pub shape: Shape,
    /// The height of the cut, if it meets the shape.
    cut_at: Option<f64>,
    segments: u32,
}

impl ClippedShape {
    pub fn of(mut shape: Shape, export: &ExportSpec) -> Result<Option<ClippedShape>> {
        let segments = export.segments;
        let Some(Cut { axis, position }) = export.cut else {
            return Ok(Some(ClippedShape { shape, cut_at: None, segments }));
        };
        let axes = match axis {
            Axis::X => DMat3::from_cols(DVec3::NEG_Z, DVec3::X, DVec3::NEG_Y),
            Axis::Y => DMat3::IDENTITY,
            Axis::Z => DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y),
        };
        shape.frame = shape.frame.relative_to(&Frame { origin: DVec3::ZERO, axes });
        let (bounds, tolerance) = (shape.world_bounds(), shape.tolerance());
        if bounds.max.y <= position + tolerance {
            let cut_at = (bounds.max.y >= position - tolerance).then_some(position);
            return Ok(Some(ClippedShape { shape, cut_at, segments }));
        }
        if bounds.min.y >= position - tolerance || matches!(shape.kind(), MeshKind::Edges | MeshKind::Vertices) {
            return Ok(None);
        }
        let mesh = shape.to_mesh(segments).out_of(&shape.frame);
        let kept = position - mesh.bounds().min.y;
        if kept <= tolerance {
            return Ok(None);
        }
        let faceted = Shape::from_mesh(Frame::WORLD, mesh);
        let division = Division::split(&faceted, DivisionAxis::Straight(Axis::Y), &[Size::Fixed(kept)])?;
        let lower = division.pieces(segments)?.next();
        Ok(lower.map(|piece| ClippedShape { shape: piece.shape, cut_at: Some(position), segments }))
    }

    /// All that it covers.
    pub fn outline(&self) -> Figure {
        let polygons = self.shape.plan_polygons(self.segments);
        let lines = if polygons.is_empty() { plan_lines(&self.mesh()) } else { Vec::new() };
        Figure { polygons, lines, ..Figure::default() }
    }

    /// Where the plane of the cut meets it: an area of a solid, a line of a sheet.
    pub fn section(&self) -> Option<Figure> {
        let height = self.cut_at?;
        let mesh = self.mesh();
        let tolerance = 4.0 * self.shape.tolerance();
        let is_on_plane = |&index: &u32| (mesh.point(index).y - height).abs() <= tolerance;
        let on_plane = mesh.faces.iter().filter(|face| face.outer.iter().all(is_on_plane));
        let polygons = united(on_plane.filter_map(|face| front_facing_polygon(&mesh, face)).collect());
        let edges = mesh.faces.iter().flat_map(Face::edges).filter(|edge| edge.iter().all(is_on_plane));
        let edges = edges.filter(|_| polygons.is_empty() && mesh.kind == MeshKind::Sheet);
        let lines = edges.map(|edge| edge.map(|index| plan_point(mesh.point(index)))).collect();
        let is_cut = polygons.is_empty() || mesh.kind == MeshKind::Solid;
        Some(Figure { polygons, lines, height: height + tolerance, slope: None, is_cut })
            .filter(|figure| !figure.is_empty())
    }

    /// The section, and a figure for each smooth surface that faces the viewer, so that ridges show and facets do not.
    pub fn surfaces(&self) -> Vec<Figure> {
        self.facets().into_iter().map(Figure::joining).filter(|figure| !figure.is_empty()).collect()
    }

    /// The same surfaces, each as its flat faces.
    pub fn facets(&self) -> Vec<Vec<Figure>> {
        let mesh = self.mesh();
        let section = self.section();
        let _room = psm_geometry::memory::Work::DrawnSurfaces.reserve(mesh.faces.len());
        let cut_height = section.as_ref().map_or(f64::INFINITY, |cut| cut.height - 8.0 * self.shape.tolerance());
        let is_beyond = |face: &&Face| face.outer.iter().any(|&index| mesh.point(index).y < cut_height);
        let faces =
            mesh.faces.iter().filter(is_beyond).filter_map(|face| Some((face, front_facing_polygon(&mesh, face)?)));
        let (faces, mut polygons): (Vec<_>, Vec<_>) = faces.unzip();
        let mut facet = |at: usize| {
            let corners = faces[at].outer.iter().map(|&index| mesh.point(index));
            let peak = corners.max_by(|a, b| a.y.total_cmp(&b.y)).unwrap_or_default();
            let normal = mesh.area_vector(faces[at]);
            let slope = Some([plan_point(peak), -plan_point(normal) / normal.y]);
            Figure { polygons: vec![std::mem::take(&mut polygons[at])], height: peak.y, slope, ..Figure::default() }
        };
        let groups = smooth_groups(&mesh, &faces, self.segments).into_iter();
        let mut surfaces: Vec<Vec<_>> = groups.map(|members| members.into_iter().map(&mut facet).collect()).collect();
        if surfaces.is_empty() && section.is_none() {
            let edges = Figure { lines: plan_lines(&mesh), height: mesh.bounds().max.y, ..Figure::default() };
            surfaces.extend((!edges.is_empty()).then(|| vec![edges]));
        }
        surfaces.extend(section.map(|section| vec![section]));
        surfaces
    }

    fn mesh(&self) -> Mesh {
        self.shape.to_mesh(self.segments).out_of(&self.shape.frame)
    }
}

/// Edges, and faces that stand upright, each as one line.
pub fn plan_lines(mesh: &Mesh) -> Vec<[DVec2; 2]> {
    let in_plan = |index: u32| plan_point(mesh.point(index));
    let widest = |face: &Face| {
        let along = plan_point(mesh.area_vector(face)).perp();
        let order = |a: &DVec2, b: &DVec2| a.dot(along).total_cmp(&b.dot(along));
        let corners = face.outer.iter().copied().map(in_plan);
        Some([corners.clone().min_by(order)?, corners.max_by(order)?])
    };
    let lines = mesh.lines.iter().map(|line| line.map(in_plan)).chain(mesh.faces.iter().filter_map(widest));
    lines.filter(|[from, to]| from.distance(*to) > 1e-7).collect()
}

/// A sheet is seen from both sides.
fn front_facing_polygon(mesh: &Mesh, face: &Face) -> Option<Polygon> {
    let rise = mesh.area_vector(face).normalize_or_zero().y;
    if rise.abs() < 1e-7 || (rise < 0.0 && mesh.kind == MeshKind::Solid) {
        return None;
    }
    let mut rings = face.rings().map(|ring| {
        let points = ring.iter().map(|&index| plan_point(mesh.point(index)));
        if rise > 0.0 { points.collect() } else { points.rev().collect() }
    });
    Some(Polygon { outer: rings.next()?, holes: rings.collect() })
}

fn united(polygons: Vec<Polygon>) -> Vec<Polygon> {
    if polygons.len() > 1 { overlay(&polygons, &[], BooleanOp::Union) } else { polygons }
}

/// The positions of faces that are joined at angles no sharper than those between facets.
fn smooth_groups(mesh: &Mesh, faces: &[&Face], segments: u32) -> Vec<Vec<usize>> {
    if faces.len() == 1 {
        return vec![vec![0]];
    }
    let least_cosine = libm::cos((1.5 * TAU / f64::from(segments)).min(0.45));
    let normals: Vec<_> = faces.iter().map(|face| mesh.area_vector(face).normalize_or_zero()).collect();
    let owners: FxHashMap<_, _> =
        faces.iter().enumerate().flat_map(|(at, face)| face.edges().map(move |edge| (edge, at))).collect();
    let mut is_taken = vec![false; faces.len()];
    let mut groups = Vec::new();
    for first in 0..faces.len() {
        let (mut group, mut waiting) = (Vec::new(), vec![first]);
        while let Some(at) = waiting.pop() {
            if !std::mem::replace(&mut is_taken[at], true) {
                group.push(at);
                let neighbours = faces[at].edges().filter_map(|[from, to]| owners.get(&[to, from]));
                waiting.extend(neighbours.filter(|&&other| normals[other].dot(normals[at]) >= least_cosine));
            }
        }
        groups.extend((!group.is_empty()).then_some(group));
    }
    groups
}
