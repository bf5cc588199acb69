//! What is too small to be a lot joins a neighbour, or is left over.

use glam::DVec2;
use psm_geometry::planar::Polygon;

use super::Lot;
use super::rules::ParcelRules;
use crate::path;
use crate::plane::{direction, joined};
use crate::segments::Segments;

/// The lots of one row, in order, with each that falls short joined to the next, or else to the one before.
pub(super) fn of_full_size(row: Vec<Lot>, street: &Segments, rules: &ParcelRules) -> Vec<Lot> {
    let is_lot = |polygon: &Polygon| {
        let frontage = polygon.edges().filter(|&edge| street.carry(edge)).map(|edge| path::length(&edge)).sum();
        rules.allow(polygon.area(), frontage)
    };
    let (mut lots, mut short) = (Vec::<Lot>::new(), None::<Lot>);
    for mut lot in row {
        if let Some(before) = short.take() {
            match joined(&before.polygon, &lot.polygon).filter(is_lot) {
                Some(both) => lot.polygon = both,
                None => join_last(&mut lots, &before, is_lot),
            }
        }
        if is_lot(&lot.polygon) { lots.push(lot) } else { short = Some(lot) }
    }
    short.inspect(|short| join_last(&mut lots, short, is_lot));
    lots
}

fn join_last(lots: &mut [Lot], short: &Lot, is_lot: impl Fn(&Polygon) -> bool) {
    if let Some(last) = lots.last_mut()
        && let Some(both) = joined(&last.polygon, &short.polygon).filter(is_lot)
    {
        last.polygon = both;
    }
}

/// Gives each small piece of the rest to the lot that it lies along most, unless that would make the lot too deep.
pub(super) fn give_away(rest: &mut Vec<Polygon>, lots: &mut [Lot], rules: &ParcelRules) {
    let is_scrap = |piece: &Polygon| piece.area() < rules.min_area.max(rules.frontage * rules.depth / 2.0);
    if !rest.iter().any(is_scrap) {
        return;
    }
    let owners: Vec<_> = lots.iter().enumerate().flat_map(|(at, lot)| lot.polygon.edges().map(move |_| at)).collect();
    let fences = Segments::new(lots.iter().flat_map(|lot| lot.polygon.edges()));
    rest.retain(|piece| {
        if !is_scrap(piece) {
            return true;
        }
        let mut shared = std::collections::BTreeMap::<usize, f64>::new();
        for edge in fences.mark_ends(piece).edges().filter(|&edge| fences.carry(edge)) {
            if let Some(fence) = fences.nearest(edge[0].midpoint(edge[1])) {
                *shared.entry(owners[fence.segment]).or_default() += path::length(&edge);
            }
        }
        let may_take = |&(at, length): &(usize, f64)| {
            let (front, inward) = (lots[at].front, direction(lots[at].angle).perp());
            let is_within = |point: &DVec2| (*point - front).dot(inward) <= rules.depth * (1.0 + 1e-9);
            length >= piece.perimeter() / 5.0 && piece.outer.iter().all(is_within)
        };
        let taker = shared.into_iter().filter(may_take).max_by(|a, b| a.1.total_cmp(&b.1));
        let both = taker.and_then(|(at, _)| Some((at, joined(&lots[at].polygon, piece)?)));
        both.map(|(at, both)| lots[at].polygon = both).is_none()
    });
}
