//! Giving a sheet thickness.

use glam::{DMat3, DVec3};

use super::check_length;
use crate::{Error, Face, Form, Mesh, MeshKind, Number, Prism, Result, Shape};

impl Shape {
    /// Along its normal, backwards if `height` is negative. A bent sheet is thickened, mitred at its folds.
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
                    None => Shape::from_mesh(self.frame, thickened(base, height, self.tolerance())?),
                }
            }
        };
        Ok(Shape { tags: solid.tags.union(&self.tags), ..solid })
    }
}

fn thickened(sheet: Mesh, height: f64, tolerance: f64) -> Result<Mesh> {
    if sheet.faces.iter().all(|face| sheet.is_sliver(face, tolerance)) {
        return Err(Error::new("this sheet has no area, so it cannot be extruded"));
    }
    let steps = mitred_steps(&sheet);
    let moved = |by: f64| sheet.points.iter().zip(&steps).map(move |(&point, &step)| point + step * by);
    let far = Mesh::new(MeshKind::Sheet, moved(height).collect(), Vec::new());
    let is_flipped = |face: &Face| {
        let runs = |mesh: &Mesh, [from, to]: [u32; 2]| mesh.point(to) - mesh.point(from);
        face.edges().any(|edge| runs(&sheet, edge).dot(runs(&far, edge)) < -tolerance)
    };
    if sheet.faces.iter().any(is_flipped) {
        let message = format!("extruding this bent sheet by {} turns it inside out at a fold", Number(height));
        return Err(Error::new(message).with_hint("extrude it less, or face by face with comp(\"f\") { all: … }"));
    }
    let points = moved(height.min(0.0)).chain(moved(height.max(0.0))).collect();
    let mut solid = Mesh { points, ..Prism { base: sheet, extrusion: DVec3::ZERO }.mesh() };
    for face in std::mem::take(&mut solid.faces) {
        let normal = solid.area_vector(&face).normalize_or_zero();
        if face.corners().all(|at| (solid.point(at) - solid.point(face.outer[0])).dot(normal).abs() <= tolerance) {
            solid.faces.push(face);
        } else {
            let triangles = solid.triangulate(&face).into_iter().map(Face::new);
            solid.faces.extend(triangles.map(|triangle| Face { tags: face.tags.clone(), ..triangle }));
        }
    }
    Ok(solid)
}

/// For each point, the step that comes nearest to moving every face at it by one along its normal.
fn mitred_steps(sheet: &Mesh) -> Vec<DVec3> {
    // Holds the step near the mean normal in the directions about which the faces say little.
    const STIFFNESS: f64 = 1e-3;
    let mut sums = vec![(DMat3::ZERO, DVec3::ZERO); sheet.points.len()];
    for face in &sheet.faces {
        let normal = sheet.area_vector(face).normalize_or_zero();
        for corner in face.corners() {
            let (spread, total) = &mut sums[corner as usize];
            *spread += DMat3::from_cols(normal * normal.x, normal * normal.y, normal * normal.z);
            *total += normal;
        }
    }
    let step = |(spread, total): (DMat3, DVec3)| {
        let damped = (spread + DMat3::IDENTITY * STIFFNESS).inverse();
        (0..8).fold(total.normalize_or_zero(), |step, _| step + damped * (total - spread * step))
    };
    sums.into_iter().map(step).collect()
}
