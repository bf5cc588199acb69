//! What the page draws.
//!
//! A vertex is a position, a normal and marks; an instance is a translation, a rotation, a scale and marks. Marks are a
//! girth, a colour and a terminal, and the page combines those of a vertex with those of its instance.

use std::collections::BTreeMap;

use glam::{DVec3, Mat3, Quat, Vec3, dvec3};
use psm_geometry::memory::{self, Need};
use psm_model::{Drawing, DrawingKind, Kind};
use serde_json::json;

use super::{Parcel, bits};
use crate::palette::Finish;
use crate::scene::{Instance, Scene, SharedMesh, Topology};
use crate::{Error, Export, Result, picture};

/// A mesh that is used fewer times is merged with others, since each batch costs the page a call.
const FEWEST_INSTANCES: usize = 24;
const VERTEX: usize = 9;
const INSTANCE: usize = 13;
const NO_MARKS: [u32; 3] = [1f32.to_bits(), u32::MAX, 0];
const NO_TERMINAL: u32 = u32::MAX;

/// What the shapes of one batch have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct BatchKey {
    layer: &'static str,
    mode: &'static str,
    /// Whether they have an inside, which a section shows.
    is_closed: bool,
    /// The mesh of which they are instances. Without one, they are merged.
    shared: Option<usize>,
}

#[derive(Default)]
struct Batch {
    vertices: Vec<u32>,
    indices: Vec<u32>,
    instances: Vec<u32>,
}

/// Voids are always in it; the page decides whether to show them.
pub fn scene_with(export: &Export, drawings: &[Drawing]) -> Result<Vec<u8>> {
    Error::unless_out_of_memory(|| unguarded_scene(export, drawings))
}

fn unguarded_scene(export: &Export, drawings: &[Drawing]) -> Result<Vec<u8>> {
    let scene = Scene::about_first_shape(&Export { voids: true, ..*export })?;
    let colours = scene.palette.finishes().map(colour).collect::<Result<Vec<_>>>()?;
    let mut uses = vec![0; scene.meshes.len()];
    scene.groups.iter().for_each(|group| uses[group.mesh] += group.instances.len());

    let mut numbers = vec![NO_TERMINAL; export.terminals.iter().max().map_or(0, |last| last.index() + 1)];
    export.terminals.iter().zip(0..).for_each(|(id, number)| numbers[id.index()] = number);

    let mut batches = BTreeMap::<BatchKey, Batch>::new();
    let (mut low, mut high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    for group in &scene.groups {
        let (mesh, finish) = (&scene.meshes[group.mesh], scene.palette.get(group.finish));
        let shared = (uses[group.mesh] >= FEWEST_INSTANCES).then_some(group.mesh);
        let (layer, mode, is_closed) = (layer(finish, mesh.topology), mode(mesh.topology), finish.kind != Kind::Sheet);
        let batch = batches.entry(BatchKey { layer, mode, is_closed, shared }).or_default();
        if shared.is_some() && batch.vertices.is_empty() {
            batch.add_mesh(mesh, None, NO_MARKS);
        }
        if shared.is_some() {
            memory::grow(&mut batch.instances, INSTANCE * group.instances.len(), Need::Output);
        }
        let (min, max) = mesh
            .positions
            .iter()
            .fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(min, max), &at| (min.min(at), max.max(at)));
        for instance in &group.instances {
            let placing = instance.transform();
            let (centre, reach) =
                (placing.transform_point3(min.midpoint(max)), Mat3::from(placing.matrix3).abs() * (max - min) / 2.0);
            (low, high) = (low.min(centre - reach), high.max(centre + reach));
            let size = (max - min) * Vec3::from(instance.scale);
            let girth = size.element_sum() - size.min_element() - size.max_element();
            let marks = [girth.to_bits(), colours[group.finish], numbers[instance.terminal.index()]];
            match shared {
                Some(_) => batch.add_instance(instance.translation, instance.rotation, instance.scale, marks),
                None => batch.add_mesh(mesh, Some(instance), marks),
            }
        }
    }
    let ground = if low.is_finite() { f64::from(low.y) + scene.origin.y } else { 0.0 };
    for drawing in drawings {
        let key = BatchKey { layer: "drawing", mode: mode(Topology::Lines), is_closed: false, shared: None };
        let batch = batches.entry(key).or_default();
        let colour = u32::from_le_bytes(if drawing.kind == DrawingKind::Field {
            [40, 110, 190, 255]
        } else {
            [210, 60, 50, 255]
        });
        for point in drawing.lines.iter().flat_map(|line| line.windows(2)).flatten() {
            let position = (dvec3(point.x, ground, -point.y) - scene.origin).as_vec3();
            (low, high) = (low.min(position), high.max(position));
            batch.indices.push((batch.vertices.len() / VERTEX) as u32);
            batch.vertices.extend(bits(position).into_iter().chain([0; 3]).chain([0, colour, NO_TERMINAL]));
        }
    }

    let mut parcel = Parcel::default();
    let described = batches.into_iter().map(|(BatchKey { layer, mode, is_closed, shared }, mut batch)| {
        if shared.is_none() {
            batch.add_instance([0.0; 3], Quat::IDENTITY.into(), [1.0; 3], NO_MARKS);
        }
        let [vertices, indices, instances] =
            [batch.vertices, batch.indices, batch.instances].map(|numbers| parcel.section(numbers));
        json!({
            "layer": layer,
            "mode": mode,
            "isClosed": is_closed,
            "isMerged": shared.is_none(),
            "isCube": shared.is_some_and(|mesh| scene.meshes[mesh].is_cube),
            "vertices": vertices,
            "indices": indices,
            "instances": instances,
        })
    });
    let (low, high) = if low.is_finite() { (low, high) } else { (Vec3::splat(-0.5), Vec3::splat(0.5)) };
    let header = json!({
        "batches": described.collect::<Vec<_>>(),
        "origin": DVec3::to_array(&scene.origin),
        "min": low.to_array(),
        "max": high.to_array(),
        "terminals": export.terminals.len(),
    });
    memory::claim(4 * parcel.length, Need::Output);
    Ok(parcel.finish(&header))
}

impl Batch {
    fn add_instance(&mut self, translation: [f32; 3], rotation: [f32; 4], scale: [f32; 3], marks: [u32; 3]) {
        self.instances.extend(bits(translation));
        self.instances.extend(bits(rotation));
        self.instances.extend(bits(scale));
        self.instances.extend(marks);
    }

    fn add_mesh(&mut self, mesh: &SharedMesh, placed: Option<&Instance>, marks: [u32; 3]) {
        memory::grow(&mut self.vertices, VERTEX * mesh.positions.len(), Need::Output);
        memory::grow(&mut self.indices, mesh.indices.len(), Need::Output);
        let first = (self.vertices.len() / VERTEX) as u32;
        self.indices.extend(mesh.indices.iter().map(|index| first + index));
        for (at, &position) in mesh.positions.iter().enumerate() {
            let normal = mesh.normals.get(at).copied().unwrap_or_default();
            let (position, normal) = placed.map_or((position, normal), |instance| {
                let turned = Quat::from_array(instance.rotation) * (normal / Vec3::from(instance.scale));
                (instance.transform().transform_point3(position), turned.normalize_or_zero())
            });
            self.vertices.extend(bits(position).into_iter().chain(bits(normal)).chain(marks));
        }
    }
}

fn layer(finish: &Finish, topology: Topology) -> &'static str {
    match finish.kind {
        Kind::Void => "void",
        _ if finish.look.alpha < 1.0 && topology == Topology::Triangles => "glass",
        Kind::Solid => "solid",
        Kind::Sheet => "sheet",
    }
}

fn mode(topology: Topology) -> &'static str {
    match topology {
        Topology::Triangles => "TRIANGLES",
        Topology::Lines => "LINES",
        Topology::Points => "POINTS",
    }
}

/// A texture counts with its average colour.
fn colour(finish: &Finish) -> Result<u32> {
    let average = finish.appearance.texture.as_ref().map(|texture| picture::decode(&texture.bytes)).transpose()?;
    let tint = average.map_or([255; 3], |picture| picture.thumbnail_exact(1, 1).into_rgb8()[(0, 0)].0);
    let [red, green, blue] = [0, 1, 2].map(|part| (finish.look.color.0[part] * f32::from(tint[part])).round() as u8);
    Ok(u32::from_le_bytes([red, green, blue, (finish.look.alpha * 255.0).round() as u8]))
}
