//! Sorting terminals into groups of instances, a batch on each thread.

use glam::{DMat3, DQuat, DVec3, Vec3};
use indexmap::IndexMap;
use psm_geometry::Shape;
use psm_import::{Error, Result};
use psm_model::{StyleId, Symbol, TerminalId};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::instance::{Group, Instance};
use super::mesh::SharedMesh;
use crate::mesh::{MeshKey, Prototype};
use crate::palette::{FinishKey, Palette, leading_picture};
use crate::spec::ExportSpec;

const BATCH: usize = 4000;
const BATCHES_AT_ONCE: usize = 16;
const RECENT_BOXES: usize = 32;
/// Metres; the square of a length must still fit single precision.
const FARTHEST: f32 = 1e15;

type GroupKey<Mesh> = (Mesh, FinishKey, Symbol);

/// What was worked out for one box, and holds for all with its label, style and axes.
#[derive(Clone, Copy)]
struct RecentBox<'a> {
    key: (Symbol, StyleId),
    axes: &'a DMat3,
    rotation: [f32; 4],
    group: usize,
}

pub(super) struct SceneBuilder<'a, 'e> {
    export: &'e ExportSpec<'a>,
    is_textured: bool,
    pub origin: DVec3,
}

impl<'a, 'e> SceneBuilder<'a, 'e> {
    pub fn new(export: &'e ExportSpec<'a>, is_textured: bool) -> Self {
        let far =
            first_shape(export).filter(|shape| shape.frame.origin.length() > (1e3 * shape.size().length()).min(1e3));
        SceneBuilder { export, is_textured, origin: far.map_or(DVec3::ZERO, |shape| shape.frame.origin) }
    }

    pub fn about_first_shape(export: &'e ExportSpec<'a>) -> Self {
        let origin = first_shape(export).map_or(DVec3::ZERO, |shape| shape.frame.origin);
        SceneBuilder { export, is_textured: false, origin }
    }

    pub fn build(&self) -> Result<(Palette<'a>, Vec<SharedMesh>, Vec<Group>)> {
        let mut palette = Palette::new(self.export.model);
        let mut first_users = IndexMap::<MeshKey, TerminalId, FxBuildHasher>::default();
        let mut groups = IndexMap::<GroupKey<usize>, (usize, Vec<Vec<Instance>>), FxBuildHasher>::default();
        for window in self.export.terminals.chunks(BATCH * BATCHES_AT_ONCE) {
            drop(psm_geometry::memory::reserve(
                window.len(),
                2 * size_of::<Instance>(),
                psm_geometry::memory::Need::Output,
            ));
            let batches = window.par_chunks(BATCH).map(|batch| self.gather(batch)).collect::<Result<Vec<_>>>()?;
            for ((mesh_key, finish, label), instances) in batches.into_iter().flatten() {
                let entry = first_users.entry(mesh_key);
                let mesh = entry.index();
                entry.or_insert(instances[0].terminal);
                let empty = || (palette.number(finish), Vec::with_capacity(1));
                groups.entry((mesh, finish, label)).or_insert_with(empty).1.push(instances);
            }
        }
        let first_users: Vec<_> = first_users.into_values().collect();
        let meshes = first_users.par_iter().map(|&id| self.mesh(id)).collect::<Result<_>>()?;
        let group = |((mesh, _, label), (finish, runs))| Group { label, mesh, finish, instances: merge_runs(runs) };
        let groups = Vec::from_iter(groups).into_par_iter().map(group).collect();
        Ok((palette, meshes, groups))
    }

    fn gather(&self, terminals: &[TerminalId]) -> Result<Vec<(GroupKey<MeshKey>, Vec<Instance>)>> {
        let mut groups = IndexMap::<_, (Prototype, Vec<Instance>), FxBuildHasher>::default();
        let mut recent = [None::<RecentBox>; RECENT_BOXES];
        for &id in terminals {
            let terminal = self.export.model.terminal(id);
            let (key, plain) = ((terminal.symbol(), terminal.style()), terminal.as_box());
            let slot = &mut recent[(key.0.index() + 7 * key.1.index()) % RECENT_BOXES];
            if let (Some(plain), Some(known)) = (plain, *slot)
                && known.key == key
                && std::ptr::eq(known.axes, plain.axes)
            {
                groups[known.group].1.push(self.instance(id, plain.centre, known.rotation, plain.size)?);
                continue;
            }
            let Some((_, shape, kind)) = self.export.drawn(id) else { continue };
            let (centre, is_shared) =
                (shape.frame.origin, !self.is_textured || leading_picture(terminal.appearance()).is_none());
            let prototype =
                if is_shared { Prototype::of(shape, self.export.segments) } else { Prototype::unshared(shape, id) };
            let rotation = DQuat::from_mat3(&prototype.rotation).as_quat().to_array();
            let instance = self.instance(id, centre, rotation, prototype.scale)?;
            let entry = groups.entry((prototype.quick_key(), FinishKey::new(&terminal, kind), terminal.symbol()));
            if let Some(plain) = plain.filter(|_| is_shared) {
                *slot = Some(RecentBox { key, axes: plain.axes, rotation, group: entry.index() });
            }
            entry.or_insert_with(|| (prototype, Vec::new())).1.push(instance);
        }
        let groups = groups.into_iter();
        Ok(groups.map(|((_, finish, label), (first, instances))| ((first.key(), finish, label), instances)).collect())
    }

    #[inline]
    fn instance(&self, terminal: TerminalId, centre: DVec3, rotation: [f32; 4], scale: DVec3) -> Result<Instance> {
        let (translation, scale) =
            ((centre - self.origin).as_vec3(), scale.as_vec3().max(Vec3::splat(f32::MIN_POSITIVE)));
        check_range(translation.abs().max(scale))?;
        Ok(Instance { translation: translation.into(), rotation, scale: scale.into(), terminal })
    }

    fn mesh(&self, id: TerminalId) -> Result<SharedMesh> {
        let (terminal, segments) = (self.export.model.terminal(id), self.export.segments);
        let mesh = match leading_picture(terminal.appearance()).filter(|_| self.is_textured) {
            Some(picture) => SharedMesh::textured(&terminal.shape(), segments, picture)?,
            None => SharedMesh::plain(&Prototype::of(terminal.shape(), segments).shape, segments),
        };
        mesh.positions.iter().try_for_each(|position| check_range(position.abs()))?;
        Ok(mesh)
    }
}

/// Each run is in derivation order. Two from one batch, whose meshes turned out equal, may overlap.
fn merge_runs(mut runs: Vec<Vec<Instance>>) -> Vec<Instance> {
    if runs.len() == 1 {
        return runs.swap_remove(0);
    }
    psm_geometry::memory::claim(runs.iter().map(|run| size_of_val(&run[..])).sum(), psm_geometry::memory::Need::Output);
    let mut all = runs.concat();
    if runs.windows(2).any(|pair| pair[0][pair[0].len() - 1].terminal > pair[1][0].terminal) {
        all.sort_unstable_by_key(|instance| instance.terminal);
    }
    all
}

fn first_shape(export: &ExportSpec) -> Option<Shape> {
    export.terminals.iter().find_map(|&id| export.drawn(id)).map(|(_, shape, _)| shape)
}

#[inline]
fn check_range(reach: Vec3) -> Result<()> {
    if reach.max_element() > FARTHEST {
        return Err(Error::Content(format!("the model is more than {FARTHEST:e} m across, too large for this format")));
    }
    Ok(())
}
