//! Checking a skeleton, whose events rounding may have put in a wrong order.

use glam::DVec2;

use super::graph::Skeleton;
use super::wavefront::{Line, Node};
use crate::planar::{Arrangement, ring_edges, signed_area};

/// How many tolerances the events of a valid skeleton may add up to.
const SLACK: f64 = 16.0;

impl Skeleton {
    /// Whether every node is as far from its sides as its time says, and no face is turned over.
    pub(super) fn is_valid(&self, lines: &[Line], tolerance: f64) -> bool {
        let mut caps = lines[self.faces.len()..].to_vec();
        caps.sort_by_key(|cap| cap.side);
        self.faces.iter().zip(lines).all(|(face, line)| {
            let nodes = face.iter().map(|&node| self.nodes[node as usize]);
            let caps = caps[caps.partition_point(|cap| cap.side < line.side)..].iter();
            let own = std::iter::once(line).chain(caps.take_while(|cap| cap.side == line.side));
            let is_true = |Node { point, time }: Node| {
                let slack = SLACK * tolerance + 1e-13 * point.abs().max_element();
                time >= 0.0 && own.clone().any(|line| line.gap(point, time).abs() <= slack)
            };
            let twice_area: f64 = ring_edges(face)
                .map(|[from, to]| (self.point(from) - line.start).perp_dot(self.point(to) - line.start))
                .sum();
            let reach = nodes.clone().map(|node| node.point.distance(line.start)).fold(0.0, f64::max);
            nodes.into_iter().all(is_true) && twice_area >= -SLACK * tolerance * reach
        })
    }

    /// Whether the wavefront that started as these rings has passed through itself.
    pub(super) fn is_self_intersecting(&self, rings: &[&[DVec2]], tolerance: f64) -> bool {
        if self.wavefront.is_empty() {
            return false;
        }
        let inside = rings.iter().map(|ring| signed_area(ring)).sum::<f64>().signum() as i32;
        let edges = self.wavefront.iter().map(|&(_, ends)| (0, ends.map(|end| self.point(end))));
        Arrangement::new(edges, tolerance)
            .has_more_than_slivers(2.0 * SLACK * tolerance, |winding| ![0, inside].contains(&winding.of(0)))
    }
}
