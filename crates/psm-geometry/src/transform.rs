//! Moving, turning and scaling shapes.

use std::sync::Arc;

use glam::{DMat3, DVec2, DVec3, Vec2Swizzles, Vec3Swizzles, dvec3};

use crate::angle::unit_at;
use crate::number::{LARGEST_LENGTH, SMALLEST_LENGTH};
use crate::{Axis, Direction, Error, Form, Frame, Mesh, MeshKind, Number, Result, Shape};

impl Shape {
    /// About its centre, along its own axes. A negative factor flips that axis.
    pub fn scale(&mut self, factors: DVec3) -> Result<()> {
        let stretch = factors.abs();
        if stretch != DVec3::ONE && !self.is_empty() {
            let size = self.size();
            self.check_size(size, size * stretch)?;
            self.stretch(stretch);
        }
        self.frame.axes *= DMat3::from_diagonal(DVec3::select(factors.cmplt(DVec3::ZERO), DVec3::NEG_ONE, DVec3::ONE));
        Ok(())
    }

    /// Scales to these sizes. An axis with no extent keeps none.
    pub fn resize(&mut self, size: DVec3) -> Result<()> {
        if size.min_element() < -SMALLEST_LENGTH {
            let message = format!("a size cannot be negative, but this one is {}", Number(size.min_element()));
            return Err(Error::new(message).with_hint("to mirror a shape, scale it by -1 with S"));
        }
        let (old, size) = (self.size(), size.max(DVec3::ZERO));
        let least = if self.kind() == MeshKind::Solid { 0.0 } else { self.tolerance() };
        let has_extent = old.cmpgt(DVec3::splat(least));
        self.scale(DVec3::select(has_extent, size / old, DVec3::ONE))?;
        // Dividing and multiplying again would be off in the last digit.
        if let Form::Box { size: own, .. } | Form::Rect { size: own, .. } = &mut self.form {
            *own = DVec3::select(has_extent, size, old);
        }
        Ok(())
    }

    fn check_size(&self, old: DVec3, new: DVec3) -> Result<()> {
        let may_collapse = matches!(&self.form, Form::Mesh(mesh) if mesh.kind != MeshKind::Solid);
        for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
            if new[axis].is_nan() || new[axis] > LARGEST_LENGTH {
                let (kind, limit) = (self.type_name(), Number(LARGEST_LENGTH));
                return Err(Error::new(format!("this makes the {kind} longer than {limit} m along {name}")));
            }
            if new[axis] < SMALLEST_LENGTH && old[axis] > 0.0 && !may_collapse {
                let message = format!("this scales the {} to zero along {name}, leaving nothing", self.type_name());
                return Err(
                    Error::new(message).with_hint("to leave an axis as it is, scale it by 1 or give its own size")
                );
            }
        }
        Ok(())
    }

    fn stretch(&mut self, factors: DVec3) {
        let stretch_points = |mesh: &mut Mesh| mesh.points.iter_mut().for_each(|point| *point *= factors);
        match &mut self.form {
            Form::Empty => {}
            Form::Box { size, .. } | Form::Rect { size, .. } | Form::Tetrahedron { size } => *size *= factors,
            Form::Ramp { size, flat } => (*size, *flat) = (*size * factors, *flat * factors.z),
            Form::Cylindrical(round) => {
                let (widest, stretch) = widest_and_rest((round.stretch * factors.xz()).xyy());
                (round.bottom, round.top) = (round.bottom.scaled(widest), round.top.scaled(widest));
                (round.height, round.stretch) = (round.height * factors.y, stretch.xy());
            }
            Form::Spherical(round) => {
                let (widest, stretch) = widest_and_rest(round.stretch * factors);
                (round.radius, round.stretch) = (round.radius.scaled(widest), stretch);
            }
            Form::Prism(prism) => {
                let prism = Arc::make_mut(prism);
                stretch_points(&mut prism.base);
                prism.extrusion *= factors;
                let facing: DVec3 = prism.base.faces.iter().map(|face| prism.base.area_vector(face)).sum();
                let is_sheared = facing.normalize_or_zero().cross(prism.extrusion.normalize_or_zero()).length() > 1e-10;
                if is_sheared {
                    self.form = Form::Mesh(Arc::new(prism.mesh()));
                }
            }
            Form::Mesh(mesh) => stretch_points(Arc::make_mut(mesh)),
        }
    }

    /// Moves it so that these sides meet the same sides of `reference`, in that shape's axes.
    pub fn align(&mut self, sides: &[Direction], reference: &Shape) {
        if self.is_empty() || reference.is_empty() {
            return;
        }
        let (own, target) = (self.bounds_in(&reference.frame), reference.local_bounds());
        let mut shift = DVec3::ZERO;
        for side in sides {
            let gaps = if side.positive { target.max - own.max } else { target.min - own.min };
            shift[side.axis.index()] = gaps[side.axis.index()];
        }
        self.frame.origin += reference.frame.axes * shift;
    }

    /// Its bounding box. A sector's is turned to it, with z outward.
    pub fn bounding_box(&self) -> Shape {
        let (theta, tilt, stretch) = match &self.form {
            Form::Cylindrical(round) => (round.theta, DVec2::Y, dvec3(round.stretch.x, 1.0, round.stretch.y)),
            Form::Spherical(round) => (round.theta, unit_at(round.phi.middle()), round.stretch),
            _ => return self.axis_box(),
        };
        if theta.is_full_turn() {
            return self.axis_box();
        }
        let plan = unit_at(theta.middle());
        let level = dvec3(plan.x, 0.0, -plan.y);
        let outward = ((level * tilt.y + DVec3::Y * tilt.x) * stretch).normalize();
        let along = DVec3::Y.cross(level * stretch).normalize();
        let turn = DMat3::from_cols(along, outward.cross(along), outward);
        let frame = Frame { origin: self.frame.origin, axes: self.frame.axes * turn };
        let bounds = self.bounds_in(&frame);
        Shape { tags: self.tags.clone(), ..Shape::cuboid(frame.moved_to(bounds.centre()), bounds.size()) }
    }

    /// Its bounding box along its own axes, whatever it is. That of a flat sheet is a rect.
    pub fn axis_box(&self) -> Shape {
        let bounds = self.local_bounds();
        let (mut size, tolerance) = (bounds.size(), self.tolerance());
        let mut flat_axes = Axis::ALL.into_iter().filter(|axis| bounds.size()[axis.index()] <= tolerance);
        let form = match (&self.form, flat_axes.next(), flat_axes.next()) {
            (Form::Empty | Form::Box { .. } | Form::Rect { .. }, ..) | (Form::Mesh(_), _, Some(_)) => {
                return self.clone();
            }
            (Form::Mesh(mesh), Some(axis), None) => {
                let facing: f64 = mesh.faces.iter().map(|face| mesh.area_vector(face)[axis.index()]).sum();
                size[axis.index()] = 0.0;
                Form::Rect { size, normal: Direction { axis, positive: facing >= 0.0 } }
            }
            _ => Form::Box { size, grain: Direction::TOP },
        };
        Shape { frame: self.frame.moved_to(bounds.centre()), form, tags: self.tags.clone() }
    }

    /// A loaded model, stretched or fitted into this shape's box.
    ///
    /// Along an axis where the box is flat, the model is scaled like the tightest of the others.
    pub fn filled_with(&self, model: &Mesh, keep_proportions: bool) -> Result<Shape> {
        let (room, bounds) = (self.bounding_box(), model.bounds());
        let model_extends = bounds.size().cmpgt(DVec3::splat(bounds.size().max_element() * 1e-9));
        let both_extend = model_extends & room.size().cmpgt(DVec3::splat(room.tolerance()));
        let ratios = DVec3::select(both_extend, room.size() / bounds.size(), DVec3::INFINITY);
        let tightest = DVec3::splat(ratios.min_element());
        if !tightest.is_finite() {
            let message = format!("the model and this {} share no axis with any extent", self.type_name());
            return Err(Error::new(message).with_hint("give it a room first, as in I(\"box\", {3, 6, 3})"));
        }
        let factors = if keep_proportions { tightest } else { DVec3::select(both_extend, ratios, tightest) };
        let mut mesh = model.clone();
        mesh.points.iter_mut().for_each(|point| *point = (*point - bounds.centre()) * factors);
        Ok(Shape { form: Form::Mesh(Arc::new(mesh)), ..room })
    }
}

/// Splits factors into the largest and what remains, which is exactly one where they agree.
fn widest_and_rest(factors: DVec3) -> (f64, DVec3) {
    let widest = factors.max_element();
    let rest = factors / widest;
    (widest, DVec3::select(rest.cmpgt(DVec3::splat(1.0 - 1e-12)), DVec3::ONE, rest))
}
