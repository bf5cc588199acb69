//! From polygons back to sheets and prisms.

use glam::{DMat3, DVec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{EdgeTags, Flat, at_height, in_plan};
use crate::planar::{Arrangement, Polygon, drop_collinear};
use crate::{Face, Frame, Mesh, MeshKind, Prism, Shape, Tags};

/// A level sheet with a face for each polygon. Rings that touch share no point.
pub(crate) fn sheet_of(polygons: &[Polygon]) -> Mesh {
    let mut mesh = Mesh::new(MeshKind::Sheet, Vec::new(), Vec::new());
    for polygon in polygons.iter().filter(|polygon| polygon.outer.len() >= 3) {
        let mut add = |ring: &[DVec2]| {
            let first = mesh.points.len() as u32;
            mesh.points.extend(ring.iter().map(|&point| at_height(point, 0.0)));
            first..mesh.points.len() as u32
        };
        let outer = Face::new(add(&polygon.outer));
        let holes = polygon.holes.iter().map(|hole| add(hole).collect()).collect();
        mesh.faces.push(Face { holes, ..outer });
    }
    mesh
}

impl Mesh {
    /// Gives its edges the tags of those of a level sheet that they lie over or under.
    pub fn inherit_edge_tags(&mut self, sheet: &Mesh, tolerance: f64) {
        if !sheet.edge_tags.is_empty() {
            let points: Vec<_> = sheet.points.iter().map(|&point| in_plan(point)).collect();
            let edge_tags = EdgeTags::new(sheet.tagged_edges(&points), tolerance);
            self.tag_in_plan(|edge| edge_tags.along(edge));
        }
    }

    /// Tags the edges of a level sheet by their positions in plan, with what their faces do not have already.
    pub(crate) fn tag_in_plan(&mut self, tags_of: impl Fn([DVec2; 2]) -> Tags) {
        let edges = self.faces.iter().flat_map(|face| face.edges().map(move |edge| (edge, face)));
        let tagged: Vec<_> = edges
            .map(|(edge, face)| (edge, tags_of(edge.map(|end| in_plan(self.point(end)))).without(&face.tags)))
            .filter(|(_, tags)| !tags.is_empty())
            .collect();
        tagged.into_iter().for_each(|(edge, tags)| self.tag_edge(edge, &tags));
    }
}

impl Flat {
    /// A part of it with the same axes, which keeps the tags of the edges that it has left.
    pub fn part(&self, polygons: &[Polygon]) -> Shape {
        self.piece(polygons, DMat3::IDENTITY, &Tags::NONE, |edge| self.edge_tags.along(edge))
    }

    /// The axes of what lies along a side: x along it, y along the normal and z outward.
    pub fn axes_along(&self, [from, to]: [DVec2; 2]) -> DMat3 {
        let along = self.plane.axes * at_height((to - from).normalize_or(DVec2::X), 0.0);
        DMat3::from_cols(along, self.normal(), along.cross(self.normal()))
    }

    /// A sheet or prism like this one, over other polygons, with these axes (given in its own) and further tags.
    pub fn piece(
        &self,
        polygons: &[Polygon],
        axes: DMat3,
        tags: &Tags,
        edge_tags: impl Fn([DVec2; 2]) -> Tags,
    ) -> Shape {
        let mut mesh = if self.tagged_faces.is_empty() { sheet_of(polygons) } else { self.tagged_sheet_of(polygons) };
        let tags = self.tags.union(tags).union(&mesh.take_common_tags());
        mesh.tag_in_plan(|edge| edge_tags(edge).without(&tags));
        if let Some(sources) = &self.sources {
            let mut vertices = Mesh::default();
            mesh.points.iter().for_each(|&point| vertices.add_mesh(sources.vertex(in_plan(point))));
            (mesh.origins, mesh.vertex_tags) = (vertices.origins, vertices.vertex_tags);
        }
        let plane = self.plane.relative_to(&Frame { axes, ..Frame::WORLD });
        let mesh = mesh.out_of(&plane);
        let frame = Frame { axes: self.frame.axes * axes, ..self.frame };
        let shape = if self.thickness > 0.0 {
            Shape::from_prism(frame, Prism { base: mesh, extrusion: plane.axes.y_axis * self.thickness })
        } else {
            Shape::from_mesh(frame, mesh)
        };
        Shape { tags, ..shape }.simplest()
    }

    /// The polygons, cut into faces where the tags of the faces under them change.
    fn tagged_sheet_of(&self, polygons: &[Polygon]) -> Mesh {
        let operands = std::iter::once(polygons).chain(self.tagged_faces.values().map(Vec::as_slice));
        let areas = Arrangement::of_operands(operands, self.tolerance)
            .areas(|winding| winding.covering().max().filter(|_| winding.of(0) > 0));
        let names: Vec<&Tags> = [&Tags::NONE].into_iter().chain(self.tagged_faces.keys()).collect();
        let (labels, mut faces): (Vec<u32>, Vec<Polygon>) =
            areas.into_iter().flat_map(|(label, parts)| parts.into_iter().map(move |part| (label, part))).unzip();
        let key = |point: DVec2| point.to_array().map(f64::to_bits);
        let given: FxHashSet<_> = polygons.iter().flat_map(Polygon::rings).flatten().map(|&at| key(at)).collect();
        drop_collinear(&mut faces, self.tolerance, |corner| given.contains(&key(corner[1])));
        let mut mesh = sheet_of(&faces);
        let mut first_at = FxHashMap::default();
        for (face, label) in mesh.faces.iter_mut().zip(labels) {
            face.tags = names[label as usize].clone();
            face.renumber(|point| *first_at.entry(key(in_plan(mesh.points[point as usize]))).or_insert(point));
        }
        mesh.compacted()
    }
}
