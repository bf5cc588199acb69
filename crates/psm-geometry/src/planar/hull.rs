//! The convex hull and the smallest rectangle round some points.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::DVec2;

use super::segments::{cmp_xy, orient2d};
use super::{Polygon, drop_collinear, ring_edges, tolerance_among};

/// Areas, lengths and angles that differ by less than this fraction are tied.
const TIE_EPSILON: f64 = 1e-9;

/// An oriented rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rectangle {
    /// In the coordinates of the points that it encloses.
    pub centre: DVec2,
    /// The long side, then the short one.
    pub size: DVec2,
    /// Of the long side: above −90° and up to 90°.
    pub angle: f64,
}

/// The enclosing rectangle of least area. Of several, the one that is turned least, anticlockwise on a tie.
pub fn smallest_rectangle(points: &[DVec2]) -> Rectangle {
    let candidates = rectangles_on_sides(&convex_hull(points));
    let area = |rectangle: &Rectangle| rectangle.size.element_product();
    let least = candidates.iter().map(area).fold(f64::INFINITY, f64::min);
    let turn = |rectangle: &Rectangle| (rectangle.angle - TIE_EPSILON).abs();
    let smallest = candidates.into_iter().filter(|rectangle| area(rectangle) <= least + least.abs() * TIE_EPSILON);
    let point = Rectangle { centre: points.first().copied().unwrap_or_default(), size: DVec2::ZERO, angle: 0.0 };
    smallest.min_by(|a, b| turn(a).total_cmp(&turn(b))).unwrap_or(point)
}

/// Rotating calipers: as the side goes round, so do the points that reach furthest ahead, across and behind.
fn rectangles_on_sides(hull: &[DVec2]) -> Vec<Rectangle> {
    let point = |at: usize| hull[at % hull.len()];
    let mut furthest = [0; 3];
    let mut rectangles = Vec::new();
    for (side, [from, to]) in ring_edges(hull).enumerate() {
        let along = (to - from).normalize_or(DVec2::X);
        let mut passed = side;
        let mut reach = [0.0; 3];
        for (caliper, direction) in [along, along.perp(), -along].into_iter().enumerate() {
            let mut at = furthest[caliper].max(passed);
            while (point(at + 1) - point(at)).dot(direction) > 0.0 && at < side + hull.len() {
                at += 1;
            }
            (furthest[caliper], passed, reach[caliper]) = (at, at, (point(at) - from).dot(direction));
        }
        let size = DVec2::new(reach[0] + reach[2], reach[1]);
        let centre = from + along * (reach[0] - reach[2]) / 2.0 + along.perp() * reach[1] / 2.0;
        for (direction, size) in [(along, size), (along.perp(), DVec2::new(size.y, size.x))] {
            if size.x >= size.y * (1.0 - TIE_EPSILON) {
                let direction = if direction.x < 0.0 { -direction } else { direction };
                let angle = libm::atan2(direction.y, direction.x);
                rectangles.push(Rectangle {
                    centre,
                    size,
                    angle: if angle < TIE_EPSILON - FRAC_PI_2 { angle + PI } else { angle },
                });
            }
        }
    }
    rectangles
}

/// Anticlockwise, corners only.
fn convex_hull(points: &[DVec2]) -> Vec<DVec2> {
    let mut sorted = points.to_vec();
    sorted.sort_by(|a, b| cmp_xy(*a, *b));
    let mut outer: Vec<DVec2> = Vec::new();
    for _lower_then_upper in 0..2 {
        let floor = outer.len();
        for &point in &sorted {
            while matches!(outer[floor..], [.., before, last] if orient2d([before, last], point) <= 0.0) {
                outer.pop();
            }
            outer.push(point);
        }
        outer.pop();
        sorted.reverse();
    }
    let mut hull = Polygon { outer, holes: Vec::new() };
    drop_collinear(std::slice::from_mut(&mut hull), tolerance_among(points), |_| false);
    hull.outer
}
