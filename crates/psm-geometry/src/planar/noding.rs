//! Noding: cutting edges where they meet, so that they share only their ends.

use glam::DVec2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::segments::{SegmentIndex, distance_to_segment, orient2d};

/// Each cut bends an edge by up to the tolerance, which can call for another; two or three rounds settle it.
const MAX_ROUNDS: usize = 32;

/// The winding number of each operand at a point, or its change across an edge. Zeros are left out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Winding(SmallVec<[(u32, i32); 2]>);

impl Winding {
    pub fn of(&self, operand: u32) -> i32 {
        self.0.iter().find(|entry| entry.0 == operand).map_or(0, |entry| entry.1)
    }

    /// The operands that cover the point.
    pub fn covering(&self) -> impl Iterator<Item = u32> {
        self.0.iter().filter(|entry| entry.1 > 0).map(|entry| entry.0)
    }

    pub(super) fn add(&mut self, other: &Winding, sign: i32) {
        for &(operand, count) in &other.0 {
            match self.0.iter_mut().find(|entry| entry.0 == operand) {
                Some(entry) => entry.1 += sign * count,
                None => self.0.push((operand, sign * count)),
            }
        }
        self.0.retain(|entry| entry.1 != 0);
    }
}

/// An undirected edge of the graph.
pub(super) struct Link {
    pub ends: [u32; 2],
    /// On crossing it from its right to its left.
    pub winding_change: Winding,
    /// Whether it has yet to be compared with its neighbours.
    is_unchecked: bool,
}

/// Edges between points that are more than the tolerance apart. Of points closer than that, the first stands for all.
pub(super) struct PlanarGraph {
    pub points: Vec<DVec2>,
    pub links: Vec<Link>,
    pub tolerance: f64,
    cells: FxHashMap<[i64; 2], SmallVec<[u32; 2]>>,
}

impl PlanarGraph {
    /// Each edge comes with the number of the operand on its left.
    pub fn new(edges: impl IntoIterator<Item = (u32, [DVec2; 2])>, tolerance: f64) -> PlanarGraph {
        let mut graph = PlanarGraph { points: Vec::new(), links: Vec::new(), tolerance, cells: FxHashMap::default() };
        for (operand, ends) in edges.into_iter().filter(|(_, ends)| ends.iter().all(|end| end.is_finite())) {
            let ends = ends.map(|end| graph.weld(end));
            graph.links.push(Link {
                ends,
                winding_change: Winding(smallvec::smallvec![(operand, 1)]),
                is_unchecked: true,
            });
        }
        graph.merge_links();
        graph
    }

    /// Cuts links wherever they touch or cross, unless `at_crossing` objects to a crossing of two of them.
    pub fn cut<E>(&mut self, at_crossing: impl Fn(DVec2, [&Winding; 2]) -> Result<(), E>) -> Result<(), E> {
        for _ in 0..MAX_ROUNDS {
            let index = self.index();
            let mut cuts = Vec::new();
            for first in 0..self.links.len() {
                if !self.links[first].is_unchecked {
                    continue;
                }
                for second in index.near(index.segments[first], self.tolerance) {
                    if (second > first || !self.links[second].is_unchecked)
                        && !self.cut_where_touching([first, second], &mut cuts)
                        && let Some(point) = crossing(index.segments[first], index.segments[second])
                    {
                        at_crossing(point, [&self.links[first].winding_change, &self.links[second].winding_change])?;
                        let point = self.weld(point);
                        cuts.extend([(first, point), (second, point)]);
                    }
                }
            }
            if cuts.is_empty() {
                break;
            }
            self.apply(cuts, &index);
        }
        Ok(())
    }

    pub fn index(&self) -> SegmentIndex {
        SegmentIndex::new(self.links.iter().map(|link| link.ends.map(|end| self.points[end as usize])).collect())
    }

    fn weld(&mut self, point: DVec2) -> u32 {
        let size = 64.0 * self.tolerance;
        let cell = |point: DVec2| (point / size).round().to_array().map(|step| step as i64);
        let (low, high) = (cell(point - self.tolerance), cell(point + self.tolerance));
        let known = (low[0]..=high[0])
            .flat_map(|x| (low[1]..=high[1]).map(move |y| [x, y]))
            .filter_map(|key| self.cells.get(&key))
            .flatten()
            .find(|&&known| self.points[known as usize].distance(point) <= self.tolerance);
        known.copied().unwrap_or_else(|| {
            let new = self.points.len() as u32;
            self.points.push(point);
            self.cells.entry(cell(point)).or_default().push(new);
            new
        })
    }

    fn cut_where_touching(&self, [first, second]: [usize; 2], cuts: &mut Vec<(usize, u32)>) -> bool {
        let before = cuts.len();
        for (link, other) in [(first, second), (second, first)] {
            let ends = self.links[link].ends;
            let [from, to] = ends.map(|end| self.points[end as usize]);
            for end in self.links[other].ends.into_iter().filter(|end| !ends.contains(end)) {
                let point = self.points[end as usize];
                // Both parts must be shorter than the whole, or cutting might never end.
                let is_between =
                    point.distance_squared(from).max(point.distance_squared(to)) < from.distance_squared(to);
                if is_between && distance_to_segment([from, to], point) <= self.tolerance {
                    cuts.push((link, end));
                }
            }
        }
        cuts.len() > before
    }

    fn apply(&mut self, mut cuts: Vec<(usize, u32)>, index: &SegmentIndex) {
        let progress = |&(link, point): &(usize, u32)| {
            let [from, to] = index.segments[link];
            (self.points[point as usize] - from).dot(to - from)
        };
        cuts.sort_by(|a, b| a.0.cmp(&b.0).then_with(|| progress(a).total_cmp(&progress(b))).then(a.1.cmp(&b.1)));
        cuts.dedup();
        self.links.iter_mut().for_each(|link| link.is_unchecked = false);
        for (link, point) in cuts {
            let rest = &mut self.links[link];
            let start = std::mem::replace(&mut rest.ends[0], point);
            rest.is_unchecked = true;
            let part = Link { ends: [start, point], winding_change: rest.winding_change.clone(), is_unchecked: true };
            self.links.push(part);
        }
        self.merge_links();
    }

    /// Adds up links between the same points, and drops those that then separate nothing.
    fn merge_links(&mut self) {
        for link in self.links.iter_mut().filter(|link| link.ends[0] > link.ends[1]) {
            link.ends.reverse();
            link.winding_change.0.iter_mut().for_each(|entry| entry.1 = -entry.1);
        }
        self.links.sort_by_key(|link| link.ends);
        self.links.dedup_by(|later, kept| {
            let same = later.ends == kept.ends;
            if same {
                kept.winding_change.add(&later.winding_change, 1);
                kept.is_unchecked |= later.is_unchecked;
            }
            same
        });
        self.links.retain(|link| link.ends[0] != link.ends[1] && !link.winding_change.0.is_empty());
    }
}

fn crossing(first: [DVec2; 2], second: [DVec2; 2]) -> Option<DVec2> {
    let straddles = |line, ends: [DVec2; 2]| {
        let [from, to] = ends.map(|end| orient2d(line, end));
        (from * to < 0.0).then(|| from / (from - to))
    };
    let fraction = straddles(second, first)?;
    straddles(first, second)?;
    let point = first[0] + (first[1] - first[0]) * fraction;
    // A point on an edge that runs along an axis keeps that edge's coordinate to the last digit.
    Some(DVec2::select(second[0].cmpeq(second[1]), second[0], point))
}
