//! Whether two bodies intersect, touch or enclose each other.

use super::Location::{CoplanarOpposite, CoplanarSame, Inside, Outside};
use super::{ConvexPolygon, Location, PlacedBody};
use crate::mesh::boundary_edges;
use crate::plane::Plane;
use crate::{Face, MeshKind, Tags};

/// Clipping by planes takes planes × faces steps. Past this many, an index is quicker.
const MAX_CLIPPING_STEPS: usize = 40_000;
/// A corner this many tolerances inside another solid shows that they share volume, without any clipping.
const CLEARLY_INSIDE: f64 = 1e5;

impl PlacedBody<'_> {
    fn kind(&self) -> MeshKind {
        self.body.mesh.kind
    }

    /// Whether it is convex, with few enough planes to clip `other` by.
    pub fn can_clip(&self, other: &PlacedBody) -> bool {
        self.body.is_convex() && self.body.supporting_planes.len() * other.body.normals.len() <= MAX_CLIPPING_STEPS
    }

    /// Whether some part of its surface lies in one of these locations of `other`. None of them is outside.
    fn has_surface_in(&self, locations: &[Location], other: &PlacedBody, tolerance: f64) -> bool {
        other.body.has_part_in(locations, self.polygons_near(other, tolerance), tolerance)
    }

    /// Whether some of this solid's volume lies behind all the planes.
    fn has_volume_behind(&self, planes: &[(Plane, Tags)], tolerance: f64) -> bool {
        let mesh = &self.body.mesh;
        let mut corners = mesh.faces.iter().flat_map(Face::corners).map(|at| self.frame.to_world(mesh.point(at)));
        corners
            .any(|corner| planes.iter().all(|(plane, _)| plane.signed_distance(corner) < -CLEARLY_INSIDE * tolerance))
            || self.patches().clip(planes, tolerance).is_some()
    }

    /// Solids share volume; a sheet shares area with a sheet, or with the inside of a solid.
    pub fn intersects(&self, other: &PlacedBody, tolerance: f64) -> bool {
        if self.has_separating_plane(other, tolerance) || other.has_separating_plane(self, tolerance) {
            return false;
        }
        match (self.kind(), other.kind()) {
            (MeshKind::Solid, MeshKind::Solid) => {
                let directions =
                    [(self, other), (other, self)].into_iter().filter(|(convex, rest)| convex.can_clip(rest));
                match directions.min_by_key(|(_, rest)| rest.body.normals.len()) {
                    Some((convex, rest)) => {
                        rest.has_volume_behind(&convex.planes_across(rest.bounds(), tolerance), tolerance)
                    }
                    None => {
                        self.has_surface_in(&[Inside, CoplanarSame], other, tolerance)
                            || other.has_surface_in(&[Inside], self, tolerance)
                    }
                }
            }
            (_, MeshKind::Solid) => self.has_surface_in(&[Inside], other, tolerance),
            (_, MeshKind::Sheet) if self.kind() != MeshKind::Solid => {
                self.has_surface_in(&[CoplanarSame, CoplanarOpposite], other, tolerance)
            }
            (MeshKind::Solid | MeshKind::Sheet, _) => other.intersects(self, tolerance),
            _ => false,
        }
    }

    /// Whether solids share surface, or a sheet lies on the other or has a length of its outline there.
    pub fn meets(&self, other: &PlacedBody, tolerance: f64) -> bool {
        let lies_on = |a: &PlacedBody, b: &PlacedBody| match a.kind() {
            MeshKind::Solid => false,
            _ => {
                a.has_surface_in(&[CoplanarSame, CoplanarOpposite], b, tolerance)
                    || b.body.has_part_in(&[CoplanarSame], a.outline_in_frame_of(b), tolerance)
            }
        };
        match (self.kind(), other.kind()) {
            (MeshKind::Solid, MeshKind::Solid) => self.has_surface_in(&[CoplanarOpposite], other, tolerance),
            _ => lies_on(self, other) || lies_on(other, self),
        }
    }

    /// The edges that no two of its faces share, in the coordinates of the other body.
    fn outline_in_frame_of(&self, other: &PlacedBody) -> impl Iterator<Item = ConvexPolygon> {
        let (mesh, frame) = (&self.body.mesh, self.frame.relative_to(&other.frame));
        let outline = boundary_edges(mesh.faces.iter().flat_map(|face| face.edges()));
        outline.into_iter().map(move |edge| ConvexPolygon::wire(&edge.map(|end| frame.to_world(mesh.point(end)))))
    }

    pub fn encloses(&self, other: &PlacedBody, tolerance: f64) -> bool {
        if self.can_clip(other) {
            let planes = self.planes_across(other.bounds(), tolerance);
            return other
                .points()
                .all(|point| planes.iter().all(|(plane, _)| plane.signed_distance(point) <= tolerance));
        }
        let other_has_surface_in =
            |locations: &[Location]| self.body.has_part_in(locations, other.polygons_in_frame_of(self), tolerance);
        match (self.kind(), other.kind()) {
            (MeshKind::Solid, MeshKind::Solid) => {
                !other_has_surface_in(&[Outside, CoplanarOpposite]) && !self.has_surface_in(&[Inside], other, tolerance)
            }
            (_, MeshKind::Solid) => false,
            _ => !other_has_surface_in(&[Outside]),
        }
    }
}
