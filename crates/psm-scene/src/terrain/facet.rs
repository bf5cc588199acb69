//! A flat triangle that is seen from above.

use glam::DVec2;
use psm_geometry::planar::{ring_edges, signed_area};

/// Whatever reaches less far than this into ground without data, in metres, only touches it.
pub const TOUCHING: f64 = 1e-6;

#[derive(Clone, Copy, Debug)]
pub struct Facet {
    /// In plan, anticlockwise.
    pub corners: [DVec2; 3],
    pub heights: [f64; 3],
}

impl Facet {
    /// From corners that may run either way.
    pub fn new(mut corners: [DVec2; 3], mut heights: [f64; 3]) -> Facet {
        if signed_area(&corners) < 0.0 {
            corners.swap(1, 2);
            heights.swap(1, 2);
        }
        Facet { corners, heights }
    }

    /// One that lies where the grid's map does not reach has none either.
    pub fn has_data(&self) -> bool {
        self.heights.iter().all(|height| !height.is_nan()) && signed_area(&self.corners) > 0.0
    }

    /// The rise for a metre to the east, and for one to the north.
    pub fn gradient(&self) -> DVec2 {
        let [first, second] = [1, 2].map(|at| self.corners[at] - self.corners[0]);
        let [first_rise, second_rise] = [1, 2].map(|at| self.heights[at] - self.heights[0]);
        (first.perp() * second_rise - second.perp() * first_rise) / first.perp_dot(second)
    }

    /// The height of its plane over a plan point.
    pub fn plane(&self) -> impl Fn(DVec2) -> f64 + use<> {
        let (start, height, gradient) = (self.corners[0], self.heights[0], self.gradient());
        move |point| height + gradient.dot(point - start)
    }

    /// How far within its nearest edge a point lies. Negative outside.
    pub fn depth(&self, point: DVec2) -> f64 {
        let depths = ring_edges(&self.corners).map(|[from, to]| (to - from).normalize().perp_dot(point - from));
        depths.fold(f64::INFINITY, f64::min)
    }
}

/// A point within a convex ring, unless that is too thin to count.
pub fn middle_unless_thin(ring: &[DVec2]) -> Option<DVec2> {
    let perimeter: f64 = ring_edges(ring).map(|[from, to]| from.distance(to)).sum();
    (2.0 * signed_area(ring) > TOUCHING * perimeter).then(|| ring.iter().sum::<DVec2>() / ring.len() as f64)
}
