//! Shapes seen from above, and sheets made from plans.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::{DVec2, DVec3};

use crate::angle::{ANGLE_EPSILON, unit_at};
use crate::flat::{EdgeTags, in_plan, sheet_of};
use crate::measure::side_areas;
use crate::memory::Algorithm;
use crate::planar::{Polygon, overlay};
use crate::{BooleanOp, Form, Frame, Interval, Mesh, MeshKind, Prism, Shape, Tags};

impl Shape {
    /// `I("polygon", …)`: plan point (e, n) lies at x = e, z = −n of `frame`.
    pub fn polygon(frame: Frame, polygon: &Polygon) -> Shape {
        Shape::from_mesh(frame, sheet_of(std::slice::from_ref(polygon)))
    }

    /// A level sheet at this height, from polygons in the world's plan, with its x at this plan angle.
    /// Edges for which `edge_tags` gives tags keep them.
    pub fn from_plan(polygons: &[Polygon], height: f64, angle: f64, edge_tags: impl Fn([DVec2; 2]) -> Tags) -> Shape {
        let mut mesh = sheet_of(polygons);
        mesh.tag_in_plan(edge_tags);
        let middle = mesh.bounds().centre();
        let frame = Frame { origin: middle.with_y(height), ..Frame::WORLD }.rotated(DVec3::Y * angle);
        mesh.points.iter_mut().for_each(|point| *point = frame.axes.transpose() * (*point - middle));
        Shape::from_mesh(frame, mesh).simplest()
    }

    /// What it covers in the world's plan, largest part first.
    pub fn plan_polygons(&self, segments: u32) -> Vec<Polygon> {
        let mut parts = self.plan_about_centre(segments);
        let centre = in_plan(self.frame.origin);
        parts.iter_mut().flat_map(Polygon::rings_mut).flatten().for_each(|point| *point += centre);
        parts
    }

    /// Exact for upright round shapes.
    pub fn plan_area(&self, segments: u32) -> f64 {
        let upward = self.frame.axes.row(1).abs();
        let is_upright = upward.x.max(upward.z) <= ANGLE_EPSILON;
        let sector = |inner: f64, outer: f64, theta: Interval| (outer * outer - inner * inner) * theta.length() / 2.0;
        match &self.form {
            Form::Box { size, .. } | Form::Rect { size, .. } => upward.dot(side_areas(*size)),
            Form::Cylindrical(round) if is_upright => {
                sector(round.radii().from, round.radii().to, round.theta) * round.stretch.element_product()
            }
            Form::Spherical(round) if is_upright => {
                let sine = |phi: f64| unit_at(phi).y;
                let inner = round.radius.from * sine(round.phi.from).min(sine(round.phi.to));
                let outer = round.radius.to * sine(FRAC_PI_2.clamp(round.phi.from, round.phi.to));
                sector(inner, outer, round.theta) * round.stretch.x * round.stretch.z
            }
            Form::Spherical(round) if round.theta.is_full_turn() && round.phi.is_pole_to_pole() => {
                let radii = round.stretch * round.radius.to;
                PI * radii.element_product() * (upward / radii).length()
            }
            _ => self.plan_about_centre(segments).iter().fold(0.0, |sum, part| sum + part.area()),
        }
    }

    /// What it covers, as a level sheet at its lowest point.
    pub fn plan(&self, segments: u32) -> Shape {
        let parts = self.plan_about_centre(segments);
        if parts.is_empty() {
            return Shape::new(self.frame, Form::Empty);
        }
        let (base, points) = self.seen_from_above(segments);
        let edge_tags = EdgeTags::new(base.tagged_edges(&points), self.tolerance());
        let mut sheet = Shape::from_plan(&parts, 0.0, self.frame.plan_angle(), |edge| edge_tags.along(edge));
        sheet.frame.origin += self.frame.origin.with_y(self.world_bounds().min.y);
        Shape { tags: self.tags.clone(), ..sheet }
    }

    /// Whether it is a sheet that lies at one height in the world.
    pub fn is_level_sheet(&self) -> bool {
        self.kind() == MeshKind::Sheet && self.world_bounds().size().y <= self.tolerance()
    }

    /// Measured from the centre, so that a distant shape loses no digits.
    fn plan_about_centre(&self, segments: u32) -> Vec<Polygon> {
        let (mesh, points) = self.seen_from_above(segments);
        let _room = Algorithm::Plan.reserve(mesh.facet_count());
        let mut faces = Vec::new();
        for face in &mesh.faces {
            let mut polygon = face.polygon(|at| points[at as usize]);
            if polygon.area() < 0.0 && (mesh.kind == MeshKind::Sheet || self.frame.is_mirrored()) {
                polygon.rings_mut().for_each(|ring| ring[1..].reverse());
                faces.push(polygon);
            } else if polygon.area() > 0.0 && (mesh.kind == MeshKind::Sheet || !self.frame.is_mirrored()) {
                faces.push(polygon);
            }
        }
        let is_wide = |face: &Polygon| face.area() > self.tolerance() * self.size().length();
        if !matches!(&faces[..], [only] if is_wide(only)) {
            faces = overlay(&faces, &[], BooleanOp::Union);
            faces.sort_by(|a, b| b.area().total_cmp(&a.area()));
        }
        faces
    }

    /// A mesh that covers the same plan, and its points in plan from the centre.
    fn seen_from_above(&self, segments: u32) -> (Mesh, Vec<DVec2>) {
        let is_upright = |prism: &Prism| in_plan(self.frame.axes * prism.extrusion).length() <= self.tolerance();
        let base = self.as_prism().filter(is_upright).map(|prism| prism.base);
        let mesh = base.unwrap_or_else(|| self.bare_mesh(segments).into_owned());
        let points = mesh.points.iter().map(|&point| in_plan(self.frame.axes * point)).collect();
        (mesh, points)
    }
}
