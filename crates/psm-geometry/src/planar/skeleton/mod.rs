//! The straight skeleton: the ground that each side of an outline sweeps as all of them move in at the same speed.

mod advance;
mod front;
mod junction;
mod verify;

use glam::DVec2;
use smallvec::SmallVec;

use self::advance::{Tracks, advance};
pub(crate) use self::front::{Node, needs_cap};
use super::{Polygon, straighten, tolerance_among, trace};
use crate::{Error, Result};

/// Each event looks at every side, so time grows with the square of their number.
const MOST_SIDES: usize = 20_000;

/// Events that lie just about one tolerance apart can contradict each other. A result is therefore checked, and
/// worked out again with the next of these multiples of the tolerance, at which they are clearly one or several.
const TOLERANCE_FACTORS: [f64; 6] = [1.0, 0.03, 30.0, 0.001, 1e3, 3e4];

type Few<T> = SmallVec<[T; 8]>;
pub(crate) type Ring = SmallVec<[u32; 6]>;

pub(crate) struct Skeleton {
    pub nodes: Vec<Node>,
    /// For each side in turn, the ground that it swept: anticlockwise, from the start and the end of that side.
    pub faces: Vec<Ring>,
    /// The outline where it stopped, each edge with the side that it came from.
    pub front: Vec<(usize, [u32; 2])>,
}

/// Grows the outline, mitred; shrinks it if `distance` is negative.
/// A mitre that would reach more than five times as far is cut off square, at that distance from its corner.
pub fn offset(polygon: &Polygon, distance: f64) -> Result<Vec<Polygon>> {
    let tolerance = tolerance_among(&polygon.outer);
    let mut parts = vec![polygon.clone()];
    straighten(&mut parts, tolerance, |_| false);
    let mut moved = Skeleton::offset(&parts, distance, tolerance)?.enclosed();
    straighten(&mut moved, tolerance, |_| false);
    Ok(moved)
}

impl Skeleton {
    /// Moves the sides in by `distance`, which may be infinite.
    pub fn inward(parts: &[Polygon], distance: f64, tolerance: f64) -> Result<Skeleton> {
        Skeleton::of_rings(&parts.iter().flat_map(Polygon::rings).collect::<Vec<_>>(), distance, tolerance)
    }

    /// Moves the sides out, or in if `distance` is negative. Only its front is of use.
    pub fn offset(parts: &[Polygon], distance: f64, tolerance: f64) -> Result<Skeleton> {
        if distance <= 0.0 {
            return Skeleton::inward(parts, -distance, tolerance);
        }
        let mut reversed = Vec::new();
        let mut sides = Vec::new();
        for ring in parts.iter().flat_map(Polygon::rings) {
            sides.extend((sides.len()..sides.len() + ring.len()).rev());
            reversed.push(ring.iter().take(1).chain(ring.iter().skip(1).rev()).copied().collect::<Vec<_>>());
        }
        let rings: Vec<&[DVec2]> = reversed.iter().map(Vec::as_slice).collect();
        let mut skeleton = Skeleton::of_rings(&rings, distance, tolerance.max(crate::tolerance(distance)))?;
        skeleton.front.iter_mut().for_each(|(side, ends)| (*side, *ends) = (sides[*side], [ends[1], ends[0]]));
        Ok(skeleton)
    }

    pub fn point(&self, node: u32) -> DVec2 {
        self.nodes[node as usize].point
    }

    pub fn swept_by(&self, side: usize) -> Polygon {
        Polygon::of_ring(self.faces[side].iter().map(|&node| self.point(node)))
    }

    /// Where the corner at the start of a side stopped or first met something.
    pub fn first_turn_from(&self, side: usize) -> DVec2 {
        self.point(self.faces[side][self.faces[side].len() - 1])
    }

    /// The area on the left of the front.
    pub fn enclosed(&self) -> Vec<Polygon> {
        let points: Vec<DVec2> = self.nodes.iter().map(|node| node.point).collect();
        trace::polygons(&points, &self.front.iter().map(|&(_, ends)| ends).collect::<Vec<_>>())
    }

    fn of_rings(rings: &[&[DVec2]], distance: f64, tolerance: f64) -> Result<Skeleton> {
        let count: usize = rings.iter().map(|ring| ring.len()).sum();
        if count > MOST_SIDES {
            return Err(Error::new(format!("this outline has {count} sides, and at most {MOST_SIDES} can be moved"))
                .with_hint("simplify the outline, or split the shape first"));
        }
        let attempt = |factor: f64| {
            let (tracks, lines) = advance(rings, distance, tolerance * factor)?;
            let (has_met, tolerance) = (tracks.nodes.len() > count + tracks.front.len(), tolerance * factor.max(1.0));
            let skeleton =
                Skeleton::of_tracks(tracks, rings).filter(|skeleton| skeleton.is_sound(&lines, tolerance))?;
            // A strike can be missed only by a corner that an event has made.
            (!has_met || !skeleton.has_overrun_itself(rings, tolerance)).then_some(skeleton)
        };
        TOLERANCE_FACTORS.into_iter().find_map(attempt).ok_or_else(|| {
            Error::new("the sides of this outline cannot be moved, as it has details too fine to tell apart")
                .with_hint("weld its nearest points first, with cleanupGeometry(\"vertices\", 1mm)")
        })
    }

    fn of_tracks(mut tracks: Tracks, rings: &[&[DVec2]]) -> Option<Skeleton> {
        for node in 0..tracks.nodes.len() {
            tracks.same_as[node] = tracks.first_at(node);
        }
        let merged = |ends: [usize; 2]| ends.map(|node| tracks.same_as[node] as u32);
        tracks.edges.sort_by_key(|&(side, _)| side);
        let mut swept = tracks.edges.chunk_by(|a, b| a.0 == b.0);
        let mut faces = Vec::new();
        for ring in rings {
            let first = faces.len();
            for at in 0..ring.len() {
                let side = merged([first + at, first + (at + 1) % ring.len()]);
                faces.push(Skeleton::ring(side, swept.next()?.iter().map(|&(_, ends)| merged(ends)))?);
            }
        }
        let front =
            tracks.front.iter().map(|&(side, ends)| (side, merged(ends))).filter(|(_, ends)| ends[0] != ends[1]);
        Some(Skeleton { front: front.collect(), nodes: tracks.nodes, faces })
    }

    /// The one ring that `first` and the other edges make, if they do. An edge and its reverse cancel.
    pub fn ring(first: [u32; 2], others: impl Iterator<Item = [u32; 2]>) -> Option<Ring> {
        let mut edges: SmallVec<[[u32; 2]; 8]> = others.collect();
        edges.sort_unstable();
        let is_lone = |&[from, to]: &[u32; 2]| edges.binary_search(&[to, from]).is_err();
        let edges: SmallVec<[[u32; 2]; 8]> = edges.iter().copied().filter(is_lone).collect();
        let mut ring = Ring::from_slice(&first);
        for _ in 0..edges.len() {
            let from = ring[ring.len() - 1];
            if from == first[0] && ring.len() > 2 {
                return None;
            }
            ring.push(edges[edges.binary_search_by_key(&from, |edge| edge[0]).ok()?][1]);
        }
        (ring.pop() == Some(first[0])).then_some(ring)
    }
}
