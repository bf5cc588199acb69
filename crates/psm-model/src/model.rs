//! The tree, as flat arrays in derivation order. A node always comes after its parent.

use std::ops::Range;
use std::sync::Arc;

use glam::DVec2;
use indexmap::IndexMap;
use psm_geometry::Shape;
use rustc_hash::FxBuildHasher;

use crate::chunked::Chunked;
use crate::elements::{self, Marks};
use crate::packed::{self, PackedShapes};
use crate::records::{Node, OwnShape, Root, TerminalRecord};
use crate::schedule::Listing;
use crate::{Names, NodeId, Place, Presentation, Report, StyleId, Styles, Symbol};

/// What `draw` showed, as lines of plan points. It is in no count.
#[derive(Clone, Debug, PartialEq)]
pub struct Drawing {
    /// What the lines stand for.
    pub kind: DrawingKind,
    /// Each is open, unless it ends where it starts.
    pub lines: Vec<Vec<DVec2>>,
    /// The position of its site in the site file.
    pub site: Option<usize>,
}

/// What was given to `draw`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrawingKind {
    /// An angle field.
    Field,
    /// Plan points.
    Line,
}

/// How far a model had grown at some moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mark {
    pub(crate) nodes: u32,
    pub(crate) terminals: u32,
    pub(crate) own_shapes: u32,
    pub(crate) shapes: packed::End,
    pub(crate) marks: elements::End,
}

/// Equal at two moments only if no terminal of a model was added, changed or taken out between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Revision {
    terminals: usize,
    edits: u64,
}

/// A tree of named nodes, each with the shape that it received, and the terminals that they left. Ids are valid only
/// for the model that gave them; any other may panic.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// Of rules, labels, attributes and reports.
    pub names: Names,
    /// Those that its nodes and terminals refer to.
    pub styles: Styles,
    /// In the order in which they were drawn.
    pub drawings: Vec<Drawing>,
    pub(crate) reports: IndexMap<Symbol, Report, FxBuildHasher>,
    pub(crate) nodes: Chunked<Node>,
    pub(crate) terminals: Chunked<TerminalRecord>,
    /// If not, the terminals can be listed without reading them.
    pub(crate) has_removed_terminals: bool,
    /// How often a terminal has been changed or taken out.
    pub(crate) edits: u64,
    pub(crate) own_shapes: Chunked<OwnShape>,
    pub(crate) shapes: PackedShapes,
    pub(crate) roots: Vec<Root>,
    /// Nodes that are no part of the tree but may still be referred to; ascending and apart.
    pub(crate) hidden: Vec<Range<u32>>,
    pub(crate) marks: Marks,
    pub(crate) listings: Vec<Listing>,
    pub(crate) presentation: Presentation,
}

impl Model {
    /// An empty one that knows these names.
    pub fn new(names: Names) -> Model {
        Model { names, ..Model::default() }
    }

    /// Starts the tree of one run. See [`Model::add_node`].
    pub fn add_root(
        &mut self,
        name: Symbol,
        shape: &Shape,
        style: StyleId,
        source: u32,
        site: Option<usize>,
    ) -> NodeId {
        let root = self.add_node(NodeId::NONE, name, Some((shape, Place::ALONE)), style, source);
        self.roots.push(Root { node: root, site, site_name: None });
        root
    }

    /// Gives the site of the last root the id that it has in its file.
    pub fn name_site(&mut self, name: &str) {
        if let Some(root) = self.roots.last_mut() {
            root.site_name = Some(Arc::from(name));
        }
    }

    /// Records that `name` received a piece, or else what its parent did. `source` is the caller's number for the
    /// rule or method used.
    #[inline(always)]
    pub fn add_node(
        &mut self,
        parent: NodeId,
        name: Symbol,
        piece: Option<(&Shape, Place)>,
        style: StyleId,
        source: u32,
    ) -> NodeId {
        let received = match piece {
            Some((shape, place)) => self.shapes.pack(shape, place),
            None => self.nodes[parent.0].received,
        };
        NodeId(self.nodes.push_with(|| Node { received, parent, name, style, source }))
    }

    /// For a node whose rule is chosen after it was added.
    #[inline]
    pub fn set_source(&mut self, node: NodeId, source: u32) {
        self.nodes[node.0].source = source;
    }

    /// One more than the highest node id.
    #[inline]
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Nodes, and terminals with a shape of their own.
    #[inline]
    pub fn shape_count(&self) -> usize {
        self.nodes.len() + self.own_shapes.len()
    }

    /// How many shapes differ from all others in more than their place and size.
    #[inline]
    pub fn form_count(&self) -> usize {
        self.shapes.template_count()
    }

    /// Every node of the tree, parents first.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        (0..self.nodes.len() as u32).map(NodeId).filter(|&node| !self.is_hidden(node))
    }

    /// The node with this [`NodeId::index`], if there is one.
    pub fn node_at(&self, index: usize) -> Option<NodeId> {
        (index < self.nodes.len()).then_some(NodeId(index as u32))
    }

    /// One for each site, or a single one.
    pub fn roots(&self) -> impl Iterator<Item = NodeId> {
        self.roots.iter().map(|root| root.node)
    }

    /// Missing for a root.
    #[inline]
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        Some(self.nodes[node.0].parent).filter(|&parent| parent != NodeId::NONE)
    }

    /// The node itself, then up to its root.
    pub fn ancestry(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.parent(node))
    }

    /// Its name, as a number.
    #[inline]
    pub fn symbol(&self, node: NodeId) -> Symbol {
        self.nodes[node.0].name
    }

    /// That of its rule, method or label.
    pub fn name(&self, node: NodeId) -> &str {
        self.names.text(self.symbol(node))
    }

    /// The names from the root, joined by `/`.
    pub fn path(&self, node: NodeId) -> String {
        let mut names: Vec<_> = self.ancestry(node).map(|node| self.name(node)).collect();
        names.reverse();
        names.join("/")
    }

    /// The shape that the node received.
    #[inline]
    pub fn shape(&self, node: NodeId) -> Shape {
        self.shapes.unpack(self.nodes[node.0].received)
    }

    /// The style that it received.
    pub fn style(&self, node: NodeId) -> StyleId {
        self.nodes[node.0].style
    }

    /// Where its shape lay among its siblings.
    pub fn place(&self, node: NodeId) -> Place {
        self.shapes.place(self.nodes[node.0].received)
    }

    /// The number that it was added with, for the rule or method behind it.
    pub fn source(&self, node: NodeId) -> u32 {
        self.nodes[node.0].source
    }

    /// The position in the site file of the site that the node was derived on.
    pub fn site(&self, node: NodeId) -> Option<usize> {
        self.root_above(node)?.site
    }

    /// The id of that site, or else its feature's position in the file.
    pub fn site_name(&self, node: NodeId) -> Option<&str> {
        self.root_above(node)?.site_name.as_deref()
    }

    /// The root of the site that the node was derived on. Missing if it is on none.
    pub fn site_root(&self, node: NodeId) -> Option<NodeId> {
        self.root_above(node).filter(|root| root.site.is_some()).map(|root| root.node)
    }

    fn root_above(&self, node: NodeId) -> Option<&Root> {
        self.roots[..self.roots.partition_point(|root| root.node <= node)].last()
    }

    /// Adds a number to a named total.
    pub fn report(&mut self, name: Symbol, value: f64) {
        self.reports.entry(name).or_default().add(value);
    }

    /// Adds the reports of another model to its own, and takes nothing else of it.
    pub fn add_reports_of(&mut self, other: &Model) {
        for (&name, report) in &other.reports {
            self.reports.entry(self.names.intern(other.names.text(name))).or_default().merge(report);
        }
    }

    /// An empty model with the same reports.
    pub fn only_reports(&self) -> Model {
        Model { reports: self.reports.clone(), ..Model::new(self.names.clone()) }
    }

    /// Missing if nothing was reported under this name.
    pub fn reported(&self, name: Symbol) -> Option<&Report> {
        self.reports.get(&name)
    }

    /// The drawings, cameras and notes that its program has listed.
    pub fn presentation(&self) -> &Presentation {
        &self.presentation
    }

    /// For adding to them.
    pub fn presentation_mut(&mut self) -> &mut Presentation {
        &mut self.presentation
    }

    /// How far it has grown now.
    #[inline]
    pub fn mark(&self) -> Mark {
        Mark {
            nodes: self.nodes.len() as u32,
            terminals: self.terminals.len() as u32,
            own_shapes: self.own_shapes.len() as u32,
            shapes: self.shapes.end(),
            marks: self.marks.end(),
        }
    }

    /// The state of its terminals now.
    pub fn revision(&self) -> Revision {
        Revision { terminals: self.terminals.len(), edits: self.edits }
    }

    /// Forgets all that was derived since `mark`. Its ids must not be used again. If an older terminal has been
    /// reshaped since, that would lose its shape: use [`Model::hide`] then.
    pub fn truncate(&mut self, mark: Mark) {
        self.edits += 1;
        self.nodes.truncate(mark.nodes as usize);
        self.terminals.truncate(mark.terminals as usize);
        self.own_shapes.truncate(mark.own_shapes as usize);
        self.shapes.truncate(mark.shapes);
        self.marks.truncate(mark.marks);
        self.unhide_since(mark);
    }

    /// Takes all that was derived since `mark` out of the tree, but keeps its ids readable.
    pub fn hide(&mut self, mark: Mark) {
        self.unhide_since(mark);
        self.edits += 1;
        self.marks.discard(mark.marks);
        self.hidden.push(mark.nodes..self.nodes.len() as u32);
        for terminal in mark.terminals..self.terminals.len() as u32 {
            self.terminals[terminal].remove();
            self.has_removed_terminals = true;
        }
    }

    fn unhide_since(&mut self, mark: Mark) {
        self.hidden.truncate(self.hidden.partition_point(|range| range.start < mark.nodes));
    }

    /// Whether [`Model::hide`] took it out of the tree.
    pub fn is_hidden(&self, node: NodeId) -> bool {
        self.hidden
            .get(self.hidden.partition_point(|range| range.end <= node.0))
            .is_some_and(|range| range.start <= node.0)
    }
}
