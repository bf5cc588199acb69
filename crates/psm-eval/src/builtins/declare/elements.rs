//! What a built-in can reach of elements, schedules and drawings.

use std::sync::Arc;

use psm_geometry::{MeshKind, Shape};
use psm_model::{ElementId, ElementKind, Marking, Presentation, TerminalId};

use super::Context;
use crate::failure::Result;
use crate::value::{FreeShape, ShapeRef, collected};

impl Context<'_, '_> {
    /// The machine leaves the element again when the rest of the chain is done.
    pub fn begin_element(&mut self, marking: Marking) -> Result<()> {
        self.machine.begin_element(marking, self.span)
    }

    /// A fork may list what it has itself marked.
    pub fn elements(&mut self, kind: Option<ElementKind>) -> Result<Vec<FreeShape>> {
        self.machine.elements(|element| kind.is_none_or(|kind| element.kind() == kind), self.span)
    }

    /// Of the nearest element, or the nearest of one kind, that a shape is or is in.
    pub fn marking(&self, shape: &ShapeRef, kind: Option<ElementKind>) -> Option<&Marking> {
        let nearest = self.machine.model.element(self.machine.element_of(shape)?);
        Some(kind.map_or(Some(nearest), |kind| nearest.enclosing(kind))?.marking())
    }

    /// A fork lacks the earlier parts of the elements that it began in.
    pub fn parts(&mut self, shape: &ShapeRef) -> Result<Vec<TerminalId>> {
        let Some(element) = self.machine.element_of(shape) else { return Ok(Vec::new()) };
        if self.machine.model.is_inherited(element) {
            self.machine.needs_order()?;
        }
        self.machine.note_escape();
        let parts = collected(self.machine.model.element(element).parts().map(|part| part.id()));
        self.spend(parts.len()).map(|()| parts)
    }

    /// The element whose body this terminal helps to fill: as a solid in a wall, or as a void in a room.
    pub fn body_with_part(&self, terminal: TerminalId) -> Option<ElementId> {
        let model = &self.machine.model;
        let element = model.element(model.element_of(terminal).filter(|_| self.machine.scratch_depth == 0)?);
        let is_filling = model.terminal(terminal).is_void() != element.kind().is_built();
        (element.has_body() && is_filling).then_some(element.id())
    }

    pub fn uncut_shape(&self, terminal: TerminalId) -> Shape {
        self.machine.model.terminal(terminal).uncut_shape()
    }

    /// Only a solid takes anything away.
    pub fn note_cut(&mut self, element: ElementId, cutter: Shape, parts: Vec<TerminalId>) {
        if cutter.kind() == MeshKind::Solid && !cutter.is_empty() {
            self.machine.model.note_cut(element, cutter, parts);
        }
    }

    /// What a fork adds to it is added in its turn. `shape { }` presents nothing.
    pub fn presentation(&mut self) -> Option<&mut Presentation> {
        (self.machine.scratch_depth == 0).then(|| self.machine.model.presentation_mut())
    }

    /// What a fork lists is added in its turn. `shape { }` lists nothing.
    pub fn add_to_schedule(&mut self, name: &Arc<str>, members: usize) -> Option<usize> {
        (self.machine.scratch_depth == 0).then(|| self.machine.model.add_to_schedule(name.clone(), members))
    }
}
