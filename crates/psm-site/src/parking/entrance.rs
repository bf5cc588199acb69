//! The drive from some aisles to the edge of the site. All is in the aisles' own axes.

use glam::DVec2;
use psm_geometry::planar::{Polygon, ring_edges};

use crate::plane::{aabb, distance_to_segment, in_axes};

/// In metres.
const SLACK: f64 = 1e-4;
/// Drives are aimed at the middles of so many street edges.
const AIMED_AT: usize = 8;

/// The low and the high corner of a rectangle along the axes.
pub(super) type Patch = [DVec2; 2];

pub(super) struct Boundary {
    outline: Vec<[DVec2; 2]>,
    holes: Vec<[DVec2; 2]>,
    /// The longest first.
    streets: Vec<[DVec2; 2]>,
}

impl Boundary {
    pub fn new(part: &Polygon, axis: DVec2, streets: &[[DVec2; 2]]) -> Boundary {
        let turned = |edge: [DVec2; 2]| edge.map(|end| in_axes(axis, end));
        let mut streets: Vec<_> = streets.iter().copied().map(turned).collect();
        streets.sort_by(|a, b| b[0].distance(b[1]).total_cmp(&a[0].distance(a[1])));
        let holes = part.holes.iter().flat_map(|hole| ring_edges(hole)).map(turned).collect();
        Boundary { outline: ring_edges(&part.outer).map(turned).collect(), holes, streets }
    }

    /// The shortest and squarest drive, to a street if there is one.
    pub fn entrance(&self, aisles: &[Patch], width: f64) -> Option<Patch> {
        let mut drives = Vec::new();
        for &[low, high] in aisles {
            let (first, last, y) = (low.x + width / 2.0, high.x - width / 2.0, low.midpoint(high).y);
            let aimed = self.streets.iter().take(AIMED_AT).map(|[from, to]| from.midpoint(*to).x.min(last).max(first));
            let across = [first, last].into_iter().chain(aimed).flat_map(|x| [(x, DVec2::NEG_Y), (x, DVec2::Y)]);
            for (x, way) in [(first, DVec2::NEG_X), (last, DVec2::X)].into_iter().chain(across) {
                drives.extend(self.drive(DVec2::new(x, y), way, width));
            }
        }
        let is_better = |a: &Drive, b: &Drive| (!a.is_on_street, a.cost + SLACK) < (!b.is_on_street, b.cost);
        let best = drives.into_iter().reduce(|best, other| if is_better(&other, &best) { other } else { best });
        best.map(|drive| drive.ground)
    }

    /// `None` if something stands in its way, or it would only graze the outline.
    fn drive(&self, start: DVec2, way: DVec2, width: f64) -> Option<Drive> {
        let aside = way.perp() * width / 2.0;
        let kerbs = [start - aside, start + aside].map(|kerb| kerb.move_towards(start, SLACK));
        let [left, right] = kerbs.map(|kerb| first_hit(&self.outline, kerb, way));
        let lengths = [left?, right?];
        let (short, long) = (lengths[0].min(lengths[1]), lengths[0].max(lengths[1]));
        let is_before = |end: &DVec2, length: f64| {
            let local = in_axes(way, *end - start);
            local.y.abs() < width / 2.0 - SLACK && (0.0..length).contains(&local.x)
        };
        let is_blocked = self.outline.iter().any(|[from, _]| is_before(from, short - width / 4.0))
            || self.holes.iter().any(|[from, _]| is_before(from, long))
            || kerbs.iter().any(|&kerb| first_hit(&self.holes, kerb, way).is_some_and(|hit| hit < long));
        let is_street = |point: DVec2| self.streets.iter().any(|&edge| distance_to_segment(edge, point) < SLACK);
        // A corner of the outline may lie beyond both kerbs.
        let corners = self.outline.iter().map(|edge| edge[0]).filter(|corner| is_before(corner, long + 2.0 * width));
        let reach = corners.map(|corner| way.dot(corner - start)).fold(long, f64::max) + 10.0 * SLACK;
        (!is_blocked && long - short <= 2.0 * width).then(|| Drive {
            ground: aabb([start - aside - way * width / 2.0, start + aside + way * reach]),
            cost: 2.0 * reach - short,
            is_on_street: (0..2).all(|side| is_street(kerbs[side] + way * lengths[side])),
        })
    }
}

struct Drive {
    ground: Patch,
    cost: f64,
    is_on_street: bool,
}

/// How far a ray goes before it meets one of the edges.
fn first_hit(edges: &[[DVec2; 2]], start: DVec2, way: DVec2) -> Option<f64> {
    let local = edges.iter().map(|edge| edge.map(|end| in_axes(way, end - start)));
    let crossings = local.filter(|[from, to]| (from.y > 0.0) != (to.y > 0.0));
    crossings.map(|[from, to]| from.lerp(to, from.y / (from.y - to.y)).x).filter(|&hit| hit >= 0.0).reduce(f64::min)
}
