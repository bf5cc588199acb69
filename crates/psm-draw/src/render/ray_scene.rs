//! The model in render space: a top-level BVH over instances, and the clipping plane of the section.

use glam::{DVec3, Quat, Vec3, Vec3A};
use psm_import::Result;
use psm_model::Kind;
use psm_scene::tracer::{Bvh, Intersection, Primitive, Ray};
use rayon::iter::Either;
use rayon::prelude::*;

use super::camera::Camera;
use super::geometry::{Geometry, Normals, TriangleMesh};
use super::opacity::Opacity;
use crate::scene::{Instance, Scene, SharedMesh, Topology};
use crate::spec::ExportSpec;
use crate::texture::OPAQUE;

/// Of a shape that is only an edge or a vertex, in pixels.
const LINE_WIDTH: f32 = 2.0;
const DOT_WIDTH: f32 = 5.0;
/// Glass and voids behind this many others are not seen.
const MOST_TRANSLUCENT_LAYERS: usize = 6;

pub struct Object {
    pub instance: Instance,
    /// That of its first part.
    finish: u32,
    geometry: u32,
    pub kind: Kind,
    /// Whether the plane of the section passes through it.
    is_cut: bool,
    /// Whether its opacity varies, so that it is among both the opaque and the translucent.
    is_mixed: bool,
}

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
    /// Distances that differ by less are the same.
    pub epsilon: f32,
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
    pub fn new(export: &ExportSpec, mut scene: Scene) -> Result<RayScene> {
        let camera = Camera::new(export, &scene);
        let origin = scene.origin + camera.centre.as_dvec3();
        let epsilon = camera.radius * 4e-6;
        let cut = export.cut.map(|cut| {
            let axis = cut.axis.index();
            (axis, ((cut.position - origin[axis]) * f64::from(camera.pixels_per_metre)) as f32 - 2.0 * epsilon)
        });

        let opacities = Opacity::all(&scene.palette)?;
        let mut later_parts = vec![Vec::new(); scene.meshes.len()];
        let mut objects = Vec::with_capacity(scene.instance_count());
        for group in std::mem::take(&mut scene.groups) {
            let (parts, mut start) = (scene.parts(&group).len(), 0);
            let ends = scene.parts(&group).take(parts - 1).map(|(_, part)| {
                start += part.indices.len() as u32 / 3;
                start
            });
            later_parts[group.mesh] = ends.collect();
            let varies = |opacity: &Opacity| opacity.varies() || (parts > 1 && opacity.alpha < 1.0);
            let is_mixed = opacities[group.finish..][..parts].iter().any(varies)
                && scene.meshes[group.mesh].topology == Topology::Triangles;
            let (mesh, finish) = (&scene.meshes[group.mesh], group.finish as u32);
            let kind = scene.palette.get(group.finish).kind;
            let object = |instance, geometry: usize| Object {
                instance,
                finish,
                geometry: geometry as u32,
                kind,
                is_cut: false,
                is_mixed,
            };
            let placed = group.instances.into_iter().map(|instance| Instance {
                translation: ((Vec3A::from(instance.translation) - camera.centre) * camera.pixels_per_metre).into(),
                scale: instance.scale.map(|factor| factor * camera.pixels_per_metre),
                ..instance
            });
            if mesh.topology == Topology::Triangles {
                objects.extend(placed.map(|instance| object(instance, group.mesh)));
            } else {
                let proxies = placed.flat_map(|instance| proxy_boxes(mesh, instance));
                objects.extend(proxies.map(|proxy| object(proxy, scene.meshes.len())));
            }
        }
        let geometries = scene.meshes.into_par_iter().zip(later_parts).map(|(mesh, later)| Geometry::new(mesh, later));
        let geometries: Vec<_> = geometries.chain([Geometry::Cube]).collect();

        let (mut opaque, mut translucent): (Vec<_>, Vec<_>) = (objects.par_iter_mut().enumerate())
            .filter_map(|(index, object)| {
                let mut bounds = geometries[object.geometry as usize].bounds(&object.instance);
                if let Some((axis, position)) = cut {
                    // A sheet that lies in the plane stays whole.
                    if bounds.min[axis] > position + 4.0 * epsilon {
                        return None;
                    }
                    object.is_cut = bounds.max[axis] > position && bounds.size()[axis] > 4.0 * epsilon;
                }
                (bounds.min, bounds.max) = (bounds.min - 2.0 * epsilon, bounds.max + 2.0 * epsilon);
                Some((
                    opacities[object.finish as usize].alpha == 1.0 && !object.is_mixed,
                    Primitive::new(bounds, index),
                ))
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
        Ok(RayScene { camera, objects, epsilon, origin, geometries, opacities, opaque, translucent, cut })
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
        self.origin + point.as_dvec3() / f64::from(self.camera.pixels_per_metre)
    }

    /// The nearest opaque surface. Of those that lie flush, a sheet shows, and then the one derived last.
    pub fn first_opaque(&self, ray: &Ray) -> Option<Hit> {
        let rank = |hit: &Hit| (self.objects[hit.object].kind, self.objects[hit.object].instance.terminal);
        let clip_range = self.clip_range(ray);
        let mut first: Option<Hit> = None;
        self.opaque.traverse(ray, self.search_start(clip_range), f32::MAX, |object, t_max| {
            if let Some(hit) = self.hit(object, ray, clip_range, *t_max, Pass::Opaque)
                && first.is_none_or(|first| {
                    hit.distance < first.distance - self.coplanar_tolerance() || rank(&hit) > rank(&first)
                })
            {
                *t_max = t_max.min(hit.distance + self.coplanar_tolerance());
                first = Some(hit);
            }
        });
        first
    }

    /// The glass and voids in front of an opaque surface, from near to far.
    pub fn translucent(&self, ray: &Ray, opaque: f32) -> Vec<Hit> {
        let Some(translucent) = &self.translucent else { return Vec::new() };
        let (clip_range, mut hits) = (self.clip_range(ray), Vec::<Hit>::new());
        let tolerance = self.coplanar_tolerance();
        translucent.traverse(ray, self.search_start(clip_range), opaque + tolerance, |object, t_max| {
            let shows = |hit: &Hit| self.objects[object].kind == Kind::Sheet || hit.distance < opaque - tolerance;
            let (first, end) =
                (self.hit(object, ray, clip_range, *t_max, Pass::Translucent), clip_range[1].min(*t_max));
            // What has holes shows its far side through them.
            let next = |hit: &Hit| {
                let own = Some(&self.objects[object]).filter(|own| own.is_mixed && !hit.is_section())?;
                let intersection = self.intersect(own, ray, [hit.distance + tolerance, end], 0.0, Pass::Translucent)?;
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

    pub fn is_occluded(&self, ray: &Ray, t_max: f32) -> bool {
        let mut is_occluded = false;
        self.occluders(&self.opaque, Pass::Opaque, ray, t_max, |_, _| {
            is_occluded = true;
            false
        });
        is_occluded
    }

    /// The share of light that comes along the whole ray.
    pub fn transmittance(&self, ray: &Ray) -> f32 {
        if self.is_occluded(ray, f32::MAX) {
            return 0.0;
        }
        let mut transmittance = 1.0;
        if let Some(translucent) = &self.translucent {
            self.occluders(translucent, Pass::Translucent, ray, f32::MAX, |object, intersection| {
                transmittance *= 1.0 - self.alpha(object, intersection.face, intersection.barycentrics);
                transmittance > 0.01
            });
        }
        transmittance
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
        t_min - 8.0 * self.coplanar_tolerance()
    }

    /// Surfaces closer than this along a ray are flush.
    fn coplanar_tolerance(&self) -> f32 {
        4.0 * self.epsilon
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
            let intersection = self.intersect(object, ray, range, self.epsilon / 4.0, pass)?;
            Some(intersection).filter(|intersection| !(may_be_inside && intersection.is_exit))
        };
        let distance = intersection.map_or(t_min, |intersection| intersection.distance);
        (distance <= t_max).then_some(Hit { object: index, distance, intersection })
    }
}

/// A thin box for each line of a mesh, or a small one for each point.
fn proxy_boxes(mesh: &SharedMesh, instance: Instance) -> impl Iterator<Item = Instance> {
    let transform = instance.transform();
    let (ends, width) = if mesh.topology == Topology::Lines { (2, LINE_WIDTH) } else { (1, DOT_WIDTH) };
    mesh.indices.chunks_exact(ends).map(move |indices| {
        let [from, to] = [0, ends - 1].map(|at| transform.transform_point3(mesh.positions[indices[at] as usize]));
        Instance {
            translation: from.midpoint(to).into(),
            rotation: Quat::from_rotation_arc(Vec3::X, (to - from).normalize_or(Vec3::X)).to_array(),
            scale: [from.distance(to) + width, width, width],
            ..instance
        }
    })
}
