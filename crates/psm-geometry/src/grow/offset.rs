//! Growing and shrinking the outline of a sheet.

use glam::DVec3;

use super::check_length;
use super::side::Side;
use crate::flat::{EdgeTags, Flat};
use crate::planar::{Polygon, Skeleton};
use crate::{Form, Result, Shape};

impl Shape {
    /// Mitred, but cut off square at corners sharper than 23°, and empty if it shrinks to nothing.
    /// Edges take their tags with them.
    pub fn offset(&self, distance: f64) -> Result<Shape> {
        check_length("an offset", distance)?;
        match self.form {
            Form::Empty => Ok(self.clone()),
            Form::Rect { size, normal } => {
                let size = size + (DVec3::ONE - normal.axis.unit()) * 2.0 * distance;
                let is_left = (size + normal.axis.unit()).min_element() > self.tolerance();
                Ok(Shape { form: if is_left { Form::Rect { size, normal } } else { Form::Empty }, ..self.clone() })
            }
            _ => {
                let mut flat = Flat::of_sheet(self, "offset")?;
                let outline = flat.move_outline(distance)?;
                Ok(flat.part(&outline))
            }
        }
    }
}

impl Flat {
    /// Gives the outline moved out by `distance`, and moves the tags of the edges there.
    pub(super) fn move_outline(&mut self, distance: f64) -> Result<Vec<Polygon>> {
        let outline = self.sides();
        if distance.abs() <= self.tolerance {
            return Ok(outline);
        }
        let skeleton = Skeleton::offset(&outline, distance, self.tolerance)?;
        let sides = Side::all(&outline);
        let moved = (skeleton.wavefront.iter())
            .map(|&(side, ends)| (ends.map(|end| skeleton.point(end)), self.edge_tags.along(sides[side].ends)));
        self.edge_tags = EdgeTags::new(moved, self.tolerance);
        let mut outline = skeleton.enclosed();
        self.drop_collinear(&mut outline);
        Ok(outline)
    }
}
