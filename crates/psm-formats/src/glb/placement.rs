//! Putting a copy of a mesh in its place.

use glam::{Affine3A, Quat, Vec3};
use psm_draw::scene::{Instance, SharedMesh};
use psm_geometry::memory::{self, Need};
use serde::{Deserialize, Serialize};

/// An [`Instance`] apart from its model.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Placement {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl From<&Instance> for Placement {
    fn from(&Instance { translation, rotation, scale, .. }: &Instance) -> Self {
        Placement { translation: translation.into(), rotation: Quat::from_array(rotation), scale: scale.into() }
    }
}

impl Placement {
    /// Carried on by a move and a turn.
    pub fn within(self, outer: &Placement) -> Placement {
        let translation = outer.translation + outer.rotation * self.translation;
        Placement { translation, rotation: (outer.rotation * self.rotation).normalize(), ..self }
    }
}

pub(crate) fn join(whole: &mut SharedMesh, part: &SharedMesh, Placement { translation, rotation, scale }: Placement) {
    // The file's own copy comes on top of this one.
    memory::claim(80 * part.positions.len() + 12 * part.indices.len(), Need::Output);
    let (start, transform) =
        (whole.positions.len() as u32, Affine3A::from_scale_rotation_translation(scale, rotation, translation));
    whole.positions.extend(part.positions.iter().map(|&position| transform.transform_point3(position)));
    whole.normals.extend(part.normals.iter().map(|&normal| rotation * (normal / scale).normalize_or(normal)));
    whole.coordinates.extend(&part.coordinates);
    whole.indices.extend(part.indices.iter().map(|index| start + index));
}
