//! The volume that a height limit and sloping planes leave on a lot.

use std::f64::consts::FRAC_PI_2;

use glam::DVec3;

use super::check_length;
use super::roof::{Eaves, slope_of, with_degrees_hint};
use crate::angle::ANGLE_EPSILON;
use crate::flat::{at_height, in_plan};
use crate::slice::halve;
use crate::{Axis, Error, Face, Mesh, Number, Result, Shape};

impl Shape {
    /// A solid over a level sheet: upright up to `base`, then leaning in from every side at `angle` above the level,
    /// and no higher than `height`.
    pub fn envelope(&self, height: f64, base: f64, angle: f64) -> Result<Shape> {
        check_length("the height of an envelope", height)?;
        if height <= self.tolerance() || base < 0.0 {
            let (height, base) = (Number(height), Number(base));
            return Err(Error::new(format!(
                "an envelope needs a height above 0 and a base of 0 or more, but has {height} and {base}"
            )));
        }
        if !(ANGLE_EPSILON..=FRAC_PI_2 + ANGLE_EPSILON).contains(&angle) {
            let degrees = Number(angle.to_degrees());
            let message = format!("an envelope's angle must be above 0deg and at most 90deg, but is {degrees}deg");
            return Err(with_degrees_hint(Error::new(message), angle));
        }
        if self.is_empty() {
            return Ok(self.clone());
        }
        let mut flat = self.level_flat("envelope")?;
        let tolerance = flat.tolerance.max(crate::tolerance(height));
        let slope = slope_of(angle).unwrap_or(f64::INFINITY);
        if height - base <= tolerance || (height - base) / slope <= flat.tolerance {
            flat.thickness = height;
            return Ok(flat.part(&flat.sides()));
        }
        let eaves = Eaves::new(&mut flat, 0.0)?;
        let surface = eaves.hipped()?;
        let base = if base > tolerance { base } else { 0.0 };
        let (mut mesh, floors) = eaves.solid(&flat, surface, |node| at_height(node.point, base + node.time * slope));
        if mesh.bounds().max.y <= tolerance {
            return Err(
                Error::new("this envelope is so flat that it has no height").with_hint("give it a steeper angle")
            );
        }
        if base > 0.0 {
            let count = mesh.points.len() as u32;
            let lowered: Vec<DVec3> = mesh.points.iter().map(|point| point.with_y(0.0)).collect();
            let wall = |[from, to]: [u32; 2]| Face {
                tags: flat.edge_tags.along([from, to].map(|end| in_plan(mesh.point(end)))),
                ..Face::new([to + count, from + count, from, to])
            };
            let walls: Vec<Face> = mesh.faces[floors..].iter().flat_map(Face::edges).map(wall).collect();
            mesh.faces[floors..].iter_mut().for_each(|floor| floor.renumber(|point| point + count));
            mesh.faces.extend(walls);
            mesh.points.extend(lowered);
        }
        let [below, _] = halve(mesh.compacted(), Axis::Y, height, tolerance);
        Ok(Shape { tags: flat.tags, ..Shape::from_mesh(self.frame, Mesh::out_of(below, &flat.plane)) })
    }
}
