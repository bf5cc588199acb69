//! One part of a site, divided into cells by the centre lines of its streets: a half-edge structure.

use glam::DVec2;
use psm_geometry::planar::{Polygon, signed_area};

use super::dimensions::Family;
use crate::path;
use crate::plane::distance_to_segment;
use crate::segments::TOUCH;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum EdgeKind {
    Street(Family),
    /// The site's edge, with an existing road beside it.
    Roadside,
    Boundary,
    Hole,
}

impl EdgeKind {
    pub fn is_street(self) -> bool {
        matches!(self, EdgeKind::Street(_))
    }
}

#[derive(Clone)]
pub(super) struct Node {
    pub point: DVec2,
    /// How many ends of street segments meet here.
    pub streets: usize,
    /// What it lies on, unless it is inside the site.
    pub rim: Option<EdgeKind>,
    /// The heading of an existing road that arrives here.
    pub entry: Option<DVec2>,
    /// Leads to the node that stands for all those joined to this one by streets.
    joined_to: usize,
}

/// It has its cell on the left. The twin of number `n` is `n ^ 1`.
#[derive(Clone, Copy)]
pub(super) struct HalfEdge {
    pub from: usize,
    pub next: usize,
    previous: usize,
    /// None outside the site.
    pub cell: Option<usize>,
    pub kind: EdgeKind,
}

/// A street to be laid in one cell.
pub(super) struct Cut {
    /// The half-edge that it starts on.
    pub first: usize,
    /// The one that it ends on, unless it is a cul-de-sac.
    pub last: Option<usize>,
    pub points: Vec<DVec2>,
    pub family: Family,
}

#[derive(Clone, Default)]
pub(super) struct Subdivision {
    pub nodes: Vec<Node>,
    pub edges: Vec<HalfEdge>,
    /// One half-edge of each ring of each cell, the outer ring first. A cell that has been cut has none.
    pub cells: Vec<Vec<usize>>,
}

impl Subdivision {
    /// One cell. Each ring is its corners, with the kind of the edge that leaves each.
    pub fn new(rings: &[Vec<(DVec2, EdgeKind)>]) -> Subdivision {
        let mut plan = Subdivision { cells: vec![Vec::new()], ..Subdivision::default() };
        for ring in rings.iter().filter(|ring| ring.len() >= 3) {
            let first = plan.nodes.len();
            plan.cells[0].push(2 * first);
            for (at, &(point, kind)) in ring.iter().enumerate() {
                let node = plan.add_node(point, Some(kind));
                let [before, after] = [at + ring.len() - 1, at + 1].map(|other| first + other % ring.len());
                plan.edges.extend([
                    HalfEdge { from: node, next: 2 * after, previous: 2 * before, cell: Some(0), kind },
                    HalfEdge { from: after, next: 2 * before + 1, previous: 2 * after + 1, cell: None, kind },
                ]);
            }
        }
        plan
    }

    fn add_node(&mut self, point: DVec2, rim: Option<EdgeKind>) -> usize {
        self.nodes.push(Node { point, streets: 0, rim, entry: None, joined_to: self.nodes.len() });
        self.nodes.len() - 1
    }

    pub fn start(&self, edge: usize) -> &Node {
        &self.nodes[self.edges[edge].from]
    }

    pub fn ends(&self, edge: usize) -> [DVec2; 2] {
        [edge, edge ^ 1].map(|half| self.start(half).point)
    }

    pub fn ring(&self, first: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(first), move |&edge| Some(self.edges[edge].next).filter(|&next| next != first))
    }

    /// The half-edges that leave the same node as this one, clockwise from it.
    pub fn fan(&self, first: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(first), move |&edge| Some(self.edges[edge ^ 1].next).filter(|&next| next != first))
    }

    /// The same number for all the nodes that streets join.
    pub fn network_of(&self, mut node: usize) -> usize {
        while self.nodes[node].joined_to != node {
            node = self.nodes[node].joined_to;
        }
        node
    }

    /// The entries whose streets are not joined to the largest network.
    pub fn stranded_entries(&self) -> Vec<usize> {
        let mut lengths = vec![0.0; self.nodes.len()];
        for edge in (0..self.edges.len()).filter(|&edge| self.edges[edge].kind.is_street()) {
            lengths[self.network_of(self.edges[edge].from)] += path::length(&self.ends(edge));
        }
        let largest = (0..lengths.len()).max_by(|&a, &b| lengths[a].total_cmp(&lengths[b]));
        let is_stranded = |&node: &usize| self.nodes[node].entry.is_some() && Some(self.network_of(node)) != largest;
        (0..self.nodes.len()).filter(is_stranded).collect()
    }

    /// Puts a node at this point of a half-edge, unless there is one, and gives the half-edge that leaves it.
    pub fn split(&mut self, edge: usize, point: DVec2) -> usize {
        let [from, to] = self.ends(edge);
        if point.distance(from) <= TOUCH {
            return edge;
        } else if point.distance(to) <= TOUCH {
            return self.edges[edge].next;
        }
        let (ahead, back, rest) = (self.edges[edge], self.edges[edge ^ 1], self.edges.len());
        let node = self.add_node(point, Some(ahead.kind).filter(|kind| !kind.is_street()));
        if ahead.kind.is_street() {
            (self.nodes[node].streets, self.nodes[node].joined_to) = (2, self.network_of(ahead.from));
        }
        self.edges.extend([HalfEdge { from: node, ..ahead }, back]);
        self.edges[edge ^ 1].from = node;
        [[edge, rest], [rest, ahead.next], [back.previous, rest ^ 1], [rest ^ 1, edge ^ 1]]
            .into_iter()
            .for_each(|pair| self.link(pair));
        rest
    }

    fn link(&mut self, [first, second]: [usize; 2]) {
        (self.edges[first].next, self.edges[second].previous) = (second, first);
    }

    /// Puts nodes at the ends of a cut, and gives the half-edges that leave them along the outline of its cell.
    fn split_for(&mut self, cut: &Cut) -> (usize, Option<usize>) {
        let (end, rest) = (cut.points[cut.points.len() - 1], self.edges.len());
        let leaving = self.split(cut.first, cut.points[0]);
        let Some(mut last) = cut.last else { return (leaving, None) };
        // Both ends may lie on one edge, even on its two sides.
        if leaving == rest && last / 2 == cut.first / 2 && distance_to_segment(self.ends(rest), end) <= TOUCH {
            last = rest + usize::from(last != cut.first);
        }
        let (node, rest) = (self.edges[leaving].from, self.edges.len());
        let arriving = self.split(last, end);
        (if self.edges[leaving].from == node { leaving } else { rest + 1 }, Some(arriving))
    }

    /// Lays a street, and gives the half-edges that leave its two ends along it.
    pub fn cut(&mut self, cut: &Cut) -> [usize; 2] {
        let (leaving, arriving) = self.split_for(cut);
        let inner = &cut.points[1..cut.points.len() - usize::from(arriving.is_some())];
        let mut nodes = vec![self.edges[leaving].from];
        nodes.extend(inner.iter().map(|&point| self.add_node(point, None)));
        nodes.extend(arriving.map(|edge| self.edges[edge].from));
        // A network's root stays one, so that the way to it stays short.
        let mut roots = [nodes[0], nodes[nodes.len() - 1]].map(|end| self.network_of(end));
        roots.sort_by_key(|&root| self.nodes[root].streets == 0);
        let older = roots[0];
        self.nodes[roots[1]].joined_to = older;

        let (cell, kind, start) = (self.edges[leaving].cell, EdgeKind::Street(cut.family), self.edges.len());
        for pair in nodes.array_windows::<2>() {
            let at = self.edges.len();
            self.edges.extend(pair.map(|from| HalfEdge { from, next: at, previous: at, cell, kind }));
            for &node in pair {
                (self.nodes[node].streets, self.nodes[node].joined_to) = (self.nodes[node].streets + 1, older);
            }
            if at > start {
                self.link([at - 2, at]);
                self.link([at + 1, at - 1]);
            }
        }
        let back = self.edges.len() - 1;
        self.link([self.edges[leaving].previous, start]);
        self.link([start ^ 1, leaving]);
        if let Some(arriving) = arriving {
            self.link([self.edges[arriving].previous, back]);
        }
        self.link([back ^ 1, arriving.unwrap_or(back)]);
        self.renew(cell.expect("streets lie within the site"), start);
        [start, back]
    }

    /// Replaces a cell by those on the two sides of a street that has just been laid across it.
    fn renew(&mut self, old: usize, street: usize) {
        let mut rings = vec![street, street ^ 1];
        rings.append(&mut self.cells[old]);
        let mut outlines = Vec::new();
        for ring in rings {
            if self.edges[ring].cell == Some(old) {
                let edges: Vec<_> = self.ring(ring).collect();
                edges.iter().for_each(|&edge| self.edges[edge].cell = None);
                outlines.push((edges.iter().map(|&edge| self.start(edge).point).collect::<Vec<_>>(), edges));
            }
        }
        let (outer, holes): (Vec<_>, Vec<_>) = outlines.into_iter().partition(|(ring, _)| signed_area(ring) > 0.0);
        let first = self.cells.len();
        let mut polygons = Vec::new();
        for (ring, edges) in outer {
            self.cells.push(Vec::new());
            self.enclose(self.cells.len() - 1, &edges);
            polygons.push(Polygon { outer: ring, holes: Vec::new() });
        }
        for (ring, edges) in holes.into_iter().filter(|_| !polygons.is_empty()) {
            let beside = ring[0].midpoint(ring[1]) + (ring[1] - ring[0]).normalize_or_zero().perp() * TOUCH;
            self.enclose(first + polygons.iter().position(|cell| cell.contains(beside)).unwrap_or(0), &edges);
        }
    }

    fn enclose(&mut self, cell: usize, ring: &[usize]) {
        ring.iter().for_each(|&edge| self.edges[edge].cell = Some(cell));
        self.cells[cell].push(ring[0]);
    }
}
