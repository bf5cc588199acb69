//! Predicates on line segments, and an R-tree of them.

use std::cmp::Ordering;

use glam::DVec2;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

/// Positive if `point` is left of the line from `from` to `to`. The sign is exact.
pub(crate) fn orient2d([from, to]: [DVec2; 2], point: DVec2) -> f64 {
    let coordinate = |point: DVec2| robust::Coord { x: point.x, y: point.y };
    robust::orient2d(coordinate(from), coordinate(to), coordinate(point))
}

/// From west to east, then from south to north.
pub(super) fn cmp_xy(first: DVec2, second: DVec2) -> Ordering {
    // Adding zero makes the two zeros one.
    (first.x + 0.0).total_cmp(&(second.x + 0.0)).then((first.y + 0.0).total_cmp(&(second.y + 0.0)))
}

pub(crate) fn distance_to_segment([from, to]: [DVec2; 2], point: DVec2) -> f64 {
    let (along, offset) = (to - from, point - from);
    let fraction = (offset.dot(along) / along.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    offset.distance(along * fraction)
}

pub(crate) struct SegmentIndex {
    pub segments: Vec<[DVec2; 2]>,
    tree: RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>,
}

impl SegmentIndex {
    pub fn new(segments: Vec<[DVec2; 2]>) -> SegmentIndex {
        let boxes = segments
            .iter()
            .enumerate()
            .map(|(at, [from, to])| GeomWithData::new(Rectangle::from_corners(from.to_array(), to.to_array()), at));
        SegmentIndex { tree: RTree::bulk_load(boxes.collect()), segments }
    }

    pub fn add(&mut self, [from, to]: [DVec2; 2]) {
        let extent = Rectangle::from_corners(from.to_array(), to.to_array());
        self.tree.insert(GeomWithData::new(extent, self.segments.len()));
        self.segments.push([from, to]);
    }

    /// The segments whose boxes come within `margin` of this one's.
    pub fn near(&self, [from, to]: [DVec2; 2], margin: f64) -> impl Iterator<Item = usize> {
        let window = AABB::from_corners((from.min(to) - margin).to_array(), (from.max(to) + margin).to_array());
        self.tree.locate_in_envelope_intersecting(window).map(|found| found.data)
    }

    /// The first segment due west of a point just north of this one. The segments must not cross.
    pub(super) fn west_of(&self, point: DVec2) -> Option<usize> {
        let rising = |at: usize| {
            let [from, to] = self.segments[at];
            if from.y < to.y { [from, to] } else { [to, from] }
        };
        let widest = point.x - self.tree.root().envelope().lower()[0];
        // The window widens so that a near segment is found without visiting all those behind it.
        [1e-4, 1e-3, 1e-2, 1e-1, 2.0].into_iter().filter(|_| widest > 0.0).find_map(|fraction| {
            let limit = point - DVec2::X * widest * fraction;
            self.near([limit, point], 0.0)
                .filter(|&at| {
                    let [low, high] = rising(at);
                    (low.y..high.y).contains(&point.y)
                        && orient2d([low, high], point) < 0.0
                        && orient2d([low, high], limit) >= 0.0
                })
                .reduce(|best, at| if is_east_of(rising(at), rising(best)) { at } else { best })
        })
    }
}

/// For two rising segments that share some height and do not cross.
fn is_east_of(first: [DVec2; 2], second: [DVec2; 2]) -> bool {
    let side = |line, [low, high]: [DVec2; 2]| {
        let start = orient2d(line, low);
        if start == 0.0 { orient2d(line, high) } else { start }
    };
    if first[0].y >= second[0].y { side(second, first) < 0.0 } else { side(first, second) > 0.0 }
}
