//! The outline as it moves: sides that advance at unit speed, and the corners between them.

use glam::DVec2;
use smallvec::SmallVec;

use crate::planar::cracks::CRACK_SINE;

/// A mitre may reach this many times as far as its sides have moved. That takes in corners down to 23°.
const MITRE_LIMIT: f64 = 5.0;

pub(super) type ShortList<T> = SmallVec<[T; 8]>;

/// Whether the corner between two headings is one whose mitre would run too far ahead of sides that move left.
pub(crate) fn needs_cap(arriving: DVec2, leaving: DVec2) -> bool {
    arriving.perp_dot(leaving) < 0.0 && (arriving + leaving).length() * MITRE_LIMIT < 2.0
}

/// Where a side, or half of a cap, lies before it moves.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub start: DVec2,
    pub along: DVec2,
    /// The side that the area it sweeps belongs to.
    pub side: usize,
}

impl Line {
    /// How far a point is ahead of the side at this time.
    pub fn gap(&self, point: DVec2, time: f64) -> f64 {
        self.along.perp_dot(point - self.start) - time
    }
}

/// A point of the skeleton. Its time is its distance from the sides that meet there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub point: DVec2,
    pub time: f64,
}

/// A corner that moves in a straight line. It also stands for the edge of wavefront from it to the next corner.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub node: usize,
    pub birth: Node,
    pub velocity: DVec2,
    /// The lines that arrive and leave.
    pub sides: [usize; 2],
    pub previous: usize,
    pub next: usize,
    pub is_alive: bool,
}

impl Corner {
    pub fn at(&self, time: f64) -> DVec2 {
        self.birth.point + self.velocity * (time - self.birth.time).max(0.0)
    }
}

/// Rings of corners, as doubly linked lists. Corners that have ended stay in the list.
pub(super) struct Wavefront {
    /// Those of the sides come first.
    pub lines: Vec<Line>,
    pub side_count: usize,
    pub corners: Vec<Corner>,
    pub tolerance: f64,
}

impl Wavefront {
    pub fn line_after(&self, corner: usize) -> &Line {
        &self.lines[self.corners[corner].sides[1]]
    }

    /// The sine and cosine of the turn to the left at a corner.
    pub fn turn(&self, corner: usize) -> (f64, f64) {
        let [arriving, leaving] = self.corners[corner].sides.map(|side| self.lines[side].along);
        (arriving.perp_dot(leaving), arriving.dot(leaving))
    }

    /// The velocity that keeps a corner on both its sides.
    pub fn mitre(&self, corner: usize) -> DVec2 {
        let [arriving, leaving] = self.corners[corner].sides.map(|side| self.lines[side].along);
        let (sine, cosine) = self.turn(corner);
        // Each form loses its digits where the other is at its best.
        if cosine >= 0.0 { (arriving + leaving).perp() / (1.0 + cosine) } else { (leaving - arriving) / sine }
    }

    /// Cuts a new corner off square if it is too sharp. Each of its sides gets half of the cap.
    pub fn cap(&mut self, corner: usize) {
        let tip = self.corners[corner];
        let [arriving, leaving] = tip.sides.map(|side| self.lines[side]);
        // Sides that have just met head on lie on each other, whichever way rounding has turned them.
        if !needs_cap(arriving.along, leaving.along) || corner >= self.side_count && self.is_folded(corner) {
            return;
        }
        let ahead = (arriving.along - leaving.along).normalize();
        let (start, along) = (tip.birth.point - ahead * tip.birth.time, -ahead.perp());
        let (half, middle) = (self.lines.len(), self.corners.len());
        self.lines.extend([arriving, leaving].map(|line| Line { start, along, ..line }));
        self.corners[corner] = Corner { sides: [tip.sides[0], half], next: middle, ..tip };
        self.corners.push(Corner { sides: [half, half + 1], previous: corner, next: middle + 1, ..tip });
        self.corners.push(Corner { sides: [half + 1, tip.sides[1]], previous: middle, ..tip });
        self.corners[tip.next].previous = middle + 1;
    }

    /// Of the edge after a corner.
    pub fn length(&self, corner: usize, time: f64) -> f64 {
        let from = &self.corners[corner];
        (self.corners[from.next].at(time) - from.at(time)).dot(self.line_after(corner).along)
    }

    /// Whether a point is abreast of the edge after a corner.
    pub fn spans(&self, corner: usize, Node { point, time }: Node) -> bool {
        let along = self.line_after(corner).along;
        // Rounding in the time moves a quick corner a long way.
        let slack = |end: &Corner| self.tolerance + end.velocity.dot(along).abs() * time * 1e-14;
        let from = &self.corners[corner];
        let to = &self.corners[from.next];
        (point - from.at(time)).dot(along) >= -slack(from) && (to.at(time) - point).dot(along) >= -slack(to)
    }

    /// Where the edge after a corner shrinks to nothing.
    pub fn edge_event(&self, corner: usize) -> Option<Node> {
        let from = &self.corners[corner];
        let to = &self.corners[from.next];
        let shrinking = (from.velocity - to.velocity).dot(self.line_after(corner).along);
        (shrinking > 1e-13).then(|| {
            let since = from.birth.time.max(to.birth.time);
            let time = since + self.length(corner, since).max(0.0) / shrinking;
            let slower = if from.velocity.length_squared() <= to.velocity.length_squared() { from } else { to };
            Node { point: slower.at(time), time }
        })
    }

    /// Where a reflex corner runs into the edge after `target`, from `now` on and before `limit`.
    pub fn split_event(&self, corner: usize, target: usize, now: f64, limit: f64) -> Option<Node> {
        let reflex = &self.corners[corner];
        let line = self.line_after(target);
        let gap = line.gap(reflex.birth.point, reflex.birth.time);
        let closing = 1.0 - line.along.perp_dot(reflex.velocity);
        // Rings may touch at the outset. A later corner has settled, at its birth, with all that it touched.
        let min_distance = if reflex.node < self.side_count { -self.tolerance } else { self.tolerance };
        if gap <= min_distance || closing <= 1e-12 || reflex.sides.contains(&self.corners[target].sides[1]) {
            return None;
        }
        // The corners of a cap start from one point, and only move apart.
        if [target, self.corners[target].next].iter().any(|&end| self.corners[end].node == reflex.node) {
            return None;
        }
        let age = gap.max(0.0) / closing;
        let place = Node { point: reflex.birth.point + reflex.velocity * age, time: reflex.birth.time + age };
        (place.time < limit && place.time >= now - self.tolerance && self.spans(target, place)).then_some(place)
    }

    /// Whether the two edges at a new corner lie on each other, as far as the shorter one goes.
    pub fn is_folded(&self, corner: usize) -> bool {
        let Corner { previous, next, birth, .. } = self.corners[corner];
        let (sine, cosine) = self.turn(corner);
        let (behind, ahead) = (self.length(previous, birth.time), self.length(corner, birth.time));
        previous == next
            || cosine < 0.0 && sine > -CRACK_SINE && sine * behind.min(ahead).max(0.0) <= 2.0 * self.tolerance
    }
}
