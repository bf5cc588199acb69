//! Finding points that coincide or lie on edges, and making them one.

use glam::DVec3;
use rstar::primitives::GeomWithData;
use rstar::{AABB, RTree};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::merge::nearest_on_segment;
use super::{Mesh, MeshKind};

/// Numbered places, to be found again within a tolerance.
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

    /// The numbers of the places within the tolerance.
    pub fn near(&self, place: DVec3) -> impl Iterator<Item = u32> {
        let (low, high) = (self.cell(place - self.tolerance), self.cell(place + self.tolerance));
        let span = move |axis: usize| low[axis]..=high[axis];
        let cells = span(0).flat_map(move |x| span(1).flat_map(move |y| span(2).map(move |z| [x, y, z])));
        let entries = cells.filter_map(|cell| self.cells.get(&cell)).flatten();
        entries.filter(move |(other, _)| other.distance(place) <= self.tolerance).map(|&(_, number)| number)
    }
}

/// Numbered places, to be found along segments.
pub(crate) struct PointTree {
    tolerance: f64,
    tree: RTree<GeomWithData<[f64; 3], u32>>,
}

impl PointTree {
    pub fn new(places: impl Iterator<Item = (u32, DVec3)>, tolerance: f64) -> PointTree {
        let entries = places.map(|(number, place)| GeomWithData::new(place.to_array(), number));
        PointTree { tolerance, tree: RTree::bulk_load(entries.collect()) }
    }

    /// Those on a segment but at neither end, in order, each with its share of the way.
    pub fn between(&self, [from, to]: [DVec3; 2]) -> Vec<(u32, f64)> {
        let (low, high) = (from.min(to) - self.tolerance, from.max(to) + self.tolerance);
        let nearby = self.tree.locate_in_envelope(AABB::from_corners(low.to_array(), high.to_array()));
        let on_segment = nearby.filter_map(|entry| {
            let place = DVec3::from(*entry.geom());
            let (share, gap) = nearest_on_segment(place, [from, to]);
            let is_end = place.distance(from).min(place.distance(to)) <= self.tolerance;
            (gap <= self.tolerance && !is_end).then_some((entry.data, share))
        });
        let mut found: Vec<_> = on_segment.collect();
        // Ties fall the same way from both ends, so that two faces still share their edges.
        let runs_backwards = from.to_array() > to.to_array();
        found.sort_by(|a, b| a.1.total_cmp(&b.1).then(if runs_backwards { b.0.cmp(&a.0) } else { a.0.cmp(&b.0) }));
        found
    }
}

impl Mesh {
    /// Replaces each point by its stand-in. Edges of no length go, with their tags; unused points stay.
    pub(crate) fn weld(&mut self, stand_ins: &[u32]) {
        let stand_in = |point: u32| stand_ins[point as usize];
        for face in &mut self.faces {
            face.renumber(stand_in);
            face.outer = without_dead_ends(&face.outer);
            face.holes.iter_mut().for_each(|hole| *hole = without_dead_ends(hole).into_vec());
            face.holes.retain(|hole| !hole.is_empty());
        }
        self.faces.retain(|face| !face.outer.is_empty());
        let mut seen = FxHashSet::default();
        self.lines.iter_mut().for_each(|line| *line = line.map(stand_in));
        self.lines.retain(|&line| line[0] != line[1] && seen.insert(Mesh::edge_key(line)));
        for (edge, tags) in std::mem::take(&mut self.edge_tags) {
            self.tag_edge(edge.map(stand_in), &tags);
        }
        for (vertex, tags) in std::mem::take(&mut self.vertex_tags) {
            self.tag_vertex(stand_in(vertex), &tags);
        }
        if self.kind == MeshKind::Vertices {
            let kept: Vec<u32> = (0..self.points.len() as u32).filter(|&point| stand_in(point) == point).collect();
            *self = self.part_with_vertices(&kept);
        }
    }

    /// Puts points into the edges of its faces and into its lines. The stretches keep the tags of their edge.
    pub(crate) fn subdivide_edges(&mut self, mut between: impl FnMut(&Mesh, [u32; 2]) -> Vec<u32>) {
        let (mut faces, lines) = (std::mem::take(&mut self.faces), std::mem::take(&mut self.lines));
        let mut stops = |mesh: &mut Mesh, edge: [u32; 2]| {
            let stops = between(mesh, edge);
            if !stops.is_empty() {
                let tags = mesh.tags_of_edge(edge);
                stretches(edge, &stops).for_each(|stretch| mesh.tag_edge(stretch, &tags));
            }
            stops
        };
        faces.iter_mut().for_each(|face| face.subdivide(|edge| stops(self, edge)));
        for line in lines {
            let stops = stops(self, line);
            self.lines.extend(stretches(line, &stops));
        }
        self.faces = faces;
    }
}

fn stretches([from, to]: [u32; 2], stops: &[u32]) -> impl Iterator<Item = [u32; 2]> {
    let stops = stops.iter().copied();
    [from].into_iter().chain(stops.clone()).zip(stops.chain([to])).map(|(start, end)| [start, end])
}

/// A ring without repeated points and paths that only lead back. Empty if it encloses nothing.
fn without_dead_ends(ring: &[u32]) -> SmallVec<[u32; 4]> {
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
