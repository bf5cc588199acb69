//! The boxes of the R-tree, with its rule for bulk loading.

use glam::DVec3;
use rstar::{AABB, Envelope, RTreeObject};

use crate::Bounds;

type Inner = AABB<[f64; 3]>;

/// Like rstar's own, but bulk loading splits along the axis on which the boxes are most spread out for their size.
/// rstar takes the axes in turn, which separates little where many parts lie on one level or in one line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Aabb(pub Inner);

fn lower(one: &impl RTreeObject<Envelope = Aabb>, axis: usize) -> f64 {
    one.envelope().0.lower()[axis]
}

impl Envelope for Aabb {
    type Point = [f64; 3];

    fn partition_envelopes<T: RTreeObject<Envelope = Self>>(_: usize, all: &mut [T], count: usize) {
        let sample = || all.iter().step_by(all.len() / 16 + 1).map(|one| one.envelope().0);
        let spread = Bounds::of_points(sample().map(|one| one.lower().into())).size();
        let sizes = sample().map(|one| DVec3::from(one.upper()) - DVec3::from(one.lower()));
        let usual_size = sizes.sum::<DVec3>() / sample().len() as f64 + spread.max_element() / all.len() as f64;
        let axis = (spread / usual_size.max(DVec3::splat(f64::MIN_POSITIVE))).max_position();
        all.select_nth_unstable_by(count, |a, b| lower(a, axis).total_cmp(&lower(b, axis)));
    }

    fn sort_envelopes<T: RTreeObject<Envelope = Self>>(axis: usize, all: &mut [T]) {
        all.sort_unstable_by(|a, b| lower(a, axis).total_cmp(&lower(b, axis)));
    }

    fn new_empty() -> Self {
        Aabb(Inner::new_empty())
    }

    fn contains_point(&self, point: &[f64; 3]) -> bool {
        self.0.contains_point(point)
    }

    fn contains_envelope(&self, other: &Self) -> bool {
        self.0.contains_envelope(&other.0)
    }

    #[inline]
    fn merge(&mut self, other: &Self) {
        self.0.merge(&other.0);
    }

    fn merged(&self, other: &Self) -> Self {
        Aabb(self.0.merged(&other.0))
    }

    #[inline]
    fn intersects(&self, other: &Self) -> bool {
        self.0.intersects(&other.0)
    }

    fn intersection_area(&self, other: &Self) -> f64 {
        self.0.intersection_area(&other.0)
    }

    fn area(&self) -> f64 {
        self.0.area()
    }

    fn distance_2(&self, point: &[f64; 3]) -> f64 {
        self.0.distance_2(point)
    }

    fn min_max_dist_2(&self, point: &[f64; 3]) -> f64 {
        self.0.min_max_dist_2(point)
    }

    fn center(&self) -> [f64; 3] {
        self.0.center()
    }

    fn perimeter_value(&self) -> f64 {
        self.0.perimeter_value()
    }
}
