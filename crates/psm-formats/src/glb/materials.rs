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

/// Where a material has the number of a texture.
pub(crate) const TEXTURE_SLOTS: [&str; 4] = [
    "/pbrMetallicRoughness/baseColorTexture/index",
    "/pbrMetallicRoughness/metallicRoughnessTexture/index",
    "/emissiveTexture/index",
    "/normalTexture/index",
];

/// Each material gets the number of its finish.
pub(super) fn add(document: &mut Document, palette: &Palette) -> Result<()> {
    let mut textures = Textures::default();
    for number in 0..palette.finishes().len() {
        let material = describe(palette, number, |image, is_clamped| textures.embed(document, image, is_clamped))?;
        push(document, &material)?;
    }
    Ok(())
}

pub(crate) fn push(document: &mut Document, material: &Value) -> Result<usize> {
    if !material["normalTexture"]["extensions"].is_null() {
        document.extensions.insert(TEXTURE_TRANSFORM);
    }
    Ok(document.materials.push(material)?)
}

/// `texture` gives the number for an image, and for whether that is clamped.
pub(crate) fn describe(
    palette: &Palette,
    number: usize,
    mut texture: impl FnMut(Image, bool) -> Result<usize>,
) -> Result<Value> {
    let Finish { name, kind, look, appearance } = palette.get(number);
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
    let mut add = |image| texture(image, pictures.layout == Layout::Fit).map(|index| json!({"index": index}));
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
            material["normalTexture"]["extensions"] = json!({TEXTURE_TRANSFORM: {"scale": scale.to_array()}});
        }
    }
    Ok(material)
}

/// Each class has the name of its material.
pub(crate) fn legend(coloring: &Coloring) -> Value {
    let classes = coloring.colors().iter().zip(0..);
    let classes = classes.map(|(color, class)| json!({"name": coloring.class_name(class), "color": color.hex()}));
    let mut legend = json!({"attribute": coloring.name(), "classes": Value::from_iter(classes), "noValue": Coloring::NO_VALUE.hex()});
    if let Legend::Ramp(ticks) = coloring.legend() {
        legend["ticks"] = ticks.iter().map(|(share, text)| json!({"share": share, "text": text})).collect();
    }
    legend
}
