//! Sorting terminals into groups of instances, a batch on each thread.

use glam::{DMat3, DQuat, DVec3, Vec3};
use indexmap::IndexMap;
use psm_geometry::Shape;
use psm_import::{Error, Result};
use psm_model::{Kind, StyleId, Symbol, Terminal, TerminalId};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Scene;
use super::instance::{Group, Instance};
use super::mesh::SharedMesh;
use crate::mesh::{MeshKey, Prototype};
use crate::palette::{FinishKey, Palette};
use crate::spec::ExportSpec;
use crate::texture::{Fit, Unwrapping};

const BATCH: usize = 4000;
const BATCHES_AT_ONCE: usize = 16;
const RECENT_BOXES: usize = 32;
/// Metres; the square of a length must still fit single precision.
const FARTHEST: f32 = 1e15;

type GroupKey<Mesh> = (Mesh, FinishKey, Symbol);
type VariantKey = (MeshKey, Variant);

/// Which meshes get texture coordinates.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Coordinates {
    None,
    Unprojected,
    All,
}

/// What sets meshes apart whose prototypes are equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Variant {
    Plain,
    Fitted(Fit),
    /// Its prototype is a box that only carries the turn and the scale. A run reads each skin once.
    Skinned {
        address: usize,
        parts: u32,
        is_mirrored: bool,
    },
}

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
    coordinates: Coordinates,
    origin: DVec3,
}

impl<'a, 'e> SceneBuilder<'a, 'e> {
    pub fn new(export: &'e ExportSpec<'a>, coordinates: Coordinates) -> Self {
        let far =
            first_shape(export).filter(|shape| shape.frame.origin.length() > (1e3 * shape.size().length()).min(1e3));
        SceneBuilder { export, coordinates, origin: far.map_or(DVec3::ZERO, |shape| shape.frame.origin) }
    }

    pub fn about_first_shape(export: &'e ExportSpec<'a>, coordinates: Coordinates) -> Self {
        let origin = first_shape(export).map_or(DVec3::ZERO, |shape| shape.frame.origin);
        SceneBuilder::about(export, coordinates, origin)
    }

    pub fn about(export: &'e ExportSpec<'a>, coordinates: Coordinates, origin: DVec3) -> Self {
        SceneBuilder { export, coordinates, origin }
    }

    pub fn build(self) -> Result<Scene<'a>> {
        let palette = Palette::of(self.export)?;
        self.build_with(palette)
    }

    pub fn build_with(mut self, mut palette: Palette<'a>) -> Result<Scene<'a>> {
        if palette.coloring().is_some() {
            self.coordinates = Coordinates::None;
        }
        let mut first_users = IndexMap::<VariantKey, TerminalId, FxBuildHasher>::default();
        let mut groups = IndexMap::<GroupKey<usize>, (usize, Vec<Vec<Instance>>), FxBuildHasher>::default();
        for window in self.export.terminals.chunks(BATCH * BATCHES_AT_ONCE) {
            drop(psm_geometry::memory::reserve(
                window.len(),
                2 * size_of::<Instance>(),
                psm_geometry::memory::Need::Output,
            ));
            let batches =
                window.par_chunks(BATCH).map(|batch| self.gather(batch, &palette)).collect::<Result<Vec<_>>>()?;
            for ((mesh_key, finish, label), instances) in batches.into_iter().flatten() {
                let parts = if let Variant::Skinned { parts, .. } = mesh_key.1 { parts as usize } else { 1 };
                let entry = first_users.entry(mesh_key);
                let mesh = entry.index();
                entry.or_insert(instances[0].terminal);
                let empty = || {
                    let number = palette.number(finish);
                    (1..parts).for_each(|part| _ = palette.number(finish.of_part(part)));
                    (number, Vec::with_capacity(1))
                };
                groups.entry((mesh, finish, label)).or_insert_with(empty).1.push(instances);
            }
        }
        let first_users: Vec<_> = first_users.into_values().collect();
        let (meshes, parts): (_, Vec<_>) = first_users.par_iter().map(|&id| self.mesh(id)).collect::<Result<_>>()?;
        let skins: FxHashMap<_, _> = parts.into_iter().enumerate().filter(|(_, parts)| !parts.is_empty()).collect();
        let group = |((mesh, _, label), (finish, runs))| Group { label, mesh, finish, instances: merge_runs(runs) };
        let groups = Vec::from_iter(groups).into_par_iter().map(group).collect();
        Ok(Scene { origin: self.origin, palette, meshes, groups, skins })
    }

    fn gather(
        &self,
        terminals: &[TerminalId],
        palette: &Palette,
    ) -> Result<Vec<(GroupKey<VariantKey>, Vec<Instance>)>> {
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
            let (centre, finish) = (shape.frame.origin, palette.key(&terminal, kind));
            let (segments, unwrapping) = (self.export.segments, self.unwrapping(&terminal, &shape, kind));
            let is_shared = !matches!(unwrapping, Unwrapping::Projected);
            let (prototype, variant, finish) = match unwrapping {
                Unwrapping::Plain => (Prototype::of(shape, segments), Variant::Plain, finish),
                Unwrapping::Projected => (Prototype::unshared(shape, id), Variant::Plain, finish),
                Unwrapping::Fitted(fit) => (Prototype::of(shape, segments), Variant::Fitted(fit), finish),
                Unwrapping::Skinned(skin, scale) => {
                    let (address, parts) = (std::ptr::from_ref(skin).addr(), skin.parts().len() as u32);
                    let variant = Variant::Skinned { address, parts, is_mirrored: shape.frame.is_mirrored() };
                    (Prototype::of(Shape::cuboid(shape.frame, scale), segments), variant, finish.of_part(0))
                }
            };
            let rotation = DQuat::from_mat3(&prototype.rotation).as_quat().to_array();
            let instance = self.instance(id, centre, rotation, prototype.scale)?;
            let entry = groups.entry(((prototype.quick_key(), variant), finish, terminal.symbol()));
            if let Some(plain) = plain.filter(|_| is_shared) {
                *slot = Some(RecentBox { key, axes: plain.axes, rotation, group: entry.index() });
            }
            entry.or_insert_with(|| (prototype, Vec::new())).1.push(instance);
        }
        let groups = groups.into_iter();
        Ok(groups
            .map(|(((_, variant), finish, label), (first, instances))| {
                (((first.key(), variant), finish, label), instances)
            })
            .collect())
    }

    #[inline]
    fn instance(&self, terminal: TerminalId, centre: DVec3, rotation: [f32; 4], scale: DVec3) -> Result<Instance> {
        let (translation, scale) =
            ((centre - self.origin).as_vec3(), scale.as_vec3().max(Vec3::splat(f32::MIN_POSITIVE)));
        check_range(translation.abs().max(scale))?;
        Ok(Instance { translation: translation.into(), rotation, scale: scale.into(), terminal })
    }

    #[inline]
    fn unwrapping(&self, terminal: &Terminal<'a>, shape: &Shape, kind: Kind) -> Unwrapping<'a> {
        if self.coordinates == Coordinates::None {
            return Unwrapping::Plain;
        }
        match (Unwrapping::of(terminal, shape, kind), self.coordinates) {
            (Unwrapping::Projected, Coordinates::Unprojected) if terminal.texturing().maps.opacity.is_none() => {
                Unwrapping::Plain
            }
            (unwrapping, _) => unwrapping,
        }
    }

    /// With its parts, if it is a skin.
    fn mesh(&self, id: TerminalId) -> Result<(SharedMesh, Vec<SharedMesh>)> {
        let (terminal, segments) = (self.export.model.terminal(id), self.export.segments);
        let (shape, mut parts) = (terminal.shape(), Vec::new());
        let mesh = match self.unwrapping(&terminal, &shape, terminal.kind()) {
            Unwrapping::Plain => SharedMesh::plain(&Prototype::of(shape, segments).shape, segments),
            Unwrapping::Projected => SharedMesh::projected(&terminal, segments)?,
            Unwrapping::Fitted(fit) => SharedMesh::fitted(&Prototype::of(shape, segments).shape, segments, fit),
            Unwrapping::Skinned(skin, _) => {
                parts = SharedMesh::skinned(skin, shape.frame.is_mirrored(), segments);
                SharedMesh::joined(&parts)
            }
        };
        mesh.positions.iter().try_for_each(|position| check_range(position.abs()))?;
        Ok((mesh, parts))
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
