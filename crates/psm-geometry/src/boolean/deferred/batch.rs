//! The operands that wait for one shape.

use std::sync::{Mutex, MutexGuard, PoisonError};

use glam::DVec3;

use crate::prepared::PreparedShape;
use crate::spatial::AabbTree;
use crate::{BooleanOp, Bounds, MeshKind, Operands, Result, Shape};

/// What the steps of one loop share. It only grows, and each step knows how many of the operands are its own.
pub(super) struct Batch {
    pub first: Shape,
    pub segments: u32,
    /// Level sheets combine in plan, at any height.
    pub is_in_plan: bool,
    queue: Mutex<Queue>,
}

struct Queue {
    /// Each with its round. Even rounds subtract and odd ones unite.
    operands: Vec<(Shape, usize)>,
    /// Those that are subtracted, and those that are united.
    indexes: [AabbTree; 2],
}

impl Batch {
    pub fn new(first: &Shape, segments: u32) -> Batch {
        let indexes = [(); 2].map(|()| AabbTree::new(std::iter::empty()));
        let queue = Mutex::new(Queue { operands: Vec::new(), indexes });
        Batch { first: first.clone(), segments, is_in_plan: first.is_level_sheet(), queue }
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn count(&self) -> usize {
        self.queue().operands.len()
    }

    pub fn projected(&self, point: DVec3) -> DVec3 {
        if self.is_in_plan { point.with_y(0.0) } else { point }
    }

    /// With room to spare, so that what lies outside is more than a sliver.
    pub fn aabb_of(&self, operand: &PreparedShape) -> Bounds {
        let Bounds { min, max } = operand.world_bounds().grown(1e3 * operand.tolerance);
        Bounds { min: self.projected(min), max: self.projected(max) }
    }

    /// Shapes of kinds that do not combine are refused at once, by the boolean itself.
    pub fn can_take(&self, op: BooleanOp, operand: &Shape) -> bool {
        match (self.first.kind(), operand.kind()) {
            (MeshKind::Solid, MeshKind::Solid) => true,
            (MeshKind::Sheet, MeshKind::Solid) => op == BooleanOp::Subtract,
            _ => self.is_in_plan && operand.is_level_sheet(),
        }
    }

    /// Gives the new count. The order matters only between a cut and a union in one place, so an operand goes into the
    /// first round after those of the other kind that it comes near.
    pub fn add(&self, op: BooleanOp, operands: &[PreparedShape]) -> usize {
        let (mut queue, kind) = (self.queue(), usize::from(op == BooleanOp::Union));
        for operand in operands {
            let (reach, at) = (self.aabb_of(operand), queue.operands.len());
            let earlier = queue.indexes[1 - kind].overlapping(reach).map(|other| queue.operands[other].1).max();
            queue.indexes[kind].insert(reach, at);
            queue.operands.push((operand.shape.clone(), earlier.map_or(kind, |round| round + 1)));
        }
        queue.operands.len()
    }

    /// The first shape with the first `count` operands, or with those of them that reach into some bounds.
    pub fn applied(&self, count: usize, within: Option<Bounds>) -> Result<Shape> {
        let queue = self.queue();
        let mut chosen: Vec<_> = match within {
            Some(bounds) => queue.indexes.iter().flat_map(|index| index.overlapping(bounds)).collect(),
            None => (0..count).collect(),
        };
        chosen.retain(|&at| at < count);
        chosen.sort_unstable_by_key(|&at| (queue.operands[at].1, at));
        let chosen: Vec<_> = chosen.into_iter().map(|at| queue.operands[at].clone()).collect();
        drop(queue);
        chosen.chunk_by(|a, b| a.1 == b.1).try_fold(self.first.clone(), |shape, round| {
            let op = [BooleanOp::Subtract, BooleanOp::Union][round[0].1 % 2];
            let operands = Operands::new(round.iter().map(|(operand, _)| operand.clone()).collect(), self.segments);
            Ok(operands.apply(&shape, op, None)?.unwrap_or(shape))
        })
    }
}
