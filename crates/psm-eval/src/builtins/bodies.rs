//! Telling elements what a boolean has taken from their parts, so that their bodies lose the same.

use std::collections::BTreeMap;

use psm_geometry::BooleanOp;
use psm_model::{ElementId, TerminalId};

use super::declare::Context;
use crate::failure::Result;
use crate::machine::Prepared;
use crate::value::ShapeRef;

/// `changed` are the terminals that one call has cut by `operands`, or intersected with them.
pub fn note_cuts(context: &mut Context, changed: &[TerminalId], op: BooleanOp, operands: &Prepared) -> Result<()> {
    let mut cuts = BTreeMap::<(ElementId, Option<usize>), Vec<TerminalId>>::new();
    for &part in changed {
        let Some(element) = context.body_with_part(part) else { continue };
        if op == BooleanOp::Intersect {
            cuts.entry((element, None)).or_default().push(part);
            continue;
        }
        // Where one part is cut back to another, the element is as whole as before.
        let is_own =
            |cutter: &ShapeRef| cutter.terminal().is_some_and(|one| context.body_with_part(one) == Some(element));
        for at in operands.operands.set().around(&context.uncut_shape(part)) {
            if !is_own(&operands.members[at]) {
                cuts.entry((element, Some(at))).or_default().push(part);
            }
        }
    }
    for ((element, at), parts) in cuts {
        let cutter = match at {
            Some(at) => operands.operands.set().shape(at).clone(),
            None => {
                let Some(marking) = context.marking(&ShapeRef::Terminal(parts[0]), None) else { continue };
                let outside = operands.operands.apply(&marking.shape, BooleanOp::Subtract, None)?;
                outside.unwrap_or_else(|| marking.shape.clone())
            }
        };
        context.note_cut(element, cutter, parts);
    }
    Ok(())
}
