//! The nodes of a field, stored so that a copy with one change shares nearly everything with its original.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::DVec2;
use psm_geometry::memory;
use psm_geometry::memory::Need;

use crate::plane::{angle_of, direction};

/// Angles this close to a quarter turn are 0, and vectors this short have no direction.
pub(super) const EPSILON: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Node {
    pub angle: f64,
    /// The unit vector of four times the angle, which is the same for all four arms.
    pub vector: DVec2,
    pub pinned: bool,
}

impl Node {
    pub fn new(angle: f64, pinned: bool) -> Node {
        let angle = mod_quarter_turn(angle);
        Node { angle, vector: direction(4.0 * angle), pinned }
    }
}

pub(crate) fn mod_quarter_turn(angle: f64) -> f64 {
    let angle = angle.rem_euclid(FRAC_PI_2).abs();
    if FRAC_PI_2 - angle <= EPSILON { 0.0 } else { angle }
}

/// The angle of the cross that an average of nodes' vectors stands for.
pub(super) fn angle_of_vector(vector: DVec2) -> f64 {
    if vector.length() < EPSILON { 0.0 } else { mod_quarter_turn(angle_of(vector) / 4.0) }
}

const FAN_OUT: usize = 128;

type Leaf = Arc<[Node]>;

/// A persistent array, as a tree of three levels. Changing a node copies only the shared path to it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Nodes(Vec<Arc<[Leaf]>>);

impl Nodes {
    pub fn from_fn(count: usize, node: impl Fn(usize) -> Node) -> Nodes {
        let _room = memory::reserve(count, size_of::<Node>(), Need::Layout);
        let leaf = |start: usize| (start..count.min(start + FAN_OUT)).map(&node).collect();
        let leaves: Vec<Leaf> = (0..count).step_by(FAN_OUT).map(leaf).collect();
        Nodes(leaves.chunks(FAN_OUT).map(Arc::from).collect())
    }

    #[inline]
    pub fn get(&self, index: usize) -> &Node {
        &self.0[index / (FAN_OUT * FAN_OUT)][index / FAN_OUT % FAN_OUT][index % FAN_OUT]
    }

    pub fn set(&mut self, index: usize, node: Node) {
        memory::claim(FAN_OUT * (size_of::<Node>() + size_of::<Leaf>()), Need::Layout);
        let branch = Arc::make_mut(&mut self.0[index / (FAN_OUT * FAN_OUT)]);
        Arc::make_mut(&mut branch[index / FAN_OUT % FAN_OUT])[index % FAN_OUT] = node;
    }
}
