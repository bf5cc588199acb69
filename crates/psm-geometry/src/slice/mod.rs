//! Cutting any shape by parallel planes.

mod halve;

use crate::{Axis, Error, Form, Interval, Mesh, Prism, Result, Shape};
pub(crate) use halve::halve;

impl Shape {
    /// The part within each of these ascending ranges of its own coordinates, possibly empty, cut by planes.
    pub(crate) fn cut_by_planes(&self, axis: Axis, ranges: &[Interval], segments: u32) -> Result<Vec<Shape>> {
        let tolerance = self.tolerance();
        let pieces: Vec<Shape> = match &self.form {
            Form::Prism(prism) if prism.extrusion[axis.index()].abs() <= tolerance => {
                let bases = slices(prism.base.clone(), axis, ranges, tolerance);
                bases.into_iter().map(|base| Shape::from_prism(self.frame, Prism { base, ..**prism })).collect()
            }
            Form::Prism(prism) if prism.direction(tolerance).is_some() => {
                ranges.iter().map(|&range| Shape::from_prism(self.frame, prism.stretch(axis, range))).collect()
            }
            _ => {
                let meshes = slices(self.bare_mesh(segments).into_owned(), axis, ranges, tolerance);
                let is_inside_out = |mesh: &Mesh| mesh.volume() < 0.0 && mesh.volume() < -tolerance * mesh.area();
                if meshes.iter().any(is_inside_out) {
                    return Err(Error::passes_through_itself("the shape being divided"));
                }
                meshes.into_iter().map(|mesh| Shape::from_mesh(self.frame, mesh)).collect()
            }
        };
        Ok(pieces.into_iter().map(|piece| Shape { tags: self.tags.clone(), ..piece }.simplest()).collect())
    }
}

impl Prism {
    /// The part within a range of the axis that it is extruded along.
    fn stretch(&self, axis: Axis, range: Interval) -> Prism {
        let (start, length) = (self.base.points[0][axis.index()], self.extrusion[axis.index()]);
        let (low, high) = (range.from.max(start.min(start + length)), range.to.min(start.max(start + length)));
        let mut base = if low < high { self.base.clone() } else { Mesh::default() };
        base.points.iter_mut().for_each(|point| point[axis.index()] = if length > 0.0 { low } else { high });
        Prism { base, extrusion: axis.unit() * (high - low).copysign(length) }
    }
}

/// Halves again and again, so that each face is handled about log(ranges) times.
fn slices(mesh: Mesh, axis: Axis, ranges: &[Interval], tolerance: f64) -> Vec<Mesh> {
    match ranges {
        [] => Vec::new(),
        [range] => {
            let [_, rest] = halve(mesh, axis, range.from, tolerance);
            let [within, _] = halve(rest, axis, range.to, tolerance);
            vec![within]
        }
        _ => {
            let (low, high) = ranges.split_at(ranges.len() / 2);
            let [below, above] = halve(mesh, axis, high[0].from, tolerance);
            let mut pieces = slices(below, axis, low, tolerance);
            pieces.append(&mut slices(above, axis, high, tolerance));
            pieces
        }
    }
}
