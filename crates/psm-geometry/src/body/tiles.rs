//! A surface as convex polygons that can be found by place.

use glam::{DVec3, dvec3};
use smallvec::SmallVec;

use super::{BoxIndex, Patchwork, Plane};
use crate::{Bounds, Face, Frame, Mesh, MeshKind, tolerance};

/// The triangles of a face with many holes reach right across it, and an index could not tell them apart.
const MOST_CORNERS_UNDIVIDED: usize = 256;

/// A convex polygon; with no normal, a line or a point.
#[derive(Clone)]
pub(crate) struct Tile {
    pub corners: SmallVec<[DVec3; 4]>,
    pub normal: DVec3,
    /// The face it is part of.
    pub face: usize,
}

impl Tile {
    pub fn wire(corners: &[DVec3]) -> Tile {
        Tile { corners: corners.into(), normal: DVec3::ZERO, face: 0 }
    }

    pub fn is_wire(&self) -> bool {
        self.normal == DVec3::ZERO
    }

    pub fn sides(&self) -> impl Iterator<Item = [DVec3; 2]> {
        let corners = &self.corners[..];
        corners.iter().enumerate().map(|(at, &corner)| [corner, *corners.get(at + 1).unwrap_or(&corners[0])])
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of_points(self.corners.iter().copied())
    }

    pub fn centre(&self) -> DVec3 {
        self.corners.iter().sum::<DVec3>() / self.corners.len() as f64
    }

    pub fn plane(&self) -> Plane {
        Plane::through(self.corners[0], self.normal)
    }

    /// The planes that stand on its sides and face outward.
    pub fn fences(&self) -> impl Iterator<Item = Plane> {
        self.sides()
            .filter_map(|[from, to]| Some(Plane::through(from, (to - from).cross(self.normal).try_normalize()?)))
    }

    /// Whether all of `other` lies more than `margin` in front of one of its fences.
    pub fn fences_off(&self, other: &Tile, margin: f64) -> bool {
        // Squares that keep their sign compare as the distances do, and need no root.
        let square = |number: f64| number * number.abs();
        self.sides().any(|[from, to]| {
            let outward = (to - from).cross(self.normal);
            let least = square(margin) * outward.length_squared();
            other.corners.iter().all(|&corner| square(outward.dot(corner - from)) > least)
        })
    }

    /// Whether a point lies straight above or below it.
    pub fn covers(&self, point: DVec3) -> bool {
        !self.is_wire() && self.sides().all(|[from, to]| (to - from).cross(point - from).dot(self.normal) >= 0.0)
    }

    /// Whether a polygon has next to no width, or a line next to no length.
    pub fn is_sliver(&self, tolerance: f64) -> bool {
        let perimeter: f64 = self.sides().map(|[from, to]| from.distance(to)).sum();
        if self.is_wire() {
            return self.corners.len() > 1 && perimeter <= 4.0 * tolerance;
        }
        let spans = self.sides().map(|[from, to]| (from - self.corners[0]).cross(to - self.corners[0]));
        spans.sum::<DVec3>().dot(self.normal) <= tolerance * perimeter / 2.0
    }

    pub fn out_of(&self, frame: &Frame) -> Tile {
        let mut corners: SmallVec<_> = self.corners.iter().map(|&corner| frame.to_world(corner)).collect();
        if frame.is_mirrored() {
            corners.reverse();
        }
        Tile { corners, normal: frame.axes * self.normal, face: self.face }
    }

    /// The lowest and highest of its corners.
    pub fn heights(&self, plane: &Plane) -> (f64, f64) {
        let heights = self.corners.iter().map(|&corner| plane.height(corner));
        heights.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), height| (low.min(height), high.max(height)))
    }

    /// The parts behind and in front of a plane. What lies in the plane is behind it.
    pub fn split(self, plane: &Plane, tolerance: f64) -> [Option<Tile>; 2] {
        match self.heights(plane) {
            (_, high) if high <= tolerance => return [Some(self), None],
            (low, _) if low >= -tolerance => return [None, Some(self)],
            _ => {}
        }
        [1.0, -1.0].map(|sign| {
            let mut corners = SmallVec::new();
            for [from, to] in self.sides() {
                let (start, end) = (plane.height(from), plane.height(to));
                corners.extend((start * sign <= tolerance).then_some(from));
                if start.min(end) < -tolerance && start.max(end) > tolerance {
                    corners.push(from + (to - from) * (start / (start - end)));
                }
            }
            Some(Tile { corners, ..self })
        })
    }
}

pub(crate) struct Tiling {
    pub tiles: Vec<Tile>,
    pub index: BoxIndex,
}

impl Tiling {
    pub fn new(mesh: &Mesh, normals: &[DVec3]) -> Tiling {
        let _room = crate::memory::Work::Tiling.reserve(mesh.facet_count());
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
