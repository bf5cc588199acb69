//! Polygons in the plane. In plan, x is east and y is north.

mod triangulate;

use glam::DVec2;

use crate::{BooleanOp, Result};

pub use triangulate::triangulate;

/// One connected area: the outer ring anticlockwise, the holes clockwise, no point repeated at the end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Polygon {
    pub outer: Vec<DVec2>,
    pub holes: Vec<Vec<DVec2>>,
}

impl Polygon {
    /// Takes either winding and repeated points; refuses crossings, stray holes and no area, with coordinates.
    pub fn new(outer: Vec<DVec2>, holes: Vec<Vec<DVec2>>) -> Result<Polygon> {
        todo!()
    }
    pub fn rings(&self) -> impl Iterator<Item = &[DVec2]> {
        std::iter::once(&self.outer[..]).chain(self.holes.iter().map(Vec::as_slice))
    }
    /// Every edge as its start and end, with the area on the left.
    pub fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.rings().flat_map(|ring| (0..ring.len()).map(|at| [ring[at], ring[(at + 1) % ring.len()]]))
    }
    pub fn area(&self) -> f64 {
        todo!()
    }
    pub fn centroid(&self) -> DVec2 {
        todo!()
    }
    pub fn contains(&self, point: DVec2) -> bool {
        todo!()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rectangle {
    pub centre: DVec2,
    /// The long side, then the short one.
    pub size: DVec2,
    /// Of the long side.
    pub angle: f64,
}

/// The enclosing rectangle of least area.
pub fn smallest_rectangle(points: &[DVec2]) -> Rectangle {
    todo!()
}

/// A boolean between two areas, each the union of its polygons. Given points come back unrounded.
pub fn overlay(first: &[Polygon], second: &[Polygon], op: BooleanOp) -> Vec<Polygon> {
    todo!()
}

/// Grows the outline, mitred; shrinks it if `distance` is negative.
pub fn offset(polygon: &Polygon, distance: f64) -> Result<Vec<Polygon>> {
    todo!()
}

/// Each point of a ring between the one before it and the one after it.
pub(crate) fn corners<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 3]> {
    (0..ring.len()).map(|at| [ring[(at + ring.len() - 1) % ring.len()], ring[at], ring[(at + 1) % ring.len()]])
}
