//! Lines in the world, straight between their points or smooth through them, measured by the distance along them.

mod offset;
mod span;
mod strip;

use glam::{DMat3, DVec3, dvec3};

use crate::flat::Flat;
use crate::memory::{self, Need};
use crate::number::LARGEST_LENGTH;
use crate::{Axis, Direction, Error, Form, Frame, MeshKind, Number, Result, Shape, tolerance};
use span::Span;

/// A polyline or a spline. It has a length, and no two neighbouring points in one place.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    spans: Vec<Span>,
    /// The distance to the end of each span.
    distances: Vec<f64>,
    is_closed: bool,
    tolerance: f64,
}

impl Curve {
    /// Straight from point to point.
    pub fn polyline(points: &[DVec3], is_closed: bool) -> Result<Curve> {
        let (points, tolerance) = distinct(points, is_closed)?;
        let ends = points.iter().skip(1).chain(points.first().filter(|_| is_closed));
        Ok(Curve::new(points.iter().zip(ends).map(|(&from, &to)| Span::line(from, to)), is_closed, tolerance))
    }

    /// The centripetal Catmull-Rom spline through the points.
    pub fn spline(points: &[DVec3], is_closed: bool) -> Result<Curve> {
        let (points, tolerance) = distinct(points, is_closed)?;
        drop(memory::reserve(points.len(), Span::PARTS * size_of::<Span>(), Need::Values));
        let last = points.len() - 1;
        // An open curve goes straight on beyond its ends.
        let (before, after) = match is_closed {
            true => (vec![points[last]], vec![points[0], points[1]]),
            false => (vec![2.0 * points[0] - points[1]], vec![2.0 * points[last] - points[last - 1]]),
        };
        let controls = [before, points, after].concat();
        let spans = controls.array_windows().flat_map(|&four| Span::catmull_rom(four).parts());
        Ok(Curve::new(spans, is_closed, tolerance))
    }

    fn new(spans: impl Iterator<Item = Span>, is_closed: bool, tolerance: f64) -> Curve {
        let spans: Vec<_> = spans.collect();
        memory::claim(size_of_val(&spans[..]), Need::Values);
        let add = |distance: &mut f64, span: &Span| {
            *distance += span.length_to(1.0);
            Some(*distance)
        };
        Curve { distances: spans.iter().scan(0.0, add).collect(), spans, is_closed, tolerance }
    }

    /// In metres.
    pub fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    /// Whether it ends where it starts.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// What the time of any work on all of it grows with.
    pub fn span_count(&self) -> usize {
        self.spans.len()
    }

    /// The point at this distance along it. A closed curve goes round again.
    pub fn point(&self, distance: f64) -> Result<DVec3> {
        self.locate(distance).map(|(span, at)| span.point(at) + 0.0)
    }

    /// The unit direction there. At a corner it is the one in which the curve leaves.
    pub fn tangent(&self, distance: f64) -> Result<DVec3> {
        self.locate(distance).map(|(span, at)| span.tangent(at) + 0.0)
    }

    fn locate(&self, distance: f64) -> Result<(&Span, f64)> {
        let length = self.length();
        let distance = match distance {
            _ if self.is_closed => distance.rem_euclid(length),
            within if (-self.tolerance..=length + self.tolerance).contains(&within) => within,
            beyond => {
                let (beyond, length) = (Number(beyond), Number(length));
                return Err(Error::new(format!(
                    "there is no point {beyond} m along this curve: it is {length} m long"
                )));
            }
        };
        let at = self.distances.partition_point(|&end| end <= distance).min(self.spans.len() - 1);
        let start = at.checked_sub(1).map_or(0.0, |before| self.distances[before]);
        Ok((&self.spans[at], self.spans[at].parameter_at(distance - start, self.distances[at] - start)))
    }

    /// A box on the chord between two distances, with x along it and y up. It is a rect if it has no height or no depth.
    pub fn box_on_chord(&self, distances: [f64; 2], height: f64, depth: f64) -> Result<Shape> {
        let (from, to) = (self.point(distances[0])?, self.point(distances[1])?);
        let size = dvec3(from.distance(to), height, depth);
        if size.x <= self.tolerance {
            return Err(Error::new("this piece of the curve ends where it starts, so it has no chord")
                .with_hint("give sizes that are shorter than the way round"));
        }
        let along = (to - from) / size.x;
        let across =
            Some(along.cross(DVec3::Y)).filter(|across| across.length() > 1e-9).map_or(DVec3::Z, DVec3::normalize);
        let frame = Frame { origin: from.midpoint(to), axes: DMat3::from_cols(along, across.cross(along), across) };
        let rect =
            |axis: Axis| Form::Rect { size: size * (1.0 - axis.unit()), normal: Direction { axis, positive: true } };
        match (height > self.tolerance, depth > self.tolerance) {
            (true, true) => Ok(Shape::cuboid(frame, size)),
            (true, false) => Ok(Shape::new(frame, rect(Axis::Z))),
            (false, true) => Ok(Shape::new(frame, rect(Axis::Y))),
            (false, false) => {
                Err(Error::new("the pieces along a curve take this shape's sy and sz, but it has neither")
                    .with_hint("give them first, as in I(\"box\", {1, 2, 0.1})"))
            }
        }
    }

    /// Points on it, such that it turns by at most one of `segments` to the full turn between two of them. The first
    /// of a closed curve is not repeated.
    pub fn points(&self, segments: u32) -> Vec<DVec3> {
        let mut points = Vec::new();
        for span in &self.spans {
            let steps = span.steps(segments);
            memory::grow(&mut points, steps as usize, Need::Facets);
            points.extend((0..steps).map(|step| span.point(f64::from(step) / f64::from(steps))));
        }
        points.extend(self.spans.last().filter(|_| !self.is_closed).map(|last| last.point(1.0)));
        points
    }
}

/// The points without those that repeat the one before, and the tolerance that decides it.
fn distinct(given: &[DVec3], is_closed: bool) -> Result<(Vec<DVec3>, f64)> {
    let reach = given.iter().map(|point| point.abs().max_element()).fold(0.0, f64::max);
    if reach > LARGEST_LENGTH {
        return Err(Error::new(format!("a point of this curve is more than {} m away", Number(LARGEST_LENGTH))));
    }
    let (mut points, tolerance) = (given.to_vec(), tolerance(reach));
    points.dedup_by(|point, before| point.distance(*before) <= tolerance);
    while is_closed && points.len() > 1 && points[0].distance(points[points.len() - 1]) <= tolerance {
        points.pop();
    }
    let (curve, least) = if is_closed { ("a closed curve", 3) } else { ("a curve", 2) };
    if points.len() < least {
        let message = format!("{curve} needs at least {least} different points, but this one has {}", points.len());
        return Err(Error::new(message).with_hint("give them as in {{0, 0}, {6, 0}, {6, 4}}"));
    }
    Ok((points, tolerance))
}

impl Shape {
    /// The outer ring of a flat sheet, anticlockwise about its normal; of a solid, that of its plan. Of several parts,
    /// it is that of the largest.
    pub fn boundary(&self, segments: u32) -> Result<Curve> {
        let sheet = match self.kind() {
            MeshKind::Edges if let ends @ [_, _] = &self.corners(0)[..] => return Curve::polyline(ends, false),
            MeshKind::Solid => self.plan(segments),
            _ => self.clone(),
        };
        if sheet.is_empty() {
            return Err(Error::new("this shape is empty, so it has no boundary").with_hint("test its .isEmpty first"));
        }
        let flat = Flat::of_sheet(&sheet, "`boundary`")?;
        let largest = flat.sides().into_iter().max_by(|a, b| a.area().total_cmp(&b.area()));
        let ring = largest.map(|polygon| polygon.outer).unwrap_or_default();
        let mut points: Vec<_> = ring.iter().map(|&point| sheet.frame.to_world(flat.unproject(point, 0.0))).collect();
        if sheet.frame.is_mirrored() {
            points.reverse();
        }
        Curve::polyline(&points, true)
    }
}
