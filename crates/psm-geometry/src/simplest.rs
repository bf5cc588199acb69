//! Recognising the rects, boxes and prisms among meshes.

use glam::DVec3;

use crate::{Axis, Direction, Face, Form, Mesh, MeshKind, Prism, Shape, Tags};

impl Shape {
    /// The same shape as a box, rect or prism if its mesh or prism is one, and has no tags that would be lost.
    pub(crate) fn simplest(self) -> Shape {
        let tolerance = self.tolerance();
        let simpler = match &self.form {
            Form::Prism(prism) => prism.as_box(tolerance),
            Form::Mesh(mesh) if !mesh.origins.is_empty() => None,
            Form::Mesh(mesh) if mesh.kind == MeshKind::Sheet => mesh.as_rect(tolerance),
            Form::Mesh(mesh) if mesh.kind == MeshKind::Solid => {
                mesh.as_upright_prism(tolerance).map(|(prism, tags)| {
                    (prism.as_box(tolerance).map_or(Form::Prism(prism.into()), |found| found.0), tags)
                })
            }
            _ => None,
        };
        match simpler {
            Some((form, tags)) => Shape { frame: self.frame, form, tags: self.tags.union(&tags) },
            None => self,
        }
    }

    /// [`Shape::simplest`], unless that would forget faces or vertices that a later edit could select.
    pub(crate) fn simplest_with_all_parts(self) -> Shape {
        let counts = |shape: &Shape| {
            let mesh = shape.bare_mesh(0);
            (mesh.faces.len(), mesh.points.len())
        };
        let simpler = self.clone().simplest();
        if counts(&simpler) == counts(&self) { simpler } else { self }
    }

    /// A box or prism as its base and its extrusion.
    pub(crate) fn as_prism(&self) -> Option<Prism> {
        match &self.form {
            Form::Prism(prism) => Some(Prism::clone(prism)),
            &Form::Box { size, grain } => {
                let extrusion = size * grain.unit();
                let mut base =
                    Shape::new(self.frame, Form::Rect { size: size - extrusion.abs(), normal: grain }).to_mesh(0);
                base.points.iter_mut().for_each(|point| *point -= extrusion / 2.0);
                Some(Prism { base, extrusion })
            }
            _ => None,
        }
    }
}

/// The direction in which `vector` points, if it strays from that by no more than `slack`.
fn direction_of(vector: DVec3, slack: f64) -> Option<Direction> {
    let axis = Axis::ALL[vector.abs().max_position()];
    let along = vector[axis.index()];
    ((vector - axis.unit() * along).length() <= slack && along != 0.0)
        .then_some(Direction { axis, positive: along > 0.0 })
}

impl Prism {
    /// The direction in which it is extruded, if that is along one of its axes and square to its base.
    pub(crate) fn direction(&self, tolerance: f64) -> Option<Direction> {
        direction_of(self.extrusion, tolerance)
            .filter(|direction| self.base.bounds().size()[direction.axis.index()] <= tolerance)
    }

    fn as_box(&self, tolerance: f64) -> Option<(Form, Tags)> {
        let (Form::Rect { size, .. }, tags) = self.base.as_rect(tolerance)? else { return None };
        let grain = self.direction(tolerance).filter(|_| tags.is_empty())?;
        Some((Form::Box { size: size + self.extrusion.abs() * grain.axis.unit(), grain }, tags))
    }
}

impl Mesh {
    fn as_rect(&self, tolerance: f64) -> Option<(Form, Tags)> {
        let [face] = &self.faces[..] else { return None };
        if !(face.holes.is_empty() && self.edge_tags.is_empty() && self.vertex_tags.is_empty()) {
            return None;
        }
        let bounds = self.bounds();
        let normal = direction_of(self.area_vector(face), f64::INFINITY)?;
        let size = bounds.size() * (DVec3::ONE - normal.axis.unit());
        let runs_along_a_side = |edge: [u32; 2]| {
            let on = |side: DVec3| edge.map(|end| (self.point(end) - side).abs().cmple(DVec3::splat(tolerance)));
            [bounds.min, bounds.max].map(on).iter().any(|[from, to]| (*from & *to & size.cmpgt(DVec3::ZERO)).any())
        };
        (bounds.size()[normal.axis.index()] <= tolerance && face.edges().all(runs_along_a_side))
            .then(|| (Form::Rect { size, normal }, face.tags.clone()))
    }

    /// With the tags that all its faces have. The further tags of its sides go to the edges of the base.
    fn as_upright_prism(&self, tolerance: f64) -> Option<(Prism, Tags)> {
        let bounds = self.bounds();
        let is_at = |height: f64, point: u32| (self.point(point).y - height).abs() <= tolerance;
        let has_two_levels = (0..self.points.len() as u32).all(|at| is_at(bounds.min.y, at) != is_at(bounds.max.y, at));
        if !(has_two_levels && self.edge_tags.is_empty() && self.vertex_tags.is_empty()) {
            return None;
        }
        let lies_at = |height: f64, face: &Face| face.corners().all(|point| is_at(height, point));
        let (ends, sides): (Vec<&Face>, Vec<&Face>) =
            self.faces.iter().partition(|face| lies_at(bounds.min.y, face) || lies_at(bounds.max.y, face));
        let tags = ends.first()?.tags.clone();
        let is_upright = |side: &Face| self.area_vector(side).y.abs() <= tolerance * self.perimeter(side) / 2.0;
        if ends.iter().any(|end| end.tags != tags)
            || sides.iter().any(|side| !is_upright(side) || !tags.without(&side.tags).is_empty())
        {
            return None;
        }
        let mut base = Mesh::new(MeshKind::Sheet, self.points.clone(), Vec::new());
        for side in sides.iter().filter(|side| side.tags != tags) {
            let mut upper = side.edges().filter(|edge| edge.iter().all(|&end| is_at(bounds.max.y, end))).peekable();
            upper.peek()?;
            upper.for_each(|edge| base.tag_edge(edge, &side.tags.without(&tags)));
        }
        let lids = ends.into_iter().filter(|end| lies_at(bounds.max.y, end));
        base.faces = lids.map(|lid| Face { tags: Tags::NONE, ..lid.clone() }).collect();
        base.points.iter_mut().for_each(|point| point.y = bounds.min.y);
        if base.faces.len() > 1 {
            base.merge_coplanar_faces(tolerance, |_, _| true);
        }
        let prism = Prism { base: base.compacted(), extrusion: DVec3::Y * bounds.size().y };
        (!prism.base.faces.is_empty()).then_some((prism, tags))
    }
}
