//! A surface decomposed into convex polygons, with an index over them.

use glam::{DVec3, dvec3};

use super::patches::PatchSet;
use super::polygon::ConvexPolygon;
use crate::memory::Algorithm;
use crate::plane::Plane;
use crate::spatial::AabbTree;
use crate::{Bounds, Face, Mesh, MeshKind, tolerance};

/// The triangles of a face with many holes reach right across it, and an index could not tell them apart.
const MAX_CORNERS_UNDIVIDED: usize = 256;

/// Numbers in `index` refer to `polygons`.
pub(crate) struct Decomposition {
    pub polygons: Vec<ConvexPolygon>,
    pub index: AabbTree,
}

impl Decomposition {
    pub fn new(mesh: &Mesh, normals: &[DVec3]) -> Decomposition {
        let _room = Algorithm::Decomposition.reserve(mesh.facet_count());
        let mut polygons = Vec::with_capacity(mesh.faces.len());
        let tolerance = tolerance(mesh.bounds().size().max_element());
        for (at, (face, &normal)) in mesh.faces.iter().zip(normals).enumerate() {
            if face.rings().map(<[u32]>::len).sum::<usize>() > MAX_CORNERS_UNDIVIDED && normal != DVec3::ZERO {
                let alone = PatchSet::of_mesh(&mesh.part_with_faces(MeshKind::Sheet, vec![face.clone()]));
                for part in subdivided(alone, tolerance) {
                    part.faces.iter().for_each(|piece| add_polygons(&part, piece, normal, at, &mut polygons));
                }
            } else {
                add_polygons(mesh, face, normal, at, &mut polygons);
            }
        }
        // Rounding can turn a polygon of no width inside out.
        let noise = tolerance / 100.0;
        polygons.retain(|polygon| !polygon.is_sliver(noise));
        polygons.extend(mesh.lines.iter().map(|line| ConvexPolygon::wire(&line.map(|end| mesh.point(end)))));
        if mesh.kind == MeshKind::Vertices {
            polygons.extend(mesh.points.iter().map(|&point| ConvexPolygon::wire(&[point])));
        }
        Decomposition { index: AabbTree::new(polygons.iter().map(|polygon| polygon.bounds().grown(noise))), polygons }
    }

    /// By the winding number along a ray. The surface must be closed, and the point not on it.
    pub fn contains_point(&self, point: DVec3) -> bool {
        // An arbitrary direction, so that the ray is unlikely to graze an edge.
        const RAY: DVec3 = dvec3(0.318_574_202_9, 0.871_902_337_1, 0.371_884_651_3);
        let crossings = self.index.along_ray(point, RAY).map(|at| &self.polygons[at]).map(|polygon| {
            let cosine = polygon.normal.dot(RAY);
            let distance = -polygon.plane().signed_distance(point) / cosine;
            if distance > 0.0 && polygon.covers(point + RAY * distance) { cosine.signum() as i32 } else { 0 }
        });
        crossings.sum::<i32>() > 0
    }
}

fn add_polygons(mesh: &Mesh, face: &Face, normal: DVec3, number: usize, polygons: &mut Vec<ConvexPolygon>) {
    let polygon =
        |ring: &[u32]| ConvexPolygon { corners: ring.iter().map(|&at| mesh.point(at)).collect(), normal, face: number };
    if is_small_and_convex(mesh, face, normal) {
        polygons.push(polygon(&face.outer));
    } else if normal != DVec3::ZERO {
        polygons.extend(mesh.triangulate(face).iter().map(|corners| polygon(corners)));
    }
}

/// A face, halved for as long as that leaves fewer corners in each part.
fn subdivided(face: PatchSet, tolerance: f64) -> Vec<Mesh> {
    let (mut pending, mut parts) = (vec![face], Vec::new());
    while let Some(part) = pending.pop() {
        let (bounds, count) = (Bounds::of_points(part.points.iter().copied()), part.points.len());
        let axis = bounds.size().max_position();
        // Near the mean of the corners, but moved by an odd amount so that the plane is unlikely to hit one.
        let middle = part.points.iter().sum::<DVec3>() / count as f64;
        let plane = Plane::through(middle.lerp(bounds.max, 0.013_716_2), DVec3::AXES[axis]);
        let halves = (count > MAX_CORNERS_UNDIVIDED / 4)
            .then(|| [plane, plane.reversed()].map(|side| part.behind(&side, tolerance)));
        match halves.filter(|halves| halves.iter().all(|half| half.points.len() < count - count / 16)) {
            Some(halves) => pending.extend(halves),
            None => parts.push(part.into_mesh(MeshKind::Sheet)),
        }
    }
    parts
}

fn is_small_and_convex(mesh: &Mesh, face: &Face, normal: DVec3) -> bool {
    const MAX_CORNERS: usize = 128;
    let turns_left = |ring: [u32; 3]| {
        let [before, corner, after] = ring.map(|at| mesh.point(at));
        let (arriving, leaving) = (corner - before, after - corner);
        arriving.cross(leaving).dot(normal) > 1e-9 * (arriving.length_squared() + leaving.length_squared())
    };
    face.holes.is_empty() && face.outer.len() <= MAX_CORNERS && crate::planar::corners(&face.outer).all(turns_left)
}
