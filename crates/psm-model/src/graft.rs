//! Joining models that were derived apart: whole trees, or the branches of one node.

use crate::model::Node;
use crate::packed::Packed;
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
        let retemplated = |mut shape: Packed| {
            shape.template += before.templates;
            shape
        };
        self.received.append(other.received, stem.len(), |(shape, place)| (retemplated(shape), place));
        let stem_received: Vec<_> = stem.iter().map(|node| self.nodes[node.0].received).collect();
        self.nodes.append(other.nodes, stem.len(), |node| Node {
            received: match stem_received.get(node.received as usize) {
                Some(&original) => original,
                None => node.received - shared + before.received,
            },
            parent: moved(node.parent),
            name: symbols[node.name.index()],
            style: styles[node.style.index()],
            source: node.source,
        });
        self.pieces.append(other.pieces, 0, |(geometry, place)| match geometry {
            Geometry::Packed(shape) => (Geometry::Packed(retemplated(shape)), place),
            edited => (edited, place),
        });
        self.terminals.append(other.terminals, 0, |mut terminal| {
            (terminal.node, terminal.style) = (moved(terminal.node), styles[terminal.style.index()]);
            if let Some(piece) = terminal.piece() {
                terminal.set_piece(piece + before.pieces);
            }
            terminal
        });
        self.roots.extend(other.roots.into_iter().map(|(root, site)| (moved(root), site)));
        let shifted = |at: u32| at - shared + before.nodes;
        self.hidden.extend(other.hidden.into_iter().map(|range| shifted(range.start)..shifted(range.end)));
        self.drawings.extend(other.drawings);
        for (name, report) in other.reports {
            self.reports.entry(symbols[name.index()]).or_default().merge(&report);
        }
    }
}
