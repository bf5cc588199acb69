//! What is left in a plane when faces that look opposite ways cancel where they overlap.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, dvec2};
use smallvec::{SmallVec, smallvec};

use super::coplanar::CoplanarGroup;
use crate::body::{Edges, Patch};
use crate::plane::PlaneBasis;
use crate::spatial::AabbTree;
use crate::{Bounds, Mesh, tolerance};

/// A signed count for each layer: of uses of an edge, or a winding number.
type Counts = SmallVec<[i32; 2]>;

/// The edges of a group, each once, in 2D coordinates of its plane.
struct Projection {
    edges: Vec<([u32; 2], Counts)>,
    ends: Vec<[DVec2; 2]>,
    index: AabbTree,
}

impl Projection {
    fn of(group: &CoplanarGroup, points: &[DVec3]) -> Projection {
        let mut edges = BTreeMap::<[u32; 2], Counts>::new();
        for (at, layer) in group.layers.iter().enumerate() {
            for &edge in &layer.edges {
                let runs = edges.entry(Mesh::edge_key(edge)).or_insert_with(|| smallvec![0; group.layers.len()]);
                runs[at] += if edge[0] < edge[1] { 1 } else { -1 };
            }
        }
        let start = edges.keys().next().map_or(DVec3::ZERO, |edge| points[edge[0] as usize]);
        let basis = PlaneBasis::new(start, group.layers[0].normal);
        let ends: Vec<_> = edges.keys().map(|edge| edge.map(|end| basis.project(points[end as usize]))).collect();
        Projection {
            edges: edges.into_iter().collect(),
            index: AabbTree::new(ends.iter().copied().map(bounds_of)),
            ends,
        }
    }

    /// How often each layer winds round the area on the left of an edge, and round that on its right.
    fn windings_beside(&self, at: usize) -> [Counts; 2] {
        let ([from, to], runs) = (self.ends[at], &self.edges[at].1);
        let (middle, run) = (from.midpoint(to), to - from);
        // A ray leaves the middle aslant, so that it does not run down a whole row of openings.
        let direction = run.normalize_or(DVec2::X).rotate(dvec2(0.613_972_8, 0.789_327_2));
        let mut ahead: Counts = smallvec![0; runs.len()];
        let rising = DVec2::select(direction.cmpeq(DVec2::ZERO), DVec2::splat(1e-100), direction).extend(1e-100);
        for other in self.index.along_ray(middle.extend(0.0), rising).filter(|&other| other != at) {
            let [start, end] = self.ends[other].map(|end| end - middle);
            let [starts_left, ends_left] = [start, end].map(|end| direction.perp_dot(end) > 0.0);
            if starts_left != ends_left && (start.perp_dot(end) > 0.0) == ends_left {
                let sign = if ends_left { 1 } else { -1 };
                ahead.iter_mut().zip(&self.edges[other].1).for_each(|(winding, runs)| *winding += sign * runs);
            }
        }
        [ahead.clone(), ahead.iter().zip(runs).map(|(winding, runs)| winding - runs).collect()]
    }
}

/// With some thickness, so that rounding does not let a ray slip past.
fn bounds_of(ends: [DVec2; 2]) -> Bounds {
    Bounds::of_points(ends.map(|end| end.extend(0.0))).grown(tolerance(ends[0].abs().max_element()))
}

/// The points where edges of a group cross.
pub(super) fn crossings(group: &CoplanarGroup, points: &[DVec3], tolerance: f64) -> Vec<DVec3> {
    let Projection { edges, ends, index } = Projection::of(group, points);
    let crossing_fraction = |edge: [DVec2; 2], [from, to]: [DVec2; 2]| {
        let [start, end] = edge.map(|end| (to - from).normalize_or_zero().perp_dot(end - from));
        (start.min(end) < -tolerance / 2.0 && start.max(end) > tolerance / 2.0).then(|| start / (start - end))
    };
    let mut found = Vec::new();
    for (at, &edge) in ends.iter().enumerate() {
        for other in index.overlapping(bounds_of(edge)).filter(|&other| at < other) {
            if let (Some(fraction), Some(_)) =
                (crossing_fraction(edge, ends[other]), crossing_fraction(ends[other], edge))
            {
                let [from, to] = edges[at].0.map(|end| points[end as usize]);
                found.push(from + (to - from) * fraction);
            }
        }
    }
    found
}

/// The patches that are left after cancelling, in a group whose edges do not cross.
pub(super) fn visible(group: &CoplanarGroup, points: &[DVec3]) -> Vec<Patch> {
    let projection = Projection::of(group, points);
    let mut outlines = BTreeMap::<(i32, usize), Edges>::new();
    let shown = |windings: Counts| {
        let facing = windings.iter().sum::<i32>().signum();
        windings.iter().position(|winding| facing != 0 && winding.signum() == facing).map(|layer| (facing, layer))
    };
    for (at, &([from, to], _)) in projection.edges.iter().enumerate() {
        let [left, right] = projection.windings_beside(at).map(shown);
        for (side, edge) in [(left, [from, to]), (right, [to, from])] {
            if let Some(side) = side.filter(|_| left != right) {
                outlines.entry(side).or_default().push(edge);
            }
        }
    }
    let patch = |((facing, layer), edges): ((i32, usize), Edges)| {
        let Patch { normal, tags, .. } = &group.layers[layer];
        let mut patch = Patch { normal: *normal, tags: tags.clone(), edges };
        if facing < 0 {
            patch.reverse();
        }
        patch
    };
    outlines.into_iter().map(patch).collect()
}
