//! Difference and intersection of solids. `None` means that the first is left as it is.

use std::ops::ControlFlow;

use super::stitch::stitch;
use super::{BooleanOp, manifold, union};
use crate::body::{Body, Patchwork, Place, Placed, Tile};
use crate::{Mesh, MeshKind, Result};

/// More cutters than this are united first, as taking them in turn would handle the growing result too often.
const MOST_CUTTERS_IN_TURN: usize = 16;
/// Where more tiles than this meet, Manifold is quicker than breaking them into fragments.
const MOST_TILES_TO_BREAK: usize = 400;

pub(super) fn subtract(first: &Placed, cutters: &[Placed], tolerance: f64) -> Result<Option<Mesh>> {
    if cutters.len() > MOST_CUTTERS_IN_TURN {
        let cutter = Body::new(union::unite(cutters, tolerance)?.compacted());
        return combine(first, &Placed::as_it_is(&cutter), BooleanOp::Subtract, tolerance);
    }
    let mut rest: Option<Mesh> = None;
    for cutter in cutters {
        rest = match rest {
            None => combine(first, cutter, BooleanOp::Subtract, tolerance)?,
            Some(mesh) if mesh.faces.is_empty() => return Ok(Some(mesh)),
            Some(mesh) => {
                let body = Body::new(mesh.compacted());
                combine(&Placed::as_it_is(&body), cutter, BooleanOp::Subtract, tolerance)?.or(Some(body.mesh))
            }
        };
    }
    Ok(rest)
}

pub(super) fn intersect(first: &Placed, operands: &[Placed], tolerance: f64) -> Result<Option<Mesh>> {
    let mut parts = Vec::new();
    for operand in operands {
        let Some(part) = combine(first, operand, BooleanOp::Intersect, tolerance)? else { return Ok(None) };
        parts.extend((!part.faces.is_empty()).then_some(part));
    }
    if parts.len() < 2 {
        return Ok(Some(parts.pop().unwrap_or_default()));
    }
    let bodies: Vec<_> = parts.into_iter().map(|part| Body::new(part.compacted())).collect();
    let united = union::unite(&bodies.iter().map(Placed::as_it_is).collect::<Vec<_>>(), tolerance)?;
    let united = Body::new(united.compacted());
    Ok((!Placed::as_it_is(&united).encloses(first, tolerance)).then_some(united.mesh))
}

fn combine(first: &Placed, second: &Placed, op: BooleanOp, tolerance: f64) -> Result<Option<Mesh>> {
    let subtracts = op == BooleanOp::Subtract;
    let (when_apart, when_within) = (|| (!subtracts).then(Mesh::default), || subtracts.then(Mesh::default));
    if second.can_clip(first) {
        let whole = Patchwork::of(first);
        return Ok(match whole.clip(&second.planes_across(first.bounds(), tolerance), tolerance) {
            None => when_apart(),
            Some(clip) if clip.is_whole => when_within(),
            Some(clip) => Some(if subtracts { clip.outside(whole) } else { clip.inside() }.into_mesh(MeshKind::Solid)),
        });
    }
    if !first.intersects(second, tolerance) {
        return Ok(when_apart());
    }
    if second.encloses(first, tolerance) {
        return Ok(when_within());
    }
    match by_fragments(first, second, subtracts, tolerance) {
        Some(mesh) => Ok(Some(mesh)),
        None => manifold::combine(&[*first, *second], op, tolerance).map(Some),
    }
}

/// `None` if the contact is too large, or the fragments do not close.
fn by_fragments(first: &Placed, second: &Placed, subtracts: bool, tolerance: f64) -> Option<Mesh> {
    let mut contact = first.tiles_near(second, tolerance).chain(second.tiles_near(first, tolerance));
    if contact.nth(MOST_TILES_TO_BREAK).is_some() {
        return None;
    }
    let _room = crate::memory::Work::Fragments.reserve(first.body.mesh.facet_count());
    let kept = if subtracts { [Place::Outside, Place::Against] } else { [Place::Inside, Place::Flush] };
    let mut surface = Patchwork::default();
    let mut add = |owner: &Placed, other: &Placed, tile: Tile, places: &[Place], reverses: bool| {
        let _ = other.body.fragments(tile, places, tolerance, |fragment| {
            let mut fragment = fragment.out_of(&other.frame);
            if reverses {
                fragment.corners.reverse();
                fragment.normal = -fragment.normal;
            }
            surface.add_tile(&fragment, owner.tags_of_face(fragment.face));
            ControlFlow::Continue(())
        });
    };
    first.tiles_beside(second).for_each(|tile| add(first, second, tile, &kept, false));
    second.tiles_near(first, tolerance).for_each(|tile| add(second, first, tile, &[Place::Inside], subtracts));
    Some(stitch(surface, MeshKind::Solid, tolerance)).filter(Mesh::is_closed)
}
