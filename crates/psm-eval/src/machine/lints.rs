//! Slips that show only in a run, and that would otherwise pass in silence.

use psm_geometry::{Component, Selector};
use psm_model::Symbol;
use psm_syntax::{Diagnostic, Span};

use super::ir::Arms;
use super::{Here, Machine};
use crate::messages::{selectors_hint, shadowed_attribute};
use crate::selector_sets::strips_round;
use crate::value::ShapeRef;

impl Machine<'_> {
    /// For an attribute that is read of `member`. It may be a bare one, with another value on the current shape.
    pub(super) fn lint_attribute(&mut self, member: &ShapeRef, name: Symbol, span: Span, here: &Here) {
        let program = self.job.program;
        if !program.bare_attributes.contains(&span) {
            return;
        }
        let styles = &self.model.styles;
        let own = styles.attribute(here.style, name);
        if own.is_some() && own != styles.attribute(self.facts(member, here).style, name) {
            self.warn_once(span, here.node, || shadowed_attribute(program.names.text(name), None));
        }
    }

    /// An inset that goes round y has no `top`, but the same arm may also serve an upright sheet.
    pub(super) fn lint_arms(&mut self, arms: &Arms, pieces: &[Component], here: &Here) {
        let sources = &self.job.program.sources;
        for arm in arms.arms.iter().filter(|arm| arm.never_matches_round.contains(&true)) {
            let Some(strip) = pieces.iter().find(|piece| piece.selectors.contains(Selector::Border)) else { return };
            let normal = here.shape.frame.axes.transpose_mul_vec3(strip.shape.frame.axes.y_axis);
            let Some(axis) = (0..3).find(|&axis| arm.never_matches_round[axis] && normal[axis].abs() > 1.0 - 1e-9)
            else {
                self.retract_warning(arm.span);
                continue;
            };
            self.warn_tentatively(arm.span, here.node, || {
                let (written, round) = (sources.text(arm.span), ["x", "y", "z"][axis]);
                let message =
                    format!("the arm `{written}` can never match: the border goes round this shape's {round} axis");
                Diagnostic::warning(None, message).with_hint(selectors_hint(strips_round(axis)))
            });
        }
    }
}
