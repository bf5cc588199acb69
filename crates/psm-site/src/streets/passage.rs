//! Finding a way through the necks and bends of a cell, where no line of the field leads.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, IVec2};
use rustc_hash::FxHashSet;

use super::cell::{Cell, Place};
use super::dimensions::StreetRules;
use crate::segments::Hit;

/// The search gives up after ground of about 300 times a block's width squared.
const MAX_VISITS: usize = 20_000;
const MOVES: [[i32; 2]; 4] = [[1, 0], [1, 1], [2, 1], [1, 2]];

/// A point of the grid that has been reached.
pub(super) struct Visit {
    point: DVec2,
    /// The nearest point of the outline.
    pub nearest: Hit,
    /// The least distance from the boundary on the way here.
    pub narrowest: f64,
    before: Option<usize>,
    start: Place,
}

/// The cheapest ways from some places on the outline to all the ground that a street can reach, keeping to the middle.
pub(super) struct Passages {
    /// From near to far.
    pub visits: Vec<Visit>,
}

impl Passages {
    /// Dijkstra's search on a grid of one step.
    pub fn new(cell: &Cell, rules: &StreetRules, starts: &[Place]) -> Passages {
        let (step, least) = (rules.step(), 0.8 * rules.width);
        let origin = cell.start(0).point;
        let (mut visits, mut seen) = (Vec::<Visit>::new(), FxHashSet::default());
        let mut waiting = BinaryHeap::new();
        for (at, &start) in starts.iter().enumerate() {
            let inward = cell.inward(start, rules.widest());
            let node = ((start.point + inward * (rules.widest() + step) - origin) / step).round().as_ivec2();
            waiting.push(Reverse((0_f64.to_bits(), node.to_array(), None::<usize>, at)));
        }
        while let Some(Reverse((cost, node, before, start))) = waiting.pop().filter(|_| visits.len() < MAX_VISITS) {
            let point = origin + IVec2::from(node).as_dvec2() * step;
            let from = before.map_or(starts[start].point, |before| visits[before].point);
            let is_blocked = || cell.segments.cast(from, (point - from).normalize(), from.distance(point)).is_some();
            if seen.contains(&node) || is_blocked() {
                continue;
            }
            seen.insert(node);
            let Some(nearest) = cell.segments.nearest(point).filter(|hit| hit.distance >= least) else { continue };
            let weight = 1.0 + (rules.block_width / 2.0 / nearest.distance).powi(3);
            let moves = MOVES.map(IVec2::from).map(|one| [one, one.perp(), -one, -one.perp()]);
            // A long move near the outline could graze a corner.
            for one in
                moves.into_iter().flatten().filter(|one| one.length_squared() == 1 || nearest.distance > least + step)
            {
                let next = IVec2::from(node).saturating_add(one).to_array();
                if !seen.contains(&next) {
                    let cost = f64::from_bits(cost) + weight * one.as_dvec2().length();
                    waiting.push(Reverse((cost.to_bits(), next, Some(visits.len()), start)));
                }
            }
            let from_boundary = if cell.kind(nearest.segment).is_street() { f64::INFINITY } else { nearest.distance };
            let narrowest = before.map_or(f64::INFINITY, |before| visits[before].narrowest).min(from_boundary);
            visits.push(Visit { point, nearest, narrowest, before, start: starts[start] });
        }
        Passages { visits }
    }

    /// Where the way to a visit starts, and its points from there.
    pub fn to(&self, visit: &Visit) -> (Place, Vec<DVec2>) {
        let back = std::iter::successors(Some(visit), |visit| visit.before.map(|before| &self.visits[before]));
        let mut points: Vec<_> = back.map(|visit| visit.point).chain([visit.start.point]).collect();
        points.reverse();
        (visit.start, points)
    }
}
