//! The relations between two shapes. Boxes are settled by arithmetic, with no facets.

use glam::DVec3;

use super::gap;
use crate::MeshKind;
use crate::prepared::{Settled, Subject};

impl Subject<'_> {
    fn tolerance_with(&self, other: &Subject) -> f64 {
        self.tolerance.max(other.tolerance)
    }

    fn is_solid(&self) -> bool {
        self.shape.kind() == MeshKind::Solid
    }

    /// A gap that the true one cannot undercut.
    fn least_possible_gap(&self, other: &Subject) -> f64 {
        self.gap_of_boxes(other).max(other.gap_of_boxes(self))
    }

    pub(super) fn intersects(&self, other: &Subject) -> bool {
        let (frame, tolerance) = (&self.shape.frame, self.tolerance_with(other));
        if self.is_solid() && other.is_solid() {
            match self.settle(other) {
                Settled::Apart => return false,
                Settled::Within => return true,
                Settled::Unknown if self.as_box_beside(other).is_some() => return true,
                Settled::Unknown => {}
            }
        } else if self.least_possible_gap(other) > tolerance {
            return false;
        }
        self.placed_in(frame).intersects(&other.placed_in(frame), tolerance)
    }

    pub(super) fn touches(&self, other: &Subject) -> bool {
        self.meets(other) && !self.intersects(other)
    }

    /// Whether they touch, if they do not intersect.
    pub(super) fn meets(&self, other: &Subject) -> bool {
        let (frame, tolerance) = (&self.shape.frame, self.tolerance_with(other));
        if let Some(own) = self.as_box_beside(other) {
            let shared = own.max.min(other.bounds.max) - own.min.max(other.bounds.min);
            let axes_with_length = shared.cmpgt(DVec3::splat(tolerance)).bitmask().count_ones();
            return shared.min_element() >= -tolerance && axes_with_length >= 2;
        }
        self.least_possible_gap(other) <= tolerance && self.placed_in(frame).meets(&other.placed_in(frame), tolerance)
    }

    pub(super) fn encloses(&self, other: &Subject) -> bool {
        let (frame, tolerance) = (&self.shape.frame, self.tolerance_with(other));
        if self.is_solid() && other.is_solid() {
            match other.settle(self) {
                Settled::Apart => return false,
                Settled::Within => return true,
                Settled::Unknown if other.is_box() && self.is_box() => return false,
                Settled::Unknown => {}
            }
        }
        self.placed_in(frame).encloses(&other.placed_in(frame), tolerance)
    }

    /// At most `limit`.
    pub(super) fn gap(&self, other: &Subject, limit: f64) -> f64 {
        let (frame, tolerance) = (&self.shape.frame, self.tolerance_with(other));
        let least = self.least_possible_gap(other);
        let gap = if least >= limit || self.as_box_beside(other).is_some() {
            least.min(limit)
        } else if self.intersects(other) {
            0.0
        } else {
            gap::between_surfaces(&self.placed_in(frame), &other.placed_in(frame), limit)
        };
        if gap <= tolerance { 0.0 } else { gap }
    }
}
