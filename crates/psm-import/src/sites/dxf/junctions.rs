//! Lines that end on a curve. The curve's facets cut across it, and would miss them.

use glam::DVec2;
use psm_geometry::planar::extent;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::blocks::Placed;
use super::figure::{Precision, Role};

/// Gives each curve a corner where a line ends on it: a line on its own layer, or on any if they were `chosen`.
pub fn add_corners(placed: &mut [Placed], precision: Precision, chosen: bool) {
    let open = placed.iter().filter_map(|one| Some((one.figure.as_ref().ok()?, one.layer)));
    let open = open.filter(|(figure, _)| figure.role == Role::Open);
    let tips = open.flat_map(|(figure, layer)| {
        let ends = [figure.paths[0].first(), figure.paths[0].last()].into_iter().flatten();
        ends.filter(|tip| tip.abs().max_element() < 1e15).map(move |tip| GeomWithData::new(tip.to_array(), &layer.key))
    });
    let tips = RTree::bulk_load(tips.collect());
    for Placed { figure, layer, .. } in placed {
        let Some(figure) = figure.as_mut().ok().filter(|figure| !figure.bows.is_empty()) else { continue };
        let (path, bows) = (&figure.paths[0], std::mem::take(&mut figure.bows));
        let (gap, mut finer) = (precision.largest_gap(path), Vec::new());
        for (at, &from) in path.iter().enumerate() {
            finer.push(from);
            let Some(&bow) = bows.get(at).filter(|&&bow| bow != DVec2::ZERO && bow.is_finite()) else { continue };
            let to = path[(at + 1) % path.len()];
            let (min, max) = extent(&[from, to, from + bow, to + bow]);
            let near = tips.locate_in_envelope(rstar::AABB::from_corners((min - gap).into(), (max + gap).into()));
            let near = near.filter(|tip| chosen || *tip.data == layer.key).map(|tip| DVec2::from(*tip.geom()));
            let mut on_curve: Vec<_> =
                near.filter_map(|tip| Some((share_along([from, to], bow, tip, gap)?, tip))).collect();
            on_curve.sort_by(|a, b| a.0.total_cmp(&b.0));
            on_curve.dedup_by(|a, b| a.1.distance(b.1) <= gap);
            finer.extend(on_curve.into_iter().map(|(_, tip)| tip));
        }
        figure.paths[0] = finer;
    }
}

/// How far along a facet a point lies, if it is on the curve over that facet, and at neither end.
fn share_along([from, to]: [DVec2; 2], bow: DVec2, point: DVec2, gap: f64) -> Option<f64> {
    let share = (point - from).perp_dot(bow) / (to - from).perp_dot(bow);
    // Over one facet, any curve is nearly a parabola.
    let on_curve = from.lerp(to, share) + bow * 4.0 * share * (1.0 - share);
    let is_between = (0.0..1.0).contains(&share) && point.distance(from).min(point.distance(to)) > gap;
    (is_between && point.distance(on_curve) <= gap + bow.length() / 4.0).then_some(share)
}
