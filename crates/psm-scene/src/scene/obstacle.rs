//! One terminal in the way of rays. A box stays a few numbers; anything else becomes facets when a ray first nears it.

use std::sync::OnceLock;

use glam::DVec3;
use psm_geometry::memory::{self, Need};
use psm_geometry::{Bounds, Frame, Measures, Shape};
use psm_model::{Kind, PlainBox};

use super::index::{Member, Space};
use super::town::Town;
use crate::face::{CLEARANCE, Triangle, box_side, triangulate};
use crate::tracer::{Bvh, Fan, Packet, Primitive, ShearedRay};

/// Rays pass through what is at least so transparent.
const CLEAR: f32 = 0.5;
/// Fewer triangles are quicker to try than to search.
const MOST_WITHOUT_BVH: usize = 48;
const BYTES_PER_TRIANGLE: usize = 100;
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

struct Facets {
    points: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
    bounds: Bounds,
    bvh: Option<Bvh>,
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
        match self.surface(town, space) {
            Surface::Box(frame, size) => {
                for [a, b, c, d] in SIDES.map(|normal| box_side(&frame, size, normal)) {
                    [[a, b, c], [a, c, d]].into_iter().for_each(&mut *visit);
                }
            }
            Surface::Facets(facets @ Facets { bvh: Some(bvh), .. }) => search(bvh, &mut |at| visit(facets.corners(at))),
            Surface::Facets(facets) => (0..facets.triangles.len()).for_each(|at| visit(facets.corners(at))),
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
            stopped_by_polygon(facets.corners(at).map(|corner| corner - from), ignored_side, packet.fan, rays)
        };
        let mut open = rays;
        match &facets.bvh {
            Some(bvh) => open = bvh.traverse_fan(packet, rays, &mut stopped),
            None => {
                _ = (0..facets.triangles.len()).any(|at| {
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
        stopped | stopped_by_polygon(side, 0.0, fan, rays & !stopped)
    })
}

/// A ray from the origin meets a convex polygon if it lies within the planes through its edges. Two polygons get the
/// very same plane for the edge that they share, so no ray slips between them.
///
/// One that faces away from the origin is ignored if `ignored_side` is positive, and one that faces it if it is negative.
#[inline(always)]
fn stopped_by_polygon<const N: usize>(corners: [DVec3; N], ignored_side: f64, fan: &Fan, rays: u64) -> u64 {
    let side = corners[0].cross(corners[1]).dot(corners[2]);
    if side == 0.0 || side * ignored_side > 0.0 {
        return 0;
    }
    let plane = |edge: usize| (corners[edge].cross(corners[(edge + 1) % N]) * side.signum()).as_vec3();
    fan.between::<N>(std::array::from_fn(plane), rays)
}

impl Facets {
    fn new(shape: &Shape, segments: u32, space: Space) -> Facets {
        let (points, triangles) = triangulate(shape, segments);
        drop(memory::reserve(triangles.len(), BYTES_PER_TRIANGLE, Need::Facets));
        let mut facets = Facets { bounds: Bounds::of_points(points.iter().copied()), points, triangles, bvh: None };
        if facets.triangles.len() > MOST_WITHOUT_BVH {
            let primitive = |at| Primitive::new(space.bounds(Bounds::of_points(facets.corners(at))), at);
            facets.bvh = Some(Bvh::on_this_thread((0..facets.triangles.len()).map(primitive).collect()));
        }
        facets
    }

    #[inline(always)]
    fn corners(&self, triangle: usize) -> Triangle {
        self.triangles[triangle].map(|at| self.points[at as usize])
    }
}
