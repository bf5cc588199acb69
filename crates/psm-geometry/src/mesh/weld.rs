//! Welding points together, and splitting edges at points.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Mesh, MeshKind};

impl Mesh {
    /// Replaces each point by its representative. Edges of no length go, with their tags; unused points stay.
    pub(crate) fn weld(&mut self, representatives: &[u32]) {
        let representative = |point: u32| representatives[point as usize];
        for face in &mut self.faces {
            face.renumber(representative);
            face.outer = without_spikes(&face.outer);
            face.holes.iter_mut().for_each(|hole| *hole = without_spikes(hole).into_vec());
            face.holes.retain(|hole| !hole.is_empty());
        }
        self.faces.retain(|face| !face.outer.is_empty());
        let mut seen = FxHashSet::default();
        self.lines.iter_mut().for_each(|line| *line = line.map(representative));
        self.lines.retain(|&line| line[0] != line[1] && seen.insert(Mesh::edge_key(line)));
        for (edge, tags) in std::mem::take(&mut self.edge_tags) {
            self.tag_edge(edge.map(representative), &tags);
        }
        for (vertex, tags) in std::mem::take(&mut self.vertex_tags) {
            self.tag_vertex(representative(vertex), &tags);
        }
        if self.kind == MeshKind::Vertices {
            let kept: Vec<u32> =
                (0..self.points.len() as u32).filter(|&point| representative(point) == point).collect();
            *self = self.part_with_vertices(&kept);
        }
    }

    /// Puts points into the edges of its faces and into its lines. The parts keep the tags of their edge.
    pub(crate) fn subdivide_edges(&mut self, mut between: impl FnMut(&Mesh, [u32; 2]) -> Vec<u32>) {
        let (mut faces, lines) = (std::mem::take(&mut self.faces), std::mem::take(&mut self.lines));
        let mut stops = |mesh: &mut Mesh, edge: [u32; 2]| {
            let stops = between(mesh, edge);
            if !stops.is_empty() {
                let tags = mesh.tags_of_edge(edge);
                segments(edge, &stops).for_each(|segment| mesh.tag_edge(segment, &tags));
            }
            stops
        };
        faces.iter_mut().for_each(|face| face.subdivide(|edge| stops(self, edge)));
        for line in lines {
            let stops = stops(self, line);
            self.lines.extend(segments(line, &stops));
        }
        self.faces = faces;
    }
}

fn segments([from, to]: [u32; 2], stops: &[u32]) -> impl Iterator<Item = [u32; 2]> {
    let stops = stops.iter().copied();
    [from].into_iter().chain(stops.clone()).zip(stops.chain([to])).map(|(start, end)| [start, end])
}

/// A ring without repeated points and paths that only lead back. Empty if it encloses nothing.
fn without_spikes(ring: &[u32]) -> SmallVec<[u32; 4]> {
    let mut kept = SmallVec::<[u32; 4]>::new();
    for &point in ring {
        match kept[..] {
            [.., last] if last == point => {}
            [.., before, _] if before == point => kept.truncate(kept.len() - 1),
            _ => kept.push(point),
        }
    }
    let mut rest = &kept[..];
    loop {
        rest = match *rest {
            [] | [_] | [_, _] => return SmallVec::new(),
            [first, .., last] if first == last => &rest[..rest.len() - 1],
            [first, .., before, _] if first == before => &rest[..rest.len() - 2],
            [_, second, .., last] if second == last => &rest[2..],
            _ => return rest.into(),
        };
    }
}
