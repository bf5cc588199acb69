//! `splitArea`: a `split` whose sizes are first turned from areas into lengths.

use psm_geometry::{Axis, Division, DivisionAxis, Number};
use psm_syntax::Diagnostic;

use super::divide::REST_HINT;
use super::ir::{self, Chain};
use super::siblings::Siblings;
use super::{Here, Machine};
use crate::failure::{Located, Result};
use crate::value::{SizeList, misplaced_group};

impl<'a> Machine<'a> {
    #[inline(never)]
    pub(super) fn divide_by_area(
        &mut self,
        division: &'a ir::Division,
        chain: &'a Chain,
        next: usize,
        here: &Here,
    ) -> Result<()> {
        let (along, span) = (Axis::ALL[self.number(&division.axis, here)? as usize], division.span);
        let (axis, mut computed) = (DivisionAxis::Straight(along), SizeList::default());
        let (areas, []) = self.sizes(division, &mut computed, here)? else { return Err(misplaced_group().at(span)) };
        self.note_location(span, here.node);
        let cuts = here.shape.lengths_for_areas(along, areas).at(span)?;
        let plan = Division::split(here.shape, axis, &cuts.lengths).at(span)?;
        self.check_shape_budget(plan.planned_count(), span)?;
        if let Some((covered, whole)) = cuts.shortfall {
            self.warn(span, here.node, || {
                let (covered, whole) = (Number(covered), Number(whole));
                let message = format!("these areas cover {covered} m² of {whole} m², so the rest is dropped");
                Diagnostic::warning(None, message).with_hint(REST_HINT)
            });
        }
        self.divide_any(&plan, axis, span, &Siblings { chain, next, here, random: self.random.rewound(), count: 0 })
    }
}
