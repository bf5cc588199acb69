//! Recording elements while the tree grows.
//!
//! Derivation is depth-first, so an element's nodes and terminals lie in a few unbroken stretches. Only the starts of
//! those are stored, and a model without marks stores nothing.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use psm_geometry::Shape;
use psm_geometry::memory::{self, Need};

use super::ElementKind;
use crate::{Mark, Model, NodeId, StyleId, TerminalId};

/// An element of one model. They sort in the order in which they were marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ElementId(pub(super) u32);

impl ElementId {
    /// From 0.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a call of `element` says.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Marking {
    /// What it is.
    pub kind: ElementKind,
    /// May be empty.
    pub type_name: Arc<str>,
    /// May be empty.
    pub name: Arc<str>,
    /// The shape that was marked.
    pub shape: Shape,
    /// The rule or method that marked it.
    pub node: NodeId,
    /// Holds its attributes.
    pub style: StyleId,
}

impl Marking {
    /// With no type and no name.
    pub fn new(kind: ElementKind, shape: Shape, node: NodeId, style: StyleId) -> Marking {
        Marking { kind, type_name: Arc::default(), name: Arc::default(), shape, node, style }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Record {
    pub marking: Marking,
    pub parent: Option<ElementId>,
    /// It was marked in a derivation that has left the tree, such as that of `shape { }`.
    pub is_discarded: bool,
    last_stretch: Option<u32>,
}

/// The nodes and terminals from these on belong to one element, or to none.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    element: Option<ElementId>,
    nodes: u32,
    terminals: u32,
    /// The one before it of the same element.
    earlier: Option<u32>,
}

/// A shape that was cut out of some parts of an element.
#[derive(Clone, Debug)]
pub(super) struct Cut {
    pub element: ElementId,
    pub cutter: Shape,
    pub parts: Vec<TerminalId>,
}

/// The lengths of the lists of [`Marks`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct End {
    pub(super) records: u32,
    stretches: u32,
    pub(super) cuts: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Marks {
    pub(super) records: Vec<Record>,
    pub(super) cuts: Vec<Cut>,
    stretches: Vec<Stretch>,
    current: Option<ElementId>,
    /// What an offshoot has copied from the model that it will join.
    inherited: End,
}

impl Marks {
    #[inline]
    pub fn end(&self) -> End {
        End { records: self.records.len() as u32, stretches: self.stretches.len() as u32, cuts: self.cuts.len() as u32 }
    }

    /// The current element must be what it was then.
    pub fn truncate(&mut self, end: End) {
        for stretch in self.stretches.drain(end.stretches as usize..).rev() {
            if let Some(element) = stretch.element {
                self.records[element.index()].last_stretch = stretch.earlier;
            }
        }
        self.records.truncate(end.records as usize);
        self.cuts.truncate(end.cuts as usize);
    }

    pub fn discard(&mut self, since: End) {
        self.records[since.records as usize..].iter_mut().for_each(|record| record.is_discarded = true);
    }

    fn add(&mut self, record: Record) -> ElementId {
        memory::grow(&mut self.records, 1, Need::Shapes);
        self.records.push(Record { last_stretch: None, ..record });
        ElementId(self.records.len() as u32 - 1)
    }

    fn begin_stretch(&mut self, element: Option<ElementId>, nodes: u32, terminals: u32) {
        let at = self.stretches.len() as u32;
        let earlier = element.and_then(|element| self.records[element.index()].last_stretch.replace(at));
        memory::grow(&mut self.stretches, 1, Need::Shapes);
        self.stretches.push(Stretch { element, nodes, terminals, earlier });
        self.current = element;
    }

    fn element_where(&self, has_begun: impl FnMut(&Stretch) -> bool) -> Option<ElementId> {
        self.stretches[..self.stretches.partition_point(has_begun)].last()?.element
    }
}

impl Model {
    /// Whether anything was marked.
    pub fn has_elements(&self) -> bool {
        self.marks.records.iter().any(|record| !record.is_discarded)
    }

    /// The element that new nodes and terminals belong to.
    #[inline]
    pub fn current_element(&self) -> Option<ElementId> {
        self.marks.current
    }

    /// Makes it the current element.
    #[inline]
    pub fn enter_element(&mut self, element: Option<ElementId>) {
        if element != self.marks.current {
            self.marks.begin_stretch(element, self.nodes.len() as u32, self.terminals.len() as u32);
        }
    }

    /// Adds an element within the current one, and enters it.
    pub fn add_element(&mut self, marking: Marking) -> ElementId {
        let id =
            self.marks.add(Record { marking, parent: self.marks.current, is_discarded: false, last_stretch: None });
        self.enter_element(Some(id));
        id
    }

    /// For what is learnt of an element after it was marked.
    pub fn marking_mut(&mut self, element: ElementId) -> &mut Marking {
        &mut self.marks.records[element.index()].marking
    }

    /// Whether this is an offshoot, and the element a copy: its parts are missing, and a change to it is lost.
    pub fn is_inherited(&self, element: ElementId) -> bool {
        element.0 < self.marks.inherited.records
    }

    /// Notes that `cutter` was taken out of these parts of an element, so that its body loses the same.
    pub fn note_cut(&mut self, element: ElementId, cutter: Shape, parts: Vec<TerminalId>) {
        memory::grow(&mut self.marks.cuts, 1, Need::Shapes);
        self.marks.cuts.push(Cut { element, cutter, parts });
    }

    /// The nearest element that the node's shape was in when the node received it.
    pub fn element_of_node(&self, node: NodeId) -> Option<ElementId> {
        self.marks.element_where(|stretch| stretch.nodes <= node.0)
    }

    /// The element that it is a part of.
    #[inline]
    pub fn element_of(&self, terminal: TerminalId) -> Option<ElementId> {
        self.marks.element_where(|stretch| stretch.terminals <= terminal.0)
    }

    /// The positions of an element's terminals, the latest first.
    pub(super) fn stretches_of(&self, element: ElementId) -> impl Iterator<Item = Range<u32>> {
        let stretches = &self.marks.stretches;
        let last = self.marks.records[element.index()].last_stretch;
        std::iter::successors(last, |&at| stretches[at as usize].earlier).map(|at| {
            let next = stretches.get(at as usize + 1);
            stretches[at as usize].terminals..next.map_or(self.terminals.len() as u32, |next| next.terminals)
        })
    }

    /// The elements that an offshoot of these nodes can refer to, with `wanted` and those around them, in order.
    pub fn elements_for_offshoot(&self, stem: &[NodeId], wanted: &[ElementId]) -> Vec<ElementId> {
        let mut found = BTreeSet::new();
        let of_nodes = stem.iter().map(|&node| self.element_of_node(node));
        for mut next in of_nodes.chain(wanted.iter().copied().map(Some)).chain([self.marks.current]) {
            while let Some(element) = next.filter(|&element| found.insert(element)) {
                next = self.marks.records[element.index()].parent;
            }
        }
        found.into_iter().collect()
    }
}

impl ElementId {
    /// The id of its copy in an offshoot that has copies of these elements.
    pub fn copy_among(self, copied: &[ElementId]) -> Option<ElementId> {
        copied.binary_search(&self).ok().map(|at| ElementId(at as u32))
    }
}

/// The elements that an offshoot has copies of. Each copy's id is its position here.
pub(crate) struct Inheritance<'e>(pub &'e [ElementId]);

impl Inheritance<'_> {
    pub fn copy_of(&self, element: Option<ElementId>) -> Option<ElementId> {
        element?.copy_among(self.0)
    }

    /// The marks of an offshoot that has no nodes yet.
    pub fn copied_from(&self, marks: &Marks, stem: &[NodeId]) -> Marks {
        let mut copies = Marks::default();
        for element in self.0 {
            let mut record = marks.records[element.index()].clone();
            record.marking.node = NodeId(stem.binary_search(&record.marking.node).unwrap_or(0) as u32);
            copies.add(Record { parent: self.copy_of(record.parent), ..record });
        }
        copies
    }

    /// To be called when the offshoot has its stem.
    pub fn seal(&self, offshoot: &mut Model, current: Option<ElementId>) {
        offshoot.enter_element(self.copy_of(current));
        offshoot.marks.inherited = offshoot.marks.end();
    }

    /// Adds to `marks` what has grown in an offshoot. The two functions give its nodes and styles their new ids.
    pub fn graft(
        &self,
        marks: &mut Marks,
        (other, before): (Marks, Mark),
        node: impl Fn(NodeId) -> NodeId,
        style: impl Fn(StyleId) -> StyleId,
    ) {
        let grown = |id: ElementId| ElementId(id.0 - self.0.len() as u32 + before.marks.records);
        let element = |id: ElementId| self.0.get(id.index()).copied().unwrap_or_else(|| grown(id));
        for mut record in other.records.into_iter().skip(self.0.len()) {
            (record.marking.node, record.marking.style) = (node(record.marking.node), style(record.marking.style));
            marks.add(Record { parent: record.parent.map(element), ..record });
        }
        for stretch in &other.stretches[other.inherited.stretches as usize..] {
            let nodes = node(NodeId(stretch.nodes)).0;
            marks.begin_stretch(stretch.element.map(element), nodes, stretch.terminals + before.terminals);
        }
        for mut cut in other.cuts {
            cut.parts.iter_mut().for_each(|part| part.0 += before.terminals);
            marks.cuts.push(Cut { element: element(cut.element), ..cut });
        }
    }
}
