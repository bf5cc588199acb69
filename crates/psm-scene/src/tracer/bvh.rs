//! A four-wide bounding volume hierarchy, built by a sampled surface area heuristic (SAH).

use glam::Vec4;
use rayon::prelude::*;

use super::aabb::Aabb;
use super::fan::Packet;
use super::ray::Ray;

/// Fewer primitives than this are not worth another thread.
const PARALLEL: usize = 4096;
/// How many primitives are looked at to choose a split.
const SAH_SAMPLES: usize = 24;
/// Below this level every split is into halves, which bounds the depth.
const MAX_SAH_DEPTH: u32 = 20;

/// Something to be found by its box.
#[derive(Clone, Copy)]
pub struct Primitive {
    corners: [[f32; 3]; 2],
    index: u32,
}

impl Primitive {
    /// A search gives its `index`.
    #[inline]
    pub fn new(bounds: Aabb, index: usize) -> Primitive {
        Primitive { corners: [bounds.min.into(), bounds.max.into()], index: index as u32 }
    }

    /// As it was given.
    pub fn index(&self) -> usize {
        self.index as usize
    }

    fn bounds(&self) -> Aabb {
        Aabb { min: self.corners[0].into(), max: self.corners[1].into() }
    }

    fn doubled_centroid(&self, axis: usize) -> f32 {
        self.corners[0][axis] + self.corners[1][axis]
    }
}

#[derive(Default)]
enum Child {
    #[default]
    None,
    Leaf(u32),
    Inner(Box<Bvh>),
}

/// A tree of boxes.
pub struct Bvh {
    /// For each axis, the lower and the upper planes of the four children's boxes.
    slabs: [[Vec4; 2]; 3],
    children: [Child; 4],
}

/// A ray, laid out for testing four boxes at once.
struct SimdRay {
    origin: [Vec4; 3],
    inv_direction: [Vec4; 3],
    is_negative: [bool; 3],
    t_min: Vec4,
}

impl Bvh {
    /// Built on all threads.
    pub fn new(mut primitives: Vec<Primitive>) -> Bvh {
        Bvh::build(&mut primitives, 0, PARALLEL).0
    }

    pub(crate) fn on_this_thread(mut primitives: Vec<Primitive>) -> Bvh {
        Bvh::build(&mut primitives, 0, usize::MAX).0
    }

    fn build(primitives: &mut [Primitive], depth: u32, most_on_one_thread: usize) -> (Bvh, Aabb) {
        let child = |part: &mut [Primitive]| match part {
            [] => (Child::None, Aabb::EMPTY),
            [only] => (Child::Leaf(only.index), only.bounds()),
            _ => {
                let (node, bounds) = Bvh::build(part, depth + 1, most_on_one_thread);
                (Child::Inner(Box::new(node)), bounds)
            }
        };
        let mut built = std::array::from_fn::<_, 4, _>(|_| (Child::None, Aabb::EMPTY));
        let is_large = primitives.len() > most_on_one_thread;
        let parts = split_in_four(primitives, depth);
        if is_large {
            built.par_iter_mut().zip(parts).for_each(|(slot, part)| *slot = child(part));
        } else {
            built = parts.map(child);
        }
        let bounds = built.each_ref().map(|(_, bounds)| *bounds);
        let slabs = [0, 1, 2].map(|axis| [bounds.map(|one| one.min[axis]), bounds.map(|one| one.max[axis])]);
        let node = Bvh { slabs: slabs.map(|pair| pair.map(Vec4::from)), children: built.map(|(child, _)| child) };
        (node, bounds.into_iter().fold(Aabb::EMPTY, Aabb::union))
    }

    /// Visits what may lie between `t_min` and `t_max`, roughly from near to far. `visit` may lower `t_max`.
    #[inline]
    pub fn traverse(&self, ray: &Ray, t_min: f32, mut t_max: f32, mut visit: impl FnMut(usize, &mut f32)) {
        let inv_direction = ray.inv_direction().to_array();
        let simd_ray = SimdRay {
            origin: ray.origin.to_array().map(Vec4::splat),
            inv_direction: inv_direction.map(Vec4::splat),
            is_negative: inv_direction.map(|part| part < 0.0),
            t_min: Vec4::splat(t_min),
        };
        self.descend(&simd_ray, &mut t_max, &mut visit);
    }

    fn descend(&self, ray: &SimdRay, t_max: &mut f32, visit: &mut impl FnMut(usize, &mut f32)) {
        let (mut enter, mut leave) = (ray.t_min, Vec4::splat(*t_max));
        for axis in 0..3 {
            let distance =
                |high: bool| (self.slabs[axis][usize::from(high)] - ray.origin[axis]) * ray.inv_direction[axis];
            enter = enter.max(distance(ray.is_negative[axis]));
            leave = leave.min(distance(!ray.is_negative[axis]));
        }
        let mut hit_mask = enter.cmple(leave).bitmask();
        let enter = enter.to_array();
        while hit_mask != 0 {
            let nearest = nearest_child(hit_mask, &enter);
            if enter[nearest] > *t_max {
                return;
            }
            hit_mask &= !(1 << nearest);
            match &self.children[nearest] {
                Child::None => {}
                Child::Leaf(index) => visit(*index as usize, t_max),
                Child::Inner(node) => node.descend(ray, t_max, visit),
            }
        }
    }

    /// Those of these rays of a packet that nothing stops. `stopped` says which of some rays a primitive stops.
    pub(crate) fn traverse_fan(
        &self,
        packet: &Packet,
        mut rays: u64,
        stopped: &mut impl FnMut(usize, u64) -> u64,
    ) -> u64 {
        let (candidates, enter) = packet.candidates(&self.slabs);
        let mut hit_mask = (0..4).fold(0, |mask, child| mask | u32::from(candidates[child] & rays != 0) << child);
        let enter = enter.to_array();
        while hit_mask != 0 {
            let nearest = nearest_child(hit_mask, &enter);
            hit_mask &= !(1 << nearest);
            let own = candidates[nearest] & rays;
            rays &= match &self.children[nearest] {
                Child::Leaf(index) if own != 0 => !stopped(*index as usize, own),
                Child::Inner(node) if own != 0 => !own | node.traverse_fan(packet, own, stopped),
                _ => u64::MAX,
            };
        }
        rays
    }

    /// Visits the primitives whose boxes meet this one.
    pub(crate) fn overlapping(&self, bounds: &Aabb, visit: &mut impl FnMut(usize)) {
        let overlaps = |axis: usize| {
            let [low, high] = self.slabs[axis];
            (low.cmple(Vec4::splat(bounds.max[axis])) & high.cmpge(Vec4::splat(bounds.min[axis]))).bitmask()
        };
        let hit_mask = overlaps(0) & overlaps(1) & overlaps(2);
        for (_, child) in self.children.iter().enumerate().filter(|(at, _)| hit_mask >> at & 1 == 1) {
            match child {
                Child::None => {}
                Child::Leaf(index) => visit(*index as usize),
                Child::Inner(node) => node.overlapping(bounds, visit),
            }
        }
    }
}

#[inline(always)]
fn nearest_child(hit_mask: u32, enter: &[f32; 4]) -> usize {
    let mut nearest = hit_mask.trailing_zeros() as usize & 3;
    let mut others = hit_mask & (hit_mask - 1);
    while others != 0 {
        let other = others.trailing_zeros() as usize & 3;
        nearest = if enter[other] < enter[nearest] { other } else { nearest };
        others &= others - 1;
    }
    nearest
}

/// Splits the largest part until there are four.
fn split_in_four(primitives: &mut [Primitive], depth: u32) -> [&mut [Primitive]; 4] {
    let mut parts: [&mut [Primitive]; 4] = Default::default();
    if primitives.len() <= 4 {
        parts.iter_mut().zip(primitives.chunks_mut(1)).for_each(|(part, one)| *part = one);
        return parts;
    }
    parts[0] = primitives;
    for free in 1..4 {
        let largest = (0..free).max_by_key(|&at| parts[at].len()).unwrap_or(0);
        let whole = std::mem::take(&mut parts[largest]);
        let chosen = (whole.len() > SAH_SAMPLES && depth < MAX_SAH_DEPTH).then(|| split_by_sah(whole));
        let at = chosen.filter(|at| (1..whole.len()).contains(at)).unwrap_or_else(|| split_at_median(whole));
        (parts[largest], parts[free]) = whole.split_at_mut(at);
    }
    parts
}

fn split_at_median(primitives: &mut [Primitive]) -> usize {
    let axis = Aabb::of(primitives.iter().map(|primitive| primitive.bounds().centre())).size().max_position();
    let half = primitives.len() / 2;
    primitives.select_nth_unstable_by(half, |a, b| a.doubled_centroid(axis).total_cmp(&b.doubled_centroid(axis)));
    half
}

/// Where rays will meet the fewest primitives, judged by the surface area of a sample of their boxes.
fn split_by_sah(primitives: &mut [Primitive]) -> usize {
    const BINS: usize = 8;
    // A golden-ratio stride does not alias with the regular rows of a wall.
    let sampled = |nth: usize| (u64::from((nth as u32).wrapping_mul(0x9e37_79b9)) * primitives.len() as u64) >> 32;
    let samples: [Aabb; SAH_SAMPLES] = std::array::from_fn(|nth| primitives[sampled(nth) as usize].bounds());
    let centres = Aabb::of(samples.iter().map(Aabb::centre));
    let mut bins = [[(Aabb::EMPTY, 0.0); BINS]; 3];
    let merge = |a: (Aabb, f32), b: (Aabb, f32)| (a.0.union(b.0), a.1 + b.1);
    for bounds in samples {
        let positions = (bounds.centre() - centres.min) / centres.size() * BINS as f32;
        for (row, position) in bins.iter_mut().zip(positions.to_array()) {
            let bin = &mut row[(position as usize).min(BINS - 1)];
            *bin = merge(*bin, (bounds, 1.0));
        }
    }
    let mut best = (f32::INFINITY, 0, 0);
    for (axis, row) in bins.iter().enumerate() {
        let mut above = *row;
        (0..BINS - 1).rev().for_each(|at| above[at] = merge(above[at], above[at + 1]));
        let mut below = row[0];
        for at in 1..BINS {
            let cost = below.0.half_area() * below.1 + above[at].0.half_area() * above[at].1;
            if cost < best.0 {
                best = (cost, axis, at);
            }
            below = merge(below, row[at]);
        }
    }
    let (_, axis, bin) = best;
    let split = 2.0 * (centres.min[axis] + centres.size()[axis] * bin as f32 / BINS as f32);
    let mut low = 0;
    for at in 0..primitives.len() {
        let is_low = primitives[at].doubled_centroid(axis) < split;
        primitives.swap(low, at);
        low += usize::from(is_low);
    }
    low
}
