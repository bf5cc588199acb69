//! One terminal in the way of rays. A box stays a few numbers; anything else becomes facets when a ray first nears it.

use std::sync::OnceLock;

use glam::DVec3;
use psm_geometry::{Bounds, Frame, Measures};
use psm_model::{Kind, PlainBox};

use super::facets::Facets;
use super::index::{Member, Space};
use super::town::Town;
use crate::face::{CLEARANCE, Triangle, box_side};
use crate::tracer::{Bvh, Fan, Packet, ShearedRay};

/// Rays pass through what is at least so transparent.
const CLEAR: f32 = 0.5;
const SIDES: [DVec3; 6] = [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y, DVec3::Z, DVec3::NEG_Z];

pub(super) struct Obstacle {
    pub member: Member,
    pub stops_rays: bool,
    pub is_solid: bool,
    is_box: bool,
    facets: OnceLock<Box<Facets>>,
}

pub(super) struct Hit {
    pub distance: f64,
    pub leaves_solid: bool,
}

enum Surface<'t> {
    Box(Frame, DVec3),
    Facets(&'t Facets),
}

impl Obstacle {
    /// With its bounds.
    pub fn new(town: &Town, member: Member) -> (Obstacle, Bounds) {
        let terminal = town.terminal(member);
        let plain = terminal.as_box();
        let obstacle = Obstacle {
            member,
            stops_rays: terminal.appearance().transparency.is_none_or(|share| share < CLEAR),
            is_solid: plain.is_some() || terminal.kind() == Kind::Solid,
            is_box: plain.is_some(),
            facets: OnceLock::new(),
        };
        let of_box = |plain: PlainBox| Measures::of_box(&frame_of(plain), plain.size).bounds;
        (obstacle, plain.map_or_else(|| terminal.shape().world_bounds(), of_box))
    }

    #[inline]
    fn surface(&self, town: &Town, space: Space) -> Surface<'_> {
        if self.is_box
            && let Some(plain) = town.terminal(self.member).as_box()
        {
            return Surface::Box(frame_of(plain), plain.size);
        }
        let facets = || Facets::new(&town.terminal(self.member).shape(), town.segments, space).into();
        Surface::Facets(self.facets.get_or_init(facets))
    }

    /// Visits at least those of its triangles that lie within some bounds.
    pub fn triangles_in(&self, town: &Town, space: Space, bounds: Bounds, mut visit: impl FnMut(Triangle)) {
        self.triangles(town, space, &mut visit, |bvh, visit| {
            bvh.overlapping(&space.bounds(bounds), &mut |at| visit(at))
        });
    }

    fn triangles(
        &self,
        town: &Town,
        space: Space,
        visit: &mut dyn FnMut(Triangle),
        search: impl FnOnce(&Bvh, &mut dyn FnMut(usize)),
    ) {
        let mut halves = |[a, b, c, d]: [DVec3; 4]| {
            visit([a, b, c]);
            if d != c {
                visit([a, c, d]);
            }
        };
        match self.surface(town, space) {
            Surface::Box(frame, size) => SIDES.into_iter().for_each(|normal| halves(box_side(&frame, size, normal))),
            Surface::Facets(facets @ Facets { bvh: Some(bvh), .. }) => {
                search(bvh, &mut |at| halves(facets.corners(at)))
            }
            Surface::Facets(facets) => (0..facets.len()).for_each(|at| halves(facets.corners(at))),
        }
    }

    /// The first beyond the clearance. Its distance is worked out again from the triangle's plane, to be exact.
    pub fn first_hit(&self, town: &Town, space: Space, from: DVec3, direction: DVec3) -> Option<Hit> {
        let (sheared, mut first) = (ShearedRay::new(direction.as_vec3a()), None::<Hit>);
        let mut visit = |corners: Triangle| {
            let corners @ [a, b, c] = corners.map(|corner| corner - from);
            if sheared.intersect(corners.map(|corner| corner.as_vec3a()), 0).is_some() {
                let normal = (b - a).cross(c - a);
                let distance = normal.dot(a) / normal.dot(direction);
                if (CLEARANCE..first.as_ref().map_or(f64::INFINITY, |first| first.distance)).contains(&distance) {
                    first = Some(Hit { distance, leaves_solid: self.is_solid && normal.dot(direction) > 0.0 });
                }
            }
        };
        let ray = space.ray(from, direction);
        self.triangles(town, space, &mut visit, |bvh, visit| bvh.traverse(&ray, 0.0, f32::MAX, |at, _| visit(at)));
        first
    }

    /// Those of these rays of a packet, which starts at `from`, that meet it.
    #[inline]
    pub fn stopped_rays(&self, town: &Town, space: Space, from: DVec3, packet: &Packet, rays: u64) -> u64 {
        let facets = match self.surface(town, space) {
            Surface::Box(frame, size) => return stopped_by_box(&frame, size, from, packet.fan, rays),
            Surface::Facets(facets) => facets,
        };
        // A ray that meets a solid leaves it somewhere, and one from outside enters it too: one kind of facet will do.
        let is_outside = || (from.cmplt(facets.bounds.min) | from.cmpgt(facets.bounds.max)).any();
        let ignored_side = if !self.is_solid {
            0.0
        } else if is_outside() {
            1.0
        } else {
            -1.0
        };
        let mut stopped = |at: usize, rays: u64| {
            let side = facets.depth_behind(at, from);
            if side == 0.0 || side * ignored_side > 0.0 {
                return 0;
            }
            stopped_by_polygon(facets.corners(at).map(|corner| corner - from), side, packet.fan, rays)
        };
        let mut open = rays;
        match &facets.bvh {
            Some(bvh) => open = bvh.traverse_fan(packet, rays, &mut stopped),
            None => {
                _ = (0..facets.len()).any(|at| {
                    open &= !stopped(at, open);
                    open == 0
                })
            }
        }
        rays & !open
    }
}

fn frame_of(plain: PlainBox) -> Frame {
    Frame { origin: plain.centre, axes: *plain.axes }
}

fn stopped_by_box(frame: &Frame, size: DVec3, from: DVec3, fan: &Fan, rays: u64) -> u64 {
    let (local, relative) = (frame.to_local(from), Frame { origin: frame.origin - from, ..*frame });
    let mut seen = (0..3).filter(|&axis| 2.0 * local[axis].abs() > size[axis]).peekable();
    if seen.peek().is_none() {
        return rays;
    }
    seen.fold(0, |stopped, axis| {
        let side = box_side(&relative, size, DVec3::AXES[axis] * local[axis].signum());
        stopped | stopped_by_polygon(side, -1.0, fan, rays & !stopped)
    })
}

/// A ray from the origin meets a convex polygon if it lies within the planes through its edges. Two polygons get the
/// very same plane for the edge that they share, so no ray slips between them.
///
/// `side` is positive if the origin is behind it, and negative if it is in front.
#[inline(always)]
fn stopped_by_polygon([a, b, c, d]: [DVec3; 4], side: f64, fan: &Fan, rays: u64) -> u64 {
    let plane = |from: DVec3, to: DVec3| (from.cross(to) * side.signum()).as_vec3();
    fan.between([plane(a, b), plane(b, c), plane(c, d), plane(d, a)], rays)
}
