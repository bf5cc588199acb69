//! Where a surface meets itself.
//!
//! Two triangles have more in common than their shared corners only if an edge of one, with no end among those,
//! meets the other, or if they lie folded on each other along a shared edge.

use std::sync::atomic::{AtomicBool, Ordering};

use glam::DVec3;
use rayon::prelude::*;

use super::predicates::is_disjoint;
use super::surface::Surface;
use crate::Mesh;
use crate::union_find::connected_components;

/// Neighbours whose normals are more nearly opposite than this may lie on each other.
const FOLDED_COSINE: f64 = -1.0 + 1e-9;

/// An edge, and a triangle that has it.
type EdgeUse = ([u32; 2], u32);

pub(super) struct Contacts {
    /// For each triangle, whether it may meet one of another face, apart from where the two are joined.
    pub meets_another: Vec<bool>,
    /// For each triangle, the first that can be reached from it across plain edges, entering none that meets another.
    pub patches: Vec<u32>,
    /// Sorted pairs of a triangle and one that meets it and stands out of its plane.
    cutters: Vec<[u32; 2]>,
}

impl Contacts {
    pub fn new(surface: &Surface) -> Contacts {
        let uses_by =
            |(at, &[a, b, c]): (u32, &[u32; 3])| [[a, b], [b, c], [c, a]].map(|ends| (Mesh::edge_key(ends), at));
        let mut uses: Vec<EdgeUse> = (0..).zip(&surface.triangles).flat_map(uses_by).collect();
        uses.sort_unstable();
        let edges: Vec<_> = uses.chunk_by(|a, b| a.0 == b.0).collect();
        let marks: Vec<_> = surface.triangles.iter().map(|_| AtomicBool::new(false)).collect();
        let mut cutters: Vec<_> =
            edges.par_iter().with_min_len(1024).flat_map_iter(|users| surface.meet_edge(users, &marks)).collect();
        cutters.sort_unstable();
        cutters.dedup();
        let meets_another: Vec<_> = marks.into_iter().map(AtomicBool::into_inner).collect();
        let ties = edges.into_iter().filter_map(|users| match *users {
            [(_, one), (_, other)] if !meets_another[one as usize] && !meets_another[other as usize] => {
                Some([one, other])
            }
            _ => None,
        });
        Contacts { patches: connected_components(meets_another.len(), ties), meets_another, cutters }
    }

    pub fn cutters_of(&self, triangle: u32) -> impl Iterator<Item = u32> {
        let from_there = &self.cutters[self.cutters.partition_point(|pair| pair[0] < triangle)..];
        from_there.iter().take_while(move |pair| pair[0] == triangle).map(|pair| pair[1])
    }
}

impl Surface<'_> {
    /// Marks the triangles that one edge brings into contact, and gives the pairs in which one cuts the other.
    fn meet_edge(&self, users: &[EdgeUse], marks: &[AtomicBool]) -> Vec<[u32; 2]> {
        let mark = |pair: [u32; 2]| pair.into_iter().for_each(|at| marks[at as usize].store(true, Ordering::Relaxed));
        let face_of = |triangle: u32| self.faces[triangle as usize];
        let (edge, first) = users[0];
        let is_diagonal = users.iter().all(|&(_, user)| face_of(user) == face_of(first));
        if let [_, (_, second)] = *users
            && !is_diagonal
            && self.normal(first).zip(self.normal(second)).is_none_or(|(one, other)| one.dot(other) < FOLDED_COSINE)
        {
            mark([first, second]);
        }
        let (ends, mut cutters) = (edge.map(|end| self.points[end as usize]), Vec::new());
        self.tree.along(ends, &edge, is_diagonal.then(|| face_of(first)), |other| {
            let is_joined = self.triangles[other as usize].iter().any(|corner| edge.contains(corner));
            if is_joined || is_disjoint(ends, self.corners(other)) {
                return;
            }
            for &(_, own) in users.iter().filter(|&&(_, own)| face_of(own) != face_of(other)) {
                mark([own, other]);
                cutters.extend([[own, other], [other, own]].into_iter().filter(|&pair| self.is_transversal(pair)));
            }
        });
        cutters
    }

    fn is_transversal(&self, [triangle, other]: [u32; 2]) -> bool {
        let start = self.corners(triangle)[0];
        let is_off =
            |normal: DVec3| self.corners(other).iter().any(|&at| (at - start).dot(normal).abs() > self.tolerance);
        self.normal(triangle).is_some_and(is_off)
    }
}
