//! Dividing a sheet, box or prism into a border and an inside.

use glam::{DMat3, DVec3, dvec3};

use super::check_inward_distance;
use super::corners::{Corners, butt_jointed};
use super::side::{Side, inside};
use crate::flat::{Flat, axes_about};
use crate::planar::{Polygon, Skeleton, drop_collinear};
use crate::{
    Component, Direction, Error, Face, Form, Frame, Mesh, MeshKind, Prism, Result, Selector, Selectors, Shape, Tags,
};

impl Shape {
    /// The border pieces in the order of their sides, then the parts of the inside.
    pub fn inset(&self, distance: f64, corners: Corners) -> Result<Vec<Component>> {
        check_inward_distance("an inset", distance)?;
        if self.is_empty() {
            return Ok(Vec::new());
        }
        if let Some(pieces) = self.inset_of_box(distance, corners) {
            return Ok(pieces);
        }
        self.inset_by_skeleton(distance, |flat, skeleton, sides| {
            let borders = match corners {
                Corners::Mitred => (0..sides.len()).map(|side| vec![skeleton.swept_by(side)]).collect(),
                _ => butt_jointed(skeleton, sides, corners, flat.tolerance),
            };
            let mut pieces = Vec::with_capacity(sides.len() + 1);
            for (side, mut polygons) in sides.iter().zip(borders) {
                drop_collinear(&mut polygons, flat.tolerance, |corner| flat.needs_vertex(corner[1]));
                // What a side of a few nanometres sweeps can come out turned over.
                polygons.retain(|polygon| polygon.area() > 0.0);
                let tags = flat.edge_tags.along(side.ends);
                let shape = flat.piece(&polygons, flat.axes_along(side.ends), &tags, |_| Tags::NONE);
                pieces.push(Component { shape, selectors: flat.selectors_along(side) });
            }
            pieces
        })
    }

    /// The pieces that `border` makes, then the parts of the inside.
    pub(super) fn inset_by_skeleton(
        &self,
        distance: f64,
        border: impl FnOnce(&Flat, &Skeleton, &[Side]) -> Vec<Component>,
    ) -> Result<Vec<Component>> {
        let flat = self.flat_to_inset()?;
        let outline = flat.sides();
        let part = |polygon: &Polygon| inside(flat.part(std::slice::from_ref(polygon)));
        if distance <= flat.tolerance {
            return Ok(outline.iter().map(part).collect());
        }
        let skeleton = Skeleton::inward(&outline, distance, flat.tolerance)?;
        let mut pieces = border(&flat, &skeleton, &Side::all(&outline));
        let mut enclosed = skeleton.enclosed();
        flat.drop_collinear(&mut enclosed);
        pieces.extend(enclosed.iter().map(part));
        pieces.retain(|piece| !piece.shape.is_empty());
        Ok(pieces)
    }

    pub(super) fn flat_to_inset(&self) -> Result<Flat> {
        if self.kind() != MeshKind::Solid {
            return Flat::of_sheet(self, "inset");
        }
        Flat::of_solid(self).ok_or_else(|| {
            let hint = match self.form {
                Form::Cylindrical(_) | Form::Spherical(_) => "for a round wall, use split(\"r\", {~1, thickness})",
                _ => "inset the sheet or prism first, and shape its pieces afterwards; or subtract a smaller shape",
            };
            let found = self.type_name();
            Error::new(format!("inset needs a flat sheet, a box or a prism, but this is a {found}")).with_hint(hint)
        })
    }

    /// A box or rect with room for an inside needs no skeleton.
    fn inset_of_box(&self, distance: f64, corners: Corners) -> Option<Vec<Component>> {
        let (Form::Box { size, grain: normal } | Form::Rect { size, normal }) = self.form else { return None };
        let is_sheet = self.kind() == MeshKind::Sheet;
        let core = size - (DVec3::ONE - normal.axis.unit()) * 2.0 * distance;
        let tolerance = self.tolerance();
        if distance <= tolerance || (core + normal.axis.unit()).min_element() <= 2.0 * tolerance {
            return None;
        }
        let block =
            |size, normal| if is_sheet { Form::Rect { size, normal } } else { Form::Box { size, grain: normal } };
        let mut axes = axes_about(normal.unit());
        let mut pieces = Vec::with_capacity(5);
        for _ in 0..4 {
            let whole = axes.transpose().abs() * size;
            let (form, shift) = match corners {
                Corners::Mitred => (mitred_block(whole.with_z(distance)), 0.0),
                Corners::Start | Corners::End => {
                    let shift = if corners == Corners::Start { -distance } else { distance } / 2.0;
                    (block(dvec3(whole.x - distance, whole.y, distance), Direction::TOP), shift)
                }
            };
            let frame = Frame { axes: self.frame.axes * axes, ..self.frame };
            let frame = frame.moved_to(dvec3(shift, 0.0, (whole.z - distance) / 2.0));
            let selectors = Selectors::facing(axes.z_axis).with(Selector::Border);
            pieces.push(Component { shape: Shape { frame, form, tags: self.tags.clone() }, selectors });
            axes = DMat3::from_cols(0.0 - axes.z_axis, axes.y_axis, axes.x_axis);
        }
        pieces.push(inside(Shape { form: block(core, normal), ..self.clone() }));
        Some(pieces)
    }
}

/// A block of this size with both ends cut back at 45° towards its back; a sheet if it has no height.
fn mitred_block(size: DVec3) -> Form {
    let half = size / 2.0;
    let corners = [(-half.x, half.z), (half.x, half.z), (half.x - size.z, -half.z), (size.z - half.x, -half.z)];
    let points = corners.map(|(x, z)| dvec3(x, 0.0 - half.y, z));
    let base = Mesh::new(MeshKind::Sheet, points.to_vec(), vec![Face::new(0..4)]);
    if size.y > 0.0 {
        Form::Prism(Prism { base, extrusion: DVec3::Y * size.y }.into())
    } else {
        Form::Mesh(base.into())
    }
}
