//! Tracing a street across a cell.

use std::f64::consts::PI;

use glam::DVec2;

use super::cell::{Cell, Place};
use super::dimensions::StreetRules;
use crate::Alignment;
use crate::path::{self, turn};
use crate::plane::direction;
use crate::segments::{Segments, TOUCH};

/// In radians at each step, which makes the tightest curve about as wide in radius as a block.
const MAX_BEND: f64 = 0.12;
/// Enough to go once round a lake.
const MAX_TURN: f64 = 2.3 * PI;
const MAX_STEPS: usize = 100_000;
/// Of averaging neighbours, which takes out the field's wobbles near a surveyed boundary.
const SMOOTHING_PASSES: usize = 16;

/// A centre line that starts on a cell's outline.
#[derive(Clone)]
pub(super) struct Route {
    pub start: Place,
    /// None for a cul-de-sac.
    pub end: Option<Place>,
    pub points: Vec<DVec2>,
}

/// How a street finds its way.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Steering {
    Field,
    /// Along the field, but shying from the outline, so that it finds its way down a narrow leg of the site.
    Middle,
    Straight,
}

#[derive(Clone, Copy)]
pub(super) struct Tracer<'a> {
    pub cell: &'a Cell<'a>,
    pub rules: &'a StreetRules,
    pub alignment: Alignment<'a>,
    pub steering: Steering,
}

impl Tracer<'_> {
    /// The distance to the outline on the left and on the right, up to a block's width.
    fn room_beside(&self, point: DVec2, heading: DVec2) -> [f64; 2] {
        let reach = self.rules.block_width;
        let room = |aside| self.cell.segments.cast(point, aside, reach).map_or(reach, |hit| hit.distance);
        [heading.perp(), -heading.perp()].map(room)
    }

    fn wanted_heading(&self, point: DVec2, heading: DVec2) -> DVec2 {
        let (step, arm) =
            (self.rules.step(), || self.alignment.arm_near(point + heading * self.rules.step() / 2.0, heading));
        match self.steering {
            Steering::Straight => heading,
            Steering::Field => arm(),
            Steering::Middle if self.cell.segments.cast(point, heading, 3.0 * step).is_some() => heading,
            Steering::Middle => {
                let [left, right] = self.room_beside(point + heading * (3.0 * step), heading);
                let wanted = (0.6 * self.rules.block_width).min(left.midpoint(right));
                let to_the_left = (wanted - right).max(0.0) - (wanted - left).max(0.0);
                (arm() + heading) * (2.0 * step) + heading.perp() * to_the_left
            }
        }
    }

    /// From a place on the outline to the next that it meets.
    pub fn across(&self, start: Place, heading: DVec2) -> Option<Route> {
        if !self.cell.admits(start, heading) {
            return None;
        }
        let (mut points, end) = self.follow(start.point, heading)?;
        if self.steering == Steering::Middle && !self.cell.kind(end.segment).is_street() {
            // It stops short of a tail of the site that has no room for lots beside it.
            let has_room = |&[from, to]: &[DVec2; 2]| {
                let [left, right] = self.room_beside(from, (to - from).normalize());
                left + right >= self.rules.width + 0.5 * self.rules.block_width
            };
            let roomy = points.array_windows().rposition(has_room).unwrap_or(0);
            if points.len() - roomy > 6 {
                points.truncate(roomy.checked_sub(1).filter(|&count| count > 1)?);
                return self.smoothed(start, None, points);
            }
        }
        self.finish([start, end], points)
    }

    /// Both ways from a point inside the cell.
    pub fn through(&self, point: DVec2, heading: DVec2) -> Option<Route> {
        let ((mut points, start), (ahead, end)) = (self.follow(point, -heading)?, self.follow(point, heading)?);
        points.reverse();
        points.extend(&ahead[1..]);
        self.finish([start, end], points)
    }

    fn follow(&self, start: DVec2, mut heading: DVec2) -> Option<(Vec<DVec2>, Place)> {
        let step = self.rules.step();
        let (mut points, mut point, mut turned) = (vec![start], start, 0.0);
        for _ in 0..((self.cell.perimeter / step) as usize).clamp(1, MAX_STEPS) {
            if let Some(hit) = self.cell.segments.cast(point, heading, step + 2.0 * TOUCH) {
                points.push(hit.point);
                return Some((points, Place { segment: hit.segment, point: hit.point }));
            }
            point += heading * step;
            points.push(point);
            let bend = turn(heading, self.wanted_heading(point, heading)).clamp(-MAX_BEND, MAX_BEND);
            (heading, turned) = (heading.rotate(direction(bend)), turned + bend);
            if turned.abs() > MAX_TURN {
                break;
            }
        }
        None
    }

    /// Draws it to a junction that it nearly meets.
    fn finish(&self, mut ends: [Place; 2], mut points: Vec<DVec2>) -> Option<Route> {
        let distances = path::distances(&points);
        let length = distances[points.len() - 1];
        let reach = self.rules.junction_gap().min(0.22 * length);
        let open = self.cell.landmarks_near(ends[1], reach).into_iter().flatten().filter(|landmark| landmark.is_open);
        let nearest = open.min_by(|a, b| a.distance.total_cmp(&b.distance));
        if let Some(landmark) = nearest.filter(|_| self.cell.landmark_at(ends[1]).is_none()) {
            let shift = landmark.place.point - ends[1].point;
            let drawn_from = (length - 4.0 * self.rules.block_width).max(0.0);
            for (point, distance) in points.iter_mut().zip(&distances) {
                *point += shift * ((distance - drawn_from) / (length - drawn_from)).max(0.0);
            }
            ends[1] = landmark.place;
        }
        *points.last_mut()? = ends[1].point;
        self.smoothed(ends[0], Some(ends[1]), points)
    }

    fn smoothed(&self, start: Place, end: Option<Place>, mut points: Vec<DVec2>) -> Option<Route> {
        let last = points.len() - 1;
        for _ in 0..SMOOTHING_PASSES {
            let mut before = points[0];
            for at in 1..last {
                let smoothed = points[at].midpoint(before.midpoint(points[at + 1]));
                before = std::mem::replace(&mut points[at], smoothed);
            }
        }
        let route = Route { start, end, points: path::simplified(&points, self.rules.block_width / 300.0) };
        route.stays_within(self.cell).then_some(route)
    }
}

impl Route {
    /// Whether it crosses neither the outline nor itself.
    fn stays_within(&self, cell: &Cell) -> bool {
        let (points, last) = (&self.points, self.points.len() - 1);
        let heading = |[from, to]: [DVec2; 2]| (to - from).normalize_or_zero();
        let is_clear = |of: &Segments| {
            let hit = |&[from, to]: &[DVec2; 2]| of.cast(from, heading([from, to]), from.distance(to) - 10.0 * TOUCH);
            self.points.array_windows().all(|segment| hit(segment).is_none())
        };
        let curls = path::turns(&self.points).sum::<f64>().abs() > PI;
        cell.admits(self.start, heading([points[0], points[1]]))
            && self.end.is_none_or(|end| cell.admits(end, heading([points[last], points[last - 1]])))
            && is_clear(&cell.segments)
            && (!curls || is_clear(&Segments::new(self.points.array_windows().copied())))
    }
}
