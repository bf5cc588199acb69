//! A model as a few shared meshes and many placements of them, in the single precision that viewers draw in.

mod mesh;
mod prototype;

use glam::{Affine3A, DQuat, DVec3, Quat, Vec3};
use indexmap::IndexMap;
use psm_geometry::Shape;
use psm_model::{Symbol, TerminalId};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use crate::palette::{FinishKey, Palette, leading_picture};
use crate::stream::BATCHES_AT_ONCE;
use crate::{Error, Export, Result};
pub use mesh::{SharedMesh, Topology};
pub(crate) use prototype::{MeshKey, Prototype};

const BATCH: usize = 4096;
/// Metres; the square of a length must still fit single precision.
const FARTHEST: f32 = 1e15;

/// One terminal: its mesh scaled, then turned, then moved. It is never mirrored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    /// From [`Scene::origin`].
    pub translation: [f32; 3],
    /// A quaternion, x y z w.
    pub rotation: [f32; 4],
    pub scale: [f32; 3],
    pub terminal: TerminalId,
}

impl Instance {
    pub fn transform(&self) -> Affine3A {
        let rotation = Quat::from_array(self.rotation);
        Affine3A::from_scale_rotation_translation(self.scale.into(), rotation, self.translation.into())
    }
}

/// The terminals with one label, one mesh and one finish, in derivation order.
#[derive(Clone, Debug)]
pub struct Group {
    pub label: Symbol,
    /// A position in [`Scene::meshes`].
    pub mesh: usize,
    /// A number in [`Scene::palette`].
    pub finish: usize,
    pub instances: Vec<Instance>,
}

#[derive(Clone, Debug)]
pub struct Scene<'a> {
    /// The point of the world that translations start from: zero, unless the model is too far from there.
    pub origin: DVec3,
    pub palette: Palette<'a>,
    pub meshes: Vec<SharedMesh>,
    pub groups: Vec<Group>,
}

impl<'a> Scene<'a> {
    /// What `export` shows, without texture coordinates.
    pub fn new(export: &Export<'a>) -> Result<Self> {
        Gathering::new(export, false).scene()
    }

    /// Each terminal with a picture on it gets a mesh of its own, with [`SharedMesh::coordinates`].
    pub fn textured(export: &Export<'a>) -> Result<Self> {
        Gathering::new(export, true).scene()
    }

    /// With its origin inside the model, where single precision is finest.
    pub(crate) fn about_first_shape(export: &Export<'a>) -> Result<Self> {
        let origin = first_shape(export).map_or(DVec3::ZERO, |shape| shape.frame.origin);
        Gathering { export, is_textured: false, origin }.scene()
    }

    pub fn instance_count(&self) -> usize {
        self.groups.iter().map(|group| group.instances.len()).sum()
    }
}

type GroupKey<Mesh> = (Mesh, FinishKey, Symbol);

struct Gathering<'a, 'e> {
    export: &'e Export<'a>,
    is_textured: bool,
    origin: DVec3,
}

impl<'a, 'e> Gathering<'a, 'e> {
    fn new(export: &'e Export<'a>, is_textured: bool) -> Self {
        let far =
            first_shape(export).filter(|shape| shape.frame.origin.length() > (1e3 * shape.size().length()).min(1e3));
        Gathering { export, is_textured, origin: far.map_or(DVec3::ZERO, |shape| shape.frame.origin) }
    }

    fn scene(&self) -> Result<Scene<'a>> {
        let mut palette = Palette::new(self.export.model);
        let mut first_users = IndexMap::<MeshKey, TerminalId, FxBuildHasher>::default();
        let mut groups = IndexMap::<GroupKey<usize>, Group, FxBuildHasher>::default();
        for window in self.export.terminals.chunks(BATCH * BATCHES_AT_ONCE) {
            let batches = window.par_chunks(BATCH).map(|batch| self.gather(batch)).collect::<Result<Vec<_>>>()?;
            for ((key, finish, label), instances) in batches.into_iter().flatten() {
                let entry = first_users.entry(key);
                let mesh = entry.index();
                entry.or_insert(instances[0].terminal);
                let empty = || Group { label, mesh, finish: palette.number(finish), instances: Vec::new() };
                groups.entry((mesh, finish, label)).or_insert_with(empty).instances.extend(instances);
            }
        }
        let first_users: Vec<_> = first_users.into_values().collect();
        let meshes = first_users.par_iter().map(|&id| self.mesh(id)).collect::<Result<_>>()?;
        let mut groups: Vec<_> = groups.into_values().collect();
        groups.par_iter_mut().for_each(|group| group.instances.sort_unstable_by_key(|instance| instance.terminal));
        Ok(Scene { origin: self.origin, palette, meshes, groups })
    }

    fn gather(&self, terminals: &[TerminalId]) -> Result<Vec<(GroupKey<MeshKey>, Vec<Instance>)>> {
        let mut groups = IndexMap::<_, (Prototype, Vec<Instance>), FxBuildHasher>::default();
        for (terminal, shape, kind) in terminals.iter().filter_map(|&id| self.export.drawn(id)) {
            let translation = (shape.frame.origin - self.origin).as_vec3();
            let prototype = if self.is_textured && leading_picture(terminal.appearance()).is_some() {
                Prototype::unshared(shape, terminal.id())
            } else {
                Prototype::of(shape, self.export.segments)
            };
            let scale = prototype.scale.as_vec3().max(Vec3::splat(f32::MIN_POSITIVE));
            check_reach(translation.abs().max(scale))?;
            let instance = Instance {
                translation: translation.into(),
                rotation: DQuat::from_mat3(&prototype.rotation).as_quat().to_array(),
                scale: scale.into(),
                terminal: terminal.id(),
            };
            let key = (prototype.quick_key(), FinishKey::new(&terminal, kind), terminal.symbol());
            groups.entry(key).or_insert_with(|| (prototype, Vec::new())).1.push(instance);
        }
        let groups = groups.into_iter();
        Ok(groups.map(|((_, finish, label), (first, instances))| ((first.key(), finish, label), instances)).collect())
    }

    fn mesh(&self, id: TerminalId) -> Result<SharedMesh> {
        let (terminal, segments) = (self.export.model.terminal(id), self.export.segments);
        let mesh = match leading_picture(terminal.appearance()).filter(|_| self.is_textured) {
            Some(picture) => SharedMesh::textured(&terminal.shape(), segments, picture)?,
            None => SharedMesh::plain(&Prototype::of(terminal.shape(), segments).shape, segments),
        };
        mesh.positions.iter().try_for_each(|position| check_reach(position.abs()))?;
        Ok(mesh)
    }
}

fn first_shape(export: &Export) -> Option<Shape> {
    export.terminals.iter().find_map(|&id| export.drawn(id)).map(|(_, shape, _)| shape)
}

#[inline]
fn check_reach(reach: Vec3) -> Result<()> {
    if reach.max_element() > FARTHEST {
        return Err(Error::Content(format!("the model is more than {FARTHEST:e} m across, too large for this format")));
    }
    Ok(())
}
