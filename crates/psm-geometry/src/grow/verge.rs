//! Moving the gables of a roof in or out, so that its verges overhang by another amount than its eaves.

use glam::DVec3;
use smallvec::SmallVec;

use super::united;
use crate::{Error, Face, Frame, Mesh, MeshKind, Result, Shape};

/// A gable stops where an edge is down to this part of its length, as on a bay that is shallower than the move.
const LEAST_LEFT: f64 = 0.01;
/// A corner may slide this many times as far as its gable is asked to move.
const MITRE_LIMIT: f64 = 5.0;

/// `roof` is given in `frame`, and `up` is its way up there. Where a verge runs into the roof, the two are united.
pub(super) fn with_gables_moved(frame: Frame, roof: Mesh, up: DVec3, outward: f64, tolerance: f64) -> Result<Shape> {
    let mut neighbours = vec![SmallVec::<[u32; 3]>::new(); roof.points.len()];
    roof.faces.iter().flat_map(Face::edges).for_each(|[from, to]| neighbours[from as usize].push(to));
    let gables = roof.faces.iter().filter_map(|face| {
        let corners: [u32; 3] = face.outer[..].try_into().ok()?;
        let is_upright = roof.area_vector(face).dot(up).abs() <= tolerance * roof.perimeter(face);
        let [a, b, c] = corners.map(|corner| match neighbours[corner as usize][..] {
            ref all @ [_, _, _] => all.iter().copied().find(|other| !corners.contains(other)),
            _ => None,
        });
        let (rails, normal) = ([a?, b?, c?], roof.normal(face));
        // A triangle that the roof goes on past is a step in it, not an end.
        let is_end = rails.iter().all(|&rail| normal.dot(roof.point(corners[0]) - roof.point(rail)) > tolerance);
        (is_upright && is_end).then_some(Gable { corners, rails, shift: normal * outward })
    });
    let gables: Vec<Gable> = gables.collect();
    let mut moved = roof.clone();
    gables.iter().for_each(|gable| gable.slide(&mut moved.points));
    if moved.self_intersection(tolerance).is_none() {
        return Ok(Shape::from_mesh(frame, moved));
    }
    if outward < 0.0 {
        return Err(Error::new("a gable of this roof cannot stand that far behind its eaves")
            .with_hint("give a verge that is nearer to the overhang"));
    }
    let extension = |gable: &Gable| {
        let points = [&roof, &moved].iter().flat_map(|mesh| gable.corners.map(|corner| mesh.point(corner))).collect();
        let rings: [&[u32]; 5] = [&[2, 1, 0], &[3, 4, 5], &[0, 1, 4, 3], &[1, 2, 5, 4], &[2, 0, 3, 5]];
        Mesh::new(MeshKind::Solid, points, rings.map(|ring| Face::new(ring.iter().copied())).to_vec())
    };
    let extensions: Vec<_> = gables.iter().map(extension).filter(|part| part.volume() > tolerance).collect();
    united(frame, [roof].into_iter().chain(extensions).map(|part| Shape::from_mesh(Frame::WORLD, part)).collect())
}

struct Gable {
    corners: [u32; 3],
    /// The far end of the eave or ridge along which each corner slides, so that the slopes stay in their planes.
    rails: [u32; 3],
    shift: DVec3,
}

impl Gable {
    fn slide(&self, points: &mut [DVec3]) {
        let places = self.corners.map(|corner| points[corner as usize]);
        let rails = [0, 1, 2].map(|at| places[at] - points[self.rails[at] as usize]);
        let steps = rails.map(|rail| rail * (self.shift.length_squared() / rail.dot(self.shift)));
        let mut fraction: f64 = 1.0;
        for (at, next) in [(0, 1), (1, 2), (2, 0)] {
            fraction = fraction.min(MITRE_LIMIT * self.shift.length() / steps[at].length());
            for (edge, change) in [(rails[at], steps[at]), (places[next] - places[at], steps[next] - steps[at])] {
                let shrinkage = -change.dot(edge) / edge.length_squared();
                if shrinkage > 0.0 {
                    fraction = fraction.min((1.0 - LEAST_LEFT) / shrinkage);
                }
            }
        }
        (0..3).for_each(|at| points[self.corners[at] as usize] += steps[at] * fraction);
    }
}
