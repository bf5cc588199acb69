//! A site, with its boundary indexed for quick questions.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use glam::DVec2;
use psm_geometry::planar::{Polygon, triangulate};
use psm_geometry::{Error, Result, tolerance};
use rand::{Rng, RngExt};
use rstar::{AABB, PointDistance, RTree, RTreeObject};

use crate::oriented_box::{OrientedBox, Penetration};
use crate::plane::{aabb, nearest_on_segment};

/// Ground to lay out: one or more parts, which may have holes.
#[derive(Debug)]
pub struct Site {
    parts: Vec<Polygon>,
    area: f64,
    aabb: [DVec2; 2],
    edges: RTree<Edge>,
    /// Each with the area up to and including it.
    triangles: OnceLock<Vec<(f64, [DVec2; 3])>>,
}

#[derive(Debug)]
struct Edge {
    ends: [DVec2; 2],
    as_box: OrientedBox,
}

impl RTreeObject for Edge {
    type Envelope = AABB<[f64; 2]>;

    fn envelope(&self) -> Self::Envelope {
        envelope(self.ends)
    }
}

impl PointDistance for Edge {
    fn distance_2(&self, point: &[f64; 2]) -> f64 {
        let point = DVec2::from(*point);
        nearest_on_segment(self.ends, point).distance_squared(point)
    }
}

fn envelope([from, to]: [DVec2; 2]) -> AABB<[f64; 2]> {
    AABB::from_corners(from.into(), to.into())
}

impl Site {
    /// The parts must not overlap. Fails if they have no area.
    pub fn new(parts: Vec<Polygon>) -> Result<Site> {
        let area: f64 = parts.iter().map(Polygon::area).sum();
        if area <= 0.0 {
            return Err(Error::new("the site has no area seen from above"));
        }
        let edges = parts.iter().flat_map(Polygon::edges);
        let edges = RTree::bulk_load(edges.map(|ends| Edge { ends, as_box: OrientedBox::of_segment(ends) }).collect());
        let aabb = aabb(parts.iter().flat_map(|part| part.outer.iter().copied()));
        Ok(Site { parts, area, aabb, edges, triangles: OnceLock::new() })
    }

    /// As they were given.
    pub fn parts(&self) -> &[Polygon] {
        &self.parts
    }

    /// In m², less the holes.
    pub fn area(&self) -> f64 {
        self.area
    }

    /// Whether an edge of a piece of the site lies on the site's own boundary. If not, a cut made it.
    pub fn is_on_boundary(&self, [from, to]: [DVec2; 2]) -> bool {
        let near = |point: DVec2| self.nearest_boundary_point(point).distance(point) <= 100.0 * self.tolerance();
        near(from) && near(to) && near(from.midpoint(to))
    }

    pub(crate) fn aabb(&self) -> [DVec2; 2] {
        self.aabb
    }

    pub(crate) fn tolerance(&self) -> f64 {
        tolerance(self.aabb[0].abs().max(self.aabb[1].abs()).max_element())
    }

    pub(crate) fn contains(&self, point: DVec2) -> bool {
        let mut inside = false;
        let eastward = envelope([point, DVec2::new(self.aabb[1].x.max(point.x), point.y)]);
        let _ = self.edges.locate_in_envelope_intersecting_int(eastward, |&Edge { ends: [from, to], .. }| {
            let straddles = (from.y > point.y) != (to.y > point.y);
            inside ^= straddles && ((to - from).perp_dot(point - from) > 0.0) == (to.y > from.y);
            ControlFlow::<()>::Continue(())
        });
        inside
    }

    pub(crate) fn nearest_boundary_point(&self, point: DVec2) -> DVec2 {
        self.edges.nearest_neighbor(point.into()).map_or(point, |edge| nearest_on_segment(edge.ends, point))
    }

    /// The inward normal of the nearest edge.
    pub(crate) fn inward_at(&self, point: DVec2) -> DVec2 {
        self.edges.nearest_neighbor(point.into()).map_or(DVec2::ZERO, |edge| edge.as_box.axis.perp())
    }

    /// The deepest penetration of an edge's `setback` by the plot, which may be on either side of the edge.
    pub(crate) fn penetration(&self, plot: &OrientedBox, setback: f64) -> Option<Penetration> {
        let (mut worst, tolerance) = (None::<Penetration>, self.tolerance() / 2.0);
        let _ = self.edges.locate_in_envelope_intersecting_int(envelope(plot.aabb(setback)), |edge| {
            if let Some(found) = plot.penetration(&edge.as_box, setback, tolerance)
                && worst.is_none_or(|worst| found.depth > worst.depth)
            {
                worst = Some(found);
            }
            ControlFlow::<()>::Continue(())
        });
        worst
    }

    /// Every point of the site is equally likely.
    pub(crate) fn random_point(&self, random: &mut impl Rng) -> DVec2 {
        let triangles = self.triangles.get_or_init(|| self.triangulate());
        let target = random.random::<f64>() * self.area;
        let [a, b, c] = triangles[triangles.partition_point(|(sum, _)| *sum < target).min(triangles.len() - 1)].1;
        let shares = DVec2::new(random.random(), random.random());
        let shares = if shares.element_sum() > 1.0 { 1.0 - shares } else { shares };
        a + (b - a) * shares.x + (c - a) * shares.y
    }

    fn triangulate(&self) -> Vec<(f64, [DVec2; 3])> {
        let (mut triangles, mut sum) = (Vec::new(), 0.0);
        for part in &self.parts {
            let rings: Vec<Vec<DVec2>> = part.rings().map(<[DVec2]>::to_vec).collect();
            let points = rings.concat();
            for corners in triangulate(&rings) {
                let [a, b, c] = corners.map(|at| points[at as usize]);
                sum += (b - a).perp_dot(c - a) / 2.0;
                triangles.push((sum, [a, b, c]));
            }
        }
        triangles
    }
}
