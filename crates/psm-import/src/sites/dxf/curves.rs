//! Arcs as runs of points. `segments` is the number of facets in a full turn.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};

use super::groups::Group;
use crate::sites::lines::sides;

#[derive(Clone, Copy)]
pub struct Corner {
    pub point: DVec3,
    /// The tangent of a quarter of the angle of the arc that starts here; positive if it runs anticlockwise.
    pub bulge: f64,
}

pub fn corners<'a>(groups: impl IntoIterator<Item = &'a Group<'a>>) -> Result<Vec<Corner>, String> {
    let mut corners: Vec<Corner> = Vec::new();
    for group in groups {
        match (group.code, corners.last_mut()) {
            (10, _) => corners.push(Corner { point: DVec3::X * group.number()?, bulge: 0.0 }),
            (20, Some(corner)) => corner.point.y = group.number()?,
            // A height matters only in a tilted block, so a broken one does not spoil the plan.
            (30, Some(corner)) => corner.point.z = group.number().unwrap_or(0.0),
            (42, Some(corner)) => corner.bulge = group.number()?,
            _ => {}
        }
    }
    Ok(corners)
}

/// A closed one does not repeat its first point.
pub fn polyline(corners: &[Corner], is_closed: bool, segments: f64) -> Vec<DVec3> {
    let ends = corners.iter().skip(1).chain(corners.first().filter(|_| is_closed));
    let points = corners.iter().zip(ends).flat_map(|(&from, to)| side(from, to.point, segments));
    points.chain(corners.last().filter(|_| !is_closed).map(|last| last.point)).collect()
}

/// For each facet of that polyline, from its middle to that of its arc.
pub fn polyline_bows(corners: &[Corner], points: &[DVec3], is_closed: bool, segments: f64) -> Vec<DVec3> {
    let angles = corners.iter().map(|corner| 4.0 * libm::atan(corner.bulge));
    let angles =
        angles.flat_map(|angle| std::iter::repeat_n(angle / steps(angle, segments), steps(angle, segments) as usize));
    sides(points).zip(angles).map(bow).take(points.len().saturating_sub(usize::from(!is_closed))).collect()
}

/// The same for the points of any curve, from how much they turn. A kink is no part of a curve.
pub fn estimated_bows(points: &[DVec3], segments: f64) -> Vec<DVec3> {
    let runs: Vec<_> = points.windows(2).map(|pair| (pair[1] - pair[0]).truncate()).collect();
    let bending = |at: usize| {
        let [before, after] = [*runs.get(at.checked_sub(1)?)?, *runs.get(at)?];
        let turn = libm::atan2(before.perp_dot(after), before.dot(after));
        (turn.abs() < 1.5 * TAU / segments).then(|| 2.0 * turn / (before.length() + after.length()))
    };
    let angle = |at: usize| {
        let known: Vec<_> = [bending(at), bending(at + 1)].into_iter().flatten().collect();
        known.iter().map(|bending| bending * runs[at].length() / known.len() as f64).sum::<f64>()
    };
    sides(points).zip((0..runs.len()).map(angle)).map(bow).collect()
}

fn bow(([from, to], angle): ([DVec3; 2], f64)) -> DVec3 {
    ((from - to).truncate().perp() * libm::tan(angle / 4.0) / 2.0).extend(0.0)
}

/// The points of a line or an arc, without its end.
fn side(from: Corner, to: DVec3, segments: f64) -> impl Iterator<Item = DVec3> {
    let angle = 4.0 * libm::atan(from.bulge);
    let steps = steps(angle, segments);
    // Chords from the start, since the centre of a nearly straight arc is too far away to be exact.
    let between = (1..steps as u32).map(move |step| {
        let part = angle * f64::from(step) / steps;
        let chord = (to - from.point).truncate() * libm::sin(part / 2.0) / libm::sin(angle / 2.0);
        from.point + DVec2::from_angle((part - angle) / 2.0).rotate(chord).extend(0.0)
    });
    std::iter::once(from.point).chain(between)
}

/// The facets of a curve that turns by this angle.
pub fn steps(angle: f64, segments: f64) -> f64 {
    (angle.abs() / TAU * segments - 1e-9).ceil().max(1.0)
}

/// A circle or an ellipse: its centre, and its points at 0 and at a quarter turn, from there.
#[derive(Clone, Copy)]
pub struct Oval(pub DVec3, pub DVec3, pub DVec3);

impl Oval {
    pub fn whole(&self, segments: f64) -> Vec<DVec3> {
        (0..segments as u32).map(|step| self.at(TAU * f64::from(step) / segments)).collect()
    }

    /// From one angle up to another, with both ends. Equal angles mean a full turn.
    pub fn arc(&self, start: f64, end: f64, segments: f64) -> Vec<DVec3> {
        let sweep = (end - start).rem_euclid(TAU);
        // A full turn whose end was rounded up must not become a sliver.
        let is_full = sweep == 0.0 || ((end - start).abs() - TAU).abs() < 1e-5;
        let sweep = if is_full { TAU } else { sweep };
        let steps = steps(sweep, segments);
        (0..=steps as u32).map(|step| self.at(start + sweep * f64::from(step) / steps)).collect()
    }

    /// For each facet between some of its points, from its middle to that of its arc.
    pub fn bows(&self, points: &[DVec3]) -> Vec<DVec3> {
        let bow = |[from, to]: [DVec3; 2]| {
            let middle = from.midpoint(to) - self.0;
            let share = DVec2::from([self.1, self.2].map(|axis| middle.dot(axis) / axis.length_squared())).length();
            middle * (1.0 / share - 1.0)
        };
        sides(points).map(bow).collect()
    }

    fn at(&self, angle: f64) -> DVec3 {
        let turn = DVec2::from_angle(angle);
        self.0 + self.1 * turn.x + self.2 * turn.y
    }
}
