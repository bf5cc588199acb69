//! Giving a sheet thickness.

use super::check_length;
use super::thicken::thickened;
use crate::{Error, Form, Mesh, Prism, Result, Shape};

impl Shape {
    /// Along its normal, backwards if `height` is negative. A bent sheet is thickened, mitred at its folds,
    /// and united where it grows into itself.
    pub fn extrude(&self, height: f64) -> Result<Shape> {
        check_length("the height of an extrusion", height)?;
        if height.abs() < crate::tolerance(0.0) {
            return Err(Error::new("extruding by zero leaves no solid")
                .with_hint("give a height, or use a rule with a condition to leave such sheets flat"));
        }
        let solid = match self.form {
            Form::Empty => return Ok(self.clone()),
            Form::Rect { size, normal } => {
                let size = size + normal.axis.unit() * height.abs();
                Shape::new(self.frame.moved_to(normal.unit() * height / 2.0), Form::Box { size, grain: normal })
            }
            _ => {
                let mut base = Mesh { origins: Default::default(), ..self.sheet_mesh("extrude")? };
                match base.flat_normal(self.tolerance()) {
                    Some(normal) => {
                        // A prism always grows along the normal, so that its walls stand the same way up.
                        base.points.iter_mut().for_each(|point| *point += normal * height.min(0.0));
                        base.turn_faces_towards(normal);
                        Shape::from_prism(self.frame, Prism { base, extrusion: normal * height.abs() }).simplest()
                    }
                    None => thickened(self.frame, base, height, self.tolerance())?,
                }
            }
        };
        Ok(Shape { tags: solid.tags.union(&self.tags), ..solid })
    }
}
