//! All that is drawn of a building: the meshes of its glTF file, apart from its model.

use glam::{DVec3, Quat, Vec3};
use psm_draw::ExportSpec;
use psm_draw::palette::Palette;
use psm_draw::scene::{Instance, Scene};
use psm_import::Result;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::glb::materials;
use crate::glb::placement::Placement;
use crate::pieces::{Store, encode};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Detail {
    pub materials: Vec<Material>,
    /// Each is encoded on its own, so that the equal ones of two buildings can be told by their bytes.
    pub meshes: Vec<ByteBuf>,
    pub groups: Vec<Group>,
    /// Each turn and size that occurs, of which a building has few.
    poses: Vec<(Quat, Vec3)>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Material {
    /// As in glTF. It counts its own textures from 0.
    pub json: String,
    /// The key of each one's picture in the store, and whether it is clamped.
    pub textures: Vec<(String, bool)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Group {
    pub material: usize,
    pub mesh: usize,
    /// A position among the poses, and a translation.
    copies: Vec<(usize, Vec3)>,
}

impl Detail {
    pub fn placements(&self, group: &Group) -> impl Iterator<Item = Placement> {
        group.copies.iter().map(|&(pose, translation)| {
            let (rotation, scale) = self.poses[pose];
            Placement { translation, rotation, scale }
        })
    }
}

/// An encoded [`Detail`], and the keys of its pictures.
pub(super) fn of<'a>(
    export: &ExportSpec<'a>,
    origin: DVec3,
    palette: Palette<'a>,
    store: &Store,
) -> Result<(Vec<u8>, Vec<String>)> {
    let (scene, mut detail) = (Scene::textured_about(export, origin, palette)?, Detail::default());
    for number in 0..scene.palette.finishes().len() {
        let mut textures = Vec::new();
        let json = materials::describe(&scene.palette, number, |image, is_clamped| {
            textures.push((store.add_picture(image.key(), || image.bytes().map(Into::into))?, is_clamped));
            Ok(textures.len() - 1)
        })?;
        detail.materials.push(Material { json: json.to_string(), textures });
    }
    let (mut numbers, mut poses) = (FxHashMap::default(), FxHashMap::default());
    for group in &scene.groups {
        for (part, (material, mesh)) in scene.parts(group).enumerate() {
            let number = *numbers.entry((group.mesh, part)).or_insert(detail.meshes.len());
            if number == detail.meshes.len() {
                detail.meshes.push(encode(mesh)?.into());
            }
            let copy = |instance: &Instance| {
                let Placement { translation, rotation, scale } = instance.into();
                let pose = poses.entry((instance.rotation.map(f32::to_bits), instance.scale.map(f32::to_bits)));
                let new = || {
                    detail.poses.push((rotation, scale));
                    detail.poses.len() - 1
                };
                (*pose.or_insert_with(new), translation)
            };
            let copies = group.instances.iter().map(copy).collect();
            detail.groups.push(Group { material, mesh: number, copies });
        }
    }
    let pictures = detail.materials.iter().flat_map(|material| &material.textures).map(|(key, _)| key.clone());
    Ok((encode(&detail)?, pictures.collect()))
}
