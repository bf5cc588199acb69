//! An edited sheet must not cover any of its plane twice, or what grows from it would pass through itself.

use glam::DVec3;

use super::check_solid::MOVE_LESS;
use super::join::Joined;
use crate::mesh::boundary_edges;
use crate::planar::Arrangement;
use crate::plane::PlaneBasis;
use crate::{Error, Face, Result};

impl Joined {
    /// `is_folded` says that part of one of its faces is turned over.
    pub fn check_sheet(&self, is_folded: bool) -> Result<()> {
        let message = if is_folded || self.mesh.faces.chunks(1).any(|face| self.has_new_overlap(face)) {
            "this edit makes the outline of a face cross itself"
        } else if self.mesh.faces_by_island().any(|faces| faces.len() > 1 && self.has_new_overlap(&faces)) {
            "this edit pushes part of the sheet over itself"
        } else {
            return Ok(());
        };
        Err(Error::new(message).with_hint(MOVE_LESS))
    }

    fn has_new_overlap(&self, faces: &[Face]) -> bool {
        // It takes five edges to go round a point twice.
        faces.iter().flat_map(Face::corners).nth(4).is_some()
            && faces.iter().any(|face| self.has_moved(face))
            && self.overlap_in_a_plane(faces, |point| self.mesh.point(point))
            && !self.overlap_in_a_plane(faces, |point| self.rest(point))
    }

    fn overlap_in_a_plane(&self, faces: &[Face], place: impl Fn(u32) -> DVec3) -> bool {
        let areas: Vec<_> = faces.iter().map(|face| face.area_vector(&place)).collect();
        let largest = areas.iter().copied().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        // A face that is turned over covers its ground once more. Counted backwards, it would hide that.
        let is_turned = |area: DVec3| area.dot(largest.unwrap_or_default()) < 0.0;
        let normal =
            areas.iter().map(|&area| if is_turned(area) { -area } else { area }).sum::<DVec3>().normalize_or_zero();
        let start = place(faces[0].outer[0]);
        let is_flat =
            faces.iter().flat_map(Face::corners).all(|at| (place(at) - start).dot(normal).abs() <= self.tolerance);
        is_flat && normal != DVec3::ZERO && {
            let sides = faces.iter().zip(&areas).flat_map(|(face, &area)| {
                let is_turned = is_turned(area);
                face.edges().map(move |[from, to]| if is_turned { [to, from] } else { [from, to] })
            });
            let (basis, rim) = (PlaneBasis::new(start, normal), boundary_edges(sides));
            let edges = rim.into_iter().map(|edge| (0, edge.map(|end| basis.project(place(end)))));
            Arrangement::new(edges, self.tolerance).has_more_than_slivers(self.tolerance, |winding| winding.of(0) > 1)
        }
    }
}
