//! Open polylines in the plan.

use glam::DVec2;

use crate::plane::{angle_of, distance_to_segment, in_axes};

pub(crate) fn length(points: &[DVec2]) -> f64 {
    points.array_windows().map(|[from, to]| from.distance(*to)).sum()
}

/// The distance along it to each point.
pub(crate) fn distances(points: &[DVec2]) -> Vec<f64> {
    let mut sum = 0.0;
    let onward = points.array_windows().map(|[from, to]| {
        sum += from.distance(*to);
        sum
    });
    std::iter::once(0.0).chain(onward).collect()
}

/// The index of the segment at this distance along it, and the point there. It stops at its ends.
pub(crate) fn locate(points: &[DVec2], distances: &[f64], distance: f64) -> (usize, DVec2) {
    let segment = distances.partition_point(|&passed| passed <= distance).clamp(1, points.len() - 1) - 1;
    let share = (distance - distances[segment]) / (distances[segment + 1] - distances[segment]).max(f64::MIN_POSITIVE);
    (segment, points[segment].lerp(points[segment + 1], share.clamp(0.0, 1.0)))
}

/// Points along it from end to end, evenly spaced and at most `spacing` apart.
pub(crate) fn evenly(points: &[DVec2], spacing: f64) -> Vec<DVec2> {
    let distances = distances(points);
    let length = distances[points.len() - 1];
    let count = (length / spacing).ceil().max(1.0);
    (0..=count as usize).map(|step| locate(points, &distances, length * step as f64 / count).1).collect()
}

/// From one direction to the next; positive to the left.
pub(crate) fn turn(from: DVec2, to: DVec2) -> f64 {
    angle_of(in_axes(from, to))
}

/// The turn at each point between its ends.
pub(crate) fn turns(points: &[DVec2]) -> impl Iterator<Item = f64> {
    points.array_windows().map(|&[before, point, after]| turn(point - before, after - point))
}

/// The indices of the points that keep it within `tolerance` of itself (Douglas and Peucker).
pub(crate) fn significant(points: &[DVec2], tolerance: f64) -> Vec<usize> {
    let (mut kept, mut from, mut ends) = (vec![0], 0, vec![points.len() - 1]);
    while let Some(&to) = ends.last() {
        let error = |at: usize| distance_to_segment([points[from], points[to]], points[at]);
        match (from + 1..to).max_by(|&a, &b| error(a).total_cmp(&error(b))).filter(|&at| error(at) > tolerance) {
            Some(furthest) => ends.push(furthest),
            None => {
                kept.push(to);
                from = to;
                ends.pop();
            }
        }
    }
    kept
}

pub(crate) fn simplified(points: &[DVec2], tolerance: f64) -> Vec<DVec2> {
    significant(points, tolerance).into_iter().map(|at| points[at]).collect()
}

/// The mitred parallel at this distance to the left.
pub(crate) fn offset(points: &[DVec2], distance: f64) -> Vec<DVec2> {
    let normals: Vec<_> = points.array_windows().map(|&[from, to]| (to - from).normalize().perp()).collect();
    let moved = |(at, point): (usize, &DVec2)| {
        let (before, after) = (normals[at.saturating_sub(1)], normals[at.min(normals.len() - 1)]);
        *point + (before + after) * (distance / (1.0 + before.dot(after)))
    };
    points.iter().enumerate().map(moved).collect()
}
