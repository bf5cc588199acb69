//! The rows of the tree's arrays.

use std::sync::Arc;

use psm_geometry::{Deferred, Shape};

use crate::packed::Packed;
use crate::{StyleId, Symbol};

/// A node of one model. Parents sort before their children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    pub(crate) const NONE: NodeId = NodeId(u32::MAX);

    /// From 0, in the order of derivation.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    /// A node that hands its shape on shares this with its child.
    pub received: Packed,
    pub parent: NodeId,
    pub name: Symbol,
    pub style: StyleId,
    pub source: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Root {
    pub node: NodeId,
    /// The position of its site in the site file.
    pub site: Option<usize>,
    pub site_name: Option<Arc<str>>,
}

/// The shape of a terminal, if that is not what its node received.
#[derive(Clone, Debug)]
pub(crate) struct OwnShape {
    pub derived: Packed,
    pub edit: Option<Edit>,
}

/// What has replaced a terminal's derived shape. It is not packed, so that the next edit frees it.
#[derive(Clone, Debug)]
pub(crate) enum Edit {
    Done(Box<Shape>),
    Deferred(Arc<Deferred>),
}

impl Edit {
    pub fn shape(&self) -> &Shape {
        match self {
            Edit::Done(shape) => shape,
            Edit::Deferred(deferred) => deferred.shape(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TerminalRecord {
    pub node: NodeId,
    pub style: StyleId,
    /// The position of an [`OwnShape`]. The top bit says that the terminal was removed.
    own_shape: u32,
}

impl TerminalRecord {
    const REMOVED: u32 = 1 << 31;
    const AS_RECEIVED: u32 = !Self::REMOVED;

    #[inline]
    pub fn new(node: NodeId, style: StyleId, own_shape: Option<u32>) -> Self {
        TerminalRecord { node, style, own_shape: own_shape.unwrap_or(Self::AS_RECEIVED) }
    }

    #[inline]
    pub fn own_shape(&self) -> Option<u32> {
        Some(self.own_shape & !Self::REMOVED).filter(|&at| at != Self::AS_RECEIVED)
    }

    pub fn set_own_shape(&mut self, own_shape: u32) {
        self.own_shape = self.own_shape & Self::REMOVED | own_shape;
    }

    pub fn remove(&mut self) {
        self.own_shape |= Self::REMOVED;
    }

    #[inline]
    pub fn is_removed(&self) -> bool {
        self.own_shape & Self::REMOVED != 0
    }
}
