//! Many small operands on one solid, such as the windows of a wall, in time that grows with their number.
//!
//! Operands that touch form a group. A box about each group is clipped out of the solid, and combined with that group
//! alone. The surface after, less the surface before, is the group's change: the walls of the box cancel in it. The
//! result is the solid's surface plus all the changes, so no face with many holes is ever triangulated.

use glam::DVec3;

use super::pair::Solver;
use super::routes::Route;
use super::stitch::summed;
use crate::body::{Body, PatchSet, PlacedBody};
use crate::memory::Algorithm;
use crate::plane::Plane;
use crate::spatial::AabbTree;
use crate::{BooleanOp, Bounds, Mesh, MeshKind, Tags};

/// Up to this many groups, or faces of the solid, it is quicker to work on the whole.
const FEW_GROUPS: usize = 4;
const FEW_FACES: usize = 300;
/// A part with no more faces than this is not worth clipping further.
const MAX_FACES_UNCLIPPED: usize = 12;
/// The room about a group, as a fraction of its size. It is an odd number, so that no face is likely to lie there.
const MARGIN: f64 = 0.073_914_6;

struct Group<'a> {
    members: Vec<PlacedBody<'a>>,
    surroundings: Bounds,
}

#[derive(Default)]
struct Change {
    /// What is taken away has its edges reversed, but keeps its normal.
    surface: PatchSet,
    area: f64,
}

impl Change {
    fn and(mut self, other: Change) -> Change {
        self.surface.add(other.surface);
        Change { area: self.area + other.area, ..self }
    }
}

impl Solver {
    /// `None` if this route is not taken, or its result does not add up.
    pub(super) fn by_neighbourhoods(
        &self,
        first: &PlacedBody,
        operands: &[PlacedBody],
        op: BooleanOp,
    ) -> Option<Option<Mesh>> {
        let is_large = first.body.normals.len() > FEW_FACES;
        let may_be_quicker = || is_large || operands.len() > FEW_GROUPS;
        if op == BooleanOp::Intersect
            || operands.is_empty()
            || !self.routes.choose(Route::Neighbourhoods, may_be_quicker)
        {
            return None;
        }
        let mut groups = grouped(operands, self.tolerance);
        let is_quicker = || groups.len() > FEW_GROUPS || is_large && cover_less_than_half_of(&groups, first.bounds());
        if !self.routes.choose(Route::Neighbourhoods, is_quicker) {
            return None;
        }
        let facets = operands.iter().chain([first]).map(|solid| solid.body.mesh.facet_count());
        drop(Algorithm::Stitching.reserve(facets.sum()));
        let mut surface = first.patches();
        let change = self.change_of(&surface, &mut groups, op)?;
        if change.surface.patches.is_empty() {
            return Some(None);
        }
        surface.add(change.surface);
        let mesh = summed(surface, self.tolerance).into_mesh(MeshKind::Solid);
        // A change that missed its face would be left as a skin, which adds its area instead of taking it away.
        let slack = mesh.area_tolerance(self.tolerance);
        let adds_up = (first.body.mesh.area() + change.area - mesh.area()).abs() <= slack;
        (adds_up && mesh.is_closed()).then_some(Some(mesh))
    }

    /// `part` is the solid, at least as far as the surroundings of these groups reach.
    fn change_of(&self, part: &PatchSet, groups: &mut [Group], op: BooleanOp) -> Option<Change> {
        let reach = groups.iter().fold(Bounds::EMPTY, |all, group| all.join(group.surroundings));
        let clipped = (part.patches.len() > MAX_FACES_UNCLIPPED).then(|| within(part, reach, self.tolerance));
        let part = clipped.as_ref().unwrap_or(part);
        if let [group] = groups {
            return self.change_by(part, group, op);
        }
        let centres = Bounds::of_points(groups.iter().map(|group| group.surroundings.centre()));
        let (middle, axis) = (groups.len() / 2, centres.size().max_position());
        let place = |group: &Group| group.surroundings.centre()[axis];
        groups.select_nth_unstable_by(middle, |a, b| place(a).total_cmp(&place(b)));
        let (low, high) = groups.split_at_mut(middle);
        let (low, high) = if self.may_use_threads {
            rayon::join(|| self.change_of(part, low, op), || self.change_of(part, high, op))
        } else {
            (self.change_of(part, low, op), self.change_of(part, high, op))
        };
        Some(low?.and(high?))
    }

    fn change_by(&self, part: &PatchSet, group: &Group, op: BooleanOp) -> Option<Change> {
        let before = Body::new(part.clone().into_mesh(MeshKind::Solid));
        let after = match op {
            _ if !part.patches.is_empty() => {
                self.solve_whole(&PlacedBody::in_place(&before), &group.members, op).ok()?
            }
            BooleanOp::Union => Some(self.unite(&group.members).ok()?),
            _ => None,
        };
        let Some(after) = after.map(Mesh::compacted) else { return Some(Change::default()) };
        let mut surface = part.clone();
        surface.patches.iter_mut().flat_map(|patch| &mut patch.edges).for_each(|edge| edge.reverse());
        surface.add(PatchSet::of_mesh(&after));
        Some(Change { surface: summed(surface, self.tolerance).compacted(), area: after.area() - before.mesh.area() })
    }
}

/// The boxes of different groups do not touch.
fn grouped<'a>(operands: &[PlacedBody<'a>], tolerance: f64) -> Vec<Group<'a>> {
    let boxes: Vec<_> = operands.iter().map(|operand| operand.bounds().grown(16.0 * tolerance)).collect();
    let mut ungrouped = AabbTree::new(boxes.iter().copied());
    let (mut groups, mut is_grouped) = (Vec::new(), vec![false; operands.len()]);
    for seed in 0..operands.len() {
        if is_grouped[seed] {
            continue;
        }
        let (mut members, mut visited) = (ungrouped.take_overlapping(boxes[seed]), 0);
        while let Some(&member) = members.get(visited) {
            visited += 1;
            is_grouped[member] = true;
            members.extend(ungrouped.take_overlapping(boxes[member]));
        }
        members.sort_unstable();
        let bounds = members.iter().fold(Bounds::EMPTY, |all, &member| all.join(boxes[member]));
        let surroundings = Bounds::around(bounds.centre(), bounds.size() * (1.0 + 2.0 * MARGIN));
        groups.push(Group { members: members.into_iter().map(|at| operands[at]).collect(), surroundings });
    }
    groups
}

fn cover_less_than_half_of(groups: &[Group], whole: Bounds) -> bool {
    let shared = |own: Bounds| (own.max.min(whole.max) - own.min.max(whole.min)).max(DVec3::ZERO).element_product();
    groups.iter().map(|group| shared(group.surroundings)).sum::<f64>() < whole.size().element_product() / 2.0
}

fn within(solid: &PatchSet, bounds: Bounds, tolerance: f64) -> PatchSet {
    let sides = DVec3::AXES.map(|axis| [Plane::through(bounds.max, axis), Plane::through(bounds.min, -axis)]);
    let planes: Vec<_> = sides.as_flattened().iter().map(|&plane| (plane, Tags::NONE)).collect();
    solid.clip(&planes, tolerance).map(|clip| clip.inside().compacted()).unwrap_or_default()
}
