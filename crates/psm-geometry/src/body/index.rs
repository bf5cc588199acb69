//! Finding boxes by place.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use glam::DVec3;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree, RTreeNode, RTreeObject, SelectionFunction};

use crate::Bounds;

type Envelope = AABB<[f64; 3]>;
type Entry = GeomWithData<Rectangle<[f64; 3]>, usize>;

/// Answers with positions in the list it was made from. Empty bounds are never found.
pub(crate) struct BoxIndex(RTree<Entry>);

impl BoxIndex {
    pub fn new(all: impl Iterator<Item = Bounds>) -> BoxIndex {
        let _room = crate::memory::Work::Index.reserve(all.size_hint().0);
        let entries = all.zip(0..).filter(|(bounds, _)| !bounds.is_empty());
        BoxIndex(RTree::bulk_load(entries.map(|(bounds, at)| Entry::new(envelope(bounds).into(), at)).collect()))
    }

    pub fn overlapping(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        self.0.locate_in_envelope_intersecting(envelope(bounds)).map(|entry| entry.data)
    }

    /// Quicker than [`BoxIndex::overlapping`], in an order of its own.
    pub fn for_each_overlapping(&self, bounds: Bounds, mut visit: impl FnMut(usize)) {
        let _ = self.0.locate_in_envelope_intersecting_int(envelope(bounds), |entry| {
            visit(entry.data);
            ControlFlow::<()>::Continue(())
        });
    }

    /// `way` has no zero part.
    pub fn along_ray(&self, start: DVec3, way: DVec3) -> impl Iterator<Item = usize> {
        self.0.locate_with_selection_function(Ray { start, way }).map(|entry| entry.data)
    }

    /// The least of `limit` and the gaps that `measure` gives, which is told the least so far.
    /// Boxes that lie further from `bounds` than that are not measured.
    pub fn least_gap(&self, bounds: Bounds, limit: f64, mut measure: impl FnMut(usize, f64) -> f64) -> f64 {
        let (mut least, mut nodes, mut queue) = (limit, Vec::new(), BinaryHeap::new());
        let mut children = self.0.root().children();
        loop {
            for node in std::mem::take(&mut children) {
                // The bits of numbers that are not negative sort as the numbers do.
                queue.push(Reverse((gap_between(bounds, bounds_of(&node.envelope())).to_bits(), nodes.len())));
                nodes.push(node);
            }
            let Some(Reverse((_, at))) = queue.pop().filter(|next| f64::from_bits(next.0.0) < least) else {
                return least;
            };
            match nodes[at] {
                RTreeNode::Leaf(entry) => least = least.min(measure(entry.data, least)),
                RTreeNode::Parent(parent) => children = parent.children(),
            }
        }
    }
}

pub(super) fn gap_between(a: Bounds, b: Bounds) -> f64 {
    (a.min - b.max).max(b.min - a.max).max(DVec3::ZERO).length()
}

fn envelope(bounds: Bounds) -> Envelope {
    AABB::from_corners(bounds.min.to_array(), bounds.max.to_array())
}

fn bounds_of(envelope: &Envelope) -> Bounds {
    Bounds { min: envelope.lower().into(), max: envelope.upper().into() }
}

struct Ray {
    start: DVec3,
    way: DVec3,
}

impl SelectionFunction<Entry> for Ray {
    fn should_unpack_parent(&self, envelope: &Envelope) -> bool {
        let Bounds { min, max } = bounds_of(envelope);
        let (low, high) = ((min - self.start) / self.way, (max - self.start) / self.way);
        low.min(high).max_element().max(0.0) <= low.max(high).min_element()
    }

    fn should_unpack_leaf(&self, leaf: &Entry) -> bool {
        self.should_unpack_parent(&leaf.envelope())
    }
}
