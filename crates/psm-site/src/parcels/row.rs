//! One row of lots: where the side boundaries stand, and how deep they go.

use glam::DVec2;
use psm_geometry::planar::{Polygon, signed_area};

use super::Lot;
use super::rules::{ParcelRules, SLACK};
use crate::path::{self, turn};
use crate::plane::angle_of;
use crate::segments::Segments;

/// Depths are sounded this many times in each frontage.
const SOUNDINGS: f64 = 6.0;
/// A lot narrows towards the back to no less than this share of the frontage.
const NARROWEST_BACK: f64 = 0.3;
/// The cosine of the widest angle at which a street counts as lying opposite.
const OPPOSITE: f64 = 0.5;
/// How far the lot at an end may reach sideways to fill a blunt corner, as a share of the depth.
const CORNER_REACH: f64 = 0.75;

/// The ground that is still free.
pub(super) struct Ground<'a> {
    pub outline: Segments,
    /// The lengths of street that have no lots yet.
    pub unserved: &'a Segments,
}

pub(super) struct Row<'a> {
    front: &'a [DVec2],
    distances: Vec<f64>,
    /// The points of the front at which it really changes direction, for the wobbles of a survey are to be ignored.
    bends: Vec<usize>,
    ground: &'a Ground<'a>,
    rules: &'a ParcelRules,
}

/// A side boundary, square to the street.
#[derive(Clone, Copy)]
struct Side {
    distance: f64,
    foot: DVec2,
    inward: DVec2,
    /// How far the ground goes on, up to the depth.
    reach: f64,
    /// The depth, or half of the way to a street opposite.
    share: f64,
}

impl Side {
    /// Ground that is no deeper than one lot is not shared with the street opposite.
    fn is_through(&self, rules: &ParcelRules) -> bool {
        self.reach < rules.depth
    }

    fn back(&self, rules: &ParcelRules) -> DVec2 {
        self.foot + self.inward * if self.is_through(rules) { self.reach } else { self.share }
    }

    fn along(&self) -> DVec2 {
        -self.inward.perp()
    }
}

impl<'a> Row<'a> {
    pub fn new(front: &'a [DVec2], ground: &'a Ground<'a>, rules: &'a ParcelRules) -> Row<'a> {
        let bends = path::significant(front, rules.frontage.min(rules.depth) / 40.0);
        Row { front, distances: path::distances(front), bends, ground, rules }
    }

    fn length(&self) -> f64 {
        self.distances[self.front.len() - 1]
    }

    /// The distances at which the straight piece with this point on it starts and ends, and its direction.
    fn straight(&self, distance: f64) -> ([f64; 2], DVec2) {
        let after = self.bends.partition_point(|&at| self.distances[at] <= distance).clamp(1, self.bends.len() - 1);
        let [from, to] = [self.bends[after - 1], self.bends[after]];
        ([self.distances[from], self.distances[to]], (self.front[to] - self.front[from]).normalize_or(DVec2::X))
    }

    fn point(&self, distance: f64) -> DVec2 {
        path::locate(self.front, &self.distances, distance).1
    }

    fn side(&self, distance: f64) -> Side {
        let (inward, depth) = (self.straight(distance).1.perp(), self.rules.depth);
        // A ray from the very end could run along the next edge.
        let start = self.point(distance.clamp(1e-3, self.length() - 1e-3));
        let hit = self.ground.outline.cast(start, inward, depth * (1.0 + 1.0 / OPPOSITE));
        let share = hit.filter(|hit| self.ground.unserved.carry([hit.point; 2])).and_then(|hit| {
            let facing = -self.ground.outline.direction(hit.segment).perp().dot(inward);
            (facing >= OPPOSITE).then(|| hit.distance * facing / (1.0 + facing))
        });
        let [reach, share] = [hit.map(|hit| hit.distance), share].map(|found| found.unwrap_or(depth).min(depth));
        Side { distance, foot: self.point(distance), inward, reach, share }
    }

    /// The distances between which it runs in its own direction, and not yet round the corner at either end.
    fn core(&self) -> [f64; 2] {
        let margin = self.rules.corner_size().min(self.length()) / 2.0;
        [0, 1].map(|end| {
            let ([from, to], along) = self.straight([margin, self.length() - margin][end]);
            let outward = |&distance: &f64| {
                let (ends, direction) = self.straight(distance + [-1e-3, 1e-3][end]);
                (ends[end] != distance && turn(along, direction).abs() < 0.1).then_some(ends[end])
            };
            std::iter::successors(Some([from, to][end]), outward).last().unwrap_or(0.0)
        })
    }

    /// From the start to each sounding, in m².
    fn areas(&self) -> Vec<f64> {
        let count = (self.length() / self.rules.frontage * SOUNDINGS).ceil();
        let [first, last] = self.core();
        let sounding = |step: usize| {
            let distance = self.length() * step as f64 / count;
            let side = self.side(distance.clamp(first, (last - 1e-3).max(first)));
            let past = side.along() * (distance - side.distance);
            [side.foot + past, side.back(self.rules) + past]
        };
        let soundings: Vec<_> = (0..=count as usize).map(sounding).collect();
        let mut sum = 0.0;
        let onward = soundings.array_windows().map(|&[[foot, back], [next_foot, next_back]]| {
            sum += signed_area(&[foot, next_foot, next_back, back]);
            sum
        });
        std::iter::once(0.0).chain(onward).collect()
    }

    /// Evenly spaced, but further apart where a lot would be too small, or pinched by a bend.
    fn sides(&self) -> Vec<Side> {
        let (rules, length, areas, [first, last]) = (self.rules, self.length(), self.areas(), self.core());
        let area_to = |distance: f64| {
            let position = distance / length * (areas.len() - 1) as f64;
            let at = (position as usize).min(areas.len() - 2);
            areas[at] + (areas[at + 1] - areas[at]) * (position - at as f64)
        };
        let [start, end] = [(first, 0.0), ((last - 1e-3).max(first), length)].map(|(within, distance)| {
            let side = self.side(within);
            Side { distance, foot: side.foot + side.along() * (distance - side.distance), ..side }
        });
        let leave_a_lot = |from: &Side, to: &Side| {
            let [back, front] = [to.back(rules) - from.back(rules), to.foot - from.foot];
            // Sides further apart than they are long cannot meet, however the street bends between them.
            let is_pinched = front.length() < from.share + to.share
                && back.dot(from.along()).min(back.dot(to.along())) < NARROWEST_BACK * rules.frontage;
            to.distance - from.distance >= rules.narrowest() * SLACK
                && area_to(to.distance) - area_to(from.distance) >= rules.min_area * SLACK
                && !is_pinched
        };
        // A side stands neither in a notch nor on a bend.
        let is_square = |side: &Side| {
            let [before, after] = [-1.0, 1.0].map(|way| self.point(side.distance + way * rules.frontage));
            let [arriving, leaving] = [-0.3, 0.3].map(|way| self.straight(side.distance + way * rules.frontage).1);
            turn(after - before, side.along()).abs() < 0.45 && turn(arriving, leaving).abs() < 0.35
        };
        let mut sides = vec![start];
        loop {
            let from = sides[sides.len() - 1];
            let (left, area) = (length - from.distance, area_to(length) - area_to(from.distance));
            let most = (left / rules.narrowest()).min(area / rules.min_area.max(f64::MIN_POSITIVE)) / SLACK;
            let count = (left / rules.frontage).round().min(most.floor()).max(1.0);
            let even = (from.distance + left / count).max(first);
            let tries = (0..).map(|step| even + f64::from(step) * rules.frontage / (2.0 * SOUNDINGS));
            let mut tries = tries.take_while(|&distance| distance < last).map(|distance| self.side(distance));
            match tries.find(|side| is_square(side) && leave_a_lot(&from, side)) {
                Some(side) if leave_a_lot(&side, &end) => sides.push(side),
                _ => break,
            }
        }
        sides.push(end);
        sides
    }

    /// Before they are trimmed to the ground.
    pub fn lots(&self) -> Vec<Lot> {
        let sides = self.sides();
        let lot = |(at, &[from, to]): (usize, &[Side; 2])| {
            let (is_first, is_last) = (at == 0, at + 2 == sides.len());
            // The tip of a sharp corner goes whole to the lot at that end.
            let is_through = match [from, to].map(|side| side.is_through(self.rules)) {
                [true, false] => is_first,
                [false, true] => is_last,
                [both, _] => both,
            };
            let mut depths = [from, to].map(|side| if is_through { self.rules.depth } else { side.share });
            // A step in the ground makes a step between two lots, and no slant across one.
            if (depths[0] - depths[1]).abs() > (to.distance - from.distance) * 0.6 {
                depths = [depths[0].midpoint(depths[1]); 2];
            }
            let backs = [from.foot + from.inward * depths[0], to.foot + to.inward * depths[1]];
            let between = self.distances.partition_point(|&passed| passed <= from.distance)
                ..self.distances.partition_point(|&passed| passed < to.distance);
            let mut outer = vec![self.point(from.distance)];
            outer.extend(&self.front[between]);
            outer.push(self.point(to.distance));
            if is_last {
                outer.extend(self.corner(&to, backs[1], to.along()).into_iter().flatten());
            }
            outer.extend([Some(backs[1]), self.back_bend([from, to], backs), Some(backs[0])].into_iter().flatten());
            if is_first {
                outer.extend(self.corner(&from, backs[0], -from.along()).into_iter().flatten().rev());
            }
            let facing = (from.along() + to.along()).normalize_or(from.along());
            Lot {
                polygon: Polygon { outer, holes: Vec::new() },
                angle: angle_of(facing),
                front: from.foot.midpoint(to.foot),
            }
        };
        sides.array_windows().enumerate().map(lot).collect()
    }

    /// Two points beyond the side at an end of the row, front and back, if the ground ends within reach of it.
    fn corner(&self, side: &Side, back: DVec2, outward: DVec2) -> Option<[DVec2; 2]> {
        let reach = CORNER_REACH * self.rules.corner_size();
        let [first, last] = self.core();
        let within = self.side(side.distance.clamp(first + 0.01, (last - 0.01).max(first + 0.01)));
        let start = within.foot.lerp(within.back(self.rules), 0.99);
        self.ground.outline.cast(start, outward, reach + (side.distance - within.distance).abs())?;
        Some([self.point(side.distance), back].map(|point| point + outward * reach))
    }

    /// Where the street bends within a lot, the point that makes its back bend too.
    fn back_bend(&self, [from, to]: [Side; 2], backs: [DVec2; 2]) -> Option<DVec2> {
        let (sine, back) = (from.along().perp_dot(to.along()), backs[1] - backs[0]);
        if sine < -0.15 {
            let inward = (from.inward + to.inward).normalize_or_zero();
            let depth = from.foot.distance(backs[0]).min(to.foot.distance(backs[1]));
            return Some(self.point(from.distance.midpoint(to.distance)) + inward * depth);
        }
        let [onward, backward] = [back.perp_dot(to.along()), from.along().perp_dot(back)].map(|part| part / sine);
        (sine > 1e-3 && onward > 0.0 && backward > 0.0).then(|| backs[0] + from.along() * onward)
    }
}
