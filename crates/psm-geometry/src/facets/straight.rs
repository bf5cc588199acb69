//! Meshes of the forms that have only flat faces.

use glam::{DVec3, dvec3};
use rustc_hash::FxHashSet;

use crate::{Direction, Face, Mesh, MeshKind, Prism};

/// Front, right, back, left, top and bottom, over the corners of [`ramp_corners`].
const SIX_SIDES: [[u32; 4]; 6] = [[4, 5, 7, 6], [5, 1, 3, 7], [1, 0, 2, 3], [0, 4, 6, 2], [6, 7, 3, 2], [0, 1, 5, 4]];

/// Bit 0 of a corner's index stands for right, bit 1 for top and bit 2 for front.
pub(crate) fn ramp_corners(size: DVec3, flat: f64) -> [DVec3; 8] {
    std::array::from_fn(|corner| {
        let depth = if corner & 2 == 0 { size.z } else { flat };
        let bit = |place: usize| (corner >> place & 1) as f64;
        dvec3(bit(0) * size.x, bit(1) * size.y, bit(2) * depth) - size / 2.0
    })
}

pub(crate) fn tetrahedron_corners(size: DVec3) -> [DVec3; 4] {
    [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z].map(|corner| (corner - 0.5) * size)
}

pub(super) fn cuboid(size: DVec3) -> Mesh {
    ramp(size, size.z)
}

pub(super) fn ramp(size: DVec3, flat: f64) -> Mesh {
    let corners = ramp_corners(size, flat);
    if flat > 0.0 {
        return Mesh::new(MeshKind::Solid, corners.to_vec(), SIX_SIDES.map(Face::new).to_vec());
    }
    let sides: [&[u32]; 5] = [&[4, 5, 3, 2], &[5, 1, 3], &[1, 0, 2, 3], &[0, 4, 2], &[0, 1, 5, 4]];
    Mesh::new(MeshKind::Solid, corners[..6].to_vec(), sides.map(|side| Face::new(side.iter().copied())).to_vec())
}

pub(super) fn tetrahedron(size: DVec3) -> Mesh {
    let sides = [[3, 1, 2], [1, 0, 2], [0, 3, 2], [0, 1, 3]];
    Mesh::new(MeshKind::Solid, tetrahedron_corners(size).to_vec(), sides.map(Face::new).to_vec())
}

/// Starts at the bottom left, seen from outside; a level one at the front left.
pub(super) fn rect(size: DVec3, normal: Direction) -> Mesh {
    let across = if normal.unit().y == 0.0 { DVec3::Y.cross(normal.unit()) } else { DVec3::X };
    let up = normal.unit().cross(across);
    let corners = [-across - up, across - up, across + up, up - across].map(|corner| corner * size / 2.0);
    Mesh::new(MeshKind::Sheet, corners.to_vec(), vec![Face::new(0..4)])
}

impl Prism {
    /// The edges of the base that no two faces share, each with its face.
    pub(crate) fn rim(&self) -> impl Iterator<Item = (&Face, [u32; 2])> {
        let faces = &self.base.faces;
        let shareable = if faces.len() > 1 { &faces[..] } else { &[] };
        let edges: FxHashSet<[u32; 2]> = shareable.iter().flat_map(Face::edges).collect();
        let all = faces.iter().flat_map(|face| face.edges().map(move |edge| (face, edge)));
        all.filter(move |&(_, [from, to])| !edges.contains(&[to, from]))
    }

    /// The sides in the order of their edges, then the far end, then the base.
    pub(crate) fn mesh(&self) -> Mesh {
        let (base, count) = (&self.base, self.base.points.len() as u32);
        let far_points = base.points.iter().map(|&point| point + self.extrusion);
        let sides = self.rim().map(|(face, [from, to])| Face {
            tags: face.tags.union(&base.tags_of_edge([from, to])),
            ..Face::new([from, to, to + count, from + count])
        });
        let far_faces = base.faces.iter().cloned().map(|mut face| {
            face.renumber(|index| index + count);
            face
        });
        let near_faces = base.faces.iter().cloned().map(|mut face| {
            face.reverse();
            face
        });
        let points = base.points.iter().copied().chain(far_points).collect();
        let mut mesh = Mesh::new(MeshKind::Solid, points, sides.chain(far_faces).chain(near_faces).collect());
        mesh.vertex_tags = base.vertex_tags.clone();
        mesh
    }
}
