//! The sides of an outline, and the components that lie along or within them.

use glam::DVec2;

use crate::flat::Flat;
use crate::planar::{Polygon, ring_edges};
use crate::{Component, Selector, Selectors, Shape};

/// An edge of an outline, with the area on its left, and the indices of its neighbours among all the sides.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub ends: [DVec2; 2],
    pub along: DVec2,
    pub previous: usize,
    pub next: usize,
}

impl Side {
    /// In the order of [`Polygon::edges`].
    pub fn all(parts: &[Polygon]) -> Vec<Side> {
        let mut sides = Vec::new();
        for ring in parts.iter().flat_map(Polygon::rings) {
            let first = sides.len();
            sides.extend(ring_edges(ring).enumerate().map(|(at, [from, to])| Side {
                ends: [from, to],
                along: (to - from).normalize_or(DVec2::X),
                previous: first + (at + ring.len() - 1) % ring.len(),
                next: first + (at + 1) % ring.len(),
            }));
        }
        sides
    }

    pub fn length(&self) -> f64 {
        self.ends[0].distance(self.ends[1])
    }

    pub fn inward(&self) -> DVec2 {
        self.along.perp()
    }

    /// The signed distance from its line to a point; positive inside.
    pub fn distance_to(&self, point: DVec2) -> f64 {
        self.inward().dot(point - self.ends[0])
    }
}

impl Flat {
    /// What matches the things that lie along a side.
    pub(super) fn selectors_along(&self, side: &Side) -> Selectors {
        Selectors::facing(self.axes_along(side.ends).z_axis).with(Selector::Border)
    }
}

pub(super) fn inside(shape: Shape) -> Component {
    Component { shape, selectors: Selectors::ALL.with(Selector::Inside) }
}

/// The edges of a ring that may run either way round, with its area on their left.
pub(super) fn anticlockwise_edges<const COUNT: usize>(mut ring: [DVec2; COUNT]) -> [[DVec2; 2]; COUNT] {
    if crate::planar::signed_area(&ring) < 0.0 {
        ring.reverse();
    }
    std::array::from_fn(|at| [ring[at], ring[(at + 1) % COUNT]])
}
