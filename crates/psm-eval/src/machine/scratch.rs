//! Derivations that leave nothing in the tree: `shape { }`, `inline` and the arms of `modify`.

use psm_geometry::{BooleanOp, Edit, MeshKind, Operands, Shape};

use super::ir::{BuiltinCall, Chain, Inlining};
use super::{Call, Here, Machine, united};
use crate::failure::{Located, Result};
use crate::value::FreeShape;

impl<'a> Machine<'a> {
    pub(super) fn terminals_of(&mut self, chain: &'a Chain, here: &Here) -> Result<Vec<Shape>> {
        self.check_stack(chain.span)?;
        let (mark, escapes) = (self.model.mark(), self.escapes);
        self.chain(chain, 0, 0, &mut Here { start: here.shape, ..*here })?;
        let shapes = crate::value::collected(self.model.terminals_since(mark).map(|terminal| terminal.shape()));
        if self.escapes == escapes {
            self.model.truncate(mark)
        } else {
            self.model.hide(mark)
        }
        Ok(shapes)
    }

    fn terminals_of_block(&mut self, chain: &'a Chain, here: &Here) -> Result<Vec<Shape>> {
        let block = self.random.next_block();
        let outer = std::mem::replace(&mut self.random, block);
        let shapes = self.terminals_of(chain, here)?;
        self.random = outer;
        Ok(shapes)
    }

    /// `shape { chain }`
    pub(super) fn shape_expression(&mut self, chain: &'a Chain, here: &Here) -> Result<FreeShape> {
        self.scratch_depth += 1;
        let outer = std::mem::replace(&mut self.first_scratch_node, self.model.node_count());
        let shapes = self.terminals_of_block(chain, here)?;
        self.scratch_depth -= 1;
        self.first_scratch_node = outer;
        Ok(FreeShape { style: here.style, ..FreeShape::new(united(shapes, self.segments()).at(chain.span)?) })
    }

    pub(super) fn inline(
        &mut self,
        how: fn(&mut Call) -> Result<Inlining>,
        call: &'a BuiltinCall,
        chain: &'a Chain,
        here: &Here,
    ) -> Result<Shape> {
        let segments = self.segments();
        let shape = match self.builtin(call, here.shape, here, how)? {
            Inlining::Recompose => {
                let (mut edit, whole) = Edit::of_whole(here.shape, segments).at(call.span)?;
                edit.replace(&[0], self.terminals_of_block(chain, &here.with_piece(&whole, here.place))?);
                edit.finish()
            }
            Inlining::Unify => match unified(self.terminals_of_block(chain, here)?, segments).at(call.span)? {
                union if union.frame.axes == here.shape.frame.axes => Ok(union),
                union => here.shape.append(&[union], segments),
            },
            Inlining::Append => here.shape.append(&self.terminals_of_block(chain, here)?, segments),
        };
        shape.at(call.span)
    }
}

/// Even a single shape may have appended parts that overlap.
fn unified(shapes: Vec<Shape>, segments: u32) -> Result<Shape> {
    match &shapes[..] {
        [only] if only.kind() <= MeshKind::Sheet => {
            Ok(Operands::new(Vec::new(), segments).apply(only, BooleanOp::Union, None)?.unwrap_or_else(|| only.clone()))
        }
        _ => united(shapes, segments),
    }
}
