//! Trimming the streets to the site, and finding the blocks that they leave.

use glam::DVec2;
use psm_geometry::planar::{Polygon, overlay, partition};
use psm_geometry::{BooleanOp, connected_components};
use rustc_hash::FxHashMap;

use super::Street;
use super::dimensions::StreetRules;
use crate::plane::joined;
use crate::segments::Fences;

/// Ground that a street cuts off is part of that street, if it is less than this share of a block.
const OFFCUT: f64 = 0.01;

/// The streets within a part, and its blocks from south to north.
pub(super) fn trimmed(part: &Polygon, streets: Vec<Street>, rules: &StreetRules) -> (Vec<Street>, Vec<Polygon>) {
    if streets.is_empty() {
        return (streets, vec![part.clone()]);
    }
    let part = std::slice::from_ref(part);
    let paved = |streets: &[Street]| Vec::from_iter(streets.iter().map(|street| street.polygon.clone()));
    let mut pieces = partition(part, &paved(&streets));
    pieces.sort_by_key(|&(_, street, _)| street);
    let mut streets = connected(pieces.into_iter().map(|(_, at, polygon)| Street { polygon, ..streets[at] }).collect());

    let left = overlay(part, &paved(&streets), BooleanOp::Subtract);
    let (mut blocks, offcuts): (Vec<_>, Vec<_>) =
        left.into_iter().partition(|block| block.area() >= OFFCUT * rules.block_area());
    let kerbs = Fences::new(streets.iter().map(|street| &street.polygon));
    for offcut in offcuts {
        let beside = kerbs.neighbours(&offcut).first().map(|&(street, _)| street);
        match beside.and_then(|at| Some((at, joined(&streets[at].polygon, &offcut)?))) {
            Some((at, both)) => streets[at].polygon = both,
            None => blocks.push(offcut),
        }
    }
    blocks.sort_by_cached_key(|block| {
        let centre = (block.centroid() * 1e3).round();
        (centre.y as i64, centre.x as i64)
    });
    (streets, blocks)
}

/// The largest group of pieces that share edges. A way out can reach into the site again, across an inlet.
fn connected(streets: Vec<Street>) -> Vec<Street> {
    let key = |edge: [DVec2; 2]| edge.map(|end| end.to_array().map(f64::to_bits));
    let edges = || (0..).zip(&streets).flat_map(|(at, street)| street.polygon.edges().map(move |edge| (edge, at)));
    let owners: FxHashMap<_, u32> = edges().map(|(edge, at)| (key(edge), at)).collect();
    let links = edges().filter_map(|([from, to], at)| Some([at, *owners.get(&key([to, from]))?]));
    let groups = connected_components(streets.len(), links);
    let mut areas = vec![0.0; streets.len()];
    streets.iter().zip(&groups).for_each(|(street, &group)| areas[group as usize] += street.polygon.area());
    let largest = (0..areas.len()).max_by(|&a, &b| areas[a].total_cmp(&areas[b]));
    streets.into_iter().zip(groups).filter(|(_, group)| Some(*group as usize) == largest).map(|kept| kept.0).collect()
}
