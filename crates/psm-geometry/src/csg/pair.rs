//! A boolean between two solids: by clipping, by fragments, or else by Manifold.

use std::ops::ControlFlow;

use super::manifold;
use super::routes::{Route, Routes};
use super::stitch::stitch;
use crate::body::{Body, ConvexPolygon, Location, PatchSet, PlacedBody};
use crate::memory::Algorithm;
use crate::{BooleanOp, Mesh, MeshKind, Result};

/// Where more polygons than this meet, Manifold is quicker than breaking them into fragments.
const MAX_POLYGONS_TO_FRAGMENT: usize = 400;

/// The settings of one boolean. `solve` is the way in.
#[derive(Clone, Copy)]
pub(crate) struct Solver {
    pub tolerance: f64,
    pub routes: Routes,
    /// A thread that waits for others takes on new work meanwhile, which it must not do while it holds a lock.
    pub may_use_threads: bool,
}

impl Solver {
    /// A subtraction or an intersection.
    pub(super) fn combine(&self, first: &PlacedBody, second: &PlacedBody, op: BooleanOp) -> Result<Option<Mesh>> {
        let (subtracts, tolerance) = (op == BooleanOp::Subtract, self.tolerance);
        let (when_apart, when_within) = (|| (!subtracts).then(Mesh::default), || subtracts.then(Mesh::default));
        if second.body.is_convex() && self.routes.choose(Route::Clipping, || second.can_clip(first)) {
            let whole = first.patches();
            match whole.clip(&second.planes_across(first.bounds(), tolerance), tolerance) {
                None => return Ok(when_apart()),
                Some(clip) if clip.is_whole => return Ok(when_within()),
                Some(clip) if clip.is_ambiguous => {}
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
            let mut contact = first.polygons_near(second, tolerance).chain(second.polygons_near(first, tolerance));
            contact.nth(MAX_POLYGONS_TO_FRAGMENT).is_none()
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

    pub(super) fn encloses(&self, outer: &PlacedBody, inner: &PlacedBody) -> bool {
        self.routes != Routes::ManifoldAlone && outer.encloses(inner, self.tolerance)
    }

    pub(super) fn subtract_in_turn(&self, first: &PlacedBody, cutters: &[PlacedBody]) -> Result<Option<Mesh>> {
        let mut rest: Option<Mesh> = None;
        for cutter in cutters {
            rest = match rest {
                None => self.combine(first, cutter, BooleanOp::Subtract)?,
                Some(mesh) if mesh.faces.is_empty() => return Ok(Some(mesh)),
                Some(mesh) => {
                    let body = Body::new(mesh.compacted());
                    self.combine(&PlacedBody::in_place(&body), cutter, BooleanOp::Subtract)?.or(Some(body.mesh))
                }
            };
        }
        Ok(rest)
    }
}

/// `None` if the fragments do not close.
fn by_fragments(first: &PlacedBody, second: &PlacedBody, subtracts: bool, tolerance: f64) -> Option<Mesh> {
    let _room = Algorithm::Fragments.reserve(first.body.mesh.facet_count());
    let kept = if subtracts {
        [Location::Outside, Location::CoplanarOpposite]
    } else {
        [Location::Inside, Location::CoplanarSame]
    };
    let mut surface = PatchSet::default();
    let mut add =
        |owner: &PlacedBody, other: &PlacedBody, polygon: ConvexPolygon, locations: &[Location], reverses: bool| {
            let _ = other.body.fragments(polygon, locations, tolerance, |fragment| {
                let mut fragment = fragment.out_of(&other.frame);
                if reverses {
                    fragment.corners.reverse();
                    fragment.normal = -fragment.normal;
                }
                surface.add_polygon(&fragment, owner.tags_of_face(fragment.face));
                ControlFlow::Continue(())
            });
        };
    first.polygons_in_frame_of(second).for_each(|polygon| add(first, second, polygon, &kept, false));
    second
        .polygons_near(first, tolerance)
        .for_each(|polygon| add(second, first, polygon, &[Location::Inside], subtracts));
    Some(stitch(surface, MeshKind::Solid, tolerance)).filter(Mesh::is_closed)
}
