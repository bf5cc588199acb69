//! How existing roads meet a site: where they run beside it, and where they arrive.

use glam::DVec2;
use psm_geometry::planar::{Polygon, ring_edges};

use super::dimensions::StreetRules;
use super::subdivision::{EdgeKind, Subdivision};
use crate::path;
use crate::plane::nearest_on_segment;
use crate::segments::{Segments, TOUCH};

/// How far a road's centre line may lie from the site, unless the new streets are wider than that. A house lot is deeper.
const REACH: f64 = 15.0;
/// The cosine of the widest angle at which two lines still run alike.
const ALIKE: f64 = 0.8;
/// The most places at which one edge is compared with the roads.
const MAX_SAMPLES: f64 = 4096.0;

pub(super) struct Roads<'a> {
    lines: &'a [Vec<DVec2>],
    segments: Segments,
    /// Edges of the site that are known to lie on a street.
    known: Segments,
    rules: &'a StreetRules,
}

impl<'a> Roads<'a> {
    pub fn new(lines: &'a [Vec<DVec2>], known: &[[DVec2; 2]], rules: &'a StreetRules) -> Roads<'a> {
        let segments = Segments::new(lines.iter().flat_map(|line| line.array_windows().copied()));
        Roads { lines, segments, known: Segments::new(known.iter().copied()), rules }
    }

    fn reach(&self) -> f64 {
        REACH.max(self.rules.widest())
    }

    /// The part as one cell, with its roadsides and entries marked.
    pub fn subdivision(&self, part: &Polygon) -> Subdivision {
        // A street passes round a hole too small to cut it.
        let is_obstacle = |hole: &&Vec<DVec2>| path::length(hole) > self.rules.width;
        let part = self.known.mark_ends(part);
        let mut rings = vec![self.marked(&part.outer, EdgeKind::Boundary)];
        rings.extend(part.holes.iter().filter(is_obstacle).map(|hole| self.marked(hole, EdgeKind::Hole)));
        let mut plan = Subdivision::new(&rings);
        let rim = Segments::new((0..plan.edges.len()).step_by(2).map(|edge| plan.ends(edge)));
        let mut entries = self.entries(&part, &rim);
        // From the end of each edge to its start, so that splitting one leaves the next entry on the same half-edge.
        let along = |segment: usize, point: DVec2| point.distance(rim.ends[segment][0]);
        entries.sort_by(|a, b| a.0.cmp(&b.0).then(along(b.0, b.1).total_cmp(&along(a.0, a.1))));
        for (segment, point, heading) in entries {
            let leaving = plan.split(2 * segment, point);
            plan.nodes[plan.edges[leaving].from].entry = Some(heading);
        }
        plan
    }

    /// The corners of a ring, and the places where a road starts or stops to run beside it.
    fn marked(&self, ring: &[DVec2], plain: EdgeKind) -> Vec<(DVec2, EdgeKind)> {
        let mut corners = Vec::new();
        for edge @ [from, to] in ring_edges(ring).filter(|[from, to]| from.distance(*to) > TOUCH) {
            if self.known.carry(edge) {
                corners.push((from, EdgeKind::Roadside));
                continue;
            }
            let is_near = self.segments.near(edge, self.reach()).next().is_some();
            let count = if is_near { from.distance(to).ceil().min(MAX_SAMPLES) } else { 1.0 };
            for sample in 0..count as usize {
                let [start, middle] = [0.0, 0.5].map(|past| from.lerp(to, (sample as f64 + past) / count));
                let kind = if self.runs_beside(middle, (to - from).normalize()) { EdgeKind::Roadside } else { plain };
                if sample == 0 || corners.last().is_some_and(|&(_, last)| last != kind) {
                    corners.push((start, kind));
                }
            }
        }
        corners
    }

    fn runs_beside(&self, point: DVec2, along: DVec2) -> bool {
        self.segments.near([point; 2], self.reach()).any(|segment| {
            let to_road = nearest_on_segment(self.segments.ends[segment], point) - point;
            let aside = along.perp_dot(to_road);
            self.segments.direction(segment).dot(along).abs() >= ALIKE
                && to_road.length() <= self.reach()
                // Outside the site, or on its edge as nearly as two surveys agree; and abreast of the point.
                && aside <= self.rules.width / 2.0
                && along.dot(to_road).abs() <= 0.75 * aside.abs() + 0.5
        })
    }

    /// Each with the segment of the rim that it is on, and its heading. Of those that lie close, the first counts.
    fn entries(&self, part: &Polygon, rim: &Segments) -> Vec<(usize, DVec2, DVec2)> {
        // Seen from outside.
        let facing = Segments::new(rim.ends.iter().map(|&[from, to]| [to, from]));
        let [low, high] = crate::plane::aabb(part.outer.iter().copied());
        let mut arrivals = Vec::new();
        for segment in self.segments.near([low, high], self.reach()) {
            let [from, to] = self.segments.ends[segment];
            arrivals.extend([(from, to, 0.0), (to, from, 0.0)]);
        }
        for line in self.lines.iter().filter(|line| line.first() != line.last()) {
            let last = line.len() - 1;
            let ends = [[line[1], line[0]], [line[last - 1], line[last]]].into_iter();
            arrivals.extend(ends.filter(|&end| !self.goes_on(end)).map(|[from, to]| (from, to, self.reach())));
        }
        arrivals.sort_by(|a, b| a.0.to_array().partial_cmp(&b.0.to_array()).unwrap_or(std::cmp::Ordering::Equal));
        let mut entries: Vec<(usize, DVec2, DVec2)> = Vec::new();
        for (from, to, beyond) in arrivals {
            let heading = (to - from).normalize_or_zero();
            let Some(hit) = facing.cast(from, heading, from.distance(to) + beyond + TOUCH) else { continue };
            let is_head_on = rim.direction(hit.segment).dot(heading).abs() < ALIKE;
            let has_room = rim.cast(hit.point, heading, self.rules.junction_gap()).is_none();
            let is_apart = entries.iter().all(|entry| entry.1.distance(hit.point) >= self.rules.junction_gap());
            if is_head_on && has_room && is_apart {
                entries.push((hit.segment, hit.point, heading));
            }
        }
        entries
    }

    /// Whether another line carries on from this end of one. Map data breaks a road at every junction.
    fn goes_on(&self, [from, end]: [DVec2; 2]) -> bool {
        let heading = (end - from).normalize_or_zero();
        self.segments.near([end; 2], TOUCH).any(|segment| {
            let [first, second] = self.segments.ends[segment];
            let leaves = |[start, next]: [DVec2; 2]| {
                start.distance(end) <= TOUCH && (next - start).normalize_or_zero().dot(heading) >= ALIKE
            };
            leaves([first, second]) || leaves([second, first])
        })
    }
}
