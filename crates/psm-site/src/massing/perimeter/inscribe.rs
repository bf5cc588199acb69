//! A large convex outline with few sides, inside a cell of any shape.
//!
//! From a seed, the nearest edge that still intrudes is cut off, again and again. Sides are then turned, pushed out
//! and merged for as long as that gives a better outline.

use glam::DVec2;
use psm_geometry::planar::{Polygon, signed_area};

use crate::convex::{Convex, HalfPlane};
use crate::outline::{bearings, is_square_to};
use crate::plane::{aabb, distance_to_segment, nearest_on_segment};

const BEARINGS: usize = 5;
const SEEDS: usize = 4;
const MAX_IMPROVEMENTS: usize = 60;
/// The share of its area that an outline gives up to have one side less.
const SIDE_COST: f64 = 0.04;
/// The same to have one more side along the cell's main direction.
const SKEW_COST: f64 = 0.01;
/// The same to have one more side that follows any of its directions, and does not cut across.
const DIAGONAL_COST: f64 = 0.1;

/// The best first. There are none unless the cell is somewhere about `width` wide.
pub(super) fn outlines(cell: &Polygon, width: f64) -> Vec<Convex> {
    if cell.area() < 0.7 * width * width {
        return Vec::new();
    }
    let axes = bearings(std::slice::from_ref(cell), BEARINGS).into_iter().map(|bearing| bearing.axis);
    let normals = axes.flat_map(|axis| [axis, axis.perp(), -axis, -axis.perp()]).collect();
    let [low, high] = aabb(cell.outer.iter().copied());
    let search =
        Search { cell, edges: cell.edges().collect(), normals, around: Convex::of_aabb([low - 1.0, high + 1.0]) };
    let mut outlines: Vec<Convex> = Vec::new();
    for seed in search.seeds(width) {
        let outline = search.improved(search.grown_from(seed));
        outlines.extend((!outline.is_empty()).then_some(outline));
    }
    outlines.sort_by(|a, b| search.merit(b).total_cmp(&search.merit(a)));
    outlines
}

struct Search<'a> {
    cell: &'a Polygon,
    edges: Vec<[DVec2; 2]>,
    /// Those that sides should have, the cell's main direction first.
    normals: Vec<DVec2>,
    around: Convex,
}

impl Search<'_> {
    /// Points that are far from the edges and from each other.
    fn seeds(&self, width: f64) -> Vec<DVec2> {
        let [low, high] = aabb(self.cell.outer.iter().copied());
        let steps = ((high - low) / (width / 4.0)).ceil().min(DVec2::splat(40.0));
        let grid = (0..steps.x as u32).flat_map(|i| (0..steps.y as u32).map(move |j| DVec2::new(i.into(), j.into())));
        let points = grid.map(|at| low + (high - low) * (at + 0.5) / steps).filter(|&point| self.cell.contains(point));
        let room = |point: DVec2| {
            self.edges.iter().map(|&edge| distance_to_segment(edge, point)).fold(f64::INFINITY, f64::min)
        };
        let mut roomy: Vec<_> = points.map(|point| (room(point), point)).filter(|it| it.0 > width / 3.0).collect();
        roomy.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut seeds: Vec<DVec2> = Vec::new();
        for (_, point) in roomy {
            if seeds.len() < SEEDS && seeds.iter().all(|seed| seed.distance(point) > 0.7 * width) {
                seeds.push(point);
            }
        }
        seeds
    }

    fn grown_from(&self, seed: DVec2) -> Convex {
        let (mut outline, mut ground, mut intruding) =
            (self.around.clone(), self.cell.outer.clone(), self.edges.clone());
        while let Some(&edge) =
            intruding.iter().min_by(|&&a, &&b| distance_to_segment(a, seed).total_cmp(&distance_to_segment(b, seed)))
        {
            let towards = (nearest_on_segment(edge, seed) - seed).normalize();
            let normals = self.normals.iter().copied().chain([HalfPlane::left_of(edge).normal, towards]);
            let sides = normals.map(|normal| short_of(&[edge], normal)).filter(|side| side.depth(seed) > 0.0);
            let kept = sides.map(|side| (signed_area(&side.clip_ring(&ground)), side));
            let Some((_, side)) = kept.reduce(|best, other| if other.0 > best.0 * 1.002 { other } else { best }) else {
                return Convex::default();
            };
            (outline, ground) = (outline.clipped(side), side.clip_ring(&ground));
            intruding = intruding.into_iter().filter_map(|edge| side.clip_segment(edge)).collect();
        }
        outline
    }

    fn improved(&self, mut outline: Convex) -> Convex {
        for _ in 0..MAX_IMPROVEMENTS {
            let count = outline.corners.len();
            let changes = (0..count).flat_map(|first| [(first, 1), (first, 2)]).filter(|&(_, run)| count - run >= 2);
            let candidates = changes.flat_map(|(first, run)| self.replacements(&outline, first, run));
            match candidates.map(|other| (self.merit(&other), other)).max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((merit, other)) if merit > self.merit(&outline) * 1.001 => outline = other,
                _ => break,
            }
        }
        outline
    }

    /// The outlines that have one side, as far out as it can stand, in place of `run` sides from `first` on.
    fn replacements(&self, outline: &Convex, first: usize, run: usize) -> Vec<Convex> {
        let mut sides: Vec<HalfPlane> = outline.sides().collect();
        sides.rotate_left(first);
        let (replaced, others) = sides.split_at(run);
        let open = self.around.within(others.iter().copied());
        let inside = |&edge: &[DVec2; 2]| others.iter().try_fold(edge, |edge, side| side.clip_segment(edge));
        let intruding: Vec<_> = self.edges.iter().filter_map(inside).collect();
        if intruding.is_empty() {
            return vec![open];
        }
        let corner = |at: usize| outline.corners[at % sides.len()];
        let chord = HalfPlane::left_of([corner(first), corner(first + run)]).normal;
        let middle = outline.corners.iter().sum::<DVec2>() / sides.len() as f64;
        let usual = self.normals.iter().copied().filter(|normal| normal.dot(chord) > 0.5);
        let normals = usual.chain(replaced.iter().map(|side| side.normal)).chain([chord]);
        let sides = normals.map(|normal| short_of(&intruding, normal)).filter(|side| side.depth(middle) > 0.0);
        sides.map(|side| open.clipped(side)).collect()
    }

    fn merit(&self, outline: &Convex) -> f64 {
        let skew = outline.sides().filter(|side| !is_square_to(side.normal, self.normals[0])).count();
        let is_diagonal = |side: &HalfPlane| !self.normals.iter().step_by(4).any(|&it| is_square_to(side.normal, it));
        let (sides, diagonal) = (outline.corners.len().max(4), outline.sides().filter(is_diagonal).count());
        outline.area()
            * libm::exp(-SIDE_COST * sides as f64 - SKEW_COST * skew as f64 - DIAGONAL_COST * diagonal as f64)
    }
}

/// The largest half-plane with this normal that leaves out the edges.
fn short_of(edges: &[[DVec2; 2]], normal: DVec2) -> HalfPlane {
    HalfPlane { normal, offset: edges.iter().flatten().map(|end| end.dot(normal)).fold(f64::INFINITY, f64::min) }
}
