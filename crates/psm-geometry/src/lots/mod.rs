//! Dividing a lot: by area, into convex parts, into points, and down to its largest rectangle.

mod areas;
mod scatter;

use glam::dvec2;

use crate::flat::Flat;
use crate::memory::Algorithm;
use crate::planar::{Polygon, convex_parts, largest_rectangle};
use crate::{Error, Form, Result, Shape};
pub use areas::AreaLengths;

/// At worst, time grows with the square of their number.
const MAX_SIDES: usize = 20_000;

impl Shape {
    /// The largest rectangle inside a flat sheet, with its sides along the sheet's axes.
    pub fn inner_rect(&self) -> Result<Shape> {
        if matches!(self.form, Form::Empty | Form::Rect { .. }) {
            return Ok(self.clone());
        }
        let _room = Algorithm::Outline.reserve(self.stored_point_count());
        let flat = Flat::of_sheet(self, "innerRect")?;
        let Some([low, high]) = largest_rectangle(&limited_sides(&flat, "innerRect")?, flat.tolerance) else {
            return Ok(Shape::new(self.frame, Form::Empty));
        };
        Ok(flat.part(&[Polygon::of_ring([low, dvec2(high.x, low.y), high, dvec2(low.x, high.y)])]))
    }

    /// A flat sheet, a box or a prism as convex pieces with the same axes, the largest first.
    pub fn convexify(&self) -> Result<Vec<Shape>> {
        match self.form {
            Form::Empty => return Ok(Vec::new()),
            Form::Rect { .. } | Form::Box { .. } => return Ok(vec![self.clone()]),
            _ => {}
        }
        let _room = Algorithm::Outline.reserve(self.stored_point_count());
        let flat = Flat::of_sheet_or_prism(self, "convexify")?;
        let mut parts = convex_parts(&limited_sides(&flat, "convexify")?, flat.tolerance);
        // Rounded, so that equal pieces keep their order.
        let whole: f64 = parts.iter().map(Polygon::area).sum();
        parts.sort_by_cached_key(|part| -(part.area() / whole * 1e9).round() as i64);
        let piece = |part: &mut [Polygon]| {
            flat.drop_collinear(part);
            flat.part(part)
        };
        Ok(parts.chunks_mut(1).map(piece).filter(|piece| !piece.is_empty()).collect())
    }
}

fn limited_sides(flat: &Flat, operation: &str) -> Result<Vec<Polygon>> {
    let outline = flat.sides();
    let count: usize = outline.iter().flat_map(Polygon::rings).map(<[_]>::len).sum();
    if count > MAX_SIDES {
        return Err(Error::new(format!("this outline has {count} sides, and {operation} takes at most {MAX_SIDES}"))
            .with_hint("simplify the outline, or split the shape first"));
    }
    Ok(outline)
}
