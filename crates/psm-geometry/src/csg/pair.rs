//! A boolean between two solids: by clipping, by fragments, or else by Manifold.

use std::ops::ControlFlow;

use super::manifold;
use super::routes::{Route, Routes};
use super::stitch::stitch;
use crate::body::{Body, Patchwork, Place, Placed, Tile};
use crate::memory::Algorithm;
use crate::{BooleanOp, Mesh, MeshKind, Result};

/// Where more tiles than this meet, Manifold is quicker than breaking them into fragments.
const MOST_TILES_TO_BREAK: usize = 400;

#[derive(Clone, Copy)]
pub(crate) struct Solver {
    pub tolerance: f64,
    pub routes: Routes,
    /// A thread that waits for others takes on new work meanwhile, which it must not do while it holds a lock.
    pub may_use_threads: bool,
}

impl Solver {
    pub(super) fn combine(&self, first: &Placed, second: &Placed, op: BooleanOp) -> Result<Option<Mesh>> {
        let (subtracts, tolerance) = (op == BooleanOp::Subtract, self.tolerance);
        let (when_apart, when_within) = (|| (!subtracts).then(Mesh::default), || subtracts.then(Mesh::default));
        if second.body.is_convex() && self.routes.choose(Route::Clipping, || second.can_clip(first)) {
            let whole = first.patches();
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

    pub(super) fn encloses(&self, outer: &Placed, inner: &Placed) -> bool {
        self.routes != Routes::ManifoldAlone && outer.encloses(inner, self.tolerance)
    }

    pub(super) fn subtract_in_turn(&self, first: &Placed, cutters: &[Placed]) -> Result<Option<Mesh>> {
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
}

/// `None` if the fragments do not close.
fn by_fragments(first: &Placed, second: &Placed, subtracts: bool, tolerance: f64) -> Option<Mesh> {
    let _room = Algorithm::Fragments.reserve(first.body.mesh.facet_count());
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
