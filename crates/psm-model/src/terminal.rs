//! The finished shapes of a model.

use std::sync::Arc;

use glam::{DMat3, DVec3};
use psm_geometry::{Deferred, MeshKind, Shape};
use rayon::prelude::*;

use crate::packed::Packed;
use crate::records::{Edit, OwnShape, TerminalRecord};
use crate::{
    Appearance, AppearanceId, AttributeValue, Mapping, Mark, Model, NodeId, Place, Style, StyleId, Symbol, Texturing,
};

/// A terminal of one model. They sort in the order of derivation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TerminalId(pub(crate) u32);

impl TerminalId {
    /// From 0. Removed terminals leave gaps.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Which table of the quantities a terminal is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Kind {
    /// Something built.
    Solid,
    /// A named empty space.
    Void,
    /// Anything without volume, voided or not: also an edge or a vertex.
    Sheet,
}

impl Kind {
    /// That of a terminal with this shape.
    #[inline]
    pub fn of(shape: &Shape, is_void: bool) -> Kind {
        Kind::of_mesh(shape.kind(), is_void)
    }

    #[inline]
    pub(crate) fn of_mesh(kind: MeshKind, is_void: bool) -> Kind {
        match kind {
            MeshKind::Solid if is_void => Kind::Void,
            MeshKind::Solid => Kind::Solid,
            _ => Kind::Sheet,
        }
    }

    /// `solid`, `void` or `sheet`.
    pub fn name(self) -> &'static str {
        match self {
            Kind::Solid => "solid",
            Kind::Void => "void",
            Kind::Sheet => "sheet",
        }
    }
}

/// A terminal's geometry, wherever it lies.
enum Stored<'a> {
    Packed(Packed),
    Whole(&'a Shape),
}

impl Model {
    /// A terminal labelled by `node`: the shape that the node received, or a piece made from it.
    #[inline(always)]
    pub fn add_terminal(&mut self, node: NodeId, style: StyleId, piece: Option<(&Shape, Place)>) -> TerminalId {
        let own_shape = piece.map(|(shape, place)| {
            let derived = self.shapes.pack(shape, place);
            self.own_shapes.push_with(|| OwnShape { derived, edit: None })
        });
        TerminalId(self.terminals.push_with(|| TerminalRecord::new(node, style, own_shape)))
    }

    /// Also one that was removed.
    #[inline]
    pub fn terminal(&self, id: TerminalId) -> Terminal<'_> {
        Terminal { model: self, id, record: self.terminals[id.0] }
    }

    /// The terminal with this [`TerminalId::index`], if there is one.
    pub fn terminal_at(&self, index: usize) -> Option<Terminal<'_>> {
        (index < self.terminals.len()).then(|| self.terminal(TerminalId(index as u32)))
    }

    /// Those that were not removed, in derivation order.
    pub fn terminals(&self) -> impl Iterator<Item = Terminal<'_>> {
        self.terminals_since(Mark::default())
    }

    /// Those of [`Model::terminals`].
    pub fn terminal_ids(&self) -> Vec<TerminalId> {
        if !self.has_removed_terminals {
            return (0..self.terminals.len() as u32).map(TerminalId).collect();
        }
        let mut ids = Vec::with_capacity(self.terminals.len());
        self.terminals().for_each(|terminal| ids.push(terminal.id()));
        ids
    }

    /// Those of [`Model::terminals`] that were added after the mark.
    pub fn terminals_since(&self, mark: Mark) -> impl Iterator<Item = Terminal<'_>> {
        let mut next = mark.terminals;
        self.terminals.runs_from(mark.terminals).flatten().filter_map(move |&record| {
            let id = TerminalId(next);
            next += 1;
            (!record.is_removed()).then_some(Terminal { model: self, id, record })
        })
    }

    /// Gives a terminal new geometry; an empty shape removes it.
    pub fn reshape(&mut self, id: TerminalId, shape: Shape) {
        if shape.is_empty() {
            return self.remove(id);
        }
        self.edit(id, Edit::Done(Box::new(shape)));
    }

    /// Gives a terminal geometry that is worked out when it is first read.
    pub fn defer(&mut self, id: TerminalId, shape: Arc<Deferred>) {
        self.edit(id, Edit::Deferred(shape));
    }

    /// Works out all deferred geometry, side by side.
    pub fn settle(&mut self) {
        let waiting: Vec<_> = self.terminals().filter_map(|one| Some((one.id(), one.deferred()?))).collect();
        let shapes: Vec<_> = waiting.into_par_iter().map(|(id, deferred)| (id, deferred.shape().clone())).collect();
        shapes.into_iter().for_each(|(id, shape)| self.reshape(id, shape));
    }

    fn edit(&mut self, id: TerminalId, edit: Edit) {
        self.edits += 1;
        let (terminal, edit) = (&mut self.terminals[id.0], Some(edit));
        match terminal.own_shape() {
            Some(at) => self.own_shapes[at].edit = edit,
            None => {
                let derived = self.nodes[terminal.node.0].received;
                terminal.set_own_shape(self.own_shapes.push_with(|| OwnShape { derived, edit }));
            }
        }
    }

    /// Gives it another style, and leaves its node's alone.
    pub fn restyle(&mut self, id: TerminalId, style: StyleId) {
        self.edits += 1;
        self.terminals[id.0].style = style;
    }

    /// Takes it out of all lists and quantities. Its id stays readable.
    pub fn remove(&mut self, id: TerminalId) {
        self.edits += 1;
        self.terminals[id.0].remove();
        self.has_removed_terminals = true;
    }
}

/// A box without its tags. Neighbours with the same axes mostly refer to the same ones.
#[derive(Clone, Copy, Debug)]
pub struct PlainBox<'a> {
    /// In the world.
    pub centre: DVec3,
    /// Boxes with the same axes mostly share this very matrix.
    pub axes: &'a DMat3,
    /// Along those axes.
    pub size: DVec3,
}

/// A view of one terminal.
#[derive(Clone, Copy)]
pub struct Terminal<'a> {
    pub(crate) model: &'a Model,
    id: TerminalId,
    record: TerminalRecord,
}

impl<'a> Terminal<'a> {
    /// For [`Model::terminal`].
    pub fn id(&self) -> TerminalId {
        self.id
    }

    /// The one that it is in.
    pub fn model(&self) -> &'a Model {
        self.model
    }

    /// The node whose name is its label. Several terminals may share one.
    pub fn node(&self) -> NodeId {
        self.record.node
    }

    /// Whether it has been taken out of the model.
    #[inline]
    pub fn is_removed(&self) -> bool {
        self.record.is_removed()
    }

    /// Its label, as a number.
    #[inline]
    pub fn symbol(&self) -> Symbol {
        self.model.symbol(self.node())
    }

    /// The name of its node.
    pub fn label(&self) -> &'a str {
        self.model.name(self.node())
    }

    /// The names from the root down to it, joined by `/`.
    pub fn path(&self) -> String {
        self.model.path(self.node())
    }

    /// In the world, with all cuts and edits.
    #[inline]
    pub fn shape(&self) -> Shape {
        match self.stored() {
            Stored::Packed(packed) => self.model.shapes.unpack(packed),
            Stored::Whole(shape) => shape.clone(),
        }
    }

    /// As it was derived, before any cut or edit.
    pub fn uncut_shape(&self) -> Shape {
        self.own_shape().map_or_else(|| self.model.shape(self.node()), |own| self.model.shapes.unpack(own.derived))
    }

    /// Much quicker than [`Terminal::shape`], but it may miss a box that was edited.
    #[inline(always)]
    pub fn as_box(&self) -> Option<PlainBox<'a>> {
        let Stored::Packed(packed) = self.stored() else { return None };
        let (axes, placement) = (self.model.shapes.box_axes(packed)?, self.model.shapes.placement(packed));
        Some(PlainBox { centre: placement.centre, axes, size: placement.dimensions })
    }

    #[inline(always)]
    fn stored(&self) -> Stored<'a> {
        match self.own_shape() {
            None => Stored::Packed(self.model.nodes[self.node().0].received),
            Some(OwnShape { derived, edit: None }) => Stored::Packed(*derived),
            Some(OwnShape { edit: Some(edit), .. }) => Stored::Whole(edit.shape()),
        }
    }

    #[inline(always)]
    fn own_shape(&self) -> Option<&'a OwnShape> {
        Some(&self.model.own_shapes[self.record.own_shape()?])
    }

    /// What [`Model::defer`] gave it, unless it was removed or changed since.
    #[inline]
    pub fn deferred(&self) -> Option<&'a Arc<Deferred>> {
        match &self.own_shape()?.edit {
            Some(Edit::Deferred(deferred)) if !self.is_removed() => Some(deferred),
            _ => None,
        }
    }

    /// Where it lay among the pieces of its division.
    pub fn place(&self) -> Place {
        self.own_shape().map_or_else(|| self.model.place(self.node()), |own| self.model.shapes.place(own.derived))
    }

    /// Solid, void or sheet.
    pub fn kind(&self) -> Kind {
        if let Some(deferred) = self.deferred() {
            return Kind::of_mesh(deferred.kind(), self.is_void());
        }
        let like = match self.stored() {
            Stored::Packed(packed) => self.model.shapes.template(packed),
            Stored::Whole(shape) => shape,
        };
        Kind::of(like, self.is_void())
    }

    /// See [`Model::styles`].
    pub fn style(&self) -> StyleId {
        self.record.style
    }

    /// Whether it was marked with `void()`.
    #[inline]
    pub fn is_void(&self) -> bool {
        self.model.styles.get(self.style()).is_void
    }

    /// Whether it was marked with `context()`.
    #[inline]
    pub fn is_context(&self) -> bool {
        self.full_style().is_context()
    }

    /// Its kind as tables give it: `solid`, `void`, `sheet`, or for any of those `context`.
    pub fn kind_name(&self) -> &'static str {
        if self.is_context() { "context" } else { self.kind().name() }
    }

    /// Equal for terminals that look the same.
    #[inline]
    pub fn appearance_id(&self) -> AppearanceId {
        self.model.styles.get(self.style()).appearance
    }

    /// As the program has set it.
    pub fn appearance(&self) -> &'a Appearance {
        self.model.styles.appearance(self.appearance_id())
    }

    /// What [`Terminal::style`] stands for.
    #[inline]
    pub fn full_style(&self) -> Style {
        self.model.styles.get(self.style())
    }

    /// Its further maps, and the looks of its model.
    #[inline]
    pub fn texturing(&self) -> &'a Texturing {
        self.model.styles.texturing(self.full_style().texturing())
    }

    /// Where its pictures lie.
    #[inline]
    pub fn mapping(&self) -> &'a Mapping {
        self.model.styles.mapping(self.full_style().mapping())
    }

    /// Set on it, or on a shape that it was derived from.
    pub fn attribute(&self, name: &str) -> Option<&'a AttributeValue> {
        self.model.styles.attribute(self.style(), self.model.names.find(name)?)
    }

    /// The attributes given by `set` or by its site.
    pub fn exported_attributes(&self) -> Vec<(&'a str, &'a AttributeValue)> {
        let attributes = self.model.styles.exported_attributes(self.style());
        attributes.into_iter().map(|(name, value)| (self.model.names.text(name), value)).collect()
    }
}
