//! Moving the wavefront from event to event.
//!
//! There is one kind of event: some edges of the wavefront pass through one point. Whichever prediction led there,
//! all of them are looked up by position, cut at the point, and joined again in their order round it. So any
//! number of things may happen at once, and the order of the sides does not matter.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use glam::DVec2;

use super::junction::rejoined;
use super::wavefront::{Corner, Line, Node, ShortList, Wavefront};

/// The arcs of the skeleton, which the corners of the wavefront trace.
pub(super) struct Arcs {
    /// The points of the outline come first.
    pub nodes: Vec<Node>,
    /// For each node, itself or an earlier node at the same place.
    pub same_as: Vec<usize>,
    /// Edges, each with the side whose face is on its left.
    pub edges: Vec<(usize, [usize; 2])>,
    /// The wavefront where it stopped, each edge with its side.
    pub wavefront: Vec<(usize, [usize; 2])>,
}

#[derive(Clone, Copy)]
enum EventKind {
    /// The edge between these corners shrinks to nothing.
    Edge([usize; 2]),
    /// A reflex corner runs into the edge between two others.
    Split(usize, [usize; 2]),
    /// The edges at this corner lie on each other, and close up at once.
    Fold(usize),
}

struct Event {
    place: Node,
    kind: EventKind,
}

impl Event {
    fn due(&self) -> f64 {
        if matches!(self.kind, EventKind::Fold(_)) { f64::NEG_INFINITY } else { self.place.time }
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

struct Propagation {
    wavefront: Wavefront,
    arcs: Arcs,
    alive: Vec<usize>,
    /// The living reflex corners, each with the time of its next split event.
    reflex_corners: Vec<(usize, f64)>,
    events: BinaryHeap<Event>,
    now: f64,
    limit: f64,
}

/// Moves the sides of the rings to their left by `distance`. `None` if rounding keeps the events from ending.
/// Sharp corners are capped, unless they go on for ever, as under a roof, which has one slope for each side.
pub(super) fn propagate(rings: &[&[DVec2]], distance: f64, tolerance: f64) -> Option<(Arcs, Vec<Line>)> {
    let mut propagation = Propagation::new(rings, distance, tolerance);
    let most_corners = 16 * propagation.alive.len();
    while let Some(event) = propagation.events.pop() {
        propagation.handle(event);
        if propagation.wavefront.corners.len() > most_corners {
            return None;
        }
    }
    (distance.is_finite() || propagation.alive.is_empty()).then(|| propagation.stop(distance))
}

impl Propagation {
    fn new(rings: &[&[DVec2]], distance: f64, tolerance: f64) -> Propagation {
        let count = rings.iter().map(|ring| ring.len()).sum();
        let (lines, corners) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut wavefront = Wavefront { lines, side_count: count, corners, tolerance };
        let mut nodes = Vec::with_capacity(2 * count);
        for ring in rings {
            let first = nodes.len();
            for (at, &point) in ring.iter().enumerate() {
                let [previous, node, next] = [ring.len() - 1, 0, 1].map(|step| first + (at + step) % ring.len());
                let birth = Node { point, time: 0.0 };
                nodes.push(birth);
                let along = (ring[next - first] - point).normalize_or(DVec2::X);
                wavefront.lines.push(Line { start: point, along, side: node });
                let sides = [previous, node];
                wavefront.corners.push(Corner {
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
        let arcs =
            Arcs { nodes, same_as: (0..count).collect(), edges: Vec::with_capacity(4 * count), wavefront: Vec::new() };
        let mut propagation = Propagation {
            wavefront,
            arcs,
            alive: Vec::new(),
            reflex_corners: Vec::new(),
            events: BinaryHeap::new(),
            now: 0.0,
            // What would be thinner than the tolerance at the end is closed up too.
            limit: distance + tolerance,
        };
        propagation.start_corners(0);
        propagation
    }

    /// Sets the corners from `first` on in motion, and predicts what they and their edges will meet.
    fn start_corners(&mut self, first: usize) {
        if self.limit.is_finite() {
            (first..self.wavefront.corners.len()).for_each(|corner| self.wavefront.cap(corner));
        }
        let born = first..self.wavefront.corners.len();
        self.alive.extend(born.clone());
        let old_reflex_count = self.reflex_corners.len();
        for corner in born.clone() {
            if self.wavefront.is_folded(corner) {
                self.events.push(Event { place: self.wavefront.corners[corner].birth, kind: EventKind::Fold(corner) });
                continue;
            }
            self.wavefront.corners[corner].velocity = self.wavefront.mitre(corner);
            if self.wavefront.turn(corner).0 < 0.0 {
                self.reflex_corners.push((corner, self.limit));
            }
        }
        let before =
            born.clone().map(|corner| self.wavefront.corners[corner].previous).filter(|&corner| corner < first);
        let changed: ShortList<usize> = before.chain(born).collect();
        for corner in changed {
            if let Some(place) = self.wavefront.edge_event(corner).filter(|place| place.time < self.limit) {
                self.events.push(Event { place, kind: EventKind::Edge([corner, self.wavefront.corners[corner].next]) });
            }
            for reflex in 0..old_reflex_count {
                let (index, limit) = self.reflex_corners[reflex];
                if let Some(place) = self.wavefront.split_event(index, corner, self.now, limit) {
                    self.schedule_split(reflex, corner, place);
                }
            }
        }
        (old_reflex_count..self.reflex_corners.len()).for_each(|reflex| self.predict_split(reflex));
    }

    /// Finds the first edge that this reflex corner will run into.
    fn predict_split(&mut self, reflex: usize) {
        let corner = self.reflex_corners[reflex].0;
        let (mut limit, mut first) = (self.limit, None);
        for &target in &self.alive {
            if let Some(place) = self.wavefront.split_event(corner, target, self.now, limit) {
                (limit, first) = (place.time, Some((target, place)));
            }
        }
        self.reflex_corners[reflex].1 = limit;
        if let Some((target, place)) = first {
            self.schedule_split(reflex, target, place);
        }
    }

    fn schedule_split(&mut self, reflex: usize, target: usize, place: Node) {
        self.reflex_corners[reflex].1 = place.time;
        let kind = EventKind::Split(self.reflex_corners[reflex].0, [target, self.wavefront.corners[target].next]);
        self.events.push(Event { place, kind });
    }

    fn handle(&mut self, Event { place, kind }: Event) {
        let corners = &self.wavefront.corners;
        let stands = |[from, to]: [usize; 2]| corners[from].is_alive && corners[from].next == to;
        match kind {
            EventKind::Edge(ends) if stands(ends) => self.meet(place, &ends, None),
            EventKind::Split(corner, ends) if corners[corner].is_alive => {
                if stands(ends) {
                    self.meet(place, &[corner], Some(ends[0]));
                } else if let Some(reflex) = self.reflex_corners.iter().position(|&entry| entry == (corner, place.time))
                {
                    self.predict_split(reflex);
                }
            }
            EventKind::Fold(corner) if corners[corner].is_alive => {
                let Corner { previous, next, .. } = corners[corner];
                let is_behind = self.wavefront.length(previous, place.time) < self.wavefront.length(corner, place.time);
                let end = if is_behind { previous } else { next };
                self.meet(Node { point: corners[end].at(place.time), ..place }, &[corner, end], None);
            }
            _ => {}
        }
    }

    /// The edges that pass through a point, sorted, and the corners that end there.
    fn gather(
        &self,
        place: Node,
        arriving: &[usize],
        split_edge: Option<usize>,
    ) -> (ShortList<usize>, ShortList<usize>) {
        let Wavefront { corners, tolerance, .. } = &self.wavefront;
        let passes = |&corner: &usize| {
            self.wavefront.line_after(corner).gap(place.point, place.time).abs() <= *tolerance
                && self.wavefront.spans(corner, place)
        };
        let mut edges: ShortList<usize> = self.alive.iter().copied().filter(passes).chain(split_edge).collect();
        let is_here = |&corner: &usize| corners[corner].at(place.time).distance(place.point) <= 2.0 * tolerance;
        let ends = edges.iter().flat_map(|&corner| [corner, corners[corner].next]);
        let ending: ShortList<usize> = ends.filter(is_here).chain(arriving.iter().copied()).collect();
        edges.extend(ending.iter().flat_map(|&corner| [corners[corner].previous, corner]));
        edges.sort_unstable();
        edges.dedup();
        let between = |&corner: &usize| edges.binary_search(&corners[corner].previous).is_ok();
        let ending = edges.iter().copied().filter(between).collect();
        (edges, ending)
    }

    /// Handles an event: ends the corners that arrive, and starts new ones between the edges that go on.
    fn meet(&mut self, place: Node, arriving: &[usize], split_edge: Option<usize>) {
        self.now = self.now.max(place.time);
        let (edges, ending) = self.gather(place, arriving, split_edge);
        let node = self.add_node(place);
        ending.iter().for_each(|&corner| self.end_corner(corner, node));
        let corners = &self.wavefront.corners;
        self.alive.retain(|&corner| corners[corner].is_alive);
        self.reflex_corners.retain(|&(corner, _)| corners[corner].is_alive);

        // Each pass of the wavefront through the point: the edge on which it comes, and the one on which it goes.
        let mut passes: ShortList<[usize; 2]> = ShortList::new();
        for &coming in edges.iter().filter(|&&corner| corners[corner].is_alive) {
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
        let born: ShortList<Corner> = rejoined(&self.wavefront, passes, place.time).into_iter().map(join).collect();
        let first = corners.len();
        for (index, corner) in (first..).zip(born) {
            self.wavefront.corners[corner.previous].next = index;
            self.wavefront.corners[corner.next].previous = index;
            self.wavefront.corners.push(corner);
        }
        self.start_corners(first);
    }

    fn add_node(&mut self, place: Node) -> usize {
        self.arcs.same_as.push(self.arcs.nodes.len());
        self.arcs.nodes.push(place);
        self.arcs.nodes.len() - 1
    }

    /// Ends a corner's arc at a node.
    fn end_corner(&mut self, corner: usize, end: usize) {
        let corner = &mut self.wavefront.corners[corner];
        corner.is_alive = false;
        let arcs = &mut self.arcs;
        let [arriving, leaving] = corner.sides.map(|line| self.wavefront.lines[line].side);
        arcs.edges.extend([(arriving, [corner.node, end]), (leaving, [end, corner.node])]);
        if corner.birth.point.distance(arcs.nodes[end].point) <= 2.0 * self.wavefront.tolerance {
            let [start, end] = [corner.node, end].map(|node| arcs.representative(node));
            arcs.same_as[start.max(end)] = start.min(end);
        }
    }

    fn stop(mut self, time: f64) -> (Arcs, Vec<Line>) {
        let alive = std::mem::take(&mut self.alive);
        for &corner in &alive {
            let node = self.add_node(Node { point: self.wavefront.corners[corner].at(time), time });
            self.end_corner(corner, node);
            self.wavefront.corners[corner].node = node;
        }
        for corner in alive {
            let Corner { node, next, .. } = self.wavefront.corners[corner];
            let (next, side) = (self.wavefront.corners[next].node, self.wavefront.line_after(corner).side);
            self.arcs.wavefront.push((side, [node, next]));
            self.arcs.edges.push((side, [next, node]));
        }
        (self.arcs, self.wavefront.lines)
    }
}

impl Arcs {
    /// The node that stands for all those at the place of this one.
    pub fn representative(&self, mut node: usize) -> usize {
        while self.same_as[node] != node {
            node = self.same_as[node];
        }
        node
    }
}
