//! Finding the triangles that a segment may meet.
//!
//! The boxes are oriented, because axis-aligned ones around the long, thin triangles of a leaning tube or a round face
//! nearly all overlap.

use std::ops::Range;

use glam::{DMat3, DVec3};

use crate::Bounds;

const LEAF_SIZE: usize = 12;

pub(super) struct ObbTree {
    /// Each is followed by those below it.
    nodes: Vec<Node>,
    /// The triangles, in the order of the leaves.
    order: Vec<u32>,
}

struct Node {
    to_box: DMat3,
    bounds: Bounds,
    /// A point that all its triangles have, like the tip of a cone. No box could part them there.
    shared_vertex: Option<u32>,
    /// The face that all its triangles belong to.
    face: Option<u32>,
    /// Indices into `order`; empty unless it is a leaf.
    triangles: Range<u32>,
    /// The first node that is not below it.
    end: u32,
}

/// Triangles of one face that are kept together.
struct Group {
    face: u32,
    triangles: Range<u32>,
    centre: DVec3,
}

struct Builder<'a> {
    points: &'a [DVec3],
    triangles: &'a [[u32; 3]],
    margin: f64,
    tree: ObbTree,
}

impl ObbTree {
    /// `faces` gives each triangle's face, in runs. `margin` must exceed the rounding of the coordinates.
    pub fn new(points: &[DVec3], triangles: &[[u32; 3]], faces: &[u32], margin: f64) -> ObbTree {
        let tree = ObbTree { nodes: Vec::new(), order: Vec::with_capacity(triangles.len()) };
        let mut builder = Builder { points, triangles, margin, tree };
        let (mut groups, mut first) = (Vec::new(), 0);
        for run in faces.chunk_by(u32::eq) {
            groups.push(builder.group(run[0], first..first + run.len() as u32));
            first += run.len() as u32;
        }
        if !groups.is_empty() {
            builder.add(&mut groups);
        }
        builder.tree
    }

    /// Visits all triangles that the segment meets, and some near it.
    /// Those that have one of the `skipped_vertices` for a corner, or lie in `face`, may be left out.
    pub fn along(&self, ends: [DVec3; 2], skipped_vertices: &[u32], face: Option<u32>, mut visit: impl FnMut(u32)) {
        let mut at = 0;
        while let Some(node) = self.nodes.get(at) {
            let is_left_out = node.shared_vertex.is_some_and(|shared_vertex| skipped_vertices.contains(&shared_vertex))
                || face.is_some() && node.face == face;
            if !is_left_out && segment_hits_aabb(ends.map(|end| node.to_box * end), node.bounds) {
                node.triangles.clone().for_each(|position| visit(self.order[position as usize]));
                at += 1;
            } else {
                at = node.end as usize;
            }
        }
    }
}

/// By separating axes: those of the box, and those square to one of them and to the segment.
fn segment_hits_aabb([from, to]: [DVec3; 2], bounds: Bounds) -> bool {
    let (half, reach) = ((bounds.max - bounds.min) / 2.0, (to - from) / 2.0);
    let (offset, [x, y, z]) = (from + reach - bounds.min - half, reach.abs().to_array());
    let across = DVec3::new(half.y * z + half.z * y, half.z * x + half.x * z, half.x * y + half.y * x);
    offset.abs().cmple(half + reach.abs()).all() && offset.cross(reach).abs().cmple(across).all()
}

impl Builder<'_> {
    fn positions(&self, triangle: u32) -> [DVec3; 3] {
        self.triangles[triangle as usize].map(|corner| self.points[corner as usize])
    }

    fn group(&self, face: u32, triangles: Range<u32>) -> Group {
        let sum: DVec3 = triangles.clone().flat_map(|triangle| self.positions(triangle)).sum();
        Group { face, centre: sum / (3 * triangles.len()) as f64, triangles }
    }

    fn add(&mut self, groups: &mut [Group]) {
        let count: usize = groups.iter().map(|group| group.triangles.len()).sum();
        if let ([whole], true) = (&*groups, count > LEAF_SIZE) {
            let mut singles: Vec<_> = whole.triangles.clone().map(|at| self.group(whole.face, at..at + 1)).collect();
            return self.add(&mut singles);
        }
        let at = self.tree.nodes.len();
        let mut node = self.node_around(groups);
        if count <= LEAF_SIZE {
            let first = self.tree.order.len() as u32;
            self.tree.order.extend(groups.iter().flat_map(|group| group.triangles.clone()));
            node.triangles = first..first + count as u32;
            self.tree.nodes.push(node);
        } else {
            self.tree.nodes.push(node);
            let axis = Bounds::of_points(groups.iter().map(|group| group.centre)).size().max_position();
            let middle = groups.len() / 2;
            groups.select_nth_unstable_by(middle, |a, b| a.centre[axis].total_cmp(&b.centre[axis]));
            let (low, high) = groups.split_at_mut(middle);
            self.add(low);
            self.add(high);
        }
        self.tree.nodes[at].end = self.tree.nodes.len() as u32;
    }

    /// Its box is axis-aligned, or lies along one of the triangles if that is tighter.
    fn node_around(&self, groups: &[Group]) -> Node {
        let triangles = || groups.iter().flat_map(|group| group.triangles.clone());
        let Group { face, triangles: Range { start: sample, .. }, .. } = groups[groups.len() / 2];
        let turned = axes_along(self.positions(sample)).transpose();
        let (mut axis_aligned, mut oriented) = (Bounds::EMPTY, Bounds::EMPTY);
        for place in triangles().flat_map(|triangle| self.positions(triangle)) {
            axis_aligned = axis_aligned.join(Bounds { min: place, max: place });
            let place = turned * place;
            oriented = oriented.join(Bounds { min: place, max: place });
        }
        let surface = |size: DVec3| size.x * size.y + size.y * size.z + size.z * size.x;
        let (to_box, bounds) = if surface(oriented.size()) < surface(axis_aligned.size()) {
            (turned, oriented)
        } else {
            (DMat3::IDENTITY, axis_aligned)
        };
        let is_shared = |corner: &u32| triangles().all(|triangle| self.triangles[triangle as usize].contains(corner));
        Node {
            to_box,
            bounds: bounds.grown(self.margin),
            shared_vertex: self.triangles[sample as usize].into_iter().find(is_shared),
            face: groups.iter().all(|group| group.face == face).then_some(face),
            triangles: 0..0,
            end: 0,
        }
    }
}

/// Along its longest edge, across that, and along its normal.
fn axes_along([a, b, c]: [DVec3; 3]) -> DMat3 {
    let longer = |one: DVec3, other: DVec3| if other.length_squared() > one.length_squared() { other } else { one };
    let along = longer(longer(b - a, c - b), a - c).normalize_or(DVec3::X);
    let across = (b - a).cross(c - a).cross(along).normalize_or(along.any_orthonormal_vector());
    DMat3::from_cols(along, across, along.cross(across))
}
