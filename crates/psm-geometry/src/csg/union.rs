//! The union of any number of solids.
//!
//! Each gives up what it shares with those before it. They then merely touch, and one stitching joins them all.

use rayon::prelude::*;

use super::manifold;
use super::pair::Solver;
use super::routes::Route;
use super::stitch::stitch;
use crate::body::{PatchSet, PlacedBody};
use crate::memory::Algorithm;
use crate::spatial::AabbTree;
use crate::{BooleanOp, Mesh, MeshKind, Result};

/// Where more solids than this overlap, or two with more faces than this, Manifold is quicker.
const MAX_OVERLAPS: usize = 12;
const MAX_FACES: usize = 128;

impl Solver {
    pub(super) fn unite(&self, parts: &[PlacedBody]) -> Result<Mesh> {
        drop(Algorithm::Stitching.reserve(parts.iter().map(|part| part.body.mesh.facet_count()).sum()));
        match self.by_stitching(parts)? {
            Some(mesh) => Ok(mesh),
            None => manifold::combine(parts, BooleanOp::Union, self.tolerance),
        }
    }

    fn by_stitching(&self, parts: &[PlacedBody]) -> Result<Option<Mesh>> {
        let overlaps = self.routes.allow(Route::Stitching).then(|| self.earlier_overlaps(parts));
        let Some(overlaps) = overlaps.flatten() else { return Ok(None) };
        let remainder_of = |at: usize| -> Result<PatchSet> {
            Ok(match self.subtract_in_turn(&parts[at], &overlaps[at])? {
                Some(rest) => PatchSet::of_mesh(&rest.compacted()),
                None => parts[at].patches(),
            })
        };
        let mut surface = PatchSet::default();
        for remainder in self.map_range::<_, Vec<_>>(parts.len(), remainder_of) {
            surface.add(remainder?);
        }
        Ok(Some(stitch(surface, MeshKind::Solid, self.tolerance)).filter(Mesh::is_closed))
    }

    /// For each part, those that share volume with it and come before it: the first part, then the larger ones.
    fn earlier_overlaps<'a>(&self, parts: &[PlacedBody<'a>]) -> Option<Vec<Vec<PlacedBody<'a>>>> {
        let (index, tolerance) = (AabbTree::new(parts.iter().map(PlacedBody::bounds)), self.tolerance);
        let rank = |at: usize| (at != 0, -parts[at].body.bounds.size().element_product(), at);
        let is_large = |part: &PlacedBody| part.body.normals.len() > MAX_FACES;
        self.map_range(parts.len(), |at| {
            let part = &parts[at];
            let mut earlier: Vec<usize> = (index.overlapping(part.bounds().grown(-tolerance / 2.0)))
                .filter(|&other| rank(other) < rank(at) && part.intersects(&parts[other], tolerance))
                .take(MAX_OVERLAPS + 1)
                .collect();
            earlier.sort_unstable();
            let earlier: Vec<_> = earlier.into_iter().map(|other| parts[other]).collect();
            let is_quicker = || !(is_large(part) && earlier.iter().any(is_large));
            (earlier.len() <= MAX_OVERLAPS && self.routes.choose(Route::Stitching, is_quicker)).then_some(earlier)
        })
    }

    fn map_range<T: Send, All>(&self, count: usize, work: impl Fn(usize) -> T + Send + Sync) -> All
    where
        All: FromIterator<T> + FromParallelIterator<T>,
    {
        if self.may_use_threads {
            (0..count).into_par_iter().with_min_len(64).map(work).collect()
        } else {
            (0..count).map(work).collect()
        }
    }
}
