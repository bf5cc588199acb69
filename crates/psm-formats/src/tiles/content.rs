//! The glTF file of one tile. Every vertex or instance has the number of its building, which a click looks up.

use std::io;

use glam::{DAffine3, DQuat, Vec3};
use indexmap::{IndexMap, IndexSet};
use psm_import::Result;
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde_json::{Value, json};

use super::batches::{Batches, Joined, Placed};
use super::detail::{Detail, Material};
use super::mass::Mass;
use super::metadata::{Label, Schema};
use super::tree::{Shows, Tile};
use crate::glb::document::{Document, INSTANCING};
use crate::glb::materials::{self, TEXTURE_SLOTS};
use crate::glb::placement::Placement;
use crate::glb::textures::Textures;
use crate::glb::write_document;
use crate::pieces::decode;

const MESH_FEATURES: &str = "EXT_mesh_features";
const INSTANCE_FEATURES: &str = "EXT_instance_features";
const FEATURE_ID: &str = "_FEATURE_ID_0";
const ROOM_FOR_JSON: usize = 1 << 16;

/// What all the tiles of a folder share.
pub(super) struct Content<'a> {
    /// The frame that they are given in.
    pub root: DAffine3,
    pub schema: &'a Schema,
    /// The file for each key.
    pub pictures: &'a IndexMap<&'a str, String>,
    pub has_instances: bool,
}

/// A building in a tile.
pub(super) struct Member {
    pub frame: DAffine3,
    pub label: Label,
    /// Its encoded mass or detail.
    pub geometry: Vec<u8>,
}

impl Content<'_> {
    pub fn glb(&self, tile: &Tile, members: &[Member]) -> Result<Vec<u8>> {
        // Single precision is only fine enough about the tile's own middle.
        let frame = tile.region.frame();
        let in_tile: Vec<_> = members.iter().map(|member| placement(frame.inverse() * member.frame)).collect();
        let mut instanced = Vec::new();
        let mut document = Document::default();
        document.has_tables = true;
        let children = match tile.shows {
            Shows::Masses => add_masses(&mut document, members, &in_tile)?,
            Shows::Detail => self.add_detail(&mut document, members, &in_tile, &mut instanced)?,
        };
        let in_root = self.root.inverse() * frame;
        let mut top =
            json!({"translation": in_root.translation, "rotation": DQuat::from_mat3(&in_root.matrix3).normalize()});
        if !children.is_empty() {
            top["children"] = children.into();
        }
        let top = document.nodes.push(&top)?;
        document.scenes.push(&json!({"nodes": [top]}))?;
        self.schema.add_table(&mut document, &Vec::from_iter(members.iter().map(|member| &member.label)))?;
        let mut bytes = Vec::with_capacity(document.binary_length() + ROOM_FOR_JSON);
        write_document(&document, &mut bytes).map(|()| bytes)
    }

    /// Gives the nodes. `instanced` keeps what the document only borrows.
    fn add_detail<'d>(
        &self,
        document: &mut Document<'d>,
        members: &[Member],
        in_tile: &[Placement],
        instanced: &'d mut Vec<(usize, Vec<Placed>)>,
    ) -> Result<Vec<usize>> {
        let details = members.iter().map(|member| decode(&member.geometry)).collect::<Result<Vec<Detail>>>()?;
        let mut materials = IndexSet::<&Material, FxBuildHasher>::default();
        let mut groups = IndexMap::<(usize, &[u8]), Vec<Placed>, FxBuildHasher>::default();
        for (number, (detail, outer)) in details.iter().zip(in_tile).enumerate() {
            let numbers: Vec<_> = detail.materials.iter().map(|material| materials.insert_full(material).0).collect();
            for group in &detail.groups {
                let copy = |own: Placement| (own.within(outer), number as f32);
                let copies = groups.entry((numbers[group.material], &detail.meshes[group.mesh])).or_default();
                copies.extend(detail.placements(group).map(copy));
            }
        }
        let mut textures = Textures::default();
        materials.iter().try_for_each(|material| self.add_material(document, material, &mut textures))?;

        let groups = groups.into_iter().map(|((material, mesh), copies)| Ok((material, decode(mesh)?, copies)));
        let batches = Batches::of(groups.collect::<Result<_>>()?, self.has_instances);
        let mut nodes = Vec::new();
        for ((material, ..), whole) in &batches.joined {
            let primitive = joined_primitive(document, whole, *material)?;
            nodes.push(add_node(document, primitive)?);
        }
        for (material, mesh, copies) in batches.instanced {
            let mut primitive = document.add_geometry(&mesh)?;
            primitive["material"] = material.into();
            instanced.push((document.meshes.push(&json!({"primitives": [primitive]}))?, copies));
        }
        for (mesh, copies) in &*instanced {
            nodes.push(add_instances(document, *mesh, copies)?);
        }
        Ok(nodes)
    }

    fn add_material(&self, document: &mut Document, material: &Material, textures: &mut Textures) -> Result<()> {
        let mut json: Value = serde_json::from_str(&material.json).map_err(io::Error::from)?;
        for slot in TEXTURE_SLOTS {
            let Some(index) = json.pointer_mut(slot) else { continue };
            let (key, is_clamped) = &material.textures[index.as_u64().unwrap_or(0) as usize];
            let image = |_: &mut Document| Ok(json!({"uri": self.pictures.get(key.as_str())}));
            *index = textures.add(document, key.clone(), *is_clamped, image)?.into();
        }
        materials::push(document, &json).map(drop)
    }
}

fn placement(frame: DAffine3) -> Placement {
    let rotation = DQuat::from_mat3(&frame.matrix3).normalize().as_quat();
    Placement { translation: frame.translation.as_vec3(), rotation, scale: Vec3::ONE }
}

fn add_masses(document: &mut Document, members: &[Member], in_tile: &[Placement]) -> Result<Vec<usize>> {
    let (mut whole, mut all_colors) = (Joined::default(), Vec::new());
    for (number, (member, &placement)) in members.iter().zip(in_tile).enumerate() {
        let Mass { mesh, colors } = decode(&member.geometry)?;
        whole.add(&mesh, (placement, number as f32));
        all_colors.extend(colors);
    }
    if all_colors.is_empty() {
        return Ok(Vec::new());
    }
    let matt = json!({"metallicFactor": 0, "roughnessFactor": 0.85});
    let material =
        document.materials.push(&json!({"name": "mass", "pbrMetallicRoughness": matt, "doubleSided": true}))?;
    let mut primitive = joined_primitive(document, &whole, material)?;
    primitive["attributes"]["COLOR_0"] = document.add_attribute(all_colors.iter().map(Vec3::to_array))?.into();
    Ok(vec![add_node(document, primitive)?])
}

fn joined_primitive(document: &mut Document, Joined { mesh, buildings }: &Joined, material: usize) -> Result<Value> {
    let mut primitive = document.add_geometry(mesh)?;
    primitive["material"] = material.into();
    primitive["attributes"][FEATURE_ID] = document.add_attribute(buildings.iter().map(|&one| [one]))?.into();
    primitive["extensions"] = json!({MESH_FEATURES: feature_ids(buildings.iter().copied())});
    document.extensions.insert(MESH_FEATURES);
    Ok(primitive)
}

fn add_node(document: &mut Document, primitive: Value) -> io::Result<usize> {
    let mesh = document.meshes.push(&json!({"primitives": [primitive]}))?;
    document.nodes.push(&json!({"mesh": mesh}))
}

fn add_instances<'d>(document: &mut Document<'d>, mesh: usize, copies: &'d [Placed]) -> io::Result<usize> {
    let attributes = json!({
        "TRANSLATION": document.add_column(copies, |(one, _)| one.translation.to_array())?,
        "ROTATION": document.add_column(copies, |(one, _)| one.rotation.to_array())?,
        "SCALE": document.add_column(copies, |(one, _)| one.scale.to_array())?,
        FEATURE_ID: document.add_column(copies, |&(_, building)| [building])?,
    });
    document.extensions.extend([INSTANCING, INSTANCE_FEATURES]);
    let features = feature_ids(copies.iter().map(|&(_, building)| building));
    document.nodes.push(
        &json!({"mesh": mesh, "extensions": {INSTANCING: {"attributes": attributes}, INSTANCE_FEATURES: features}}),
    )
}

fn feature_ids(buildings: impl Iterator<Item = f32>) -> Value {
    let distinct: FxHashSet<_> = buildings.map(|number| number as u32).collect();
    json!({"featureIds": [{"featureCount": distinct.len(), "attribute": 0, "propertyTable": 0}]})
}
