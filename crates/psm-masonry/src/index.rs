//! Finding things by their bounding boxes.

use glam::{DVec2, DVec3};
use psm_geometry::{Bounds, Interval};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::patch::EPSILON;

type Entry = GeomWithData<Rectangle<[f64; 3]>, usize>;

/// Knows things by their position in the list that it was made from.
#[derive(Default)]
pub struct Index(RTree<Entry>);

impl Index {
    pub fn new(all: impl Iterator<Item = Bounds>) -> Index {
        Index(RTree::bulk_load(all.zip(0..).map(|(bounds, at)| entry(bounds, at)).collect()))
    }

    pub fn insert(&mut self, bounds: Bounds, at: usize) {
        self.0.insert(entry(bounds, at));
    }

    /// Those that overlap or touch the bounds, in order.
    pub fn near(&self, bounds: Bounds) -> Vec<usize> {
        let mut found: Vec<_> = self.unsorted(bounds).collect();
        found.sort_unstable();
        found
    }

    pub fn unsorted(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        let Bounds { min, max } = bounds.grown(EPSILON);
        self.0.locate_in_envelope_intersecting(AABB::from_corners(min.into(), max.into())).map(|entry| entry.data)
    }
}

fn entry(bounds: Bounds, at: usize) -> Entry {
    GeomWithData::new(Rectangle::from_corners(bounds.min.into(), bounds.max.into()), at)
}

/// Of points in plan over some heights, which go in z.
pub fn bounds_of(points: impl IntoIterator<Item = DVec2>, heights: Interval) -> Bounds {
    let Bounds { min, max } = Bounds::of_points(points.into_iter().map(|point| point.extend(0.0)));
    Bounds { min: min.with_z(heights.from), max: max.with_z(heights.to) }
}

/// Of points in plan alone.
pub fn flat_bounds(points: impl IntoIterator<Item = DVec2>) -> Bounds {
    bounds_of(points, Interval::new(0.0, 0.0))
}

pub fn point_bounds(point: DVec2, height: f64) -> Bounds {
    Bounds::around(point.extend(height), DVec3::ZERO)
}

/// The sets of things that are linked through neighbours, each in order. Neighbours have bounds that touch, and pass
/// the test that `joins` makes for one of them.
pub fn linked<Test: FnMut(usize) -> bool>(all: &[Bounds], mut joins: impl FnMut(usize) -> Test) -> Vec<Vec<usize>> {
    let mut left = Index::new(all.iter().copied());
    let mut groups = Vec::new();
    for first in 0..all.len() {
        if left.0.remove(&entry(all[first], first)).is_none() {
            continue;
        }
        let (mut group, mut done) = (vec![first], 0);
        while let Some(&member) = group.get(done) {
            let mut is_joined = joins(member);
            for other in left.near(all[member]).into_iter().filter(|&other| is_joined(other)) {
                left.0.remove(&entry(all[other], other));
                group.push(other);
            }
            done += 1;
        }
        group.sort_unstable();
        groups.push(group);
    }
    groups
}
