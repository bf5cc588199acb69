//! Finding a way through the necks and bends of a cell, where no line of the field leads.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec2, IVec2};
use rustc_hash::FxHashSet;

use super::appraisal::{Grade, Proposal};
use super::cell::{Cell, Place};
use super::dimensions::{Family, StreetRules};
use super::search::{MAX_STARTS, OFF_THE_FIELD, Search};
use super::trace::Steering;
use crate::path;
use crate::segments::Hit;

/// The search gives up after ground of about 300 times a block's width squared.
const MAX_VISITS: usize = 20_000;
const MOVES: [[i32; 2]; 4] = [[1, 0], [1, 1], [2, 1], [1, 2]];

/// A point of the grid that has been reached.
struct Visit {
    point: DVec2,
    /// The nearest point of the outline.
    nearest: Hit,
    /// The least distance from the boundary on the way here.
    narrowest: f64,
    before: Option<usize>,
    start: Place,
}

/// The cheapest ways from some places on the outline to all the ground that a street can reach, keeping to the middle.
struct Passages {
    /// From near to far.
    visits: Vec<Visit>,
}

impl Passages {
    /// Dijkstra's search on a grid of one step.
    fn new(cell: &Cell, rules: &StreetRules, starts: &[Place]) -> Passages {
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
    fn to(&self, visit: &Visit) -> (Place, Vec<DVec2>) {
        let back = std::iter::successors(Some(visit), |visit| visit.before.map(|before| &self.visits[before]));
        let mut points: Vec<_> = back.map(|visit| visit.point).chain([visit.start.point]).collect();
        points.reverse();
        (visit.start, points)
    }
}

impl Search<'_> {
    /// Streets that wind their way to the furthest ground that has room for lots.
    pub fn passages_to_land(&self) -> Vec<Proposal> {
        let rules = self.appraiser.rules;
        self.passages_to(|visit| visit.nearest.distance >= rules.width / 2.0 + 0.27 * rules.block_width)
    }

    /// The same to ground that has room for blocks, and lies behind a neck.
    pub fn passages_through_neck(&self) -> Vec<Proposal> {
        let width = self.appraiser.rules.block_width;
        self.passages_to(|visit| visit.nearest.distance >= 0.7 * width && visit.narrowest < 0.4 * width)
    }

    fn passages_to(&self, is_goal: impl Fn(&&Visit) -> bool) -> Vec<Proposal> {
        let passages = self.passages(|_| true);
        passages
            .visits
            .iter()
            .rfind(is_goal)
            .map_or_else(Vec::new, |goal| self.along(passages.to(goal), goal.nearest.distance))
    }

    /// Streets that wind their way from one of the cell's networks towards another.
    pub fn passages_between_networks(&self) -> Vec<Proposal> {
        let cell = self.cell();
        let first = (0..cell.edges.len()).find_map(|segment| cell.network(segment));
        let passages = self.passages(|start| cell.network(start.segment) == first);
        let goals = passages
            .visits
            .iter()
            .filter(|visit| cell.network(visit.nearest.segment).is_some_and(|network| Some(network) != first));
        let route = |goal: &Visit| {
            let (start, mut way) = passages.to(goal);
            way.push(goal.nearest.point);
            let end = Place { segment: goal.nearest.segment, point: goal.nearest.point };
            let way = path::evenly(&way, self.appraiser.rules.step());
            self.propose(self.tracer(Steering::Middle).smoothed(start, Some(end), way), Family::Long, 0.0)
        };
        goals.step_by(4).take(MAX_STARTS).filter_map(route).collect()
    }

    fn passages(&self, may_start: impl Fn(&Place) -> bool) -> Passages {
        let starts = self.close_starts().into_iter().map(|(start, _)| start);
        let starts: Vec<_> =
            starts.filter(|start| may_start(start) && self.appraiser.allows_junction(*start)).collect();
        Passages::new(self.cell(), self.appraiser.rules, &starts)
    }

    /// Streets that take this way until it has half the `room` of its end, and then go on by themselves; and one
    /// that ends with it.
    fn along(&self, (start, way): (Place, Vec<DVec2>), room: f64) -> Vec<Proposal> {
        let way = path::evenly(&way, self.appraiser.rules.step());
        let mut routes = vec![self.tracer(Steering::Middle).smoothed(start, None, way.clone())];
        let is_narrow =
            |&point: &DVec2| self.cell().segments.nearest(point).is_some_and(|hit| hit.distance < room / 2.0);
        let first = way.iter().rposition(is_narrow).unwrap_or(0).max(4);
        for last in (first..way.len()).step_by(way.len().div_ceil(MAX_STARTS)) {
            let heading = (way[last] - way[last - 4]).normalize_or(DVec2::X);
            routes.push(self.tracer(Steering::Middle).beyond(start, &way[..=last], heading));
        }
        let proposals = routes.into_iter().filter_map(|route| self.propose(route, Family::Long, 3.0 * OFF_THE_FIELD));
        // What it opens up makes good the lack of land on the way.
        let allowed = proposals.filter(|proposal| proposal.grade < Grade::Forced && self.is_useful(proposal));
        allowed.map(|proposal| Proposal { grade: proposal.grade.min(Grade::Cramped), ..proposal }).collect()
    }
}
