//! `splitArea`: a `split` whose sizes are first turned from areas into lengths.

use psm_geometry::{Division, DivisionAxis, Number, Size};
use psm_syntax::{Diagnostic, Span};

use super::Machine;
use super::divide::REST_HINT;
use super::siblings::Siblings;
use crate::failure::{Located, Result};

impl<'a> Machine<'a> {
    #[inline(never)]
    pub(super) fn divide_by_area(
        &mut self,
        axis: DivisionAxis,
        areas: &[Size],
        span: Span,
        siblings: &Siblings<'a, '_>,
    ) -> Result<()> {
        let (DivisionAxis::Straight(along), here) = (axis, siblings.here) else {
            unreachable!("splitArea takes only x, y and z")
        };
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
        self.divide_any(&plan, axis, span, siblings)
    }
}
