//! A finished skeleton: its nodes, and the face that each side swept.

use glam::DVec2;
use smallvec::SmallVec;

use super::propagate::Arcs;
use super::wavefront::Node;
use crate::planar::{Polygon, trace};

pub(crate) type Ring = SmallVec<[u32; 6]>;

pub(crate) struct Skeleton {
    pub nodes: Vec<Node>,
    /// For each side in turn, the area that it swept: anticlockwise, from the start and the end of that side.
    pub faces: Vec<Ring>,
    /// The outline where it stopped, each edge with the side that it came from.
    pub wavefront: Vec<(usize, [u32; 2])>,
}

impl Skeleton {
    pub(super) fn of_arcs(mut arcs: Arcs, rings: &[&[DVec2]]) -> Option<Skeleton> {
        for node in 0..arcs.nodes.len() {
            arcs.same_as[node] = arcs.representative(node);
        }
        let merged = |ends: [usize; 2]| ends.map(|node| arcs.same_as[node] as u32);
        arcs.edges.sort_by_key(|&(side, _)| side);
        let mut swept = arcs.edges.chunk_by(|a, b| a.0 == b.0);
        let mut faces = Vec::new();
        for ring in rings {
            let first = faces.len();
            for at in 0..ring.len() {
                let side = merged([first + at, first + (at + 1) % ring.len()]);
                faces.push(Skeleton::ring(side, swept.next()?.iter().map(|&(_, ends)| merged(ends)))?);
            }
        }
        let wavefront =
            arcs.wavefront.iter().map(|&(side, ends)| (side, merged(ends))).filter(|(_, ends)| ends[0] != ends[1]);
        Some(Skeleton { wavefront: wavefront.collect(), nodes: arcs.nodes, faces })
    }

    pub fn point(&self, node: u32) -> DVec2 {
        self.nodes[node as usize].point
    }

    pub fn swept_by(&self, side: usize) -> Polygon {
        Polygon::of_ring(self.faces[side].iter().map(|&node| self.point(node)))
    }

    /// Where the corner at the start of a side stopped or first met something.
    pub fn first_turn_from(&self, side: usize) -> DVec2 {
        self.point(self.faces[side][self.faces[side].len() - 1])
    }

    /// The area on the left of the wavefront.
    pub fn enclosed(&self) -> Vec<Polygon> {
        let points: Vec<DVec2> = self.nodes.iter().map(|node| node.point).collect();
        trace::polygons(&points, &self.wavefront.iter().map(|&(_, ends)| ends).collect::<Vec<_>>())
    }

    /// The one ring that `first` and the other edges make, if they do. An edge and its reverse cancel.
    fn ring(first: [u32; 2], others: impl Iterator<Item = [u32; 2]>) -> Option<Ring> {
        let mut edges: SmallVec<[[u32; 2]; 8]> = others.collect();
        edges.sort_unstable();
        let is_lone = |&[from, to]: &[u32; 2]| edges.binary_search(&[to, from]).is_err();
        let edges: SmallVec<[[u32; 2]; 8]> = edges.iter().copied().filter(is_lone).collect();
        let mut ring = Ring::from_slice(&first);
        for _ in 0..edges.len() {
            let from = ring[ring.len() - 1];
            if from == first[0] && ring.len() > 2 {
                return None;
            }
            ring.push(edges[edges.binary_search_by_key(&from, |edge| edge[0]).ok()?][1]);
        }
        (ring.pop() == Some(first[0])).then_some(ring)
    }
}
