//! Dividing an area into convex parts, with one cut from each reflex corner.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};

use glam::DVec2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Polygon, SegmentIndex, distance_to_segment, extent, trace};

/// A cut goes on from one of the corner's sides or stands square to one, whichever is shortest. So right angles give
/// rectangles.
pub(crate) fn convex_parts(parts: &[Polygon], tolerance: f64) -> Vec<Polygon> {
    let mut graph = Graph::new(parts, tolerance);
    for corner in 0..graph.points.len() as u32 {
        let hits = graph.headings(corner).into_iter().filter_map(|heading| graph.shoot(corner, heading));
        if let Some(hit) = hits.reduce(|best, hit| if hit.distance < best.distance - tolerance { hit } else { best }) {
            graph.cut(corner, hit);
        }
    }
    trace::polygons(&graph.points, &graph.directed_edges())
}

struct Graph {
    points: Vec<DVec2>,
    /// For each corner of the outline, the far end of each segment there, and whether area lies on its left.
    spokes: Vec<SmallVec<[(u32, bool); 3]>>,
    /// The sides, then the cuts.
    segments: Vec<Segment>,
    side_count: usize,
    index: SegmentIndex,
    diameter: f64,
    tolerance: f64,
}

struct Segment {
    ends: [u32; 2],
    /// Where later cuts end on it.
    stops: Vec<u32>,
}

struct Hit {
    distance: f64,
    target: Target,
}

enum Target {
    Point(u32),
    Segment(usize, DVec2),
}

impl Graph {
    fn new(parts: &[Polygon], tolerance: f64) -> Graph {
        let sides: Vec<[DVec2; 2]> = parts.iter().flat_map(Polygon::edges).collect();
        let (mut points, mut numbers) = (Vec::new(), FxHashMap::default());
        let mut number = |point: DVec2| {
            *numbers.entry((point + 0.0).to_array().map(f64::to_bits)).or_insert_with(|| {
                points.push(point);
                points.len() as u32 - 1
            })
        };
        let segments: Vec<_> =
            sides.iter().map(|side| Segment { ends: side.map(&mut number), stops: Vec::new() }).collect();
        let mut spokes = vec![SmallVec::new(); points.len()];
        for &Segment { ends: [from, to], .. } in &segments {
            spokes[from as usize].push((to, true));
            spokes[to as usize].push((from, false));
        }
        let (low, high) = extent(&points);
        let (side_count, diameter) = (sides.len(), low.distance(high));
        Graph { points, spokes, segments, side_count, index: SegmentIndex::new(sides), diameter, tolerance }
    }

    fn point(&self, number: u32) -> DVec2 {
        self.points[number as usize]
    }

    /// The ways in which a cut could leave a corner; none unless it is still reflex.
    fn headings(&self, corner: u32) -> SmallVec<[DVec2; 4]> {
        let (centre, spokes) = (self.point(corner), &self.spokes[corner as usize]);
        let mut headings = SmallVec::new();
        for &(end, _) in spokes.iter().filter(|(_, has_area)| *has_area) {
            let first = self.point(end) - centre;
            let others = spokes.iter().filter(|spoke| spoke.0 != end).map(|spoke| self.point(spoke.0) - centre);
            let angles = others.map(|other| (libm::atan2(first.perp_dot(other), first.dot(other)), other));
            let next = angles.map(|(angle, other)| (angle.rem_euclid(TAU), other)).min_by(|a, b| a.0.total_cmp(&b.0));
            let Some((angle, last)) = next else { continue };
            let turn = angle - PI;
            if turn <= 0.0 || turn < FRAC_PI_2 && distance_to_segment([first, last], DVec2::ZERO) <= self.tolerance {
                continue;
            }
            // Going straight on from a slight bend would cut off a sliver.
            if turn > FRAC_PI_4 - 1e-9 {
                headings.extend([-last.normalize(), -first.normalize()]);
            }
            if turn < FRAC_PI_2 - 1e-9 {
                headings.extend([first.normalize().perp(), -last.normalize().perp()]);
            }
        }
        headings
    }

    /// A cut that ends at a point just beside its heading is aimed again, since it may now graze a nearer one.
    fn shoot(&self, corner: u32, heading: DVec2) -> Option<Hit> {
        let mut hit = self.first_hit(corner, heading)?;
        while let Target::Point(end) = hit.target
            && let Some(nearer) = self.first_hit(corner, (self.point(end) - self.point(corner)).normalize())
            && nearer.distance < hit.distance - self.tolerance
        {
            hit = nearer;
        }
        Some(hit)
    }

    fn first_hit(&self, corner: u32, heading: DVec2) -> Option<Hit> {
        let start = self.point(corner);
        // The window widens so that a near segment is found without visiting all those behind it.
        [1.0 / 1024.0, 1.0 / 128.0, 1.0 / 16.0, 0.25, 2.0].into_iter().find_map(|fraction| {
            let reach = self.diameter * fraction;
            let near = self.index.near([start, start + heading * reach], self.tolerance);
            let hits = near.filter_map(|segment| self.hit(segment, corner, heading));
            // A point where segments meet goes before the segment that it lies on.
            let rank = |hit: &Hit| hit.distance - f64::from(matches!(hit.target, Target::Point(_))) * self.tolerance;
            hits.min_by(|a, b| rank(a).total_cmp(&rank(b))).filter(|hit| hit.distance <= reach)
        })
    }

    fn hit(&self, segment: usize, corner: u32, heading: DVec2) -> Option<Hit> {
        let (start, ends) = (self.point(corner), self.segments[segment].ends);
        let [aside, ahead] = [heading.perp(), heading].map(|axis| ends.map(|end| axis.dot(self.point(end) - start)));
        let on_ray = (0..2).filter(|&end| aside[end].abs() <= self.tolerance && ahead[end] > 0.0);
        if let Some(end) = on_ray.min_by(|&a, &b| ahead[a].total_cmp(&ahead[b])) {
            return Some(Hit { distance: ahead[end], target: Target::Point(ends[end]) });
        }
        if ends.contains(&corner) || (aside[0] > 0.0) == (aside[1] > 0.0) {
            return None;
        }
        let fraction = aside[0] / (aside[0] - aside[1]);
        let distance = ahead[0] + (ahead[1] - ahead[0]) * fraction;
        let target = Target::Segment(segment, start + heading * distance);
        (distance > 0.0).then_some(Hit { distance, target })
    }

    fn cut(&mut self, corner: u32, hit: Hit) {
        let end = match hit.target {
            Target::Point(end) => end,
            Target::Segment(segment, place) => {
                self.points.push(place);
                self.segments[segment].stops.push(self.points.len() as u32 - 1);
                self.points.len() as u32 - 1
            }
        };
        if let Some(spokes) = self.spokes.get_mut(end as usize) {
            spokes.push((corner, true));
        }
        self.index.add([corner, end].map(|end| self.point(end)));
        self.segments.push(Segment { ends: [corner, end], stops: Vec::new() });
    }

    /// Each with area on its left, so a cut comes in both directions.
    fn directed_edges(&self) -> Vec<[u32; 2]> {
        let mut edges = Vec::new();
        for (at, Segment { ends, stops }) in self.segments.iter().enumerate() {
            let mut line = [&ends[..1], stops, &ends[1..]].concat();
            let reach = |stop: u32| self.point(stop).distance_squared(self.point(ends[0]));
            line[1..=stops.len()].sort_by(|&a, &b| reach(a).total_cmp(&reach(b)));
            for pair in line.windows(2) {
                edges.push([pair[0], pair[1]]);
                edges.extend((at >= self.side_count).then_some([pair[1], pair[0]]));
            }
        }
        edges
    }
}
