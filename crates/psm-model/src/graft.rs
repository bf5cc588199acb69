//! Joining models that were derived apart: whole trees, or the branches of one node.

use crate::elements::Inheritance;
use crate::packed::{Packed, Shift};
use crate::records::{Node, OwnShape, Root, TerminalRecord};
use crate::{ElementId, Mark, Model, NodeId, StyleId, Symbol, Terminal};

impl Model {
    /// A model that holds only `stem`, the nodes from a root down to one, numbered from 0.
    pub fn offshoot(&self, stem: &[NodeId]) -> Model {
        self.offshoot_with(stem, &self.elements_for_offshoot(stem, &[]))
    }

    /// The same for a stem that may branch, in order, and with what [`Model::elements_for_offshoot`] gave.
    pub fn offshoot_with(&self, stem: &[NodeId], elements: &[ElementId]) -> Model {
        let mut offshoot = Model { styles: self.styles.clone(), ..Model::new(self.names.clone()) };
        let inheritance = Inheritance(elements);
        offshoot.marks = inheritance.copied_from(&self.marks, stem);
        for &node in stem {
            offshoot.enter_element(inheritance.copy_of(self.element_of_node(node)));
            let parent = self.parent(node).and_then(|parent| stem.binary_search(&parent).ok());
            let (parent, piece) =
                (parent.map_or(NodeId::NONE, |at| NodeId(at as u32)), (&self.shape(node), self.place(node)));
            offshoot.add_node(parent, self.symbol(node), Some(piece), self.style(node), self.source(node));
        }
        inheritance.seal(&mut offshoot, self.current_element());
        offshoot
    }

    /// The style of a terminal of another model, as one of this model.
    pub fn adopt_style(&mut self, foreign: &Terminal) -> StyleId {
        let other = foreign.model;
        self.styles.adopt(&other.styles, foreign.style(), |name| self.names.intern(other.names.text(name)))
    }

    /// Adds what has grown in an offshoot, as if it had been derived here. With no stem, it adds whole trees.
    pub fn graft(&mut self, stem: &[NodeId], other: Model) {
        self.graft_with(stem, &self.elements_for_offshoot(stem, &[]), other);
    }

    /// The same for what [`Model::offshoot_with`] made.
    pub fn graft_with(&mut self, stem: &[NodeId], elements: &[ElementId], other: Model) {
        let (before, inheritance) = (self.mark(), Inheritance(elements));
        let symbols: Vec<_> = other.names.iter().map(|name| self.names.intern(name)).collect();
        self.add_reports_of(&other);
        let styles = &self.styles.append(other.styles, &symbols);
        let stem_shapes: &Vec<_> = &stem.iter().map(|node| self.nodes[node.0].received).collect();
        let shift = self.shapes.append(other.shapes, stem.len());
        let relocation = Relocation { before, stem, stem_shapes, shift, symbols: &symbols, styles };
        self.nodes.append(other.nodes, stem.len(), move |node| relocation.node(node));
        self.own_shapes.append(other.own_shapes, 0, move |own| relocation.own_shape(own));
        self.terminals.append(other.terminals, 0, move |terminal| relocation.terminal(terminal));
        self.has_removed_terminals |= other.has_removed_terminals;
        self.roots.extend(other.roots.into_iter().map(|root| Root { node: relocation.node_id(root.node), ..root }));
        let shifted = |at: u32| at - stem.len() as u32 + before.nodes;
        self.hidden.extend(other.hidden.into_iter().map(|range| shifted(range.start)..shifted(range.end)));
        let (node, style) = (|node| relocation.node_id(node), |style: StyleId| styles[style.index()]);
        inheritance.graft(&mut self.marks, (other.marks, before), node, style);
        self.listings.extend(other.listings);
        self.presentation.append(other.presentation, node);
        self.drawings.extend(other.drawings);
    }
}

/// Turns the ids of an offshoot into those of the model that it joins.
#[derive(Clone, Copy)]
struct Relocation<'a> {
    before: Mark,
    stem: &'a [NodeId],
    /// The offshoot gave each node of the stem a shape of its own, so those are its first.
    stem_shapes: &'a [Packed],
    shift: Shift,
    symbols: &'a [Symbol],
    styles: &'a [StyleId],
}

impl Relocation<'_> {
    #[inline(always)]
    fn node_id(self, node: NodeId) -> NodeId {
        let grown = self.stem.len() as u32..NodeId::NONE.0;
        if grown.contains(&node.0) {
            return NodeId(node.0 - grown.start + self.before.nodes);
        }
        std::hint::cold_path();
        self.stem.get(node.index()).copied().unwrap_or(NodeId::NONE)
    }

    #[inline(always)]
    fn shape(self, shape: Packed) -> Packed {
        self.stem_shapes.get(shape.placement as usize).map_or(self.shift.apply(shape), |&shared| shared)
    }

    #[inline(always)]
    fn node(self, node: &Node) -> Node {
        Node {
            received: self.shape(node.received),
            parent: self.node_id(node.parent),
            name: self.symbols[node.name.index()],
            style: self.styles[node.style.index()],
            source: node.source,
        }
    }

    #[inline(always)]
    fn own_shape(self, own: &OwnShape) -> OwnShape {
        OwnShape { derived: self.shape(own.derived), edit: own.edit.clone() }
    }

    #[inline(always)]
    fn terminal(self, terminal: &TerminalRecord) -> TerminalRecord {
        let mut moved = *terminal;
        (moved.node, moved.style) = (self.node_id(terminal.node), self.styles[terminal.style.index()]);
        if let Some(at) = terminal.own_shape() {
            moved.set_own_shape(at + self.before.own_shapes);
        }
        moved
    }
}
