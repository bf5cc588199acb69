//! Dropping the points of an outline that are no corners.

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::{Polygon, corners, distance_to_segment, ring_edges};

/// Drops repeated points, also the first one given again at the end.
pub(crate) fn drop_repeats(ring: &mut Vec<DVec2>, tolerance: f64) {
    ring.dedup_by(|later, kept| later.distance_squared(*kept) <= tolerance * tolerance);
    while ring.len() > 1 && ring[0].distance(ring[ring.len() - 1]) <= tolerance {
        ring.pop();
    }
}

/// Drops points that lie straight between their neighbours, except where rings touch or `keep` wants the corner.
pub(crate) fn drop_collinear(polygons: &mut [Polygon], tolerance: f64, keep: impl Fn([DVec2; 3]) -> bool) {
    let key = |point: DVec2| point.to_array().map(f64::to_bits);
    let mut uses = FxHashMap::<_, u32>::default();
    if polygons.iter().flat_map(Polygon::rings).nth(1).is_some() {
        for &point in polygons.iter().flat_map(Polygon::rings).flatten() {
            *uses.entry(key(point)).or_default() += 1;
        }
    }
    for ring in polygons.iter_mut().flat_map(Polygon::rings_mut) {
        drop_repeats(ring, tolerance);
        drop_collinear_in_ring(ring, tolerance, |corner| {
            uses.get(&key(corner[1])).is_some_and(|&uses| uses > 1) || keep(corner)
        });
    }
}

fn drop_collinear_in_ring(ring: &mut Vec<DVec2>, tolerance: f64, keep: impl Fn([DVec2; 3]) -> bool) {
    let is_corner = |[before, point, after]: [DVec2; 3]| {
        distance_to_segment([before, after], point) > tolerance || keep([before, point, after])
    };
    if corners(ring).all(is_corner) {
        return;
    }
    let kept: Vec<usize> =
        corners(ring).enumerate().filter(|(_, corner)| is_corner(*corner)).map(|(at, _)| at).collect();
    let mut stays = vec![true; ring.len()];
    for [from, to] in ring_edges(&kept) {
        let between = (from + 1..if to > from { to } else { to + ring.len() }).map(|at| at % ring.len());
        // Many bends too slight to count can still add up to a curve.
        if between.clone().all(|at| distance_to_segment([ring[from], ring[to]], ring[at]) <= 4.0 * tolerance) {
            between.for_each(|at| stays[at] = false);
        }
    }
    let mut stays = stays.into_iter();
    ring.retain(|_| stays.next() == Some(true));
}
