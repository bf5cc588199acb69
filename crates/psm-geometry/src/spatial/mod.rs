//! Spatial indexes over boxes and points in 3D.

mod aabb_tree;
mod envelope;
mod points;

pub(crate) use aabb_tree::AabbTree;
pub(crate) use points::{PointGrid, PointTree};
