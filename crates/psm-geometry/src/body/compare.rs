//! How two bodies lie to each other.

use super::Place::{Against, Flush, Inside, Outside};
use super::{Place, Placed, Tile};
use crate::mesh::unmatched_edges;
use crate::plane::Plane;
use crate::{Face, MeshKind, Tags};

/// Clipping by planes takes planes × faces steps. Past this many, an index is quicker.
const MOST_CLIPPING_STEPS: usize = 40_000;
/// A corner this many tolerances inside another solid shows that they share volume, without any clipping.
const DEEP: f64 = 1e5;

impl Placed<'_> {
    fn kind(&self) -> MeshKind {
        self.body.mesh.kind
    }

    /// Whether it is convex, with few enough planes to clip `other` by.
    pub fn can_clip(&self, other: &Placed) -> bool {
        self.body.is_convex() && self.body.supports.len() * other.body.normals.len() <= MOST_CLIPPING_STEPS
    }

    /// Whether some part of its surface lies in one of these places of `other`. None of them is outside.
    fn reaches(&self, places: &[Place], other: &Placed, tolerance: f64) -> bool {
        other.body.has_in(places, self.tiles_near(other, tolerance), tolerance)
    }

    /// Whether some of this solid's volume lies behind all the planes.
    fn passes(&self, planes: &[(Plane, Tags)], tolerance: f64) -> bool {
        let mesh = &self.body.mesh;
        let mut corners = mesh.faces.iter().flat_map(Face::corners).map(|at| self.frame.to_world(mesh.point(at)));
        corners.any(|corner| planes.iter().all(|(plane, _)| plane.height(corner) < -DEEP * tolerance))
            || self.patches().clip(planes, tolerance).is_some()
    }

    /// Solids share volume; a sheet shares area with a sheet, or with the inside of a solid.
    pub fn intersects(&self, other: &Placed, tolerance: f64) -> bool {
        if self.keeps_out(other, tolerance) || other.keeps_out(self, tolerance) {
            return false;
        }
        match (self.kind(), other.kind()) {
            (MeshKind::Solid, MeshKind::Solid) => {
                let ways = [(self, other), (other, self)].into_iter().filter(|(convex, rest)| convex.can_clip(rest));
                match ways.min_by_key(|(_, rest)| rest.body.normals.len()) {
                    Some((convex, rest)) => rest.passes(&convex.planes_across(rest.bounds(), tolerance), tolerance),
                    None => {
                        self.reaches(&[Inside, Flush], other, tolerance) || other.reaches(&[Inside], self, tolerance)
                    }
                }
            }
            (_, MeshKind::Solid) => self.reaches(&[Inside], other, tolerance),
            (_, MeshKind::Sheet) if self.kind() != MeshKind::Solid => self.reaches(&[Flush, Against], other, tolerance),
            (MeshKind::Solid | MeshKind::Sheet, _) => other.intersects(self, tolerance),
            _ => false,
        }
    }

    /// Whether solids share surface, or a sheet lies on the other or has a length of its outline there.
    pub fn meets(&self, other: &Placed, tolerance: f64) -> bool {
        let lies_on = |a: &Placed, b: &Placed| match a.kind() {
            MeshKind::Solid => false,
            _ => a.reaches(&[Flush, Against], b, tolerance) || b.body.has_in(&[Flush], a.outline_beside(b), tolerance),
        };
        match (self.kind(), other.kind()) {
            (MeshKind::Solid, MeshKind::Solid) => self.reaches(&[Against], other, tolerance),
            _ => lies_on(self, other) || lies_on(other, self),
        }
    }

    /// The edges that no two of its faces share, in the coordinates of the other body.
    fn outline_beside(&self, other: &Placed) -> impl Iterator<Item = Tile> {
        let (mesh, frame) = (&self.body.mesh, self.frame.relative_to(&other.frame));
        let outline = unmatched_edges(mesh.faces.iter().flat_map(|face| face.edges()));
        outline.into_iter().map(move |edge| Tile::wire(&edge.map(|end| frame.to_world(mesh.point(end)))))
    }

    pub fn encloses(&self, other: &Placed, tolerance: f64) -> bool {
        if self.can_clip(other) {
            let planes = self.planes_across(other.bounds(), tolerance);
            return other.points().all(|point| planes.iter().all(|(plane, _)| plane.height(point) <= tolerance));
        }
        let strays = |places: &[Place]| self.body.has_in(places, other.tiles_beside(self), tolerance);
        match (self.kind(), other.kind()) {
            (MeshKind::Solid, MeshKind::Solid) => {
                !strays(&[Outside, Against]) && !self.reaches(&[Inside], other, tolerance)
            }
            (_, MeshKind::Solid) => false,
            _ => !strays(&[Outside]),
        }
    }
}
