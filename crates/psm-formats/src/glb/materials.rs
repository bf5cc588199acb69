//! Finishes as glTF materials, with their pictures embedded.

use std::io::{self, Cursor};
use std::sync::Arc;

use glam::DVec2;
use image::ImageFormat;
use psm_draw::palette::{Finish, Palette, leading_picture, linear};
use psm_draw::texture::{normal_map, repetition};
use psm_import::{Result, picture};
use psm_model::{Kind, Texture};
use rustc_hash::FxHashMap;
use serde_json::json;

use super::document::Document;

const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Use {
    Color,
    Normals,
}

type Textures = FxHashMap<(Arc<str>, Use), usize>;

/// Each material gets the number of its finish.
pub(super) fn add(document: &mut Document, palette: &Palette) -> Result<()> {
    let mut textures = Textures::default();
    for Finish { name, kind, look, appearance } in palette.finishes() {
        let [red, green, blue] = linear(look.color).map(|part| part.min(1.0));
        let mut material = json!({
            "name": **name,
            "pbrMetallicRoughness": {
                "baseColorFactor": [red, green, blue, look.alpha],
                "metallicFactor": look.metallic,
                "roughnessFactor": look.roughness,
            },
        });
        if look.emissive.0 != [0.0; 3] {
            material["emissiveFactor"] = json!(linear(look.emissive).map(|part| part.min(1.0)));
        }
        if look.alpha < 1.0 {
            material["alphaMode"] = "BLEND".into();
        }
        if *kind == Kind::Sheet {
            material["doubleSided"] = true.into();
        }
        if let Some(texture) = &appearance.texture {
            let index = add_texture(document, &mut textures, texture, Use::Color)?;
            material["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": index});
        }
        if let (Some(bump), Some(leading)) = (&appearance.bump, leading_picture(appearance)) {
            let index = add_texture(document, &mut textures, bump, Use::Normals)?;
            material["normalTexture"] = json!({"index": index, "scale": appearance.bump_weight.unwrap_or(1.0)});
            let scale = repetition(leading)? / repetition(bump)?;
            if scale != DVec2::ONE {
                document.extensions.insert(TEXTURE_TRANSFORM);
                material["normalTexture"]["extensions"] = json!({TEXTURE_TRANSFORM: {"scale": scale.to_array()}});
            }
        }
        document.materials.push(&material)?;
    }
    Ok(())
}

fn add_texture(document: &mut Document, textures: &mut Textures, texture: &Texture, purpose: Use) -> Result<usize> {
    if let Some(&known) = textures.get(&(texture.path.clone(), purpose)) {
        return Ok(known);
    }
    let bytes = match purpose {
        Use::Color => texture.bytes.to_vec(),
        Use::Normals => {
            let mut png = Cursor::new(Vec::new());
            normal_map(texture)?.write_to(&mut png, ImageFormat::Png).map_err(io::Error::other)?;
            png.into_inner()
        }
    };
    let mime_type = picture::format(&bytes)?.to_mime_type();
    let view = document.add_bytes(bytes, None)?;
    let image = document.images.push(&json!({"bufferView": view, "mimeType": mime_type}))?;
    let number = document.textures.push(&json!({"source": image}))?;
    textures.insert((texture.path.clone(), purpose), number);
    Ok(number)
}
