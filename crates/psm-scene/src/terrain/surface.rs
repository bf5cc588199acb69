//! The triangles of the ground, in plan metres.

use glam::{DVec2, UVec2, uvec2};
use rustc_hash::FxHashMap;

use super::facet::{Facet, TOUCHING};
use super::{Gap, HeightGrid};

/// In cells. It is far more than the curve of the Earth moves a straight edge within a linear span.
pub const MARGIN: f64 = 1.0 / 32.0;
/// How far beyond the grid's edge rounding may put a point that is on it, in cells.
const EDGE_SLACK: f64 = 1e-5;

/// The ground around one place, for the length of one question.
///
/// Quad (0, 0) is the quarter of a cell at the grid's first corner, so a place is in the quad that it rounds to.
pub struct Surface<'a> {
    grid: &'a dyn HeightGrid,
    pub size: UVec2,
    pub linear_span: u32,
    near: DVec2,
    /// The corners in plan of each block of cells that has been met. Only these pass through the grid's own map, which
    /// may be slow, and every question finds a centre at the same point.
    blocks: FxHashMap<UVec2, [DVec2; 4]>,
    places: FxHashMap<[u64; 2], DVec2>,
}

pub fn bits(point: DVec2) -> [u64; 2] {
    (point + 0.0).to_array().map(f64::to_bits)
}

impl<'a> Surface<'a> {
    pub fn new(grid: &'a dyn HeightGrid, near: DVec2) -> Self {
        let (size, linear_span) = (grid.size(), grid.linear_span().max(1));
        Surface { grid, size, linear_span, near, blocks: FxHashMap::default(), places: FxHashMap::default() }
    }

    /// Where a plan point is on the grid.
    pub fn place(&mut self, point: DVec2) -> Result<DVec2, Gap> {
        let place = *self.places.entry(bits(point)).or_insert_with(|| self.grid.to_grid(point));
        let is_within = place.cmpge(DVec2::splat(-EDGE_SLACK)) & place.cmple(self.size.as_dvec2() + EDGE_SLACK);
        if is_within.all() { Ok(place) } else { Err(Gap::Outside(point)) }
    }

    pub fn quad_at(&self, place: DVec2) -> UVec2 {
        (place + 0.5).as_uvec2().min(self.size)
    }

    pub fn facets(&mut self, quad: UVec2) -> [Facet; 2] {
        let nodes = [uvec2(0, 0), uvec2(1, 0), uvec2(1, 1), uvec2(0, 1)].map(|step| quad + step);
        let corners = nodes.map(|node| self.position(node));
        let heights = nodes.map(|node| self.grid.height(node.saturating_sub(UVec2::ONE).min(self.size - 1)));
        [[0, 1, 2], [0, 2, 3]].map(|half| Facet::new(half.map(|at| corners[at]), half.map(|at| heights[at])))
    }

    /// On an edge, any that has data.
    pub fn facet_at(&mut self, point: DVec2) -> Result<Facet, Gap> {
        let place = self.place(point)?;
        let (first, last) = (self.quad_at(place - MARGIN), self.quad_at(place + MARGIN));
        let quads = (first.y..=last.y).flat_map(|row| (first.x..=last.x).map(move |column| uvec2(column, row)));
        let mut facets: Vec<_> =
            quads.flat_map(|quad| self.facets(quad)).map(|facet| (facet.depth(point), facet)).collect();
        facets.sort_by(|a, b| b.0.total_cmp(&a.0));
        let least = facets[0].0.min(0.0) - TOUCHING;
        let found = facets.into_iter().find(|(depth, facet)| *depth >= least && facet.has_data());
        found.map(|(_, facet)| facet).ok_or(Gap::NoData(point))
    }

    /// Of the first corner of a quad.
    fn position(&mut self, node: UVec2) -> DVec2 {
        let place = (node.as_dvec2() - 0.5).clamp(DVec2::ZERO, self.size.as_dvec2());
        let block = place.as_uvec2().min(self.size - 1) / self.linear_span;
        let from = (block * self.linear_span).as_dvec2();
        let to = (from + f64::from(self.linear_span)).min(self.size.as_dvec2());
        let [start, along, across, far] = *self.blocks.entry(block).or_insert_with(|| {
            [from, from.with_x(to.x), from.with_y(to.y), to].map(|corner| self.grid.to_plan(corner, self.near))
        });
        // Multiplying first keeps the round numbers of a grid that is parallel to the plan.
        let (cells, span) = (place - from, to - from);
        let between = |first: DVec2, last: DVec2, axis: usize| first + (last - first) * cells[axis] / span[axis];
        between(between(start, along, 0), between(across, far, 0), 1)
    }
}
