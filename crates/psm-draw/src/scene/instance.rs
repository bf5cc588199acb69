//! The placements of a mesh.

use glam::{Affine3A, Quat};
use psm_model::{Symbol, TerminalId};

/// One terminal: its mesh scaled, then turned, then moved. It is never mirrored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    /// From the scene's origin.
    pub translation: [f32; 3],
    /// A quaternion, x y z w.
    pub rotation: [f32; 4],
    /// Along the mesh's own axes.
    pub scale: [f32; 3],
    /// Which one it shows.
    pub terminal: TerminalId,
}

impl Instance {
    /// From the mesh to the scene.
    pub fn transform(&self) -> Affine3A {
        let rotation = Quat::from_array(self.rotation);
        Affine3A::from_scale_rotation_translation(self.scale.into(), rotation, self.translation.into())
    }
}

/// The terminals with one label, one mesh and one finish, in derivation order.
#[derive(Clone, Debug)]
pub struct Group {
    /// Among the model's names.
    pub label: Symbol,
    /// A position in the scene's meshes.
    pub mesh: usize,
    /// A number in the scene's palette.
    pub finish: usize,
    /// Never empty.
    pub instances: Vec<Instance>,
}
