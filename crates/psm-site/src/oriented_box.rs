//! The distance between two turned rectangles. An edge of a site is one with no depth.

use glam::DVec2;
use psm_geometry::Interval;
use psm_geometry::planar::Polygon;

use crate::plane::in_axes;

#[derive(Clone, Copy, Debug)]
pub(crate) struct OrientedBox {
    pub centre: DVec2,
    /// The unit vector along the width.
    pub axis: DVec2,
    /// Half the width and half the depth.
    pub half: DVec2,
}

/// The minimum translation that gives a box its clearance from another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Penetration {
    pub depth: f64,
    pub normal: DVec2,
}

impl OrientedBox {
    pub fn of_segment([from, to]: [DVec2; 2]) -> OrientedBox {
        let (axis, length) = (to - from).normalize_and_length();
        OrientedBox { centre: from.midpoint(to), axis, half: DVec2::new(length / 2.0, 0.0) }
    }

    /// The box over these ranges along `axis` and to its left.
    pub fn spanning(axis: DVec2, along: Interval, across: Interval) -> OrientedBox {
        let centre = axis.rotate(DVec2::new(along.middle(), across.middle()));
        OrientedBox { centre, axis, half: DVec2::new(along.length(), across.length()) / 2.0 }
    }

    pub fn polygon(&self) -> Polygon {
        Polygon { outer: self.corners().to_vec(), holes: Vec::new() }
    }

    /// Anticlockwise.
    #[inline]
    pub fn corners(&self) -> [DVec2; 4] {
        let (along, across) = (self.axis * self.half.x, self.axis.perp() * self.half.y);
        let (back, front) = (self.centre - along, self.centre + along);
        [back - across, front - across, front + across, back + across]
    }

    /// The low and the high corner of its axis-aligned bounding box, grown by `margin`.
    #[inline]
    pub fn aabb(&self, margin: f64) -> [DVec2; 2] {
        let reach = self.axis.abs() * self.half.x + self.axis.perp().abs() * self.half.y + margin;
        [self.centre - reach, self.centre + reach]
    }

    /// By separating axes. `None` if the two are at least `distance` apart, give or take `tolerance`.
    #[inline]
    pub fn penetration(&self, other: &OrientedBox, distance: f64, tolerance: f64) -> Option<Penetration> {
        let enough = distance - tolerance;
        let between = self.centre - other.centre;
        let turn = in_axes(self.axis, other.axis).abs();
        let projected = |half: DVec2| DVec2::new(turn.dot(half), turn.y * half.x + turn.x * half.y);
        let own = in_axes(self.axis, between).abs() - self.half - projected(other.half);
        if own.x >= enough || own.y >= enough {
            return None;
        }
        let others = in_axes(other.axis, between).abs() - other.half - projected(self.half);
        let mut widest = (others.y, other.axis.perp());
        for candidate in [(others.x, other.axis), (own.x, self.axis), (own.y, self.axis.perp())] {
            if candidate.0 > widest.0 {
                widest = candidate;
            }
        }
        let (mut apart, mut normal) = (widest.0, widest.1 * widest.1.dot(between).signum());
        if apart > tolerance && apart < enough {
            // Corner to corner, they are further apart than along any of their axes.
            let (to_own, to_others) =
                (other.offset_to_nearest_corner_of(self), self.offset_to_nearest_corner_of(other));
            let shortest = if to_own.length_squared() < to_others.length_squared() { to_own } else { -to_others };
            (normal, apart) = shortest.normalize_and_length();
        }
        (apart < enough).then_some(Penetration { depth: distance - apart, normal })
    }

    /// The shortest vector from this box to a point, in the box's own axes.
    #[inline]
    pub fn offset_to(&self, point: DVec2) -> DVec2 {
        let local = in_axes(self.axis, point - self.centre);
        local - local.max(-self.half).min(self.half)
    }

    /// From its outline; negative inside.
    pub fn signed_distance(&self, point: DVec2) -> f64 {
        let beyond = in_axes(self.axis, point - self.centre).abs() - self.half;
        beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0)
    }

    /// The shortest vector from this box to a corner of the other.
    #[inline]
    fn offset_to_nearest_corner_of(&self, other: &OrientedBox) -> DVec2 {
        let mut shortest = DVec2::INFINITY;
        for corner in other.corners() {
            let outside = self.offset_to(corner);
            if outside.length_squared() < shortest.length_squared() {
                shortest = outside;
            }
        }
        self.axis.rotate(shortest)
    }
}
