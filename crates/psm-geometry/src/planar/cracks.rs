//! Closing the hairline cracks that rounding leaves where two sides were meant to meet.

use std::collections::VecDeque;

use glam::DVec2;

use super::{Polygon, corners};

/// A notch whose angle has a smaller sine than this is a crack.
pub(super) const CRACK_SINE: f64 = 1e-5;

type Edge = [DVec2; 2];

/// Gives each new edge, with the edge of the crack that it is the rest of.
pub(crate) fn close_cracks(polygons: &mut [Polygon]) -> Vec<(Edge, Edge)> {
    let mut shortened = Vec::new();
    for polygon in polygons {
        for ring in polygon.rings_mut() {
            if !corners(ring).any(is_crack) {
                continue;
            }
            // The ring is rotated through the queue, until a whole pass has found no crack.
            let mut queue = VecDeque::from(std::mem::take(ring));
            let mut passed = 0;
            while queue.len() >= 3 && passed < queue.len() {
                let [before, tip, after] = [0, 1, 2].map(|at| queue[at]);
                if is_crack([before, tip, after]) {
                    let is_first_longer = tip.distance(before) > tip.distance(after);
                    shortened.push(([before, after], if is_first_longer { [before, tip] } else { [tip, after] }));
                    queue.remove(1);
                    queue.rotate_right(1);
                    passed = 0;
                } else {
                    queue.rotate_left(1);
                    passed += 1;
                }
            }
            *ring = queue.into();
        }
        polygon.holes.retain(|hole| hole.len() >= 3);
    }
    shortened
}

fn is_crack([before, point, after]: [DVec2; 3]) -> bool {
    let [arriving, leaving] = [point - before, after - point].map(DVec2::normalize_or_zero);
    arriving.dot(leaving) < 0.0 && (-CRACK_SINE..0.0).contains(&arriving.perp_dot(leaving))
}
