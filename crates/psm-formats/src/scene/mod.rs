//! A model as a few shared meshes and many placements of them, in the single precision that viewers draw in.

mod gather;
mod mesh;
mod prototype;

use glam::{Affine3A, DVec3, Quat};
use psm_model::{Symbol, TerminalId};

use crate::palette::Palette;
use crate::{Export, Result};
use gather::Gathering;
pub use mesh::{SharedMesh, Topology};
pub(crate) use prototype::{MeshKey, Prototype};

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
        Gathering::about_first_shape(export).scene()
    }

    pub fn instance_count(&self) -> usize {
        self.groups.iter().map(|group| group.instances.len()).sum()
    }
}
