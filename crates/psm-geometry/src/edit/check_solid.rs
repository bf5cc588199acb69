//! An edited solid must stay right side out, and free of self-intersections.

use std::collections::BTreeMap;

use glam::DVec3;

use super::join::Joined;
use crate::self_intersection::SelfIntersection;
use crate::{Error, Face, Frame, Mesh, MeshKind, Number, Result};

pub(super) const MOVE_LESS: &str = "something has moved as far as the opposite side or past it; move it less";
const PARTLY_INSIDE_OUT: &str = "this edit turns part of the solid inside out, by pushing it through itself";

impl Joined {
    /// `is_folded` says that the outline of one of its faces crosses itself.
    pub fn check_solid(&self, is_folded: bool, frame: &Frame) -> Result<()> {
        if self.mesh.points == self.rest_positions {
            return Ok(());
        }
        let is_flattened = self.check_volumes(is_folded)?;
        let Some(SelfIntersection { place, is_inside_out }) = self.new_intersection() else {
            let flattened = || Error::new("this edit flattens the solid, leaving it no volume").with_hint(MOVE_LESS);
            return if is_flattened { Err(flattened()) } else { Ok(()) };
        };
        let [x, y, z] = frame.to_world(place).to_array().map(|part| Number((part * 1e3).round() / 1e3));
        let (message, advice) = if is_inside_out {
            (PARTLY_INSIDE_OUT, "move it less")
        } else {
            ("this edit pushes part of the solid through itself", "move it less, or join separate shapes with union")
        };
        Err(Error::new(message).with_hint(format!("it goes too far near ({x}, {y}, {z}); {advice}")))
    }

    /// Shells that overlapped before the edit, as appended ones may, are each checked only against themselves.
    fn new_intersection(&self) -> Option<SelfIntersection> {
        let crossing = self.mesh.self_intersection(self.tolerance).filter(|_| self.mesh.is_closed())?;
        let before = Mesh::new(MeshKind::Solid, self.rest_positions.clone(), self.mesh.faces.clone());
        if before.self_intersection(self.tolerance).is_none() {
            return Some(crossing);
        }
        self.mesh.faces_by_island().find_map(|mut faces| {
            if before.part_with_faces(MeshKind::Solid, faces.clone()).volume() < 0.0 {
                faces.iter_mut().for_each(Face::reverse);
            }
            let [before, after] =
                [&before, &self.mesh].map(|mesh| mesh.part_with_faces(MeshKind::Solid, faces.clone()));
            // A loaded model may have crossed itself slightly all along, which must not hide a deep crossing.
            let depths =
                [0.0, 1e-5, 1e-3].map(|fraction| self.tolerance.max(fraction * before.bounds().size().max_element()));
            after.self_intersection(depths.into_iter().find(|&depth| before.self_intersection(depth).is_none())?)
        })
    }

    /// Each connected surface must enclose a volume of the sign that it had: negative only round a cavity.
    /// Gives whether one is left with none.
    fn check_volumes(&self, is_folded: bool) -> Result<bool> {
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
        let (mut message, mut is_flattened) = (is_folded.then_some(PARTLY_INSIDE_OUT), false);
        for [before, after, area] in volumes.into_values() {
            let least = self.tolerance * area / 2.0;
            let had_volume = before.abs() > least;
            // A solid may be flattened to within rounding, but a sliver has no room to turn over at all.
            let overshoot = if had_volume { least } else { 0.0 };
            if after * before.signum() < -overshoot && before != 0.0 {
                message = Some("this edit turns the solid inside out, by pushing it through itself");
            }
            is_flattened |= had_volume && after.abs() <= least;
        }
        message.map_or(Ok(is_flattened), |message| Err(Error::new(message).with_hint(MOVE_LESS)))
    }
}
