//! One cubic stretch of a curve, from parameter 0 to 1.

use std::f64::consts::TAU;

use glam::DVec3;

/// The five-point Gauss-Legendre rule on −1 to 1: each node and its weight.
const GAUSS: [(f64, f64); 5] = [
    (-0.906_179_845_938_664, 0.236_926_885_056_189_1),
    (-0.538_469_310_105_683, 0.478_628_670_499_366_5),
    (0.0, 0.568_888_888_888_888_9),
    (0.538_469_310_105_683, 0.478_628_670_499_366_5),
    (0.906_179_845_938_664, 0.236_926_885_056_189_1),
];

/// In Hermite's form, so that its ends are exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Span {
    ends: [DVec3; 2],
    /// Missing if it is straight.
    velocities: Option<[DVec3; 2]>,
}

impl Span {
    /// A spline's span is measured in at least this many parts.
    pub const PARTS: usize = 8;
    /// A part in a hairpin is halved at most so often.
    const HALVINGS: u32 = 12;

    pub fn line(from: DVec3, to: DVec3) -> Span {
        Span { ends: [from, to], velocities: None }
    }

    /// Between the middle two points, with knots spaced by the square root of the distance.
    pub fn catmull_rom([a, b, c, d]: [DVec3; 4]) -> Span {
        let [before, own, after] = [b - a, c - b, d - c].map(|step| (step, step.length().sqrt()));
        let velocity = |(arriving, first): (DVec3, f64), (leaving, second): (DVec3, f64)| {
            (arriving / first + leaving / second - (arriving + leaving) / (first + second)) * own.1
        };
        Span { ends: [b, c], velocities: Some([velocity(before, own), velocity(own, after)]) }
    }

    /// Each is smooth enough for one rule of quadrature.
    pub fn parts(self) -> Vec<Span> {
        let mut parts = Vec::with_capacity(Span::PARTS);
        let slack = 1e-10 * self.length_to(1.0);
        (0..Span::PARTS).for_each(|part| self.part(part, Span::PARTS).halve(Span::HALVINGS, slack, &mut parts));
        parts
    }

    fn part(&self, part: usize, of: usize) -> Span {
        let ends = [part, part + 1].map(|end| end as f64 / of as f64);
        Span { ends: ends.map(|at| self.point(at)), velocities: Some(ends.map(|at| self.velocity(at) / of as f64)) }
    }

    fn halve(self, most: u32, slack: f64, parts: &mut Vec<Span>) {
        let halves = [0, 1].map(|half| self.part(half, 2));
        let error = halves[0].length_to(1.0) + halves[1].length_to(1.0) - self.length_to(1.0);
        // Far from the origin, rounding alone would exceed the slack.
        if most > 0 && error.abs() > slack + 1e-14 * self.ends[0].length() {
            halves.into_iter().for_each(|half| half.halve(most - 1, slack, parts));
        } else {
            parts.push(self);
        }
    }

    pub fn point(&self, at: f64) -> DVec3 {
        let ([from, to], rest) = (self.ends, 1.0 - at);
        match self.velocities {
            _ if at == 1.0 => to,
            None => from + (to - from) * at,
            Some([first, last]) => {
                from + (to - from) * (at * at * (3.0 - 2.0 * at)) + (first * rest - last * at) * (at * rest)
            }
        }
    }

    fn velocity(&self, at: f64) -> DVec3 {
        let (chord, rest) = (self.ends[1] - self.ends[0], 1.0 - at);
        self.velocities.map_or(chord, |[first, last]| {
            chord * (6.0 * at * rest) + first * (rest * (1.0 - 3.0 * at)) + last * (at * (3.0 * at - 2.0))
        })
    }

    /// Where a spline turns straight back it has no velocity, and its chord stands in.
    pub fn tangent(&self, at: f64) -> DVec3 {
        self.velocity(at).try_normalize().unwrap_or_else(|| (self.ends[1] - self.ends[0]).normalize_or(DVec3::X))
    }

    pub fn length_to(&self, at: f64) -> f64 {
        if self.velocities.is_none() {
            return self.ends[0].distance(self.ends[1]) * at;
        }
        GAUSS.iter().map(|(node, weight)| weight * self.velocity(at * (1.0 + node) / 2.0).length()).sum::<f64>() * at
            / 2.0
    }

    /// The inverse of [`Span::length_to`], by Newton's method. `length` is that of the whole span.
    pub fn parameter_at(&self, distance: f64, length: f64) -> f64 {
        let mut at = if length > 0.0 { (distance / length).clamp(0.0, 1.0) } else { 0.0 };
        for _ in 0..if self.velocities.is_some() { 20 } else { 0 } {
            let step = (self.length_to(at) - distance) / self.velocity(at).length();
            if !step.is_finite() || step.abs() < 1e-15 {
                break;
            }
            at = (at - step).clamp(0.0, 1.0);
        }
        at
    }

    /// How many chords stand for it, at `segments` to the full turn.
    pub fn steps(&self, segments: u32) -> u32 {
        let [first, middle, last] = [0.0, 0.5, 1.0].map(|at| self.tangent(at));
        let angle = |a: DVec3, b: DVec3| libm::atan2(a.cross(b).length(), a.dot(b));
        ((angle(first, middle) + angle(middle, last)) / TAU * f64::from(segments)).ceil().max(1.0) as u32
    }
}
