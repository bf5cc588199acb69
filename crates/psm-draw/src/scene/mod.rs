//! A model as a few shared meshes and many placements of them, in the single precision that viewers draw in.

mod gather;
mod instance;
mod mesh;

use glam::DVec3;
use psm_import::Result;

use crate::palette::Palette;
use crate::spec::ExportSpec;
use gather::SceneBuilder;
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
}

impl<'a> Scene<'a> {
    /// What `export` shows, without texture coordinates.
    pub fn new(export: &ExportSpec<'a>) -> Result<Self> {
        Scene::build(SceneBuilder::new(export, false))
    }

    /// Each terminal with a picture on it gets a mesh of its own, with [`SharedMesh::coordinates`].
    pub fn textured(export: &ExportSpec<'a>) -> Result<Self> {
        Scene::build(SceneBuilder::new(export, true))
    }

    /// With its origin inside the model, where single precision is finest.
    pub fn about_first_shape(export: &ExportSpec<'a>) -> Result<Self> {
        Scene::build(SceneBuilder::about_first_shape(export))
    }

    /// In all groups.
    pub fn instance_count(&self) -> usize {
        self.groups.iter().map(|group| group.instances.len()).sum()
    }

    fn build(builder: SceneBuilder<'a, '_>) -> Result<Self> {
        let (palette, meshes, groups) = builder.build()?;
        Ok(Scene { origin: builder.origin, palette, meshes, groups })
    }
}
