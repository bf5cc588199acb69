//! The outlines and lines that entities give, and how finely.

use glam::DVec2;
use psm_geometry::planar::extent;

use crate::sites::mending::LARGEST_LOOP;

#[derive(Clone, Copy)]
pub struct Precision {
    /// Facets per full turn.
    pub segments: f64,
    /// The metres in a unit of the drawing.
    pub unit: f64,
}

impl Precision {
    /// How far apart two ends may be and still meet: a centimetre, and less in a small drawing.
    pub fn largest_gap<'a>(self, points: impl IntoIterator<Item = &'a DVec2>) -> f64 {
        let (min, max) = extent(points);
        (0.01 / self.unit).min(min.distance(max) / 1000.0)
    }

    pub fn largest_loop(self) -> f64 {
        LARGEST_LOOP / self.unit
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// One ring, which may turn out to be a hole.
    Closed,
    /// One run of points, which may close a loop with others.
    Open,
    /// An outer ring and its holes.
    Filled,
}

pub struct Figure<Point> {
    pub role: Role,
    pub paths: Vec<Vec<Point>>,
    /// For each facet of a curved outline or line, from its middle to that of the true curve.
    pub bows: Vec<Point>,
    pub is_curved: bool,
}
