//! The outline of one cell, laid out for the questions that a street across it raises.

use std::ops::Range;

use glam::DVec2;

use super::subdivision::{EdgeKind, Node, Subdivision};
use crate::path::turn;
use crate::segments::{Segments, TOUCH};

/// An outline that turns less than this at a junction runs straight past it.
const STRAIGHT: f64 = 0.6;

pub(super) struct Cell<'a> {
    pub plan: &'a Subdivision,
    /// Ring by ring, in the order of `segments`.
    pub edges: Vec<usize>,
    pub segments: Segments,
    rings: Vec<Range<usize>>,
    /// Before each segment, twice the area that those before it sweep about the first point.
    swept: Vec<f64>,
    pub area: f64,
    pub perimeter: f64,
    /// The part of the perimeter that is street.
    pub street_length: f64,
}

/// A point on the outline.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub segment: usize,
    pub point: DVec2,
}

/// A node of the outline where a street meets another, the boundary, or an existing road.
#[derive(Clone, Copy)]
pub(super) struct Landmark<'a> {
    pub place: Place,
    pub node: &'a Node,
    /// Along the outline.
    pub distance: f64,
    /// Whether a street arrives from outside the cell and waits to be carried on.
    pub is_open: bool,
}

impl<'a> Cell<'a> {
    pub fn new(plan: &'a Subdivision, cell: usize) -> Cell<'a> {
        let (mut edges, mut rings) = (Vec::new(), Vec::new());
        for &first in &plan.cells[cell] {
            let start = edges.len();
            edges.extend(plan.ring(first));
            rings.push(start..edges.len());
        }
        let segments = Segments::new(edges.iter().map(|&edge| plan.ends(edge)));
        let (mut swept, mut perimeter, mut street_length) = (vec![0.0], 0.0, 0.0);
        for (at, &[from, to]) in segments.ends.iter().enumerate() {
            swept.push(swept[at] + (from - segments.ends[0][0]).perp_dot(to - from));
            perimeter += from.distance(to);
            street_length += if plan.edges[edges[at]].kind.is_street() { from.distance(to) } else { 0.0 };
        }
        Cell { plan, area: swept[edges.len()] / 2.0, edges, segments, rings, swept, perimeter, street_length }
    }

    pub fn kind(&self, segment: usize) -> EdgeKind {
        self.plan.edges[self.edges[segment]].kind
    }

    pub fn start(&self, segment: usize) -> Place {
        Place { segment, point: self.segments.ends[segment][0] }
    }

    /// Which of the separate networks a segment of street belongs to.
    pub fn network(&self, segment: usize) -> Option<usize> {
        self.kind(segment).is_street().then(|| self.plan.network_of(self.plan.edges[self.edges[segment]].from))
    }

    pub fn has_separate_networks(&self) -> bool {
        let mut networks = (0..self.edges.len()).filter_map(|segment| self.network(segment));
        networks.next().is_some_and(|first| networks.any(|other| other != first))
    }

    fn ring(&self, segment: usize) -> Range<usize> {
        self.rings[self.rings.partition_point(|ring| ring.end <= segment)].clone()
    }

    pub fn after(&self, segment: usize) -> usize {
        let ring = self.ring(segment);
        if segment + 1 == ring.end { ring.start } else { segment + 1 }
    }

    pub fn before(&self, segment: usize) -> usize {
        let ring = self.ring(segment);
        if segment == ring.start { ring.end - 1 } else { segment - 1 }
    }

    /// The point this far on along the outline; back along it if `distance` is negative.
    pub fn advance(&self, mut place: Place, distance: f64) -> Place {
        let mut left = distance.abs();
        for _ in self.ring(place.segment) {
            let end = self.segments.ends[place.segment][usize::from(distance > 0.0)];
            let room = place.point.distance(end);
            if left < room {
                return Place { point: place.point.lerp(end, left / room), ..place };
            }
            left -= room;
            let segment = if distance > 0.0 { self.after(place.segment) } else { self.before(place.segment) };
            place = Place { segment, point: end };
        }
        place
    }

    /// Into the cell, square to the outline as it runs within `reach` to either side.
    pub fn inward(&self, place: Place, reach: f64) -> DVec2 {
        let [before, after] = [-reach, reach].map(|distance| self.advance(place, distance).point);
        (after - before).normalize_or(self.segments.direction(place.segment)).perp()
    }

    /// Whether a line that leaves this place with this heading runs into the cell.
    pub fn admits(&self, place: Place, heading: DVec2) -> bool {
        let [from, to] = self.segments.ends[place.segment];
        let [arriving, leaving] = match place.point {
            point if point.distance(from) <= TOUCH => [self.before(place.segment), place.segment],
            point if point.distance(to) <= TOUCH => [place.segment, self.after(place.segment)],
            _ => [place.segment; 2],
        }
        .map(|segment| self.segments.direction(segment));
        let [first, second] = [arriving, leaving].map(|along| along.perp_dot(heading) > 1e-3);
        if arriving.perp_dot(leaving) >= 0.0 { first && second } else { first || second }
    }

    /// The one at the start of this segment, if there is one.
    pub fn landmark(&self, segment: usize, distance: f64) -> Option<Landmark<'a>> {
        let node = self.plan.start(self.edges[segment]);
        let is_open = match node.streets {
            0 if node.entry.is_some() => true,
            0 => return None,
            2 if node.rim.is_none() => return None,
            3 if node.rim.is_none() => {
                turn(self.segments.direction(self.before(segment)), self.segments.direction(segment)).abs() < STRAIGHT
            }
            _ => false,
        };
        Some(Landmark { place: self.start(segment), node, distance, is_open })
    }

    /// The first landmark within `reach` behind a place, and the first ahead. One at the place itself is left out.
    pub fn landmarks_near(&self, place: Place, reach: f64) -> [Option<Landmark<'a>>; 2] {
        [false, true].map(|is_ahead| {
            let (mut segment, mut point, mut distance) = (place.segment, place.point, 0.0);
            for _ in self.ring(place.segment) {
                segment = if is_ahead { self.after(segment) } else { segment };
                distance += std::mem::replace(&mut point, self.start(segment).point).distance(point);
                if distance > reach {
                    break;
                } else if let Some(found) = self.landmark(segment, distance).filter(|_| distance > TOUCH) {
                    return Some(found);
                }
                segment = if is_ahead { segment } else { self.before(segment) };
            }
            None
        })
    }

    /// The landmark at this very place.
    pub fn landmark_at(&self, place: Place) -> Option<Landmark<'a>> {
        let ends = [place.segment, self.after(place.segment)];
        self.landmark(ends.into_iter().find(|&end| self.start(end).point.distance(place.point) <= TOUCH)?, 0.0)
    }

    /// The smaller of the two areas that a line leaves, holes included. None if it joins two rings, and parts nothing.
    pub fn smaller_side(&self, [from, to]: [Place; 2], line: &[DVec2]) -> Option<f64> {
        let ring = self.ring(from.segment);
        if !ring.contains(&to.segment) {
            return None;
        }
        let origin = self.segments.ends[0][0];
        let sweep = |from: DVec2, to: DVec2| (from - origin).perp_dot(to - from);
        let start = |place: Place| self.segments.ends[place.segment][0];
        let swept_to = |place: Place| self.swept[place.segment] + sweep(start(place), place.point);
        let order = |place: Place| (place.segment, place.point.distance(start(place)));
        let whole = self.swept[ring.end] - self.swept[ring.start];
        let along_rim = swept_to(from) - swept_to(to) + if order(from) < order(to) { whole } else { 0.0 };
        let left = along_rim + line.array_windows().map(|&[from, to]| sweep(from, to)).sum::<f64>();
        Some(left.abs().min((whole - left).abs()) / 2.0)
    }
}
