//! Breaking one surface where it meets another, into fragments that each lie in one place.

use std::ops::ControlFlow;

use glam::DVec3;

use super::{Body, Placed, Tile};
use crate::MeshKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Outside,
    Inside,
    /// On the surface, and facing the same way.
    Flush,
    /// On the surface, and facing it.
    Against,
}

impl Placed<'_> {
    /// Its tiles that may come near `other`, in the coordinates of that body.
    pub fn tiles_near(&self, other: &Placed, tolerance: f64) -> impl Iterator<Item = Tile> {
        let (tiling, frame) = (self.body.tiling(), self.frame.relative_to(&other.frame));
        let reach = other.body.bounds.out_of(&other.frame.relative_to(&self.frame)).grown(tolerance);
        tiling.index.overlapping(reach).map(move |at| tiling.tiles[at].out_of(&frame))
    }

    /// All its tiles, in the coordinates of the other body.
    pub fn tiles_beside(&self, other: &Placed) -> impl Iterator<Item = Tile> {
        let frame = self.frame.relative_to(&other.frame);
        self.body.tiling().tiles.iter().map(move |tile| tile.out_of(&frame))
    }
}

impl Body {
    /// Whether any part of these tiles lies in one of these places.
    pub fn has_in(&self, places: &[Place], mut tiles: impl Iterator<Item = Tile>, tolerance: f64) -> bool {
        tiles.any(|tile| self.fragments(tile, places, tolerance, |_| ControlFlow::Break(())).is_break())
    }

    /// Visits the parts of a tile that lie in one of these places.
    pub fn fragments(
        &self,
        tile: Tile,
        places: &[Place],
        tolerance: f64,
        mut visit: impl FnMut(Tile) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let tiling = self.tiling();
        let near: Vec<&Tile> =
            tiling.index.overlapping(tile.bounds().grown(tolerance)).map(|at| &tiling.tiles[at]).collect();
        let mut pending = vec![(tile, near)];
        while let Some((fragment, mut near)) = pending.pop() {
            if fragment.is_sliver(tolerance) {
                continue;
            }
            let reach = fragment.bounds().grown(tolerance);
            near.retain(|other| reach.overlaps(&other.bounds()) && may_meet(&fragment, other, tolerance));
            // Starting in the middle keeps the work near n log n.
            let start = near.len() / 2;
            let divides = |at: &usize| {
                let (low, high) = fragment.heights(&near[*at].plane());
                low < -tolerance && high > tolerance || lies_on(&fragment, near[*at], tolerance)
            };
            let Some(other) = (start..near.len()).chain(0..start).find(divides).map(|at| near.remove(at)) else {
                if self.is_in(places, fragment.centre(), tolerance) {
                    visit(fragment)?;
                }
                continue;
            };
            if !lies_on(&fragment, other, tolerance) {
                let halves = fragment.split(&other.plane(), tolerance);
                pending.extend(halves.into_iter().flatten().map(|half| (half, near.clone())));
                continue;
            }
            let place = if fragment.normal.dot(other.normal) < 0.0 { Place::Against } else { Place::Flush };
            let shared = other.fences().try_fold(fragment, |rest, fence| {
                let [within, beyond] = rest.split(&fence, tolerance);
                pending.extend(beyond.map(|part| (part, near.clone())));
                within
            });
            if let Some(shared) = shared.filter(|shared| places.contains(&place) && !shared.is_sliver(tolerance)) {
                visit(shared)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// For a point that is off the surface.
    fn is_in(&self, places: &[Place], point: DVec3, tolerance: f64) -> bool {
        let [inside, outside] = [Place::Inside, Place::Outside].map(|place| places.contains(&place));
        let is_inside = || {
            self.mesh.kind == MeshKind::Solid
                && self.bounds.grown(tolerance).overlaps(&crate::Bounds { min: point, max: point })
                && self.tiling().surrounds(point)
        };
        if inside == outside || is_inside() { inside } else { outside }
    }
}

fn lies_on(fragment: &Tile, other: &Tile, tolerance: f64) -> bool {
    let is_in_plane_of = |a: &Tile, b: &Tile| {
        let (low, high) = a.heights(&b.plane());
        low >= -tolerance && high <= tolerance
    };
    let is_parallel = fragment.normal.dot(other.normal).abs() > 0.999;
    (is_parallel || fragment.is_wire()) && is_in_plane_of(fragment, other)
        || is_parallel && is_in_plane_of(other, fragment)
}

fn may_meet(fragment: &Tile, other: &Tile, tolerance: f64) -> bool {
    let reaches = |a: &Tile, b: &Tile| {
        let (low, high) = a.heights(&b.plane());
        low <= tolerance && high >= -tolerance
    };
    if other.is_wire() || !reaches(fragment, other) || !reaches(other, fragment) {
        return false;
    }
    // Two polygons in a plane need to share area, not just an edge.
    let margin = if !fragment.is_wire() && lies_on(fragment, other, tolerance) { -tolerance } else { tolerance };
    !other.fences_off(fragment, margin) && !fragment.fences_off(other, margin)
}
