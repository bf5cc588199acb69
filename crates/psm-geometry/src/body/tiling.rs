//! A surface decomposed into convex polygons, with an index over them.

use glam::{DVec3, dvec3};

use super::patchwork::Patchwork;
use super::tile::Tile;
use crate::memory::Algorithm;
use crate::plane::Plane;
use crate::spatial::BoxIndex;
use crate::{Bounds, Face, Mesh, MeshKind, tolerance};

/// The triangles of a face with many holes reach right across it, and an index could not tell them apart.
const MOST_CORNERS_UNDIVIDED: usize = 256;

pub(crate) struct Tiling {
    pub tiles: Vec<Tile>,
    pub index: BoxIndex,
}

impl Tiling {
    pub fn new(mesh: &Mesh, normals: &[DVec3]) -> Tiling {
        let _room = Algorithm::Tiling.reserve(mesh.facet_count());
        let mut tiles = Vec::with_capacity(mesh.faces.len());
        let tolerance = tolerance(mesh.bounds().size().max_element());
        for (at, (face, &normal)) in mesh.faces.iter().zip(normals).enumerate() {
            if face.rings().map(<[u32]>::len).sum::<usize>() > MOST_CORNERS_UNDIVIDED && normal != DVec3::ZERO {
                let alone = Patchwork::of_mesh(&mesh.part_with_faces(MeshKind::Sheet, vec![face.clone()]));
                for part in divided(alone, tolerance) {
                    part.faces.iter().for_each(|piece| add_tiles(&part, piece, normal, at, &mut tiles));
                }
            } else {
                add_tiles(mesh, face, normal, at, &mut tiles);
            }
        }
        // Rounding can turn a tile of no width inside out.
        let noise = tolerance / 100.0;
        tiles.retain(|tile| !tile.is_sliver(noise));
        tiles.extend(mesh.lines.iter().map(|line| Tile::wire(&line.map(|end| mesh.point(end)))));
        if mesh.kind == MeshKind::Vertices {
            tiles.extend(mesh.points.iter().map(|&point| Tile::wire(&[point])));
        }
        Tiling { index: BoxIndex::new(tiles.iter().map(|tile| tile.bounds().grown(noise))), tiles }
    }

    /// Whether a point that is not on this closed surface is inside it.
    pub fn surrounds(&self, point: DVec3) -> bool {
        // No designer's edge lines up with this.
        const WAY: DVec3 = dvec3(0.318_574_202_9, 0.871_902_337_1, 0.371_884_651_3);
        let passages = self.index.along_ray(point, WAY).map(|at| &self.tiles[at]).map(|tile| {
            let pace = tile.normal.dot(WAY);
            let travel = -tile.plane().height(point) / pace;
            if travel > 0.0 && tile.covers(point + WAY * travel) { pace.signum() as i32 } else { 0 }
        });
        passages.sum::<i32>() > 0
    }
}

fn add_tiles(mesh: &Mesh, face: &Face, normal: DVec3, number: usize, tiles: &mut Vec<Tile>) {
    let tile = |ring: &[u32]| Tile { corners: ring.iter().map(|&at| mesh.point(at)).collect(), normal, face: number };
    if is_small_and_convex(mesh, face, normal) {
        tiles.push(tile(&face.outer));
    } else if normal != DVec3::ZERO {
        tiles.extend(mesh.triangulate(face).iter().map(|corners| tile(corners)));
    }
}

/// A face, halved for as long as that leaves fewer corners in each part.
fn divided(face: Patchwork, tolerance: f64) -> Vec<Mesh> {
    let (mut pending, mut parts) = (vec![face], Vec::new());
    while let Some(part) = pending.pop() {
        let (bounds, count) = (Bounds::of_points(part.points.iter().copied()), part.points.len());
        let axis = bounds.size().max_position();
        // Near the mean of the corners, where no designer's corner lies.
        let middle = part.points.iter().sum::<DVec3>() / count as f64;
        let plane = Plane::through(middle.lerp(bounds.max, 0.013_716_2), DVec3::AXES[axis]);
        let halves = (count > MOST_CORNERS_UNDIVIDED / 4)
            .then(|| [plane, plane.reversed()].map(|side| part.behind(&side, tolerance)));
        match halves.filter(|halves| halves.iter().all(|half| half.points.len() < count - count / 16)) {
            Some(halves) => pending.extend(halves),
            None => parts.push(part.into_mesh(MeshKind::Sheet)),
        }
    }
    parts
}

fn is_small_and_convex(mesh: &Mesh, face: &Face, normal: DVec3) -> bool {
    const MOST_CORNERS: usize = 128;
    let turns_left = |ring: [u32; 3]| {
        let [before, corner, after] = ring.map(|at| mesh.point(at));
        let (arriving, leaving) = (corner - before, after - corner);
        arriving.cross(leaving).dot(normal) > 1e-9 * (arriving.length_squared() + leaving.length_squared())
    };
    face.holes.is_empty() && face.outer.len() <= MOST_CORNERS && crate::planar::corners(&face.outer).all(turns_left)
}
