//! Telling the roofs, walls and ground of a building from the faces inside it.
//!
//! A face is outside if a ray from it gets away: straight out, up towards the sky as from a courtyard, or along itself as
//! from a passage.

use glam::DVec3;
use psm_geometry::{Bounds, Face, Mesh, Shape};

use crate::obstacles::Obstacles;

/// How far in front of a face its rays start, in metres.
const CLEARANCE: f64 = 0.001;
/// The sine of 10°: what leans less is a wall.
const LEAN: f64 = 0.174;
/// What is no higher than this above the lowest point is on the ground, in metres.
const GROUND_LEVEL: f64 = 0.5;
/// A face of more square metres may be hidden in its middle and still show, as the roof of a podium does.
const LARGE_FACE: f64 = 4.0;
const MOST_TRIANGLES_TRIED: usize = 8;
/// A triangle that is less wide, in metres, may lie under the very edge of eaves, where rays start above them.
const SLIVER: f64 = 0.5;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Semantic {
    Roof,
    Wall,
    Ground,
    /// The underside of eaves, or of a passage.
    OuterCeiling,
}

impl Semantic {
    pub fn name(self) -> &'static str {
        ["RoofSurface", "WallSurface", "GroundSurface", "OuterCeilingSurface"][self as usize]
    }
}

pub(super) struct Exposure {
    bounds: Bounds,
    obstacles: Obstacles,
}

impl Exposure {
    pub fn of(shapes: impl Iterator<Item = Shape>, bounds: Bounds, segments: u32) -> Exposure {
        Exposure { bounds, obstacles: Obstacles::of(shapes, bounds.centre(), segments) }
    }

    /// Missing for a face that is inside, and for paving.
    pub fn semantic(&self, mesh: &Mesh, face: &Face, is_of_box: bool) -> Option<Semantic> {
        let (normal, area) = mesh.area_vector(face).normalize_and_length();
        let top = face.outer.iter().map(|&at| mesh.point(at).y).fold(f64::MIN, f64::max);
        let semantic = match (normal.y, top <= self.bounds.min.y + GROUND_LEVEL) {
            (up, _) if up.abs() < LEAN => Semantic::Wall,
            (0.0.., true) if top < self.bounds.max.y || top == self.bounds.min.y => return None,
            (0.0.., _) => Semantic::Roof,
            (_, true) => Semantic::Ground,
            (_, false) => Semantic::OuterCeiling,
        };
        let shows = |corners: &[u32], area: f64| {
            let corners = corners.iter().map(|&at| mesh.point(at));
            let middle = corners.clone().sum::<DVec3>() / corners.len() as f64;
            let near_corners = corners.map(|corner| middle.lerp(corner, 0.85)).take_while(|_| area > LARGE_FACE);
            [middle].into_iter().chain(near_corners).any(|point| self.is_outside(point, normal))
        };
        let is_outside = match is_of_box {
            true => shows(&face.outer, area),
            false => widest_triangles(mesh, face).any(|(corners, area)| shows(&corners, area)),
        };
        is_outside.then_some(semantic)
    }

    fn is_outside(&self, point: DVec3, normal: DVec3) -> bool {
        let (slightly_out, along) = (normal * 0.02, normal.cross(DVec3::Y));
        let aside = [normal + DVec3::Y, slightly_out + DVec3::Y, slightly_out + along, slightly_out - along];
        let directions = [normal].into_iter().chain(aside.into_iter().take_while(|_| normal.y.abs() < 0.9));
        let mut hits = directions.map(|direction| self.obstacles.any_hit(point + normal * CLEARANCE, direction));
        hits.find(|hit| hit.is_none_or(|hit| hit.is_from_inside)).is_some_and(|hit| hit.is_none())
    }
}

/// Each with its area. A sliver is only among them if the face has nothing wider.
fn widest_triangles(mesh: &Mesh, face: &Face) -> impl Iterator<Item = ([u32; 3], f64)> {
    let measured = |corners: [u32; 3]| {
        let [a, b, c] = corners.map(|at| mesh.point(at));
        let area = (b - a).cross(c - a).length() / 2.0;
        (2.0 * area / a.distance(b).max(b.distance(c)).max(c.distance(a)), (corners, area))
    };
    let mut triangles: Vec<_> = mesh.triangulate(face).into_iter().map(measured).collect();
    triangles.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    let least = triangles.first().map_or(0.0, |(widest, _)| SLIVER.min(widest / 2.0));
    triangles.into_iter().take(MOST_TRIANGLES_TRIED).filter(move |(width, _)| *width >= least).map(|(_, one)| one)
}
