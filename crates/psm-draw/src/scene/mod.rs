//! A model as a few shared meshes and many placements of them, in the single precision that viewers draw in.

mod gather;
mod instance;
mod mesh;

use glam::DVec3;
use psm_import::Result;
use rustc_hash::FxHashMap;

use crate::palette::Palette;
use crate::spec::ExportSpec;
use gather::{Coordinates, SceneBuilder};
pub use instance::{Group, Instance};
pub use mesh::{SharedMesh, Topology};

/// Each terminal that is shown is one instance in one group.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scene<'a> {
    /// The point of the world that translations start from: zero, unless the model is too far from there.
    pub origin: DVec3,
    /// The finishes of the groups.
    pub palette: Palette<'a>,
    /// In the order of their first use.
    pub meshes: Vec<SharedMesh>,
    /// In the order of their first terminals.
    pub groups: Vec<Group>,
    /// For each mesh that is a skin, what it is joined from.
    skins: FxHashMap<usize, Vec<SharedMesh>>,
}

impl<'a> Scene<'a> {
    /// What `export` shows, without texture coordinates.
    pub fn new(export: &ExportSpec<'a>) -> Result<Self> {
        SceneBuilder::new(export, Coordinates::None).build()
    }

    /// With [`SharedMesh::coordinates`]. Each terminal with a picture projected on it gets a mesh of its own.
    pub fn textured(export: &ExportSpec<'a>) -> Result<Self> {
        SceneBuilder::new(export, Coordinates::All).build()
    }

    /// The same for a part of a model, about a point of the world, with the colouring of a palette for the whole.
    pub fn textured_about(export: &ExportSpec<'a>, origin: DVec3, palette: Palette<'a>) -> Result<Self> {
        SceneBuilder::about(export, Coordinates::All, origin).build_with(palette)
    }

    /// With its origin inside the model, where single precision is finest.
    pub fn about_first_shape(export: &ExportSpec<'a>) -> Result<Self> {
        SceneBuilder::about_first_shape(export, Coordinates::None).build()
    }

    /// The same for those who can project pictures themselves. Its meshes have the coordinates of fitted pictures, of
    /// skins, and of all with an opacity map.
    pub fn to_render(export: &ExportSpec<'a>) -> Result<Self> {
        SceneBuilder::about_first_shape(export, Coordinates::Unprojected).build()
    }

    /// The same about a point of the world.
    pub(crate) fn to_render_about(export: &ExportSpec<'a>, origin: DVec3) -> Result<Self> {
        SceneBuilder::about(export, Coordinates::Unprojected, origin).build()
    }

    /// A group's mesh, divided by finish. Only a skin has several parts, and their finishes follow the group's own.
    pub fn parts(&self, group: &Group) -> impl ExactSizeIterator<Item = (usize, &SharedMesh)> {
        let parts = self.skins.get(&group.mesh).map_or(std::slice::from_ref(&self.meshes[group.mesh]), Vec::as_slice);
        (group.finish..group.finish + parts.len()).zip(parts)
    }

    /// In all groups.
    pub fn instance_count(&self) -> usize {
        self.groups.iter().map(|group| group.instances.len()).sum()
    }
}
