//! Slow and obvious geometry, which shares no code with the crate under test.

use std::f64::consts::FRAC_PI_2;

use glam::DVec2;
use psm_geometry::planar::Polygon;
use psm_site::Rect;

pub type Segment = [DVec2; 2];

pub fn outline(rect: &Rect) -> Polygon {
    let corner = |(x, y): (f64, f64)| {
        rect.centre + DVec2::from_angle(rect.angle).rotate(DVec2::new(x * rect.width, y * rect.depth) / 2.0)
    };
    Polygon { outer: [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner).to_vec(), holes: Vec::new() }
}

/// By the winding number.
pub fn contains(polygon: &Polygon, point: DVec2) -> bool {
    polygon.edges().map(|[from, to]| (from - point).angle_to(to - point)).sum::<f64>().abs() > 3.0
}

pub fn point_distance([from, to]: Segment, point: DVec2) -> f64 {
    let share = (point - from).dot(to - from) / from.distance_squared(to);
    from.lerp(to, share.clamp(0.0, 1.0)).distance(point)
}

/// Whether each has its ends clearly on opposite sides of the other.
pub fn cross(first: Segment, second: Segment) -> bool {
    let straddles = |[from, to]: Segment, ends: Segment| {
        let [one, other] = ends.map(|end| (to - from).normalize().perp_dot(end - from));
        one.min(other) < -1e-6 && one.max(other) > 1e-6
    };
    straddles(first, second) && straddles(second, first)
}

/// Between the outlines; −1 if they cross.
pub fn outline_distance(first: &Polygon, second: &Polygon) -> f64 {
    let distance = |a: Segment, b: Segment| {
        if cross(a, b) { -1.0 } else { point_distance(a, b[0]).min(point_distance(b, a[0])) }
    };
    first.edges().flat_map(|a| second.edges().map(move |b| distance(a, b))).fold(f64::INFINITY, f64::min)
}

/// Of the edges that run along each other.
pub fn shared_length(first: &Polygon, second: &Polygon) -> f64 {
    let overlap = |[from, to]: Segment, other: Segment| {
        let along = (to - from).normalize();
        let [one, two] = other.map(|end| along.dot(end - from).clamp(0.0, from.distance(to)));
        let is_on = |end: f64| point_distance(other, from + along * end) < 1e-6;
        if is_on(one) && is_on(two) { (one - two).abs() } else { 0.0 }
    };
    first.edges().flat_map(|edge| second.edges().map(move |other| overlap(edge, other))).sum()
}

/// In degrees, between the nearest arms of two pairs of axes.
pub fn skew(first: f64, second: f64) -> f64 {
    let apart = (first - second).rem_euclid(FRAC_PI_2);
    apart.min(FRAC_PI_2 - apart).to_degrees()
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected}");
}
