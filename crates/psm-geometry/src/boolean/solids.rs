//! Booleans between solids in one frame. `None` means that the first is left as it is.

use std::ops::ControlFlow;

use super::stitch::stitch;
use super::{BooleanOp, Route, Routes, manifold};
use crate::body::{Body, Patchwork, Place, Placed, Tile};
use crate::{Mesh, MeshKind, Result};

/// More cutters than this are united first, as taking them in turn would handle the growing result too often.
const MOST_CUTTERS_IN_TURN: usize = 16;
/// Where more tiles than this meet, Manifold is quicker than breaking them into fragments.
const MOST_TILES_TO_BREAK: usize = 400;

#[derive(Clone, Copy)]
pub(super) struct Solver {
    pub tolerance: f64,
    pub routes: Routes,
    /// A thread that waits for others takes on new work meanwhile, which it must not do while it holds a lock.
    pub may_use_threads: bool,
}

impl Solver {
    /// The first solid with all the operands together.
    pub fn solve(&self, first: &Placed, operands: &[Placed], op: BooleanOp) -> Result<Option<Mesh>> {
        match self.by_neighbourhoods(first, operands, op) {
            Some(result) => Ok(result),
            None => self.solve_whole(first, operands, op),
        }
    }

    pub fn solve_whole(&self, first: &Placed, operands: &[Placed], op: BooleanOp) -> Result<Option<Mesh>> {
        match op {
            BooleanOp::Subtract => self.subtract(first, operands),
            BooleanOp::Intersect => self.intersect(first, operands),
            BooleanOp::Union if operands.iter().all(|operand| self.encloses(first, operand)) => Ok(None),
            BooleanOp::Union => self.unite(&[&[*first], operands].concat()).map(Some),
        }
    }

    pub fn subtract(&self, first: &Placed, cutters: &[Placed]) -> Result<Option<Mesh>> {
        if cutters.len() > MOST_CUTTERS_IN_TURN {
            let cutter = Body::new(self.unite(cutters)?.compacted());
            return self.combine(first, &Placed::as_it_is(&cutter), BooleanOp::Subtract);
        }
        let mut rest: Option<Mesh> = None;
        for cutter in cutters {
            rest = match rest {
                None => self.combine(first, cutter, BooleanOp::Subtract)?,
                Some(mesh) if mesh.faces.is_empty() => return Ok(Some(mesh)),
                Some(mesh) => {
                    let body = Body::new(mesh.compacted());
                    self.combine(&Placed::as_it_is(&body), cutter, BooleanOp::Subtract)?.or(Some(body.mesh))
                }
            };
        }
        Ok(rest)
    }

    fn intersect(&self, first: &Placed, operands: &[Placed]) -> Result<Option<Mesh>> {
        let mut parts = Vec::new();
        for operand in operands {
            let Some(part) = self.combine(first, operand, BooleanOp::Intersect)? else { return Ok(None) };
            parts.extend((!part.faces.is_empty()).then_some(part));
        }
        if parts.len() < 2 {
            return Ok(Some(parts.pop().unwrap_or_default()));
        }
        let bodies: Vec<_> = parts.into_iter().map(|part| Body::new(part.compacted())).collect();
        let united = self.unite(&bodies.iter().map(Placed::as_it_is).collect::<Vec<_>>())?;
        let united = Body::new(united.compacted());
        Ok((!self.encloses(&Placed::as_it_is(&united), first)).then_some(united.mesh))
    }

    fn encloses(&self, outer: &Placed, inner: &Placed) -> bool {
        self.routes != Routes::ManifoldAlone && outer.encloses(inner, self.tolerance)
    }

    fn combine(&self, first: &Placed, second: &Placed, op: BooleanOp) -> Result<Option<Mesh>> {
        let (subtracts, tolerance) = (op == BooleanOp::Subtract, self.tolerance);
        let (when_apart, when_within) = (|| (!subtracts).then(Mesh::default), || subtracts.then(Mesh::default));
        if second.body.is_convex() && self.routes.choose(Route::Clipping, || second.can_clip(first)) {
            let whole = Patchwork::of(first);
            match whole.clip(&second.planes_across(first.bounds(), tolerance), tolerance) {
                None => return Ok(when_apart()),
                Some(clip) if clip.is_whole => return Ok(when_within()),
                Some(clip) if clip.is_doubtful => {}
                Some(clip) => {
                    let kept = if subtracts { clip.outside(whole) } else { clip.inside() };
                    return Ok(Some(kept.into_mesh(MeshKind::Solid)));
                }
            }
        }
        // These two tests are not there for speed: they keep a round shape exact if nothing happens to it.
        if self.routes != Routes::ManifoldAlone && !first.intersects(second, tolerance) {
            return Ok(when_apart());
        }
        if self.encloses(second, first) {
            return Ok(when_within());
        }
        let is_small = || {
            let mut contact = first.tiles_near(second, tolerance).chain(second.tiles_near(first, tolerance));
            contact.nth(MOST_TILES_TO_BREAK).is_none()
        };
        match self
            .routes
            .choose(Route::Fragments, is_small)
            .then(|| by_fragments(first, second, subtracts, tolerance))
            .flatten()
        {
            Some(mesh) => Ok(Some(mesh)),
            None => manifold::combine(&[*first, *second], op, tolerance).map(Some),
        }
    }
}

/// `None` if the fragments do not close.
fn by_fragments(first: &Placed, second: &Placed, subtracts: bool, tolerance: f64) -> Option<Mesh> {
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
