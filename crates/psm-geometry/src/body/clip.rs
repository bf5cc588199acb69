//! Any solid against a convex one, plane by plane.
//!
//! Points are shared by index and every cut is capped by the edges it leaves open, so results are always closed.
//! A point within the tolerance of a plane is on it, so flush faces leave nothing behind at any slant.

use std::cmp::Ordering;
use std::cmp::Ordering::{Equal, Greater, Less};

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::patches::{Edges, Patch, PatchSet};
use crate::mesh::{boundary_edges, closing_edges};
use crate::plane::Plane;
use crate::{Mesh, Tags};

/// Distances within this factor of the tolerance are neither clearly on a plane nor clearly off it.
const AMBIGUITY_FACTOR: f64 = 32.0;

/// The part of a solid that lies behind some planes.
pub(crate) struct Clip {
    points: Vec<DVec3>,
    /// Each with the index of the whole's patch that it is part of, unless it is a cap.
    patches: Vec<(Option<usize>, Patch)>,
    /// The point made on each edge that a plane crossed.
    crossings: FxHashMap<[u32; 2], u32>,
    /// The points in use, and their signed distances and sides for the latest plane.
    used_points: Vec<u32>,
    sides: Vec<(f64, Ordering)>,
    pub is_whole: bool,
    /// Whether a point was neither clearly on a plane that cut nor clearly off it. The volume is right even so, but a
    /// face may have a flap that lies back to front.
    pub is_ambiguous: bool,
}

impl PatchSet {
    /// `None` if nothing lies behind all the planes.
    pub fn clip(&self, planes: &[(Plane, Tags)], tolerance: f64) -> Option<Clip> {
        let mut clip = Clip::of(self);
        for (plane, tags) in planes {
            match clip.classify_points(plane, tolerance) {
                [false, _] => return None,
                [true, true] => clip.cut(plane, tags, tolerance),
                [true, false] => {}
            }
        }
        (clip.is_whole || !clip.is_sliver(tolerance)).then_some(clip)
    }

    /// What lies behind a plane, of patches that are no solid and that are not parallel to it.
    pub fn behind(&self, plane: &Plane, tolerance: f64) -> PatchSet {
        let mut clip = Clip::of(self);
        clip.classify_points(plane, tolerance);
        clip.cut(plane, &Tags::NONE, tolerance);
        clip.patches.retain(|(source, _)| source.is_some());
        clip.inside().compacted()
    }
}

impl Clip {
    fn of(whole: &PatchSet) -> Clip {
        Clip {
            points: whole.points.clone(),
            patches: (0..).map(Some).zip(whole.patches.iter().cloned()).collect(),
            crossings: FxHashMap::default(),
            used_points: (0..whole.points.len() as u32).collect(),
            sides: vec![(0.0, Equal); whole.points.len()],
            is_whole: true,
            is_ambiguous: false,
        }
    }

    /// Whether it has next to no volume, as where a cavity of the solid fits the planes exactly.
    fn is_sliver(&self, tolerance: f64) -> bool {
        let Some(&apex) = self.used_points.first() else { return true };
        let place = |point: u32| self.points[point as usize] - self.points[apex as usize];
        let (mut volume, mut area) = (0.0, 0.0);
        for (_, Patch { edges, .. }) in self.patches.iter().filter(|(_, patch)| !patch.edges.is_empty()) {
            let facing = edges.iter().map(|&[from, to]| place(from).cross(place(to))).sum::<DVec3>() / 2.0;
            (volume, area) = (volume + facing.dot(place(edges[0][0])) / 3.0, area + facing.length());
        }
        // Tiny parts far apart have next to no area, and a volume that is all rounding.
        let reach = self.used_points.iter().map(|&point| place(point).length_squared()).fold(0.0, f64::max);
        volume <= (area + reach / 1e3) * tolerance / 8.0
    }

    pub fn inside(self) -> PatchSet {
        PatchSet { points: self.points, patches: self.patches.into_iter().map(|(_, patch)| patch).collect() }
    }

    /// The rest of the solid that this was clipped from.
    pub fn outside(self, mut whole: PatchSet) -> PatchSet {
        for patch in &mut whole.patches {
            patch.edges = self.subdivided(&patch.edges);
        }
        for (source, mut patch) in self.patches {
            patch.reverse();
            match source {
                Some(at) => {
                    whole.patches[at].edges.extend(patch.edges);
                    whole.patches[at].cancel_edges();
                }
                None => whole.patches.push(patch),
            }
        }
        PatchSet { points: self.points, ..whole }
    }

    /// Whether any point is behind the plane, and whether any is in front.
    fn classify_points(&mut self, plane: &Plane, tolerance: f64) -> [bool; 2] {
        let mut found = [false; 2];
        for &point in &self.used_points {
            let height = plane.signed_distance(self.points[point as usize]);
            let side = if height.abs() <= tolerance { Equal } else { height.total_cmp(&0.0) };
            self.sides[point as usize] = (height, side);
            found = [found[0] || side == Less, found[1] || side == Greater];
        }
        found
    }

    fn side(&self, point: u32) -> Ordering {
        self.sides[point as usize].1
    }

    fn cut(&mut self, plane: &Plane, tags: &Tags, tolerance: f64) {
        let ambiguous = tolerance / AMBIGUITY_FACTOR..tolerance * AMBIGUITY_FACTOR;
        self.is_ambiguous |=
            self.used_points.iter().any(|&point| ambiguous.contains(&self.sides[point as usize].0.abs()));
        let mut patches = std::mem::take(&mut self.patches);
        patches.retain_mut(|(_, patch)| {
            match [Less, Greater].map(|side| patch.edges.iter().any(|edge| self.side(edge[0]) == side)) {
                [true, true] => {
                    self.trim(patch, plane);
                    true
                }
                // A face in the plane belongs to the material behind it.
                [false, false] => patch.normal.dot(plane.normal) > 0.0,
                [behind, _] => behind,
            }
        });
        let edges = patches.iter().flat_map(|(_, patch)| &patch.edges);
        let rim = edges.filter(|edge| edge.iter().all(|&end| self.side(end) == Equal)).map(|&[from, to]| [to, from]);
        let cap = Patch { normal: plane.normal, tags: tags.clone(), edges: boundary_edges(rim).into() };
        patches.extend((!cap.edges.is_empty()).then_some((None, cap)));
        let mut is_used = vec![false; self.points.len()];
        self.used_points.clear();
        for &[point, _] in patches.iter().flat_map(|(_, patch)| &patch.edges) {
            if !std::mem::replace(&mut is_used[point as usize], true) {
                self.used_points.push(point);
            }
        }
        (self.patches, self.is_whole) = (patches, false);
    }

    fn trim(&mut self, patch: &mut Patch, plane: &Plane) {
        let mut stops: Vec<u32> = Vec::new();
        patch.edges.retain(|edge| {
            let sides = edge.map(|end| self.side(end));
            if sides[0] == Equal {
                stops.push(edge[0]);
            } else if sides[0] == sides[1].reverse() {
                let crossing = self.crossing(*edge);
                edge[usize::from(sides[1] == Greater)] = crossing;
                stops.push(crossing);
            }
            sides.contains(&Less)
        });
        let ends = |end: usize| patch.edges.iter().map(move |edge| edge[end]).filter(|&at| self.side(at) == Equal);
        if let (2, 1, Some(from), Some(to)) = (stops.len(), ends(0).count(), ends(1).next(), ends(0).next()) {
            patch.edges.extend((from != to).then_some([from, to]));
            return;
        }
        let along = |point: u32| self.points[point as usize].dot(patch.normal.cross(plane.normal));
        stops.sort_by(|&a, &b| along(a).total_cmp(&along(b)).then(a.cmp(&b)));
        stops.dedup();
        patch.edges.extend(closing_edges(&patch.edges, &stops));
    }

    fn crossing(&mut self, edge: [u32; 2]) -> u32 {
        let key = Mesh::edge_key(edge);
        *self.crossings.entry(key).or_insert_with(|| {
            let [start, end] = key.map(|point| self.points[point as usize]);
            let [low, high] = key.map(|point| self.sides[point as usize].0);
            self.points.push(start + (end - start) * (low / (low - high)));
            self.sides.push((0.0, Equal));
            self.points.len() as u32 - 1
        })
    }

    /// Edges of the whole, through the points that were made on them.
    fn subdivided(&self, edges: &[[u32; 2]]) -> Edges {
        let (mut pending, mut done) = (Edges::from_slice(edges), Edges::new());
        while let Some(edge @ [from, to]) = pending.pop() {
            match self.crossings.get(&Mesh::edge_key(edge)) {
                Some(&middle) => pending.extend([[from, middle], [middle, to]]),
                None => done.push(edge),
            }
        }
        done
    }
}
