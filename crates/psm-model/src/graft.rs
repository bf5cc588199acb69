//! Joining models that were derived apart: whole trees, or the branches of one node.

use crate::packed::Packed;
use crate::records::{Node, OwnShape};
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
        let moved = |node: NodeId| match node.0.checked_sub(shared) {
            None => stem[node.index()],
            Some(_) if node == NodeId::NONE => node,
            Some(grown) => NodeId(before.nodes + grown),
        };
        // Each node of the stem was given a shape of its own, so theirs are the first.
        let stem_shapes: Vec<_> = stem.iter().map(|node| self.nodes[node.0].received).collect();
        let appended = self.shapes.append(other.shapes, stem.len());
        let moved_shape =
            |old: Packed| stem_shapes.get(old.placement as usize).copied().unwrap_or_else(|| appended(old));
        self.nodes.append(other.nodes, stem.len(), |node| Node {
            received: moved_shape(node.received),
            parent: moved(node.parent),
            name: symbols[node.name.index()],
            style: styles[node.style.index()],
            source: node.source,
        });
        self.own_shapes
            .append(other.own_shapes, 0, |own| OwnShape { derived: moved_shape(own.derived), edit: own.edit.clone() });
        self.terminals.append(other.terminals, 0, |&(mut terminal)| {
            (terminal.node, terminal.style) = (moved(terminal.node), styles[terminal.style.index()]);
            if let Some(at) = terminal.own_shape() {
                terminal.set_own_shape(at + before.own_shapes);
            }
            terminal
        });
        self.has_removed_terminals |= other.has_removed_terminals;
        self.roots.extend(other.roots.into_iter().map(|(root, site)| (moved(root), site)));
        let shifted = |at: u32| at - shared + before.nodes;
        self.hidden.extend(other.hidden.into_iter().map(|range| shifted(range.start)..shifted(range.end)));
        self.drawings.extend(other.drawings);
        for (name, report) in other.reports {
            self.reports.entry(symbols[name.index()]).or_default().merge(&report);
        }
    }
}
