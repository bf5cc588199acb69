//! The relations between two shapes. Boxes are settled by arithmetic, with no facets.

use glam::DVec3;

use super::distance;
use crate::MeshKind;
use crate::prepared::{Containment, PreparedShape};

impl PreparedShape<'_> {
    fn tolerance_with(&self, other: &PreparedShape) -> f64 {
        self.tolerance.max(other.tolerance)
    }

    fn is_solid(&self) -> bool {
        self.shape.kind() == MeshKind::Solid
    }

    /// A gap that the true one cannot undercut.
    fn distance_lower_bound(&self, other: &PreparedShape) -> f64 {
        self.aabb_distance(other).max(other.aabb_distance(self))
    }

    pub(super) fn intersects(&self, other: &PreparedShape) -> bool {
        let (frame, tolerance) = (&self.shape.frame, self.tolerance_with(other));
        if self.is_solid() && other.is_solid() {
            match self.classify(other) {
                Containment::Disjoint => return false,
                Containment::Within => return true,
                Containment::Unknown if self.as_aabb_in(other).is_some() => return true,
                Containment::Unknown => {}
            }
        } else if self.distance_lower_bound(other) > tolerance {
            return false;
        }
        self.placed_in(frame).intersects(&other.placed_in(frame), tolerance)
    }

    pub(super) fn touches(&self, other: &PreparedShape) -> bool {
        self.meets(other) && !self.intersects(other)
    }

    /// Whether they touch, if they do not intersect.
    pub(super) fn meets(&self, other: &PreparedShape) -> bool {
        let (frame, tolerance) = (&self.shape.frame, self.tolerance_with(other));
        if let Some(own) = self.as_aabb_in(other) {
            let shared = own.max.min(other.bounds.max) - own.min.max(other.bounds.min);
            let axes_with_length = shared.cmpgt(DVec3::splat(tolerance)).bitmask().count_ones();
            return shared.min_element() >= -tolerance && axes_with_length >= 2;
        }
        self.distance_lower_bound(other) <= tolerance && self.placed_in(frame).meets(&other.placed_in(frame), tolerance)
    }

    pub(super) fn encloses(&self, other: &PreparedShape) -> bool {
        let (frame, tolerance) = (&self.shape.frame, self.tolerance_with(other));
        if self.is_solid() && other.is_solid() {
            match other.classify(self) {
                Containment::Disjoint => return false,
                Containment::Within => return true,
                Containment::Unknown if other.is_box() && self.is_box() => return false,
                Containment::Unknown => {}
            }
        }
        self.placed_in(frame).encloses(&other.placed_in(frame), tolerance)
    }

    /// At most `limit`.
    pub(super) fn gap(&self, other: &PreparedShape, limit: f64) -> f64 {
        let (frame, tolerance) = (&self.shape.frame, self.tolerance_with(other));
        let least = self.distance_lower_bound(other);
        let gap = if least >= limit || self.as_aabb_in(other).is_some() {
            least.min(limit)
        } else if self.intersects(other) {
            0.0
        } else {
            distance::between_surfaces(&self.placed_in(frame), &other.placed_in(frame), limit)
        };
        if gap <= tolerance { 0.0 } else { gap }
    }
}
