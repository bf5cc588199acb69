//! The model as rays see it.

use glam::{DVec3, Quat, Vec3, Vec3A};
use psm_model::Kind;
use rayon::iter::Either;
use rayon::prelude::*;

use super::body::{Body, Crossing, Lie};
use super::camera::Camera;
use super::hierarchy::{Entry, Hierarchy, Ray};
use crate::Export;
use crate::scene::{Instance, Scene, SharedMesh, Topology};

/// Of a shape that is only an edge or a vertex, in pixels.
const LINE_WIDTH: f32 = 2.0;
const DOT_WIDTH: f32 = 5.0;
/// Glass and voids behind this many others are not seen.
const MOST_VEILS: usize = 6;

pub struct Item {
    pub instance: Instance,
    pub finish: u32,
    body: u32,
    pub kind: Kind,
    /// Whether the plane of the section passes through it.
    is_cut: bool,
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub item: usize,
    pub distance: f32,
    /// `None` on the face that the section has opened.
    crossing: Option<Crossing>,
}

impl Hit {
    pub fn is_section(&self) -> bool {
        self.crossing.is_none()
    }
}

pub struct Stage {
    pub camera: Camera,
    pub items: Vec<Item>,
    /// Distances that differ by less are the same.
    pub slack: f32,
    /// Where the stage's origin is in the world.
    origin: DVec3,
    bodies: Vec<Body>,
    /// For each finish, the share of sunlight that passes.
    clarity: Vec<f32>,
    opaque: Hierarchy,
    /// Glass and voids.
    clear: Option<Hierarchy>,
    /// An axis, and the position beyond which all is taken away.
    cut: Option<(usize, f32)>,
}

impl Stage {
    pub fn new(export: &Export, scene: Scene) -> Stage {
        let camera = Camera::new(export, &scene);
        let origin = scene.origin + camera.middle.as_dvec3();
        let slack = camera.radius * 4e-6;
        let cut = export.cut.map(|cut| {
            let axis = cut.axis.index();
            (axis, ((cut.position - origin[axis]) * f64::from(camera.pixels_per_metre)) as f32 - 2.0 * slack)
        });

        let mut items = Vec::with_capacity(scene.instance_count());
        for group in scene.groups {
            let (mesh, finish) = (&scene.meshes[group.mesh], group.finish as u32);
            let kind = scene.palette.get(group.finish).kind;
            let item = |instance, body: usize| Item { instance, finish, body: body as u32, kind, is_cut: false };
            let staged = group.instances.into_iter().map(|instance| Instance {
                translation: ((Vec3A::from(instance.translation) - camera.middle) * camera.pixels_per_metre).into(),
                scale: instance.scale.map(|factor| factor * camera.pixels_per_metre),
                ..instance
            });
            if mesh.topology == Topology::Triangles {
                items.extend(staged.map(|instance| item(instance, group.mesh)));
            } else {
                items.extend(staged.flat_map(|instance| rods(mesh, instance)).map(|rod| item(rod, scene.meshes.len())));
            }
        }
        let bodies: Vec<_> = scene.meshes.into_par_iter().map(Body::new).chain([Body::Cube]).collect();

        let finishes: Vec<_> = scene.palette.finishes().collect();
        let (opaque, clear): (Vec<_>, Vec<_>) = (items.par_iter_mut().enumerate())
            .filter_map(|(number, item)| {
                let mut extent = bodies[item.body as usize].extent(&item.instance);
                if let Some((axis, position)) = cut {
                    // A sheet that lies in the plane stays whole.
                    if extent.min[axis] > position + 4.0 * slack {
                        return None;
                    }
                    item.is_cut = extent.max[axis] > position && extent.size()[axis] > 4.0 * slack;
                }
                (extent.min, extent.max) = (extent.min - 2.0 * slack, extent.max + 2.0 * slack);
                Some((finishes[item.finish as usize].look.alpha == 1.0, Entry::new(extent, number)))
            })
            .partition_map(|(is_opaque, entry)| if is_opaque { Either::Left(entry) } else { Either::Right(entry) });
        let clarity =
            finishes.iter().map(|finish| if finish.kind == Kind::Void { 1.0 } else { 1.0 - finish.look.alpha });
        let (opaque, clear) = (Hierarchy::new(opaque), (!clear.is_empty()).then(|| Hierarchy::new(clear)));
        Stage { camera, items, slack, origin, bodies, clarity: clarity.collect(), opaque, clear, cut }
    }

    pub fn to_world(&self, point: Vec3A) -> DVec3 {
        self.origin + point.as_dvec3() / f64::from(self.camera.pixels_per_metre)
    }

    /// The nearest opaque surface. Of those that lie flush, a sheet shows, and then the one derived last.
    pub fn first_opaque(&self, ray: &Ray) -> Option<Hit> {
        let rank = |hit: &Hit| (self.items[hit.item].kind, self.items[hit.item].instance.terminal);
        let kept = self.kept(ray);
        let mut first: Option<Hit> = None;
        self.opaque.along(ray, self.search_start(kept), f32::MAX, |item, reach| {
            if let Some(hit) = self.hit(item, ray, kept, *reach)
                && first.is_none_or(|first| hit.distance < first.distance - self.tie() || rank(&hit) > rank(&first))
            {
                *reach = reach.min(hit.distance + self.tie());
                first = Some(hit);
            }
        });
        first
    }

    /// The glass and voids in front of an opaque surface, from near to far.
    pub fn veils(&self, ray: &Ray, opaque: f32) -> Vec<Hit> {
        let Some(clear) = &self.clear else { return Vec::new() };
        let (kept, mut hits) = (self.kept(ray), Vec::<Hit>::new());
        clear.along(ray, self.search_start(kept), opaque + self.tie(), |item, reach| {
            let shows = |hit: &Hit| self.items[item].kind == Kind::Sheet || hit.distance < opaque - self.tie();
            if let Some(hit) = self.hit(item, ray, kept, *reach).filter(shows) {
                hits.insert(hits.partition_point(|other| other.distance <= hit.distance), hit);
                hits.truncate(MOST_VEILS);
                *reach = hits.get(MOST_VEILS - 1).map_or(*reach, |last| last.distance);
            }
        });
        hits
    }

    pub fn is_blocked(&self, ray: &Ray, reach: f32) -> bool {
        let mut is_blocked = false;
        self.obstacles(&self.opaque, ray, reach, |_| {
            is_blocked = true;
            false
        });
        is_blocked
    }

    /// The share of light that comes along the whole ray.
    pub fn passing(&self, ray: &Ray) -> f32 {
        if self.is_blocked(ray, f32::MAX) {
            return 0.0;
        }
        let mut share = 1.0;
        if let Some(clear) = &self.clear {
            self.obstacles(clear, ray, f32::MAX, |item| {
                share *= self.clarity[item.finish as usize];
                share > 0.01
            });
        }
        share
    }

    pub fn lie(&self, hit: &Hit) -> Lie {
        let Item { instance, body, .. } = &self.items[hit.item];
        let body = &self.bodies[*body as usize];
        match &hit.crossing {
            Some(crossing) => body.lie(instance, crossing),
            None => Lie::flat(Vec3A::AXES[self.cut.map_or(1, |(axis, _)| axis)], body.breadth(instance)),
        }
    }

    /// Calls `goes_on` for each item in the way, until it says no.
    fn obstacles(&self, among: &Hierarchy, ray: &Ray, reach: f32, mut goes_on: impl FnMut(&Item) -> bool) {
        let [start, end] = self.kept(ray);
        let range = [start, end.min(reach)];
        among.along(ray, range[0], range[1], |item, reach| {
            let item = &self.items[item];
            if self.clarity[item.finish as usize] < 1.0
                && self.bodies[item.body as usize].cross(&item.instance, ray, range, 0.0).is_some()
                && !goes_on(item)
            {
                *reach = f32::MIN;
            }
        });
    }

    /// The stretch of a ray that the section leaves.
    fn kept(&self, ray: &Ray) -> [f32; 2] {
        let Some((axis, position)) = self.cut else { return [0.0, f32::MAX] };
        let (slowness, gap) = (ray.slowness()[axis], position - ray.origin[axis]);
        let plane = (gap * slowness).clamp(-1e30, 1e30);
        if slowness < 0.0 { [plane.max(0.0), f32::MAX] } else { [0.0, plane] }
    }

    fn search_start(&self, [start, _]: [f32; 2]) -> f32 {
        start - 8.0 * self.tie()
    }

    /// Surfaces closer than this along a ray are flush.
    fn tie(&self) -> f32 {
        4.0 * self.slack
    }

    #[inline]
    fn hit(&self, number: usize, ray: &Ray, kept: [f32; 2], reach: f32) -> Option<Hit> {
        let item = &self.items[number];
        let [start, end] = if item.is_cut { kept } else { [0.0, f32::MAX] };
        // A ray that starts inside a solid learns so from its way out, however far that is.
        let may_be_inside = start > 0.0 && item.kind != Kind::Sheet;
        let range = [start, if may_be_inside { f32::MAX } else { end.min(reach) }];
        let crossing = self.bodies[item.body as usize].cross(&item.instance, ray, range, self.slack / 4.0)?;
        let crossing = Some(crossing).filter(|crossing| !(may_be_inside && crossing.is_exit));
        let distance = crossing.map_or(start, |crossing| crossing.distance);
        (distance <= reach).then_some(Hit { item: number, distance, crossing })
    }
}

/// A thin box for each line of a mesh, or a small one for each point.
fn rods(mesh: &SharedMesh, instance: Instance) -> impl Iterator<Item = Instance> {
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
