//! Lines cut wherever they meet, as nodes and edges.

use glam::DVec2;
use rstar::primitives::{GeomWithData, Line};
use rstar::{AABB, RTree};
use rustc_hash::FxHashMap;

use crate::sites::lines::{crossing, nearest_on};

const MOST_CUTS: usize = 2_000_000;
/// Long slanted lines overlap in their boxes without meeting, so the search needs a limit of its own.
const MOST_COMPARISONS: usize = 50_000_000;
/// What a segment may meet without counting towards these limits, so that they bind only on crowded drawings.
const USUAL_NEIGHBOURS: usize = 10;

#[derive(Clone, Copy)]
pub struct Segment {
    pub ends: [DVec2; 2],
    /// The position of the path that it belongs to.
    pub path: usize,
}

pub type SegmentTree = RTree<GeomWithData<Line<[f64; 2]>, usize>>;

pub fn segment_tree(segments: impl Iterator<Item = [DVec2; 2]>) -> SegmentTree {
    let lines = segments.enumerate().map(|(at, [from, to])| GeomWithData::new(Line::new(from.into(), to.into()), at));
    RTree::bulk_load(lines.collect())
}

pub struct Network {
    pub points: Vec<DVec2>,
    /// Each once, however often it is drawn, with its lower node first.
    pub edges: Vec<[usize; 2]>,
    /// The paths that draw each edge.
    pub paths: Vec<Vec<usize>>,
    /// Points that are closer than this are one node.
    weld: f64,
    cells: FxHashMap<[i64; 2], usize>,
}

impl Network {
    pub fn new(segments: &[Segment], weld: f64) -> Result<Network, String> {
        let cuts = cuts(segments, weld)?;
        let mut network =
            Network { points: Vec::new(), edges: Vec::new(), paths: Vec::new(), weld, cells: FxHashMap::default() };
        // Points that were drawn come first, and so win over those that were worked out.
        let ends: Vec<_> = segments.iter().map(|segment| segment.ends.map(|end| network.add_node(end))).collect();
        let mut known = FxHashMap::default();
        for ((segment, [first, last]), mut cuts) in segments.iter().zip(ends).zip(cuts) {
            let along = |point: &DVec2| point.distance_squared(segment.ends[0]);
            cuts.sort_by(|a, b| along(a).total_cmp(&along(b)));
            let between = cuts.into_iter().map(|point| network.add_node(point));
            let nodes: Vec<_> = [first].into_iter().chain(between).chain([last]).collect();
            for pair in nodes.windows(2).filter(|pair| pair[0] != pair[1]) {
                let edge = *known.entry([pair[0].min(pair[1]), pair[0].max(pair[1])]).or_insert_with_key(|&edge| {
                    network.edges.push(edge);
                    network.paths.push(Vec::new());
                    network.edges.len() - 1
                });
                network.paths[edge].push(segment.path);
            }
        }
        Ok(network)
    }

    pub fn neighbours(&self) -> Vec<Vec<usize>> {
        let mut neighbours = vec![Vec::new(); self.points.len()];
        for &[from, to] in &self.edges {
            neighbours[from].push(to);
            neighbours[to].push(from);
        }
        neighbours
    }

    pub fn node_at(&self, point: DVec2) -> Option<usize> {
        let [x, y] = self.cell(point);
        let around = (-1..=1).flat_map(|east| (-1..=1).map(move |north| [x + east, y + north]));
        let mut near = around.filter_map(|cell| self.cells.get(&cell).copied());
        near.find(|&node| self.cell(self.points[node]) == [x, y] || self.points[node].distance(point) <= self.weld)
    }

    fn add_node(&mut self, point: DVec2) -> usize {
        self.node_at(point).unwrap_or_else(|| {
            self.cells.insert(self.cell(point), self.points.len());
            self.points.push(point);
            self.points.len() - 1
        })
    }

    fn cell(&self, point: DVec2) -> [i64; 2] {
        (point / self.weld).floor().to_array().map(|number| number.clamp(-1e18, 1e18) as i64)
    }
}

/// For each segment, where others cross it or end on it.
fn cuts(segments: &[Segment], weld: f64) -> Result<Vec<Vec<DVec2>>, String> {
    let tree = segment_tree(segments.iter().map(|segment| segment.ends));
    let mut cuts = vec![Vec::new(); segments.len()];
    let (mut comparisons, mut count) = (0, 0);
    for (at, &Segment { ends: own @ [from, to], .. }) in segments.iter().enumerate() {
        let along = (to - from).normalize();
        let around = AABB::from_corners((from.min(to) - weld).into(), (from.max(to) + weld).into());
        for other_at in tree.locate_in_envelope_intersecting(around).map(|other| other.data) {
            comparisons += 1;
            let (other, mut touches) = (segments[other_at].ends, false);
            let [first, second] = other.map(|end| along.perp_dot(end - from));
            if other_at <= at || first.min(second) > weld || first.max(second) < -weld {
                continue;
            }
            for (cut, line, points) in [(at, own, other), (other_at, other, own)] {
                for point in points.into_iter().filter(|&point| nearest_on(line, point).distance(point) <= weld) {
                    touches = true;
                    cuts[cut].extend(Some(point).filter(|point| !line.contains(point)));
                    count += 1;
                }
            }
            if let Some(point) = crossing(own, other).filter(|_| !touches) {
                cuts[at].push(point);
                cuts[other_at].push(point);
                count += 2;
            }
        }
        if count > MOST_CUTS + 2 * USUAL_NEIGHBOURS * segments.len()
            || comparisons > MOST_COMPARISONS + USUAL_NEIGHBOURS * segments.len()
        {
            return Err("too many of its lines cross or crowd one another; choose layers with --layer".into());
        }
    }
    Ok(cuts)
}
