//! Finding boxes by place.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use glam::DVec3;
use rstar::{AABB, RTree, RTreeNode, RTreeObject, SelectionFunction};

use super::envelope::Extent;
use crate::Bounds;
use crate::memory::Algorithm;

#[derive(PartialEq)]
struct Entry {
    extent: Extent,
    at: usize,
}

impl RTreeObject for Entry {
    type Envelope = Extent;

    fn envelope(&self) -> Extent {
        self.extent
    }
}

/// Answers with positions in the list it was made from. Empty bounds are never found.
pub(crate) struct BoxIndex(RTree<Entry>);

impl BoxIndex {
    pub fn new(all: impl Iterator<Item = Bounds>) -> BoxIndex {
        let _room = Algorithm::Index.reserve(all.size_hint().0);
        let entries = all.zip(0..).filter(|(bounds, _)| !bounds.is_empty());
        BoxIndex(RTree::bulk_load(entries.map(|(bounds, at)| Entry { extent: envelope(bounds), at }).collect()))
    }

    pub fn insert(&mut self, bounds: Bounds, at: usize) {
        if !bounds.is_empty() {
            self.0.insert(Entry { extent: envelope(bounds), at });
        }
    }

    /// `bounds` are those that it came in with.
    pub fn remove(&mut self, bounds: Bounds, at: usize) {
        if !bounds.is_empty() {
            self.0.remove(&Entry { extent: envelope(bounds), at });
        }
    }

    /// Removes what it finds.
    pub fn take_overlapping(&mut self, bounds: Bounds) -> Vec<usize> {
        self.0.drain_in_envelope_intersecting(envelope(bounds)).map(|entry| entry.at).collect()
    }

    pub fn overlapping(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        self.0.locate_in_envelope_intersecting(envelope(bounds)).map(|entry| entry.at)
    }

    /// Quicker than [`BoxIndex::overlapping`], in an order of its own.
    pub fn for_each_overlapping(&self, bounds: Bounds, mut visit: impl FnMut(usize)) {
        let _ = self.0.locate_in_envelope_intersecting_int(envelope(bounds), |entry| {
            visit(entry.at);
            ControlFlow::<()>::Continue(())
        });
    }

    /// `way` has no zero part.
    pub fn along_ray(&self, start: DVec3, way: DVec3) -> impl Iterator<Item = usize> {
        self.0.locate_with_selection_function(Ray { start, way }).map(|entry| entry.at)
    }

    /// The least of `limit` and the gaps that `measure` gives, which is told the least so far.
    /// Boxes that lie further from `bounds` than that are not measured.
    pub fn least_gap(&self, bounds: Bounds, limit: f64, mut measure: impl FnMut(usize, f64) -> f64) -> f64 {
        let (mut least, mut nodes, mut queue) = (limit, Vec::new(), BinaryHeap::new());
        let mut children = self.0.root().children();
        loop {
            for node in std::mem::take(&mut children) {
                // The bits of numbers that are not negative sort as the numbers do.
                queue.push(Reverse((bounds.distance(bounds_of(&node.envelope())).to_bits(), nodes.len())));
                nodes.push(node);
            }
            let Some(Reverse((_, at))) = queue.pop().filter(|next| f64::from_bits(next.0.0) < least) else {
                return least;
            };
            match nodes[at] {
                RTreeNode::Leaf(entry) => least = least.min(measure(entry.at, least)),
                RTreeNode::Parent(parent) => children = parent.children(),
            }
        }
    }
}

fn envelope(bounds: Bounds) -> Extent {
    Extent(AABB::from_corners(bounds.min.to_array(), bounds.max.to_array()))
}

fn bounds_of(envelope: &Extent) -> Bounds {
    Bounds { min: envelope.0.lower().into(), max: envelope.0.upper().into() }
}

struct Ray {
    start: DVec3,
    way: DVec3,
}

impl SelectionFunction<Entry> for Ray {
    fn should_unpack_parent(&self, envelope: &Extent) -> bool {
        let Bounds { min, max } = bounds_of(envelope);
        let (low, high) = ((min - self.start) / self.way, (max - self.start) / self.way);
        low.min(high).max_element().max(0.0) <= low.max(high).min_element()
    }

    fn should_unpack_leaf(&self, leaf: &Entry) -> bool {
        self.should_unpack_parent(&leaf.envelope())
    }
}
