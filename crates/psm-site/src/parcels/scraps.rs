//! What is too small to be a lot joins a neighbour, or is left over.

use glam::DVec2;
use psm_geometry::planar::Polygon;

use super::Lot;
use super::rules::ParcelRules;
use crate::plane::{direction, joined};
use crate::segments::{Fences, Segments};

/// The lots of one row, in order, with each that falls short joined to the next, or else to the one before.
pub(super) fn of_full_size(row: Vec<Lot>, street: &Segments, rules: &ParcelRules) -> Vec<Lot> {
    let is_lot = |polygon: &Polygon, angle: f64| {
        let fronts = polygon.edges().filter(|&edge| street.carry(edge));
        rules.allow(polygon.area(), fronts.map(|[from, to]| direction(angle).dot(to - from).max(0.0)).sum())
    };
    let join = |lot: &mut Lot, short: &Lot| {
        let both = joined(&lot.polygon, &short.polygon).filter(|both| is_lot(both, lot.angle));
        both.map(|both| lot.polygon = both).is_some()
    };
    let (mut lots, mut row) = (Vec::<Lot>::new(), row.into_iter().peekable());
    while let Some(lot) = row.next() {
        if is_lot(&lot.polygon, lot.angle) {
            lots.push(lot);
        } else if !row.peek_mut().is_some_and(|next| join(next, &lot))
            && let Some(before) = lots.last_mut()
        {
            join(before, &lot);
        }
    }
    lots
}

/// Gives each small piece of the rest to the lot that it lies along most, unless that would make the lot too deep.
pub(super) fn give_away(rest: &mut Vec<Polygon>, lots: &mut [Lot], rules: &ParcelRules) {
    let is_scrap = |piece: &Polygon| piece.area() < rules.min_area.max(rules.frontage * rules.depth / 2.0);
    if !rest.iter().any(is_scrap) {
        return;
    }
    let fences = Fences::new(lots.iter().map(|lot| &lot.polygon));
    rest.retain(|piece| {
        if !is_scrap(piece) {
            return true;
        }
        let may_take = |&(at, length): &(usize, f64)| {
            let (front, inward) = (lots[at].front, direction(lots[at].angle).perp());
            let is_within = |point: &DVec2| (*point - front).dot(inward) <= rules.depth * (1.0 + 1e-9);
            length >= piece.perimeter() / 5.0 && piece.outer.iter().all(is_within)
        };
        let taker = fences.neighbours(piece).into_iter().find(may_take);
        let both = taker.and_then(|(at, _)| Some((at, joined(&lots[at].polygon, piece)?)));
        both.map(|(at, both)| lots[at].polygon = both).is_none()
    });
}
