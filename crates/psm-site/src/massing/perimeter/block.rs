//! One block: a ring of even depth round a court that daylight reaches everywhere.

use glam::DVec2;
use psm_geometry::planar::extent;

use crate::convex::{Convex, HalfPlane};

/// Two sides whose normals have a lower cosine than this close in on each other, at under 70°.
const FACING: f64 = -0.34;
/// In depths: the shortest side of a court, and the least that is left of the ring where a corner is cut off.
const LEAST: f64 = 0.7;

/// The widths across a block.
#[derive(Clone, Copy)]
pub(super) struct Section {
    pub depth: f64,
    /// The least diameter of the circle that fits in the court.
    pub court: f64,
    /// The least width where the court tapers.
    pub court_end: f64,
}

impl Section {
    /// Of the narrowest block.
    pub fn width(self) -> f64 {
        2.0 * self.depth + self.court
    }
}

#[derive(Clone)]
pub(super) struct Block {
    pub outline: Convex,
    pub court: Convex,
}

impl Block {
    /// `None` if the ground has no room for a court.
    pub fn within(ground: &Convex, section: Section) -> Option<Block> {
        let court = blunted(ground.inset(section.depth), section.court_end);
        let court = without_short_sides(court, ground, section.depth);
        let outline = ground.within(court.sides().map(|side| side.grown(section.depth)));
        (!court.inset(section.court / 2.0 - 1e-3).is_empty()).then_some(Block { outline, court })
    }

    /// Set back all round until its ring has this area, or its court is as small as the section allows.
    pub fn shrunk(&self, ring_area: f64, section: Section) -> Block {
        let (low, high) = extent(&self.court.corners);
        let (mut best, mut least, mut most) = (self.clone(), 0.0, (high - low).min_element() / 2.0);
        for _ in 0..10 {
            let by = f64::midpoint(least, most);
            match Block::within(&self.outline.inset(by), section).filter(|block| block.ring_area() >= ring_area) {
                Some(block) => (best, least) = (block, by),
                None => most = by,
            }
        }
        best
    }

    /// Whether a hole lies in the court or beyond one side, at least this far from the ring.
    pub fn is_clear_of(&self, hole: &[DVec2], distance: f64) -> bool {
        let holds = |side: HalfPlane| hole.iter().all(|&corner| side.depth(corner) >= distance - 1e-6);
        self.court.sides().all(holds) || self.outline.sides().any(|side| holds(side.opposite()))
    }

    pub fn ring_area(&self) -> f64 {
        self.outline.area() - self.court.area()
    }
}

/// Cut off square wherever two sides come closer than `width`.
fn blunted(court: Convex, width: f64) -> Convex {
    let edges: Vec<_> = court.edges().collect();
    let length = |[from, to]: [DVec2; 2]| from.distance(to);
    let mut cuts = Vec::new();
    for (at, &first) in edges.iter().enumerate() {
        for &second in &edges[..at] {
            let [long, short] = if length(first) >= length(second) { [first, second] } else { [second, first] };
            let [base, other] = [long, short].map(HalfPlane::left_of);
            let cosine = base.normal.dot(other.normal);
            // Measured square to the longer side, which then has a right angle at its end.
            let widths = long.map(|end| other.depth(end) / -cosine);
            if cosine < FACING && widths[0].min(widths[1]) < width - 1e-3 && (widths[0] - widths[1]).abs() > 1e-6 {
                let place = long[0].lerp(long[1], (width - widths[0]) / (widths[1] - widths[0]));
                cuts.push(HalfPlane::through(place, base.normal.perp() * (widths[0] - widths[1]).signum()));
            }
        }
    }
    court.within(cuts)
}

/// A short side would need a building of its own. Its neighbours meet instead, if the ring stays deep enough there.
fn without_short_sides(mut court: Convex, ground: &Convex, depth: f64) -> Convex {
    let without = |court: &Convex, at: usize| {
        let mut sides: Vec<_> = court.sides().collect();
        sides.rotate_left(at);
        let wider = ground.within(sides[1..].iter().copied());
        let is_deep = ground.sides().all(|side| wider.corners.iter().all(|&at| side.depth(at) >= LEAST * depth));
        let is_blunt = sides[1].normal.dot(sides[sides.len() - 1].normal) >= FACING;
        (is_deep && is_blunt && wider.corners.len() < sides.len()).then_some(wider)
    };
    loop {
        let mut short: Vec<_> = court.edges().map(|[from, to]| from.distance(to)).enumerate().collect();
        short.retain(|(_, length)| *length < LEAST * depth);
        short.sort_by(|a, b| a.1.total_cmp(&b.1));
        match short.into_iter().find_map(|(at, _)| without(&court, at)) {
            Some(wider) => court = wider,
            None => return court,
        }
    }
}
