//! The vertices of a shape, and the selectors that match them.

use std::f64::consts::TAU;

use glam::DVec3;

use super::parent::Parent;
use crate::planar::corners;
use crate::{Component, MeshKind, Selector, Selectors, Tags};

/// What a vertex takes from the faces and edges that meet in it.
#[derive(Clone)]
struct OneRing {
    /// The faces' normals, each weighted by its angle here.
    normal: DVec3,
    /// The way out of a sheet, in its surface; or off the end of a line.
    outward: DVec3,
    selectors: Selectors,
    tags: Tags,
}

impl Parent<'_> {
    pub fn vertices(&self) -> Vec<Component> {
        let component = |(vertex, around): (u32, OneRing)| {
            let directions = [around.normal, around.outward].map(|direction| {
                Selectors::all_nearest(if direction.length() > 1e-6 { direction.normalize() } else { DVec3::ZERO })
            });
            let mut selectors = directions.into_iter().fold(around.selectors, Selectors::union);
            if self.mesh.kind == MeshKind::Sheet && !selectors.contains(Selector::Border) {
                selectors = selectors.with(Selector::Inside);
            }
            Component { shape: self.placed(self.mesh.part_with_vertices(&[vertex]), None, &around.tags), selectors }
        };
        (0..).zip(self.one_rings()).map(component).collect()
    }

    fn one_rings(&self) -> Vec<OneRing> {
        let alone = OneRing { normal: DVec3::ZERO, outward: DVec3::ZERO, selectors: Selectors::ALL, tags: Tags::NONE };
        let mut all = vec![alone; self.mesh.points.len()];
        for (face, &normal) in self.mesh.faces.iter().zip(&self.normals) {
            for [before, vertex, after] in face.rings().flat_map(corners) {
                let [back, onward] = [before, after].map(|other| self.mesh.point(other) - self.mesh.point(vertex));
                let angle = libm::atan2(onward.cross(back).dot(normal), onward.dot(back)).rem_euclid(TAU);
                let around = &mut all[vertex as usize];
                around.normal += normal * angle;
                around.tags = around.tags.union(&face.tags);
            }
        }
        let base = self.base_height();
        for edge in self.edge_list() {
            let roof = self.roof_selectors(edge, base);
            for (end, onward) in edge.ends.into_iter().zip([-1.0, 1.0]) {
                let around = &mut all[end as usize];
                around.tags = around.tags.union(&self.mesh.tags_of_edge(edge.ends));
                let lines = [Selector::Eave, Selector::Ridge].into_iter().filter(|&line| roof.contains(line));
                around.selectors = lines.fold(around.selectors, Selectors::with);
                if edge.face.is_none() {
                    around.outward += self.along(edge) * onward;
                } else if edge.neighbour.is_none() {
                    around.outward += self.out_of_face(edge);
                    around.selectors = around.selectors.with(Selector::Border);
                }
            }
        }
        all
    }
}
