//! Convex polygons in space, and splitting them by planes.

use glam::DVec3;
use smallvec::SmallVec;

use crate::plane::Plane;
use crate::{Bounds, Frame};

/// Anticlockwise about its normal. With a zero normal it is a wire: a line segment or a point.
#[derive(Clone)]
pub(crate) struct ConvexPolygon {
    pub corners: SmallVec<[DVec3; 4]>,
    pub normal: DVec3,
    /// The face it is part of.
    pub face: usize,
}

impl ConvexPolygon {
    pub fn wire(corners: &[DVec3]) -> ConvexPolygon {
        ConvexPolygon { corners: corners.into(), normal: DVec3::ZERO, face: 0 }
    }

    pub fn is_wire(&self) -> bool {
        self.normal == DVec3::ZERO
    }

    pub fn sides(&self) -> impl Iterator<Item = [DVec3; 2]> {
        let corners = &self.corners[..];
        corners.iter().enumerate().map(|(at, &corner)| [corner, *corners.get(at + 1).unwrap_or(&corners[0])])
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of_points(self.corners.iter().copied())
    }

    pub fn centre(&self) -> DVec3 {
        self.corners.iter().sum::<DVec3>() / self.corners.len() as f64
    }

    pub fn plane(&self) -> Plane {
        Plane::through(self.corners[0], self.normal)
    }

    /// The planes through its edges that are perpendicular to it and face outward.
    pub fn edge_planes(&self) -> impl Iterator<Item = Plane> {
        self.sides()
            .filter_map(|[from, to]| Some(Plane::through(from, (to - from).cross(self.normal).try_normalize()?)))
    }

    /// Whether all of `other` lies more than `margin` in front of one of its edge planes.
    pub fn has_separating_edge(&self, other: &ConvexPolygon, margin: f64) -> bool {
        // Squares that keep their sign compare as the distances do, and need no root.
        let square = |number: f64| number * number.abs();
        self.sides().any(|[from, to]| {
            let outward = (to - from).cross(self.normal);
            let least = square(margin) * outward.length_squared();
            other.corners.iter().all(|&corner| square(outward.dot(corner - from)) > least)
        })
    }

    /// Whether a point projects into it along its normal.
    pub fn covers(&self, point: DVec3) -> bool {
        !self.is_wire() && self.sides().all(|[from, to]| (to - from).cross(point - from).dot(self.normal) >= 0.0)
    }

    /// Whether a polygon has next to no width, or a line next to no length.
    pub fn is_sliver(&self, tolerance: f64) -> bool {
        let perimeter: f64 = self.sides().map(|[from, to]| from.distance(to)).sum();
        if self.is_wire() {
            return self.corners.len() > 1 && perimeter <= 4.0 * tolerance;
        }
        let spans = self.sides().map(|[from, to]| (from - self.corners[0]).cross(to - self.corners[0]));
        spans.sum::<DVec3>().dot(self.normal) <= tolerance * perimeter / 2.0
    }

    pub fn out_of(&self, frame: &Frame) -> ConvexPolygon {
        let mut corners: SmallVec<_> = self.corners.iter().map(|&corner| frame.to_world(corner)).collect();
        if frame.is_mirrored() {
            corners.reverse();
        }
        ConvexPolygon { corners, normal: frame.axes * self.normal, face: self.face }
    }

    /// The least and the greatest signed distance of its corners from a plane.
    pub fn distance_range(&self, plane: &Plane) -> (f64, f64) {
        let distance_range = self.corners.iter().map(|&corner| plane.signed_distance(corner));
        distance_range
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), height| (low.min(height), high.max(height)))
    }

    /// The parts behind and in front of a plane. What lies in the plane is behind it.
    pub fn split(self, plane: &Plane, tolerance: f64) -> [Option<ConvexPolygon>; 2] {
        match self.distance_range(plane) {
            (_, high) if high <= tolerance => return [Some(self), None],
            (low, _) if low >= -tolerance => return [None, Some(self)],
            _ => {}
        }
        [1.0, -1.0].map(|sign| {
            let mut corners = SmallVec::new();
            for [from, to] in self.sides() {
                let (start, end) = (plane.signed_distance(from), plane.signed_distance(to));
                corners.extend((start * sign <= tolerance).then_some(from));
                if start.min(end) < -tolerance && start.max(end) > tolerance {
                    corners.push(from + (to - from) * (start / (start - end)));
                }
            }
            Some(ConvexPolygon { corners, ..self })
        })
    }
}
