//! Whether a feature meets an area of the plan.

use glam::DVec2;
use psm_geometry::planar::Polygon;
use rstar::primitives::Line;
use rstar::{AABB, RTree};

use super::features::{FeatureKind, Rings};
use super::lines::{crossing, nearest_on, sides};

/// In metres. A neighbour that shares a side still does after a change of coordinates.
const TOUCHING: f64 = 0.001;

pub struct Region<'a> {
    polygons: &'a [Polygon],
    edges: RTree<Line<[f64; 2]>>,
}

impl<'a> Region<'a> {
    pub fn new(polygons: &'a [Polygon]) -> Self {
        let edges = polygons.iter().flat_map(Polygon::edges).map(|[from, to]| Line::new(from.into(), to.into()));
        Region { polygons, edges: RTree::bulk_load(edges.collect()) }
    }

    pub fn meets(&self, rings: &Rings, kind: FeatureKind) -> bool {
        if self.polygons.iter().any(|polygon| polygon.contains(rings[0][0])) {
            return true;
        }
        // A point is a ring with one side, and a line lacks the side that would close it.
        let open = usize::from(kind == FeatureKind::Line && rings[0].len() > 1);
        if rings.iter().flat_map(|ring| sides(ring).take(ring.len() - open)).any(|side| self.touches(side)) {
            return true;
        }
        kind == FeatureKind::Polygon && {
            let feature = Polygon { outer: rings[0].clone(), holes: rings[1..].into() };
            self.polygons.iter().any(|polygon| feature.contains(polygon.outer[0]))
        }
    }

    fn touches(&self, side @ [from, to]: [DVec2; 2]) -> bool {
        let window = AABB::from_corners((from.min(to) - TOUCHING).into(), (from.max(to) + TOUCHING).into());
        let has_end_on =
            |own: [DVec2; 2], other| own.iter().any(|&end| nearest_on(other, end).distance(end) <= TOUCHING);
        self.edges.locate_in_envelope_intersecting(window).any(|edge| {
            let edge = [edge.from.into(), edge.to.into()];
            crossing(side, edge).is_some() || has_end_on(side, edge) || has_end_on(edge, side)
        })
    }
}
