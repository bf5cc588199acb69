//! What moving points does to faces: bent ones become triangles, and a solid must stay right side out.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;

use super::join::Joined;
use crate::mesh::PlaneView;
use crate::{Error, Face, Mesh, MeshKind, Result};

impl Joined {
    /// The finished mesh: every face flat, and no point unused.
    pub fn settled(mut self) -> Result<Mesh> {
        let mut is_folded = false;
        for face in std::mem::take(&mut self.mesh.faces) {
            let has_moved = self.has_moved(&face);
            if has_moved && !self.mesh.is_flat(&face, self.tolerance) {
                self.mesh.add_in_triangles(&face, self.triangles_of_bent(&face));
            } else {
                is_folded |= has_moved && self.is_folded(&face);
                self.mesh.faces.push(face);
            }
        }
        match self.mesh.kind {
            MeshKind::Solid => self.check_volumes(is_folded || self.has_inverted_pocket())?,
            _ if is_folded => {
                return Err(Error::new("this edit makes the outline of a face cross itself").with_hint(MOVE_LESS));
            }
            _ => {}
        }
        Ok(self.mesh.compacted())
    }

    fn rest(&self, point: u32) -> DVec3 {
        self.rests[point as usize]
    }

    fn has_moved(&self, face: &Face) -> bool {
        face.corners().any(|point| self.mesh.point(point) != self.rest(point))
    }

    /// Whether a moved face has gone through another, so that the space in front of it counts as negative volume.
    fn has_inverted_pocket(&self) -> bool {
        let moved: Vec<_> = self.mesh.faces.iter().filter(|face| self.has_moved(face)).collect();
        moved.iter().step_by(moved.len().div_ceil(MOST_PROBES).max(1)).any(|face| {
            let middle =
                face.outer.iter().map(|&point| self.mesh.point(point)).sum::<DVec3>() / face.outer.len() as f64;
            let facing = self.mesh.area_vector(face);
            let probe = middle + facing.normalize_or_zero() * (PROBE_DEPTH * facing.length().sqrt());
            self.mesh.winding_number(probe, self.tolerance) < -0.75
        })
    }

    /// Whether a flat face covers some ground twice.
    fn is_folded(&self, face: &Face) -> bool {
        let covered: f64 = self.mesh.triangulate(face).into_iter().map(|corners| self.facing(corners).length()).sum();
        covered > self.mesh.area_vector(face).length() * (1.0 + 1e-9) + self.tolerance * self.mesh.perimeter(face)
    }

    fn facing(&self, corners: [u32; 3]) -> DVec3 {
        self.mesh.area_vector(&Face::new(corners))
    }

    /// As it would have been divided at rest, unless that turns a triangle over.
    fn triangles_of_bent(&self, face: &Face) -> Vec<[u32; 3]> {
        let (at_rest, normal) = (plump_triangles(face, |point| self.rest(point)), self.mesh.area_vector(face));
        if at_rest.iter().all(|&corners| self.facing(corners).dot(normal) >= 0.0) {
            at_rest
        } else {
            plump_triangles(face, |point| self.mesh.point(point))
        }
    }

    /// Each connected surface must enclose a volume of the sign that it had: negative only round a cavity.
    fn check_volumes(&self, is_folded: bool) -> Result<()> {
        let islands = self.mesh.islands();
        let mut volumes = BTreeMap::<u32, [f64; 3]>::new();
        for face in &self.mesh.faces {
            let apex = islands[face.outer[0] as usize];
            let cone = |place: &dyn Fn(u32) -> DVec3| face.area_vector(place).dot(place(face.outer[0]) - place(apex));
            let [before, after, area] = volumes.entry(apex).or_default();
            *before += cone(&|point| self.rest(point)) / 3.0;
            *after += cone(&|point| self.mesh.point(point)) / 3.0;
            *area += self.mesh.area_vector(face).length();
        }
        let mut message = is_folded.then_some("this edit turns part of the solid inside out");
        for [before, after, area] in volumes.into_values() {
            let least = self.tolerance * area / 2.0;
            let had_volume = before.abs() > least;
            // A solid may be flattened to within rounding, but a film has no room to turn over at all.
            let overshoot = if had_volume { least } else { 0.0 };
            if after * before.signum() < -overshoot && before != 0.0 {
                message = Some("this edit turns the solid inside out");
            } else if had_volume && after.abs() <= least {
                message = message.or(Some("this edit flattens the solid, leaving it no volume"));
            }
        }
        message.map_or(Ok(()), |message| Err(Error::new(message).with_hint(MOVE_LESS)))
    }
}

impl Mesh {
    pub(super) fn triangulate_bent_faces(&mut self, tolerance: f64) {
        for face in std::mem::take(&mut self.faces) {
            if self.is_flat(&face, tolerance) {
                self.faces.push(face);
            } else {
                self.add_in_triangles(&face, plump_triangles(&face, |point| self.point(point)));
            }
        }
    }

    /// One inside a solid, zero outside, and half way between on a face.
    fn winding_number(&self, place: DVec3, tolerance: f64) -> f64 {
        let spoke = |point: u32| (self.point(point) - place).normalize_or_zero();
        let mut half_angles = 0.0;
        for face in &self.faces {
            let (first, facing) = (face.outer[0], self.area_vector(face));
            // Seen edge on, a face hides nothing, but rounding would pick a side for each of its triangles.
            if facing.dot(self.point(first) - place).abs() <= tolerance * facing.length() {
                continue;
            }
            let a = spoke(first);
            for [b, c] in face.edges().filter(|edge| !edge.contains(&first)).map(|edge| edge.map(spoke)) {
                half_angles += libm::atan2(a.dot(b.cross(c)), 1.0 + a.dot(b) + b.dot(c) + c.dot(a));
            }
        }
        half_angles / std::f64::consts::TAU
    }

    fn add_in_triangles(&mut self, face: &Face, triangles: Vec<[u32; 3]>) {
        self.faces.extend(triangles.into_iter().map(|corners| Face { tags: face.tags.clone(), ..Face::new(corners) }));
    }

    fn is_flat(&self, face: &Face, tolerance: f64) -> bool {
        // The area vector would be no guide to the plane of a face that crosses itself.
        let spokes = || face.corners().map(|point| self.point(point) - self.point(face.outer[0]));
        let longer = |a: DVec3, b: DVec3| if b.length_squared() > a.length_squared() { b } else { a };
        let longest = spokes().fold(DVec3::ZERO, longer);
        let normal = spokes().map(|spoke| spoke.cross(longest)).fold(DVec3::ZERO, longer).normalize_or_zero();
        spokes().all(|spoke| spoke.dot(normal).abs() <= tolerance)
    }
}

/// Each probe looks at every face, so a large edit is only sampled.
const MOST_PROBES: usize = 32;
/// As a share of a face's size. A shallower pocket may come of how a bent face was made into triangles.
const PROBE_DEPTH: f64 = 0.01;

const MOVE_LESS: &str = "something has moved as far as the opposite side or past it; move it less";

/// The Delaunay triangles of a face, which has no needles along its edges to stand up as fins when it bends.
fn plump_triangles(face: &Face, place: impl Fn(u32) -> DVec3) -> Vec<[u32; 3]> {
    let view = PlaneView::new(place(face.outer[0]), face.area_vector(&place));
    let flat = |point: u32| view.flatten(place(point));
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
