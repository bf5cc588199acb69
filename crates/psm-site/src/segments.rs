//! Directed segments, indexed for rays and for the nearest one.

use std::collections::BTreeMap;

use glam::DVec2;
use psm_geometry::planar::{Polygon, ring_edges};
use rstar::primitives::{GeomWithData, Line};
use rstar::{AABB, RTree};

use crate::plane::{distance_to_segment, nearest_on_segment};

/// Points this close to a segment lie on it. It is far above rounding, and far below anything that is built.
pub(crate) const TOUCH: f64 = 1e-6;

/// Finds which of some edges an edge of a piece has come from.
pub struct EdgeIndex(Segments);

impl EdgeIndex {
    /// Each edge is its two ends, in either order.
    pub fn new(edges: impl IntoIterator<Item = [DVec2; 2]>) -> EdgeIndex {
        EdgeIndex(Segments::new(edges))
    }

    /// The position of the first that the middle of this edge lies on.
    pub fn under(&self, edge: [DVec2; 2]) -> Option<usize> {
        self.0.under(edge)
    }
}

pub(crate) struct Segments {
    pub ends: Vec<[DVec2; 2]>,
    tree: RTree<GeomWithData<Line<[f64; 2]>, usize>>,
}

/// A point on one of the segments.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub segment: usize,
    pub point: DVec2,
    /// From where it was looked for.
    pub distance: f64,
}

impl Segments {
    pub fn new(ends: impl IntoIterator<Item = [DVec2; 2]>) -> Segments {
        let ends: Vec<_> = ends.into_iter().collect();
        let lines = ends.iter().enumerate().filter(|(_, [from, to])| from != to);
        let lines = lines.map(|(at, [from, to])| GeomWithData::new(Line::new(from.to_array(), to.to_array()), at));
        Segments { tree: RTree::bulk_load(lines.collect()), ends }
    }

    pub fn direction(&self, segment: usize) -> DVec2 {
        let [from, to] = self.ends[segment];
        (to - from).normalize_or(DVec2::X)
    }

    /// The segments whose boxes come within `margin` of the box round these two points.
    pub fn near(&self, [a, b]: [DVec2; 2], margin: f64) -> impl Iterator<Item = usize> {
        let window = AABB::from_corners((a.min(b) - margin).to_array(), (a.max(b) + margin).to_array());
        self.tree.locate_in_envelope_intersecting(window).map(|line| line.data)
    }

    /// Where a ray first crosses a segment from its left to its right, and so leaves the area that they enclose.
    /// A segment that it starts on does not count.
    pub fn cast(&self, start: DVec2, direction: DVec2, reach: f64) -> Option<Hit> {
        let crossing = |segment: usize| {
            let [from, to] = self.ends[segment];
            let [before, after] = [from, to].map(|end| direction.perp_dot(end - start));
            // The slack keeps a ray from slipping through a corner.
            if before > TOUCH / 100.0 || after < -TOUCH / 100.0 || before >= after {
                return None;
            }
            let point = from.lerp(to, (before / (before - after)).clamp(0.0, 1.0));
            let distance = direction.dot(point - start);
            (TOUCH < distance && distance <= reach).then_some(Hit { segment, point, distance })
        };
        let hits = self.near([start, start + direction * reach], TOUCH).filter_map(crossing);
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance).then(a.segment.cmp(&b.segment)))
    }

    pub fn nearest(&self, to: DVec2) -> Option<Hit> {
        let segment = self.tree.nearest_neighbor(to.to_array())?.data;
        let point = nearest_on_segment(self.ends[segment], to);
        Some(Hit { segment, point, distance: point.distance(to) })
    }

    /// Whether the middle of an edge lies on one of them.
    pub fn carry(&self, edge: [DVec2; 2]) -> bool {
        self.under(edge).is_some()
    }

    /// The first that the middle of an edge lies on.
    pub fn under(&self, [from, to]: [DVec2; 2]) -> Option<usize> {
        let middle = from.midpoint(to);
        let passes = |&segment: &usize| distance_to_segment(self.ends[segment], middle) <= TOUCH;
        self.near([middle; 2], TOUCH).filter(passes).min()
    }

    /// The polygon with a corner wherever a segment ends on it, so that no edge lies only partly on the segments.
    pub fn mark_ends(&self, polygon: &Polygon) -> Polygon {
        let marked = |ring: &[DVec2]| {
            let mut points = Vec::new();
            for edge @ [from, to] in ring_edges(ring) {
                let lies_between = |end: &DVec2| {
                    distance_to_segment(edge, *end) <= TOUCH && end.distance(from).min(end.distance(to)) > TOUCH
                };
                let mut ends: Vec<_> =
                    self.near(edge, TOUCH).flat_map(|segment| self.ends[segment]).filter(lies_between).collect();
                ends.sort_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)));
                ends.dedup_by(|later, kept| later.distance(*kept) <= TOUCH);
                points.push(from);
                points.extend(ends);
            }
            points
        };
        Polygon { outer: marked(&polygon.outer), holes: polygon.holes.iter().map(|hole| marked(hole)).collect() }
    }
}

/// The edges of polygons that do not overlap, for finding which of them lie along another.
pub(crate) struct Fences {
    edges: Segments,
    owners: Vec<usize>,
}

impl Fences {
    pub fn new<'a>(polygons: impl Iterator<Item = &'a Polygon>) -> Fences {
        let edges = polygons.enumerate().flat_map(|(owner, polygon)| polygon.edges().map(move |edge| (edge, owner)));
        let (edges, owners): (Vec<_>, _) = edges.unzip();
        Fences { edges: Segments::new(edges), owners }
    }

    /// The position of each, with the length that it shares; the longest first.
    pub fn neighbours(&self, polygon: &Polygon) -> Vec<(usize, f64)> {
        let mut shared = BTreeMap::<usize, f64>::new();
        for edge @ [from, to] in self.edges.mark_ends(polygon).edges() {
            if let Some(fence) = self.edges.under(edge) {
                *shared.entry(self.owners[fence]).or_default() += from.distance(to);
            }
        }
        let mut neighbours = Vec::from_iter(shared);
        neighbours.sort_by(|a, b| b.1.total_cmp(&a.1));
        neighbours
    }
}
