//! Finding points that coincide, or that lie on a segment.

use glam::DVec3;
use rstar::primitives::GeomWithData;
use rstar::{AABB, RTree};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::segment::nearest_on_segment;

/// A spatial hash of numbered points, to find them again within a tolerance.
pub(crate) struct PointGrid {
    tolerance: f64,
    cells: FxHashMap<[i64; 3], Cell>,
}

type Cell = SmallVec<[(DVec3, u32); 1]>;

impl PointGrid {
    pub fn new(tolerance: f64) -> PointGrid {
        PointGrid { tolerance, cells: FxHashMap::default() }
    }

    fn cell(&self, place: DVec3) -> [i64; 3] {
        (place / (16.0 * self.tolerance)).round().to_array().map(|steps| steps as i64)
    }

    pub fn insert(&mut self, place: DVec3, number: u32) {
        self.cells.entry(self.cell(place)).or_default().push((place, number));
    }

    /// The numbers of the points within the tolerance.
    pub fn near(&self, place: DVec3) -> impl Iterator<Item = u32> {
        let (low, high) = (self.cell(place - self.tolerance), self.cell(place + self.tolerance));
        let span = move |axis: usize| low[axis]..=high[axis];
        let cells = span(0).flat_map(move |x| span(1).flat_map(move |y| span(2).map(move |z| [x, y, z])));
        let entries = cells.filter_map(|cell| self.cells.get(&cell)).flatten();
        entries.filter(move |(other, _)| other.distance(place) <= self.tolerance).map(|&(_, number)| number)
    }
}

/// Numbered points, to be found along segments.
pub(crate) struct PointTree {
    tolerance: f64,
    tree: RTree<GeomWithData<[f64; 3], u32>>,
}

impl PointTree {
    pub fn new(places: impl Iterator<Item = (u32, DVec3)>, tolerance: f64) -> PointTree {
        let entries = places.map(|(number, place)| GeomWithData::new(place.to_array(), number));
        PointTree { tolerance, tree: RTree::bulk_load(entries.collect()) }
    }

    /// Those on a segment but at neither end, in order, each with its fraction of the way.
    pub fn between(&self, [from, to]: [DVec3; 2]) -> Vec<(u32, f64)> {
        let (low, high) = (from.min(to) - self.tolerance, from.max(to) + self.tolerance);
        let nearby = self.tree.locate_in_envelope(AABB::from_corners(low.to_array(), high.to_array()));
        let on_segment = nearby.filter_map(|entry| {
            let place = DVec3::from(*entry.geom());
            let (fraction, gap) = nearest_on_segment(place, [from, to]);
            let is_end = place.distance(from).min(place.distance(to)) <= self.tolerance;
            (gap <= self.tolerance && !is_end).then_some((entry.data, fraction))
        });
        let mut found: Vec<_> = on_segment.collect();
        // Ties fall the same way from both ends, so that two faces still share their edges.
        let runs_backwards = from.to_array() > to.to_array();
        found.sort_by(|a, b| a.1.total_cmp(&b.1).then(if runs_backwards { b.0.cmp(&a.0) } else { a.0.cmp(&b.0) }));
        found
    }
}
