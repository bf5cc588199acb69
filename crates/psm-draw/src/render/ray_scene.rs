//! The model in render space: a top-level BVH over instances, and the clipping plane of the section.

use glam::{DVec3, Vec3A};
use psm_import::Result;
use psm_model::Kind;
use psm_scene::tracer::{Bvh, Intersection, Primitive, Ray};
use rayon::iter::Either;
use rayon::prelude::*;

use super::camera::Camera;
use super::geometry::{Geometry, Normals, TriangleMesh};
use super::objects::{self, Object};
use super::opacity::Opacity;
use crate::scene::Scene;
use crate::spec::ExportSpec;
use crate::texture::OPAQUE;

/// Glass and voids behind this many others are not seen.
const MOST_TRANSLUCENT_LAYERS: usize = 6;
/// How far rounding may move a surface. In a parallel view that is a share of the radius. In perspective it is a share
/// of the distance from the eye, and one of the object's own size.
const ERROR_OF_RADIUS: f32 = 4e-6;
const ERROR_OF_DISTANCE: f32 = 2e-6;
const ERROR_OF_SIZE: f32 = 2.5e-7;
/// Along a ray that grazes them, flush surfaces lie up to this many times farther apart.
const GRAZING: f32 = 500.0;

/// Which points of a mixed object a ray stops at.
#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Opaque,
    Translucent,
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub object: usize,
    pub distance: f32,
    /// `None` on the cap, where the clipping plane passes through a solid.
    intersection: Option<Intersection>,
}

impl Hit {
    pub fn is_section(&self) -> bool {
        self.intersection.is_none()
    }
}

pub struct RayScene {
    pub camera: Camera,
    pub objects: Vec<Object>,
    /// The greatest of any object.
    epsilon: f32,
    /// What is added to an epsilon for each unit of distance from the origin.
    epsilon_slope: f32,
    /// Where the origin of render space is in the world.
    origin: DVec3,
    geometries: Vec<Geometry>,
    /// For each finish.
    opacities: Vec<Opacity>,
    opaque: Bvh,
    /// Glass and voids.
    translucent: Option<Bvh>,
    /// An axis, and the position beyond which all is taken away.
    cut: Option<(usize, f32)>,
}

impl RayScene {
    pub fn new(export: &ExportSpec, scene: Scene, camera: Camera) -> Result<RayScene> {
        let origin = scene.origin + camera.centre.as_dvec3();
        let (epsilon_slope, of_size) =
            if camera.lens.is_some() { (ERROR_OF_DISTANCE, ERROR_OF_SIZE) } else { (0.0, 0.0) };
        let least_epsilon = camera.radius * ERROR_OF_RADIUS;
        let cut = export.cut.map(|cut| (cut.axis.index(), cut.position - origin[cut.axis.index()]));
        let cut = cut.map(|(axis, metres)| (axis, (metres * f64::from(camera.scale)).clamp(-1e30, 1e30) as f32));
        // The plane gives way a little, so that a cut on a joint goes through the part that is left.
        let cut_epsilon = least_epsilon
            + cut.map_or(0.0, |(_, position)| position.abs() * epsilon_slope + camera.model_radius * of_size);
        let cut = cut.map(|(axis, position)| (axis, position - 2.0 * cut_epsilon));

        let opacities = Opacity::all(&scene.palette)?;
        let (mut objects, geometries) = objects::place(scene, &camera, &opacities, cut, cut_epsilon);
        let (mut opaque, mut translucent): (Vec<_>, Vec<_>) = (objects.par_iter_mut().enumerate())
            .filter_map(|(index, object)| {
                let bounds = geometries[object.geometry as usize].bounds(&object.instance);
                object.epsilon = least_epsilon + of_size * bounds.size().max_element();
                if let Some((axis, position)) = cut.filter(|_| !object.is_cut_line) {
                    // A sheet that lies in the plane stays whole.
                    if bounds.min[axis] > position + 4.0 * cut_epsilon {
                        return None;
                    }
                    object.is_cut = bounds.max[axis] > position && bounds.size()[axis] > 4.0 * cut_epsilon;
                }
                let margin = 2.0 * (object.epsilon + epsilon_slope * bounds.centre().abs().max_element());
                let is_opaque =
                    object.is_cut_line || opacities[object.finish as usize].alpha == 1.0 && !object.is_mixed;
                Some((is_opaque, Primitive::new(bounds.grown(margin), index)))
            })
            .partition_map(
                |(is_opaque, primitive)| if is_opaque { Either::Left(primitive) } else { Either::Right(primitive) },
            );
        opaque.extend(translucent.iter().filter(|primitive| objects[primitive.index()].is_mixed).cloned());
        // What is cut out of opaque parts has nothing translucent.
        translucent.retain(|primitive| {
            let Object { finish, geometry, is_mixed, .. } = objects[primitive.index()];
            let parts = geometries[geometry as usize].part(usize::MAX) + 1;
            !is_mixed || opacities[finish as usize..][..parts].iter().any(Opacity::fades)
        });
        let (opaque, translucent) = (Bvh::new(opaque), (!translucent.is_empty()).then(|| Bvh::new(translucent)));
        let epsilon = objects.iter().fold(least_epsilon, |most, object| object.epsilon.max(most));
        Ok(RayScene {
            camera,
            objects,
            epsilon,
            epsilon_slope,
            origin,
            geometries,
            opacities,
            opaque,
            translucent,
            cut,
        })
    }

    /// That of one triangle.
    pub fn finish(&self, object: &Object, triangle: usize) -> usize {
        object.finish as usize + self.geometries[object.geometry as usize].part(triangle)
    }

    /// Its mesh, if that has texture coordinates.
    pub fn unwrapped(&self, object: &Object) -> Option<&TriangleMesh> {
        self.geometries[object.geometry as usize].unwrapped()
    }

    /// How opaque it is at a point of a triangle.
    pub fn alpha_at(&self, object: &Object, triangle: usize, point: Vec3A) -> f32 {
        let place = |mesh: &TriangleMesh| mesh.coordinates_at(&object.instance, triangle, point.as_dvec3());
        self.opacities[self.finish(object, triangle)].at(|| self.unwrapped(object).map(place).unwrap_or_default())
    }

    fn alpha(&self, object: &Object, triangle: usize, barycentrics: Vec3A) -> f32 {
        let place = |mesh: &TriangleMesh| mesh.coordinates(triangle, barycentrics.as_dvec3());
        self.opacities[self.finish(object, triangle)].at(|| self.unwrapped(object).map(place).unwrap_or_default())
    }

    #[inline]
    fn intersect(&self, object: &Object, ray: &Ray, range: [f32; 2], epsilon: f32, pass: Pass) -> Option<Intersection> {
        let stops = |triangle, barycentrics| {
            let alpha = self.alpha(object, triangle, barycentrics);
            alpha > 1.0 - OPAQUE && (alpha >= OPAQUE) == (pass == Pass::Opaque)
        };
        let geometry = &self.geometries[object.geometry as usize];
        geometry.intersect(&object.instance, ray, range, epsilon, if object.is_mixed { Some(&stops) } else { None })
    }

    pub fn to_world(&self, point: Vec3A) -> DVec3 {
        self.origin + point.as_dvec3() / f64::from(self.camera.scale)
    }

    /// How far rounding may have moved a point of an object, or of the ground, at this distance from the eye.
    #[inline]
    pub fn epsilon(&self, object: Option<&Object>, distance: f32) -> f32 {
        object.map_or(self.camera.radius * ERROR_OF_RADIUS, |object| object.epsilon) + self.epsilon_slope * distance
    }

    /// The nearest opaque surface. Of those that lie flush, a sheet shows, then a solid, and then the one derived last.
    pub fn first_opaque(&self, ray: &Ray) -> Option<Hit> {
        let rank = |hit: &Hit| {
            let Object { kind, instance, .. } = &self.objects[hit.object];
            (*kind != Kind::Void, *kind, instance.terminal)
        };
        let clip_range = self.clip_range(ray);
        let mut first: Option<Hit> = None;
        self.opaque.traverse(ray, self.search_start(clip_range), f32::MAX, |object, t_max| {
            if let Some(hit) = self.hit(object, ray, clip_range, *t_max, Pass::Opaque)
                && first.is_none_or(|first| match self.are_flush(ray, &hit, &first) {
                    true => rank(&hit) > rank(&first),
                    false => hit.distance < first.distance,
                })
            {
                *t_max = t_max.min(hit.distance + self.flush_range(hit.distance));
                first = Some(hit);
            }
        });
        first
    }

    /// The glass and voids in front of an opaque surface, from near to far.
    pub fn translucent(&self, ray: &Ray, opaque: Option<&Hit>) -> Vec<Hit> {
        let Some(translucent) = &self.translucent else { return Vec::new() };
        let (clip_range, mut hits) = (self.clip_range(ray), Vec::<Hit>::new());
        let farthest = opaque.map_or(f32::MAX, |opaque| opaque.distance + self.flush_range(opaque.distance));
        translucent.traverse(ray, self.search_start(clip_range), farthest, |object, t_max| {
            let shows = |hit: &Hit| {
                opaque.is_none_or(|opaque| match self.are_flush(ray, hit, opaque) {
                    true => self.objects[object].kind == Kind::Sheet,
                    false => hit.distance < opaque.distance,
                })
            };
            let (first, end) =
                (self.hit(object, ray, clip_range, *t_max, Pass::Translucent), clip_range[1].min(*t_max));
            // What has holes shows its far side through them.
            let next = |hit: &Hit| {
                let own = Some(&self.objects[object]).filter(|own| own.is_mixed && !hit.is_section())?;
                let start = hit.distance + 4.0 * self.epsilon(Some(own), hit.distance);
                let intersection = self.intersect(own, ray, [start, end], 0.0, Pass::Translucent)?;
                Some(Hit { object, distance: intersection.distance, intersection: Some(intersection) })
            };
            for hit in std::iter::successors(first, next).take(MOST_TRANSLUCENT_LAYERS).filter(shows) {
                hits.insert(hits.partition_point(|other| other.distance <= hit.distance), hit);
                hits.truncate(MOST_TRANSLUCENT_LAYERS);
                *t_max = hits.get(MOST_TRANSLUCENT_LAYERS - 1).map_or(*t_max, |last| last.distance);
            }
        });
        hits
    }

    /// The distance to something opaque on the way, which is mostly the nearest.
    pub fn obstacle(&self, ray: &Ray, t_max: f32) -> Option<f32> {
        let mut distance = None;
        self.occluders(&self.opaque, Pass::Opaque, ray, t_max, |_, intersection| {
            distance = Some(intersection.distance);
            false
        });
        distance
    }

    /// The share of light that comes along the whole ray, and the distance to what takes the rest.
    pub fn transmittance(&self, ray: &Ray) -> (f32, f32) {
        if let Some(distance) = self.obstacle(ray, f32::MAX) {
            return (0.0, distance);
        }
        let (mut transmittance, mut distance) = (1.0, 0.0);
        if let Some(translucent) = &self.translucent {
            self.occluders(translucent, Pass::Translucent, ray, f32::MAX, |object, intersection| {
                transmittance *= 1.0 - self.alpha(object, intersection.face, intersection.barycentrics);
                distance = intersection.distance.max(distance);
                transmittance > 0.01
            });
        }
        (transmittance, distance)
    }

    /// The solid that holds the eye of a perspective, unless the cut has opened it.
    pub fn solid_round_origin(&self) -> Option<&Object> {
        // Several rays must agree, since a loaded model need not be closed.
        let directions = [[0.3, 0.9, 0.2], [-0.8, -0.3, 0.5], [0.7, -0.4, 0.6], [-0.1, -0.2, -0.9]];
        let rays = directions.map(|direction| Ray::new(Vec3A::ZERO, direction.into()));
        let mut found = None;
        for bvh in std::iter::once(&self.opaque).chain(&self.translucent) {
            bvh.traverse(&rays[0], 0.0, 0.0, |object, _| {
                let object = &self.objects[object];
                let geometry = &self.geometries[object.geometry as usize];
                let leaves = |ray| {
                    geometry.intersect(&object.instance, ray, [0.0, f32::MAX], 0.0, None).is_some_and(|hit| hit.is_exit)
                };
                if object.kind == Kind::Solid && rays.iter().all(leaves) {
                    found = Some(object);
                }
            });
        }
        found.filter(|_| self.cut.is_none_or(|(_, position)| position > 0.0))
    }

    pub fn normals(&self, hit: &Hit) -> Normals {
        let Object { instance, geometry, .. } = &self.objects[hit.object];
        let geometry = &self.geometries[*geometry as usize];
        match &hit.intersection {
            Some(intersection) => geometry.normals(instance, intersection),
            None => Normals::flat(Vec3A::AXES[self.cut.map_or(1, |(axis, _)| axis)], geometry.face_width(instance)),
        }
    }

    /// Calls `keep_going` for each object in the way, until it returns false.
    fn occluders(
        &self,
        bvh: &Bvh,
        pass: Pass,
        ray: &Ray,
        t_max: f32,
        mut keep_going: impl FnMut(&Object, &Intersection) -> bool,
    ) {
        let [t_min, end] = self.clip_range(ray);
        let range = [t_min, end.min(t_max)];
        bvh.traverse(ray, range[0], range[1], |object, t_max| {
            let object = &self.objects[object];
            if object.kind != Kind::Void
                && !object.is_cut_line
                && let Some(intersection) = self.intersect(object, ray, range, 0.0, pass)
                && !keep_going(object, &intersection)
            {
                *t_max = f32::MIN;
            }
        });
    }

    /// The `t_min` and `t_max` of the part of a ray that is not clipped.
    fn clip_range(&self, ray: &Ray) -> [f32; 2] {
        let Some((axis, position)) = self.cut else { return [0.0, f32::MAX] };
        let (inv_direction, gap) = (ray.inv_direction()[axis], position - ray.origin[axis]);
        let plane = (gap * inv_direction).clamp(-1e30, 1e30);
        if inv_direction < 0.0 { [plane.max(0.0), f32::MAX] } else { [0.0, plane] }
    }

    fn search_start(&self, [t_min, _]: [f32; 2]) -> f32 {
        t_min - 32.0 * (self.epsilon + self.epsilon_slope * t_min)
    }

    /// How far behind a hit another may lie and still be flush with it.
    #[inline]
    fn flush_range(&self, distance: f32) -> f32 {
        4.0 * (self.epsilon + GRAZING * self.epsilon_slope * distance)
    }

    /// Whether two hits are on one plane. The side of a box is not flush with the front of its neighbour, however near.
    #[inline]
    fn are_flush(&self, ray: &Ray, one: &Hit, other: &Hit) -> bool {
        let gap = (one.distance - other.distance).abs();
        gap <= self.flush_range(one.distance) && {
            let [normal, other_normal] = [one, other].map(|hit| self.normals(hit).geometric);
            let [own, others] = [one, other].map(|hit| self.epsilon(Some(&self.objects[hit.object]), hit.distance));
            normal.dot(other_normal) > 0.99 && gap * normal.dot(ray.direction).abs() <= 4.0 * own.max(others)
        }
    }

    #[inline]
    fn hit(&self, index: usize, ray: &Ray, clip_range: [f32; 2], t_max: f32, pass: Pass) -> Option<Hit> {
        let object = &self.objects[index];
        let [t_min, end] = if object.is_cut { clip_range } else { [0.0, f32::MAX] };
        // A ray starts inside a solid if its first hit is a back face, however far that is.
        let may_be_inside = t_min > 0.0 && object.kind != Kind::Sheet;
        let range = [t_min, if may_be_inside { f32::MAX } else { end.min(t_max) }];
        let intersection = if may_be_inside && object.is_mixed {
            // A hole in the surface is none in the cap, which is as opaque as the first part.
            let geometry = &self.geometries[object.geometry as usize];
            if !geometry.intersect(&object.instance, ray, range, 0.0, None)?.is_exit {
                Some(self.intersect(object, ray, range, 0.0, pass)?)
            } else if (self.opacities[object.finish as usize].alpha == 1.0) == (pass == Pass::Opaque) {
                None
            } else {
                return None;
            }
        } else {
            let growth = match self.camera.lens {
                Some(_) => self.epsilon_slope * Vec3A::from(object.instance.translation).abs().max_element(),
                None => self.epsilon,
            };
            let intersection = self.intersect(object, ray, range, growth / 4.0, pass)?;
            // From within a room, its void is not seen.
            if intersection.is_exit && object.kind == Kind::Void && !may_be_inside {
                return None;
            }
            Some(intersection).filter(|intersection| !(may_be_inside && intersection.is_exit))
        };
        let distance = intersection.map_or(t_min, |intersection| intersection.distance);
        (distance <= t_max).then_some(Hit { object: index, distance, intersection })
    }
}
