//! How far a model reaches, as a camera sees it.

use glam::{Mat3A, Vec3A};
use psm_geometry::Shape;
use psm_model::Kind;
use psm_scene::terrain::Footprint;
use psm_scene::tracer::Aabb;
use rayon::prelude::*;

use crate::scene::{Group, Scene};
use crate::spec::ExportSpec;

/// A group with more vertices than this is framed by its boxes.
const MOST_VERTICES: usize = 1 << 25;
/// The longest shadow that is framed, in heights of what casts it. The sun is then 5° high.
const LONGEST_SHADOW: f32 = 11.43;

/// Of what the cut leaves, in metres from the scene's origin.
#[derive(Clone, Copy)]
pub struct Extent {
    /// Along the camera's axes.
    pub model: Aabb,
    /// Likewise, without its context.
    pub scheme: Aabb,
    /// Likewise, of the shadow of that on level ground. Empty without a sun.
    pub shadow: Aabb,
    /// The height of its lowest point.
    pub bottom: f32,
}

impl Extent {
    pub const EMPTY: Extent =
        Extent { model: Aabb::EMPTY, scheme: Aabb::EMPTY, shadow: Aabb::EMPTY, bottom: f32::INFINITY };

    /// Missing if nothing is left.
    pub fn of(export: &ExportSpec, scene: &Scene, axes: Mat3A, sun: Option<Vec3A>) -> Option<Extent> {
        // The way to the sun for each metre of height.
        let slant = sun.map(|sun| (sun.with_y(0.0) / sun.y.max(1e-6)).clamp_length_max(LONGEST_SHADOW).with_y(1.0));
        let parts = scene.groups.par_iter().flat_map(|group| instance_extents(export, scene, group, axes, slant));
        let mut whole = Some(parts.reduce(|| Extent::EMPTY, Extent::union)).filter(|whole| whole.bottom.is_finite())?;
        let to_ground = axes.transpose() * slant.unwrap_or_default() * whole.bottom;
        (whole.shadow.min, whole.shadow.max) = (whole.shadow.min + to_ground, whole.shadow.max + to_ground);
        Some(whole)
    }

    fn union(self, other: Extent) -> Extent {
        Extent {
            model: self.model.union(other.model),
            scheme: self.scheme.union(other.scheme),
            shadow: self.shadow.union(other.shadow),
            bottom: self.bottom.min(other.bottom),
        }
    }
}

/// Whether its lowest part is a sloping sheet above height 0, as draped ground is.
pub fn stands_on_terrain(export: &ExportSpec, bottom: f64) -> bool {
    const NEAR: f64 = 1e-3;
    let is_terrain = |shape: Shape| {
        shape.world_bounds().min.y < bottom + NEAR
            && !shape.is_level_sheet()
            && Footprint::of_sheet(&shape, export.segments).is_some()
    };
    let terminals = export.terminals.par_iter().map(|&id| export.model.terminal(id));
    bottom > NEAR && terminals.filter(|one| one.kind() == Kind::Sheet).any(|sheet| is_terrain(sheet.shape()))
}

/// Their shadows fall on height 0, since the ground is not known yet.
fn instance_extents(
    export: &ExportSpec,
    scene: &Scene,
    group: &Group,
    axes: Mat3A,
    slant: Option<Vec3A>,
) -> impl ParallelIterator<Item = Extent> {
    let mesh = &scene.meshes[group.mesh];
    let mut points: Vec<Vec3A> = mesh.positions.iter().map(|&point| point.into()).collect();
    if mesh.is_cube || points.len() * group.instances.len() > MOST_VERTICES {
        let Aabb { min, max, .. } = Aabb::of(points);
        let corner = |bits: u32| Vec3A::select([1, 2, 4].map(|bit| bits & bit != 0).into(), min, max);
        points = (0..8).map(corner).collect();
    }
    let mut limit = Vec3A::INFINITY;
    if let Some(cut) = export.cut {
        limit[cut.axis.index()] = (cut.position - scene.origin[cut.axis.index()]) as f32;
    }
    let is_context = export.model.terminal(group.instances[0].terminal).is_context();
    let (to_view, slant) =
        (axes.transpose(), slant.filter(|_| !is_context && scene.palette.get(group.finish).kind != Kind::Void));
    group.instances.par_iter().with_min_len(1024).filter_map(move |instance| {
        let transform = instance.transform();
        let (mut extent, mut min_corner) = (Extent::EMPTY, Vec3A::INFINITY);
        for point in points.iter().map(|&point| transform.transform_point3a(point)) {
            let kept = point.min(limit);
            extent.model = extent.model.union(Aabb::of([to_view * kept]));
            if let Some(slant) = slant {
                extent.shadow = extent.shadow.union(Aabb::of([to_view * (kept - slant * kept.y)]));
            }
            min_corner = min_corner.min(point);
        }
        min_corner.cmple(limit).all().then_some(Extent {
            bottom: min_corner.y,
            scheme: if is_context { Aabb::EMPTY } else { extent.model },
            ..extent
        })
    })
}
