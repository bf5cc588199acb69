//! What the page draws.
//!
//! A vertex is a position, a normal, a girth, a colour and a terminal. An instance is a translation, the number of a
//! look, and a terminal. A look is what many instances share: a rotation, a scale, a girth and a colour. The page
//! combines the girth, colour and terminal of a vertex with those of its instance.

use std::collections::BTreeMap;

use glam::{DVec3, Mat3, Quat, Vec3, dvec3};
use psm_draw::ExportSpec;
use psm_draw::palette::Finish;
use psm_draw::scene::{Instance, Scene, SharedMesh, Topology};
use psm_geometry::memory::{self, Need};
use psm_import::{Error, Result, picture};
use psm_model::{Drawing, DrawingKind, Kind};
use rustc_hash::FxHashMap;
use serde_json::json;

use super::packet::{Packet, bits};

/// A mesh that is used fewer times is merged with others, since each batch costs the page a call.
const FEWEST_INSTANCES: usize = 24;
const VERTEX: usize = 9;
pub(crate) const INSTANCE: usize = 5;
pub(crate) const LOOK: usize = 9;
/// Of a group with more different looks than this, the later ones are not shared.
const MOST_SHARED_LOOKS: usize = 1 << 14;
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
    looks: Vec<u32>,
}

/// Voids are always in it; the page decides whether to show them.
pub fn scene(export: &ExportSpec, drawings: &[Drawing]) -> Result<Vec<u8>> {
    Error::unless_out_of_memory(|| pack_scene(export, drawings, |instances, _| instances))
}

/// `lay_out` is given the instances and the looks of each batch, and gives its section of instances.
pub(crate) fn pack_scene(
    export: &ExportSpec,
    drawings: &[Drawing],
    lay_out: fn(Vec<u32>, &[u32]) -> Vec<u32>,
) -> Result<Vec<u8>> {
    let mut with_voids = *export;
    with_voids.voids = true;
    let scene = Scene::about_first_shape(&with_voids)?;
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
        let mut looks = FxHashMap::default();
        for instance in &group.instances {
            let key = (bits(instance.rotation), bits(instance.scale));
            let Look { number, girth, offset, reach } = looks.get(&key).copied().unwrap_or_else(|| {
                let look = Look::new(instance, [min, max], batch.looks.len() / LOOK);
                if shared.is_some() {
                    batch.add_look(instance.rotation, instance.scale, [look.girth, colours[group.finish]]);
                }
                if looks.len() < MOST_SHARED_LOOKS {
                    looks.insert(key, look);
                }
                look
            });
            let (centre, terminal) = (Vec3::from(instance.translation) + offset, numbers[instance.terminal.index()]);
            (low, high) = (low.min(centre - reach), high.max(centre + reach));
            match shared {
                Some(_) => batch.add_instance(instance.translation, number, terminal),
                None => batch.add_mesh(mesh, Some(instance), [girth, colours[group.finish], terminal]),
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

    let mut packet = Packet::default();
    let described = batches.into_iter().map(|(BatchKey { layer, mode, is_closed, shared }, mut batch)| {
        if shared.is_none() {
            let [girth, colour, terminal] = NO_MARKS;
            batch.add_look(Quat::IDENTITY.into(), [1.0; 3], [girth, colour]);
            batch.add_instance([0.0; 3], 0, terminal);
        }
        let instances = lay_out(batch.instances, &batch.looks);
        let [vertices, indices, instances, looks] =
            [batch.vertices, batch.indices, instances, batch.looks].map(|numbers| packet.section(numbers));
        json!({
            "layer": layer,
            "mode": mode,
            "isClosed": is_closed,
            "isMerged": shared.is_none(),
            "isCube": shared.is_some_and(|mesh| scene.meshes[mesh].is_cube),
            "vertices": vertices,
            "indices": indices,
            "instances": instances,
            "looks": looks,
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
    memory::claim(4 * packet.length, Need::Output);
    Ok(packet.finish(&header))
}

/// What is the same for the instances of a mesh that differ only in place.
#[derive(Clone, Copy)]
struct Look {
    /// Among those of its batch.
    number: u32,
    /// The bits of the middle one of its three sizes.
    girth: u32,
    /// From the translation to the centre of its bounds, and from there to their corner.
    offset: Vec3,
    reach: Vec3,
}

impl Look {
    fn new(instance: &Instance, [min, max]: [Vec3; 2], number: usize) -> Look {
        let (matrix, size) = (Mat3::from(instance.transform().matrix3), (max - min) * Vec3::from(instance.scale));
        Look {
            number: number as u32,
            girth: (size.element_sum() - size.min_element() - size.max_element()).to_bits(),
            offset: matrix * min.midpoint(max),
            reach: matrix.abs() * (max - min) / 2.0,
        }
    }
}

impl Batch {
    fn add_look(&mut self, rotation: [f32; 4], scale: [f32; 3], girth_and_colour: [u32; 2]) {
        memory::grow(&mut self.looks, LOOK, Need::Output);
        self.looks.extend(bits(rotation).into_iter().chain(bits(scale)).chain(girth_and_colour));
    }

    fn add_instance(&mut self, translation: [f32; 3], look: u32, terminal: u32) {
        let [x, y, z] = bits(translation);
        self.instances.extend([x, y, z, look, terminal]);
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
