//! Booleans on a solid. Operands that bounding boxes cannot decide go to the solver.

use rustc_hash::FxHashMap;

use super::result::{emptied, finished_solid, mixed_kinds, unchanged};
use crate::body::PlacedBody;
use crate::csg::Solver;
use crate::prepared::{Containment, PreparedShape};
use crate::{BooleanOp, MeshKind, Result, Route, Routes, Shape, Tags};

pub(super) fn combine<'a>(
    first: &PreparedShape,
    operands: impl Iterator<Item = PreparedShape<'a>>,
    op: BooleanOp,
    routes: Routes,
) -> Result<Option<Shape>> {
    let shape = first.shape;
    let (mut unsettled, mut tolerance) = (Vec::new(), first.tolerance);
    let mut by_centre = FxHashMap::default();
    let settles = op != BooleanOp::Union && routes.allow(Route::Bounds);
    for operand in operands {
        if operand.shape.kind() != MeshKind::Solid {
            // What has no volume takes none away.
            if op == BooleanOp::Subtract {
                continue;
            }
            return Err(mixed_kinds(shape, operand.shape));
        }
        match if settles { first.classify(&operand) } else { Containment::Unknown } {
            Containment::Disjoint => {}
            Containment::Within if op == BooleanOp::Subtract => return Ok(Some(emptied(shape))),
            Containment::Within => return Ok(unchanged(first, op)),
            // Copies of one operand are the worst case for Manifold, and change nothing.
            Containment::Unknown
                if by_centre.insert(operand.shape.frame.origin.to_array().map(f64::to_bits), operand.shape)
                    == Some(operand.shape) => {}
            Containment::Unknown => {
                tolerance = tolerance.max(operand.tolerance);
                unsettled.push(operand.placed_in(&shape.frame));
            }
        }
    }
    if unsettled.is_empty() {
        return Ok(if op == BooleanOp::Intersect { Some(emptied(shape)) } else { unchanged(first, op) });
    }
    // The faces that a union adds do not take the first shape's tags.
    let untagged = Tags::NONE;
    let (own_tags, common_tags) =
        if op == BooleanOp::Union { (&shape.tags, &untagged) } else { (&untagged, &shape.tags) };
    let own = PlacedBody { tags: own_tags, ..PlacedBody::in_place(first.body()) };
    match (Solver { tolerance, routes, may_use_threads: true }).solve(&own, &unsettled, op)? {
        Some(mesh) => finished_solid(first, mesh, common_tags, tolerance).map(Some),
        None => Ok(unchanged(first, op)),
    }
}
