//! Moving a curve sideways.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, DVec3};

use super::Curve;
use crate::flat::{at_height, in_plan};
use crate::number::LARGEST_LENGTH;
use crate::planar::{Polygon, needs_cap};
use crate::{Error, Number, Result};

/// A straight stretch of a curve, seen from above.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub ends: [DVec2; 2],
    pub along: DVec2,
    pub heights: [f64; 2],
}

impl Leg {
    /// Its ends, moved to the right.
    pub fn moved(&self, distance: f64) -> [DVec2; 2] {
        self.ends.map(|end| end - self.along.perp() * distance)
    }

    /// Where it meets a later leg when both are moved to the right. Missing if they never meet.
    fn meeting(&self, later: &Leg, distance: f64, tolerance: f64) -> Option<DVec2> {
        let (end, start) = (self.moved(distance)[1], later.moved(distance)[0]);
        let sine = self.along.perp_dot(later.along);
        if self.ends[1] == later.ends[0] {
            // Well conditioned even where they are almost in line.
            let middle = self.along + later.along;
            return (middle.length() > 1e-9)
                .then(|| self.ends[1] - middle.perp() * (2.0 * distance / middle.length_squared()));
        }
        let is_in_line = sine.abs() < 1e-9 && self.along.dot(later.along) > 0.0;
        match (start - end).perp_dot(later.along) {
            gap if is_in_line => (gap.abs() <= tolerance).then(|| end.midpoint(start)),
            gap => (sine.abs() >= 1e-9).then(|| end + self.along * (gap / sine)),
        }
    }

    /// The outer corner between it and the next leg: a mitre, or two points where that would be a long spike.
    pub fn corner(&self, next: &Leg, distance: f64, tolerance: f64) -> Option<[DVec2; 2]> {
        let is_reversal = (self.along + next.along).length() <= 1e-9;
        let is_sharp =
            if distance < 0.0 { needs_cap(self.along, next.along) } else { needs_cap(-next.along, -self.along) };
        if (is_sharp || is_reversal) && self.ends[1] == next.ends[0] {
            let ahead = (self.along - next.along).normalize();
            let (end, start) = (self.moved(distance)[1], next.moved(distance)[0]);
            let reach = (distance.abs() - (end - self.ends[1]).dot(ahead)) / self.along.dot(ahead);
            return Some([end + self.along * reach, start - next.along * reach]);
        }
        self.meeting(next, distance, tolerance).map(|mitre| [mitre; 2])
    }
}

impl Curve {
    /// In order, without those that go straight up or down. `asked` is named in a refusal.
    pub(super) fn legs(&self, distance: f64, segments: u32, asked: &str) -> Result<Vec<Leg>> {
        if distance.abs() > LARGEST_LENGTH {
            return Err(Error::new(format!("{asked} of a curve must be at most {} m", Number(LARGEST_LENGTH))));
        }
        let mut points = self.points(segments);
        points.extend(points.first().copied().filter(|_| self.is_closed));
        points.dedup_by(|point, before| in_plan(*point).distance(in_plan(*before)) <= self.tolerance);
        if points.len() < 2 {
            return Err(Error::new(format!("this curve goes straight up, so {asked} of it has no side to lie on")));
        }
        let leg = |ends: &[DVec3; 2]| {
            let (ends, heights) = (ends.map(in_plan), ends.map(|end| end.y));
            Leg { ends, along: (ends[1] - ends[0]).normalize(), heights }
        };
        Ok(points.array_windows().map(leg).collect())
    }

    /// A polyline at this distance in plan: outside a closed curve, and to the right of an open one. Corners are
    /// mitred, and what shrinks to nothing inside a bend is left out.
    pub fn offset(&self, distance: f64, segments: u32) -> Result<Curve> {
        let legs = self.legs(distance, segments, "an offset")?;
        let ring = Polygon { outer: legs.iter().map(|leg| leg.ends[0]).collect(), holes: Vec::new() };
        let rightward = if self.is_closed && ring.area() < 0.0 { -distance } else { distance };
        let points = Front::new(&legs, self.is_closed, rightward, self.tolerance).points();
        points.and_then(|points| Curve::polyline(&points, self.is_closed).ok()).ok_or_else(|| {
            Error::new(format!("an offset of {} m is more than there is room for inside this curve", Number(distance)))
        })
    }
}

/// The legs that have not yet shrunk to nothing, as a linked list.
struct Front<'l> {
    legs: &'l [Leg],
    /// The leg before each and the leg after it; missing once it is gone.
    links: Vec<Option<[Option<usize>; 2]>>,
    distance: f64,
    tolerance: f64,
}

impl<'l> Front<'l> {
    fn new(legs: &'l [Leg], is_closed: bool, distance: f64, tolerance: f64) -> Self {
        let last = legs.len() - 1;
        let link = |at: usize| {
            let before = at.checked_sub(1).or(is_closed.then_some(last));
            Some([before, if at < last { Some(at + 1) } else { is_closed.then_some(0) }])
        };
        Front { legs, links: (0..=last).map(link).collect(), distance, tolerance }
    }

    /// Where a leg starts and ends when all have moved so far.
    fn ends(&self, at: usize, distance: f64) -> Option<[DVec2; 2]> {
        let (leg, [before, after]) = (&self.legs[at], self.links[at]?);
        let corner = |first: &Leg, second| first.corner(second, distance, self.tolerance);
        let start = before.map_or(Some(leg.moved(distance)[0]), |before| Some(corner(&self.legs[before], leg)?[1]));
        let end = after.map_or(Some(leg.moved(distance)[1]), |after| Some(corner(leg, &self.legs[after])?[0]));
        Some([start?, end?])
    }

    /// The share of the distance after which it vanishes, if it does. Its bits order as the number does.
    fn vanishing(&self, at: usize) -> Option<Reverse<(u64, usize)>> {
        let length = |distance| self.ends(at, distance).map(|[start, end]| (end - start).dot(self.legs[at].along));
        let (first, last) = (length(self.distance * 1e-9)?, length(self.distance)?);
        (last < -self.tolerance).then(|| Reverse(((first.max(0.0) / (first.abs() - last)).to_bits(), at)))
    }

    fn points(mut self) -> Option<Vec<DVec3>> {
        let mut events: BinaryHeap<_> = (0..self.legs.len()).filter_map(|at| self.vanishing(at)).collect();
        while let Some(event @ Reverse((_, at))) = events.pop() {
            if self.vanishing(at) != Some(event) {
                continue;
            }
            let neighbours = self.links[at].take()?;
            for (side, neighbour) in neighbours.into_iter().enumerate() {
                if let Some(links) = neighbour.and_then(|neighbour| self.links[neighbour].as_mut()) {
                    links[1 - side] = neighbours[1 - side];
                }
            }
            events.extend(neighbours.into_iter().flatten().filter_map(|neighbour| self.vanishing(neighbour)));
        }
        let mut points = Vec::new();
        for at in (0..self.legs.len()).filter(|&at| self.links[at].is_some()) {
            let ([start, end], [low, high]) = (self.ends(at, self.distance)?, self.legs[at].heights);
            points.extend([at_height(start, low), at_height(end, high)]);
        }
        // Where legs have gone from a slope, their neighbours meet at two heights.
        points.dedup_by(|point, before| in_plan(*point) == in_plan(*before));
        Some(points)
    }
}
