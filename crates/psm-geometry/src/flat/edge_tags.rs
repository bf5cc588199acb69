//! Finding the tags of an edge by where it lies, so that they outlast any cutting and joining.

use glam::DVec2;
use rustc_hash::FxHashSet;

use crate::planar::SegmentIndex;
use crate::{Face, Mesh, Tags};

pub(crate) type TaggedEdge = ([DVec2; 2], Tags);

pub(crate) struct EdgeTags {
    index: Option<SegmentIndex>,
    tags: Vec<Tags>,
    slack: f64,
}

impl EdgeTags {
    pub fn new(edges: impl IntoIterator<Item = TaggedEdge>, tolerance: f64) -> EdgeTags {
        let (edges, tags): (Vec<_>, Vec<_>) = edges.into_iter().filter(|(_, tags)| !tags.is_empty()).unzip();
        // Welding and straightening have each moved an edge by a few tolerances.
        EdgeTags { index: (!edges.is_empty()).then(|| SegmentIndex::new(edges)), tags, slack: 8.0 * tolerance }
    }

    pub fn edges(&self) -> impl Iterator<Item = TaggedEdge> {
        self.index.iter().flat_map(|index| index.segments.iter().copied()).zip(self.tags.iter().cloned())
    }

    /// Those of all the edges that share some length with this one.
    pub fn along(&self, edge: [DVec2; 2]) -> Tags {
        let Some(index) = &self.index else { return Tags::NONE };
        let shared = index.near(edge, self.slack).filter(|&at| self.share_length(edge, index.segments[at]));
        shared.fold(Tags::NONE, |all, at| all.union(&self.tags[at]))
    }

    /// Gives an edge the tags of another.
    pub fn copy(&mut self, from: [DVec2; 2], to: [DVec2; 2]) {
        let tags = self.along(from);
        if let Some(index) = self.index.as_mut().filter(|_| !tags.is_empty()) {
            index.add(to);
            self.tags.push(tags);
        }
    }

    pub fn change_at(&self, [before, point, after]: [DVec2; 3]) -> bool {
        self.along([before, point]) != self.along([point, after])
    }

    fn share_length(&self, first: [DVec2; 2], second: [DVec2; 2]) -> bool {
        let length = |[from, to]: [DVec2; 2]| from.distance(to);
        let (long, short) = if length(first) >= length(second) { (first, second) } else { (second, first) };
        let along = (long[1] - long[0]).normalize_or_zero();
        let ends = short.map(|end| end - long[0]);
        let [from, to] = ends.map(|end| along.dot(end).clamp(0.0, length(long)));
        (from - to).abs() > self.slack && ends.iter().all(|&end| along.perp_dot(end).abs() <= self.slack)
    }
}

impl Mesh {
    /// Given the position of each point. An edge of the rim has the tags of its face too.
    pub(crate) fn tagged_edges(&self, points: &[DVec2]) -> Vec<TaggedEdge> {
        let mut tagged: Vec<_> = self.edge_tags.iter().map(|(&edge, tags)| (edge, tags.clone())).collect();
        if self.faces.iter().any(|face| !face.tags.is_empty()) {
            let all: FxHashSet<[u32; 2]> = self.faces.iter().flat_map(Face::edges).collect();
            for face in &self.faces {
                let rim = face.edges().filter(|&[from, to]| !all.contains(&[to, from]));
                tagged.extend(rim.map(|edge| (edge, face.tags.clone())));
            }
        }
        tagged.into_iter().map(|(edge, tags)| (edge.map(|end| points[end as usize]), tags)).collect()
    }
}
