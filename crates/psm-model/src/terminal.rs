//! The finished elements of a model.

use std::sync::Arc;

use glam::{DMat3, DVec3};
use psm_geometry::{Deferred, MeshKind, Shape};
use rayon::prelude::*;

use crate::packed::Packed;
use crate::{Appearance, AppearanceId, AttributeValue, Mark, Model, NodeId, Place, StyleId, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TerminalId(pub(crate) u32);

impl TerminalId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Solid,
    Void,
    /// Anything without volume, voided or not: also an edge or a vertex.
    Sheet,
}

impl Kind {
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

    pub fn name(self) -> &'static str {
        match self {
            Kind::Solid => "solid",
            Kind::Void => "void",
            Kind::Sheet => "sheet",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Geometry {
    Packed(Packed),
    /// An edited terminal owns its shape, so that the next edit frees it.
    Edited(Box<Shape>),
    Deferred(Arc<Deferred>),
}

/// A terminal's geometry, wherever it lies.
pub(crate) enum Stored<'a> {
    Packed(&'a Packed),
    Whole(&'a Shape),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TerminalRecord {
    pub node: NodeId,
    pub style: StyleId,
    /// Its top bit says that the terminal was removed.
    piece: u32,
}

impl TerminalRecord {
    const REMOVED: u32 = 1 << 31;
    const AS_RECEIVED: u32 = !Self::REMOVED;

    #[inline]
    pub fn new(node: NodeId, style: StyleId, piece: Option<u32>) -> Self {
        TerminalRecord { node, style, piece: piece.unwrap_or(Self::AS_RECEIVED) }
    }

    #[inline]
    pub fn piece(&self) -> Option<u32> {
        Some(self.piece & !Self::REMOVED).filter(|&piece| piece != Self::AS_RECEIVED)
    }

    pub fn set_piece(&mut self, piece: u32) {
        self.piece = self.piece & Self::REMOVED | piece;
    }

    pub fn remove(&mut self) {
        self.piece |= Self::REMOVED;
    }

    #[inline]
    fn is_removed(&self) -> bool {
        self.piece & Self::REMOVED != 0
    }
}

impl Model {
    /// A terminal labelled by `node`: the shape that the node received, or a piece made from it.
    #[inline(always)]
    pub fn add_terminal(&mut self, node: NodeId, style: StyleId, piece: Option<(&Shape, Place)>) -> TerminalId {
        let piece = piece.map(|(shape, place)| {
            self.templates.pack_into(&mut self.pieces, shape, |packed| (Geometry::Packed(packed), place))
        });
        TerminalId(self.terminals.push(TerminalRecord::new(node, style, piece)))
    }

    #[inline]
    pub fn terminal(&self, id: TerminalId) -> Terminal<'_> {
        Terminal { model: self, id, record: self.terminals[id.0] }
    }

    pub fn terminal_at(&self, index: usize) -> Option<Terminal<'_>> {
        (index < self.terminals.len()).then(|| self.terminal(TerminalId(index as u32)))
    }

    /// Those that were not removed, in derivation order.
    pub fn terminals(&self) -> impl Iterator<Item = Terminal<'_>> {
        self.terminals_since(Mark::default())
    }

    pub fn terminal_ids(&self) -> Vec<TerminalId> {
        let mut ids = Vec::with_capacity(self.terminals.len());
        self.terminals().for_each(|terminal| ids.push(terminal.id()));
        ids
    }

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
        self.set_geometry(id, Geometry::Edited(Box::new(shape)));
    }

    /// Gives a terminal geometry that is worked out when it is first read.
    pub fn defer(&mut self, id: TerminalId, shape: Arc<Deferred>) {
        self.set_geometry(id, Geometry::Deferred(shape));
    }

    /// Works out all deferred geometry, side by side.
    pub fn settle(&mut self) {
        let waiting: Vec<_> = self.terminals().filter_map(|one| Some((one.id(), one.deferred()?))).collect();
        let shapes: Vec<_> = waiting.into_par_iter().map(|(id, deferred)| (id, deferred.shape().clone())).collect();
        shapes.into_iter().for_each(|(id, shape)| self.reshape(id, shape));
    }

    fn set_geometry(&mut self, id: TerminalId, geometry: Geometry) {
        let edited = (geometry, self.terminal(id).place());
        match self.terminals[id.0].piece() {
            Some(piece) => self.pieces[piece] = edited,
            None => self.terminals[id.0].set_piece(self.pieces.push(edited)),
        }
    }

    pub fn restyle(&mut self, id: TerminalId, style: StyleId) {
        self.terminals[id.0].style = style;
    }

    pub fn remove(&mut self, id: TerminalId) {
        self.terminals[id.0].remove();
    }
}

/// A box without its tags. Neighbours with the same axes mostly refer to the same ones.
#[derive(Clone, Copy, Debug)]
pub struct PlainBox<'a> {
    pub centre: DVec3,
    pub axes: &'a DMat3,
    pub size: DVec3,
}

/// A view of one terminal.
#[derive(Clone, Copy)]
pub struct Terminal<'a> {
    model: &'a Model,
    id: TerminalId,
    record: TerminalRecord,
}

impl<'a> Terminal<'a> {
    pub fn id(&self) -> TerminalId {
        self.id
    }

    /// The node whose name is its label. Several terminals may share one.
    pub fn node(&self) -> NodeId {
        self.record.node
    }

    #[inline]
    pub fn is_removed(&self) -> bool {
        self.record.is_removed()
    }

    #[inline]
    pub fn symbol(&self) -> Symbol {
        self.model.symbol(self.node())
    }

    pub fn label(&self) -> &'a str {
        self.model.name(self.node())
    }

    pub fn path(&self) -> String {
        self.model.path(self.node())
    }

    #[inline]
    pub fn shape(&self) -> Shape {
        match self.stored() {
            Stored::Packed(packed) => self.model.templates.unpack(packed),
            Stored::Whole(shape) => shape.clone(),
        }
    }

    /// Much quicker than [`Terminal::shape`], but it may miss a box that was edited.
    #[inline(always)]
    pub fn as_box(&self) -> Option<PlainBox<'a>> {
        let Stored::Packed(packed) = self.stored() else { return None };
        let (axes, size) = self.model.templates.as_box(packed)?;
        Some(PlainBox { centre: packed.centre, axes, size })
    }

    #[inline(always)]
    pub(crate) fn stored(&self) -> Stored<'a> {
        let Model { nodes, received, pieces, .. } = self.model;
        match self.record.piece().map(|piece| &pieces[piece].0) {
            None => Stored::Packed(&received[nodes[self.node().0].received].0),
            Some(Geometry::Packed(packed)) => Stored::Packed(packed),
            Some(Geometry::Edited(shape)) => Stored::Whole(shape),
            Some(Geometry::Deferred(deferred)) => Stored::Whole(deferred.shape()),
        }
    }

    /// What [`Model::defer`] gave it, unless it was removed or changed since.
    #[inline]
    pub fn deferred(&self) -> Option<&'a Arc<Deferred>> {
        match &self.model.pieces[self.record.piece()?].0 {
            Geometry::Deferred(deferred) if !self.is_removed() => Some(deferred),
            _ => None,
        }
    }

    pub fn place(&self) -> Place {
        self.record.piece().map_or_else(|| self.model.place(self.node()), |piece| self.model.pieces[piece].1)
    }

    pub fn kind(&self) -> Kind {
        if let Some(deferred) = self.deferred() {
            return Kind::of_mesh(deferred.kind(), self.is_void());
        }
        let like = match self.stored() {
            Stored::Packed(packed) => self.model.templates.template(packed),
            Stored::Whole(shape) => shape,
        };
        Kind::of(like, self.is_void())
    }

    pub fn style(&self) -> StyleId {
        self.record.style
    }

    #[inline]
    pub fn is_void(&self) -> bool {
        self.model.styles.get(self.style()).is_void
    }

    #[inline]
    pub fn appearance_id(&self) -> AppearanceId {
        self.model.styles.get(self.style()).appearance
    }

    pub fn appearance(&self) -> &'a Appearance {
        self.model.styles.appearance(self.appearance_id())
    }

    pub fn attribute(&self, name: &str) -> Option<&'a AttributeValue> {
        self.model.styles.attribute(self.style(), self.model.names.find(name)?)
    }

    /// The attributes given by `set` or by its site.
    pub fn exported_attributes(&self) -> Vec<(&'a str, &'a AttributeValue)> {
        let attributes = self.model.styles.exported_attributes(self.style());
        attributes.into_iter().map(|(name, value)| (self.model.names.text(name), value)).collect()
    }
}
