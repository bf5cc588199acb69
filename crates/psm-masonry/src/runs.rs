//! The straight runs of wall in a plan.
//!
//! A run lies between two parallel faces, and goes on into its corners as far as it keeps its whole thickness, so runs
//! overlap there. A pier between two windows has two pairs of faces; the pair wins that the whole wall has more of.

use glam::DVec2;
use psm_geometry::planar::{Polygon, smallest_rectangle};
use psm_geometry::{BooleanOp, Bounds, Interval};
use rustc_hash::FxHashMap;

use crate::index::{Index, flat_bounds, point_bounds};
use crate::patch::{Axis, EPSILON, Patch, Rect, combine, key, mapped, merged, overlap};
use crate::space::Space;

/// Faces that are further apart are not those of one wall.
const THICKEST: f64 = 1.5;

/// A direction and two faces: the same for a wall in every course, on both sides of its openings.
pub type StripKey = [i64; 3];

#[derive(Clone, Debug)]
pub struct Run {
    pub axis: Axis,
    pub rect: Rect,
    /// What there is of the rectangle, if not all.
    pub outline: Option<Vec<Patch>>,
    /// It only fills what the others have left, and overlaps none.
    pub is_infill: bool,
}

impl Run {
    pub fn strip(&self) -> StripKey {
        [self.axis.key(), key(self.rect.v.from), key(self.rect.v.to)]
    }

    pub fn bounds(&self) -> Bounds {
        flat_bounds(self.rect.corners().map(|corner| self.axis.to_plan(corner)))
    }
}

/// What could be a run.
pub struct Candidate {
    run: Run,
    /// From the first place where it has both its faces to the last.
    core: Interval,
    /// The longest stretch of that which no other wall joins.
    longest: Interval,
    /// The length of all such stretches.
    faced: f64,
}

/// What is known of the strips of a structure, from all its courses.
#[derive(Default)]
pub struct Strips(FxHashMap<StripKey, Strip>);

struct Strip {
    face_area: f64,
    /// Its first corner, from which its bond is set out.
    start: Option<f64>,
}

impl Strips {
    /// For the candidates of a plan that is there over this much height.
    pub fn add(&mut self, candidates: &[Candidate], height: f64, space: &Space) {
        for Candidate { run, faced, .. } in candidates {
            let strip = self.0.entry(run.strip()).or_insert(Strip { face_area: 0.0, start: None });
            strip.face_area += faced * height;
            if space.builds(run.rect.u) && !space.is_closed(run.rect.u) {
                strip.start = Some(strip.start.map_or(run.rect.u.from, |start| start.min(run.rect.u.from)));
            }
        }
    }

    pub fn start_of(&self, run: &Run) -> f64 {
        self.0.get(&run.strip()).map_or(run.rect.u.from, |strip| strip.start.unwrap_or(0.0))
    }
}

/// Between two faces, with how far it is clear beyond them.
struct Pair {
    candidate: Candidate,
    clear: Interval,
    /// At each end, the tip of a sharp corner.
    tips: [Option<f64>; 2],
}

/// `tooth` is how far a wall goes into a thicker one that continues it.
pub fn candidates(plan: &[Polygon], tooth: f64, space: &Space) -> Vec<Candidate> {
    let edges: Vec<_> = plan.iter().flat_map(Polygon::edges).collect();
    let index = Index::new(edges.iter().map(|&edge| flat_bounds(edge)));
    let mut pairs = Vec::new();
    for &[from, to] in &edges {
        let axis = Axis::along(to - from);
        if (to - from).dot(axis.0) > 0.0 && (space.turn.is_none() || axis == Axis::EAST) {
            let near = index.near(flat_bounds([from, to]).grown(THICKEST));
            pairs.extend(pairs_with([from, to], &Vec::from_iter(near.into_iter().map(|at| edges[at]))));
        }
    }
    pairs.sort_by_cached_key(|pair| (pair.candidate.run.strip(), key(pair.candidate.core.from)));
    // A wall goes on past another that joins it.
    pairs.dedup_by(|later, earlier| {
        let reach = earlier.clear.to.min(earlier.candidate.core.to + THICKEST);
        let continues =
            later.candidate.run.strip() == earlier.candidate.run.strip() && later.candidate.core.from < reach + EPSILON;
        if continues {
            (earlier.candidate.core.to, earlier.clear.to) = (later.candidate.core.to, later.clear.to);
            earlier.candidate.faced += later.candidate.faced;
            earlier.tips[1] = later.tips[1];
            if later.candidate.longest.length() > earlier.candidate.longest.length() + EPSILON {
                earlier.candidate.longest = later.candidate.longest;
            }
        }
        continues
    });
    let extended = |Pair { mut candidate, clear, tips }: Pair| {
        let (core, run) = (candidate.core, &mut candidate.run);
        let from = if clear.from > core.from - THICKEST { tips[0].unwrap_or(clear.from) } else { core.from - tooth };
        let to = if clear.to < core.to + THICKEST { tips[1].unwrap_or(clear.to) } else { core.to + tooth };
        run.rect.u = Interval::new(from, to);
        if from < clear.from || to > clear.to {
            let local: Vec<_> = plan.iter().map(|part| mapped(part, |point| run.axis.to_run(point))).collect();
            let present = combine(&[run.rect.polygon()], &local, BooleanOp::Intersect);
            run.outline = Some(present.into_iter().flat_map(Patch::all_of).collect());
        }
        candidate
    };
    pairs.into_iter().map(extended).collect()
}

/// With each edge that faces the other way across solid wall. The wall is on the left of every edge.
fn pairs_with(face: [DVec2; 2], near: &[[DVec2; 2]]) -> Vec<Pair> {
    let mut pairs = Vec::new();
    let own_axis = Axis::along(face[1] - face[0]);
    for other in near.iter().filter(|other| (other[1] - other[0]).dot(own_axis.0) < 0.0) {
        // The longer edge knows the direction better.
        let is_longer = other[0].distance(other[1]) > face[0].distance(face[1]);
        let axis = if is_longer { Axis::along(other[1] - other[0]) } else { own_axis };
        let [[a, b], [d, c]] = [face, *other].map(|edge| edge.map(|end| axis.to_run(end)));
        let (v, faced) = (Interval::new(a.y, c.y), overlap(Interval::new(a.x, b.x), Interval::new(c.x, d.x)));
        let is_parallel = (a.y - b.y).abs().max((c.y - d.y).abs()) < EPSILON / 10.0;
        if !(is_parallel && faced.length() > EPSILON && (EPSILON..THICKEST).contains(&v.length())) {
            continue;
        }
        let crossings: Vec<_> = near.iter().filter_map(|edge| crossing(edge.map(|end| axis.to_run(end)), v)).collect();
        let blocked = merged(crossings.iter().map(|(u, _)| *u));
        let starts = std::iter::once(f64::NEG_INFINITY).chain(blocked.iter().map(|u| u.to));
        for (from, to) in starts.zip(blocked.iter().map(|u| u.from).chain([f64::INFINITY])) {
            let (clear, core) = (Interval::new(from, to), overlap(Interval::new(from, to), faced));
            if core.length() > EPSILON {
                let tip = |end: usize, at: f64| {
                    let meets = |u: &Interval| ([u.to, u.from][end] - at).abs() < EPSILON && u.length() > EPSILON;
                    let (u, _) = crossings.iter().find(|(u, are_corners)| meets(u) && are_corners[end])?;
                    Some([u.from, u.to][end])
                };
                let run = Run { axis, rect: Rect { u: core, v }, outline: None, is_infill: false };
                let candidate = Candidate { run, core, longest: core, faced: core.length() };
                pairs.push(Pair { candidate, clear, tips: [tip(0, from), tip(1, to)] });
            }
        }
    }
    pairs
}

/// Where an edge is between two faces, and whether each end of that is a corner of the plan on one of them.
fn crossing([from, to]: [DVec2; 2], v: Interval) -> Option<(Interval, [bool; 2])> {
    if from.y.max(to.y) < v.from + EPSILON || from.y.min(to.y) > v.to - EPSILON {
        return None;
    }
    let [first, last] = if from.x <= to.x { [from, to] } else { [to, from] }.map(|end| {
        let y = end.y.clamp(v.from, v.to);
        let is_within = (y - end.y).abs() < EPSILON;
        let u = if is_within { end.x } else { from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y) };
        (u, is_within && (y - v.from).min(v.to - y) < EPSILON)
    });
    Some((Interval::new(first.0, last.0), [first.1, last.1]))
}

/// Runs that cover the plan: by direction and place, and then those that fill what is left.
pub fn choose(plan: &[Polygon], mut candidates: Vec<Candidate>, strips: &Strips, space: &Space) -> Vec<Run> {
    candidates.sort_by_cached_key(|one| -key(strips.0.get(&one.run.strip()).map_or(0.0, |strip| strip.face_area)));
    let (mut runs, mut index) = (Vec::<Run>::new(), Index::default());
    for Candidate { run, longest, .. } in candidates {
        let middle = run.axis.to_plan(Rect { u: longest, ..run.rect }.centre());
        let holds_it = |other: &Run| other.rect.grown(EPSILON).contains(other.axis.to_run(middle));
        if !index.unsorted(point_bounds(middle, 0.0)).any(|at| holds_it(&runs[at])) {
            index.insert(run.bounds(), runs.len());
            runs.push(run);
        }
    }
    runs.sort_by_cached_key(|run| (run.strip(), key(run.rect.u.from)));
    let covered: Vec<_> = runs.iter().map(|run| run.rect.in_plan(run.axis)).collect();
    for left in combine(plan, &covered, BooleanOp::Subtract) {
        let along = DVec2::from_angle(smallest_rectangle(&left.outer).angle);
        let axis = if space.turn.is_some() { Axis::EAST } else { Axis::along(along) };
        let rect = Rect::around(left.outer.iter().map(|&point| axis.to_run(point)));
        runs.push(Run { axis, rect, outline: Some(axis.patches(&left)), is_infill: true });
    }
    runs
}
