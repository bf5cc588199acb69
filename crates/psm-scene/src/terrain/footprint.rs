//! What a shape covers in plan, in parts that are easy to clip.

use glam::DVec2;
use psm_geometry::planar::{Polygon, ring_edges, signed_area, triangulate};
use psm_geometry::{Mesh, MeshKind, Shape, in_plan};

use super::facet::Facet;

/// What a shape covers in plan: an area, or failing that lines, or failing that points.
#[derive(Clone, Debug, Default)]
pub struct Footprint {
    pub(super) facets: Vec<Facet>,
    pub(super) lines: Vec<[DVec2; 2]>,
    pub(super) points: Vec<DVec2>,
}

impl Footprint {
    /// Of any shape. Its facets are at height zero.
    pub fn of(shape: &Shape, segments: u32) -> Footprint {
        let facets: Vec<_> = shape.plan_polygons(segments).iter().flat_map(level_facets).collect();
        if !facets.is_empty() {
            return Footprint { facets, ..Footprint::default() };
        }
        let mesh = shape.to_mesh(segments).out_of(&shape.frame);
        let points: Vec<_> = mesh.points.iter().map(|&point| in_plan(point)).collect();
        // An opening in a wall must not give the ground under it more weight.
        let rims = mesh.faces.iter().flat_map(|face| face.edges().take(face.outer.len()));
        let lines = rims.chain(mesh.lines.iter().copied()).map(|ends| ends.map(|end| points[end as usize]));
        let lines: Vec<_> = lines.filter(|[from, to]| from.distance(*to) > shape.tolerance()).collect();
        Footprint { points: if lines.is_empty() { points } else { Vec::new() }, lines, facets }
    }

    /// Of a sheet, with its own heights. `None` for anything else, and for one that is upright or folds over.
    pub fn of_sheet(shape: &Shape, segments: u32) -> Option<Footprint> {
        if shape.kind() != MeshKind::Sheet {
            return shape.is_empty().then(Footprint::default);
        }
        let mesh: Mesh = shape.to_mesh(segments).out_of(&shape.frame);
        let (mut facets, mut faces_up, mut faces_down) = (Vec::new(), false, false);
        for triangle in mesh.faces.iter().flat_map(|face| mesh.triangulate(face)) {
            let corners = triangle.map(|corner| mesh.point(corner));
            let plan = corners.map(in_plan);
            let perimeter: f64 = ring_edges(&plan).map(|[from, to]| from.distance(to)).sum();
            if signed_area(&plan).abs() > shape.tolerance() * perimeter {
                *(if signed_area(&plan) > 0.0 { &mut faces_up } else { &mut faces_down }) = true;
                facets.push(Facet::new(plan, corners.map(|corner| corner.y)));
            }
        }
        (faces_up != faces_down).then(|| Footprint { facets, ..Footprint::default() })
    }

    /// Any of its points. `None` for an empty shape.
    pub(super) fn start(&self) -> Option<DVec2> {
        let corners = self.facets.iter().flat_map(|facet| &facet.corners);
        corners.chain(self.lines.iter().flatten()).chain(&self.points).next().copied()
    }
}

fn level_facets(polygon: &Polygon) -> Vec<Facet> {
    let rings: Vec<_> = polygon.rings().map(<[DVec2]>::to_vec).collect();
    let points = rings.concat();
    let triangles = triangulate(&rings).into_iter().map(|corners| corners.map(|at| points[at as usize]));
    triangles.filter(|corners| signed_area(corners) > 0.0).map(|corners| Facet::new(corners, [0.0; 3])).collect()
}
