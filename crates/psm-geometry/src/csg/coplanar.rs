//! Sorting patches into groups that lie in one plane.

use glam::{DVec3, dvec3};
use smallvec::SmallVec;

use crate::Bounds;
use crate::body::{Patch, PatchSet};
use crate::plane::Plane;

/// All the patches in one plane, summed into one for each set of tags.
pub(super) struct CoplanarGroup {
    pub layers: SmallVec<[Patch; 1]>,
    /// Whether its patches can cover the same area, as those do that face each other and cancel.
    pub may_overlap: bool,
}

/// Takes the patches out of the surface. `alignment` maps the cosine between two normals: `abs` groups opposite
/// ones together, and the identity keeps them apart.
pub(super) fn coplanar_groups(surface: &mut PatchSet, alignment: fn(f64) -> f64, tolerance: f64) -> Vec<CoplanarGroup> {
    // A plane is looked up by one number that mixes its normal and its offset, and is the same for both its sides.
    const MIX: DVec3 = dvec3(0.574_139_2, 0.309_861_7, 0.757_870_4);
    let bounds = Bounds::of_points(surface.points.iter().copied());
    let extent = bounds.size().length().max(tolerance);
    let window = 1e-6 + 4.0 * tolerance / extent;
    let mut patches = std::mem::take(&mut surface.patches);
    patches.retain(|patch| !patch.edges.is_empty());
    let plane_of = |patch: &Patch| Plane::through(surface.point(patch.edges[0][0]), patch.normal);
    let key = |plane: Plane| (plane.normal.dot(MIX) + plane.signed_distance(bounds.centre()) / extent).abs();
    let mut sorted: Vec<(f64, usize)> = patches.iter().map(|patch| key(plane_of(patch))).zip(0..).collect();
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));

    let mut groups = Vec::new();
    for near in sorted.chunk_by(|a, b| b.0 - a.0 <= window) {
        let mut left: Vec<usize> = near.iter().map(|&(_, at)| at).collect();
        left.sort_unstable();
        while let Some(&seed) = left.first() {
            let (plane, mut group) =
                (plane_of(&patches[seed]), CoplanarGroup { layers: SmallVec::new(), may_overlap: false });
            left.retain(|&at| {
                let patch = &mut patches[at];
                let is_on = |edge: &[u32; 2]| plane.signed_distance(surface.point(edge[0])).abs() <= tolerance;
                let facing = patch.normal.dot(plane.normal);
                let belongs = at == seed || alignment(facing) > 0.999 && patch.edges.iter().all(is_on);
                if belongs {
                    let edges = std::mem::take(&mut patch.edges);
                    group.may_overlap |= facing < 0.0;
                    match group.layers.iter_mut().find(|layer| layer.tags == patch.tags) {
                        Some(layer) => layer.edges.extend(edges),
                        None => group.layers.push(Patch { normal: plane.normal, tags: patch.tags.clone(), edges }),
                    }
                }
                !belongs
            });
            groups.push((seed, group));
        }
    }
    groups.sort_unstable_by_key(|&(seed, _)| seed);
    groups.into_iter().map(|(_, group)| group).collect()
}
