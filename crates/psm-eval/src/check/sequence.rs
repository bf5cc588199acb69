//! The operations of a chain so far, and how `I` gathers those around it.

use crate::machine::ir::{Operation, Step};

pub enum Lowered {
    Operation(Operation),
    /// `T`, `R` or `S`, or a binding among them, which an `I` straight after it takes for itself.
    Motion(Step),
}

#[derive(Default)]
pub struct Sequence {
    operations: Vec<Operation>,
    /// How many of the last operations are motions.
    motions: usize,
    /// Where the first `I` since the last division is, and whether another has followed.
    creation: Option<(usize, bool)>,
}

impl Sequence {
    pub fn push(&mut self, lowered: Lowered) {
        let motions = std::mem::take(&mut self.motions);
        let operation = match lowered {
            Lowered::Motion(step) => {
                self.motions = motions + 1;
                Operation::Step(step)
            }
            Lowered::Operation(Operation::Step(Step::Create(mut creation))) => {
                creation.take_motions(self.drain_steps(self.operations.len() - motions));
                self.creation = Some(self.creation.map_or((self.operations.len(), false), |(first, _)| (first, true)));
                Operation::Step(Step::Create(creation))
            }
            Lowered::Operation(step @ Operation::Step(_)) => step,
            Lowered::Operation(division) => {
                self.gather_creations();
                division
            }
        };
        self.operations.push(operation);
    }

    /// Nothing if several `I`s leave several shapes.
    pub fn for_one_shape(&self) -> &[Operation] {
        if matches!(self.creation, Some((_, true))) { &[] } else { &self.operations }
    }

    /// All of them, once no more will follow.
    pub fn finished(&mut self) -> &mut Vec<Operation> {
        self.gather_creations();
        &mut self.operations
    }

    fn gather_creations(&mut self) {
        if let Some((first, true)) = self.creation.take() {
            let steps = self.drain_steps(first);
            self.operations.push(Operation::Several(steps));
        }
    }

    fn drain_steps(&mut self, from: usize) -> Vec<Step> {
        let step = |operation| if let Operation::Step(step) = operation { Some(step) } else { None };
        self.operations.drain(from..).filter_map(step).collect()
    }
}
