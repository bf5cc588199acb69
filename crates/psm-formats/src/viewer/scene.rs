//! What the page draws: the groups of a scene, sorted into batches.

use std::collections::BTreeMap;

use glam::{DVec3, Mat3, Quat, Vec3, dvec3};
use indexmap::IndexSet;
use psm_draw::ExportSpec;
use psm_draw::palette::Finish;
use psm_draw::scene::{Group, Instance, Scene, SharedMesh, Topology};
use psm_draw::seams::{Role, Seams};
use psm_draw::texture::Layout;
use psm_geometry::memory::{self, Need};
use psm_import::{Error, Result};
use psm_model::{Drawing, DrawingKind, Kind};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::{Value, json};

use super::batch::{Batch, INSTANCE, LOOK, VERTEX};
use super::column::Column;
use super::gradients::{self, Likeness};
use super::packet::{Packet, bits};
use super::pictures::Album;

/// A mesh that is used fewer times is merged with others, since each batch costs the page a call.
const FEWEST_INSTANCES: usize = 24;
/// Of a group with more different looks than this, the later ones are not shared.
const MOST_SHARED_LOOKS: usize = 1 << 14;
/// So many terminals get meshes of their own at once.
const MESHES_AT_ONCE: usize = 1024;
const NO_MARKS: [u32; 3] = [1f32.to_bits(), u32::MAX, 0];
const NO_TERMINAL: u32 = u32::MAX;
const WHITE: [u8; 3] = [u8::MAX; 3];

/// What the shapes of one batch have in common.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct BatchKey {
    layer: &'static str,
    mode: &'static str,
    /// Whether they have an inside, which a section shows.
    is_closed: bool,
    /// The mesh of which they are instances. Without one, they are merged.
    shared: Option<usize>,
    /// The number of its [`Dress`].
    dress: Option<usize>,
}

/// What sets batches with pictures apart.
#[derive(PartialEq, Eq, Hash)]
enum Dress {
    /// Its passes, as text.
    Pictures(String),
    /// The same, with the size of the picture and what else the gradients depend on.
    Projected(String, u64, Likeness),
    /// Its first finish.
    Skin(usize),
}

/// Is given the instances and the looks of each batch, and gives its section of instances.
type LayOut = fn(Vec<u32>, &[u32]) -> Vec<u32>;

/// Voids are always in it, and all has its own colour; the page decides what to show. Terminals with the same number in
/// `seams`, other than 0, have no line between them where they are flush.
pub fn scene(export: &ExportSpec, drawings: &[Drawing]) -> Result<Vec<u8>> {
    Error::unless_out_of_memory(|| pack(export, drawings, true, |instances, _| instances))
}

pub(crate) fn pack_untextured_scene(export: &ExportSpec, drawings: &[Drawing], lay_out: LayOut) -> Result<Vec<u8>> {
    pack(export, drawings, false, lay_out)
}

fn pack(export: &ExportSpec, drawings: &[Drawing], has_pictures: bool, lay_out: LayOut) -> Result<Vec<u8>> {
    let mut with_voids = *export;
    (with_voids.voids, with_voids.color_by) = (true, None);
    let scene = if has_pictures { Scene::to_render(&with_voids)? } else { Scene::about_first_shape(&with_voids)? };
    let mut uses = vec![0; scene.meshes.len()];
    scene.groups.iter().for_each(|group| uses[group.mesh] += group.instances.len());

    let mut packer = Packer::new(export, &scene);
    for group in &scene.groups {
        let (mesh, finish) = (&scene.meshes[group.mesh], scene.palette.get(group.finish));
        let key = BatchKey {
            layer: layer(finish, mesh.topology),
            mode: mode(mesh.topology),
            is_closed: finish.kind != Kind::Sheet,
            shared: (uses[group.mesh] >= FEWEST_INSTANCES).then_some(group.mesh),
            dress: None,
        };
        let pictures = scene.palette.pictures(group.finish);
        if pictures.layout == Layout::Skin {
            packer.add_skin(key, group)?;
        } else if has_pictures && pictures.leading.is_some() && mesh.topology == Topology::Triangles {
            packer.add_pictured(key, group)?;
        } else {
            let colour = colour(finish, packer.album.average(pictures.texture)?);
            packer.add(key, mesh, &group.instances, colour);
        }
    }
    packer.add_drawings(drawings);
    // The released layout has no pictures and no seams.
    let seams = if has_pictures { seams(export, &scene) } else { None };
    Ok(packer.finish(seams, lay_out))
}

/// Missing if all keep their outlines. A group has one label, so a million bricks need not be asked one by one.
fn seams(export: &ExportSpec, scene: &Scene) -> Option<Column> {
    let (model, seams) = (export.model, Seams::new(export.model));
    let is_of_units = |group: &Group| seams.role(&model.terminal(group.instances[0].terminal)) == Role::Unit;
    let may_join = !export.parts && !scene.groups.iter().all(is_of_units);
    may_join.then(|| Column::new(export.terminals, |id| seams.key(&model.terminal(id))))
}

struct Packer<'p, 'a> {
    export: &'p ExportSpec<'a>,
    scene: &'p Scene<'a>,
    /// For each terminal of the model, its number in the packet.
    numbers: Vec<u32>,
    batches: BTreeMap<BatchKey, Batch>,
    dresses: IndexSet<Dress, FxBuildHasher>,
    album: Album,
    low: Vec3,
    high: Vec3,
}

impl<'p, 'a> Packer<'p, 'a> {
    fn new(export: &'p ExportSpec<'a>, scene: &'p Scene<'a>) -> Self {
        let mut numbers = vec![NO_TERMINAL; export.terminals.iter().max().map_or(0, |last| last.index() + 1)];
        export.terminals.iter().zip(0..).for_each(|(id, number)| numbers[id.index()] = number);
        let (batches, dresses, album) = Default::default();
        Packer { export, scene, numbers, batches, dresses, album, low: Vec3::INFINITY, high: Vec3::NEG_INFINITY }
    }

    fn add(&mut self, key: BatchKey, mesh: &SharedMesh, instances: &[Instance], colour: [u8; 4]) {
        let (batch, colour) = (self.batches.entry(key).or_default(), u32::from_le_bytes(colour));
        if key.shared.is_some() && batch.vertices.is_empty() {
            batch.add_mesh(mesh, None, NO_MARKS);
        }
        if key.shared.is_some() {
            memory::grow(&mut batch.instances, INSTANCE * instances.len(), Need::Output);
        }
        let (mut low, mut high) = (self.low, self.high);
        let (min, max) = mesh
            .positions
            .iter()
            .fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(min, max), &at| (min.min(at), max.max(at)));
        let mut looks = FxHashMap::default();
        for instance in instances {
            let placing = (bits(instance.rotation), bits(instance.scale));
            let Look { number, girth, offset, reach } = looks.get(&placing).copied().unwrap_or_else(|| {
                let look = Look::new(instance, [min, max], batch.looks.len() / LOOK);
                if key.shared.is_some() {
                    batch.add_look(instance.rotation, instance.scale, [look.girth, colour]);
                }
                if looks.len() < MOST_SHARED_LOOKS {
                    looks.insert(placing, look);
                }
                look
            });
            let (centre, terminal) =
                (Vec3::from(instance.translation) + offset, self.numbers[instance.terminal.index()]);
            (low, high) = (low.min(centre - reach), high.max(centre + reach));
            match key.shared {
                Some(_) => batch.add_instance(instance.translation, number, terminal),
                None => batch.add_mesh(mesh, Some(instance), [girth, colour, terminal]),
            }
        }
        (self.low, self.high) = (low, high);
    }

    /// Gives the key of the batch with this dress, which it starts if it is new.
    fn dressed(
        &mut self,
        key: BatchKey,
        dress: Dress,
        start: impl FnOnce(&mut Batch) -> Result<()>,
    ) -> Result<BatchKey> {
        let key = BatchKey { dress: Some(self.dresses.insert_full(dress).0), ..key };
        let batch = self.batches.entry(key).or_default();
        if batch.passes.is_empty() {
            start(batch)?;
        }
        Ok(key)
    }

    fn passes(&mut self, finish: usize) -> Result<Vec<Value>> {
        let (own, pictures) = (self.scene.palette.get(finish), self.scene.palette.pictures(finish));
        self.album.passes(pictures, own.appearance.bump_weight, layer(own, Topology::Triangles))
    }

    /// Its vertices have the colours of its parts, and each pass draws one of those.
    fn add_skin(&mut self, key: BatchKey, group: &Group) -> Result<()> {
        let scene = self.scene;
        let passes = scene.parts(group).map(|(finish, _)| self.passes(finish)).collect::<Result<Vec<_>>>()?;
        let average = self.album.average(scene.palette.pictures(group.finish).texture)?;
        let key = self.dressed(BatchKey { shared: Some(group.mesh), ..key }, Dress::Skin(group.finish), |batch| {
            batch.average = colour(scene.palette.get(group.finish), average);
            for ((finish, part), passes) in scene.parts(group).zip(passes) {
                for mut pass in passes {
                    pass["indices"] = json!([batch.indices.len(), part.indices.len()]);
                    batch.passes.push(pass);
                }
                let ([girth, _, terminal], colour) = (NO_MARKS, colour(scene.palette.get(finish), WHITE));
                batch.add_mesh(part, None, [girth, u32::from_le_bytes(colour), terminal]);
            }
            Ok(())
        })?;
        self.add(key, &scene.meshes[group.mesh], &group.instances, [u8::MAX; 4]);
        Ok(())
    }

    fn add_pictured(&mut self, key: BatchKey, group: &Group) -> Result<()> {
        let (scene, ExportSpec { model, segments, .. }) = (self.scene, *self.export);
        let (mesh, pictures) = (&scene.meshes[group.mesh], scene.palette.pictures(group.finish));
        let (passes, [red, green, blue]) = (self.passes(group.finish)?, self.album.average(pictures.texture)?);
        let (text, tint) = (json!(passes).to_string(), colour(scene.palette.get(group.finish), WHITE));
        let start = |batch: &mut Batch| {
            (batch.passes, batch.average) = (passes.clone(), [red, green, blue, u8::MAX]);
            Ok(())
        };
        if !mesh.coordinates.is_empty() {
            let key = self.dressed(key, Dress::Pictures(text), start)?;
            self.add(key, mesh, &group.instances, tint);
            return Ok(());
        }
        let (sets, rest) = gradients::sort(model, &group.instances);
        for (likeness, instances) in sets {
            let size = pictures.leading.map_or(0, |leading| leading.size.to_bits());
            let key = self.dressed(key, Dress::Projected(text.clone(), size, likeness), |batch| {
                for (place, gradients) in
                    gradients::functions(&model.terminal(instances[0].terminal), mesh, scene.origin)?
                {
                    batch.coordinates.extend(bits(place));
                    batch.gradients.extend(gradients.map(bits).as_flattened());
                }
                start(batch)
            })?;
            self.add(key, mesh, &instances, tint);
        }
        for instances in rest.chunks(MESHES_AT_ONCE) {
            let key = self.dressed(BatchKey { shared: None, ..key }, Dress::Pictures(text.clone()), start)?;
            let own_mesh = |instance: &Instance| SharedMesh::projected(&model.terminal(instance.terminal), segments);
            for (instance, mesh) in
                instances.iter().zip(instances.par_iter().map(own_mesh).collect::<Result<Vec<_>>>()?)
            {
                let unturned = Instance { rotation: Quat::IDENTITY.into(), scale: [1.0; 3], ..*instance };
                self.add(key, &mesh, &[unturned], tint);
            }
        }
        Ok(())
    }

    fn add_drawings(&mut self, drawings: &[Drawing]) {
        let Packer { scene, batches, low, high, .. } = self;
        let ground = if low.is_finite() { f64::from(low.y) + scene.origin.y } else { 0.0 };
        for drawing in drawings {
            let key =
                BatchKey { layer: "drawing", mode: mode(Topology::Lines), is_closed: false, shared: None, dress: None };
            let batch = batches.entry(key).or_default();
            let colour = u32::from_le_bytes(if drawing.kind == DrawingKind::Field {
                [40, 110, 190, 255]
            } else {
                [210, 60, 50, 255]
            });
            for point in drawing.lines.iter().flat_map(|line| line.windows(2)).flatten() {
                let position = (dvec3(point.x, ground, -point.y) - scene.origin).as_vec3();
                (*low, *high) = (low.min(position), high.max(position));
                batch.indices.push((batch.vertices.len() / VERTEX) as u32);
                batch.vertices.extend(bits(position).into_iter().chain([0; 3]).chain([0, colour, NO_TERMINAL]));
            }
        }
    }

    fn finish(self, seams: Option<Column>, lay_out: LayOut) -> Vec<u8> {
        let Packer { export, scene, batches, album, low, high, .. } = self;
        let mut packet = Packet::default();
        let described = batches.into_iter().map(|(BatchKey { layer, mode, is_closed, shared, dress }, mut batch)| {
            if shared.is_none() {
                let [girth, colour, terminal] = NO_MARKS;
                batch.add_look(Quat::IDENTITY.into(), [1.0; 3], [girth, colour]);
                batch.add_instance([0.0; 3], 0, terminal);
            }
            let instances = lay_out(batch.instances, &batch.looks);
            let [vertices, indices, instances, looks] =
                [batch.vertices, batch.indices, instances, batch.looks].map(|numbers| packet.section(numbers));
            let mut header = json!({
                "layer": layer,
                "mode": mode,
                "isClosed": is_closed,
                "isMerged": shared.is_none(),
                "isCube": shared.is_some_and(|mesh| scene.meshes[mesh].is_cube),
                "vertices": vertices,
                "indices": indices,
                "instances": instances,
                "looks": looks,
            });
            if dress.is_some() {
                header["pictured"] = json!({
                    "coordinates": packet.section(batch.coordinates),
                    "gradients": packet.section(batch.gradients),
                    "passes": batch.passes,
                    "average": batch.average,
                });
            }
            header
        });
        let (low, high) = if low.is_finite() { (low, high) } else { (Vec3::splat(-0.5), Vec3::splat(0.5)) };
        let mut header = json!({
            "batches": described.collect::<Vec<_>>(),
            "origin": DVec3::to_array(&scene.origin),
            "min": low.to_array(),
            "max": high.to_array(),
            "terminals": export.terminals.len(),
        });
        let pictures = album.pack(&mut packet);
        if !pictures.is_empty() {
            header["pictures"] = pictures.into();
        }
        if let Some(seams) = seams {
            header["seams"] = seams.pack(&mut packet);
        }
        memory::claim(4 * packet.length, Need::Output);
        packet.finish(&header)
    }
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

fn colour(finish: &Finish, tint: [u8; 3]) -> [u8; 4] {
    let [red, green, blue] = [0, 1, 2].map(|part| (finish.look.color.0[part] * f32::from(tint[part])).round() as u8);
    [red, green, blue, (finish.look.alpha * 255.0).round() as u8]
}
