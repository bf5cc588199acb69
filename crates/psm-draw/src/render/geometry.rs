//! Intersecting a ray with one instance of a mesh.

use glam::{DVec2, DVec3, Mat3A, Quat, Vec3A};
use psm_scene::tracer::{Aabb, Bvh, Intersection, Primitive, Ray, ShearedRay};

use crate::scene::{Instance, SharedMesh};

/// A mesh that rays can be traced against.
pub enum Geometry {
    Cube,
    TriangleMesh(Box<TriangleMesh>),
}

pub struct TriangleMesh {
    mesh: SharedMesh,
    bounds: Aabb,
    bvh: Bvh,
    /// The triangles at which the parts of a skin start, from the second on.
    later_parts: Vec<u32>,
}

/// Whether a ray stops at a triangle, given the barycentric coordinates there.
pub type Filter<'a> = Option<&'a dyn Fn(usize, Vec3A) -> bool>;

/// How a surface is oriented at a point.
#[derive(Clone, Copy)]
pub struct Normals {
    /// Of the smooth surface that the facet stands for.
    pub shading: Vec3A,
    pub geometric: Vec3A,
    /// Roughly the narrower side of the face.
    pub face_width: f32,
    pub is_curved: bool,
    /// Whether the surface is seen from behind.
    pub is_back: bool,
    /// Of a mesh.
    pub triangle: u32,
}

impl Normals {
    pub fn flat(normal: Vec3A, face_width: f32) -> Normals {
        Normals { shading: normal, geometric: normal, face_width, is_curved: false, is_back: false, triangle: 0 }
    }
}

impl Geometry {
    pub fn new(mesh: SharedMesh, later_parts: Vec<u32>) -> Geometry {
        if mesh.is_cube && mesh.coordinates.is_empty() {
            return Geometry::Cube;
        }
        let bounds = Aabb::of(mesh.positions.iter().map(|&point| point.into()));
        let epsilon = bounds.size().max_element() * 1e-4;
        let primitive = |(index, corners): (usize, &[u32])| {
            let tight = Aabb::of(corners.iter().map(|&at| mesh.positions[at as usize].into()));
            Primitive::new(tight.grown(epsilon), index)
        };
        let bvh = Bvh::new(mesh.indices.chunks_exact(3).enumerate().map(primitive).collect());
        Geometry::TriangleMesh(Box::new(TriangleMesh { mesh, bounds, bvh, later_parts }))
    }

    /// Which part of a skin a triangle is in; 0 for all else.
    pub fn part(&self, triangle: usize) -> usize {
        match self {
            Geometry::Cube => 0,
            Geometry::TriangleMesh(mesh) => mesh.later_parts.partition_point(|&start| start as usize <= triangle),
        }
    }

    /// Its mesh, if that has texture coordinates.
    pub fn unwrapped(&self) -> Option<&TriangleMesh> {
        match self {
            Geometry::TriangleMesh(triangles) if !triangles.mesh.coordinates.is_empty() => Some(triangles),
            _ => None,
        }
    }

    fn local_bounds(&self) -> Aabb {
        match self {
            Geometry::Cube => Aabb::around(Vec3A::ZERO, Vec3A::splat(0.5)),
            Geometry::TriangleMesh(mesh) => mesh.bounds,
        }
    }

    pub fn bounds(&self, instance: &Instance) -> Aabb {
        let (own, transform) = (self.local_bounds(), instance.transform());
        Aabb::around(transform.transform_point3a(own.centre()), transform.matrix3.abs() * own.size() / 2.0)
    }

    /// The first intersection from `t_min` on. A cube is grown by `epsilon`, so that no ray slips between two bricks.
    #[inline]
    pub fn intersect(
        &self,
        instance: &Instance,
        ray: &Ray,
        [t_min, t_max]: [f32; 2],
        epsilon: f32,
        filter: Filter,
    ) -> Option<Intersection> {
        let to_local = Mat3A::from_quat(Quat::from_array(instance.rotation).conjugate());
        let offset = ray.origin - Vec3A::from(instance.translation);
        let ray = Ray::new(to_local * offset, to_local * ray.direction);
        let scale = Vec3A::from(instance.scale);
        match self {
            Geometry::Cube => {
                let half = scale / 2.0 + epsilon;
                let mut hit = ray.intersect_box(half, t_min).filter(|hit| hit.distance <= t_max)?;
                if hit.is_exit {
                    hit.face = (ray.at(hit.distance).abs() - half).max_position();
                }
                Some(hit)
            }
            Geometry::TriangleMesh(mesh) => {
                mesh.intersect(&Ray::new(ray.origin / scale, ray.direction / scale), t_min, t_max, filter)
            }
        }
    }

    /// Facing the ray.
    pub fn normals(&self, instance: &Instance, intersection: &Intersection) -> Normals {
        let (rotation, scale) = (Quat::from_array(instance.rotation), Vec3A::from(instance.scale));
        let Geometry::TriangleMesh(triangles) = self else {
            let axis = intersection.face;
            let normal = Vec3A::AXES[axis] * -intersection.barycentrics[axis].signum();
            return Normals::flat(rotation * normal, scale[(axis + 1) % 3].min(scale[(axis + 2) % 3]));
        };
        let corners = triangles.corners(intersection.face);
        let [a, b, c] = corners.map(|at| Vec3A::from(triangles.mesh.positions[at]) * scale);
        let normals = corners.map(|at| Vec3A::from(triangles.mesh.normals[at]));
        let shading = Mat3A::from_cols(normals[0], normals[1], normals[2]) * intersection.barycentrics;
        let shading = (shading * (scale.max_element() / scale)).normalize_or(Vec3A::Y);
        let geometric = (b - a).cross(c - a).normalize_or(shading);
        let side = if intersection.is_exit { -1.0 } else { 1.0 };
        let (size, axis) = (triangles.bounds.size() * scale, geometric.abs().max_position());
        Normals {
            shading: rotation * shading * side,
            geometric: rotation * geometric * side,
            face_width: size[(axis + 1) % 3].min(size[(axis + 2) % 3]),
            is_curved: normals[0].distance_squared(normals[1]) + normals[0].distance_squared(normals[2]) > 1e-10,
            is_back: intersection.is_exit,
            triangle: intersection.face as u32,
        }
    }

    /// The middle one of its three sizes.
    pub fn face_width(&self, instance: &Instance) -> f32 {
        let size = self.local_bounds().size() * Vec3A::from(instance.scale);
        size.element_sum() - size.min_element() - size.max_element()
    }
}

impl TriangleMesh {
    fn corners(&self, triangle: usize) -> [usize; 3] {
        [0, 1, 2].map(|at| self.mesh.indices[3 * triangle + at] as usize)
    }

    /// To the right and upward.
    pub fn coordinates(&self, triangle: usize, barycentrics: DVec3) -> DVec2 {
        let [a, b, c] = self.corners(triangle).map(|at| self.mesh.coordinates[at].as_dvec2());
        let place = a * barycentrics.x + b * barycentrics.y + c * barycentrics.z;
        place.with_y(1.0 - place.y)
    }

    /// The same for a point of render space in the plane of the triangle, which may lie beyond its sides.
    pub fn coordinates_at(&self, instance: &Instance, triangle: usize, point: DVec3) -> DVec2 {
        let transform = instance.transform().as_daffine3();
        let [a, b, c] =
            self.corners(triangle).map(|at| transform.transform_point3(self.mesh.positions[at].as_dvec3()) - point);
        let normal = (b - a).cross(c - a);
        let areas = DVec3::new(b.cross(c).dot(normal), c.cross(a).dot(normal), a.cross(b).dot(normal));
        let barycentrics = areas / areas.element_sum();
        self.coordinates(triangle, if barycentrics.is_finite() { barycentrics } else { DVec3::X })
    }

    fn intersect(&self, ray: &Ray, t_min: f32, t_max: f32, filter: Filter) -> Option<Intersection> {
        let (sheared, mut first) = (ShearedRay::new(ray.direction), None);
        self.bvh.traverse(ray, t_min, t_max, |face, t_max| {
            let corners = self.corners(face).map(|at| Vec3A::from(self.mesh.positions[at]) - ray.origin);
            if let Some(hit) = sheared.intersect(corners, face)
                && (t_min..=*t_max).contains(&hit.distance)
                && filter.is_none_or(|stops| stops(face, hit.barycentrics))
            {
                (*t_max, first) = (hit.distance, Some(hit));
            }
        });
        first
    }
}
