//! Convex areas, as what some half-planes have in common.

use glam::DVec2;
use psm_geometry::planar::{Polygon, clip, ring_edges, signed_area};

use crate::plane::aabb;

/// In metres, for coordinates near the origin.
pub(crate) const SLACK: f64 = 1e-7;

/// The points on one side of a line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfPlane {
    /// A unit vector, outward.
    pub normal: DVec2,
    pub offset: f64,
}

impl HalfPlane {
    pub fn through(point: DVec2, normal: DVec2) -> HalfPlane {
        HalfPlane { normal, offset: normal.dot(point) }
    }

    pub fn left_of([from, to]: [DVec2; 2]) -> HalfPlane {
        HalfPlane::through(from, (from - to).normalize().perp())
    }

    /// Negative outside.
    pub fn depth(self, point: DVec2) -> f64 {
        self.offset - self.normal.dot(point)
    }

    pub fn grown(self, by: f64) -> HalfPlane {
        HalfPlane { offset: self.offset + by, ..self }
    }

    pub fn opposite(self) -> HalfPlane {
        HalfPlane { normal: -self.normal, offset: -self.offset }
    }

    /// The part of a segment that lies inside, unless it only touches the line.
    pub fn clip_segment(self, [from, to]: [DVec2; 2]) -> Option<[DVec2; 2]> {
        let [first, second] = [self.depth(from), self.depth(to)];
        let end = |point: DVec2, depth: f64| if depth < 0.0 { from.lerp(to, first / (first - second)) } else { point };
        (first.max(second) > 10.0 * SLACK).then(|| [end(from, first), end(to, second)])
    }

    pub fn clip_ring(self, ring: &[DVec2]) -> Vec<DVec2> {
        clip(ring, SLACK, |point| self.depth(point))
    }
}

/// Anticlockwise, and without corners if it is empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Convex {
    pub corners: Vec<DVec2>,
}

impl Convex {
    pub fn of_aabb([low, high]: [DVec2; 2]) -> Convex {
        Convex { corners: vec![low, DVec2::new(high.x, low.y), high, DVec2::new(low.x, high.y)] }
    }

    pub fn is_empty(&self) -> bool {
        self.corners.is_empty()
    }

    pub fn area(&self) -> f64 {
        signed_area(&self.corners)
    }

    pub fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> {
        ring_edges(&self.corners)
    }

    pub fn sides(&self) -> impl Iterator<Item = HalfPlane> {
        self.edges().map(HalfPlane::left_of)
    }

    pub fn clipped(&self, side: HalfPlane) -> Convex {
        let corners = side.clip_ring(&self.corners);
        if corners.len() < 3 { Convex::default() } else { Convex { corners } }
    }

    pub fn within(&self, sides: impl IntoIterator<Item = HalfPlane>) -> Convex {
        sides.into_iter().fold(self.clone(), |left, side| left.clipped(side))
    }

    pub fn inset(&self, by: f64) -> Convex {
        self.within(self.sides().map(|side| side.grown(-by)))
    }

    /// Mitred. A very sharp corner is cut off.
    pub fn outset(&self, by: f64) -> Convex {
        let [low, high] = aabb(self.corners.iter().copied());
        Convex::of_aabb([low - 2.0 * by, high + 2.0 * by]).within(self.sides().map(|side| side.grown(by)))
    }

    pub fn into_polygon(self) -> Polygon {
        Polygon { outer: self.corners, holes: Vec::new() }
    }
}
