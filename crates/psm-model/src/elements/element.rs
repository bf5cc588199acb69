//! What one element knows of itself.

use indexmap::IndexMap;
use psm_geometry::{Frame, MeshKind, Shape};
use rustc_hash::FxBuildHasher;

use super::marks::Record;
use super::{ElementId, ElementKind, Marking};
use crate::{AttributeValue, Kind, Model, Symbol, Terminal, TerminalId};

/// A view of one element.
#[derive(Clone, Copy)]
pub struct Element<'a> {
    model: &'a Model,
    id: ElementId,
}

impl Model {
    /// Also one that nothing is left of.
    pub fn element(&self, id: ElementId) -> Element<'_> {
        Element { model: self, id }
    }

    /// All that were ever marked, in the order of their ids. [`Elements`](super::Elements) has those that are left.
    pub fn marked_elements(&self) -> impl DoubleEndedIterator<Item = Element<'_>> {
        (0..self.marks.records.len() as u32).map(|at| self.element(ElementId(at)))
    }
}

impl<'a> Terminal<'a> {
    /// The nearest element that it is in, unless it is context.
    pub fn element(&self) -> Option<Element<'a>> {
        self.model.element_of(self.id()).filter(|_| !self.is_context()).map(|element| self.model.element(element))
    }

    /// That element, if it stands for this terminal: as a wall does for a brick, or a room for its void. A storey, a zone
    /// or a room does not stand for a solid in it.
    pub fn whole(&self) -> Option<Element<'a>> {
        let is_hollow = |element: &Element| element.kind() == ElementKind::Opening || element.has_body();
        self.element().filter(|element| element.kind().is_built() || self.is_void() && is_hollow(element))
    }
}

impl<'a> Element<'a> {
    /// For [`Model::element`].
    pub fn id(&self) -> ElementId {
        self.id
    }

    pub(super) fn record(&self) -> &'a Record {
        &self.model.marks.records[self.id.index()]
    }

    /// As the program has marked it.
    pub fn marking(&self) -> &'a Marking {
        &self.record().marking
    }

    /// What it is.
    pub fn kind(&self) -> ElementKind {
        self.marking().kind
    }

    /// The nearest element that it is in.
    pub fn parent(&self) -> Option<Element<'a>> {
        self.record().parent.map(|parent| self.model.element(parent))
    }

    /// Itself, then those that it is in, from the nearest.
    pub fn ancestry(&self) -> impl Iterator<Item = Element<'a>> + use<'a> {
        std::iter::successors(Some(*self), Element::parent)
    }

    /// The first of [`Element::ancestry`] that is of this kind.
    pub fn enclosing(&self, kind: ElementKind) -> Option<Element<'a>> {
        self.ancestry().find(|element| element.kind() == kind)
    }

    /// Whether its geometry is a body. A wall that was marked as a sheet has only its parts.
    pub fn has_body(&self) -> bool {
        self.kind().has_body() && self.marking().shape.kind() == MeshKind::Solid
    }

    /// The centre and axes of its marked shape, never mirrored.
    pub fn frame(&self) -> Frame {
        self.marking().shape.frame.unmirrored()
    }

    /// The terminals that it is the nearest element of, in derivation order. Context is part of nothing.
    pub fn parts(&self) -> impl Iterator<Item = Terminal<'a>> + use<'a> {
        self.parts_ever().filter(|part| !part.is_removed() && !part.is_context())
    }

    /// Those of [`Element::parts`] that are solid.
    pub fn solids(&self) -> impl Iterator<Item = Terminal<'a>> + use<'a> {
        self.parts().filter(|part| part.kind() == Kind::Solid)
    }

    /// With those that were removed.
    pub(super) fn parts_ever(&self) -> impl Iterator<Item = Terminal<'a>> + use<'a> {
        let (model, stretches) = (self.model, Vec::from_iter(self.model.stretches_of(self.id)));
        stretches.into_iter().rev().flatten().map(move |at| model.terminal(TerminalId(at)))
    }

    /// The attributes for tables: its own, and those on which all its parts agree.
    pub fn attributes(&self) -> Vec<(Symbol, &'a AttributeValue)> {
        let parts = self.parts().take_while(|_| !self.kind().is_container());
        self.model.styles.attributes_of_whole(self.marking().style, parts.map(|part| part.style()))
    }

    /// The materials of its solid parts, each with its volume, the largest first.
    pub fn materials(&self) -> Vec<(&'a str, f64)> {
        let mut volumes = IndexMap::<&str, f64, FxBuildHasher>::default();
        for part in self.solids() {
            if let Some(material) = part.appearance().material.as_deref() {
                *volumes.entry(material).or_default() += part.shape().volume();
            }
        }
        volumes.sort_by(|_, a, _, b| b.total_cmp(a));
        volumes.into_iter().collect()
    }

    /// Its name, or else the label of a room's void, or else that of the rule that marked it.
    pub fn title(&self) -> &'a str {
        let Marking { name, node, kind, .. } = self.marking();
        let void = || self.parts().take_while(|_| *kind == ElementKind::Space).find(Terminal::is_void);
        if name.is_empty() { void().map_or(self.model.name(*node), |void| void.label()) } else { name }
    }

    pub(super) fn shape(&self) -> &'a Shape {
        &self.marking().shape
    }
}
