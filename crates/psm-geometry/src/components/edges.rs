//! The edges of a shape: their axes, and the selectors that match them.

use glam::{DMat3, DVec3};
use rustc_hash::FxHashMap;

use super::parent::{PARALLEL_EPSILON, Parent};
use crate::{Component, Mesh, MeshKind, Selector, Selectors, Tags};

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub ends: [u32; 2],
    /// The face that has it on its outline this way round; none for a line.
    pub face: Option<usize>,
    /// The face on its other side.
    pub neighbour: Option<usize>,
}

impl Parent<'_> {
    /// Each edge once, as its earlier face runs it.
    pub fn edge_list(&self) -> Vec<Edge> {
        let mut edges: Vec<_> =
            self.mesh.lines.iter().map(|&ends| Edge { ends, face: None, neighbour: None }).collect();
        let mut unpaired = FxHashMap::<[u32; 2], usize>::default();
        for (at, face) in self.mesh.faces.iter().enumerate() {
            for ends in face.edges() {
                if let Some(earlier) = unpaired.remove(&Mesh::edge_key(ends)) {
                    edges[earlier].neighbour = Some(at);
                } else {
                    unpaired.insert(Mesh::edge_key(ends), edges.len());
                    edges.push(Edge { ends, face: Some(at), neighbour: None });
                }
            }
        }
        edges
    }

    pub fn edges(&self) -> Vec<Component> {
        let base = self.base_height();
        let component = |edge: Edge| {
            let inherited = self.face_tags(edge.face).union(&self.face_tags(edge.neighbour));
            let outward = (self.normal(edge.face) + self.normal(edge.neighbour)).normalize_or_zero();
            // Of the two ways along a solid's edge, take the one that leaves z pointing outward.
            let along = self.along(edge);
            let side = if along.cross(DVec3::Y).length() > PARALLEL_EPSILON {
                along.cross(DVec3::Y).dot(outward)
            } else {
                along.y
            };
            let is_reversed = self.mesh.kind == MeshKind::Solid && side < -PARALLEL_EPSILON;
            let edge = if is_reversed { edge.reversed() } else { edge };
            self.edge_component(edge, outward, &inherited, base)
        };
        self.edge_list().into_iter().map(component).collect()
    }

    pub fn face_edges(&self) -> Vec<Component> {
        let base = self.base_height();
        let pairs = self.edge_list().into_iter().filter(|edge| edge.neighbour.is_some());
        let neighbours: FxHashMap<_, _> = pairs
            .flat_map(|edge| [edge, edge.reversed()])
            .map(|edge| ((edge.face, edge.ends), edge.neighbour))
            .collect();
        let runs =
            self.mesh.faces.iter().enumerate().flat_map(|(at, face)| face.edges().map(move |ends| (Some(at), ends)));
        runs.map(|(face, ends)| {
            let edge = Edge { ends, face, neighbour: neighbours.get(&(face, ends)).copied().flatten() };
            self.edge_component(edge, self.normal(face), &self.face_tags(face), base)
        })
        .collect()
    }

    /// `outward` is the way it faces if it is a solid's.
    fn edge_component(&self, edge: Edge, outward: DVec3, inherited: &Tags, base: f64) -> Component {
        let along = self.along(edge);
        let mut selectors = Selectors::running(along).union(self.roof_selectors(edge, base));
        let up = if self.mesh.kind == MeshKind::Sheet {
            let facing = Selectors::facing(self.out_of_face(edge));
            selectors = selectors.union(Selectors::nearest(self.out_of_face(edge)));
            selectors = selectors.with(if edge.neighbour.is_some() { Selector::Inside } else { Selector::Border });
            if facing.contains(Selector::Side) {
                selectors = selectors.with(Selector::Side);
            }
            self.normal(edge.face)
        } else {
            selectors = selectors.union(Selectors::all_nearest(outward));
            DVec3::Y
        };
        // An upright edge has no y that is nearer to up than another; its z points outward.
        let across =
            [along.cross(up), outward.reject_from_normalized(along), along.cross(DVec3::X), along.cross(DVec3::Y)];
        let z =
            across.into_iter().find(|z| along != DVec3::ZERO && z.length() > PARALLEL_EPSILON).map(DVec3::normalize);
        let axes = z.map(|z| DMat3::from_cols(along, z.cross(along), z));
        Component { shape: self.placed(self.mesh.part_with_lines(vec![edge.ends]), axes, inherited), selectors }
    }

    /// Which edge of a roof it is, if any.
    pub fn roof_selectors(&self, edge: Edge, base: f64) -> Selectors {
        let (along, own, other) = (self.along(edge), self.normal(edge.face), self.normal(edge.neighbour));
        let on_base = edge.ends.map(|end| self.mesh.point(end).y <= base);
        let bend = own.cross(other).dot(along);
        let is_crease = bend.abs() > PARALLEL_EPSILON;
        // Walls are seldom quite parallel, and the line between two slopes that face apart is a ridge all the same.
        let faces_apart = own.with_y(0.0).normalize_or_zero().dot(other.with_y(0.0).normalize_or_zero()) < -0.98;
        let is_level =
            along.y.abs() <= PARALLEL_EPSILON || (faces_apart && on_base == [false; 2] && along.y.abs() < 0.1);
        let selector = if on_base == [true; 2] {
            (is_crease || (edge.face.is_some() && edge.neighbour.is_none())).then_some(Selector::Eave)
        } else if !is_crease {
            None
        } else if bend < 0.0 {
            Some(Selector::Valley)
        } else if is_level {
            (own.y.min(other.y) >= -PARALLEL_EPSILON).then_some(Selector::Ridge)
        } else {
            (along.cross(DVec3::Y).length() > PARALLEL_EPSILON).then_some(Selector::Hip)
        };
        selector.map_or(Selectors::ALL, |selector| Selectors::ALL.with(selector))
    }

    /// Points no higher than this are on the base.
    pub fn base_height(&self) -> f64 {
        self.mesh.bounds().min.y + self.shape.tolerance()
    }

    /// Its unit direction; zero if it has no length.
    pub fn along(&self, edge: Edge) -> DVec3 {
        (self.mesh.point(edge.ends[1]) - self.mesh.point(edge.ends[0])).normalize_or_zero()
    }

    pub fn out_of_face(&self, edge: Edge) -> DVec3 {
        self.along(edge).cross(self.normal(edge.face))
    }

    fn normal(&self, face: Option<usize>) -> DVec3 {
        face.map_or(DVec3::ZERO, |at| self.normals[at])
    }

    fn face_tags(&self, face: Option<usize>) -> Tags {
        face.map_or(Tags::NONE, |at| self.mesh.faces[at].tags.clone())
    }
}

impl Edge {
    /// As its other face runs it.
    fn reversed(self) -> Edge {
        Edge { ends: [self.ends[1], self.ends[0]], face: self.neighbour, neighbour: self.face }
    }
}
