//! From directed edges to rings and polygons.

use std::cmp::Ordering;

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::segments::{SegmentIndex, cmp_xy, orient2d};
use super::{Polygon, signed_area};

/// The indices of the edges, sorted by their start and then anticlockwise from just east of south.
pub(super) fn sorted_around_starts(points: &[DVec2], edges: &[[u32; 2]]) -> Vec<usize> {
    let mut sorted: Vec<usize> = (0..edges.len()).collect();
    sorted.sort_by(|&a, &b| compare_edges(points, edges[a], edges[b]));
    sorted
}

fn compare_edges(points: &[DVec2], first: [u32; 2], second: [u32; 2]) -> Ordering {
    first[0].cmp(&second[0]).then_with(|| {
        let [centre, first, second] = [first[0], first[1], second[1]].map(|at| points[at as usize]);
        let by_half = cmp_xy(centre, first).cmp(&cmp_xy(centre, second));
        by_half.then_with(|| 0.0.partial_cmp(&orient2d([centre, first], second)).unwrap_or(Ordering::Equal))
    })
}

/// The walks that keep one area on their left, each as indices into `edges`.
pub(super) fn walks(points: &[DVec2], edges: &[[u32; 2]], sorted: &[usize]) -> Vec<Vec<usize>> {
    let next = |[from, to]: [u32; 2]| {
        let leaving = &sorted[sorted.partition_point(|&edge| edges[edge][0] < to)..];
        let leaving = &leaving[..leaving.partition_point(|&edge| edges[edge][0] == to)];
        let back = leaving.partition_point(|&edge| compare_edges(points, edges[edge], [to, from]).is_lt());
        leaving[..back].last().or(leaving.last()).copied()
    };
    let mut walked = vec![false; edges.len()];
    let mut walks = Vec::new();
    for &start in sorted {
        let mut walk = Vec::new();
        let mut ahead = Some(start);
        while let Some(edge) = ahead.filter(|&edge| !walked[edge]) {
            walked[edge] = true;
            walk.push(edge);
            ahead = next(edges[edge]);
        }
        if !walk.is_empty() {
            walks.push(walk);
        }
    }
    walks
}

/// The polygons on the left of edges that meet only at their ends. No ring passes a point twice.
pub(super) fn polygons(points: &[DVec2], edges: &[[u32; 2]]) -> Vec<Polygon> {
    let point = |at: u32| points[at as usize];
    let mut polygons = Vec::new();
    let mut owners = vec![None; edges.len()];
    let mut loose_holes = Vec::new();
    for walk in walks(points, edges, &sorted_around_starts(points, edges)) {
        let rings = simple_rings(walk.iter().map(|&edge| edges[edge][0]));
        let mut rings: Vec<Vec<DVec2>> = rings.into_iter().map(|ring| ring.into_iter().map(point).collect()).collect();
        if let Some(outer) = rings.iter().position(|ring| signed_area(ring) > 0.0) {
            walk.iter().for_each(|&edge| owners[edge] = Some(polygons.len()));
            polygons.push(Polygon { outer: rings.remove(outer), holes: rings });
        } else if let Some(westmost) = rings.iter().flatten().copied().min_by(|a, b| cmp_xy(*a, *b)) {
            loose_holes.push((westmost, walk, rings));
        }
    }
    if !loose_holes.is_empty() {
        // What lies next west of a hole is its outer ring, or a hole that has been placed already.
        let index = SegmentIndex::new(edges.iter().map(|edge| edge.map(point)).collect());
        loose_holes.sort_by(|a, b| cmp_xy(a.0, b.0));
        for (westmost, walk, holes) in loose_holes {
            if let Some(owner) = index.west_of(westmost).and_then(|edge| owners[edge]) {
                walk.iter().for_each(|&edge| owners[edge] = Some(owner));
                polygons[owner].holes.extend(holes);
            }
        }
    }
    polygons
}

/// Parts a closed walk wherever it comes back to a point.
fn simple_rings(walk: impl Iterator<Item = u32>) -> Vec<Vec<u32>> {
    let mut rings = Vec::new();
    let mut open = Vec::new();
    let mut positions = FxHashMap::default();
    for point in walk {
        if let Some(&earlier) = positions.get(&point) {
            let ring = open.split_off(earlier);
            for passed in &ring {
                positions.remove(passed);
            }
            rings.push(ring);
        }
        positions.insert(point, open.len());
        open.push(point);
    }
    rings.push(open);
    rings.retain(|ring| ring.len() >= 3);
    rings
}
