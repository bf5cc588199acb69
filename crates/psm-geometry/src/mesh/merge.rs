//! Removing edges and vertices that mark no change of direction. Tag boundaries stay.

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Face, Mesh, boundary_edges};
use crate::segment::nearest_on_segment;

impl Mesh {
    /// Makes one face of neighbours that lie in one plane, among the `chosen`. Unused points stay.
    pub(crate) fn merge_coplanar_faces(&mut self, tolerance: f64, chosen: impl Fn(&Mesh, &Face) -> bool) {
        let mut free: Vec<bool> = self.faces.iter().map(|face| chosen(self, face)).collect();
        let mut seeds: Vec<usize> = (0..self.faces.len()).filter(|&at| free[at]).collect();
        let face_of: FxHashMap<[u32; 2], usize> =
            seeds.iter().flat_map(|&at| self.faces[at].edges().map(move |edge| (edge, at))).collect();
        let areas: Vec<DVec3> = self.faces.iter().map(|face| self.area_vector(face)).collect();
        // The largest face knows its plane best.
        seeds.sort_by(|&a, &b| areas[b].length_squared().total_cmp(&areas[a].length_squared()));
        let mut merged: Vec<Option<Vec<Face>>> = vec![None; self.faces.len()];
        for seed in seeds {
            let Some(normal) = areas[seed].try_normalize().filter(|_| free[seed]) else { continue };
            let Face { outer, tags, .. } = &self.faces[seed];
            let belongs = |at: usize| {
                let face = &self.faces[at];
                face.tags == *tags
                    && face.corners().all(|at| (self.point(at) - self.point(outer[0])).dot(normal).abs() <= tolerance)
                    && (areas[at].dot(normal) > 0.0 || self.is_sliver(face, tolerance))
            };
            free[seed] = false;
            let (mut region, mut visited) = (vec![seed], 0);
            while let Some(&at) = region.get(visited) {
                visited += 1;
                for [from, to] in self.faces[at].edges().filter(|&edge| self.tags_of_edge(edge).is_empty()) {
                    if let Some(&next) = face_of.get(&[to, from]).filter(|&&next| free[next] && belongs(next)) {
                        free[next] = false;
                        region.push(next);
                    }
                }
            }
            if let Some(faces) = self.as_one_face(&region, normal) {
                region.sort_unstable();
                region.iter().for_each(|&at| merged[at] = Some(Vec::new()));
                merged[region[0]] = Some(faces);
            }
        }
        for (face, merged) in std::mem::take(&mut self.faces).into_iter().zip(merged) {
            match merged {
                Some(faces) => self.faces.extend(faces),
                None => self.faces.push(face),
            }
        }
    }

    /// `None` if there is nothing to merge, or a tagged edge would vanish.
    fn as_one_face(&self, region: &[usize], normal: DVec3) -> Option<Vec<Face>> {
        if region.len() == 1 {
            return None;
        }
        let edges = || region.iter().flat_map(|&at| self.faces[at].edges());
        let is_tagged = |edge: &[u32; 2]| !self.tags_of_edge(*edge).is_empty();
        let outline = boundary_edges(edges());
        (edges().filter(is_tagged).count() == outline.iter().copied().filter(is_tagged).count())
            .then(|| self.faces_within(outline, normal, &self.faces[region[0]].tags))
    }

    /// Takes out the `chosen` vertices that only join two edges in line. Unused points stay.
    pub(crate) fn drop_collinear_vertices(&mut self, tolerance: f64, chosen: impl Fn(DVec3) -> bool) {
        // Three neighbours are enough to tell that a vertex stays.
        let mut neighbours = vec![SmallVec::<[u32; 3]>::new(); self.points.len()];
        for [from, to] in self.all_edges().flat_map(|[a, b]| [[a, b], [b, a]]) {
            let known = &mut neighbours[from as usize];
            if known.len() < 3 && !known.contains(&to) {
                known.push(to);
            }
        }
        let mut edges: FxHashSet<[u32; 2]> = self.all_edges().map(Mesh::edge_key).collect();
        let mut dropped = vec![false; self.points.len()];
        for vertex in 0..self.points.len() as u32 {
            let [before, after] = neighbours[vertex as usize][..] else { continue };
            let (point, tags) = (self.point(vertex), self.tags_of_edge([before, vertex]));
            let can_go = chosen(point)
                && nearest_on_segment(point, [self.point(before), self.point(after)]).1 <= tolerance
                && tags == self.tags_of_edge([vertex, after])
                && !self.vertex_tags.contains_key(&vertex)
                && !self.origins.is_anchor(vertex);
            if can_go && edges.insert(Mesh::edge_key([before, after])) {
                dropped[vertex as usize] = true;
                self.tag_edge([before, after], &tags);
                for (end, other) in [(before, after), (after, before)] {
                    neighbours[end as usize].iter_mut().filter(|next| **next == vertex).for_each(|next| *next = other);
                }
            }
        }
        for face in &mut self.faces {
            face.outer.retain(|point| !dropped[*point as usize]);
            face.holes.iter_mut().for_each(|hole| hole.retain(|point| !dropped[*point as usize]));
        }
        self.bridge_dropped_lines(&dropped);
    }

    fn bridge_dropped_lines(&mut self, dropped: &[bool]) {
        let mut onward = FxHashMap::<u32, SmallVec<[u32; 2]>>::default();
        for [from, to] in self.lines.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
            onward.entry(from).or_default().push(to);
        }
        let mut seen = FxHashSet::default();
        let last_kept = |mut from: u32, mut to: u32| {
            while dropped[to as usize] {
                (from, to) = (to, onward[&to].iter().copied().find(|&next| next != from).unwrap_or(from));
            }
            to
        };
        self.lines = (self.lines.iter())
            .filter(|line| line.iter().any(|&end| !dropped[end as usize]))
            .map(|&[from, to]| [last_kept(to, from), last_kept(from, to)])
            .filter(|&line| seen.insert(Mesh::edge_key(line)))
            .collect();
    }

    /// Without the coplanar edges, collinear vertices and unused points that cutting leaves over.
    pub(crate) fn simplified(mut self, tolerance: f64) -> Mesh {
        self.merge_coplanar_faces(tolerance, |_, _| true);
        self.drop_collinear_vertices(tolerance, |_| true);
        self.compacted()
    }
}
