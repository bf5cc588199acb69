//! Joining parts by where their points came from.

use glam::DVec3;
use rustc_hash::FxHashMap;

use crate::spatial::{PointGrid, PointTree};
use crate::{Face, Mesh, MeshKind};

/// Parts made one mesh, with the innermost edit closed. It may still have bent faces and unused points.
pub(super) struct Joined {
    pub mesh: Mesh,
    /// Where each point was before anything moved.
    pub rest_positions: Vec<DVec3>,
    pub tolerance: f64,
}

impl Joined {
    /// [`Joined::new`] for whole pieces. Solid ones first lose the faces along which they were cut apart.
    pub fn of_pieces(mut all: Mesh, tolerance: f64) -> Joined {
        if all.kind == MeshKind::Solid {
            all.remove_touching_faces(tolerance);
        }
        Joined::new(all, tolerance)
    }

    /// `all` holds the parts side by side. Its lines only tag and move points, unless it is all edges.
    pub fn new(mut all: Mesh, tolerance: f64) -> Joined {
        let count = all.points.len() as u32;
        let rest_positions: Vec<DVec3> = (0..count).map(|point| all.origins.innermost(point).rest).collect();
        let shifts: Vec<DVec3> = all.points.iter().zip(&rest_positions).map(|(&point, &rest)| point - rest).collect();
        let representatives = representatives(&all, tolerance);
        let mut moves: Vec<(u32, DVec3)> = representatives.iter().copied().zip(shifts.iter().copied()).collect();
        if (0..count).any(|point| all.origins.innermost(point).vertex.is_none()) {
            let kept = (0..count).filter(|&point| representatives[point as usize] == point);
            let tree = PointTree::new(kept.map(|point| (point, rest_positions[point as usize])), tolerance);
            all.subdivide_edges(|mesh, edge| {
                let island = |point: u32| mesh.origins.innermost(point).island;
                let mut stops = tree.between(edge.map(|end| rest_positions[representatives[end as usize] as usize]));
                stops.retain(|&(stop, _)| island(stop) == island(edge[0]));
                // The edge's copy of a point that is put into it has moved with the edge.
                let [start, end] = edge.map(|end| shifts[end as usize]);
                moves.extend(stops.iter().map(|&(stop, fraction)| (stop, start.lerp(end, fraction))));
                stops.into_iter().map(|(stop, _)| stop).collect()
            });
        }
        all.points.clone_from(&rest_positions);
        apply(moves, &mut all.points, tolerance);
        all.origins.truncate(all.origins.depth() - 1);
        if all.kind != MeshKind::Edges {
            all.lines.clear();
        }
        all.weld(&representatives);
        Joined { mesh: all, rest_positions, tolerance }
    }

    /// Makes it right side out after all of it was mirrored.
    pub fn mirror(&mut self) {
        self.mesh.faces.iter_mut().for_each(Face::reverse);
        self.rest_positions.iter_mut().for_each(|rest| rest.x = -rest.x);
    }

    pub fn rest(&self, point: u32) -> DVec3 {
        self.rest_positions[point as usize]
    }

    pub fn has_moved(&self, face: &Face) -> bool {
        face.corners().any(|point| self.mesh.point(point) != self.rest(point))
    }
}

/// For each point, the first copy of the same vertex; for one that a division made, the first at the same place.
fn representatives(all: &Mesh, tolerance: f64) -> Vec<u32> {
    let origin = |point: u32| all.origins.innermost(point);
    let points = 0..all.points.len() as u32;
    let mut first_copies = FxHashMap::default();
    let mut representatives: Vec<u32> = (points.clone())
        .map(|point| origin(point).vertex.map_or(point, |vertex| *first_copies.entry(vertex).or_insert(point)))
        .collect();
    let (made, copies): (Vec<u32>, Vec<u32>) = points.partition(|&point| origin(point).vertex.is_none());
    if made.is_empty() {
        return representatives;
    }
    let mut grid = PointGrid::new(tolerance);
    for point in copies.into_iter().filter(|&point| representatives[point as usize] == point) {
        grid.insert(origin(point).rest, point);
    }
    for point in made {
        match grid.near(origin(point).rest).filter(|&other| origin(other).island == origin(point).island).min() {
            Some(other) => representatives[point as usize] = other,
            None => grid.insert(origin(point).rest, point),
        }
    }
    representatives
}

/// Moves each point by the sum of its different displacements.
fn apply(mut moves: Vec<(u32, DVec3)>, points: &mut [DVec3], tolerance: f64) {
    moves.retain(|(_, shift)| shift.length() > tolerance);
    moves.sort_by_key(|&(point, _)| point);
    for own in moves.chunk_by(|a, b| a.0 == b.0) {
        for (at, &(point, shift)) in own.iter().enumerate() {
            if own[..at].iter().all(|(_, earlier)| earlier.distance(shift) > tolerance) {
                points[point as usize] += shift;
            }
        }
    }
}

impl Mesh {
    /// [`Mesh::area_vector`] before anything moved in the innermost edit.
    pub(super) fn rest_area_vector(&self, face: &Face) -> DVec3 {
        face.area_vector(|point| self.origins.innermost(point).rest)
    }
}
