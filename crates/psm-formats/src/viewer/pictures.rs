//! The pictures that the page needs, and the passes in which it draws what has them.

use std::sync::Arc;

use image::DynamicImage;
use indexmap::IndexMap;
use psm_draw::texture::{Layout, OPAQUE, Pictures, encode_png, normal_map};
use psm_geometry::memory::{self, Need};
use psm_import::{Result, picture};
use psm_model::Texture;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::{Value, json};

use super::packet::Packet;

/// Every graphics card takes this. A larger picture is scaled down.
const LONGEST_SIDE: u32 = 4096;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Content {
    AsItIs,
    Opacity,
    NormalsOfHeights,
}

#[derive(Default)]
pub(super) struct Album {
    files: IndexMap<(Arc<str>, Content), Arc<[u8]>, FxBuildHasher>,
    averages: FxHashMap<Arc<str>, [u8; 3]>,
}

impl Album {
    /// The mean colour of a texture; white for none.
    pub fn average(&mut self, texture: Option<&Texture>) -> Result<[u8; 3]> {
        let Some(texture) = texture else { return Ok([u8::MAX; 3]) };
        if let Some(&known) = self.averages.get(&texture.path) {
            return Ok(known);
        }
        let average = picture::average_color(&texture.bytes)?;
        Ok(*self.averages.entry(texture.path.clone()).or_insert(average))
    }

    /// Each draws, in some layer, the points whose opacity is within `kept`. What fades needs two: one for where it is
    /// opaque, and one among the glass.
    pub fn passes(&mut self, pictures: &Pictures, bump_weight: Option<f32>, layer: &str) -> Result<Vec<Value>> {
        let normals = match &pictures.maps.normal {
            Some(normals) => self.number(Some(normals), Content::AsItIs)?,
            None => self.number(pictures.bump, Content::NormalsOfHeights)?,
        };
        let common = json!({
            "texture": self.number(pictures.texture, Content::AsItIs)?,
            "opacity": self.number(pictures.maps.opacity.as_deref(), Content::Opacity)?,
            "normals": normals,
            "normalScale": pictures.bump_scale()?.to_array(),
            "normalWeight": bump_weight.unwrap_or(1.0),
            "isClamped": pictures.layout == Layout::Fit,
            "isTwoSided": pictures.shows_both_sides(),
        });
        let pass = |layer: &str, kept: [f32; 2], fades: bool| {
            let mut pass = common.clone();
            (pass["layer"], pass["kept"], pass["fades"]) = (layer.into(), json!(kept), fades.into());
            pass
        };
        Ok(match (&pictures.maps.opacity, pictures.maps.cutoff, layer) {
            (None, ..) => vec![pass(layer, [0.0, 2.0], false)],
            (_, Some(cutoff), _) => vec![pass(layer, [cutoff, 2.0], false)],
            (.., "glass" | "void") => vec![pass(layer, [1.0 - OPAQUE, 2.0], true)],
            _ => vec![pass(layer, [OPAQUE, 2.0], false), pass("glass", [1.0 - OPAQUE, OPAQUE], true)],
        })
    }

    /// Gives the section and the length in bytes of each file.
    pub fn pack(self, packet: &mut Packet) -> Vec<Value> {
        let describe = |bytes: Arc<[u8]>| {
            memory::claim(bytes.len(), Need::Output);
            let word = |four: &[u8]| four.iter().rfold(0, |word, &byte| word << 8 | u32::from(byte));
            json!({"file": packet.section(bytes.chunks(4).map(word).collect()), "length": bytes.len()})
        };
        self.files.into_values().map(describe).collect()
    }

    fn number(&mut self, texture: Option<&Texture>, content: Content) -> Result<Option<usize>> {
        let Some(texture) = texture else { return Ok(None) };
        let key = (texture.path.clone(), content);
        if !self.files.contains_key(&key) {
            self.files.insert(key.clone(), file(texture, content)?);
        }
        Ok(self.files.get_index_of(&key))
    }
}

fn file(texture: &Texture, content: Content) -> Result<Arc<[u8]>> {
    let (width, height) = picture::dimensions(&texture.bytes)?;
    let fits = width.max(height) <= LONGEST_SIDE;
    let pixels: DynamicImage = match content {
        Content::AsItIs if fits && !picture::has_orientation(&texture.bytes)? => return Ok(texture.bytes.clone()),
        Content::AsItIs => picture::decode(&texture.bytes)?.into_rgb8().into(),
        Content::Opacity => picture::opacity(&texture.bytes)?.into(),
        Content::NormalsOfHeights => normal_map(texture)?.into(),
    };
    let pixels = if fits { pixels } else { pixels.thumbnail_exact(width.min(LONGEST_SIDE), height.min(LONGEST_SIDE)) };
    Ok(encode_png(pixels)?.into())
}
