//! The texture coordinates, normals and materials of a glTF scene.

use std::collections::BTreeMap;
use std::path::Path;

use glam::{Affine2, DMat3, DMat4, Vec2, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::material::AlphaMode;
use gltf::{Primitive, Semantic};
use psm_geometry::{Face, Mesh};
use psm_model::{Color, Files, Material};

use super::damaged;
use super::gltf::{File, add, embedded, is_usable, unescaped};
use super::pictures::{Picture, Pictures};
use super::soup::{Corner, Polygons};
use crate::Result;

/// Glass that lets all light through is still to be seen.
const CLEAREST: f32 = 0.8;

pub fn polygons(bytes: &[u8], files: &dyn Files, path: &Path) -> Result<Vec<Polygons>> {
    let file = File::open(bytes, files, path)?;
    let mut reader = MaterialReader { file: &file, files, path, pictures: Pictures::default() };
    let mut groups = BTreeMap::<_, Polygons>::new();
    for (node, placing) in file.placed_nodes()? {
        for primitive in node.mesh().iter().flat_map(|mesh| mesh.primitives()) {
            let (material, group) = (primitive.material(), groups.entry(primitive.material().index()).or_default());
            if group.material.is_none() && material.index().is_some() {
                group.material = Some(reader.read(&material)?);
            }
            let rings = rings(&primitive, &file.buffers, placing);
            group.rings.extend(rings.ok_or_else(|| damaged("glTF", "a mesh lacks its data"))?);
        }
    }
    Ok(groups.into_values().collect())
}

fn rings(primitive: &Primitive, buffers: &[Vec<u8>], placing: DMat4) -> Option<Vec<Vec<Corner>>> {
    let mut mesh = Mesh::default();
    add(&mut mesh, primitive, buffers, placing)?;
    if placing.determinant() < 0.0 {
        mesh.faces.iter_mut().for_each(Face::reverse);
    }
    let has = |semantic, dimensions, types: &[DataType]| {
        primitive.get(&semantic).map(|accessor| {
            (is_usable(&accessor) && accessor.count() == mesh.points.len())
                && (accessor.dimensions() == dimensions && types.contains(&accessor.data_type()))
        })
    };
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice));
    let (set, transform) = texture_transform(&primitive.material());
    let coordinates: Vec<_> =
        match has(Semantic::TexCoords(set), Dimensions::Vec2, &[DataType::F32, DataType::U8, DataType::U16]) {
            None => Vec::new(),
            Some(false) => return None,
            Some(true) => {
                reader.read_tex_coords(set)?.into_f32().map(|place| transform.transform_point2(place.into())).collect()
            }
        };
    let are_normals_usable = has(Semantic::Normals, Dimensions::Vec3, &[DataType::F32]) == Some(true);
    let turn = DMat3::from_mat4(placing).inverse().transpose();
    let normals = are_normals_usable.then(|| reader.read_normals()).flatten().into_iter().flatten();
    let normals: Vec<_> =
        normals.map(|normal| (turn * Vec3::from(normal).as_dvec3()).normalize_or_zero().as_vec3()).collect();
    let corner = |&at: &u32| {
        Some(Corner {
            position: *mesh.points.get(at as usize)?,
            coordinates: coordinates.get(at as usize).map(|place| Vec2::new(place.x, 1.0 - place.y)),
            normal: normals.get(at as usize).copied(),
        })
    };
    mesh.faces.iter().map(|face| face.outer.iter().map(corner).collect()).collect()
}

/// The set of coordinates that its texture uses, and what it does to them. Its other pictures follow.
fn texture_transform(material: &gltf::Material) -> (u32, Affine2) {
    let Some(texture) = material.pbr_metallic_roughness().base_color_texture() else { return (0, Affine2::IDENTITY) };
    texture.texture_transform().map_or((texture.tex_coord(), Affine2::IDENTITY), |own| {
        let transform = Affine2::from_scale_angle_translation(own.scale().into(), -own.rotation(), own.offset().into());
        (own.tex_coord().unwrap_or(texture.tex_coord()), transform)
    })
}

struct MaterialReader<'a> {
    file: &'a File,
    files: &'a dyn Files,
    path: &'a Path,
    pictures: Pictures,
}

impl MaterialReader<'_> {
    fn read(&mut self, source: &gltf::Material) -> Result<Material> {
        let (pbr, mut material) = (source.pbr_metallic_roughness(), Material::default());
        let Material { appearance, maps, .. } = &mut material;
        let [red, green, blue, alpha] = pbr.base_color_factor();
        appearance.material = source.name().filter(|name| !name.is_empty()).map(Into::into);
        appearance.color = Some(srgb([red, green, blue]));
        appearance.emissive = Some(srgb(source.emissive_factor()));
        appearance.metallic = Some(pbr.metallic_factor().clamp(0.0, 1.0));
        appearance.roughness = Some(pbr.roughness_factor().clamp(0.0, 1.0));
        let alpha = if source.alpha_mode() == AlphaMode::Blend { alpha.clamp(0.0, 1.0) } else { 1.0 };
        let transmitted = source.transmission().map_or(0.0, |own| own.transmission_factor().clamp(0.0, CLEAREST));
        appearance.transparency = Some(transmitted.max(1.0 - alpha));

        if let Some(info) = pbr.base_color_texture() {
            let Picture { texture, survey } = self.picture(&info.texture())?;
            (maps.opacity, maps.cutoff) = match source.alpha_mode() {
                AlphaMode::Mask if survey.has_alpha => {
                    (Some(texture.clone()), Some(source.alpha_cutoff().unwrap_or(0.5).clamp(0.0, 1.0)))
                }
                AlphaMode::Blend if survey.has_alpha => (Some(texture.clone()), survey.cutoff()),
                _ => (None, None),
            };
            appearance.texture = Some(texture);
        }
        if let Some(info) = source.normal_texture() {
            maps.normal = Some(self.picture(&info.texture())?.texture);
            appearance.bump_weight = Some(info.scale().clamp(0.0, 1e6));
        }
        if let Some(info) = pbr.metallic_roughness_texture() {
            maps.roughness = Some(self.picture(&info.texture())?.texture);
            maps.metallic = maps.roughness.clone();
        }
        if let Some(info) = source.emissive_texture() {
            maps.emissive = Some(self.picture(&info.texture())?.texture);
        }
        Ok(material)
    }

    /// From the JSON, since the crate's own view of an image panics if that is incomplete.
    fn picture(&mut self, texture: &gltf::Texture) -> Result<Picture> {
        let (File { document, buffers }, number) = (self.file, texture.source().index());
        let image = &document.as_json().images[number];
        if let Some(uri) = image.uri.as_deref().filter(|uri| !uri.starts_with("data:")) {
            return self.pictures.beside(self.files, self.path, &unescaped(uri));
        }
        let in_buffer = || {
            let view = document.views().nth(image.buffer_view?.value())?;
            Some(buffers.get(view.buffer().index())?.get(view.offset()..)?.get(..view.length())?.to_vec())
        };
        self.pictures.named(&format!("image {number} of {}", self.path.display()), || {
            let bytes = image.uri.as_deref().and_then(embedded).or_else(|| in_buffer().map(Ok));
            bytes.unwrap_or_else(|| Err(damaged("glTF", format!("image {number} lacks its data"))))
        })
    }
}

/// From amounts of light.
fn srgb(linear: [f32; 3]) -> Color {
    let encode =
        |light: f32| if light <= 0.003_130_8 { 12.92 * light } else { 1.055 * libm::powf(light, 1.0 / 2.4) - 0.055 };
    Color(linear.map(|light| if light < 1.0 { encode(light.max(0.0)) } else { 1.0 }))
}
