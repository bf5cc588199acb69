//! Booleans between areas.
//!
//! All edges are cut where they meet. That leaves cells, each wound round a known number of times by each
//! operand, and a result is the outline of the cells that it wants.

use std::collections::BTreeMap;
use std::convert::Infallible;

use glam::DVec2;

use super::noding::{PlanarGraph, Winding};
use super::segments::cmp_xy;
use super::{Polygon, drop_collinear, tolerance_among, trace};
use crate::BooleanOp;

/// A boolean between two areas, each the union of its polygons. Given points come back unrounded.
///
/// An outer ring that runs clockwise counts against the others of its area, as a hole does.
pub fn overlay(first: &[Polygon], second: &[Polygon], op: BooleanOp) -> Vec<Polygon> {
    let tolerance = tolerance_among(first.iter().chain(second).flat_map(|polygon| &polygon.outer));
    let mut result = Arrangement::of_operands([first, second], tolerance).area(|winding| op.keeps(winding));
    drop_collinear(&mut result, tolerance, |_| false);
    result
}

impl BooleanOp {
    /// Whether the result covers a point, given how operands 0 and 1 wind round it.
    pub(crate) fn keeps(self, winding: &Winding) -> bool {
        let (first, second) = (winding.of(0) > 0, winding.of(1) > 0);
        match self {
            BooleanOp::Union => first || second,
            BooleanOp::Subtract => first && !second,
            BooleanOp::Intersect => first && second,
        }
    }
}

/// The plane, divided into cells by the edges of any number of operands.
pub(crate) struct Arrangement {
    points: Vec<DVec2>,
    /// Each edge is followed by its reverse.
    edges: Vec<[u32; 2]>,
    /// For each edge, the index in `windings` of the cell on its left.
    cells: Vec<usize>,
    windings: Vec<Winding>,
}

impl Arrangement {
    /// Each edge comes with the number of the operand on its left.
    pub fn new(edges: impl IntoIterator<Item = (u32, [DVec2; 2])>, tolerance: f64) -> Arrangement {
        let mut graph = PlanarGraph::new(edges, tolerance);
        let Ok(()) = graph.cut(|_, _| Ok::<_, Infallible>(()));
        Arrangement::of_graph(graph)
    }

    pub fn of_operands<'a>(operands: impl IntoIterator<Item = &'a [Polygon]>, tolerance: f64) -> Arrangement {
        let edges = (0..)
            .zip(operands)
            .flat_map(|(operand, parts)| parts.iter().flat_map(Polygon::edges).map(move |edge| (operand, edge)));
        Arrangement::new(edges, tolerance)
    }

    pub(super) fn of_graph(graph: PlanarGraph) -> Arrangement {
        let points = &graph.points;
        let edges: Vec<_> = graph.links.iter().flat_map(|link| [link.ends, [link.ends[1], link.ends[0]]]).collect();
        let sorted = trace::sorted_around_starts(points, &edges);
        let walks = trace::walks(points, &edges, &sorted);
        let mut cells = vec![0; edges.len()];
        for (cell, walk) in walks.iter().enumerate() {
            walk.iter().for_each(|&edge| cells[edge] = cell);
        }
        // The last edge round the westmost point of a connected group has the group's surroundings on its left.
        let start = |edge: usize| points[edges[edge][0] as usize];
        let mut seeds: Vec<usize> =
            sorted.chunk_by(|&a, &b| edges[a][0] == edges[b][0]).map(|round| round[round.len() - 1]).collect();
        seeds.sort_by(|&a, &b| cmp_xy(start(a), start(b)));

        let index = std::cell::LazyCell::new(|| graph.index());
        let mut windings: Vec<Option<Winding>> = vec![None; walks.len()];
        for (order, &seed) in seeds.iter().enumerate() {
            if windings[cells[seed]].is_some() {
                continue;
            }
            let neighbour = if order == 0 { None } else { index.west_of(start(seed)) };
            let falling = neighbour.map(|link| 2 * link + usize::from(start(2 * link).y < start(2 * link + 1).y));
            let surroundings = falling.and_then(|edge| windings[cells[edge]].clone()).unwrap_or_default();
            windings[cells[seed]] = Some(surroundings.clone());
            let mut pending = vec![(cells[seed], surroundings)];
            while let Some((cell, winding)) = pending.pop() {
                for &edge in &walks[cell] {
                    let across = cells[edge ^ 1];
                    if windings[across].is_none() {
                        let mut beyond = winding.clone();
                        beyond.add(&graph.links[edge / 2].winding_change, if edge % 2 == 0 { -1 } else { 1 });
                        windings[across] = Some(beyond.clone());
                        pending.push((across, beyond));
                    }
                }
            }
        }
        let windings = windings.into_iter().map(Option::unwrap_or_default).collect();
        Arrangement { points: graph.points, edges, cells, windings }
    }

    /// A point on the edge of a cell that passes the test.
    pub fn find(&self, test: impl Fn(&Winding) -> bool) -> Option<DVec2> {
        let edge = self.cells.iter().position(|&cell| test(&self.windings[cell]))?;
        Some(self.points[self.edges[edge][0] as usize])
    }

    /// The cells that pass the test, joined.
    pub fn area(&self, test: impl Fn(&Winding) -> bool) -> Vec<Polygon> {
        self.areas(|winding| test(winding).then_some(0)).remove(&0).unwrap_or_default()
    }

    /// Whether the cells that pass the test form any part that is on average wider than `thickness`.
    pub fn has_more_than_slivers(&self, thickness: f64, test: impl Fn(&Winding) -> bool) -> bool {
        self.area(test).iter().any(|part| 2.0 * part.area() > thickness * part.perimeter())
    }

    /// The cells of each label, joined.
    pub fn areas(&self, label: impl FnMut(&Winding) -> Option<u32>) -> BTreeMap<u32, Vec<Polygon>> {
        let labels: Vec<_> = self.windings.iter().map(label).collect();
        let mut outlines = BTreeMap::<u32, Vec<[u32; 2]>>::new();
        for (edge, &ends) in self.edges.iter().enumerate() {
            if let Some(left) = labels[self.cells[edge]].filter(|&left| labels[self.cells[edge ^ 1]] != Some(left)) {
                outlines.entry(left).or_default().push(ends);
            }
        }
        outlines.into_iter().map(|(label, edges)| (label, trace::polygons(&self.points, &edges))).collect()
    }
}
