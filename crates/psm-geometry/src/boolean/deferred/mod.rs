//! Booleans that wait until their result is needed, and are then done together.
//!
//! Each boolean handles the whole of its first shape, so a loop that drills holes one by one would take time with the
//! square of their number.

mod batch;

use std::fmt;
use std::sync::{Arc, OnceLock};

use glam::DVec3;

use super::Operands;
use crate::prepared::{BodySlot, PreparedShape};
use crate::{BooleanOp, Bounds, Error, Frame, MeshKind, Result, Shape, ShapeSet};
use batch::Batch;

/// A shape with no more points than this is cut at once.
const FEW_POINTS: usize = 64;
/// Six of the box in the shape's own axes, and six of that in the world's.
const SIDES: usize = 12;

/// A shape with some others taken from it or added to it. It is never empty.
pub struct Deferred {
    batch: Arc<Batch>,
    /// How many of the batch's operands are this one's.
    count: usize,
    /// In the world. The result lies within them.
    bounds: Bounds,
    witnesses: Vec<Witness>,
    /// Whether a union may have reached beyond the boxes of the first shape.
    may_be_larger: bool,
    result: OnceLock<Shape>,
    failure: Arc<OnceLock<Error>>,
}

/// A corner of the first shape that no cutter has come near. It proves that something is left, and that the shape still
/// reaches one side of its boxes.
#[derive(Clone, Copy)]
struct Witness {
    corner: DVec3,
    side: usize,
}

/// What becomes of a boolean that may wait.
#[non_exhaustive]
pub enum Deferral {
    /// No cutter comes near.
    Missed,
    /// The boolean is put off, and this stands for its result.
    Waits(Arc<Deferred>),
    /// It cannot wait, or is not worth it: use [`Operands::apply`].
    Refused,
}

impl Operands {
    /// [`Operands::apply`] for later, if that is worth it. If it then fails, it says why in `failure`.
    pub fn defer(&self, shape: &Shape, op: BooleanOp, skip: Option<usize>, failure: &Arc<OnceLock<Error>>) -> Deferral {
        if op == BooleanOp::Intersect || shape.stored_point_count() <= FEW_POINTS {
            return Deferral::Refused;
        }
        let (slot, batch) = (BodySlot::new(), Arc::new(Batch::new(shape, self.set.segments())));
        let first = self.set.prepare(shape, &slot);
        let bounds = first.world_bounds().grown(first.tolerance);
        if op == BooleanOp::Subtract && self.near(&batch, bounds, skip).is_empty() {
            return Deferral::Missed;
        }
        let (witnesses, failure) = (witnesses(&first, &batch), failure.clone());
        let result = OnceLock::new();
        let start = Deferred { batch, count: 0, bounds, witnesses, may_be_larger: false, result, failure };
        self.defer_more(&start, op, skip, &start.failure)
    }

    /// The same for a shape that is itself waiting.
    pub fn defer_more(
        &self,
        shape: &Deferred,
        op: BooleanOp,
        skip: Option<usize>,
        failure: &Arc<OnceLock<Error>>,
    ) -> Deferral {
        let batch = &shape.batch;
        let positions = match op {
            BooleanOp::Intersect => Vec::new(),
            BooleanOp::Union => self.set.all(skip).collect(),
            BooleanOp::Subtract => self.near(batch, shape.bounds, skip),
        };
        if positions.is_empty() {
            return if op == BooleanOp::Subtract { Deferral::Missed } else { Deferral::Refused };
        }
        // Only the latest step of a batch can be continued.
        if shape.is_settled() || batch.count() != shape.count {
            return self.defer(shape.shape(), op, skip, failure);
        }
        let operands: Vec<_> = positions.into_iter().map(|at| self.set.member(at)).collect();
        let (mut bounds, mut witnesses) = (shape.bounds, shape.witnesses.clone());
        for operand in &operands {
            let reach = batch.aabb_of(operand);
            match op {
                BooleanOp::Union => bounds = bounds.join(operand.world_bounds().grown(operand.tolerance)),
                _ => witnesses.retain(|witness| !reach.overlaps(&Bounds::of_points([witness.corner]))),
            }
        }
        if witnesses.is_empty() || !operands.iter().all(|operand| batch.can_take(op, operand.shape)) {
            return Deferral::Refused;
        }
        let (count, may_be_larger) = (batch.add(op, &operands), shape.may_be_larger || op == BooleanOp::Union);
        let (batch, result, failure) = (batch.clone(), OnceLock::new(), failure.clone());
        Deferral::Waits(Deferred { batch, count, bounds, witnesses, may_be_larger, result, failure }.into())
    }

    fn near(&self, batch: &Batch, bounds: Bounds, skip: Option<usize>) -> Vec<usize> {
        self.set.near(if batch.is_in_plan { super::sheets::at_any_height(bounds) } else { bounds }, skip)
    }
}

/// For each side, the first corner that lies on it and the last.
fn witnesses(first: &PreparedShape, batch: &Batch) -> Vec<Witness> {
    let (own, frame) = (&first.body().mesh.points, &first.shape.frame);
    let in_world: Vec<_> = own.iter().map(|&point| frame.to_world(point)).collect();
    let on_side = |side: usize| {
        let points = if side < 6 { own } else { &in_world };
        let height = |point: &DVec3| point[side % 3] * if side % 6 < 3 { 1.0 } else { -1.0 };
        let top = points.iter().map(height).fold(f64::MIN, f64::max);
        let is_on = |point: &DVec3| height(point) == top;
        let ends = [points.iter().position(is_on), points.iter().rposition(is_on)];
        ends.map(|at| at.map(|at| Witness { corner: batch.projected(in_world[at]), side }))
    };
    (0..SIDES).flat_map(on_side).flatten().collect()
}

impl Deferred {
    /// Does the booleans, the first time. If they fail it gives the first shape, and the caller must look at the
    /// `failure` that it handed in before it shows any result.
    pub fn shape(&self) -> &Shape {
        // The work is done outside the cell, as a thread that waits for others may take on work that needs it too.
        self.result.get().unwrap_or_else(|| {
            let result = self.batch.applied(self.count, None).unwrap_or_else(|error| {
                self.failure.get_or_init(|| error);
                self.batch.first.clone()
            });
            self.result.get_or_init(|| result)
        })
    }

    /// Whether the booleans have been done, so that [`Deferred::shape`] costs nothing.
    pub fn is_settled(&self) -> bool {
        self.result.get().is_some()
    }

    /// That of the result, told without doing the booleans.
    pub fn kind(&self) -> MeshKind {
        self.batch.first.kind()
    }

    /// A box that the result lies in.
    pub fn envelope(&self) -> Shape {
        Shape::cuboid(Frame::WORLD.moved_to(self.bounds.centre()), self.bounds.size())
    }

    /// A shape with the frame, the size and the bounds of the result: the first, if the cuts have left those alone.
    pub fn boxed_alike(&self) -> &Shape {
        let sides = self.witnesses.chunk_by(|a, b| a.side == b.side).count();
        if sides == SIDES && !self.may_be_larger && !self.is_settled() { &self.batch.first } else { self.shape() }
    }

    /// A shape that is the same as the result in and around `other`, for the price of the operands that lie there.
    pub fn around(&self, other: &Shape) -> Result<Shape> {
        self.within(0.0, other)
    }

    /// The least gap between the result and another shape, unless that is empty.
    pub fn distance(&self, other: &Shape) -> Result<Option<f64>> {
        let (others, mut radius) = (ShapeSet::new(vec![other.clone()], self.batch.segments), 0.0);
        loop {
            match others.distance(&self.within(radius, other)?, None)? {
                Some(gap) if gap > radius && !self.is_settled() => radius = 2.0 * gap,
                gap => return Ok(gap),
            }
        }
    }

    fn within(&self, radius: f64, other: &Shape) -> Result<Shape> {
        if self.is_settled() {
            return Ok(self.shape().clone());
        }
        let reach = self.batch.aabb_of(&PreparedShape::new(other, &BodySlot::new(), self.batch.segments));
        self.batch.applied(self.count, Some(reach.grown(radius)))
    }
}

impl fmt::Debug for Deferred {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:?} with {} operands", self.batch.first, self.count)
    }
}
