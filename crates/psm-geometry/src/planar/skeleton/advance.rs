//! Moving the front from event to event.
//!
//! There is one kind of event: some stretches of the front pass through one point. Whichever prediction led there,
//! all of them are looked up by position, cut at the point, and joined again in their order round it. So any
//! number of things may happen at once, and the order of the sides does not matter.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use glam::DVec2;

use super::front::{Corner, Few, Front, Line, Node};
use super::junction::rejoined;

/// What the corners leave behind them.
pub(super) struct Tracks {
    /// The points of the outline come first.
    pub nodes: Vec<Node>,
    /// For each node, itself or an earlier node at the same place.
    pub same_as: Vec<usize>,
    /// Edges, each with the side whose face is on its left.
    pub edges: Vec<(usize, [usize; 2])>,
    /// The front where it stopped, each edge with its side.
    pub front: Vec<(usize, [usize; 2])>,
}

#[derive(Clone, Copy)]
enum Cause {
    /// The stretch between these corners shrinks to nothing.
    Collapse([usize; 2]),
    /// A reflex corner runs into the stretch between two others.
    Strike(usize, [usize; 2]),
    /// The stretches at this corner lie on each other, and close up at once.
    Fold(usize),
}

struct Event {
    place: Node,
    cause: Cause,
}

impl Event {
    fn due(&self) -> f64 {
        if matches!(self.cause, Cause::Fold(_)) { f64::NEG_INFINITY } else { self.place.time }
    }
}

impl Ord for Event {
    fn cmp(&self, other: &Event) -> Ordering {
        other.due().total_cmp(&self.due())
    }
}

impl PartialOrd for Event {
    fn partial_cmp(&self, other: &Event) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Event {
    fn eq(&self, other: &Event) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Event {}

struct Advance {
    front: Front,
    tracks: Tracks,
    alive: Vec<usize>,
    /// The living reflex corners, each with the time of its next strike.
    strikers: Vec<(usize, f64)>,
    events: BinaryHeap<Event>,
    now: f64,
    limit: f64,
}

/// Moves the sides of the rings to their left by `distance`. `None` if rounding keeps the events from ending.
/// Sharp corners are capped, unless they go on for ever, as under a roof, which has one slope for each side.
pub(super) fn advance(rings: &[&[DVec2]], distance: f64, tolerance: f64) -> Option<(Tracks, Vec<Line>)> {
    let mut advance = Advance::new(rings, distance, tolerance);
    let most_corners = 16 * advance.alive.len();
    while let Some(event) = advance.events.pop() {
        advance.handle(event);
        if advance.front.corners.len() > most_corners {
            return None;
        }
    }
    (distance.is_finite() || advance.alive.is_empty()).then(|| advance.stop(distance))
}

impl Advance {
    fn new(rings: &[&[DVec2]], distance: f64, tolerance: f64) -> Advance {
        let count = rings.iter().map(|ring| ring.len()).sum();
        let (lines, corners) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut front = Front { lines, side_count: count, corners, tolerance };
        let mut nodes = Vec::with_capacity(2 * count);
        for ring in rings {
            let first = nodes.len();
            for (at, &point) in ring.iter().enumerate() {
                let [previous, node, next] = [ring.len() - 1, 0, 1].map(|step| first + (at + step) % ring.len());
                let birth = Node { point, time: 0.0 };
                nodes.push(birth);
                let along = (ring[next - first] - point).normalize_or(DVec2::X);
                front.lines.push(Line { start: point, along, side: node });
                let sides = [previous, node];
                front.corners.push(Corner {
                    node,
                    birth,
                    velocity: DVec2::ZERO,
                    sides,
                    previous,
                    next,
                    is_alive: true,
                });
            }
        }
        let tracks =
            Tracks { nodes, same_as: (0..count).collect(), edges: Vec::with_capacity(4 * count), front: Vec::new() };
        let mut advance = Advance {
            front,
            tracks,
            alive: Vec::new(),
            strikers: Vec::new(),
            events: BinaryHeap::new(),
            now: 0.0,
            // What would be thinner than the tolerance at the end is closed up too.
            limit: distance + tolerance,
        };
        advance.launch(0);
        advance
    }

    /// Sets the corners from `first` on in motion, and predicts what they and their stretches will meet.
    fn launch(&mut self, first: usize) {
        if self.limit.is_finite() {
            (first..self.front.corners.len()).for_each(|corner| self.front.cap(corner));
        }
        let born = first..self.front.corners.len();
        self.alive.extend(born.clone());
        let old_strikers = self.strikers.len();
        for corner in born.clone() {
            if self.front.is_folded(corner) {
                self.events.push(Event { place: self.front.corners[corner].birth, cause: Cause::Fold(corner) });
                continue;
            }
            self.front.corners[corner].velocity = self.front.mitre(corner);
            if self.front.turn(corner).0 < 0.0 {
                self.strikers.push((corner, self.limit));
            }
        }
        let before = born.clone().map(|corner| self.front.corners[corner].previous).filter(|&corner| corner < first);
        let changed: Few<usize> = before.chain(born).collect();
        for corner in changed {
            if let Some(place) = self.front.collapse(corner).filter(|place| place.time < self.limit) {
                self.events.push(Event { place, cause: Cause::Collapse([corner, self.front.corners[corner].next]) });
            }
            for striker in 0..old_strikers {
                let (index, limit) = self.strikers[striker];
                if let Some(place) = self.front.strike(index, corner, self.now, limit) {
                    self.expect_strike(striker, corner, place);
                }
            }
        }
        (old_strikers..self.strikers.len()).for_each(|striker| self.aim(striker));
    }

    /// Finds the first stretch that this one of the strikers will run into.
    fn aim(&mut self, striker: usize) {
        let corner = self.strikers[striker].0;
        let (mut limit, mut first) = (self.limit, None);
        for &target in &self.alive {
            if let Some(place) = self.front.strike(corner, target, self.now, limit) {
                (limit, first) = (place.time, Some((target, place)));
            }
        }
        self.strikers[striker].1 = limit;
        if let Some((target, place)) = first {
            self.expect_strike(striker, target, place);
        }
    }

    fn expect_strike(&mut self, striker: usize, target: usize, place: Node) {
        self.strikers[striker].1 = place.time;
        let cause = Cause::Strike(self.strikers[striker].0, [target, self.front.corners[target].next]);
        self.events.push(Event { place, cause });
    }

    fn handle(&mut self, Event { place, cause }: Event) {
        let corners = &self.front.corners;
        let stands = |[from, to]: [usize; 2]| corners[from].is_alive && corners[from].next == to;
        match cause {
            Cause::Collapse(ends) if stands(ends) => self.meet(place, &ends, None),
            Cause::Strike(corner, ends) if corners[corner].is_alive => {
                if stands(ends) {
                    self.meet(place, &[corner], Some(ends[0]));
                } else if let Some(striker) = self.strikers.iter().position(|&entry| entry == (corner, place.time)) {
                    self.aim(striker);
                }
            }
            Cause::Fold(corner) if corners[corner].is_alive => {
                let Corner { previous, next, .. } = corners[corner];
                let is_behind = self.front.length(previous, place.time) < self.front.length(corner, place.time);
                let end = if is_behind { previous } else { next };
                self.meet(Node { point: corners[end].at(place.time), ..place }, &[corner, end], None);
            }
            _ => {}
        }
    }

    /// The stretches that pass through a place, sorted, and the corners that end there.
    fn gather(&self, place: Node, arriving: &[usize], struck: Option<usize>) -> (Few<usize>, Few<usize>) {
        let Front { corners, tolerance, .. } = &self.front;
        let passes = |&corner: &usize| {
            self.front.line_after(corner).gap(place.point, place.time).abs() <= *tolerance
                && self.front.spans(corner, place)
        };
        let mut stretches: Few<usize> = self.alive.iter().copied().filter(passes).chain(struck).collect();
        let is_here = |&corner: &usize| corners[corner].at(place.time).distance(place.point) <= 2.0 * tolerance;
        let ends = stretches.iter().flat_map(|&corner| [corner, corners[corner].next]);
        let ending: Few<usize> = ends.filter(is_here).chain(arriving.iter().copied()).collect();
        stretches.extend(ending.iter().flat_map(|&corner| [corners[corner].previous, corner]));
        stretches.sort_unstable();
        stretches.dedup();
        let between = |&corner: &usize| stretches.binary_search(&corners[corner].previous).is_ok();
        let ending = stretches.iter().copied().filter(between).collect();
        (stretches, ending)
    }

    fn meet(&mut self, place: Node, arriving: &[usize], struck: Option<usize>) {
        self.now = self.now.max(place.time);
        let (stretches, ending) = self.gather(place, arriving, struck);
        let node = self.add_node(place);
        ending.iter().for_each(|&corner| self.retire(corner, node));
        let corners = &self.front.corners;
        self.alive.retain(|&corner| corners[corner].is_alive);
        self.strikers.retain(|&(corner, _)| corners[corner].is_alive);

        // Each pass of the front through the place: the stretch on which it comes, and the one on which it goes.
        let mut passes: Few<[usize; 2]> = Few::new();
        for &coming in stretches.iter().filter(|&&corner| corners[corner].is_alive) {
            let mut going = coming;
            while !corners[corners[going].next].is_alive {
                going = corners[going].next;
            }
            passes.push([coming, going]);
        }
        let join = |[coming, going]: [usize; 2]| Corner {
            node,
            birth: place,
            velocity: DVec2::ZERO,
            sides: [corners[coming].sides[1], corners[going].sides[1]],
            previous: coming,
            next: corners[going].next,
            is_alive: true,
        };
        let born: Few<Corner> = rejoined(&self.front, passes, place.time).into_iter().map(join).collect();
        let first = corners.len();
        for (index, corner) in (first..).zip(born) {
            self.front.corners[corner.previous].next = index;
            self.front.corners[corner.next].previous = index;
            self.front.corners.push(corner);
        }
        self.launch(first);
    }

    fn add_node(&mut self, place: Node) -> usize {
        self.tracks.same_as.push(self.tracks.nodes.len());
        self.tracks.nodes.push(place);
        self.tracks.nodes.len() - 1
    }

    /// Ends a corner's track at a node.
    fn retire(&mut self, corner: usize, end: usize) {
        let corner = &mut self.front.corners[corner];
        corner.is_alive = false;
        let tracks = &mut self.tracks;
        let [arriving, leaving] = corner.sides.map(|line| self.front.lines[line].side);
        tracks.edges.extend([(arriving, [corner.node, end]), (leaving, [end, corner.node])]);
        if corner.birth.point.distance(tracks.nodes[end].point) <= 2.0 * self.front.tolerance {
            let [start, end] = [corner.node, end].map(|node| tracks.first_at(node));
            tracks.same_as[start.max(end)] = start.min(end);
        }
    }

    fn stop(mut self, time: f64) -> (Tracks, Vec<Line>) {
        let alive = std::mem::take(&mut self.alive);
        for &corner in &alive {
            let node = self.add_node(Node { point: self.front.corners[corner].at(time), time });
            self.retire(corner, node);
            self.front.corners[corner].node = node;
        }
        for corner in alive {
            let Corner { node, next, .. } = self.front.corners[corner];
            let (next, side) = (self.front.corners[next].node, self.front.line_after(corner).side);
            self.tracks.front.push((side, [node, next]));
            self.tracks.edges.push((side, [next, node]));
        }
        (self.tracks, self.front.lines)
    }
}

impl Tracks {
    /// The node that stands for all those at the place of this one.
    pub fn first_at(&self, mut node: usize) -> usize {
        while self.same_as[node] != node {
            node = self.same_as[node];
        }
        node
    }
}
