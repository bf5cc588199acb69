//! A shape's surface as flat, convex facets of four corners, as most walls are. A triangle has its last corner twice.

use glam::DVec3;
use psm_geometry::memory::{self, Need};
use psm_geometry::{Bounds, Shape};

use super::index::Space;
use crate::face::triangulate;
use crate::tracer::{Bvh, Primitive};

/// Fewer facets are quicker to try than to search.
const MOST_WITHOUT_BVH: usize = 8;
const BYTES_PER_TRIANGLE: usize = 130;

pub(super) struct Facets {
    points: Vec<DVec3>,
    facets: Vec<Facet>,
    pub bounds: Bounds,
    pub bvh: Option<Bvh>,
}

struct Facet {
    /// Anticlockwise from outside.
    corners: [u32; 4],
    /// Of any length.
    normal: DVec3,
}

impl Facets {
    pub fn new(shape: &Shape, segments: u32, space: Space) -> Facets {
        let (points, triangles) = triangulate(shape, segments);
        drop(memory::reserve(triangles.len(), BYTES_PER_TRIANGLE, Need::Facets));
        let (mut facets, mut triangles) = (Vec::new(), triangles.into_iter().peekable());
        while let Some(first @ [a, b, c]) = triangles.next() {
            let [from, to, third] = first.map(|at| points[at as usize]);
            let normal = (to - from).cross(third - from);
            let joined = triangles.peek().and_then(|&second| joined(first, second, normal, &points));
            triangles.next_if(|_| joined.is_some());
            facets.push(Facet { corners: joined.unwrap_or([a, b, c, c]), normal });
        }
        let mut facets = Facets { bounds: Bounds::of_points(points.iter().copied()), points, facets, bvh: None };
        if facets.len() > MOST_WITHOUT_BVH {
            let primitive = |at| Primitive::new(space.bounds(Bounds::of_points(facets.corners(at))), at);
            facets.bvh = Some(Bvh::on_this_thread((0..facets.len()).map(primitive).collect()));
        }
        facets
    }

    pub fn len(&self) -> usize {
        self.facets.len()
    }

    #[inline(always)]
    pub fn corners(&self, facet: usize) -> [DVec3; 4] {
        let [a, b, c, d] = self.facets[facet].corners;
        [self.points[a as usize], self.points[b as usize], self.points[c as usize], self.points[d as usize]]
    }

    /// Positive if the point lies behind the facet's plane, and negative if it lies in front.
    #[inline(always)]
    pub fn depth_behind(&self, facet: usize, point: DVec3) -> f64 {
        let Facet { corners, normal } = &self.facets[facet];
        (self.points[corners[0] as usize] - point).dot(*normal)
    }
}

/// The two as one, if they share an edge and make a flat, convex facet. `normal` is that of the first.
fn joined(first: [u32; 3], second: [u32; 3], normal: DVec3, points: &[DVec3]) -> Option<[u32; 4]> {
    let turns = |[a, b, c]: [u32; 3]| [[a, b, c], [b, c, a], [c, a, b]].into_iter();
    let corners = turns(first)
        .find_map(|[a, b, c]| turns(second).find(|other| other[..2] == [a, c]).map(|[.., d]| [a, b, c, d]))?;
    let at = |corner: usize| points[corners[corner % 4] as usize];
    let bends_left = |corner| {
        let own = (at(corner + 1) - at(corner)).cross(at(corner + 2) - at(corner + 1));
        own.dot(normal) > 1e9 * own.cross(normal).length()
    };
    (0..4).all(bends_left).then_some(corners)
}
