//! Taking part of a mesh, and laying meshes side by side, with their tags and origins.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Face, Mesh, MeshKind};
use crate::Tags;
use crate::union_find::connected_components;

impl Mesh {
    /// The edges of every face, then the lines.
    pub(crate) fn all_edges(&self) -> impl Iterator<Item = [u32; 2]> {
        self.faces.iter().flat_map(Face::edges).chain(self.lines.iter().copied())
    }

    pub(crate) fn tags_of_edge(&self, edge: [u32; 2]) -> Tags {
        self.edge_tags.get(&Mesh::edge_key(edge)).cloned().unwrap_or_default()
    }

    pub(crate) fn tags_of_vertex(&self, vertex: u32) -> Tags {
        self.vertex_tags.get(&vertex).cloned().unwrap_or_default()
    }

    pub(crate) fn tag_edge(&mut self, edge: [u32; 2], tags: &Tags) {
        if !tags.is_empty() {
            let own = self.edge_tags.entry(Mesh::edge_key(edge)).or_default();
            *own = own.union(tags);
        }
    }

    pub(crate) fn tag_vertex(&mut self, vertex: u32, tags: &Tags) {
        if !tags.is_empty() {
            let own = self.vertex_tags.entry(vertex).or_default();
            *own = own.union(tags);
        }
    }

    /// A mesh of these faces over this one's points. It costs only as much as the part.
    pub(crate) fn part_with_faces(&self, kind: MeshKind, faces: Vec<Face>) -> Mesh {
        self.part(Mesh::new(kind, Vec::new(), faces), &[])
    }

    pub(crate) fn part_with_lines(&self, lines: Vec<[u32; 2]>) -> Mesh {
        self.part(Mesh { kind: MeshKind::Edges, lines, ..Mesh::default() }, &[])
    }

    pub(crate) fn part_with_vertices(&self, vertices: &[u32]) -> Mesh {
        self.part(Mesh { kind: MeshKind::Vertices, ..Mesh::default() }, vertices)
    }

    /// Without the points and tags that nothing uses.
    pub(crate) fn compacted(mut self) -> Mesh {
        if self.kind == MeshKind::Vertices {
            return self;
        }
        let (faces, lines) = (std::mem::take(&mut self.faces), std::mem::take(&mut self.lines));
        self.part(Mesh { kind: self.kind, faces, lines, ..Mesh::default() }, &[])
    }

    /// Gives `part`, whose faces and lines refer to this mesh, points and tags of its own.
    fn part(&self, mut part: Mesh, vertices: &[u32]) -> Mesh {
        let mut used = vertices.to_vec();
        let is_large = 8 * (part.faces.len() + part.lines.len()) > self.points.len();
        let mut table = vec![u32::MAX; if is_large { self.points.len() } else { 0 }];
        let mut map = FxHashMap::default();
        let mut number = |point: u32| {
            let slot = if is_large { &mut table[point as usize] } else { map.entry(point).or_insert(u32::MAX) };
            if *slot == u32::MAX {
                *slot = used.len() as u32;
                used.push(point);
            }
            *slot
        };
        part.faces.iter_mut().for_each(|face| face.renumber(&mut number));
        part.lines.iter_mut().for_each(|line| *line = line.map(&mut number));
        part.points = used.iter().map(|&point| self.point(point)).collect();
        part.origins = self.origins.select(&used);
        if !self.edge_tags.is_empty() {
            for edge in part.all_edges().collect::<Vec<_>>() {
                part.tag_edge(edge, &self.tags_of_edge(edge.map(|end| used[end as usize])));
            }
        }
        (0..).zip(&used).for_each(|(new, &old)| part.tag_vertex(new, &self.tags_of_vertex(old)));
        part
    }

    /// Adds another mesh, unjoined.
    pub(crate) fn add_mesh(&mut self, mut other: Mesh) {
        let first = self.points.len() as u32;
        if first == 0 {
            self.origins = other.origins;
        } else {
            self.origins.extend(&other.origins);
        }
        self.points.append(&mut other.points);
        other.faces.iter_mut().for_each(|face| face.renumber(|point| first + point));
        self.faces.append(&mut other.faces);
        self.lines.extend(other.lines.iter().map(|line| line.map(|end| first + end)));
        self.edge_tags.extend(other.edge_tags.into_iter().map(|(edge, tags)| (edge.map(|end| first + end), tags)));
        self.vertex_tags.extend(other.vertex_tags.into_iter().map(|(vertex, tags)| (first + vertex, tags)));
    }

    /// Takes away the tags that all its faces have, and returns them.
    pub(crate) fn take_common_tags(&mut self) -> Tags {
        let Some(first) = self.faces.first().map(|face| face.tags.clone()) else { return Tags::NONE };
        let common = self.faces.iter().fold(first, |common, face| common.without(&common.without(&face.tags)));
        self.faces.iter_mut().for_each(|face| face.tags = face.tags.without(&common));
        common
    }

    /// For each point, the lowest point that faces and lines connect it with.
    pub(crate) fn islands(&self) -> Vec<u32> {
        let ties = self.faces.iter().flat_map(|face| face.corners().map(|corner| [face.outer[0], corner]));
        connected_components(self.points.len(), ties.chain(self.lines.iter().copied()))
    }

    /// Its faces, in groups that are connected.
    pub(crate) fn faces_by_island(&self) -> impl Iterator<Item = Vec<Face>> {
        let (islands, mut groups) = (self.islands(), BTreeMap::<u32, Vec<Face>>::new());
        for face in &self.faces {
            groups.entry(islands[face.outer[0] as usize]).or_default().push(face.clone());
        }
        groups.into_values()
    }
}
