//! Finishes as glTF materials.

use glam::DVec2;
use psm_draw::coloring::{Coloring, Legend};
use psm_draw::palette::{Finish, Palette, linear};
use psm_draw::texture::Layout;
use psm_import::Result;
use psm_model::Kind;
use serde_json::{Value, json};

use super::document::Document;
use super::textures::{Image, Textures};

const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";

/// Each material gets the number of its finish.
pub(super) fn add(document: &mut Document, palette: &Palette) -> Result<()> {
    let mut textures = Textures::default();
    for (number, Finish { name, kind, look, appearance }) in palette.finishes().enumerate() {
        let (pictures, [red, green, blue]) = (palette.pictures(number), linear(look.color).map(|part| part.min(1.0)));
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
        match (&pictures.maps.opacity, pictures.maps.cutoff) {
            (Some(_), Some(cutoff)) if look.alpha == 1.0 => {
                (material["alphaMode"], material["alphaCutoff"]) = ("MASK".into(), cutoff.into());
            }
            (opacity, _) if opacity.is_some() || look.alpha < 1.0 => material["alphaMode"] = "BLEND".into(),
            _ => {}
        }
        if *kind == Kind::Sheet || pictures.shows_both_sides() {
            material["doubleSided"] = true.into();
        }
        let mut add = |image| {
            Ok::<_, psm_import::Error>(json!({"index": textures.add(document, image, pictures.layout == Layout::Fit)?}))
        };
        if let Some(image) = Image::base_color(pictures) {
            material["pbrMetallicRoughness"]["baseColorTexture"] = add(image)?;
        }
        if let Some(image) = Image::metallic_roughness(pictures) {
            material["pbrMetallicRoughness"]["metallicRoughnessTexture"] = add(image)?;
        }
        if let Some(emissive) = &pictures.maps.emissive {
            material["emissiveTexture"] = add(Image::AsItIs(emissive))?;
        }
        if let Some(image) = Image::normals(pictures) {
            material["normalTexture"] = add(image)?;
            material["normalTexture"]["scale"] = appearance.bump_weight.unwrap_or(1.0).into();
            let scale = pictures.bump_scale()?;
            if scale != DVec2::ONE {
                document.extensions.insert(TEXTURE_TRANSFORM);
                material["normalTexture"]["extensions"] = json!({TEXTURE_TRANSFORM: {"scale": scale.to_array()}});
            }
        }
        document.materials.push(&material)?;
    }
    Ok(())
}

/// Each class has the name of its material.
pub(super) fn legend(coloring: &Coloring) -> Value {
    let classes = coloring.colors().iter().zip(0..);
    let classes = classes.map(|(color, class)| json!({"name": coloring.class_name(class), "color": color.hex()}));
    let mut legend = json!({"attribute": coloring.name(), "classes": Value::from_iter(classes), "noValue": Coloring::NO_VALUE.hex()});
    if let Legend::Ramp(ticks) = coloring.legend() {
        legend["ticks"] = ticks.iter().map(|(share, text)| json!({"share": share, "text": text})).collect();
    }
    legend
}
