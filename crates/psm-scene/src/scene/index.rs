//! A BVH over terminals.
//!
//! Boxes are in single precision, about the middle of the scene, and a little too large. What is in them is tested from
//! coordinates in double precision, so a far-off corner of a town is as exact as its middle.

use glam::{DVec3, Vec3A};
use psm_geometry::Bounds;
use psm_geometry::memory::{self, Need};
use psm_model::TerminalId;

use super::Layer;
use super::obstacle::Obstacle;
use super::town::Town;
use crate::face::CLEARANCE;
use crate::tracer::{Aabb, Bvh, Fan, Packet, Primitive, Ray};

/// With its bounds, and its share of the BVH.
const BYTES_PER_OBSTACLE: usize = 200;
/// Metres; products of lengths must still fit single precision.
const FARTHEST: f64 = 1e15;

/// A terminal of a town.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Member {
    pub model: u32,
    pub terminal: TerminalId,
}

/// From the world to the coordinates of a BVH.
#[derive(Clone, Copy)]
pub(super) struct Space {
    origin: DVec3,
    /// More than any rounding.
    margin: f32,
}

impl Space {
    fn about(bounds: Bounds) -> Space {
        let bounds = if bounds.is_empty() { Bounds::around(DVec3::ZERO, DVec3::ZERO) } else { bounds };
        Space { origin: bounds.centre(), margin: 1e-6 + 2e-7 * bounds.size().max_element().min(FARTHEST) as f32 }
    }

    #[inline]
    pub fn point(&self, point: DVec3) -> Vec3A {
        (point - self.origin).max(DVec3::splat(-FARTHEST)).min(DVec3::splat(FARTHEST)).as_vec3a()
    }

    pub fn bounds(&self, bounds: Bounds) -> Aabb {
        Aabb::of([bounds.min, bounds.max].map(|corner| self.point(corner))).grown(self.margin)
    }

    pub fn ray(&self, origin: DVec3, direction: DVec3) -> Ray {
        Ray::new(self.point(origin), direction.as_vec3a())
    }
}

pub(super) struct Index {
    pub space: Space,
    obstacles: Vec<Obstacle>,
    bvh: Bvh,
}

impl Index {
    pub fn new(town: &Town, members: &[Member], build: fn(Vec<Primitive>) -> Bvh) -> Index {
        drop(memory::reserve(members.len(), BYTES_PER_OBSTACLE, Need::Shapes));
        let (obstacles, bounds): (Vec<_>, Vec<_>) = members.iter().map(|&member| Obstacle::new(town, member)).unzip();
        let space = Space::about(bounds.iter().copied().fold(Bounds::EMPTY, Bounds::join));
        let primitives = bounds.into_iter().enumerate().map(|(at, bounds)| Primitive::new(space.bounds(bounds), at));
        Index { space, obstacles, bvh: build(primitives.collect()) }
    }

    /// Those whose boxes meet this one, and perhaps a few more.
    pub fn overlapping(&self, bounds: Bounds) -> impl Iterator<Item = &Obstacle> {
        let mut found = Vec::new();
        self.bvh.overlapping(&self.space.bounds(bounds), &mut |at| found.push(at));
        found.sort_unstable();
        found.into_iter().map(|at| &self.obstacles[at])
    }

    pub fn first_hit(&self, layer: &Layer, from: DVec3, direction: DVec3) -> Option<f64> {
        let mut first = f64::INFINITY;
        self.along(layer, from, direction, f32::MAX, |obstacle, t_max| {
            if let Some(hit) = obstacle.first_hit(&layer.town, self.space, from, direction) {
                first = first.min(hit.distance);
                *t_max = (first as f32).next_up();
            }
        });
        first.is_finite().then_some(first)
    }

    /// Whether a ray meets a surface within `length`, or starts inside a solid.
    pub fn blocks(&self, layer: &Layer, from: DVec3, direction: DVec3, length: f64) -> bool {
        let mut is_blocked = false;
        self.along(layer, from, direction, (length + CLEARANCE) as f32, |obstacle, t_max| {
            let hit = obstacle.first_hit(&layer.town, self.space, from, direction);
            if hit.is_some_and(|hit| hit.distance <= length || hit.leaves_solid) {
                (is_blocked, *t_max) = (true, f32::MIN);
            }
        });
        is_blocked
    }

    fn along(
        &self,
        layer: &Layer,
        from: DVec3,
        direction: DVec3,
        t_max: f32,
        mut visit: impl FnMut(&Obstacle, &mut f32),
    ) {
        self.bvh.traverse(&self.space.ray(from, direction), 0.0, t_max, |at, t_max| {
            let obstacle = &self.obstacles[at];
            if obstacle.stops_rays && layer.shows(&obstacle.member) {
                visit(obstacle, t_max);
            }
        });
    }

    /// Those of these rays of a fan that meet nothing.
    #[inline]
    pub fn open_rays(&self, layer: &Layer, from: DVec3, fan: &Fan, rays: u64) -> u64 {
        let packet = Packet::new(fan, self.space.point(from));
        self.bvh.traverse_fan(&packet, rays, &mut |at, rays| {
            let obstacle = &self.obstacles[at];
            let is_there = obstacle.stops_rays && layer.shows(&obstacle.member);
            if is_there { obstacle.stopped_rays(&layer.town, self.space, from, &packet, rays) } else { 0 }
        })
    }
}
