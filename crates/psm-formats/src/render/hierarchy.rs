//! A tree of boxes, four to a node, that finds what lies along a ray.

use glam::{Vec3A, Vec4};
use rayon::prelude::*;

/// Fewer entries than this are not worth another thread.
const PARALLEL: usize = 4096;
/// How many entries are looked at to choose a split.
const JURY: usize = 24;
/// Below this level every split is into halves, which bounds the depth.
const DEEPEST_CHOICE: u32 = 20;

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vec3A,
    pub direction: Vec3A,
}

impl Ray {
    pub fn at(&self, distance: f32) -> Vec3A {
        self.origin + self.direction * distance
    }

    /// Finite even along an axis, where zero times infinity would spoil a comparison.
    pub fn slowness(&self) -> Vec3A {
        self.direction.recip().clamp(Vec3A::splat(-1e30), Vec3A::splat(1e30))
    }
}

#[derive(Clone, Copy)]
pub struct Extent {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Extent {
    pub const EMPTY: Extent = Extent { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

    pub fn of(points: impl IntoIterator<Item = Vec3A>) -> Extent {
        points.into_iter().fold(Extent::EMPTY, |all, point| all.join(Extent { min: point, max: point }))
    }

    pub fn around(centre: Vec3A, half: Vec3A) -> Extent {
        Extent { min: centre - half, max: centre + half }
    }

    pub fn join(self, other: Extent) -> Extent {
        Extent { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn centre(&self) -> Vec3A {
        self.min.midpoint(self.max)
    }

    pub fn size(&self) -> Vec3A {
        (self.max - self.min).max(Vec3A::ZERO)
    }

    fn half_area(&self) -> f32 {
        let size = self.size();
        size.dot(Vec3A::new(size.y, size.z, size.x))
    }
}

#[derive(Clone, Copy)]
pub struct Entry {
    corners: [[f32; 3]; 2],
    number: u32,
}

impl Entry {
    pub fn new(extent: Extent, number: usize) -> Entry {
        Entry { corners: [extent.min.into(), extent.max.into()], number: number as u32 }
    }

    fn extent(&self) -> Extent {
        Extent { min: self.corners[0].into(), max: self.corners[1].into() }
    }

    fn place(&self, axis: usize) -> f32 {
        self.corners[0][axis] + self.corners[1][axis]
    }
}

#[derive(Default)]
enum Child {
    #[default]
    None,
    Leaf(u32),
    Branch(Box<Hierarchy>),
}

pub struct Hierarchy {
    /// For each axis, the low and the high sides of the four children.
    sides: [[Vec4; 2]; 3],
    children: [Child; 4],
}

/// A ray, laid out for testing four boxes at once.
struct Probe {
    origin: [Vec4; 3],
    slowness: [Vec4; 3],
    backward: [bool; 3],
    start: Vec4,
}

impl Hierarchy {
    pub fn new(mut entries: Vec<Entry>) -> Hierarchy {
        Hierarchy::build(&mut entries, 0).0
    }

    fn build(entries: &mut [Entry], depth: u32) -> (Hierarchy, Extent) {
        let child = |part: &mut [Entry]| match part {
            [] => (Child::None, Extent::EMPTY),
            [only] => (Child::Leaf(only.number), only.extent()),
            _ => {
                let (branch, extent) = Hierarchy::build(part, depth + 1);
                (Child::Branch(Box::new(branch)), extent)
            }
        };
        let mut built = std::array::from_fn::<_, 4, _>(|_| (Child::None, Extent::EMPTY));
        let is_large = entries.len() > PARALLEL;
        let parts = quarters(entries, depth);
        if is_large {
            built.par_iter_mut().zip(parts).for_each(|(slot, part)| *slot = child(part));
        } else {
            built = parts.map(child);
        }
        let extents = built.each_ref().map(|(_, extent)| *extent);
        let sides = [0, 1, 2].map(|axis| [extents.map(|one| one.min[axis]), extents.map(|one| one.max[axis])]);
        let node = Hierarchy { sides: sides.map(|pair| pair.map(Vec4::from)), children: built.map(|(child, _)| child) };
        (node, extents.into_iter().fold(Extent::EMPTY, Extent::join))
    }

    /// Visits what may lie between `start` and `reach`, roughly from near to far. `visit` may shorten the reach.
    #[inline]
    pub fn along(&self, ray: &Ray, start: f32, mut reach: f32, mut visit: impl FnMut(usize, &mut f32)) {
        let slowness = ray.slowness().to_array();
        let probe = Probe {
            origin: ray.origin.to_array().map(Vec4::splat),
            slowness: slowness.map(Vec4::splat),
            backward: slowness.map(|part| part < 0.0),
            start: Vec4::splat(start),
        };
        self.descend(&probe, &mut reach, &mut visit);
    }

    fn descend(&self, probe: &Probe, reach: &mut f32, visit: &mut impl FnMut(usize, &mut f32)) {
        let (mut enter, mut leave) = (probe.start, Vec4::splat(*reach));
        for axis in 0..3 {
            let distance =
                |high: bool| (self.sides[axis][usize::from(high)] - probe.origin[axis]) * probe.slowness[axis];
            enter = enter.max(distance(probe.backward[axis]));
            leave = leave.min(distance(!probe.backward[axis]));
        }
        let mut waiting = enter.cmple(leave).bitmask();
        let enter = enter.to_array();
        while waiting != 0 {
            let mut nearest = waiting.trailing_zeros() as usize & 3;
            let mut others = waiting & (waiting - 1);
            while others != 0 {
                let other = others.trailing_zeros() as usize & 3;
                nearest = if enter[other] < enter[nearest] { other } else { nearest };
                others &= others - 1;
            }
            if enter[nearest] > *reach {
                return;
            }
            waiting &= !(1 << nearest);
            match &self.children[nearest] {
                Child::None => {}
                Child::Leaf(number) => visit(*number as usize, reach),
                Child::Branch(branch) => branch.descend(probe, reach, visit),
            }
        }
    }
}

/// Splits the largest part until there are four.
fn quarters(entries: &mut [Entry], depth: u32) -> [&mut [Entry]; 4] {
    let mut parts: [&mut [Entry]; 4] = Default::default();
    if entries.len() <= 4 {
        parts.iter_mut().zip(entries.chunks_mut(1)).for_each(|(part, one)| *part = one);
        return parts;
    }
    parts[0] = entries;
    for free in 1..4 {
        let largest = (0..free).max_by_key(|&at| parts[at].len()).unwrap_or(0);
        let whole = std::mem::take(&mut parts[largest]);
        let chosen = (whole.len() > JURY && depth < DEEPEST_CHOICE).then(|| split_by_area(whole));
        let at = chosen.filter(|at| (1..whole.len()).contains(at)).unwrap_or_else(|| split_in_half(whole));
        (parts[largest], parts[free]) = whole.split_at_mut(at);
    }
    parts
}

fn split_in_half(entries: &mut [Entry]) -> usize {
    let axis = Extent::of(entries.iter().map(|entry| entry.extent().centre())).size().max_position();
    let half = entries.len() / 2;
    entries.select_nth_unstable_by(half, |a, b| a.place(axis).total_cmp(&b.place(axis)));
    half
}

/// Where rays will meet the fewest entries, judged by the surface area of a jury's boxes.
fn split_by_area(entries: &mut [Entry]) -> usize {
    const BINS: usize = 8;
    // Steps of the golden ratio never fall in with the rows of a wall.
    let juror = |seat: usize| (u64::from((seat as u32).wrapping_mul(0x9e37_79b9)) * entries.len() as u64) >> 32;
    let jury: [Extent; JURY] = std::array::from_fn(|seat| entries[juror(seat) as usize].extent());
    let centres = Extent::of(jury.iter().map(Extent::centre));
    let mut bins = [[(Extent::EMPTY, 0.0); BINS]; 3];
    let merge = |a: (Extent, f32), b: (Extent, f32)| (a.0.join(b.0), a.1 + b.1);
    for extent in jury {
        let places = (extent.centre() - centres.min) / centres.size() * BINS as f32;
        for (row, place) in bins.iter_mut().zip(places.to_array()) {
            let bin = &mut row[(place as usize).min(BINS - 1)];
            *bin = merge(*bin, (extent, 1.0));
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
    let border = 2.0 * (centres.min[axis] + centres.size()[axis] * bin as f32 / BINS as f32);
    let mut low = 0;
    for at in 0..entries.len() {
        let is_low = entries[at].place(axis) < border;
        entries.swap(low, at);
        low += usize::from(is_low);
    }
    low
}
