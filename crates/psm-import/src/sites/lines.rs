//! Small measures on straight lines.

use glam::DVec2;

pub fn nearest_on([from, to]: [DVec2; 2], point: DVec2) -> DVec2 {
    match (point - from).dot(to - from) / from.distance_squared(to) {
        1.0.. => to,
        share if share > 0.0 => from + (to - from) * share,
        _ => from,
    }
}

/// Where two endless lines meet, as a share of each from its first point. Not finite if they are parallel.
pub fn meeting([from, to]: [DVec2; 2], [start, end]: [DVec2; 2]) -> [f64; 2] {
    [end - start, to - from].map(|other| (start - from).perp_dot(other) / (to - from).perp_dot(end - start))
}

/// Where two segments cross or touch.
pub fn crossing(first @ [from, to]: [DVec2; 2], second: [DVec2; 2]) -> Option<DVec2> {
    let shares = meeting(first, second);
    shares.iter().all(|share| (-1e-9..=1.0 + 1e-9).contains(share)).then(|| from + (to - from) * shares[0])
}

pub fn sides<Point: Copy>(ring: &[Point]) -> impl Iterator<Item = [Point; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// Positive if the ring runs anticlockwise.
pub fn signed_area(ring: &[DVec2]) -> f64 {
    sides(ring).map(|[from, to]| (from - ring[0]).perp_dot(to - ring[0])).sum::<f64>() / 2.0
}

/// The width of a strip that holds the points, and runs from the first to the one farthest from it.
pub fn width(points: &[DVec2]) -> f64 {
    let offsets = || points.iter().map(|&point| point - points[0]);
    let longest = offsets().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    let along = longest.unwrap_or_default().normalize_or_zero();
    let across = || offsets().map(|offset| along.perp_dot(offset));
    across().fold(0.0, f64::max) - across().fold(0.0, f64::min)
}
