//! Booleans that wait until their result is needed, and are then done as one.
//!
//! Each boolean handles the whole of its first shape, so a loop that drills holes one by one would take time with the
//! square of their number.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use glam::DVec3;
use smallvec::SmallVec;

use super::{BooleanOp, Operands};
use crate::body::{BodySlot, BoxIndex, Subject};
use crate::{Bounds, Error, Frame, MeshKind, Result, Shape};

/// A shape with no more points than this is cut at once.
const FEW_POINTS: usize = 64;

/// A shape less some others, or united with them. It is never empty.
pub struct Deferred {
    batch: Arc<Batch>,
    /// How many of the batch's operands are this one's.
    count: usize,
    /// In the world. The result lies within them.
    bounds: Bounds,
    /// Corners of the first shape that no cutter has come near, which prove that something is left.
    witnesses: SmallVec<[DVec3; 8]>,
    result: OnceLock<Shape>,
    failure: Arc<OnceLock<Error>>,
}

/// What the steps of one loop share.
struct Batch {
    first: Shape,
    op: BooleanOp,
    segments: u32,
    /// Level sheets combine in plan, at any height.
    is_in_plan: bool,
    queue: Mutex<Queue>,
}

struct Queue {
    shapes: Vec<Shape>,
    index: BoxIndex,
}

/// What becomes of a boolean that may wait.
pub enum Deferral {
    /// No cutter comes near.
    Missed,
    Waits(Arc<Deferred>),
    Refused,
}

impl Operands {
    /// [`Operands::apply`] for later, if that is worth it. If it then fails, it says why in `failure`.
    pub fn defer(&self, shape: &Shape, op: BooleanOp, skip: Option<usize>, failure: &Arc<OnceLock<Error>>) -> Deferral {
        if op == BooleanOp::Intersect || shape.stored_point_count() <= FEW_POINTS {
            return Deferral::Refused;
        }
        let slot = BodySlot::new();
        let first = self.set.subject(shape, &slot);
        let queue = Mutex::new(Queue { shapes: Vec::new(), index: BoxIndex::new(std::iter::empty()) });
        let (segments, is_in_plan) = (self.set.segments(), shape.is_level_sheet());
        let batch = Arc::new(Batch { first: shape.clone(), op, segments, is_in_plan, queue });
        let mesh = &first.body().mesh;
        let corners = mesh.faces.iter().step_by(mesh.faces.len() / 8 + 1).map(|face| mesh.point(face.outer[0]));
        let witnesses = corners.map(|corner| batch.seen(shape.frame.to_world(corner))).collect();
        let (bounds, failure) = (first.world_bounds().grown(first.tolerance), failure.clone());
        let start = Deferred { batch, count: 0, bounds, witnesses, result: OnceLock::new(), failure };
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
            BooleanOp::Intersect => return Deferral::Refused,
            BooleanOp::Union => self.set.all(skip).collect(),
            BooleanOp::Subtract if batch.is_in_plan => self.set.near(super::sheets::at_any_height(shape.bounds), skip),
            BooleanOp::Subtract => self.set.near(shape.bounds, skip),
        };
        if positions.is_empty() {
            return if op == BooleanOp::Subtract { Deferral::Missed } else { Deferral::Refused };
        }
        // Only the latest step of a batch can be continued.
        if op != batch.op || shape.is_settled() || batch.queue().shapes.len() != shape.count {
            return self.defer(shape.shape(), op, skip, failure);
        }
        let operands: Vec<_> = positions.into_iter().map(|at| self.set.member(at)).collect();
        let (mut bounds, mut witnesses) = (shape.bounds, shape.witnesses.clone());
        for operand in &operands {
            let reach = batch.reach_of(operand);
            match op {
                BooleanOp::Union => bounds = bounds.join(operand.world_bounds().grown(operand.tolerance)),
                _ => witnesses.retain(|&mut corner| !reach.overlaps(&Bounds::of_points([corner]))),
            }
        }
        if witnesses.is_empty() || !operands.iter().all(|operand| batch.can_take(operand.shape)) {
            return Deferral::Refused;
        }
        let mut queue = batch.queue();
        for operand in &operands {
            let at = queue.shapes.len();
            queue.index.insert(batch.reach_of(operand), at);
            queue.shapes.push(operand.shape.clone());
        }
        let (batch, count, failure) = (batch.clone(), queue.shapes.len(), failure.clone());
        Deferral::Waits(Deferred { batch, count, bounds, witnesses, result: OnceLock::new(), failure }.into())
    }
}

impl Batch {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn seen(&self, point: DVec3) -> DVec3 {
        if self.is_in_plan { point.with_y(0.0) } else { point }
    }

    /// With room to spare, so that what lies outside is more than a sliver.
    fn reach_of(&self, operand: &Subject) -> Bounds {
        let Bounds { min, max } = operand.world_bounds().grown(1e3 * operand.tolerance);
        Bounds { min: self.seen(min), max: self.seen(max) }
    }

    /// Shapes of kinds that do not combine are refused at once, by the boolean itself.
    fn can_take(&self, operand: &Shape) -> bool {
        match (self.first.kind(), operand.kind()) {
            (MeshKind::Solid, MeshKind::Solid) => true,
            (MeshKind::Sheet, MeshKind::Solid) => self.op == BooleanOp::Subtract,
            _ => self.is_in_plan && operand.is_level_sheet(),
        }
    }

    fn applied(&self, operands: Vec<Shape>) -> Result<Shape> {
        let changed = Operands::new(operands, self.segments).apply(&self.first, self.op, None)?;
        Ok(changed.unwrap_or_else(|| self.first.clone()))
    }
}

impl Deferred {
    /// Does the booleans, the first time. If they fail it gives the first shape, and the caller must look at the
    /// `failure` that it handed in before it shows any result.
    pub fn shape(&self) -> &Shape {
        // The work is done outside the cell, as a thread that waits for others may take on work that needs it too.
        self.result.get().unwrap_or_else(|| {
            let operands = self.batch.queue().shapes[..self.count].to_vec();
            let result = self.batch.applied(operands).unwrap_or_else(|error| {
                self.failure.get_or_init(|| error);
                self.batch.first.clone()
            });
            self.result.get_or_init(|| result)
        })
    }

    pub fn is_settled(&self) -> bool {
        self.result.get().is_some()
    }

    pub fn kind(&self) -> MeshKind {
        self.batch.first.kind()
    }

    /// A box that the result lies in.
    pub fn envelope(&self) -> Shape {
        Shape::cuboid(Frame::WORLD.moved_to(self.bounds.centre()), self.bounds.size())
    }

    /// A shape that is the same as the result in and around `other`, for the price of the operands that lie there.
    pub fn around(&self, other: &Shape) -> Result<Shape> {
        if self.is_settled() {
            return Ok(self.shape().clone());
        }
        let (batch, slot) = (&self.batch, BodySlot::new());
        let reach = batch.reach_of(&Subject::new(other, &slot, batch.segments));
        let queue = batch.queue();
        let mut near: Vec<_> = queue.index.overlapping(reach).filter(|&at| at < self.count).collect();
        near.sort_unstable();
        let operands = near.into_iter().map(|at| queue.shapes[at].clone()).collect();
        drop(queue);
        batch.applied(operands)
    }
}

impl fmt::Debug for Deferred {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:?} of {:?} and {} more", self.batch.op, self.batch.first, self.count)
    }
}
