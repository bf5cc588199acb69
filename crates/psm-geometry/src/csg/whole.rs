//! The whole of one solid against any number of operands.

use super::pair::Solver;
use crate::body::{Body, PlacedBody};
use crate::{BooleanOp, Mesh, Result};

/// More cutters than this are united first, as taking them in turn would handle the growing result too often.
const MAX_CUTTERS_IN_TURN: usize = 16;

impl Solver {
    pub(super) fn solve_whole(
        &self,
        first: &PlacedBody,
        operands: &[PlacedBody],
        op: BooleanOp,
    ) -> Result<Option<Mesh>> {
        match op {
            BooleanOp::Subtract => self.subtract(first, operands),
            BooleanOp::Intersect => self.intersect(first, operands),
            BooleanOp::Union if operands.iter().all(|operand| self.encloses(first, operand)) => Ok(None),
            BooleanOp::Union => self.unite(&[&[*first], operands].concat()).map(Some),
        }
    }

    fn subtract(&self, first: &PlacedBody, cutters: &[PlacedBody]) -> Result<Option<Mesh>> {
        if cutters.len() > MAX_CUTTERS_IN_TURN {
            let cutter = Body::new(self.unite(cutters)?.compacted());
            return self.combine(first, &PlacedBody::in_place(&cutter), BooleanOp::Subtract);
        }
        self.subtract_in_turn(first, cutters)
    }

    fn intersect(&self, first: &PlacedBody, operands: &[PlacedBody]) -> Result<Option<Mesh>> {
        let mut parts = Vec::new();
        for operand in operands {
            let Some(part) = self.combine(first, operand, BooleanOp::Intersect)? else { return Ok(None) };
            parts.extend((!part.faces.is_empty()).then_some(part));
        }
        if parts.len() < 2 {
            return Ok(Some(parts.pop().unwrap_or_default()));
        }
        let bodies: Vec<_> = parts.into_iter().map(|part| Body::new(part.compacted())).collect();
        let united = self.unite(&bodies.iter().map(PlacedBody::in_place).collect::<Vec<_>>())?;
        let united = Body::new(united.compacted());
        Ok((!self.encloses(&PlacedBody::in_place(&united), first)).then_some(united.mesh))
    }
}
