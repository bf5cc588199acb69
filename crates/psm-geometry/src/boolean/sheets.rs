//! Booleans on a sheet: with other sheets in its plane, and with solids, which take what lies in or on them.

use std::ops::ControlFlow;

use glam::{DVec2, DVec3};

use super::result::{emptied, finished, mixed_kinds};
use crate::body::{ConvexPolygon, Location, PatchSet, PlacedBody};
use crate::csg::stitch;
use crate::flat::{EdgeTags, Flat, in_plan};
use crate::planar::Arrangement;
use crate::prepared::PreparedShape;
use crate::spatial::AabbTree;
use crate::{BooleanOp, Bounds, Error, Frame, MeshKind, Result, Shape};

/// The part of the world in which operands matter. Level sheets combine in plan, at any height.
pub(super) fn reach(first: &PreparedShape) -> Bounds {
    let bounds = first.world_bounds().grown(first.tolerance);
    if first.shape.is_level_sheet() { at_any_height(bounds) } else { bounds }
}

pub(super) fn at_any_height(Bounds { min, max }: Bounds) -> Bounds {
    Bounds { min: min.with_y(f64::MIN), max: max.with_y(f64::MAX) }
}

pub(super) fn combine(first: &PreparedShape, mut operands: Vec<PreparedShape>, op: BooleanOp) -> Result<Option<Shape>> {
    let shape = first.shape;
    if op != BooleanOp::Union {
        let bounds = first.world_bounds().grown(first.tolerance);
        operands.retain(|other| other.world_bounds().overlaps(&bounds) || other.shape.is_level_sheet());
    } else if let Some(other) = operands.iter().find(|other| other.shape.kind() != MeshKind::Sheet) {
        return Err(mixed_kinds(shape, other.shape));
    }
    let of_kind = |kind: MeshKind| operands.iter().filter(move |other| other.shape.kind() == kind);
    let sheets: Vec<&Shape> = of_kind(MeshKind::Sheet).map(|other| other.shape).collect();
    let by_solids = with_solids(first, of_kind(MeshKind::Solid), op);
    match (op, by_solids) {
        (_, by_solids) if sheets.is_empty() => Ok(by_solids),
        (BooleanOp::Intersect, None) => Ok(None),
        (BooleanOp::Intersect, Some(part)) => shape.combine_sheets(&[&sheets[..], &[&part]].concat(), op),
        (_, None) => shape.combine_sheets(&sheets, op),
        (_, Some(rest)) if rest.is_empty() => Ok(Some(rest)),
        (_, Some(rest)) => Ok(rest.combine_sheets(&sheets, op)?.or(Some(rest))),
    }
}

fn with_solids<'a>(
    first: &PreparedShape,
    solids: impl Iterator<Item = &'a PreparedShape<'a>>,
    op: BooleanOp,
) -> Option<Shape> {
    let (shape, mut solids) = (first.shape, solids.peekable());
    if solids.peek().is_none() {
        return (op == BooleanOp::Intersect).then(|| emptied(shape));
    }
    let own = PlacedBody::in_place(first.body());
    let mut outside: Vec<_> = own.body.decomposition().polygons.iter().cloned().map(Some).collect();
    let mut index = AabbTree::new(outside.iter().flatten().map(ConvexPolygon::bounds));
    let (mut taken, mut tolerance) = (Vec::new(), first.tolerance);
    for solid in solids {
        tolerance = tolerance.max(solid.tolerance);
        let solid = solid.placed_in(&shape.frame);
        let into_solid = own.frame.relative_to(&solid.frame);
        let (mut near, mut left) = (index.take_overlapping(solid.bounds().grown(tolerance)), Vec::new());
        near.sort_unstable();
        for polygon in near.into_iter().filter_map(|at| outside[at].take()) {
            let within = [Location::Inside, Location::CoplanarSame, Location::CoplanarOpposite];
            for (locations, parts) in [(&[Location::Outside][..], &mut left), (&within[..], &mut taken)] {
                let _ = solid.body.fragments(polygon.out_of(&into_solid), locations, tolerance, |part| {
                    parts.push(part.out_of(&solid.frame));
                    ControlFlow::Continue(())
                });
            }
        }
        for part in left {
            index.insert(part.bounds(), outside.len());
            outside.push(Some(part));
        }
    }
    let outside: Vec<_> = outside.into_iter().flatten().collect();
    let (kept, lost) = if op == BooleanOp::Subtract { (outside, taken) } else { (taken, outside) };
    (!lost.is_empty()).then(|| {
        let mut surface = PatchSet::default();
        kept.iter().for_each(|polygon| surface.add_polygon(polygon, own.tags_of_face(polygon.face)));
        finished(first, stitch(surface, MeshKind::Sheet, tolerance), &shape.tags, tolerance)
    })
}

impl Shape {
    /// A boolean between sheets; `None` if it leaves this one as it is.
    /// Level sheets combine in plan, and others if they lie in one plane.
    fn combine_sheets(&self, others: &[&Shape], op: BooleanOp) -> Result<Option<Shape>> {
        let mut flat = Flat::of_sheet(self, "a boolean between sheets")?;
        let plane = Frame { origin: self.frame.to_world(flat.plane.origin), axes: self.frame.axes * flat.plane.axes };
        let mut tagged: Vec<_> = flat.edge_tags.edges().collect();
        let mut second = Vec::new();
        for other in others.iter().filter(|other| !other.is_empty()) {
            flat.tolerance = flat.tolerance.max(other.tolerance());
            let mut mesh = other.sheet_mesh("a boolean between sheets")?.out_of(&other.frame.relative_to(&plane));
            let is_in_plane = mesh.points.iter().all(|point| point.y.abs() <= flat.tolerance);
            if !(is_in_plane || self.is_level_sheet() && other.is_level_sheet()) {
                return Err(Error::new("sheets combine only if both are level, or if they lie in one plane")
                    .with_hint("extrude them first, or take their plans with plan()"));
            }
            mesh.turn_faces_towards(DVec3::Y);
            let points: Vec<DVec2> = mesh.points.iter().map(|&point| in_plan(point)).collect();
            second.extend(mesh.faces.iter().map(|face| face.polygon(|at| points[at as usize])));
            tagged.extend(mesh.tagged_edges(&points));
        }
        let cells = Arrangement::of_operands([&flat.outline()[..], &second], flat.tolerance);
        if cells.find(|winding| op.keeps(winding) != (winding.of(0) > 0)).is_none() {
            return Ok(None);
        }
        flat.edge_tags = EdgeTags::new(tagged, flat.tolerance);
        let mut result = cells.area(|winding| op.keeps(winding));
        flat.drop_collinear(&mut result);
        Ok(Some(flat.part(&result)))
    }
}
