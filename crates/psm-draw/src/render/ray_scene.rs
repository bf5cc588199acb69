//! The model in render space: a top-level BVH over instances, and the clipping plane of the section.

use glam::{DVec3, Quat, Vec3, Vec3A};
use psm_model::Kind;
use rayon::iter::Either;
use rayon::prelude::*;

use super::bvh::{Bvh, Primitive};
use super::camera::Camera;
use super::geometry::{Geometry, Intersection, Normals};
use super::ray::Ray;
use crate::scene::{Instance, Scene, SharedMesh, Topology};
use crate::spec::ExportSpec;

/// Of a shape that is only an edge or a vertex, in pixels.
const LINE_WIDTH: f32 = 2.0;
const DOT_WIDTH: f32 = 5.0;
/// Glass and voids behind this many others are not seen.
const MOST_TRANSLUCENT_LAYERS: usize = 6;

pub struct Object {
    pub instance: Instance,
    pub finish: u32,
    geometry: u32,
    pub kind: Kind,
    /// Whether the plane of the section passes through it.
    is_cut: bool,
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
    /// For each finish, the share of sunlight that passes.
    transmittances: Vec<f32>,
    opaque: Bvh,
    /// Glass and voids.
    translucent: Option<Bvh>,
    /// An axis, and the position beyond which all is taken away.
    cut: Option<(usize, f32)>,
}

impl RayScene {
    pub fn new(export: &ExportSpec, scene: Scene) -> RayScene {
        let camera = Camera::new(export, &scene);
        let origin = scene.origin + camera.centre.as_dvec3();
        let epsilon = camera.radius * 4e-6;
        let cut = export.cut.map(|cut| {
            let axis = cut.axis.index();
            (axis, ((cut.position - origin[axis]) * f64::from(camera.pixels_per_metre)) as f32 - 2.0 * epsilon)
        });

        let mut objects = Vec::with_capacity(scene.instance_count());
        for group in scene.groups {
            let (mesh, finish) = (&scene.meshes[group.mesh], group.finish as u32);
            let kind = scene.palette.get(group.finish).kind;
            let object =
                |instance, geometry: usize| Object { instance, finish, geometry: geometry as u32, kind, is_cut: false };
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
        let geometries: Vec<_> = scene.meshes.into_par_iter().map(Geometry::new).chain([Geometry::Cube]).collect();

        let finishes: Vec<_> = scene.palette.finishes().collect();
        let (opaque, translucent): (Vec<_>, Vec<_>) = (objects.par_iter_mut().enumerate())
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
                Some((finishes[object.finish as usize].look.alpha == 1.0, Primitive::new(bounds, index)))
            })
            .partition_map(
                |(is_opaque, primitive)| if is_opaque { Either::Left(primitive) } else { Either::Right(primitive) },
            );
        let transmittances =
            finishes.iter().map(|finish| if finish.kind == Kind::Void { 1.0 } else { 1.0 - finish.look.alpha });
        let (opaque, translucent) = (Bvh::new(opaque), (!translucent.is_empty()).then(|| Bvh::new(translucent)));
        RayScene {
            camera,
            objects,
            epsilon,
            origin,
            geometries,
            transmittances: transmittances.collect(),
            opaque,
            translucent,
            cut,
        }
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
            if let Some(hit) = self.hit(object, ray, clip_range, *t_max)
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
            if let Some(hit) = self.hit(object, ray, clip_range, *t_max).filter(shows) {
                hits.insert(hits.partition_point(|other| other.distance <= hit.distance), hit);
                hits.truncate(MOST_TRANSLUCENT_LAYERS);
                *t_max = hits.get(MOST_TRANSLUCENT_LAYERS - 1).map_or(*t_max, |last| last.distance);
            }
        });
        hits
    }

    pub fn is_occluded(&self, ray: &Ray, t_max: f32) -> bool {
        let mut is_occluded = false;
        self.occluders(&self.opaque, ray, t_max, |_| {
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
            self.occluders(translucent, ray, f32::MAX, |object| {
                transmittance *= self.transmittances[object.finish as usize];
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
    fn occluders(&self, bvh: &Bvh, ray: &Ray, t_max: f32, mut keep_going: impl FnMut(&Object) -> bool) {
        let [t_min, end] = self.clip_range(ray);
        let range = [t_min, end.min(t_max)];
        bvh.traverse(ray, range[0], range[1], |object, t_max| {
            let object = &self.objects[object];
            if self.transmittances[object.finish as usize] < 1.0
                && self.geometries[object.geometry as usize].intersect(&object.instance, ray, range, 0.0).is_some()
                && !keep_going(object)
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
    fn hit(&self, index: usize, ray: &Ray, clip_range: [f32; 2], t_max: f32) -> Option<Hit> {
        let object = &self.objects[index];
        let [t_min, end] = if object.is_cut { clip_range } else { [0.0, f32::MAX] };
        // A ray starts inside a solid if its first hit is a back face, however far that is.
        let may_be_inside = t_min > 0.0 && object.kind != Kind::Sheet;
        let range = [t_min, if may_be_inside { f32::MAX } else { end.min(t_max) }];
        let intersection =
            self.geometries[object.geometry as usize].intersect(&object.instance, ray, range, self.epsilon / 4.0)?;
        let intersection = Some(intersection).filter(|intersection| !(may_be_inside && intersection.is_exit));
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
