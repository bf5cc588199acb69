//! The faces between two sections of a loft.

use glam::{DVec2, DVec3, dvec2};

use super::pairing::{Method, rungs, similarity};
use super::section::Section;
use crate::grow::path::{is_reversal, parallel_transport};
use crate::planar::{Polygon, ring_edges};
use crate::{Face, Tags};

/// Triangles and quadrilaterals, which may be twisted, over the points of the lower section and then of the upper.
pub(super) fn band(lower: &Section, upper: &Section, method: Method) -> Vec<Face> {
    let (plans, mut faces) = (plans(lower, upper), Vec::new());
    for (ring, partner) in partners(&plans).into_iter().enumerate() {
        let (own, other) = (lower.rings[ring].start, upper.rings[partner].start);
        let above = lower.points.len() + other;
        for [[a, d], [b, c]] in ring_edges(&rungs(&plans[0][ring], &plans[1][partner], method)) {
            let lower_tags = if a == b { &Tags::NONE } else { &lower.tags[own + a] };
            let tags = lower_tags.union(if c == d { &Tags::NONE } else { &upper.tags[other + d] });
            let mut face = Face { tags, ..Face::new([own + a, own + b, above + c, above + d].map(|at| at as u32)) };
            face.outer.dedup();
            if ring > 0 {
                face.reverse();
            }
            faces.push(face);
        }
    }
    faces
}

/// The rings of both about their centres, once the upper has been tilted to lie as the lower does.
fn plans(lower: &Section, upper: &Section) -> [Vec<Vec<DVec2>>; 2] {
    let (x, y) = lower.normal.any_orthonormal_pair();
    let tilted = if is_reversal(lower.normal, upper.normal) {
        // Half a turn, about the line square to the way from one to the other.
        let way = (upper.centre - lower.centre).reject_from_normalized(lower.normal).normalize_or(x);
        [x, y].map(|axis| axis.reflect(way))
    } else {
        [x, y].map(|axis| parallel_transport(axis, lower.normal, upper.normal))
    };
    [(lower, [x, y]), (upper, tilted)].map(|(section, [x, y])| {
        let plan = |&point: &DVec3| dvec2(x.dot(point - section.centre), y.dot(point - section.centre));
        section.rings.iter().map(|ring| section.points[ring.clone()].iter().map(plan).collect()).collect()
    })
}

/// For each ring of the lower section, its ring of the upper. Holes that lie nearest are paired first, once the
/// outlines have been laid over each other.
fn partners([lower, upper]: &[Vec<Vec<DVec2>>; 2]) -> Vec<usize> {
    let mut partners = vec![0; lower.len()];
    if lower.len() == 1 {
        return partners;
    }
    let polygon = |ring: &Vec<DVec2>| Polygon::of_ring(ring.iter().copied());
    let scale = (polygon(&upper[0]).area() / polygon(&lower[0]).area()).sqrt();
    let turn = similarity(&lower[0], &upper[0]).map_or(DVec2::X * scale, |(_, turn)| turn);
    let [own, other] = [lower, upper].map(|rings| Vec::from_iter(rings.iter().map(|ring| polygon(ring).centroid())));
    let holes = 1..lower.len();
    let distance = |[a, b]: [usize; 2]| turn.rotate(own[a]).distance_squared(other[b]);
    let mut pairs: Vec<_> = holes.clone().flat_map(|a| holes.clone().map(move |b| [a, b])).collect();
    pairs.sort_by(|&first, &second| distance(first).total_cmp(&distance(second)));
    let mut is_taken = vec![false; upper.len()];
    for [a, b] in pairs {
        if partners[a] == 0 && !std::mem::replace(&mut is_taken[b], true) {
            partners[a] = b;
        }
    }
    partners
}
