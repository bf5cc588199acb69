//! Joining models that were derived apart: whole trees, or the branches of one node.

use crate::model::Node;
use crate::terminal::Geometry;
use crate::{Model, NodeId};

impl Model {
    /// A model that holds only `stem`, the nodes from a root down to one, numbered from 0.
    pub fn offshoot(&self, stem: &[NodeId]) -> Model {
        let mut offshoot = Model { styles: self.styles.clone(), ..Model::new(self.names.clone()) };
        stem.iter().fold(NodeId::NONE, |parent, &node| {
            let piece = (&self.shape(node), self.place(node));
            offshoot.add_node(parent, self.symbol(node), Some(piece), self.style(node), self.source(node))
        });
        offshoot
    }

    /// Adds what has grown in an offshoot, as if it had been derived here. With no stem, it adds whole trees.
    pub fn graft(&mut self, stem: &[NodeId], other: Model) {
        let (before, shared) = (self.mark(), stem.len() as u32);
        let symbols: Vec<_> = other.names.iter().map(|name| self.names.intern(name)).collect();
        let styles = self.styles.append(other.styles, &symbols);
        let moved = |node: NodeId| match node {
            NodeId::NONE => node,
            _ => stem.get(node.index()).copied().unwrap_or_else(|| NodeId(node.0 - shared + before.nodes)),
        };
        self.templates.append(other.templates);
        for (mut shape, place) in other.received.into_items().skip(stem.len()) {
            shape.template += before.templates;
            self.received.push((shape, place));
        }
        for node in other.nodes.into_items().skip(stem.len()) {
            let received = match stem.get(node.received as usize) {
                Some(original) => self.nodes[original.0].received,
                None => node.received - shared + before.received,
            };
            let (parent, name, style) = (moved(node.parent), symbols[node.name.index()], styles[node.style.index()]);
            self.nodes.push(Node { received, parent, name, style, ..node });
        }
        for (mut geometry, place) in other.pieces.into_items() {
            if let Geometry::Packed(packed) = &mut geometry {
                packed.template += before.templates;
            }
            self.pieces.push((geometry, place));
        }
        for mut terminal in other.terminals.into_items() {
            (terminal.node, terminal.style) = (moved(terminal.node), styles[terminal.style.index()]);
            if let Some(piece) = terminal.piece() {
                terminal.set_piece(piece + before.pieces);
            }
            self.terminals.push(terminal);
        }
        self.roots.extend(other.roots.into_iter().map(|(root, site)| (moved(root), site)));
        let shifted = |at: u32| at - shared + before.nodes;
        self.hidden.extend(other.hidden.into_iter().map(|range| shifted(range.start)..shifted(range.end)));
        self.drawings.extend(other.drawings);
        for (name, report) in other.reports {
            self.reports.entry(symbols[name.index()]).or_default().merge(&report);
        }
    }
}
