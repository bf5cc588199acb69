//! The sheets of a loft, checked and turned to face the way that it goes.

use std::ops::Range;

use glam::DVec3;

use crate::flat::Flat;
use crate::planar::{Polygon, ring_edges};
use crate::{Error, Face, Frame, MeshKind, Result, Shape, Tags};

/// Pairing the corners of two unlike outlines takes time with the product of their numbers.
const MAX_SIDES: usize = 5000;

pub(super) struct Section {
    /// Its rings, end to end.
    pub points: Vec<DVec3>,
    /// The outer one and then the holes, all anticlockwise about `normal`.
    pub rings: Vec<Range<usize>>,
    /// Those of the side that starts at each point.
    pub tags: Vec<Tags>,
    pub centre: DVec3,
    pub normal: DVec3,
}

impl Section {
    /// In the coordinates of `frame`.
    pub fn all(sheets: &[Shape], frame: &Frame, tolerance: f64) -> Result<Vec<Section>> {
        let flats = (1..).zip(sheets).map(|(number, sheet)| flat(sheet, number)).collect::<Result<Vec<_>>>()?;
        let count = |outline: &Vec<Polygon>| outline.iter().flat_map(Polygon::rings).map(<[_]>::len).sum::<usize>();
        let are_even = |outlines: &Vec<Vec<Polygon>>| outlines.iter().all(|one| count(one) == count(&outlines[0]));
        let mut outlines: Vec<_> = flats.iter().map(Flat::sides).collect();
        // Points along a straight side are corners too, if with them all the sheets have as many.
        if !are_even(&outlines) {
            outlines = Some(flats.iter().map(Flat::outline).collect()).filter(are_even).unwrap_or(outlines);
        }
        let sections = (1..).zip(flats.iter().zip(outlines));
        let sections = sections.map(|(number, (flat, outline))| Section::new(flat, outline, number, frame));
        let mut sections = sections.collect::<Result<Vec<_>>>()?;
        for at in 1..sections.len() {
            let [lower, upper] = &mut sections[at - 1..=at] else { continue };
            let [ahead, behind] = lower.sides_of_each_other(upper, at, tolerance)?;
            if ahead < 0.0 && at > 1 {
                let (before, after) = (at - 1, at + 1);
                let message =
                    format!("the loft turns back at sheet {at}: sheets {before} and {after} lie on one side of it");
                return Err(
                    Error::new(message).with_hint("give the sheets in the order in which the solid passes them")
                );
            }
            if ahead < 0.0 {
                lower.turn_over();
            }
            if behind > 0.0 {
                upper.turn_over();
            }
        }
        Ok(sections)
    }

    fn new(flat: &Flat, mut outline: Vec<Polygon>, number: usize, frame: &Frame) -> Result<Section> {
        if outline.len() > 1 {
            return Err(refusal(number, &format!("has {} separate parts", outline.len()), "loft each part by itself"));
        }
        let mut polygon = outline.pop().filter(|polygon| polygon.outer.len() >= 3).ok_or_else(|| not_flat(number))?;
        let count: usize = polygon.rings().map(<[_]>::len).sum();
        if count > MAX_SIDES {
            let fault = format!("has {count} sides, and the limit is {MAX_SIDES}");
            return Err(refusal(number, &fault, "give it fewer points"));
        }
        polygon.holes.iter_mut().for_each(|hole| hole.reverse());
        let place = flat.frame.relative_to(frame);
        let placed = |point| place.to_world(flat.unproject(point, 0.0));
        let centre = placed(Polygon::of_ring(polygon.outer.iter().copied()).centroid());
        let normal = place.axes * flat.normal() * if place.is_mirrored() { -1.0 } else { 1.0 };
        let mut section = Section { points: Vec::new(), rings: Vec::new(), tags: Vec::new(), centre, normal };
        for ring in polygon.rings() {
            section.rings.push(section.points.len()..section.points.len() + ring.len());
            section.points.extend(ring.iter().map(|&point| placed(point)));
            section.tags.extend(ring_edges(ring).map(|edge| flat.edge_tags.along(edge)));
        }
        Ok(section)
    }

    /// On which side of this one the next lies, and on which side of the next this one does. `number` is its own.
    fn sides_of_each_other(&self, next: &Section, number: usize, tolerance: f64) -> Result<[f64; 2]> {
        let pair = || format!("sheets {number} and {} of this loft", number + 1);
        if self.rings.len() != next.rings.len() {
            let [own, other] = [self, next].map(|section| section.rings.len() - 1);
            return Err(Error::new(format!("{} have different numbers of holes: {own} and {other}", pair()))
                .with_hint("each hole must go through every sheet; cut others out of the solid afterwards"));
        }
        let ranges = [self.heights_of(next), next.heights_of(self)];
        if ranges.iter().any(|[low, high]| low.abs().max(high.abs()) <= tolerance) {
            return Err(Error::new(format!("{} lie in one plane", pair()))
                .with_hint("move one away from the other, as with T(0, 3, 0) before its I"));
        }
        if ranges.iter().all(|&[low, high]| low < -tolerance && high > tolerance) {
            return Err(
                Error::new(format!("{} cross each other", pair())).with_hint("move them apart, or tilt them less")
            );
        }
        Ok(ranges.map(|[low, high]| low + high))
    }

    /// The least and the greatest height of another above its plane.
    fn heights_of(&self, other: &Section) -> [f64; 2] {
        let heights = other.points.iter().map(|&point| self.normal.dot(point - self.centre));
        heights.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], height| [low.min(height), high.max(height)])
    }

    fn turn_over(&mut self) {
        self.normal = -self.normal;
        for ring in &self.rings {
            self.points[ring.start + 1..ring.end].reverse();
            self.tags[ring.clone()].reverse();
        }
    }

    /// Facing along its normal.
    pub fn face(&self) -> Face {
        let numbers = |ring: &Range<usize>| ring.start as u32..ring.end as u32;
        let holes = self.rings[1..].iter().map(|hole| numbers(hole).rev().collect()).collect();
        Face { holes, ..Face::new(numbers(&self.rings[0])) }
    }
}

fn flat(sheet: &Shape, number: usize) -> Result<Flat> {
    let found = match sheet.kind() {
        MeshKind::Sheet => return Flat::of_sheet(sheet, "loft").map_err(|_| not_flat(number)),
        _ if sheet.is_empty() => "is empty".to_string(),
        MeshKind::Solid => format!("is a solid {}", sheet.type_name()),
        _ => "is an edge or a vertex".to_string(),
    };
    Err(refusal(number, &found, "make a sheet with I(\"rect\", …) or I(\"polygon\", …), or take a plan()"))
}

fn not_flat(number: usize) -> Error {
    refusal(number, "is bent or has no area", "a loft goes through flat sheets")
}

fn refusal(number: usize, fault: &str, hint: &str) -> Error {
    Error::new(format!("sheet {number} of this loft {fault}")).with_hint(hint)
}
