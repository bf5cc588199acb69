//! An inset whose corners are pieces of their own.

use glam::DVec2;

use super::check_inward_distance;
use super::side::Side;
use crate::flat::Flat;
use crate::planar::{Arrangement, Polygon, Skeleton, clip, drop_collinear};
use crate::{Component, Result, Selector, Selectors, Shape, Tags};

/// Where a wing is too thin for an inside, its two sides meet along a ridge. An arc of the skeleton that gains less
/// depth than this for its length is such a ridge, and no part of a corner.
const LEAST_RISE: f64 = 0.2;

impl Shape {
    /// As [`Shape::inset`], but each border piece has square ends, and comes after the corner at which it starts.
    ///
    /// A corner has the axes of that border piece, and the directions of both its sides. It is neither `Border` nor
    /// `Inside`, but `Hip` if it is convex and `Valley` if it is reflex.
    pub fn inset_apart(&self, distance: f64) -> Result<Vec<Component>> {
        check_inward_distance("an inset", distance)?;
        if self.is_empty() {
            return Ok(Vec::new());
        }
        self.inset_by_skeleton(distance, |flat, skeleton, sides| {
            let thirds: Vec<_> = (0..sides.len()).map(|at| thirds(skeleton, at, &sides[at], flat.tolerance)).collect();
            let mut pieces = Vec::with_capacity(2 * sides.len() + 1);
            for (side, [start, middle, _]) in sides.iter().zip(&thirds) {
                let (before, end) = (&sides[side.previous], &thirds[side.previous][2]);
                let tags = flat.edge_tags.along(side.ends);
                let shape = flat.joined(&[end, start], side, &tags.union(&flat.edge_tags.along(before.ends)));
                let [first, second] = [before, side].map(|side| Selectors::facing(flat.axes_along(side.ends).z_axis));
                let turn = if before.along.perp_dot(side.along) > 0.0 { Selector::Hip } else { Selector::Valley };
                pieces.push(Component { shape, selectors: first.union(second).with(turn) });
                let shape = flat.joined(&[middle], side, &tags);
                pieces.push(Component { shape, selectors: flat.selectors_along(side) });
            }
            pieces
        })
    }
}

impl Flat {
    /// One piece from several areas, with the axes of a side.
    fn joined(&self, areas: &[&Polygon], side: &Side, tags: &Tags) -> Shape {
        let edges = areas.iter().flat_map(|area| area.edges()).map(|edge| (0, edge));
        let mut polygons = Arrangement::new(edges, self.tolerance).area(|winding| winding.of(0) > 0);
        drop_collinear(&mut polygons, self.tolerance, |corner| self.needs_vertex(corner[1]));
        self.piece(&polygons, self.axes_along(side.ends), tags, |_| Tags::NONE)
    }
}

/// What a side sweeps, cut square into the part at its start, its own part, and the part at its end.
fn thirds(skeleton: &Skeleton, at: usize, side: &Side, tolerance: f64) -> [Polygon; 3] {
    let ring = skeleton.swept_by(at).outer;
    let along = |point: DVec2| side.along.dot(point - side.ends[0]);
    let reaches = |mitre: &mut dyn Iterator<Item = &DVec2>, corner: DVec2| {
        let (mut last, mut reaches) = (corner, vec![along(corner)]);
        for &point in mitre {
            let is_ridge = side.inward().dot(point - last) < LEAST_RISE * point.distance(last) - tolerance;
            if is_ridge && last != corner {
                break;
            }
            reaches.push(along(point));
            last = point;
        }
        reaches.into_iter()
    };
    let mut from = reaches(&mut ring[2..].iter().rev(), ring[0]).fold(0.0, f64::max);
    let mut to = reaches(&mut ring[2..].iter(), ring[1]).fold(side.length(), f64::min);
    // Corners that overlap share a short side between them.
    if from > to - tolerance {
        from = from.midpoint(to);
        to = from;
    }
    let rest = clip(&ring, tolerance, |point| along(point) - from);
    [
        clip(&ring, tolerance, |point| from - along(point)),
        if from < to { clip(&rest, tolerance, |point| to - along(point)) } else { Vec::new() },
        clip(&rest, tolerance, |point| along(point) - to),
    ]
    .map(Polygon::of_ring)
}
