//! Lining the streets of a block with lots.
//!
//! The longest frontage goes first, and takes its corners whole. Each later one is found again on the ground that is
//! left, so that its row ends against the lots that are there.

mod frontages;
mod row;
mod rules;
mod scraps;

use glam::DVec2;
use psm_geometry::memory::{self, Need};
use psm_geometry::planar::{Polygon, overlay, partition};
use psm_geometry::{BooleanOp, Error, Number, Result};

use crate::segments::Segments;
use crate::{Site, path};
use row::{Ground, Row};
pub use rules::{MIN_FRONTAGE, ParcelRules};

const MAX_LOTS: usize = 200_000;
const BYTES_PER_LOT: usize = 4000;
/// For this many rounds a row waits for every longer one near it. Later it waits only for those that are being laid,
/// or a zigzag of many rows would take a round for each.
const ORDERLY_ROUNDS: usize = 12;

/// Lots, and the ground that they leave.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Parcels {
    /// Row by row, each from left to right as seen from its street.
    pub lots: Vec<Lot>,
    /// Courts and scraps.
    pub rest: Vec<Polygon>,
}

/// Ground for one house.
#[derive(Debug)]
#[non_exhaustive]
pub struct Lot {
    /// In the plan.
    pub polygon: Polygon,
    /// Along its street, which is on the right of that direction.
    pub angle: f64,
    /// The middle of its frontage.
    front: DVec2,
}

/// Lines the edges `on_street` with lots. Lots and the rest have corners where those edges end.
/// If `should_stop` says so, the result is unfinished.
pub fn parcels(
    site: &Site,
    on_street: &[[DVec2; 2]],
    rules: &ParcelRules,
    should_stop: &dyn Fn() -> bool,
) -> Result<Parcels> {
    let count = on_street.iter().map(|edge| path::length(edge)).sum::<f64>() / rules.frontage;
    if count > MAX_LOTS as f64 {
        let count = Number(count.round());
        return Err(Error::new(format!("the streets have room for {count} lots, and the limit is {MAX_LOTS}"))
            .with_hint("divide the site first, with `streets` or `bsp`"));
    }
    let _room = memory::reserve(count as usize, BYTES_PER_LOT, Need::Shapes);
    let street = Segments::new(on_street.iter().copied());
    let (mut lots, mut rest, mut waiting) = (Vec::new(), site.parts().to_vec(), on_street.to_vec());
    for round in 0.. {
        if waiting.is_empty() || should_stop() {
            break;
        }
        let unserved = Segments::new(waiting);
        rest = rest.iter().map(|part| unserved.mark_ends(part)).collect();
        let mut frontages = frontages::frontages(&rest, &unserved, rules);
        let shortest = if lots.is_empty() { MIN_FRONTAGE } else { rules.narrowest() };
        frontages.retain(|front| path::length(front) >= shortest * rules::SLACK);
        let (now, later) = take_turns(frontages, 2.0 * rules.depth, round < ORDERLY_ROUNDS);
        waiting = later.iter().flat_map(|front| front.array_windows().copied()).collect();

        let ground = Ground { outline: Segments::new(rest.iter().flat_map(Polygon::edges)), unserved: &unserved };
        let rows = trimmed(now.iter().map(|front| Row::new(front, &ground, rules).lots()).collect(), &rest, &street);
        let laid: Vec<_> = rows.into_iter().flat_map(|row| scraps::of_full_size(row, &street, rules)).collect();
        if !laid.is_empty() {
            rest = overlay(&rest, &Vec::from_iter(laid.iter().map(|lot| lot.polygon.clone())), BooleanOp::Subtract);
            lots.extend(laid);
        }
    }
    scraps::give_away(&mut rest, &mut lots, rules);
    for polygon in lots.iter_mut().map(|lot| &mut lot.polygon).chain(&mut rest) {
        *polygon = street.mark_ends(polygon);
    }
    Ok(Parcels { lots, rest })
}

type Frontages = Vec<Vec<DVec2>>;

/// Those that can be laid now, since none of them comes within `apart` of one before it, and those that must wait.
fn take_turns(frontages: Frontages, apart: f64, is_orderly: bool) -> (Frontages, Frontages) {
    let owners: Vec<_> = frontages.iter().enumerate().flat_map(|(at, front)| vec![at; front.len() - 1]).collect();
    let all = Segments::new(frontages.iter().flat_map(|front| front.array_windows().copied()));
    let (mut turns, mut is_now) = ((Vec::new(), Vec::new()), Vec::<bool>::new());
    for (at, front) in frontages.into_iter().enumerate() {
        let goes_before = |segment: usize| owners[segment] < at && (is_orderly || is_now[owners[segment]]);
        let waits = front.array_windows().any(|&edge| all.near(edge, apart).any(goes_before));
        is_now.push(!waits);
        if waits { turns.1.push(front) } else { turns.0.push(front) }
    }
    turns
}

/// Each lot as its largest piece of the ground that lies on the street.
fn trimmed(mut rows: Vec<Vec<Lot>>, ground: &[Polygon], street: &Segments) -> Vec<Vec<Lot>> {
    let mut lots: Vec<_> = rows.iter_mut().flatten().collect();
    let tiles: Vec<_> = lots.iter_mut().map(|lot| std::mem::take(&mut lot.polygon)).collect();
    for (_, at, piece) in partition(ground, &tiles) {
        if piece.area() > lots[at].polygon.area() && piece.edges().any(|edge| street.carry(edge)) {
            // The union drops the points that the trimming has left along straight edges.
            let whole = overlay(std::slice::from_ref(&piece), &[], BooleanOp::Union).pop();
            lots[at].polygon = street.mark_ends(&whole.unwrap_or(piece));
        }
    }
    rows.iter_mut().for_each(|row| row.retain(|lot| !lot.polygon.outer.is_empty()));
    rows
}
