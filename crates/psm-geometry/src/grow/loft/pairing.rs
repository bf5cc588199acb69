//! Which corners of two rings a loft joins. Both run anticlockwise, and a rung holds a corner of each.

use std::f64::consts::TAU;

use glam::DVec2;

use crate::planar::{Polygon, extent, is_convex, ring_edges};

/// Directions and proportions that differ by less than this are the same.
const ALIKE: f64 = 1e-7;
/// No more corners than about this many are measured to tell how near two rings lie.
const SAMPLES: usize = 128;

/// The first gives the best faces. The others are tried where it makes a surface that passes through itself.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Method {
    /// Corner to corner, if they have as many.
    Corners,
    /// By the way that their sides face, if both are convex; otherwise as `Fitted`.
    Sides,
    /// By nearness, once both fill the same box.
    Fitted,
    /// By nearness, centre over centre.
    Centred,
    /// By the fraction of the way round.
    Perimeter,
}

impl Method {
    pub const ALL: [Method; 5] = [Method::Corners, Method::Sides, Method::Fitted, Method::Centred, Method::Perimeter];
}

/// Once round. From each rung to the next, one of its ends moves on by a corner, or both do.
pub(super) fn rungs(lower: &[DVec2], upper: &[DVec2], method: Method) -> Vec<[usize; 2]> {
    match method {
        Method::Corners if lower.len() == upper.len() => {
            let shift = shift(lower, upper);
            (0..lower.len()).map(|at| [at, (at + shift) % lower.len()]).collect()
        }
        Method::Corners | Method::Sides if is_convex(lower) && is_convex(upper) => by_direction(lower, upper),
        Method::Corners | Method::Sides | Method::Fitted => by_nearness(&fitted(lower), &fitted(upper)),
        Method::Centred => by_nearness(&centred(lower), &centred(upper)),
        Method::Perimeter => by_perimeter(&fitted(lower), &fitted(upper)),
    }
}

fn side(ring: &[DVec2], at: usize) -> DVec2 {
    ring[(at + 1) % ring.len()] - ring[at % ring.len()]
}

fn are_parallel(first: DVec2, second: DVec2) -> bool {
    first.perp_dot(second).abs() < ALIKE * first.dot(second)
}

fn centred(ring: &[DVec2]) -> Vec<DVec2> {
    let centre = Polygon::of_ring(ring.iter().copied()).centroid();
    ring.iter().map(|&point| point - centre).collect()
}

fn fitted(ring: &[DVec2]) -> Vec<DVec2> {
    let (low, high) = extent(ring);
    ring.iter().map(|&point| (point - low) / (high - low)).collect()
}

/// The corner of the upper ring that goes with the first of the lower. Parallel sides give flat faces, so they come
/// first; then a turned copy follows its own corners; any other ring takes the shortest rungs.
fn shift(lower: &[DVec2], upper: &[DVec2]) -> usize {
    let count = lower.len();
    let (own, other) = (centred(lower), centred(upper));
    let nearness = |shift: usize| -> f64 {
        (0..count).step_by(count.div_ceil(SAMPLES)).map(|at| own[at].dot(other[(at + shift) % count])).sum()
    };
    let nearest = |shifts: &mut dyn Iterator<Item = usize>| {
        shifts.map(|shift| (nearness(shift), shift)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, shift)| shift)
    };
    let is_flat = |&shift: &usize| (0..count).all(|at| are_parallel(side(lower, at), side(upper, at + shift)));
    nearest(&mut (0..count).filter(is_flat))
        .or_else(|| similarity(lower, upper).map(|(shift, _)| shift))
        .or_else(|| nearest(&mut (0..count)))
        .unwrap_or(0)
}

/// If the upper ring is a turned and scaled copy of the lower: its shift, and the least such turn with its scale, as a
/// complex number. Of two equal turns it is the anticlockwise one.
pub(super) fn similarity(lower: &[DVec2], upper: &[DVec2]) -> Option<(usize, DVec2)> {
    if lower.len() != upper.len() {
        return None;
    }
    let length = |at: &usize| side(lower, *at).length_squared();
    let longest = (0..lower.len()).max_by(|a, b| length(a).total_cmp(&length(b)))?;
    let inverse = side(lower, longest) * DVec2::new(1.0, -1.0) / length(&longest);
    let mut turns: Vec<_> =
        (0..lower.len()).map(|shift| (shift, inverse.rotate(side(upper, longest + shift)))).collect();
    let rank = |turn: DVec2| (turn.x + ALIKE * turn.y) / turn.length();
    turns.sort_by(|a, b| rank(b.1).total_cmp(&rank(a.1)));
    turns.into_iter().find(|&(shift, turn)| {
        let slack = ALIKE * side(upper, longest + shift).length();
        (0..lower.len()).all(|at| turn.rotate(side(lower, at)).distance(side(upper, at + shift)) <= slack)
    })
}

/// Merges two ascending lists, which hold a key for each side from the corners at `starts` on.
fn merged(starts: [usize; 2], [lower, upper]: [Vec<f64>; 2]) -> Vec<[usize; 2]> {
    let (mut own, mut other, mut rungs) = (0, 0, Vec::new());
    while own < lower.len() || other < upper.len() {
        rungs.push([(starts[0] + own) % lower.len(), (starts[1] + other) % upper.len()]);
        let [first, second] = [lower.get(own), upper.get(other)].map(|key| key.copied().unwrap_or(f64::INFINITY));
        let is_tie = (first - second).abs() < ALIKE;
        own += usize::from(is_tie || other == upper.len() || first < second);
        other += usize::from(is_tie || other < upper.len() && second <= first);
    }
    rungs
}

/// Between parallel sheets this is their convex hull.
fn by_direction(lower: &[DVec2], upper: &[DVec2]) -> Vec<[usize; 2]> {
    let first = side(lower, 0);
    let angle = |side: DVec2| (libm::atan2(first.perp_dot(side), first.dot(side)) + ALIKE).rem_euclid(TAU);
    let [mut own, mut other] =
        [lower, upper].map(|ring| Vec::from_iter((0..ring.len()).map(|at| angle(side(ring, at)))));
    let starts = [&mut own, &mut other].map(|angles| {
        let start = (0..angles.len()).min_by(|&a, &b| angles[a].total_cmp(&angles[b])).unwrap_or(0);
        angles.rotate_left(start);
        start
    });
    merged(starts, [own, other])
}

fn nearest_corners(lower: &[DVec2], upper: &[DVec2]) -> [usize; 2] {
    let pairs = (0..lower.len()).flat_map(|own| (0..upper.len()).map(move |other| [own, other]));
    let measured = pairs.map(|pair| (lower[pair[0]].distance_squared(upper[pair[1]]), pair));
    measured.min_by(|a, b| a.0.total_cmp(&b.0)).map_or([0, 0], |(_, pair)| pair)
}

/// From the corner at `start` round to the same again.
fn once_round(ring: &[DVec2], start: usize) -> Vec<DVec2> {
    [&ring[start..], &ring[..=start]].concat()
}

fn by_perimeter(lower: &[DVec2], upper: &[DVec2]) -> Vec<[usize; 2]> {
    let starts = nearest_corners(lower, upper);
    let middles = |ring: &[DVec2], start: usize| {
        let (whole, mut passed) = (ring_edges(ring).map(|[from, to]| from.distance(to)).sum::<f64>(), 0.0);
        let middle = |at: usize| {
            let length = side(ring, start + at).length();
            passed += length;
            (passed - length / 2.0) / whole
        };
        (0..ring.len()).map(middle).collect()
    };
    merged(starts, [middles(lower, starts[0]), middles(upper, starts[1])])
}

/// The strip of triangles with the least squared distance across it, summed along both rings: a shortest path through
/// the table of all rungs.
fn by_nearness(lower: &[DVec2], upper: &[DVec2]) -> Vec<[usize; 2]> {
    let starts = nearest_corners(lower, upper);
    let (own, other) = (once_round(lower, starts[0]), once_round(upper, starts[1]));
    let sides = |ring: &[DVec2]| -> Vec<_> {
        ring.windows(2).map(|ends| (ends[0].midpoint(ends[1]), ends[0].distance(ends[1]))).collect()
    };
    let (own_sides, other_sides) = (sides(&own), sides(&other));
    let cost = |(middle, length): (DVec2, f64), apex: DVec2| length * middle.distance_squared(apex);
    let (mut costs, mut came_along_lower) = (vec![0.0; other.len()], vec![false; own.len() * other.len()]);
    for (row, came_along_lower) in came_along_lower.chunks_mut(other.len()).enumerate() {
        for column in usize::from(row == 0)..other.len() {
            let along_lower = row.checked_sub(1).map(|last| costs[column] + cost(own_sides[last], other[column]));
            let along_upper = column.checked_sub(1).map(|last| costs[last] + cost(other_sides[last], own[row]));
            let [first, second] = [along_lower, along_upper].map(|cost| cost.unwrap_or(f64::INFINITY));
            came_along_lower[column] = column == 0 || row > 0 && first <= second;
            costs[column] = first.min(second);
        }
    }
    let (mut row, mut column, mut rungs) = (lower.len(), upper.len(), Vec::new());
    while row + column > 0 {
        *(if came_along_lower[row * other.len() + column] { &mut row } else { &mut column }) -= 1;
        rungs.push([(starts[0] + row) % lower.len(), (starts[1] + column) % upper.len()]);
    }
    rungs.reverse();
    rungs
}
