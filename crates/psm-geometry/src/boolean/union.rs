//! The union of any number of solids.
//!
//! Each gives up what it shares with those before it. They then merely touch, and one stitching joins them all.

use rayon::prelude::*;

use super::stitch::stitch;
use super::{BooleanOp, manifold, solids};
use crate::body::{BoxIndex, Patchwork, Placed};
use crate::{Mesh, MeshKind, Result};

/// Where more solids than this overlap, or two with more faces than this, Manifold is quicker.
const MOST_OVERLAPS: usize = 12;
const MOST_FACES: usize = 128;

pub(super) fn unite(parts: &[Placed], tolerance: f64) -> Result<Mesh> {
    drop(crate::memory::Work::Stitching.reserve(parts.iter().map(|part| part.body.mesh.facet_count()).sum()));
    match by_stitching(parts, tolerance)? {
        Some(mesh) => Ok(mesh),
        None => manifold::combine(parts, BooleanOp::Union, tolerance),
    }
}

fn by_stitching(parts: &[Placed], tolerance: f64) -> Result<Option<Mesh>> {
    let Some(overlaps) = earlier_overlaps(parts, tolerance) else { return Ok(None) };
    let share_of = |(part, earlier): (&Placed, Vec<Placed>)| -> Result<Patchwork> {
        Ok(match solids::subtract(part, &earlier, tolerance)? {
            Some(rest) => Patchwork::of_mesh(&rest),
            None => Patchwork::of(part),
        })
    };
    let shares: Vec<_> = parts.par_iter().zip(overlaps).with_min_len(64).map(share_of).collect();
    let mut surface = Patchwork::default();
    for share in shares {
        surface.add(share?);
    }
    Ok(Some(stitch(surface, MeshKind::Solid, tolerance)).filter(Mesh::is_closed))
}

/// For each part, those that share volume with it and come before it: the first part, then the larger ones.
fn earlier_overlaps<'a>(parts: &[Placed<'a>], tolerance: f64) -> Option<Vec<Vec<Placed<'a>>>> {
    let index = BoxIndex::new(parts.iter().map(Placed::bounds));
    let rank = |at: usize| (at != 0, -parts[at].body.bounds.size().element_product(), at);
    let is_large = |part: &Placed| part.body.normals.len() > MOST_FACES;
    let overlaps_of = |(at, part): (usize, &Placed)| {
        let mut earlier: Vec<usize> = (index.overlapping(part.bounds().grown(-tolerance / 2.0)))
            .filter(|&other| rank(other) < rank(at) && part.intersects(&parts[other], tolerance))
            .take(MOST_OVERLAPS + 1)
            .collect();
        earlier.sort_unstable();
        let earlier: Vec<_> = earlier.into_iter().map(|other| parts[other]).collect();
        (earlier.len() <= MOST_OVERLAPS && !(is_large(part) && earlier.iter().any(is_large))).then_some(earlier)
    };
    parts.par_iter().enumerate().with_min_len(64).map(overlaps_of).collect()
}
