//! Seeded outlines, from the plain to the awkward.

use std::f64::consts::TAU;

use glam::{DVec2, dvec2};
use psm_geometry::BooleanOp;
use psm_geometry::planar::{Polygon, overlay};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub fn random(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

pub fn ring(points: &[(f64, f64)]) -> Vec<DVec2> {
    points.iter().map(|&(east, north)| dvec2(east, north)).collect()
}

pub fn rectangle(low: DVec2, size: DVec2) -> Polygon {
    Polygon { outer: vec![low, low + size * DVec2::X, low + size, low + size * DVec2::Y], holes: Vec::new() }
}

pub fn mapped(polygon: &Polygon, mut map: impl FnMut(DVec2) -> DVec2) -> Polygon {
    let mut rings = polygon.rings().map(|ring| ring.iter().map(|&point| map(point)).collect());
    Polygon { outer: rings.next().unwrap(), holes: rings.collect() }
}

/// One of each kind in turn.
pub fn any(seed: u64) -> Polygon {
    [star, rectilinear, with_diagonals, surveyed, patchwork][seed as usize % 5](seed)
}

/// Spikes round a middle with up to three holes.
pub fn star(seed: u64) -> Polygon {
    let random = &mut random(seed);
    let holes = random.random_range(0..4);
    let mut round = |centre: DVec2, counts: std::ops::Range<u32>, radii: std::ops::Range<f64>| {
        let count = random.random_range(counts);
        let point = |at| {
            let angle = (f64::from(at) + random.random_range(0.0..0.45)) / f64::from(count) * TAU;
            centre + DVec2::from_angle(angle) * random.random_range(radii.clone())
        };
        (0..count).map(point).collect::<Vec<_>>()
    };
    let outer = round(DVec2::ZERO, 8..40, 6.0..15.0);
    let holes = (0..holes).map(|at| round(DVec2::from_angle(f64::from(at) * 2.1) * 2.5, 3..8, 0.5..2.0)).collect();
    Polygon::new(outer, holes).unwrap()
}

/// Whole metres and right angles, so that many things happen at once. Its rings may touch.
pub fn rectilinear(seed: u64) -> Polygon {
    pieced(seed, |random| {
        let mut pair =
            |range: std::ops::Range<i32>| DVec2::from([(); 2].map(|()| f64::from(random.random_range(range.clone()))));
        rectangle(pair(0..12), pair(1..7))
    })
}

/// The same with sides at 45°.
pub fn with_diagonals(seed: u64) -> Polygon {
    pieced(seed, |random| {
        let low = DVec2::from([(); 2].map(|()| f64::from(random.random_range(0..10))));
        let mut square = rectangle(low, DVec2::splat(f64::from(random.random_range(1..7))));
        square.outer.remove(random.random_range(0..4));
        square
    })
}

/// Rectangles at any angle.
pub fn patchwork(seed: u64) -> Polygon {
    pieced(seed, |random| {
        let mut pair = |range: std::ops::Range<f64>| DVec2::from([(); 2].map(|()| random.random_range(range.clone())));
        let (low, size, turn) = (pair(0.0..10.0), pair(1.0..8.0), pair(-1.0..1.0).normalize());
        mapped(&rectangle(DVec2::ZERO, size), |point| low + turn.rotate(point))
    })
}

/// Right angles with a point in the middle of each side, all a little off: by anything from a picometre to 1 cm.
pub fn surveyed(seed: u64) -> Polygon {
    let random = &mut random(seed);
    let error = 10_f64.powf(random.random_range(-12.0..-2.0));
    let attempt = |attempt: u64| {
        let exact = rectilinear(seed + attempt);
        let mut rings = exact.rings().map(|ring| {
            let doubled = (0..ring.len()).flat_map(|at| [ring[at], ring[at].midpoint(ring[(at + 1) % ring.len()])]);
            doubled.map(|point| point + DVec2::from([(); 2].map(|()| random.random_range(-error..error)))).collect()
        });
        Polygon::new(rings.next()?, rings.collect()).ok()
    };
    (0..).find_map(attempt).unwrap()
}

/// The largest part of some pieces joined, less a few more.
fn pieced(seed: u64, piece: impl Fn(&mut ChaCha8Rng) -> Polygon) -> Polygon {
    let random = &mut random(seed);
    let attempt = |_| {
        let [added, taken] =
            [4..24, 0..4].map(|counts| (0..random.random_range(counts)).map(|_| piece(random)).collect::<Vec<_>>());
        overlay(&added, &taken, BooleanOp::Subtract).into_iter().max_by(|a, b| a.area().total_cmp(&b.area()))
    };
    (0..).find_map(attempt).unwrap()
}

/// The same outline turned and moved, and given the other way round from another point.
pub fn restated(polygon: &Polygon, seed: u64) -> Polygon {
    let random = &mut random(seed);
    let turn = DVec2::from_angle(random.random_range(0.0..TAU));
    let mut moved = mapped(polygon, |point| turn.rotate(point) + dvec2(310.0, -170.0));
    for ring in moved.holes.iter_mut().chain([&mut moved.outer]) {
        let start = random.random_range(0..ring.len());
        ring.rotate_left(start);
        ring.reverse();
    }
    moved.holes.reverse();
    Polygon::new(moved.outer, moved.holes).unwrap()
}

/// Turned, moved and rounded to between three and nine decimals, as a survey or a GIS file has it.
/// `None` if rounding makes its rings cross.
pub fn rounded(polygon: &Polygon, seed: u64) -> Option<Polygon> {
    let random = &mut random(seed);
    let turn = DVec2::from_angle(random.random_range(0.0..TAU));
    let shift = DVec2::from([(); 2].map(|()| random.random_range(0.0..30.0)));
    let scale = 10_f64.powi(random.random_range(3..10));
    let moved = mapped(polygon, |point| ((turn.rotate(point) + shift) * scale).round() / scale);
    Polygon::new(moved.outer, moved.holes).ok()
}

/// A plot with triangular holes on a coarse grid, so that they often touch its corners, its sides and each other.
pub fn with_touching_holes(seed: u64) -> Polygon {
    let random = &mut random(seed);
    let mut plot = rectangle(DVec2::ZERO, dvec2(12.0, 20.0));
    for _ in 0..12 {
        let mut point = || dvec2(f64::from(random.random_range(0..4)), f64::from(random.random_range(0..6))) * 4.0;
        let holes = plot.holes.iter().cloned().chain([vec![point(), point(), point()]]).collect();
        plot = Polygon::new(plot.outer.clone(), holes).unwrap_or(plot);
    }
    plot
}

/// Mostly [`rounded`] outlines in which, before rounding, many things happened at once.
pub fn awkward(seed: u64) -> Option<Polygon> {
    let kinds = [rectilinear, with_diagonals, rectilinear, with_touching_holes, rectilinear, any];
    match kinds.get(seed as usize % 7) {
        Some(exact) => rounded(&exact(seed / 7), seed),
        None => Some(any(seed / 7)),
    }
}
