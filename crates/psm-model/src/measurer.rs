//! Measuring terminals one after another. Neighbours are stored side by side, and mostly differ only in their place.

use glam::DVec3;
use psm_geometry::{Bounds, Measures, Shape};

use crate::chunked::Cursor;
use crate::packed::Placement;
use crate::records::{Node, OwnShape, TerminalRecord};
use crate::{Model, StyleId, Symbol, TerminalId};

pub(crate) struct Measurer<'a> {
    model: &'a Model,
    terminals: Cursor<'a, TerminalRecord>,
    nodes: Cursor<'a, Node>,
    placements: Cursor<'a, Placement>,
    /// The template and the dimensions that were measured last.
    last: Option<(u32, DVec3)>,
    /// Theirs, with the bounds taken from the centre.
    measures: Measures,
}

impl<'a> Measurer<'a> {
    pub fn new(model: &'a Model) -> Self {
        Measurer {
            model,
            terminals: Cursor::new(&model.terminals),
            nodes: Cursor::new(&model.nodes),
            placements: model.shapes.placements(),
            last: None,
            measures: Shape::EMPTY.measures(),
        }
    }

    /// A terminal's label, style and measures.
    #[inline(always)]
    pub fn measure(&mut self, id: TerminalId) -> (Symbol, StyleId, Measures) {
        let terminal = self.terminals.get(id.0);
        let node = self.nodes.get(terminal.node.0);
        let packed = match terminal.own_shape().map(|at| &self.model.own_shapes[at]) {
            None => node.received,
            Some(OwnShape { derived, edit: None }) => *derived,
            Some(OwnShape { edit: Some(edit), .. }) => {
                return (node.name, terminal.style, moved(edit.shape().measures(), DVec3::ZERO));
            }
        };
        let &Placement { centre, dimensions, .. } = self.placements.get(packed.placement);
        if self.last != Some((packed.template, dimensions)) {
            self.last = Some((packed.template, dimensions));
            self.measures = self.model.shapes.measures(packed, dimensions);
        }
        (node.name, terminal.style, moved(self.measures, centre))
    }
}

#[inline(always)]
fn moved(measures: Measures, by: DVec3) -> Measures {
    Measures { bounds: Bounds { min: measures.bounds.min + by, max: measures.bounds.max + by }, ..measures }
}
