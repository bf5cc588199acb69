//! What a `Shape` value refers to.

use std::borrow::Cow;

use psm_geometry::{BooleanOp, Operands, Shape};
use psm_model::{AttributeValue, Model, NodeId, Place, StyleId, TerminalId};

use super::ir::Current;
use super::{Here, Machine};
use crate::failure::Result;
use crate::value::{FreeShape, ShapeRef};

/// All of a shape but its geometry.
#[derive(Clone, Copy)]
pub struct Facts {
    pub style: StyleId,
    pub place: Place,
    pub node: Option<NodeId>,
}

/// A terminal that was removed is empty.
#[inline]
pub fn geometry<'s>(model: &Model, shape: &'s ShapeRef, piece: &'s Shape) -> Cow<'s, Shape> {
    match shape {
        ShapeRef::Piece => Cow::Borrowed(piece),
        ShapeRef::Free(free) => Cow::Borrowed(free.shape()),
        ShapeRef::Node(node) => Cow::Owned(model.shape(*node)),
        ShapeRef::Terminal(id) => match model.terminal(*id) {
            terminal if terminal.is_removed() => Cow::Owned(Shape::new(terminal.shape().frame, Shape::EMPTY.form)),
            terminal => Cow::Owned(terminal.shape()),
        },
    }
}

/// A style with nothing but the attributes of a feature.
pub fn feature_style(model: &mut Model, attributes: &[(String, AttributeValue)]) -> StyleId {
    attributes.iter().fold(StyleId::default(), |style, (name, value)| {
        let name = model.names.intern(name);
        model.styles.with_attribute(style, name, value.clone(), true)
    })
}

/// The union of some shapes, in the axes of the first.
pub fn united(mut shapes: Vec<Shape>, segments: u32) -> Result<Shape> {
    shapes.retain(|shape| !shape.is_empty());
    if shapes.len() < 2 {
        return Ok(shapes.pop().unwrap_or(Shape::EMPTY));
    }
    let first = shapes.remove(0);
    Ok(Operands::new(shapes, segments).apply(&first, BooleanOp::Union, None)?.unwrap_or(first))
}

impl Machine<'_> {
    #[inline]
    pub fn facts(&self, shape: &ShapeRef, here: &Here) -> Facts {
        match *shape {
            ShapeRef::Piece => Facts { style: here.style, place: here.place, node: Some(here.node) },
            ShapeRef::Free(ref free) => Facts { style: free.style, place: free.place, node: free.node },
            ShapeRef::Node(node) => {
                Facts { style: self.model.style(node), place: self.model.place(node), node: Some(node) }
            }
            ShapeRef::Terminal(id) => {
                let terminal = self.model.terminal(id);
                Facts { style: terminal.style(), place: terminal.place(), node: Some(terminal.node()) }
            }
        }
    }

    /// New geometry with the label, style, place and element of `like`.
    pub fn free_shape(&self, shape: Shape, like: &ShapeRef, here: &Here) -> FreeShape {
        let Facts { style, place, node } = self.facts(like, here);
        let (element, copied_from) = (self.element_of(like), like.copied_from().cloned());
        FreeShape { style, place, node, element, copied_from, ..FreeShape::new(shape) }
    }

    /// Says that the program may now hold ids of the model, which must then stay valid.
    pub fn note_escape(&mut self) {
        self.escapes += 1;
    }

    #[inline]
    pub(super) fn current(&mut self, which: Current, kept: bool, here: &Here) -> ShapeRef {
        self.escapes += u64::from(kept);
        match which {
            Current::MyShape => ShapeRef::Node(self.frame.method.node),
            Current::Scope => ShapeRef::Node(here.node),
            Current::Piece if kept => {
                ShapeRef::Free(self.free_shape(here.shape.clone(), &ShapeRef::Piece, here).into())
            }
            Current::Piece => ShapeRef::Piece,
        }
    }

    /// `shape { }` leaves the model alone, but may change what it has itself derived.
    pub fn may_edit(&self, id: TerminalId) -> bool {
        self.scratch_depth == 0 || self.model.terminal(id).node().index() >= self.first_scratch_node
    }

    /// Gives a terminal new geometry; an empty shape removes it.
    pub fn reshape(&mut self, id: TerminalId, shape: Shape) {
        self.note_escape();
        self.note_reshaped(id);
        if shape.is_empty() {
            self.note_removed(id);
        }
        self.model.reshape(id, shape);
    }
}
