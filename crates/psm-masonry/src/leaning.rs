//! Telling a wall that leans from one that only has a sloping top.

use glam::DVec3;
use indexmap::IndexMap;
use psm_geometry::Interval;
use rustc_hash::FxBuildHasher;

use crate::patch::{Axis, EPSILON, Rect, key, merged};
use crate::space::in_plan;

/// A slope that rises less only sheds the rain, or meets a roof.
const WEATHERING: f64 = 0.35;
/// A slope that is level for longer runs along its wall rather than through it.
const THICK_WALL: f64 = 0.7;

/// A face that is neither upright nor level.
pub struct Slope {
    /// Equal for faces in one plane, whichever way they look.
    plane: [i64; 4],
    /// Negative if it looks down.
    area: f64,
    /// With u along its level lines.
    plan: Rect,
    pub heights: Interval,
    /// How thick its piece is behind it.
    depth: f64,
    piece: usize,
}

impl Slope {
    pub fn new(area: DVec3, corners: impl Iterator<Item = DVec3> + Clone, volume: f64, piece: usize) -> Slope {
        let normal = area.normalize() * area.y.signum();
        let (axis, heights) = (Axis::along(in_plan(normal).perp()), corners.clone().map(|corner| corner.y));
        let offset = corners.clone().next().map_or(0.0, |corner| corner.dot(normal));
        Slope {
            plane: [normal.x, normal.y, normal.z, offset].map(key),
            area: area.length() * area.y.signum(),
            plan: Rect::around(corners.map(|corner| axis.to_run(in_plan(corner)))),
            heights: Interval::new(heights.clone().fold(f64::MAX, f64::min), heights.fold(f64::MIN, f64::max)),
            depth: volume / area.length(),
            piece,
        }
    }
}

/// A piece with a side that leans, and the angle of that from upright. `height` is that of the whole structure.
pub fn leaning_piece(slopes: &[Slope], height: f64) -> Option<(usize, f64)> {
    let mut planes = IndexMap::<_, Vec<&Slope>, FxBuildHasher>::default();
    slopes.iter().for_each(|slope| planes.entry(slope.plane).or_default().push(slope));
    planes.values().find_map(|faces| {
        let longest = |side: fn(&Slope) -> Interval| {
            merged(faces.iter().map(|face| side(face))).into_iter().map(Interval::length).fold(0.0, f64::max)
        };
        let (level, run, rise) = (longest(|one| one.plan.u), longest(|one| one.plan.v), longest(|one| one.heights));
        // Where a wall was divided on the slant, the two faces cancel.
        let is_exposed = faces.iter().map(|face| face.area).sum::<f64>().abs() > EPSILON;
        let is_along_wall = level > run && (level > THICK_WALL || faces.iter().all(|face| level > 2.0 * face.depth));
        (is_exposed && is_along_wall && rise > WEATHERING.min(0.9 * height))
            .then(|| (faces[0].piece, libm::atan2(run, rise)))
    })
}
