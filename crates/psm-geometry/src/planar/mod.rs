//! Polygons in the plane. In plan, x is east and y is north.

mod clip;
mod collinear;
mod convex_parts;
mod cracks;
mod delaunay;
mod extent;
mod hull;
mod inscribed;
mod noding;
mod overlay;
mod partition;
mod segments;
mod skeleton;
mod trace;
mod trapezoids;
mod triangulate;
mod validate;

use glam::DVec2;

pub use clip::clip;
pub(crate) use collinear::{drop_collinear, drop_repeats};
pub(crate) use convex_parts::convex_parts;
pub(crate) use cracks::close_cracks;
pub use extent::extent;
pub use hull::{Rectangle, smallest_rectangle};
pub(crate) use inscribed::largest_rectangle;
pub(crate) use overlay::Arrangement;
pub use overlay::overlay;
pub use partition::partition;
pub(crate) use segments::{SegmentIndex, distance_to_segment, orient2d};
pub use skeleton::offset;
pub(crate) use skeleton::{Node, Ring, Skeleton, needs_cap};
pub use triangulate::triangulate;

/// One connected area: the outer ring anticlockwise, the holes clockwise, no point repeated at the end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Polygon {
    /// Anticlockwise.
    pub outer: Vec<DVec2>,
    /// Each clockwise, and within `outer`.
    pub holes: Vec<Vec<DVec2>>,
}

impl Polygon {
    /// From a ring that is known to be simple and anticlockwise.
    pub(crate) fn of_ring(outer: impl IntoIterator<Item = DVec2>) -> Polygon {
        Polygon { outer: outer.into_iter().collect(), holes: Vec::new() }
    }

    /// The outer ring, then the holes.
    pub fn rings(&self) -> impl Iterator<Item = &[DVec2]> {
        std::iter::once(&self.outer[..]).chain(self.holes.iter().map(Vec::as_slice))
    }

    pub(crate) fn rings_mut(&mut self) -> impl Iterator<Item = &mut Vec<DVec2>> {
        std::iter::once(&mut self.outer).chain(&mut self.holes)
    }

    /// Every edge as its start and end, with the area on the left.
    pub fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.rings().flat_map(ring_edges)
    }

    /// Less its holes; negative if the rings run the wrong way.
    pub fn area(&self) -> f64 {
        self.rings().map(signed_area).sum()
    }

    /// The length of its outline and of those of its holes.
    pub fn perimeter(&self) -> f64 {
        self.edges().map(|[from, to]| from.distance(to)).sum()
    }

    /// The centre of its area; its first point if it has no area.
    pub fn centroid(&self) -> DVec2 {
        let Some(&start) = self.outer.first() else { return DVec2::ZERO };
        let moment: DVec2 = self
            .edges()
            .map(|edge| edge.map(|end| end - start))
            .map(|[from, to]| (from + to) * from.perp_dot(to))
            .sum();
        let area = self.area();
        if area == 0.0 { start } else { start + moment / (6.0 * area) }
    }

    /// A point exactly on an edge may count either way.
    pub fn contains(&self, point: DVec2) -> bool {
        let passes_east = |&[from, to]: &[DVec2; 2]| {
            (from.y > point.y) != (to.y > point.y) && ((to - from).perp_dot(point - from) > 0.0) == (to.y > from.y)
        };
        self.edges().filter(passes_east).count() % 2 == 1
    }
}

/// Positive if the ring runs anticlockwise.
#[inline]
pub fn signed_area(ring: &[DVec2]) -> f64 {
    ring.windows(2).map(|pair| (pair[0] - ring[0]).perp_dot(pair[1] - ring[0])).sum::<f64>() / 2.0
}

/// Whether a ring goes round once, clearly turning left at every point.
pub(crate) fn is_convex(ring: &[DVec2]) -> bool {
    let mut rounds = 0;
    let turns_left = corners(ring).all(|[before, corner, after]| {
        let (arriving, leaving) = (corner - before, after - corner);
        rounds += usize::from(arriving.y < 0.0 && leaving.y >= 0.0);
        arriving.perp_dot(leaving) > 1e-9 * (arriving.length_squared() + leaving.length_squared())
    });
    turns_left && rounds == 1
}

/// Each point of a ring between the one before it and the one after it.
pub(crate) fn corners<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 3]> {
    (0..ring.len()).map(|at| [ring[(at + ring.len() - 1) % ring.len()], ring[at], ring[(at + 1) % ring.len()]])
}

fn tolerance_among<'a>(points: impl IntoIterator<Item = &'a DVec2>) -> f64 {
    crate::tolerance(points.into_iter().map(|point| point.abs().max_element()).fold(0.0, f64::max))
}

/// Each point of a ring with the one after it.
#[inline]
pub fn ring_edges<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> {
    (0..ring.len()).map(|at| [ring[at], ring[(at + 1) % ring.len()]])
}
