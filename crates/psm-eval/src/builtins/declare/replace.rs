//! Replacing terminals by solids that a built-in has made itself.

use psm_geometry::Shape;
use psm_model::{ElementId, NodeId, Place, StyleId, Symbol, TerminalId};
use psm_syntax::Span;

use super::Context;
use crate::failure::Result;
use crate::machine::Machine;

/// Where a terminal is in the tree and among the elements, for those that take its place.
pub struct Replacement {
    parent: NodeId,
    source: u32,
    element: Option<ElementId>,
}

/// Adds terminals within the limits of the run.
pub struct Growth<'g, 'a> {
    machine: &'g mut Machine<'a>,
    span: Span,
}

impl Growth<'_, '_> {
    #[inline]
    pub fn add(&mut self, place: &Replacement, label: Symbol, shape: &Shape, style: StyleId) -> Result<()> {
        self.machine.check_shape_budget(1, self.span)?;
        self.machine.spend(1, self.span)?;
        let model = &mut self.machine.model;
        model.enter_element(place.element);
        let node = model.add_node(place.parent, label, Some((shape, Place::ALONE)), style, place.source);
        model.add_terminal(node, style, None);
        Ok(())
    }
}

impl<'a> Context<'_, 'a> {
    /// Refuses at once if so many more would not fit in the tree.
    pub fn expect_shapes(&self, count: f64) -> Result<()> {
        self.machine.check_shape_budget(count as u64, self.span)
    }

    pub fn replacement_for(&self, terminal: TerminalId) -> Replacement {
        let model = &self.machine.model;
        let parent = model.terminal(terminal).node();
        Replacement { parent, source: model.source(parent), element: model.element_of(terminal) }
    }

    /// Whether a built-in has made it, with one of these labels. Any other terminal has a place of its own in the source, or its parent's label.
    pub fn is_replacement(&self, terminal: TerminalId, labels: &[&str]) -> bool {
        let model = &self.machine.model;
        let node = model.terminal(terminal).node();
        let is_of_parent =
            |parent| model.source(parent) == model.source(node) && self.label(parent) != self.label(node);
        labels.contains(&self.label(node)) && model.parent(node).is_some_and(is_of_parent)
    }

    /// Removes the terminals, once `grow` has added the new ones.
    pub fn replace<T, E>(
        &mut self,
        old: &[TerminalId],
        grow: impl FnOnce(&mut Growth<'_, 'a>) -> Result<T, E>,
    ) -> Result<T, E> {
        let around = self.machine.model.current_element();
        let result = grow(&mut Growth { machine: self.machine, span: self.span })?;
        self.machine.model.enter_element(around);
        old.iter().for_each(|&terminal| self.reshape(terminal, Shape::EMPTY));
        Ok(result)
    }
}
