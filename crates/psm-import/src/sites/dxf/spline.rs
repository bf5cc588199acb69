//! Splines as runs of points.

use glam::{DVec3, DVec4};

use super::curves::steps;
use super::groups::Group;
use super::records::Fields;

/// The highest that AutoCAD draws.
const HIGHEST_DEGREE: usize = 25;

/// The group codes that differ between a SPLINE and the edge of a hatch.
pub struct Codes {
    pub degree: i32,
    pub weight: i32,
}

/// A rational B-spline.
struct Spline {
    degree: usize,
    knots: Vec<f64>,
    controls: Vec<DVec3>,
    weights: Vec<f64>,
}

/// With both ends.
pub fn points(groups: &[Group], codes: Codes, is_closed: bool, segments: f64) -> Result<Vec<DVec3>, String> {
    let controls = groups.points(10)?;
    let spline = if controls.is_empty() {
        let tangent = |code| groups.vector(code).map(DVec3::try_normalize);
        Spline::through(groups.points(11)?, [tangent(12)?, tangent(13)?], is_closed)
    } else {
        let degree = groups.number_or(codes.degree, 3.0)? as usize;
        Some(Spline::new(degree, groups.numbers(40)?, controls, groups.numbers(codes.weight)?)?)
    };
    Ok(spline.map_or_else(Vec::new, |spline| spline.flattened(segments)))
}

impl Spline {
    fn new(degree: usize, mut knots: Vec<f64>, controls: Vec<DVec3>, mut weights: Vec<f64>) -> Result<Spline, String> {
        let count = controls.len();
        if !(1..=HIGHEST_DEGREE).contains(&degree) {
            return Err(format!("its spline has degree {degree}, which must be from 1 to {HIGHEST_DEGREE}"));
        }
        if count <= degree {
            return Err(format!("its spline has {count} control points, too few for degree {degree}"));
        }
        let needed = count + degree + 1;
        if knots.is_empty() {
            knots = (0..needed).map(|at| at.clamp(degree, count) as f64).collect();
        }
        if knots.len() != needed || !knots.is_sorted() {
            return Err(format!("its spline has {} knots, and needs {needed} in rising order", knots.len()));
        }
        if weights.is_empty() {
            weights = vec![1.0; count];
        }
        if weights.len() != count || weights.iter().any(|&weight| weight <= 0.0) {
            return Err(format!("its spline needs a weight above 0 for each of its {count} control points"));
        }
        Ok(Spline { degree, knots, controls, weights })
    }

    /// The curve that CAD programs draw through fit points: cubic, timed by the chords, and free at an end that has no
    /// tangent. `None` if they are all one point.
    fn through(mut points: Vec<DVec3>, tangents: [Option<DVec3>; 2], is_closed: bool) -> Option<Spline> {
        points.extend(points.first().copied().filter(|_| is_closed));
        points.dedup_by(|next, kept| next.distance(*kept) < 1e-9);
        let chords: Vec<_> = points.windows(2).map(|pair| (pair[1] - pair[0]).normalize_and_length()).collect();
        let last = chords.len().checked_sub(1)?;

        // Each slope follows from its neighbours', and each round at least halves the error.
        let mut slopes = vec![DVec3::ZERO; points.len()];
        for _ in 0..f64::MANTISSA_DIGITS {
            for at in 0..points.len() {
                let smooth = |before: usize, after: usize| {
                    let pull = |chord: usize, far: usize| (3.0 * chords[chord].0 - slopes[far]) / chords[chord].1;
                    (pull(before, before) + pull(after, after + 1)) / (2.0 / chords[before].1 + 2.0 / chords[after].1)
                };
                slopes[at] = match at {
                    _ if (1..=last).contains(&at) => smooth(at - 1, at),
                    _ if is_closed && tangents == [None, None] => smooth(last, 0),
                    0 => tangents[0].unwrap_or((3.0 * chords[0].0 - slopes[1]) / 2.0),
                    _ => tangents[1].unwrap_or((3.0 * chords[last].0 - slopes[last]) / 2.0),
                };
            }
        }

        let (mut knots, mut controls) = (vec![0.0; 4], vec![points[0]]);
        for (at, &(_, length)) in chords.iter().enumerate() {
            let (from, to) = (points[at], points[at + 1]);
            controls.extend([from + slopes[at] * length / 3.0, to - slopes[at + 1] * length / 3.0, to]);
            knots.extend([(at + 1) as f64; 3]);
        }
        knots.push(chords.len() as f64);
        Some(Spline { degree: 3, knots, weights: vec![1.0; controls.len()], controls })
    }

    fn flattened(&self, segments: f64) -> Vec<DVec3> {
        let mut points = Vec::new();
        for span in (self.degree..self.controls.len()).filter(|&span| self.knots[span] < self.knots[span + 1]) {
            // The curve turns no further than its control polygon does.
            let legs = self.controls[span - self.degree..=span].windows(2).map(|pair| pair[1] - pair[0]);
            let legs: Vec<_> = legs.filter_map(DVec3::try_normalize).collect();
            let turn = |pair: &[DVec3]| libm::atan2(pair[0].cross(pair[1]).length(), pair[0].dot(pair[1]));
            let steps = steps(legs.windows(2).map(turn).sum(), segments).min(segments);
            let (start, end) = (self.knots[span], self.knots[span + 1]);
            let first = u32::from(!points.is_empty());
            let times = (first..=steps as u32).map(|step| start + (end - start) * f64::from(step) / steps);
            points.extend(times.map(|time| self.at(span, time)));
        }
        points
    }

    /// De Boor's algorithm.
    fn at(&self, span: usize, time: f64) -> DVec3 {
        let first = span - self.degree;
        let mut blend = [DVec4::ZERO; HIGHEST_DEGREE + 1];
        for at in first..=span {
            blend[at - first] = self.controls[at].extend(1.0) * self.weights[at];
        }
        for level in 1..=self.degree {
            for at in (level..=self.degree).rev() {
                let (start, end) = (self.knots[first + at], self.knots[span + 1 + at - level]);
                blend[at] = blend[at - 1].lerp(blend[at], (time - start) / (end - start));
            }
        }
        blend[self.degree].truncate() / blend[self.degree].w
    }
}
