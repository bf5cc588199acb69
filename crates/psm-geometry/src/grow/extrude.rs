//! Giving a sheet thickness.

use glam::DVec3;

use super::thicken::thickened;
use super::{check_length, united};
use crate::{Error, Face, Form, Frame, Mesh, MeshKind, Prism, Result, Shape};

impl Shape {
    /// Along its normal, backwards if `height` is negative. A bent sheet is thickened, mitred at its folds,
    /// and united where it grows into itself.
    pub fn extrude(&self, height: f64) -> Result<Shape> {
        check_height(height)?;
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

    /// By `height` in a direction of the world, whose length does not matter. Faces of a bent sheet that lie along
    /// that direction add nothing, and those that run into each other are united.
    pub fn extrude_along(&self, height: f64, direction: DVec3) -> Result<Shape> {
        check_height(height)?;
        let Some(direction) = (direction / direction.abs().max_element()).try_normalize() else {
            return Err(Error::new("{0, 0, 0} is no direction to extrude along").with_hint("straight up is {0, 1, 0}"));
        };
        if self.is_empty() {
            return Ok(self.clone());
        }
        let (extrusion, tolerance) = (self.frame.axes.transpose() * direction * height, self.tolerance());
        let mut base = Mesh { origins: Default::default(), ..self.sheet_mesh("extrude")? };
        let normal = base.flat_normal(tolerance);
        if let Some(normal) = normal.filter(|normal| normal.cross(extrusion).length() <= tolerance) {
            return self.extrude(height.abs().copysign(normal.dot(extrusion)));
        }
        let mut faces = std::mem::take(&mut base.faces);
        faces.retain(|face| !base.is_sliver(face, tolerance) && base.normal(face).dot(extrusion).abs() > tolerance);
        if faces.is_empty() {
            return Err(Error::new("this direction lies in the sheet, so extruding along it leaves no solid")
                .with_hint("`along` is a direction of the world; leave it out to extrude along the normal"));
        }
        let is_forward = |face: &Face| base.area_vector(face).dot(extrusion) > 0.0;
        let is_folded = faces.iter().any(is_forward) && !faces.iter().all(is_forward);
        let swept = |faces: Vec<Face>| {
            let mut base = base.part_with_faces(MeshKind::Sheet, faces);
            base.turn_faces_towards(extrusion);
            Prism { base, extrusion }.mesh()
        };
        let whole = (!is_folded).then(|| swept(faces.clone()));
        let solid = match whole.filter(|whole| normal.is_some() || whole.self_intersection(tolerance).is_none()) {
            Some(whole) => Shape::from_mesh(self.frame, whole).simplest(),
            None => {
                let parts = faces.into_iter().map(|face| Shape::from_mesh(Frame::WORLD, swept(vec![face])));
                united(self.frame, parts.collect())?
            }
        };
        Ok(Shape { tags: solid.tags.union(&self.tags), ..solid })
    }
}

fn check_height(height: f64) -> Result<()> {
    if height.abs() < crate::tolerance(0.0) {
        return Err(Error::new("extruding by zero leaves no solid")
            .with_hint("give a height, or use a rule with a condition to leave such sheets flat"));
    }
    check_length("the height of an extrusion", height)
}
