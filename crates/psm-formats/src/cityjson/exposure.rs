//! Telling the roofs, walls and ground of a building from the faces inside it.
//!
//! A face is outside if a ray from it gets away: straight out, or up towards the sky, as from a courtyard.

use glam::{DVec3, Mat3A, Vec3A};
use psm_draw::mesh::Surface;
use psm_geometry::memory::{self, Need};
use psm_geometry::{Bounds, Face, Form, Mesh, Shape};
use psm_scene::tracer::{Aabb, Bvh, Primitive, Ray, ShearedRay};

/// How far in front of a face its rays start, in metres.
const CLEARANCE: f32 = 0.002;
/// By this a box is larger, so that no ray slips through a joint.
const SWELLING: f32 = 0.0002;
/// The sine of 10°: what leans less is a wall.
const LEAN: f64 = 0.174;
/// What is no higher than this above the lowest point is on the ground, in metres.
const GROUND_LEVEL: f64 = 0.5;
/// A face of more square metres may be hidden in its middle and still show, as the roof of a podium does.
const LARGE_FACE: f64 = 4.0;
const MOST_TRIANGLES_TRIED: usize = 8;
const BYTES_PER_OBSTACLE: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Semantic {
    Roof,
    Wall,
    Ground,
    /// The underside of eaves, or of a passage.
    OuterCeiling,
}

impl Semantic {
    pub fn name(self) -> &'static str {
        ["RoofSurface", "WallSurface", "GroundSurface", "OuterCeilingSurface"][self as usize]
    }
}

enum Obstacle {
    Box { centre: Vec3A, to_local: Mat3A, half: Vec3A },
    Triangle([Vec3A; 3]),
}

#[derive(PartialEq)]
enum Way {
    Free,
    Blocked,
    /// The ray starts in a box.
    Buried,
}

pub(super) struct Exposure {
    bounds: Bounds,
    obstacles: Vec<Obstacle>,
    bvh: Bvh,
}

impl Exposure {
    pub fn of(shapes: impl Iterator<Item = Shape>, bounds: Bounds, segments: u32) -> Exposure {
        let near = |point: DVec3| (point - bounds.centre()).as_vec3a();
        let (mut obstacles, mut primitives) = (Vec::new(), Vec::new());
        let mut add = |obstacle, bounds: Aabb| {
            memory::claim(BYTES_PER_OBSTACLE, Need::Output);
            primitives.push(Primitive::new(bounds.grown(2.0 * SWELLING), obstacles.len()));
            obstacles.push(obstacle);
        };
        for shape in shapes {
            if let Form::Box { size, .. } = shape.form {
                let (to_local, own) = (Mat3A::from(shape.frame.axes.transpose().as_mat3()), shape.world_bounds());
                let half = (size / 2.0).as_vec3a() + SWELLING;
                add(
                    Obstacle::Box { centre: near(shape.frame.origin), to_local, half },
                    Aabb::of([own.min, own.max].map(near)),
                );
            } else {
                let surface = Surface::of(&shape, segments);
                for corners in surface.triangles().map(|triangle| surface.positions(triangle).map(near)) {
                    add(Obstacle::Triangle(corners), Aabb::of(corners));
                }
            }
        }
        Exposure { bounds, obstacles, bvh: Bvh::new(primitives) }
    }

    /// Missing for a face that is inside, and for paving.
    pub fn semantic(&self, mesh: &Mesh, face: &Face, is_of_box: bool) -> Option<Semantic> {
        let (normal, area) = mesh.area_vector(face).normalize_and_length();
        let top = face.outer.iter().map(|&at| mesh.point(at).y).fold(f64::MIN, f64::max);
        let semantic = match (normal.y, top <= self.bounds.min.y + GROUND_LEVEL) {
            (up, _) if up.abs() < LEAN => Semantic::Wall,
            (0.0.., true) if top < self.bounds.max.y || top == self.bounds.min.y => return None,
            (0.0.., _) => Semantic::Roof,
            (_, true) => Semantic::Ground,
            (_, false) => Semantic::OuterCeiling,
        };
        let shows = |corners: &[u32]| {
            let corners = corners.iter().map(|&at| mesh.point(at));
            let middle = corners.clone().sum::<DVec3>() / corners.len() as f64;
            let near_corners = corners.map(|corner| middle.lerp(corner, 0.9)).take_while(|_| area > LARGE_FACE);
            [middle].into_iter().chain(near_corners).any(|point| self.is_outside(point, normal.as_vec3a()))
        };
        let is_outside = match is_of_box {
            true => shows(&face.outer),
            false => {
                let triangles = mesh.triangulate(face);
                triangles.iter().step_by(triangles.len().div_ceil(MOST_TRIANGLES_TRIED).max(1)).any(|one| shows(one))
            }
        };
        is_outside.then_some(semantic)
    }

    fn is_outside(&self, point: DVec3, normal: Vec3A) -> bool {
        let from = (point - self.bounds.centre()).as_vec3a() + normal * CLEARANCE;
        let upward = [normal + Vec3A::Y, normal * 0.02 + Vec3A::Y].into_iter().filter(|_| normal.y.abs() < 0.9);
        let mut ways = [normal].into_iter().chain(upward).map(|direction| self.way(&Ray::new(from, direction)));
        ways.find(|way| *way != Way::Blocked) == Some(Way::Free)
    }

    fn way(&self, ray: &Ray) -> Way {
        let mut way = Way::Free;
        self.bvh.traverse(ray, 0.0, f32::MAX, |at, reach| {
            let hit = match &self.obstacles[at] {
                Obstacle::Box { centre, to_local, half } => {
                    let local = Ray::new(*to_local * (ray.origin - *centre), *to_local * ray.direction);
                    local.intersect_box(*half, 0.0).map(|hit| if hit.is_exit { Way::Buried } else { Way::Blocked })
                }
                Obstacle::Triangle(corners) => {
                    let hit = ShearedRay::new(ray.direction).intersect(corners.map(|corner| corner - ray.origin), 0);
                    hit.filter(|hit| hit.distance > 0.0).map(|_| Way::Blocked)
                }
            };
            if let Some(hit) = hit {
                (way, *reach) = (hit, f32::MIN);
            }
        });
        way
    }
}
