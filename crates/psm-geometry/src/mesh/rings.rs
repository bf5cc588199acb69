//! From loose edges in a plane to faces with holes.

use glam::{DVec2, DVec3};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};
use rustc_hash::FxHashMap;

use super::{Face, Mesh};
use crate::Tags;
use crate::planar::ring_edges;
use crate::plane::PlaneBasis;

/// The boundary of a set of faces: what is left of their directed edges when opposite ones cancel.
pub(crate) fn boundary_edges(edges: impl Iterator<Item = [u32; 2]>) -> Vec<[u32; 2]> {
    let mut runs: Vec<_> = edges.map(|edge| (Mesh::edge_key(edge), edge[1].cmp(&edge[0]) as i32)).collect();
    runs.sort_unstable();
    let mut unmatched = Vec::new();
    for same in runs.chunk_by(|a, b| a.0 == b.0) {
        let [low, high] = same[0].0;
        let balance: i32 = same.iter().map(|run| run.1).sum();
        let edge = if balance > 0 { [low, high] } else { [high, low] };
        unmatched.extend(std::iter::repeat_n(edge, balance.unsigned_abs() as usize));
    }
    unmatched
}

impl Mesh {
    /// The faces that lie on the left of these edges, seen against `normal`. Every edge is used once.
    pub(crate) fn faces_within(&self, edges: Vec<[u32; 2]>, normal: DVec3, tags: &Tags) -> Vec<Face> {
        let Some(&[start, _]) = edges.first() else { return Vec::new() };
        let basis = PlaneBasis::new(self.point(start), normal);
        let flat = |point: u32| basis.project(self.point(point));
        let (outers, holes): (Vec<_>, Vec<_>) =
            trace_rings(edges, flat).into_iter().partition(|ring| signed_area(ring, flat) >= 0.0);
        let mut faces: Vec<Face> = outers.into_iter().map(Face::new).collect();
        match &mut faces[..] {
            [only] => only.holes = holes,
            _ => assign_holes(&mut faces, holes, flat),
        }
        faces.iter_mut().for_each(|face| face.tags = tags.clone());
        faces
    }
}

/// Where rings meet in a point, each takes the sharpest left turn, so that they do not cross.
fn trace_rings(mut edges: Vec<[u32; 2]>, flat: impl Fn(u32) -> DVec2) -> Vec<Vec<u32>> {
    edges.sort_unstable();
    let mut used = vec![false; edges.len()];
    let mut rings = Vec::new();
    for first in 0..edges.len() {
        let mut ring = Vec::new();
        let mut next = Some(first).filter(|&first| !used[first]);
        while let Some(at) = next {
            used[at] = true;
            let [from, to] = edges[at];
            ring.push(from);
            let turn = |onward: usize| {
                let (before, after) = (flat(to) - flat(from), flat(edges[onward][1]) - flat(to));
                libm::atan2(before.perp_dot(after), before.dot(after))
            };
            next = (edges.partition_point(|edge| edge[0] < to)..edges.len())
                .take_while(|&onward| edges[onward][0] == to)
                .filter(|&onward| !used[onward] || onward == first)
                .max_by(|&a, &b| turn(a).total_cmp(&turn(b)))
                .filter(|&onward| onward != first);
        }
        if ring.len() > 2 {
            rings.push(ring);
        }
    }
    rings
}

fn sides(ring: &[u32], flat: impl Fn(u32) -> DVec2) -> impl Iterator<Item = (DVec2, DVec2)> {
    ring_edges(ring).map(move |[from, to]| (flat(from), flat(to)))
}

fn signed_area(ring: &[u32], flat: impl Fn(u32) -> DVec2) -> f64 {
    let start = flat(ring[0]);
    sides(ring, flat).map(|(a, b)| (a - start).perp_dot(b - start)).sum::<f64>() / 2.0
}

fn encloses(ring: &[u32], point: DVec2, flat: impl Fn(u32) -> DVec2) -> bool {
    let passes_right = |&(a, b): &(DVec2, DVec2)| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)
    };
    sides(ring, flat).filter(passes_right).count() % 2 == 1
}

/// Gives each hole to the smallest face around it. One with no area may have none, and stays as a face.
fn assign_holes(faces: &mut Vec<Face>, holes: Vec<Vec<u32>>, flat: impl Fn(u32) -> DVec2 + Copy) {
    if holes.is_empty() {
        return;
    }
    let extent = |(at, face): (usize, &Face)| {
        let (low, high) = (face.corners().map(flat))
            .fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(low, high), point| (low.min(point), high.max(point)));
        GeomWithData::new(Rectangle::from_corners(low.to_array(), high.to_array()), at)
    };
    let extents = RTree::bulk_load(faces.iter().enumerate().map(extent).collect());
    let areas: Vec<f64> = faces.iter().map(|face| signed_area(&face.outer, flat)).collect();
    for hole in holes {
        let probe = flat(hole[0]).midpoint(flat(hole[1]));
        let around = (extents.locate_all_at_point(probe.to_array()).map(|extent| extent.data))
            .filter(|&at| encloses(&faces[at].outer, probe, flat))
            .min_by(|&a, &b| areas[a].total_cmp(&areas[b]));
        match around {
            Some(at) => faces[at].holes.push(hole),
            None => faces.push(Face::new(hole)),
        }
    }
}

/// The edges along the cut that close one half of a face. `stops` are the face's points on the cut, in order.
///
/// The spans to close do not overlap, so the nth place where the outline arrives at the cut pairs with the
/// nth where it leaves, even where it only touches.
pub(crate) fn closing_edges(edges: &[[u32; 2]], stops: &[u32]) -> Vec<[u32; 2]> {
    let position: FxHashMap<u32, usize> = stops.iter().copied().zip(0..).collect();
    let [departures, arrivals] = [0, 1].map(|end| {
        let mut places: Vec<usize> = edges.iter().filter_map(|edge| position.get(&edge[end]).copied()).collect();
        places.sort_unstable();
        places
    });
    let stretch = |(from, to): (usize, usize)| {
        let steps = stops[from.min(to)..=from.max(to)].windows(2);
        steps.map(move |step| if from < to { [step[0], step[1]] } else { [step[1], step[0]] })
    };
    arrivals.into_iter().zip(departures).flat_map(stretch).collect()
}
