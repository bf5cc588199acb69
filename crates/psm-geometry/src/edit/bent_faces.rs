//! Triangulating the faces that an edit has made non-planar, so that the result stays valid.

use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;

use super::join::Joined;
use crate::plane::PlaneBasis;
use crate::{Face, Frame, Mesh, MeshKind, Result};

/// A direction that no face is likely to be symmetrical about.
const SLANT: DVec3 = DVec3::new(0.48, 0.6, 0.64);

/// How a bent face is divided into triangles.
#[derive(Clone, Copy, PartialEq)]
enum Diagonals {
    AsAtRest,
    /// With ties settled alike in parallel faces. The two sides of a plate cross if their diagonals differ.
    Parallel,
    /// As suits the face after the move. The long diagonals of a twisted solid cross in its middle.
    Shortest,
}

impl Joined {
    /// The finished mesh: every face flat, and no point unused. `frame` is the one that its points are given in.
    pub fn finished(mut self, frame: &Frame) -> Result<Mesh> {
        let faces = std::mem::take(&mut self.mesh.faces);
        if let Err(error) = self.try_faces(&faces, Diagonals::AsAtRest, frame) {
            let has_bent = self.mesh.kind == MeshKind::Solid && self.mesh.faces.len() > faces.len();
            let mut others = [Diagonals::Parallel, Diagonals::Shortest].into_iter();
            if !(has_bent && others.any(|diagonals| self.try_faces(&faces, diagonals, frame).is_ok())) {
                return Err(error);
            }
        }
        Ok(self.mesh.compacted())
    }

    /// Gives the mesh these faces, and checks it.
    fn try_faces(&mut self, faces: &[Face], diagonals: Diagonals, frame: &Frame) -> Result<()> {
        self.mesh.faces.clear();
        let mut is_folded = false;
        for face in faces {
            let has_moved = self.has_moved(face);
            if has_moved && !self.mesh.is_flat(face, self.tolerance) {
                self.mesh.add_in_triangles(face, self.triangles_of_bent(face, diagonals));
            } else {
                is_folded |= has_moved && self.is_folded(face);
                self.mesh.faces.push(face.clone());
            }
        }
        match self.mesh.kind {
            MeshKind::Solid => self.check_solid(is_folded, frame),
            _ => self.check_sheet(is_folded),
        }
    }

    /// Whether a flat face covers some area twice.
    fn is_folded(&self, face: &Face) -> bool {
        let covered: f64 = self.mesh.triangulate(face).into_iter().map(|corners| self.facing(corners).length()).sum();
        covered > self.mesh.area_vector(face).length() * (1.0 + 1e-9) + self.tolerance * self.mesh.perimeter(face)
    }

    fn facing(&self, corners: [u32; 3]) -> DVec3 {
        self.mesh.area_vector(&Face::new(corners))
    }

    /// The division at rest is kept only if it turns no triangle over.
    fn triangles_of_bent(&self, face: &Face, diagonals: Diagonals) -> Vec<[u32; 3]> {
        let slant = if diagonals == Diagonals::Parallel { SLANT } else { DVec3::ZERO };
        let stretched = |place: DVec3| place + slant * slant.dot(place);
        let normal = self.mesh.area_vector(face);
        (diagonals != Diagonals::Shortest)
            .then(|| delaunay_triangles(face, |point| stretched(self.rest(point))))
            .filter(|at_rest| at_rest.iter().all(|&corners| self.facing(corners).dot(normal) >= 0.0))
            .unwrap_or_else(|| delaunay_triangles(face, |point| stretched(self.mesh.point(point))))
    }
}

impl Mesh {
    pub(super) fn triangulate_bent_faces(&mut self, tolerance: f64) {
        for face in std::mem::take(&mut self.faces) {
            if self.is_flat(&face, tolerance) {
                self.faces.push(face);
            } else {
                self.add_in_triangles(&face, delaunay_triangles(&face, |point| self.point(point)));
            }
        }
    }

    fn add_in_triangles(&mut self, face: &Face, triangles: Vec<[u32; 3]>) {
        self.faces.extend(triangles.into_iter().map(|corners| Face { tags: face.tags.clone(), ..Face::new(corners) }));
    }

    fn is_flat(&self, face: &Face, tolerance: f64) -> bool {
        // The area vector would be no guide to the plane of a face that crosses itself.
        let offsets = || face.corners().map(|point| self.point(point) - self.point(face.outer[0]));
        let longer = |a: DVec3, b: DVec3| if b.length_squared() > a.length_squared() { b } else { a };
        let longest = offsets().fold(DVec3::ZERO, longer);
        let normal = offsets().map(|offset| offset.cross(longest)).fold(DVec3::ZERO, longer).normalize_or_zero();
        offsets().all(|offset| offset.dot(normal).abs() <= tolerance)
    }
}

/// The Delaunay triangles of a face, which has no needles along its edges to stand up as fins when it bends.
fn delaunay_triangles(face: &Face, place: impl Fn(u32) -> DVec3) -> Vec<[u32; 3]> {
    let basis = PlaneBasis::new(place(face.outer[0]), face.area_vector(&place));
    let flat = |point: u32| basis.project(place(point));
    let mut triangles = face.triangulate(&place);
    let turns = |[a, b, c]: [u32; 3]| [[a, b, c], [b, c, a], [c, a, b]];
    // For each directed edge, its triangle and the corner across from it.
    let mut across = FxHashMap::default();
    for (at, &corners) in triangles.iter().enumerate() {
        across.extend(turns(corners).map(|[from, to, apex]| ([from, to], (at, apex))));
    }
    if across.len() < 3 * triangles.len() {
        return triangles;
    }
    let mut pending: Vec<_> = triangles.iter().flat_map(|&corners| turns(corners)).map(|[a, b, _]| [a, b]).collect();
    // Rounding, or a face that crosses itself, could keep edges flipping for ever.
    let mut flips_left = triangles.len() * triangles.len();
    while let Some([a, b]) = pending.pop().filter(|_| flips_left > 0) {
        let (Some(&(left, c)), Some(&(right, d))) = (across.get(&[a, b]), across.get(&[b, a])) else { continue };
        if c == d || across.contains_key(&[c, d]) || !should_flip([a, b, c, d].map(flat)) {
            continue;
        }
        across.remove(&[a, b]);
        across.remove(&[b, a]);
        for (at, corners) in [(left, [a, d, c]), (right, [b, c, d])] {
            triangles[at] = corners;
            across.extend(turns(corners).map(|[from, to, apex]| ([from, to], (at, apex))));
        }
        pending.extend([[a, d], [d, b], [b, c], [c, a]]);
        flips_left -= 1;
    }
    triangles
}

/// Whether the angles at `c` and `d`, on either side of the edge from `a` to `b`, exceed half a turn together.
fn should_flip([a, b, c, d]: [DVec2; 4]) -> bool {
    let angle = |one: DVec2, other: DVec2| libm::atan2(one.perp_dot(other).abs(), one.dot(other));
    angle(a - c, b - c) + angle(a - d, b - d) > std::f64::consts::PI + 1e-9
}
