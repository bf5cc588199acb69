//! The lengths of street, from corner to corner, that each get one row of lots.

use std::collections::BTreeSet;

use glam::DVec2;
use psm_geometry::planar::{Polygon, ring_edges};

use super::rules::ParcelRules;
use crate::path::{self, turn};
use crate::segments::Segments;

/// A street that turns this much, within half a lot's depth to either side, turns a corner.
const CORNER: f64 = 0.96;
/// A row bends no more than this in all, so that it never faces itself.
const MAX_BEND: f64 = 2.0;

/// Each has the ground on its left. The longest come first, and of equal ones those that are parallel to the first.
pub(super) fn frontages(ground: &[Polygon], street: &Segments, rules: &ParcelRules) -> Vec<Vec<DVec2>> {
    let chains = ground.iter().flat_map(Polygon::rings).flat_map(|ring| chains(ring, street, rules));
    let sides = chains.flat_map(|chain| split(&chain, corners(&chain, rules)));
    let mut frontages: Vec<_> = sides.flat_map(|side| rows_of(&side, rules)).collect();
    let chord = |line: &[DVec2]| (line[line.len() - 1] - line[0]).normalize_or_zero();
    let millimetres = |length: f64| (length * 1e3).round() as i64;
    let longest =
        frontages.iter().max_by_key(|line| (millimetres(path::length(line)), millimetres(chord(line).x.abs())));
    let grain = longest.map_or(DVec2::X, |line| chord(line));
    frontages.sort_by_cached_key(|line| -millimetres(path::length(line) * (1.0 + 0.2 * chord(line).dot(grain).abs())));
    frontages
}

/// The unbroken runs of a ring that lie on the street.
fn chains(ring: &[DVec2], street: &Segments, rules: &ParcelRules) -> Vec<Vec<DVec2>> {
    let is_on_street: Vec<_> = ring_edges(ring).map(|edge| street.carry(edge)).collect();
    let Some(first) = is_on_street.iter().position(|on| !on) else { return vec![opened(ring, rules)] };
    let edges: Vec<_> = (first..first + ring.len()).map(|edge| edge % ring.len()).collect();
    let runs = edges.chunk_by(|&a, &b| is_on_street[a] == is_on_street[b]).filter(|run| is_on_street[run[0]]);
    runs.map(|run| (run[0]..=run[0] + run.len()).map(|at| ring[at % ring.len()]).collect()).collect()
}

/// Once round a ring from its sharpest corner, or from the middle of an edge if it has only bends.
fn opened(ring: &[DVec2], rules: &ParcelRules) -> Vec<DVec2> {
    let thrice = ring.repeat(3);
    let distances = path::distances(&thrice);
    let reach = (rules.corner_size() / 2.0).min(distances[ring.len()] / 8.0);
    let sharpness = |at: usize| turn_within(&thrice, &distances, ring.len() + at, [reach; 2]);
    let first = (0..ring.len()).max_by(|&a, &b| sharpness(a).total_cmp(&sharpness(b))).unwrap_or(0);
    let mut chain = thrice[first..=first + ring.len()].to_vec();
    if sharpness(first) < CORNER {
        chain[0] = chain[0].midpoint(chain[1]);
        chain.push(chain[0]);
    }
    chain
}

/// How much a line turns at a point, judged from these distances behind and ahead.
fn turn_within(line: &[DVec2], distances: &[f64], at: usize, [behind, ahead]: [f64; 2]) -> f64 {
    let [before, after] = [-behind, ahead].map(|away| path::locate(line, distances, distances[at] + away).1);
    turn(line[at] - before, after - line[at]).abs()
}

/// The indices of its corners and its ends. The sharpest point of a rounded corner stands for all of it.
fn corners(chain: &[DVec2], rules: &ParcelRules) -> BTreeSet<usize> {
    let distances = path::distances(chain);
    let sharpness = |at: usize, corners: &BTreeSet<usize>| {
        let neighbours = [corners.range(..at).next_back(), corners.range(at..).next()];
        let reach = neighbours.map(|corner| corner.map_or(0.0, |&corner| (distances[corner] - distances[at]).abs()));
        turn_within(chain, &distances, at, reach.map(|reach| reach.min(rules.corner_size() / 2.0)))
    };
    let mut corners = BTreeSet::from([0, chain.len() - 1]);
    let mut sharp: Vec<_> = (1..chain.len() - 1).map(|at| (sharpness(at, &corners), at)).collect();
    sharp.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, at) in sharp {
        if sharpness(at, &corners) >= CORNER {
            corners.insert(at);
        }
    }
    corners
}

/// A side in parts that each bend as far as a row may. They meet in the middle of an edge, so that no bend is shared.
fn rows_of(side: &[DVec2], rules: &ParcelRules) -> Vec<Vec<DVec2>> {
    let significant = path::significant(side, rules.corner_size() / 20.0);
    let (mut rows, mut row, mut taken, mut bent) = (Vec::new(), Vec::new(), 0, 0.0);
    for &[before, at, after] in significant.array_windows() {
        let bend = turn(side[at] - side[before], side[after] - side[at]);
        bent += bend;
        if bent.abs() > MAX_BEND {
            let edge = before.midpoint(at);
            let middle = side[edge].midpoint(side[edge + 1]);
            row.extend(side[taken..=edge].iter().chain([&middle]));
            rows.push(std::mem::replace(&mut row, vec![middle]));
            (taken, bent) = (edge + 1, bend);
        }
    }
    row.extend(&side[taken..]);
    rows.push(row);
    rows
}

fn split(line: &[DVec2], at: BTreeSet<usize>) -> Vec<Vec<DVec2>> {
    Vec::from_iter(at).array_windows().map(|&[from, to]| line[from..=to].to_vec()).collect()
}
