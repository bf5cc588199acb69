//! Up to 64 directions that are traced together, from one point after another.
//!
//! The sun is in the same direction from everywhere, so its directions are sorted once. Each is a point on a face of a
//! cube round the origin, and a box seen from there is a rectangle on that face. Four look-ups then give all the rays
//! that can meet the box, as the bits of one word.

use glam::{DVec3, Vec3, Vec3A, Vec4};

/// Places along one side of the cube's face. The first and the last hold no ray.
const BINS: usize = 128;
/// In bins, for rounding.
const SLACK: f32 = 0.05;
/// So that rounding stays within the slack.
const LEAST_SPREAD: f32 = 0.01;
/// A steep ray is still sorted with the level ones, since fewer fans make fewer searches.
const STEEPEST_WITH_LEVEL: f32 = 2.0;

/// Directions that all lead through one face of the cube, in groups of four.
pub(crate) struct Fan {
    /// That which the face is square to, then the two along it.
    axes: [usize; 3],
    is_negative: bool,
    sides: [Side; 2],
    groups: [[Vec4; 3]; Fan::WIDTH / 4],
    weights: [Vec4; Fan::WIDTH / 4],
    count: usize,
}

/// The rays of a fan by their slope along one side of its face.
struct Side {
    /// From a slope to a bin.
    scale: f32,
    offset: f32,
    /// For each bin, the rays in those before it.
    before: [u64; BINS],
}

impl Fan {
    const WIDTH: usize = 64;

    /// Sorts unit directions, each with a weight, into fans that are as narrow as can be.
    pub fn sorted(rays: impl IntoIterator<Item = (Vec3, f32)>) -> Vec<Fan> {
        let mut by_face: [Vec<_>; 6] = Default::default();
        for (direction, weight) in rays {
            let axis = (direction.abs() / Vec3::new(1.0, STEEPEST_WITH_LEVEL, 1.0)).max_position();
            by_face[2 * axis + usize::from(direction[axis] < 0.0)].push((direction, weight));
        }
        let mut fans = Vec::new();
        for (face, rays) in by_face.iter_mut().enumerate() {
            let axes = [0, 1, 2].map(|later| (face / 2 + later) % 3);
            sort_by_halving(rays, axes);
            fans.extend(rays.chunks(Fan::WIDTH).map(|rays| Fan::new(rays, axes, face % 2 == 1)));
        }
        fans
    }

    fn new(rays: &[(Vec3, f32)], axes: [usize; 3], is_negative: bool) -> Fan {
        let ray = |at: usize| rays.get(at).copied().unwrap_or_default();
        let lanes = |group: usize, read: &dyn Fn((Vec3, f32)) -> f32| {
            Vec4::from_array(std::array::from_fn(|lane| read(ray(4 * group + lane))))
        };
        Fan {
            axes,
            is_negative,
            sides: [1, 2].map(|side| Side::new(rays.iter().map(|&(direction, _)| slope(direction, axes, side)))),
            groups: std::array::from_fn(|group| [0, 1, 2].map(|axis| lanes(group, &|(direction, _)| direction[axis]))),
            weights: std::array::from_fn(|group| lanes(group, &|(_, weight)| weight)),
            count: rays.len(),
        }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn direction(&self, ray: usize) -> DVec3 {
        Vec3::from_array(self.groups[ray / 4].map(|axis| axis[ray % 4])).as_dvec3()
    }

    /// The rays that lead away from a surface with this normal.
    #[inline]
    pub fn facing(&self, normal: Vec3) -> u64 {
        let normal = splat(normal);
        self.those_of(u64::MAX >> (Fan::WIDTH - self.count), |group| dot(group, &normal).cmpgt(Vec4::ZERO).bitmask())
    }

    /// The sum of the weights of these rays; with a normal, each times its cosine to that.
    #[inline]
    pub fn weigh(&self, rays: u64, normal: Option<Vec3>) -> f32 {
        let (normal, mut sum) = (normal.map(splat), Vec4::ZERO);
        for_each_group(rays, |at| {
            let lanes = Vec4::from_array(std::array::from_fn(|lane| (rays >> (4 * at + lane) & 1) as u8 as f32));
            sum += lanes * self.weights[at] * normal.map_or(Vec4::ONE, |normal| dot(&self.groups[at], &normal));
        });
        // Each system adds up the lanes of a vector in its own order.
        (sum.x + sum.y) + (sum.z + sum.w)
    }

    /// Those of the rays that lie on the positive side of all these planes through their origin.
    #[inline]
    pub fn between(&self, [a, b, c, d]: [Vec3; 4], rays: u64) -> u64 {
        let (a, b, c, d) = (splat(a), splat(b), splat(c), splat(d));
        self.those_of(rays, |group| {
            dot(group, &a).min(dot(group, &b)).min(dot(group, &c).min(dot(group, &d))).cmpge(Vec4::ZERO).bitmask()
        })
    }

    #[inline(always)]
    fn those_of(&self, rays: u64, test: impl Fn(&[Vec4; 3]) -> u32) -> u64 {
        let mut passed = 0;
        for_each_group(rays, |at| passed |= u64::from(test(&self.groups[at])) << (4 * at));
        passed & rays
    }
}

/// From the group of the first of the rays to that of the last.
#[inline(always)]
fn for_each_group(rays: u64, visit: impl FnMut(usize)) {
    (rays.trailing_zeros() as usize / 4..Fan::WIDTH / 4 - rays.leading_zeros() as usize / 4).for_each(visit);
}

#[inline(always)]
fn splat(vector: Vec3) -> [Vec4; 3] {
    [Vec4::splat(vector.x), Vec4::splat(vector.y), Vec4::splat(vector.z)]
}

#[inline(always)]
fn dot(a: &[Vec4; 3], b: &[Vec4; 3]) -> Vec4 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn slope(direction: Vec3, axes: [usize; 3], side: usize) -> f32 {
    direction[axes[side]] / direction[axes[0]].abs()
}

fn range(slopes: impl Iterator<Item = f32>) -> (f32, f32) {
    slopes.fold((f32::MAX, f32::MIN), |(least, most), slope| (least.min(slope), most.max(slope)))
}

/// Brings neighbours together, so that each run of 64, and each of 4 within it, is compact.
fn sort_by_halving(rays: &mut [(Vec3, f32)], axes: [usize; 3]) {
    if rays.len() <= 4 {
        return;
    }
    let [across, up] = [1, 2].map(|side| range(rays.iter().map(|&(direction, _)| slope(direction, axes, side))));
    let side = if across.1 - across.0 >= up.1 - up.0 { 1 } else { 2 };
    rays.sort_by(|a, b| slope(a.0, axes, side).total_cmp(&slope(b.0, axes, side)));
    let run = if rays.len() > Fan::WIDTH { Fan::WIDTH } else { 4 };
    let (low, high) = rays.split_at_mut(rays.len().div_ceil(run) / 2 * run);
    sort_by_halving(low, axes);
    sort_by_halving(high, axes);
}

impl Side {
    fn new(slopes: impl Iterator<Item = f32> + Clone) -> Side {
        let (least, most) = range(slopes.clone());
        let scale = (BINS - 4) as f32 / (most - least).max(LEAST_SPREAD);
        let (offset, mut before) = (1.5 - least * scale, [0; BINS]);
        slopes.enumerate().for_each(|(ray, slope)| before[(slope * scale + offset) as usize + 1] |= 1 << ray);
        (1..BINS).for_each(|bin| before[bin] |= before[bin - 1]);
        Side { scale, offset, before }
    }

    /// For each of four slopes, the rays before the bin that is nearest to it after a shift.
    #[inline(always)]
    fn look_up(&self, slopes: Vec4, shift: f32) -> [u64; 4] {
        /// Adding it leaves the nearest whole number in the lowest bits.
        const ROUNDER: f32 = (1 << 23) as f32;
        let bins = (slopes * self.scale + (self.offset + shift)).clamp(Vec4::ZERO, Vec4::splat((BINS - 1) as f32));
        (bins + ROUNDER).to_array().map(|bin| self.before[bin.to_bits() as usize % BINS])
    }
}

/// A fan with its origin, laid out for testing four boxes at once.
pub(crate) struct Packet<'f> {
    pub fan: &'f Fan,
    /// Along the fan's axes.
    origin: [Vec4; 3],
}

impl<'f> Packet<'f> {
    #[inline]
    pub fn new(fan: &'f Fan, origin: Vec3A) -> Self {
        Packet { fan, origin: fan.axes.map(|axis| Vec4::splat(origin[axis])) }
    }

    /// For each of four boxes, the rays that may meet it, and how far off it begins.
    #[inline(always)]
    pub(super) fn candidates(&self, slabs: &[[Vec4; 2]; 3]) -> ([u64; 4], Vec4) {
        const NEAREST: Vec4 = Vec4::splat(1e-12);
        let offsets = |at: usize| slabs[self.fan.axes[at]].map(|plane| plane - self.origin[at]);
        let [low, high] = offsets(0);
        let (near, far) = if self.fan.is_negative { (-high, -low) } else { (low, high) };
        let (inv_near, inv_far) = (near.max(NEAREST).recip(), far.max(NEAREST).recip());
        let ahead = far.cmpgt(Vec4::ZERO).bitmask();
        let mut rays: [u64; 4] = std::array::from_fn(|child| 0_u64.wrapping_sub(u64::from(ahead >> child & 1)));
        for (side, [low, high]) in self.fan.sides.iter().zip([offsets(1), offsets(2)]) {
            let too_low = side.look_up((low * inv_near).min(low * inv_far), -0.5 - SLACK);
            let not_too_high = side.look_up((high * inv_near).max(high * inv_far), 0.5 + SLACK);
            (0..4).for_each(|child| rays[child] &= not_too_high[child] & !too_low[child]);
        }
        (rays, near)
    }
}
