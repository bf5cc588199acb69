//! The line that a cut follows, and the area on either side of it.

use glam::DVec2;
use psm_geometry::planar::Polygon;

use crate::plane::{aabb, angle_of, direction, in_axes, nearest_arm};
use crate::{Alignment, path};

/// A block's own axes for one cut: x runs along the cut, and the origin is the centroid.
pub(super) struct CutFrame<'a> {
    alignment: Alignment<'a>,
    origin: DVec2,
    along: DVec2,
    /// Round the block, with room for a street beyond it.
    pub aabb: [DVec2; 2],
    street: f64,
}

/// A polyline across the block, in its axes. It always advances in x, so it cannot cross itself.
#[derive(Clone)]
pub(super) struct Polyline(Vec<DVec2>);

impl<'a> CutFrame<'a> {
    pub fn new(parts: &[Polygon], alignment: Alignment<'a>, origin: DVec2, along: DVec2, street: f64) -> Self {
        let [low, high] = aabb(parts.iter().flat_map(|part| &part.outer).map(|&at| in_axes(along, at - origin)));
        let margin = street + 0.01 * low.distance(high);
        CutFrame { alignment, origin, along, aabb: [low - margin, high + margin], street }
    }

    pub fn size(&self) -> f64 {
        self.aabb[0].distance(self.aabb[1])
    }

    /// The streamline through the point `offset` to the left of the origin, both ways until it has left the block.
    /// It turns at most `max_turn` from x, and never more tightly than a street can.
    pub fn streamline(&self, offset: f64, max_turn: f64) -> Polyline {
        let start = DVec2::new(0.0, offset);
        let mut points = self.trace(start, -1.0, max_turn);
        points.reverse();
        points.push(start);
        points.extend(self.trace(start, 1.0, max_turn));
        Polyline(points)
    }

    fn trace(&self, start: DVec2, sense: f64, max_turn: f64) -> Vec<DVec2> {
        let [low, high] = self.aabb;
        let Alignment::Field(field) = self.alignment else {
            return vec![DVec2::new(if sense > 0.0 { high.x } else { low.x }, start.y)];
        };
        let step = (field.cell() / 2.0).clamp(self.size() / 400.0, self.size() / 16.0);
        let max_bend = step / (1.5 * self.street).max(2.0 * step);
        let forward = self.along * sense;
        let mut turn = angle_of(in_axes(forward, nearest_arm(field.arm(self.to_plan(start)), forward)));
        let (mut points, mut point) = (Vec::new(), start);
        while points.is_empty() || (point.cmpge(low).all() && point.cmple(high).all()) {
            let heading = field.rk4_direction(self.to_plan(point), &mut forward.rotate(direction(turn)), step);
            turn =
                angle_of(in_axes(forward, heading)).clamp(turn - max_bend, turn + max_bend).clamp(-max_turn, max_turn);
            point += direction(turn) * (sense * step);
            points.push(point);
        }
        points
    }

    /// Everything to the right of a polyline.
    pub fn right_of(&self, line: &Polyline) -> Polygon {
        self.between(&self.beyond(line, -1.0), line)
    }

    pub fn left_of(&self, line: &Polyline) -> Polygon {
        self.between(line, &self.beyond(line, 1.0))
    }

    /// A straight line that passes both the block and the polyline, on their left (1) or right (−1).
    fn beyond(&self, line: &Polyline, side: f64) -> Polyline {
        let furthest = line.0.iter().chain(&self.aabb).map(|point| point.y * side).fold(0.0, f64::max);
        Polyline(vec![DVec2::new(0.0, side * (furthest + self.size()))])
    }

    pub fn between(&self, right: &Polyline, left: &Polyline) -> Polygon {
        let [low, high] = aabb(right.0.iter().chain(&left.0).chain(&self.aabb).copied());
        let margin = 0.01 * self.size();
        let across = |Polyline(points): &Polyline| {
            let first = DVec2::new(low.x - margin, points[0].y);
            let last = DVec2::new(high.x + margin, points[points.len() - 1].y);
            [&[first], &points[..], &[last]].concat()
        };
        let ring = across(right).into_iter().chain(across(left).into_iter().rev());
        Polygon { outer: ring.map(|point| self.to_plan(point)).collect(), holes: Vec::new() }
    }

    fn to_plan(&self, point: DVec2) -> DVec2 {
        self.origin + self.along.rotate(point)
    }
}

impl Polyline {
    /// Slid to the left.
    pub fn shifted(&self, by: f64) -> Polyline {
        Polyline(self.0.iter().map(|point| *point + DVec2::new(0.0, by)).collect())
    }

    /// Carried straight on at both ends.
    pub fn extended(mut self, by: f64) -> Polyline {
        let last = self.0.len() - 1;
        let (back, on) = (self.0[0] - self.0[1], self.0[last] - self.0[last - 1]);
        self.0[0] += back.normalize() * by;
        self.0[last] += on.normalize() * by;
        self
    }

    /// With only the points that keep it within `tolerance` of itself.
    pub fn simplified(&self, tolerance: f64) -> Polyline {
        Polyline(path::simplified(&self.0, tolerance))
    }

    /// The mitred parallel at this distance to the left.
    pub fn offset(&self, distance: f64) -> Polyline {
        let mut points = path::offset(&self.0, distance);
        points.dedup_by(|later, kept| later.x <= kept.x);
        Polyline(points)
    }
}
