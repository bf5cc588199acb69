//! How shapes lie to each other.

mod distance;
mod pair;

use std::collections::VecDeque;
use std::sync::OnceLock;

use rayon::prelude::*;

use crate::memory::Need;
use crate::prepared::{BodySlot, PreparedShape};
use crate::spatial::AabbTree;
use crate::union_find::connected_components;
use crate::{Bounds, MeshKind, Result, Shape, memory};

/// A list of shapes with a spatial index. `skip` leaves out the member at that index.
///
/// Making one costs next to nothing: the index and each member's facets are made when first needed.
pub struct ShapeSet {
    shapes: Vec<Shape>,
    bodies: Vec<BodySlot>,
    index: OnceLock<AabbTree>,
    segments: u32,
}

impl ShapeSet {
    /// Members keep their indices in `shapes`. Empty ones are related to nothing.
    pub fn new(shapes: Vec<Shape>, segments: u32) -> ShapeSet {
        memory::claim(shapes.len() * size_of::<BodySlot>(), Need::Shapes);
        ShapeSet { bodies: vec![BodySlot::new(); shapes.len()], shapes, index: OnceLock::new(), segments }
    }

    /// The member at this index, which must exist.
    pub fn shape(&self, at: usize) -> &Shape {
        &self.shapes[at]
    }

    /// Adds a member at the end.
    pub fn push(&mut self, shape: Shape) {
        self.shapes.push(Shape::EMPTY);
        self.bodies.push(BodySlot::new());
        self.replace(self.shapes.len() - 1, shape);
    }

    /// Changes one member, at the cost of that one alone.
    pub fn replace(&mut self, at: usize, shape: Shape) {
        let old_entry = self.index.take().map(|index| (index, self.aabb_of(at)));
        (self.shapes[at], self.bodies[at]) = (shape, BodySlot::new());
        if let Some((mut index, old_reach)) = old_entry {
            index.remove(old_reach, at);
            index.insert(self.aabb_of(at), at);
            self.index = index.into();
        }
    }

    /// Whether any member shares volume with `shape`.
    pub fn intersects(&self, shape: &Shape, skip: Option<usize>) -> Result<bool> {
        Ok(self.any_near(shape, skip, |prepared, member| prepared.intersects(member)))
    }

    /// The indices, in order, of the members that share volume with `shape`.
    pub fn intersecting(&self, shape: &Shape) -> Vec<usize> {
        let slot = BodySlot::new();
        let (prepared, mut near) = (self.prepare(shape, &slot), self.around(shape));
        near.retain(|&at| prepared.intersects(&self.member(at)));
        near
    }

    /// The indices, in order, of the members whose bounding boxes in the world meet that of `shape`.
    pub fn around(&self, shape: &Shape) -> Vec<usize> {
        if shape.is_empty() { Vec::new() } else { self.near(shape.world_bounds().grown(shape.tolerance()), None) }
    }

    /// Whether any member shares surface, but no volume, with `shape`.
    pub fn touches(&self, shape: &Shape, skip: Option<usize>) -> Result<bool> {
        Ok(self.any_near(shape, skip, |prepared, member| prepared.touches(member)))
    }

    /// Whether `shape` encloses any member.
    pub fn contained_in(&self, shape: &Shape, skip: Option<usize>) -> Result<bool> {
        Ok(self.any_near(shape, skip, |prepared, member| prepared.encloses(member)))
    }

    /// The least gap to any member, if there is one.
    pub fn distance(&self, shape: &Shape, skip: Option<usize>) -> Result<Option<f64>> {
        if shape.is_empty() {
            return Ok(None);
        }
        let slot = BodySlot::new();
        let prepared = self.prepare(shape, &slot);
        let measure = |at, least| if Some(at) == skip { least } else { prepared.gap(&self.member(at), least) };
        let gap = self.index().min_distance(prepared.world_bounds(), f64::INFINITY, measure);
        Ok(gap.is_finite().then_some(gap))
    }

    /// The pairs of members that share volume, sorted.
    pub fn clashes(&self) -> Result<Vec<(usize, usize)>> {
        let index = self.index();
        let clashes_of = |first: usize| {
            let member = self.member(first);
            // Solids that merely touch need not be looked at.
            let margin = member.tolerance * if member.shape.kind() == MeshKind::Solid { -0.25 } else { 1.0 };
            (index.overlapping(member.world_bounds().grown(margin)))
                .filter(move |&second| first < second && member.intersects(&self.member(second)))
                .map(move |second| (first, second))
        };
        let add = |mut pairs: Vec<_>, more: Vec<_>| {
            memory::grow(&mut pairs, more.len(), Need::Values);
            pairs.extend(more);
            pairs
        };
        let mut pairs = (0..self.shapes.len())
            .into_par_iter()
            .with_min_len(64)
            .filter(|&at| !self.shapes[at].is_empty())
            .map(|at| clashes_of(at).collect())
            .reduce(Vec::new, add);
        pairs.sort_unstable();
        Ok(pairs)
    }

    /// The fewest members that lead from one shape to the other, each touching or intersecting the next.
    /// Neither end is among them, whether or not it is a member.
    pub fn route(&self, from: &Shape, to: &Shape) -> Result<Option<Vec<usize>>> {
        if from.is_empty() || to.is_empty() {
            return Ok(None);
        }
        let slots = [BodySlot::new(), BodySlot::new()];
        let goal = self.prepare(to, &slots[1]);
        // For each member that has been reached, the one before it; `None` stands for the start.
        let mut came_from: Vec<Option<Option<usize>>> = vec![None; self.shapes.len()];
        let mut queue = VecDeque::from([None]);
        while let Some(step) = queue.pop_front() {
            let here = step.map_or_else(|| self.prepare(from, &slots[0]), |at| self.member(at));
            if are_linked(&here, &goal) {
                let mut chain: Vec<_> = std::iter::successors(step, |&at| came_from[at].flatten()).collect();
                chain.reverse();
                return Ok(Some(chain));
            }
            for next in self.near(here.world_bounds().grown(here.tolerance), None) {
                if came_from[next].is_none() && are_linked(&here, &self.member(next)) {
                    came_from[next] = Some(step);
                    queue.push_back(Some(next));
                }
            }
        }
        Ok(None)
    }

    /// The members in groups that hang together, each touching or intersecting another. All are in order.
    pub fn connected_groups(&self) -> Vec<Vec<usize>> {
        let links_of = |first: usize| {
            let member = self.member(first);
            let near = self.near(member.world_bounds().grown(member.tolerance), None).into_iter();
            let linked = near.filter(move |&second| first < second && are_linked(&member, &self.member(second)));
            linked.map(move |second| [first as u32, second as u32])
        };
        let members: Vec<_> = self.all(None).collect();
        let links: Vec<_> = members.par_iter().with_min_len(64).flat_map_iter(|&at| links_of(at)).collect();
        let roots = connected_components(self.shapes.len(), links.into_iter());
        let mut groups = vec![Vec::new(); self.shapes.len()];
        members.into_iter().for_each(|at| groups[roots[at] as usize].push(at));
        groups.retain(|group| !group.is_empty());
        groups
    }

    /// The indices, in order, of the members that lie near enough to any of `others` to touch it.
    pub fn near_any(&self, others: &ShapeSet) -> Vec<usize> {
        let reach = |at| others.aabb_of(at).grown(2.0 * others.member(at).tolerance);
        let mut near: Vec<_> = others.all(None).flat_map(|at| self.near(reach(at), None)).collect();
        near.sort_unstable();
        near.dedup();
        near
    }

    pub(crate) fn segments(&self) -> u32 {
        self.segments
    }

    pub(crate) fn prepare<'a>(&self, shape: &'a Shape, slot: &'a BodySlot) -> PreparedShape<'a> {
        PreparedShape::new(shape, slot, self.segments)
    }

    pub(crate) fn member(&self, at: usize) -> PreparedShape<'_> {
        self.prepare(&self.shapes[at], &self.bodies[at])
    }

    /// The indices of all members but the empty ones.
    pub(crate) fn all(&self, skip: Option<usize>) -> impl Iterator<Item = usize> {
        (0..self.shapes.len()).filter(move |&at| Some(at) != skip && !self.shapes[at].is_empty())
    }

    /// The indices, in order, of the members whose boxes reach into these bounds of the world.
    pub(crate) fn near(&self, bounds: Bounds, skip: Option<usize>) -> Vec<usize> {
        if self.shapes.len() == 1 {
            return self.all(skip).filter(|&at| self.aabb_of(at).overlaps(&bounds)).collect();
        }
        let mut near: Vec<_> = self.index().overlapping(bounds).filter(|&at| Some(at) != skip).collect();
        near.sort_unstable();
        near
    }

    fn aabb_of(&self, at: usize) -> Bounds {
        self.member(at).world_bounds()
    }

    fn index(&self) -> &AabbTree {
        self.index.get_or_init(|| AabbTree::new((0..self.shapes.len()).map(|at| self.aabb_of(at))))
    }

    fn any_near(
        &self,
        shape: &Shape,
        skip: Option<usize>,
        holds: impl Fn(&PreparedShape, &PreparedShape) -> bool,
    ) -> bool {
        let slot = BodySlot::new();
        let prepared = self.prepare(shape, &slot);
        let near = || self.near(prepared.world_bounds().grown(prepared.tolerance), skip);
        !shape.is_empty() && near().into_iter().any(|at| holds(&prepared, &self.member(at)))
    }
}

fn are_linked(a: &PreparedShape, b: &PreparedShape) -> bool {
    a.intersects(b) || a.meets(b)
}
