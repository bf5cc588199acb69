//! Joining loose patches by position into one surface, without the faces that lie against each other.

use glam::DVec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cancel;
use super::coplanar::{CoplanarGroup, coplanar_groups};
use crate::body::{Edges, PatchSet};
use crate::segment::nearest_on_segment;
use crate::spatial::AabbTree;
use crate::{Bounds, Mesh, MeshKind};

/// Welds, removes T-junctions, and cancels coplanar faces that look opposite ways. Unused points stay.
pub(crate) fn stitch(mut surface: PatchSet, kind: MeshKind, tolerance: f64) -> Mesh {
    let groups = coplanar_groups(&mut surface, f64::abs, tolerance);
    resolved(surface.points, groups, kind, tolerance)
}

/// A sheet in which faces that overlap and look the same way count once. Unused points stay.
pub(super) fn covered_once(mut surface: PatchSet, tolerance: f64) -> Mesh {
    let mut groups = coplanar_groups(&mut surface, std::convert::identity, tolerance);
    groups.iter_mut().for_each(|group| group.may_overlap = true);
    resolved(surface.points, groups, MeshKind::Sheet, tolerance)
}

fn resolved(mut points: Vec<DVec3>, mut groups: Vec<CoplanarGroup>, kind: MeshKind, tolerance: f64) -> Mesh {
    join(&points, &mut groups, tolerance);
    let overlapping = groups.iter().filter(|group| group.may_overlap);
    let crossings: Vec<_> = overlapping.flat_map(|group| cancel::crossings(group, &points, tolerance)).collect();
    if !crossings.is_empty() {
        let first = points.len() as u32;
        points.extend(crossings);
        let welded = welded(&points, tolerance);
        split_edges(&points, &mut groups, welded[first as usize..].to_vec(), tolerance);
    }
    let faces_of = |group: CoplanarGroup| {
        if group.may_overlap { cancel::visible(&group, &points) } else { group.layers.into_vec() }
    };
    let patches = groups.into_iter().flat_map(faces_of).collect();
    PatchSet { points, patches }.into_mesh(kind)
}

/// Adds up the patches that lie in one plane and look the same way. One whose edges run clockwise is taken away.
pub(super) fn summed(mut surface: PatchSet, tolerance: f64) -> PatchSet {
    let mut groups = coplanar_groups(&mut surface, std::convert::identity, tolerance);
    join(&surface.points, &mut groups, tolerance);
    let patches = groups.into_iter().flat_map(|group| group.layers).filter(|patch| !patch.edges.is_empty());
    PatchSet { points: surface.points, patches: patches.collect() }
}

/// For each point, the earliest one whose coordinate on this axis is the same, give or take a chain of tolerances.
pub(super) fn cluster_coordinates(points: &[DVec3], axis: usize, tolerance: f64) -> Vec<u32> {
    let mut sorted: Vec<(f64, u32)> = points.iter().map(|point| point[axis]).zip(0..).collect();
    sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut earliest = vec![0; points.len()];
    for level in sorted.chunk_by(|a, b| b.0 - a.0 <= tolerance) {
        let first = level.iter().fold(u32::MAX, |first, &(_, at)| first.min(at));
        level.iter().for_each(|&(_, at)| earliest[at as usize] = first);
    }
    earliest
}

/// For each point, the earliest one in the same place.
fn welded(points: &[DVec3], tolerance: f64) -> Vec<u32> {
    let [x, y, z] = [0, 1, 2].map(|axis| cluster_coordinates(points, axis, tolerance));
    let mut earliest = FxHashMap::default();
    (0..points.len()).map(|at| *earliest.entry([x[at], y[at], z[at]]).or_insert(at as u32)).collect()
}

/// Makes edges that run along each other share their points, and cancels those within a layer.
fn join(points: &[DVec3], groups: &mut [CoplanarGroup], tolerance: f64) {
    let welded = welded(points, tolerance);
    let mut corners = Vec::new();
    for layer in groups.iter_mut().flat_map(|group| &mut group.layers) {
        layer.edges.iter_mut().flatten().for_each(|point| *point = welded[*point as usize]);
        layer.cancel_edges();
        corners.extend(layer.edges.iter().map(|edge| edge[0]));
    }
    split_edges(points, groups, corners, tolerance);
}

/// Removes T-junctions, by putting each of these points into the edges that pass through it.
fn split_edges(points: &[DVec3], groups: &mut [CoplanarGroup], mut stops: Vec<u32>, tolerance: f64) {
    stops.sort_unstable();
    stops.dedup();
    let index = AabbTree::new(stops.iter().map(|&stop| Bounds::of_points([points[stop as usize]])));
    let stops_on = |edge: [u32; 2]| {
        let key = Mesh::edge_key(edge);
        let ends = key.map(|end| points[end as usize]);
        let mut found = SmallVec::<[(f64, u32); 4]>::new();
        for at in index.overlapping(Bounds::of_points(ends).grown(tolerance)) {
            if !key.contains(&stops[at]) {
                let (fraction, gap) = nearest_on_segment(points[stops[at] as usize], ends);
                if gap <= tolerance && 0.0 < fraction && fraction < 1.0 {
                    found.push((fraction, stops[at]));
                }
            }
        }
        found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        if key != edge {
            found.reverse();
        }
        found
    };
    for layer in groups.iter_mut().flat_map(|group| &mut group.layers) {
        let mut edges = Edges::new();
        for &edge @ [mut from, to] in &layer.edges {
            for (_, stop) in stops_on(edge) {
                edges.push([std::mem::replace(&mut from, stop), stop]);
            }
            edges.push([from, to]);
        }
        layer.edges = edges;
        layer.cancel_edges();
    }
}
