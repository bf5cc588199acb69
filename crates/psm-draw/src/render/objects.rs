//! The instances of a scene, moved into render space.

use glam::Vec3A;
use psm_model::Kind;
use rayon::prelude::*;

use super::camera::Camera;
use super::geometry::Geometry;
use super::opacity::Opacity;
use super::strokes;
use crate::scene::{Instance, Scene, Topology};

pub struct Object {
    pub instance: Instance,
    /// That of its first part.
    pub finish: u32,
    pub geometry: u32,
    /// How far rounding may have moved its surface, even next to the eye.
    pub epsilon: f32,
    pub kind: Kind,
    /// Whether the plane of the section passes through it.
    pub is_cut: bool,
    /// Whether its opacity varies, so that it is among both the opaque and the translucent.
    pub is_mixed: bool,
    /// Whether it only marks where a sheet is cut.
    pub is_cut_line: bool,
}

/// With the geometries that they refer to. `cut` is an axis and a position on it.
pub fn place(
    mut scene: Scene,
    camera: &Camera,
    opacities: &[Opacity],
    cut: Option<(usize, f32)>,
    cut_epsilon: f32,
) -> (Vec<Object>, Vec<Geometry>) {
    let (mut later_parts, cube) = (vec![Vec::new(); scene.meshes.len()], scene.meshes.len());
    let mut objects = Vec::with_capacity(scene.instance_count());
    for group in std::mem::take(&mut scene.groups) {
        let (parts, mut start) = (scene.parts(&group).len(), 0);
        let ends = scene.parts(&group).take(parts - 1).map(|(_, part)| {
            start += part.indices.len() as u32 / 3;
            start
        });
        later_parts[group.mesh] = ends.collect();
        let (mesh, kind) = (&scene.meshes[group.mesh], scene.palette.get(group.finish).kind);
        let varies = |opacity: &Opacity| opacity.varies() || (parts > 1 && opacity.alpha < 1.0);
        let is_mixed = opacities[group.finish..][..parts].iter().any(varies) && mesh.topology == Topology::Triangles;
        let object = |instance, geometry: usize| Object {
            instance,
            finish: group.finish as u32,
            geometry: geometry as u32,
            epsilon: 0.0,
            kind,
            is_cut: false,
            is_mixed,
            is_cut_line: false,
        };
        let placed = group.instances.iter().map(|instance| Instance {
            translation: ((Vec3A::from(instance.translation) - camera.centre) * camera.scale).into(),
            scale: instance.scale.map(|factor| factor * camera.scale),
            ..*instance
        });
        if mesh.topology != Topology::Triangles {
            let boxes = placed.flat_map(|instance| strokes::of_wires(camera, mesh, instance));
            objects.extend(boxes.map(|stroke| object(stroke, cube)));
            continue;
        }
        objects.extend(placed.clone().map(|instance| object(instance, group.mesh)));
        // A leaf that is cut out of a picture would get a line across its holes.
        if let Some(cut) = cut.filter(|_| kind == Kind::Sheet && !is_mixed) {
            let boxes = placed.flat_map(|instance| strokes::of_cut(camera, mesh, instance, cut, 4.0 * cut_epsilon));
            objects.extend(boxes.map(|stroke| Object { is_cut_line: true, ..object(stroke, cube) }));
        }
    }
    let geometries = scene.meshes.into_par_iter().zip(later_parts).map(|(mesh, later)| Geometry::new(mesh, later));
    (objects, geometries.chain([Geometry::Cube]).collect())
}
