//! One plane through one mesh.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use crate::memory::Algorithm;
use crate::mesh::{boundary_edges, closing_edges};
use crate::{Axis, Face, Mesh, MeshKind, Tags};

const HALVES: [Ordering; 2] = [Ordering::Less, Ordering::Greater];

/// The parts below and above a coordinate. Those of a solid are closed by caps.
pub(crate) fn halve(mesh: Mesh, axis: Axis, at: f64, tolerance: f64) -> [Mesh; 2] {
    let _room = Algorithm::Halving.reserve(mesh.facet_count());
    let side = |height: f64| if (height - at).abs() <= tolerance { Ordering::Equal } else { height.total_cmp(&at) };
    let sides: Vec<Ordering> = mesh.points.iter().map(|point| side(point[axis.index()])).collect();
    if !sides.contains(&Ordering::Less) {
        return [Mesh::default(), mesh];
    }
    if !sides.contains(&Ordering::Greater) {
        return [mesh, Mesh::default()];
    }
    let grazes = sides.contains(&Ordering::Equal);
    let mut cut = Cut { mesh, axis, at, sides, crossings: FxHashMap::default() };
    match cut.mesh.kind {
        MeshKind::Vertices => cut.halves_of_vertices(),
        MeshKind::Edges => cut.halves_of_lines(),
        _ if grazes && cut.mesh.origins.is_empty() => cut.halves_of_faces().map(|half| cut.tidied(half, tolerance)),
        _ => cut.halves_of_faces(),
    }
}

struct Cut {
    mesh: Mesh,
    axis: Axis,
    at: f64,
    /// Of each point.
    sides: Vec<Ordering>,
    /// The point made on each edge that crosses the plane.
    crossings: FxHashMap<[u32; 2], u32>,
}

impl Cut {
    fn side(&self, point: u32) -> Ordering {
        self.sides[point as usize]
    }

    fn crossing(&mut self, edge: [u32; 2]) -> Option<u32> {
        let key @ [from, to] = Mesh::edge_key(edge);
        if self.side(from).is_eq() || self.side(from) != self.side(to).reverse() {
            return None;
        }
        Some(*self.crossings.entry(key).or_insert_with(|| {
            let [start, end] = key.map(|point| self.mesh.point(point)[self.axis.index()]);
            let point = self.mesh.add_blend(from, &[(to, (self.at - start) / (end - start))]);
            self.mesh.points[point as usize][self.axis.index()] = self.at;
            self.sides.push(Ordering::Equal);
            let tags = self.mesh.tags_of_edge(key);
            key.into_iter().for_each(|end| self.mesh.tag_edge([end, point], &tags));
            point
        }))
    }

    fn halves_of_vertices(&self) -> [Mesh; 2] {
        let (low, high): (Vec<_>, Vec<_>) = (0..self.sides.len() as u32).partition(|&point| self.side(point).is_lt());
        [low, high].map(|vertices| self.mesh.part_with_vertices(&vertices))
    }

    fn halves_of_lines(&mut self) -> [Mesh; 2] {
        let mut lines = Vec::new();
        for line @ [from, to] in std::mem::take(&mut self.mesh.lines) {
            match self.crossing(line) {
                Some(middle) => lines.extend([[from, middle], [middle, to]]),
                None => lines.push(line),
            }
        }
        let (low, high) = lines.into_iter().partition(|line| line.iter().any(|&end| self.side(end).is_lt()));
        [low, high].map(|lines| self.mesh.part_with_lines(lines))
    }

    fn halves_of_faces(&mut self) -> [Mesh; 2] {
        let mut halves = [Vec::new(), Vec::new()];
        for face in std::mem::take(&mut self.mesh.faces) {
            match HALVES.map(|half| face.corners().any(|point| self.side(point) == half)) {
                [true, true] => self.divide_face(face, &mut halves),
                // A face in the plane belongs to the material behind it.
                [false, false] => halves[usize::from(self.mesh.area_vector(&face)[self.axis.index()] < 0.0)].push(face),
                [_, above] => halves[usize::from(above)].push(face),
            }
        }
        if self.mesh.kind == MeshKind::Solid {
            for (faces, outward) in halves.iter_mut().zip([self.axis.unit(), -self.axis.unit()]) {
                let in_plane = |edge: &[u32; 2]| edge.iter().all(|&end| self.side(end).is_eq());
                let rim = boundary_edges(faces.iter().flat_map(Face::edges).filter(in_plane).map(|[a, b]| [b, a]));
                faces.extend(self.mesh.faces_within(rim, outward, &Tags::NONE));
            }
        }
        halves.map(|faces| self.mesh.part_with_faces(self.mesh.kind, faces))
    }

    fn divide_face(&mut self, mut face: Face, halves: &mut [Vec<Face>; 2]) {
        face.subdivide(|edge| self.crossing(edge));
        let mut stops: Vec<u32> = face.corners().filter(|&point| self.side(point).is_eq()).collect();
        if stops.len() == 2 && face.holes.is_empty() {
            for (faces, half) in halves.iter_mut().zip(HALVES) {
                let ring = face.corners().filter(|&point| self.side(point) != half.reverse());
                faces.push(Face { tags: face.tags.clone(), ..Face::new(ring) });
            }
            return;
        }
        let normal = self.mesh.area_vector(&face);
        let along = |point: u32| self.mesh.point(point).dot(normal.cross(self.axis.unit()));
        stops.sort_by(|&a, &b| along(a).total_cmp(&along(b)).then(a.cmp(&b)));
        stops.dedup();
        for (faces, half) in halves.iter_mut().zip(HALVES) {
            let mut edges: Vec<_> =
                face.edges().filter(|edge| edge.iter().any(|&end| self.side(end) == half)).collect();
            edges.extend(closing_edges(&edges, &stops));
            faces.extend(self.mesh.faces_within(edges, normal, &face.tags));
        }
    }

    /// A plane through a step leaves a cap beside an old face, and corners that are corners no more.
    fn tidied(&self, mut half: Mesh, tolerance: f64) -> Mesh {
        let in_plane = |point: glam::DVec3| (point[self.axis.index()] - self.at).abs() <= tolerance;
        if half.kind == MeshKind::Solid {
            half.merge_coplanar_faces(tolerance, |mesh, face| face.corners().all(|point| in_plane(mesh.point(point))));
        }
        half.drop_collinear_vertices(tolerance, in_plane);
        half.compacted()
    }
}
