//! Growing the network: existing roads are carried in, and then each cell is cut until it is about a block in size.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::appraisal::{Appraiser, Grade, Proposal};
use super::cell::{Cell, Place};
use super::dimensions::{Family, StreetRules};
use super::search::{Search, best};
use super::subdivision::{Cut, EdgeKind, Subdivision};
use crate::Alignment;
use crate::path;

/// In blocks' worth of ground: the least that is cut, and the most that is left if a cramped street can cut it.
const SMALLEST_CUT: f64 = 1.15;
const LARGEST_LEFT: f64 = 1.8;
/// A cell that goes back this many widths of a block from its streets, on average, needs another whatever its size.
const REMOTE: f64 = 1.3;

pub(super) struct Grower<'a> {
    pub plan: Subdivision,
    pub rules: &'a StreetRules,
    pub alignment: Alignment<'a>,
    pub has_roads: bool,
    pub should_stop: &'a dyn Fn() -> bool,
}

impl Grower<'_> {
    pub fn grow(mut self) -> Subdivision {
        self.carry_roads_in();
        if self.plan.cells.len() == 1 {
            match self.search(0, |search| search.spine()) {
                Some(spine) => self.build(spine),
                None => return self.plan,
            }
        }
        self.join_networks();
        // These come early, while there is still room for the junction that they start from.
        self.for_each_cell(|search| best(search.passages_through_neck().into_iter().map(Proposal::favouring_length)));
        self.divide();
        self.meet_roads();
        self.open_ways_out();
        self.join_networks();
        self.plan
    }

    /// What `choose` picks for a cell.
    fn search(&self, cell: usize, choose: impl FnOnce(&Search) -> Option<Proposal>) -> Option<Cut> {
        if self.plan.cells[cell].is_empty() || (self.should_stop)() {
            return None;
        }
        let cell = &Cell::new(&self.plan, cell);
        let appraiser = Appraiser { cell, rules: self.rules, alignment: self.alignment, has_roads: self.has_roads };
        let proposal = choose(&Search { appraiser })?;
        let (route, edge) = (proposal.route, |place: Place| cell.edges[place.segment]);
        Some(Cut { first: edge(route.start), last: route.end.map(edge), points: route.points, family: proposal.family })
    }

    /// The ground that a cell would leave between its streets, in blocks.
    fn size(&self, cell: &Cell) -> f64 {
        (cell.area - cell.street_length * self.rules.width / 2.0) / self.rules.block_area()
    }

    /// Lays a street, and carries it on across the streets that it meets for as long as it does good there.
    fn build(&mut self, street: Cut) {
        for mut end in self.plan.cut(&street) {
            while let Some(onward) = self.continuation(end, street.family) {
                end = self.plan.cut(&onward)[1];
            }
        }
    }

    /// `end` is the half-edge that leads from the end of a street back along it.
    fn continuation(&self, end: usize, family: Family) -> Option<Cut> {
        let node = self.plan.start(end);
        let beyond = self.plan.fan(end).nth(2).filter(|_| node.streets == 3 && node.rim.is_none())?;
        let [junction, before] = self.plan.ends(end);
        self.search(self.plan.edges[beyond].cell?, |search| {
            let cell = search.cell();
            let start = cell.start(cell.edges.iter().position(|&edge| edge == beyond)?);
            let onward = search.onward(start, (junction - before).normalize(), family)?;
            (self.size(cell) >= SMALLEST_CUT && onward.grade == Grade::Sound && onward.is_gain).then_some(onward)
        })
    }

    fn carry_roads_in(&mut self) {
        for node in 0..self.plan.nodes.len() {
            let Some(heading) = self.plan.nodes[node].entry.filter(|_| self.plan.nodes[node].streets == 0) else {
                continue;
            };
            let inner = self.plan.edges.iter().position(|edge| edge.from == node && edge.cell.is_some());
            let Some((edge, cell)) = inner.and_then(|edge| Some((edge, self.plan.edges[edge].cell?))) else { continue };
            let street = self.search(cell, |search| {
                let start = search.cell().start(search.cell().edges.iter().position(|&own| own == edge)?);
                best(search.all_from(start, heading, None))
            });
            street.into_iter().for_each(|street| self.build(street));
        }
    }

    /// Cuts every cell that borders two networks, from the one to the other.
    fn join_networks(&mut self) {
        self.for_each_cell(|search| {
            let cell = search.cell();
            let joins = |Proposal { route, .. }: &Proposal| {
                let reached = route.end.and_then(|end| cell.network(end.segment));
                reached.is_some() && reached != cell.network(route.start.segment)
            };
            if !cell.has_separate_networks() {
                return None;
            }
            let along_field = best(search.branches().into_iter().filter(joins));
            (along_field.filter(|proposal| proposal.grade == Grade::Sound)).or_else(|| {
                let all = search.all_branches().into_iter().chain(search.passages_between_networks());
                best(all.filter(joins))
            })
        });
    }

    /// Builds what `choose` picks for each cell, also for those that this makes.
    fn for_each_cell(&mut self, choose: impl Fn(&Search) -> Option<Proposal>) {
        let mut cell = 0;
        while cell < self.plan.cells.len() {
            self.search(cell, &choose).into_iter().for_each(|street| self.build(street));
            cell += 1;
        }
    }

    /// The largest cell goes first, since its street sets the line for the smaller ones that it is carried through.
    fn divide(&mut self) {
        let (mut waiting, mut known) = (BinaryHeap::new(), 0);
        loop {
            for cell in (known..self.plan.cells.len()).filter(|&cell| !self.plan.cells[cell].is_empty()) {
                let size = self.size(&Cell::new(&self.plan, cell));
                if size >= SMALLEST_CUT {
                    waiting.push(((size * 1e6).round() as u64, Reverse(cell)));
                }
            }
            known = self.plan.cells.len();
            let Some((_, Reverse(cell))) = waiting.pop() else { return };
            let street = self.search(cell, |search| self.division(search));
            street.into_iter().for_each(|street| self.build(street));
        }
    }

    /// The larger the cell, the worse a street is good enough.
    fn division(&self, search: &Search) -> Option<Proposal> {
        let size = self.size(search.cell());
        let is_welcome = |proposal: &Proposal| proposal.grade == Grade::Sound && proposal.is_gain;
        let welcome = best(search.branches().into_iter().filter(is_welcome));
        let is_remote = search.cell().area > REMOTE * self.rules.block_width * search.cell().street_length;
        if welcome.is_some() || size <= LARGEST_LEFT && !is_remote {
            return welcome;
        }
        let (mut all, mut worst) = (search.all_branches(), Grade::Cramped);
        if size <= LARGEST_LEFT {
            all.retain(|proposal| search.is_useful(proposal));
        } else if size > 2.0 {
            all.extend(search.passages_to_land());
            worst = Grade::Short;
        }
        let is_last_resort =
            |proposal: &Proposal| size > 4.0 && proposal.grade == Grade::Poor && search.is_useful(proposal);
        let allowed = all.into_iter().filter(|proposal| proposal.grade <= worst || is_last_resort(proposal));
        best(allowed.map(Proposal::favouring_length))
    }

    /// Gives a way in to each length of roadside that has none.
    fn meet_roads(&mut self) {
        let gap = self.rules.junction_gap();
        self.for_each_cell(|search| {
            let cell = search.cell();
            let is_roadside = |segment: usize| cell.kind(segment) == EdgeKind::Roadside;
            let starts_run = |&first: &usize| is_roadside(first) && !is_roadside(cell.before(first));
            (0..cell.edges.len()).filter(starts_run).find_map(|first| {
                let run = std::iter::successors(Some(first), |&at| Some(cell.after(at)).filter(|&at| is_roadside(at)));
                let run: Vec<_> = run.collect();
                let length: f64 = run.iter().map(|&segment| path::length(&cell.segments.ends[segment])).sum();
                let has_street = |segment: usize| cell.plan.start(cell.edges[segment]).streets > 0;
                if length < gap || has_street(first) || has_street(cell.after(run[run.len() - 1])) {
                    return None;
                }
                let starts = (1..8).map(|eighth| cell.advance(cell.start(first), length * f64::from(eighth) / 8.0));
                let all = starts.flat_map(|start| search.all_from(start, search.heading_from(start), None));
                best(all.filter(|proposal| proposal.route.end.is_some_and(|end| cell.kind(end.segment).is_street())))
            })
        });
    }

    /// Where holes or bends have left the network with one way out, gives it a second.
    fn open_ways_out(&mut self) {
        let is_way_out = |rim: EdgeKind| matches!(rim, EdgeKind::Boundary | EdgeKind::Roadside);
        let has_two = |plan: &Subdivision| {
            plan.nodes.iter().filter(|node| node.streets > 0 && node.rim.is_some_and(is_way_out)).nth(1).is_some()
        };
        if has_two(&self.plan) {
            return;
        }
        self.for_each_cell(|search| {
            let cell = search.cell();
            let all = if has_two(cell.plan) { Vec::new() } else { search.all_branches() };
            let leaves = |proposal: &Proposal| proposal.route.end.is_some_and(|end| is_way_out(cell.kind(end.segment)));
            best(all.into_iter().filter(leaves))
        });
    }
}
