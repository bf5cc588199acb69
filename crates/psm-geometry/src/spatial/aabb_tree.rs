//! An R-tree of axis-aligned boxes, for overlap, ray and nearest queries.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec3;
use rstar::{AABB, RTree, RTreeNode, RTreeObject, SelectionFunction};

use super::envelope::Aabb;
use crate::Bounds;
use crate::memory::Algorithm;

#[derive(PartialEq)]
struct Entry {
    aabb: Aabb,
    at: usize,
}

impl RTreeObject for Entry {
    type Envelope = Aabb;

    fn envelope(&self) -> Aabb {
        self.aabb
    }
}

/// Queries give indices into the list that it was made from. Empty bounds are never found.
pub(crate) struct AabbTree(RTree<Entry>);

impl AabbTree {
    pub fn new(all: impl Iterator<Item = Bounds>) -> AabbTree {
        let _room = Algorithm::Index.reserve(all.size_hint().0);
        let entries = all.zip(0..).filter(|(bounds, _)| !bounds.is_empty());
        AabbTree(RTree::bulk_load(entries.map(|(bounds, at)| Entry { aabb: envelope(bounds), at }).collect()))
    }

    pub fn insert(&mut self, bounds: Bounds, at: usize) {
        if !bounds.is_empty() {
            self.0.insert(Entry { aabb: envelope(bounds), at });
        }
    }

    /// `bounds` are those that it came in with.
    pub fn remove(&mut self, bounds: Bounds, at: usize) {
        if !bounds.is_empty() {
            self.0.remove(&Entry { aabb: envelope(bounds), at });
        }
    }

    /// Removes what it finds.
    pub fn take_overlapping(&mut self, bounds: Bounds) -> Vec<usize> {
        self.0.drain_in_envelope_intersecting(envelope(bounds)).map(|entry| entry.at).collect()
    }

    pub fn overlapping(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        self.0.locate_in_envelope_intersecting(envelope(bounds)).map(|entry| entry.at)
    }

    /// The boxes that a ray hits, in no order. No component of `direction` may be zero.
    pub fn along_ray(&self, origin: DVec3, direction: DVec3) -> impl Iterator<Item = usize> {
        self.0.locate_with_selection_function(Ray { origin, direction }).map(|entry| entry.at)
    }

    /// Branch and bound: the least of `limit` and the distances that `measure` gives, which is told the least so far.
    /// Boxes that lie further from `bounds` than that are not measured.
    pub fn min_distance(&self, bounds: Bounds, limit: f64, mut measure: impl FnMut(usize, f64) -> f64) -> f64 {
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

fn envelope(bounds: Bounds) -> Aabb {
    Aabb(AABB::from_corners(bounds.min.to_array(), bounds.max.to_array()))
}

fn bounds_of(envelope: &Aabb) -> Bounds {
    Bounds { min: envelope.0.lower().into(), max: envelope.0.upper().into() }
}

struct Ray {
    origin: DVec3,
    direction: DVec3,
}

impl SelectionFunction<Entry> for Ray {
    fn should_unpack_parent(&self, envelope: &Aabb) -> bool {
        let Bounds { min, max } = bounds_of(envelope);
        let (low, high) = ((min - self.origin) / self.direction, (max - self.origin) / self.direction);
        low.min(high).max_element().max(0.0) <= low.max(high).min_element()
    }

    fn should_unpack_leaf(&self, leaf: &Entry) -> bool {
        self.should_unpack_parent(&leaf.envelope())
    }
}

#[cfg(test)]
mod tests {
    use glam::{DVec3, dvec3};

    use super::AabbTree;
    use crate::Bounds;

    #[test]
    fn queries_on_a_wall_of_bricks_agree_with_a_scan() {
        let centre = |at: u32| dvec3(f64::from(at % 200) + f64::from(at / 200 % 2) / 2.0, f64::from(at / 200), 0.0);
        let bricks: Vec<_> = (0..1000).map(|at| Bounds::around(centre(at), DVec3::splat(0.9))).collect();
        let tree = AabbTree::new(bricks.iter().copied());
        for at in (0..1000).step_by(7) {
            let window = Bounds::around(centre(at), dvec3(3.0, 1.5, 1.0));
            let mut found: Vec<_> = tree.overlapping(window).collect();
            found.sort_unstable();
            assert_eq!(found, Vec::from_iter((0..bricks.len()).filter(|&at| bricks[at].overlaps(&window))));

            let probe = Bounds::of_points([centre(at) * 1.1 + dvec3(0.3, 0.5, 2.0)]);
            let nearest = bricks.iter().map(|brick| brick.distance(probe)).fold(f64::INFINITY, f64::min);
            assert_eq!(tree.min_distance(probe, f64::INFINITY, |at, _| bricks[at].distance(probe)), nearest);
        }
    }
}
