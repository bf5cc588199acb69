//! The ring of a block as buildings, and the opening in it.

use std::collections::VecDeque;

use glam::DVec2;
use psm_geometry::Interval;

use super::block::Block;
use crate::convex::{Convex, HalfPlane};
use crate::massing::brief::Footprint;
use crate::plane::angle_of;

/// Where the ring turns by more than 75°, one wing runs through and the other butts against it. Elsewhere they mitre.
const BUTTING: f64 = 0.26;
/// The longest building, in depths.
const LONGEST: f64 = 5.0;
/// How an opening may be shared between the two sides of its middle, the most even first.
const SPLITS: [f64; 7] = [0.5, 0.4, 0.6, 0.25, 0.75, 0.0, 1.0];

/// With at least the area `opening` left out, towards the south.
pub(super) fn buildings(block: &Block, depth: f64, opening: Option<f64>) -> Vec<Footprint> {
    let mut wings = ring(block, depth);
    if let Some(area) = opening {
        wings = opened(wings, area);
    }
    let buildings = wings.into_iter().flat_map(Wing::into_buildings);
    buildings.map(|wing| Footprint { angle: angle_of(wing.along()), polygon: wing.plan.into_polygon() }).collect()
}

/// The part of the ring along one side of the court.
#[derive(Clone)]
struct Wing {
    plan: Convex,
    court: HalfPlane,
    depth: f64,
}

impl Wing {
    /// Anticlockwise round the court.
    fn along(&self) -> DVec2 {
        self.court.normal.perp()
    }

    /// The stretch where it has its full depth, measured along `way`. Only there can it end square.
    fn straight(&self, way: DVec2) -> Interval {
        let face = |distance: f64| {
            let on_it = self.plan.corners.iter().filter(|&&at| (self.court.depth(at) + distance).abs() < 1e-4);
            on_it
                .fold([f64::INFINITY, f64::NEG_INFINITY], |[from, to], at| [from.min(at.dot(way)), to.max(at.dot(way))])
        };
        let (inner, outer) = (face(0.0), face(self.depth));
        Interval::new(inner[0].max(outer[0]), inner[1].min(outer[1]))
    }

    /// The parts before and after a place along `way`.
    fn cut(&self, way: DVec2, offset: f64) -> [Wing; 2] {
        let before = HalfPlane { normal: way, offset };
        [before, before.opposite()].map(|half| Wing { plan: self.plan.clipped(half), ..*self })
    }

    fn into_buildings(mut self) -> Vec<Wing> {
        let straight = self.straight(self.along());
        let count = (straight.length() / (LONGEST * self.depth)).ceil().max(1.0);
        let mut buildings = Vec::new();
        for at in 1..count as usize {
            let [building, rest] = self.cut(self.along(), straight.from + straight.length() * at as f64 / count);
            buildings.push(building);
            self = rest;
        }
        buildings.push(self);
        buildings
    }
}

fn ring(Block { outline, court }: &Block, depth: f64) -> VecDeque<Wing> {
    let edges: Vec<_> = court.edges().collect();
    // The side of the corner after an edge that belongs to that edge's wing.
    let joint = |at: usize| {
        let pair = [edges[at], edges[(at + 1) % edges.len()]];
        let [own, next] = pair.map(HalfPlane::left_of);
        let lengths = pair.map(|[from, to]| from.distance(to));
        if own.normal.dot(next.normal) > BUTTING || lengths[0].min(lengths[1]) < 0.6 * depth {
            HalfPlane::through(pair[0][1], (own.normal + next.normal).normalize().perp())
        } else if lengths[0] >= lengths[1] {
            own.opposite()
        } else {
            next
        }
    };
    let wing = |(at, court): (usize, HalfPlane)| {
        let ends = [joint((at + edges.len() - 1) % edges.len()).opposite(), joint(at)];
        Wing { plan: outline.clipped(court.opposite()).within(ends), court, depth }
    };
    court.sides().enumerate().map(wing).filter(|wing| !wing.plan.is_empty()).collect()
}

fn opened(mut wings: VecDeque<Wing>, area: f64) -> VecDeque<Wing> {
    // A wing that has room for an opening between two stubs comes before any that has not.
    let merit = |wing: &Wing| (wing.straight(wing.along()).length() / wing.depth).min(3.0) * 3.0 - wing.court.normal.y;
    let sunniest = (0..wings.len()).max_by(|&a, &b| merit(&wings[a]).total_cmp(&merit(&wings[b]))).unwrap_or(0);
    wings.rotate_left(sunniest);
    let Some(wing) = wings.pop_front() else { return wings };
    let straight = wing.straight(wing.along());
    if straight.length() > 0.0 {
        let [before, after] = wing.cut(wing.along(), straight.middle());
        wings.push_front(after);
        wings.push_back(before);
    }
    let standing = |wings: &VecDeque<Wing>| wings.iter().map(|wing| wing.plan.area()).sum::<f64>();
    let allowed = standing(&wings) - area;
    let candidates = SPLITS.into_iter().map(|split| {
        let mut wings = wings.clone();
        cut_back(&mut wings, 1.0, split * area);
        let rest = standing(&wings) - allowed;
        wings.make_contiguous().reverse();
        cut_back(&mut wings, -1.0, rest);
        wings
    });
    let is_fuller = |other: &VecDeque<Wing>, best: &VecDeque<Wing>| standing(other) > 1.02 * standing(best);
    candidates.reduce(|best, other| if is_fuller(&other, &best) { other } else { best }).unwrap_or_default()
}

/// Takes at least this area from the start of the wings, which follow each other anticlockwise if `sense` is 1.
/// What is left ends square, and not in a stub.
fn cut_back(wings: &mut VecDeque<Wing>, sense: f64, mut area: f64) {
    while let Some(wing) = wings.pop_front() {
        let way = wing.along() * sense;
        let straight = wing.straight(way);
        if straight.length() >= wing.depth {
            let corner = wing.cut(way, straight.from)[0].plan.area();
            let end = straight.from + (area - corner).max(0.0) / wing.depth;
            if end <= straight.to - wing.depth {
                let [_, kept] = wing.cut(way, end);
                return wings.push_front(kept);
            }
        }
        area -= wing.plan.area();
    }
}
