//! Which pieces meet along which lines.

use glam::DVec2;
use psm_geometry::planar::ring_edges;
use rayon::prelude::*;

/// Directions are sorted from this one on. Few edges have it.
const FIRST_DIRECTION: DVec2 = DVec2::new(0.291_502_622_129_181_2, -0.956_570_029_476_044_4);
/// In radians.
const PARALLEL: f64 = 1e-6;

/// A stretch of a line along which the same two pieces meet.
#[derive(Clone, Copy)]
pub struct Border {
    pub ends: [DVec2; 2],
    /// The positions of the pieces on its left and on its right.
    pub sides: [Option<u32>; 2],
}

impl Border {
    /// If only one side has a piece: its ends, with that on the left.
    pub fn outline(&self) -> Option<[DVec2; 2]> {
        match (self.sides, self.ends) {
            ([Some(_), None], ends) => Some(ends),
            ([None, Some(_)], [from, to]) => Some([to, from]),
            _ => None,
        }
    }
}

struct Edge {
    ends: [DVec2; 2],
    /// Its direction, and later its distance from the origin.
    order: f64,
    piece: u32,
    /// 0 if the piece is on its left.
    side: usize,
}

/// For each straight line, its borders in order. Each piece is a ring with its area on the left, and no two overlap.
pub fn borders<Piece: AsRef<[DVec2]> + Sync>(pieces: &[Piece], tolerance: f64) -> Vec<Vec<Border>> {
    let of_piece = |(piece, ring): (usize, &Piece)| {
        let edges = ring_edges(ring.as_ref()).filter(|[from, to]| from.distance(*to) > tolerance);
        Vec::from_iter(edges.map(|[from, to]| {
            let side = usize::from(FIRST_DIRECTION.perp_dot(to - from) < 0.0);
            let ends = if side == 0 { [from, to] } else { [to, from] };
            let along = ends[1] - ends[0];
            let order = libm::atan2(FIRST_DIRECTION.perp_dot(along), FIRST_DIRECTION.dot(along));
            Edge { ends, order, piece: piece as u32, side }
        }))
    };
    let mut edges: Vec<_> = pieces.par_iter().enumerate().flat_map_iter(of_piece).collect();
    edges.par_sort_by(|a, b| a.order.total_cmp(&b.order));
    let of_direction = |parallels: &mut [Edge]| {
        let vectors = parallels.iter().map(|edge| edge.ends[1] - edge.ends[0]);
        let along =
            vectors.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default().normalize();
        parallels.iter_mut().for_each(|edge| edge.order = along.perp_dot(edge.ends[0].midpoint(edge.ends[1])));
        parallels.sort_by(|a, b| a.order.total_cmp(&b.order));
        let lines = parallels.chunk_by(|a, b| b.order - a.order <= 4.0 * tolerance);
        Vec::from_iter(lines.map(|line| along_line(line, along, tolerance)))
    };
    let directions: Vec<_> = edges.chunk_by_mut(|a, b| b.order - a.order <= PARALLEL).collect();
    directions.into_par_iter().flat_map_iter(of_direction).collect()
}

fn along_line(edges: &[Edge], along: DVec2, tolerance: f64) -> Vec<Border> {
    let events = edges.iter().flat_map(|edge| [0, 1].map(|end| (edge.ends[end].dot(along), end, edge)));
    let mut events: Vec<_> = events.collect();
    events.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let (mut borders, mut open, mut last) = (Vec::new(), [Vec::new(), Vec::new()], DVec2::ZERO);
    for together in events.chunk_by(|a, b| b.0 - a.0 <= 4.0 * tolerance) {
        let (_, end, edge) = together[0];
        // A sliver has both its long sides on the line.
        let beside = |side: usize| open[side].iter().copied().find(|piece| !open[1 - side].contains(piece));
        let sides = [beside(0), beside(1)];
        borders.extend((sides != [None; 2]).then_some(Border { ends: [last, edge.ends[end]], sides }));
        last = edge.ends[end];
        for &(_, end, edge) in together {
            let open: &mut Vec<u32> = &mut open[edge.side];
            if end == 0 {
                open.push(edge.piece);
            } else if let Some(at) = open.iter().position(|&piece| piece == edge.piece) {
                open.swap_remove(at);
            }
        }
    }
    borders
}
