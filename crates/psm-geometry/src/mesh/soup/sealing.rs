//! Closing the gaps that a file has only through the way it was written.

use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::mesh::{Face, Mesh, MeshKind};
use crate::spatial::{PointGrid, PointTree};

/// How far rounding may have parted two copies of a corner, as fractions of the largest coordinate: in double
/// precision, in single precision, and in text with seven digits or six.
const ROUNDINGS: [f64; 4] = [1e-12, 3e-7, 2e-6, 2e-5];
/// How far text with six decimals may have parted them.
const SIX_DECIMALS: f64 = 2e-6;
/// A gap wider than this fraction of the mesh's size is meant.
const WIDEST_GAP: f64 = 1e-3;

impl Mesh {
    /// Takes away its open boundary by the gentlest means that does it. If none does, only equal points are welded.
    /// The faces must be triangles.
    pub(super) fn try_to_close(&mut self) -> bool {
        let mut boundary = self.boundary();
        if !boundary.is_empty() {
            self.weld_equal_points();
            boundary = self.boundary();
        }
        if boundary.is_empty() {
            if let Some(single) = self.single_sided() {
                *self = single;
            }
            return true;
        }
        let bounds = self.bounds();
        let largest = bounds.min.abs().max(bounds.max.abs()).max_element();
        let reaches = ROUNDINGS.into_iter().map(|fraction| fraction * largest).chain([SIX_DECIMALS]);
        let reaches = reaches.map(|reach| reach.min(WIDEST_GAP * bounds.size().max_element()));
        let repaired = reaches
            .clone()
            .find_map(|reach| self.with_near_points_welded(&boundary, reach).filter(Mesh::is_watertight));
        let repaired = repaired.or_else(|| self.without_repeated_faces().filter(Mesh::is_watertight));
        let repaired =
            repaired.or_else(|| reaches.into_iter().find_map(|reach| self.without_t_junctions(&boundary, reach)));
        repaired.map(|repaired| *self = repaired).is_some()
    }

    fn is_watertight(&self) -> bool {
        !self.faces.is_empty() && self.boundary().is_empty()
    }

    /// The edges that have an odd number of faces, whichever way those are wound, in order.
    fn boundary(&self) -> Vec<[u32; 2]> {
        let mut edges: Vec<_> = self.all_edges().map(Mesh::edge_key).collect();
        edges.sort_unstable();
        edges.chunk_by(|a, b| a == b).filter(|uses| uses.len() % 2 == 1).map(|uses| uses[0]).collect()
    }

    pub(super) fn weld_equal_points(&mut self) {
        let mut firsts = FxHashMap::default();
        let first_there =
            |(index, point): (u32, &DVec3)| *firsts.entry((*point + 0.0).to_array().map(f64::to_bits)).or_insert(index);
        self.weld(&(0..).zip(&self.points).map(first_there).collect::<Vec<_>>());
    }

    /// `None` if no two points of the boundary are within reach of each other.
    fn with_near_points_welded(&self, boundary: &[[u32; 2]], reach: f64) -> Option<Mesh> {
        let (mut kept, mut representatives) = (PointGrid::new(reach), Vec::from_iter(0..self.points.len() as u32));
        let points = ends(boundary);
        for &point in &points {
            let place = self.point(point);
            let distance = |&other: &u32| self.point(other).distance_squared(place);
            match kept.near(place).min_by(|a, b| distance(a).total_cmp(&distance(b))) {
                Some(nearest) => representatives[point as usize] = nearest,
                None => kept.insert(place, point),
            }
        }
        points.iter().any(|&point| representatives[point as usize] != point).then(|| {
            let mut welded = self.clone();
            welded.weld(&representatives);
            welded
        })
    }

    /// Sealed by giving each edge of the boundary the corners that lie on it, if that does it.
    fn without_t_junctions(&self, boundary: &[[u32; 2]], reach: f64) -> Option<Mesh> {
        // A surface with real holes seldom faces every way equally, so it is spared the search.
        let imbalance = self.faces.iter().map(|face| self.area_vector(face)).sum::<DVec3>().length();
        if imbalance > reach * boundary.iter().map(|&[from, to]| self.point(from).distance(self.point(to))).sum::<f64>()
        {
            return None;
        }
        let mut mesh = self.with_near_points_welded(boundary, reach).unwrap_or_else(|| self.clone());
        let boundary = mesh.boundary();
        let corners = PointTree::new(ends(&boundary).into_iter().map(|end| (end, mesh.point(end))), reach);
        mesh.subdivide_edges(|mesh, edge| match boundary.binary_search(&Mesh::edge_key(edge)) {
            Ok(_) => corners.between(edge.map(|end| mesh.point(end))).into_iter().map(|(corner, _)| corner).collect(),
            Err(_) => Vec::new(),
        });
        mesh.is_watertight().then(|| mesh.triangulated()).filter(Mesh::is_watertight)
    }

    /// A closed surface with each face once, if it has all of them twice, as when a file holds both their sides.
    pub(super) fn single_sided(&self) -> Option<Mesh> {
        let (first, others) = self.faces.split_first()?;
        let is_corner = |&point: &u32| first.outer.iter().any(|&corner| self.point(corner) == self.point(point));
        others.iter().find(|other| other.outer.iter().all(is_corner))?;
        let mut welded = self.clone();
        welded.weld_equal_points();
        let single = welded.without_repeated_faces()?;
        (2 * single.faces.len() <= self.faces.len() && single.is_watertight()).then_some(single)
    }

    /// `None` if no two faces have the same corners.
    fn without_repeated_faces(&self) -> Option<Mesh> {
        let mut seen = FxHashSet::default();
        let is_new = |face: &&Face| {
            let mut corners = face.outer.clone();
            corners.sort_unstable();
            seen.insert(corners)
        };
        let faces: Vec<_> = self.faces.iter().filter(is_new).cloned().collect();
        (faces.len() < self.faces.len()).then(|| self.part_with_faces(self.kind, faces))
    }

    pub(super) fn triangulated(self) -> Mesh {
        let has_area = |face: &&Face| match face.outer[..] {
            [a, b, c] => a != b && b != c && c != a,
            _ => self.area_vector(face) != DVec3::ZERO,
        };
        let faces = self.faces.iter().filter(has_area).flat_map(|face| self.triangulate(face)).map(Face::new).collect();
        Mesh::new(MeshKind::Solid, self.points, faces)
    }
}

fn ends(edges: &[[u32; 2]]) -> Vec<u32> {
    let mut ends = edges.as_flattened().to_vec();
    ends.sort_unstable();
    ends.dedup();
    ends
}
