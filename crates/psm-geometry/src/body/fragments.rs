//! Breaking one surface where it meets another, into fragments that each have one [`Location`].

use std::ops::ControlFlow;

use glam::DVec3;

use super::{Body, ConvexPolygon, PlacedBody};
use crate::MeshKind;

/// Where a piece of surface lies, relative to a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Location {
    Outside,
    Inside,
    /// On the surface, with the same normal.
    CoplanarSame,
    /// On the surface, with the opposite normal.
    CoplanarOpposite,
}

impl PlacedBody<'_> {
    /// Its polygons that may come near `other`, in the coordinates of that body.
    pub fn polygons_near(&self, other: &PlacedBody, tolerance: f64) -> impl Iterator<Item = ConvexPolygon> {
        let (decomposition, frame) = (self.body.decomposition(), self.frame.relative_to(&other.frame));
        let reach = other.body.bounds.out_of(&other.frame.relative_to(&self.frame)).grown(tolerance);
        decomposition.index.overlapping(reach).map(move |at| decomposition.polygons[at].out_of(&frame))
    }

    /// All its polygons, in the coordinates of the other body.
    pub fn polygons_in_frame_of(&self, other: &PlacedBody) -> impl Iterator<Item = ConvexPolygon> {
        let frame = self.frame.relative_to(&other.frame);
        self.body.decomposition().polygons.iter().map(move |polygon| polygon.out_of(&frame))
    }
}

impl Body {
    /// Whether any part of these polygons lies in one of these locations.
    pub fn has_part_in(
        &self,
        locations: &[Location],
        mut polygons: impl Iterator<Item = ConvexPolygon>,
        tolerance: f64,
    ) -> bool {
        polygons.any(|polygon| self.fragments(polygon, locations, tolerance, |_| ControlFlow::Break(())).is_break())
    }

    /// Visits the parts of a polygon that lie in one of these locations.
    pub fn fragments(
        &self,
        polygon: ConvexPolygon,
        locations: &[Location],
        tolerance: f64,
        mut visit: impl FnMut(ConvexPolygon) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let decomposition = self.decomposition();
        let near: Vec<&ConvexPolygon> = decomposition
            .index
            .overlapping(polygon.bounds().grown(tolerance))
            .map(|at| &decomposition.polygons[at])
            .collect();
        let mut pending = vec![(polygon, near)];
        while let Some((fragment, mut near)) = pending.pop() {
            if fragment.is_sliver(tolerance) {
                continue;
            }
            let reach = fragment.bounds().grown(tolerance);
            near.retain(|other| reach.overlaps(&other.bounds()) && may_meet(&fragment, other, tolerance));
            // Starting in the middle keeps the work near n log n.
            let start = near.len() / 2;
            let divides = |at: &usize| {
                let (low, high) = fragment.distance_range(&near[*at].plane());
                low < -tolerance && high > tolerance || lies_on(&fragment, near[*at], tolerance)
            };
            let Some(other) = (start..near.len()).chain(0..start).find(divides).map(|at| near.remove(at)) else {
                if self.is_in(locations, fragment.centre(), tolerance) {
                    visit(fragment)?;
                }
                continue;
            };
            if !lies_on(&fragment, other, tolerance) {
                let halves = fragment.split(&other.plane(), tolerance);
                pending.extend(halves.into_iter().flatten().map(|half| (half, near.clone())));
                continue;
            }
            let location = if fragment.normal.dot(other.normal) < 0.0 {
                Location::CoplanarOpposite
            } else {
                Location::CoplanarSame
            };
            let shared = other.edge_planes().try_fold(fragment, |rest, edge_plane| {
                let [within, beyond] = rest.split(&edge_plane, tolerance);
                pending.extend(beyond.map(|part| (part, near.clone())));
                within
            });
            if let Some(shared) = shared.filter(|shared| locations.contains(&location) && !shared.is_sliver(tolerance))
            {
                visit(shared)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// For a point that is off the surface.
    fn is_in(&self, locations: &[Location], point: DVec3, tolerance: f64) -> bool {
        let [inside, outside] = [Location::Inside, Location::Outside].map(|location| locations.contains(&location));
        let is_inside = || {
            self.mesh.kind == MeshKind::Solid
                && self.bounds.grown(tolerance).overlaps(&crate::Bounds { min: point, max: point })
                && self.decomposition().contains_point(point)
        };
        if inside == outside || is_inside() { inside } else { outside }
    }
}

fn lies_on(fragment: &ConvexPolygon, other: &ConvexPolygon, tolerance: f64) -> bool {
    let is_in_plane_of = |a: &ConvexPolygon, b: &ConvexPolygon| {
        let (low, high) = a.distance_range(&b.plane());
        low >= -tolerance && high <= tolerance
    };
    let is_parallel = fragment.normal.dot(other.normal).abs() > 0.999;
    (is_parallel || fragment.is_wire()) && is_in_plane_of(fragment, other)
        || is_parallel && is_in_plane_of(other, fragment)
}

fn may_meet(fragment: &ConvexPolygon, other: &ConvexPolygon, tolerance: f64) -> bool {
    let reaches = |a: &ConvexPolygon, b: &ConvexPolygon| {
        let (low, high) = a.distance_range(&b.plane());
        low <= tolerance && high >= -tolerance
    };
    if other.is_wire() || !reaches(fragment, other) || !reaches(other, fragment) {
        return false;
    }
    // Two polygons in a plane need to share area, not just an edge.
    let margin = if !fragment.is_wire() && lies_on(fragment, other, tolerance) { -tolerance } else { tolerance };
    !other.has_separating_edge(fragment, margin) && !fragment.has_separating_edge(other, margin)
}
