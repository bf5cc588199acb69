//! Pictures with their channels where glTF wants them, each in a file once.

use std::collections::hash_map::Entry;

use image::imageops::{FilterType, resize};
use image::{ImageBuffer, Pixel, Rgb, RgbImage, Rgba, RgbaImage};
use psm_draw::texture::{Pictures, encode_png, normal_map};
use psm_import::Result;
use psm_import::picture::{self, decode};
use psm_model::Texture;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::document::Document;

const CLAMP_TO_EDGE: u32 = 33071;

#[derive(Clone, Copy)]
pub(crate) enum Image<'a> {
    AsItIs(&'a Texture),
    NormalsOf(&'a Texture),
    ColorAndOpacity(Option<&'a Texture>, &'a Texture),
    RoughnessAndMetallic(Option<&'a Texture>, Option<&'a Texture>),
}

impl<'a> Image<'a> {
    pub fn base_color(pictures: &Pictures<'a>) -> Option<Self> {
        let with_opacity =
            pictures.maps.opacity.as_deref().map(|opacity| Image::ColorAndOpacity(pictures.texture, opacity));
        with_opacity.or(pictures.texture.map(Image::AsItIs))
    }

    pub fn metallic_roughness(pictures: &Pictures<'a>) -> Option<Self> {
        match (pictures.maps.roughness.as_deref(), pictures.maps.metallic.as_deref()) {
            (None, None) => None,
            (Some(roughness), Some(metallic)) if roughness.path == metallic.path => Some(Image::AsItIs(roughness)),
            (roughness, metallic) => Some(Image::RoughnessAndMetallic(roughness, metallic)),
        }
    }

    pub fn normals(pictures: &Pictures<'a>) -> Option<Self> {
        pictures.maps.normal.as_deref().map(Image::AsItIs).or(pictures.bump.map(Image::NormalsOf))
    }

    /// Equal for images with equal bytes.
    pub fn key(self) -> String {
        let (tag, sources) = match self {
            Image::AsItIs(picture) => (0, [Some(picture), None]),
            Image::NormalsOf(bump) => (1, [Some(bump), None]),
            Image::ColorAndOpacity(color, opacity) => (2, [color, Some(opacity)]),
            Image::RoughnessAndMetallic(roughness, metallic) => (3, [roughness, metallic]),
        };
        format!("{tag}{:?}", sources.map(|source| source.map(|source| &source.path)))
    }

    pub fn bytes(self) -> Result<Vec<u8>> {
        match self {
            Image::AsItIs(picture) => Ok(picture.bytes.to_vec()),
            Image::NormalsOf(bump) => encode_png(normal_map(bump)?),
            Image::ColorAndOpacity(color, opacity) => {
                let (color, opacity) = of_one_size(or_white(color)?, picture::opacity(&opacity.bytes)?);
                encode_png(RgbaImage::from_fn(color.width(), color.height(), |x, y| {
                    let Rgb([red, green, blue]) = color[(x, y)];
                    Rgba([red, green, blue, opacity[(x, y)][0]])
                }))
            }
            Image::RoughnessAndMetallic(roughness, metallic) => {
                let (roughness, metallic) = of_one_size(or_white(roughness)?, or_white(metallic)?);
                let pixel = |x, y| Rgb([u8::MAX, roughness[(x, y)][1], metallic[(x, y)][2]]);
                encode_png(RgbImage::from_fn(roughness.width(), roughness.height(), pixel))
            }
        }
    }
}

fn or_white(picture: Option<&Texture>) -> Result<RgbImage> {
    picture.map_or(Ok(RgbImage::from_pixel(1, 1, Rgb([u8::MAX; 3]))), |picture| Ok(decode(&picture.bytes)?.into_rgb8()))
}

type Buffer<P> = ImageBuffer<P, Vec<u8>>;

/// That of the one with more pixels.
fn of_one_size<A, B>(one: Buffer<A>, other: Buffer<B>) -> (Buffer<A>, Buffer<B>)
where
    A: Pixel<Subpixel = u8> + 'static,
    B: Pixel<Subpixel = u8> + 'static,
{
    let sizes = [one.dimensions(), other.dimensions()];
    let (width, height) = std::cmp::max_by_key(sizes[0], sizes[1], |(width, height)| width * height);
    psm_geometry::memory::claim(24 * width as usize * height as usize, psm_geometry::memory::Need::Output);
    (resize(&one, width, height, FilterType::Triangle), resize(&other, width, height, FilterType::Triangle))
}

#[derive(Default)]
pub(crate) struct Textures {
    images: FxHashMap<String, usize>,
    textures: FxHashMap<(usize, bool), usize>,
    clamping_sampler: Option<usize>,
}

impl Textures {
    pub fn embed(&mut self, document: &mut Document, image: Image, is_clamped: bool) -> Result<usize> {
        self.add(document, image.key(), is_clamped, |document| {
            let bytes = image.bytes()?;
            let mime_type = picture::format(&bytes)?.to_mime_type();
            Ok(json!({"bufferView": document.add_bytes(bytes, None)?, "mimeType": mime_type}))
        })
    }

    /// `image` is only asked if the key is new. A picture that is clamped does not show its far edge at its near one.
    pub fn add(
        &mut self,
        document: &mut Document,
        key: String,
        is_clamped: bool,
        image: impl FnOnce(&mut Document) -> Result<Value>,
    ) -> Result<usize> {
        let source = match self.images.entry(key) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let image = image(document)?;
                *new.insert(document.images.push(&image)?)
            }
        };
        if let Some(&known) = self.textures.get(&(source, is_clamped)) {
            return Ok(known);
        }
        let mut texture = json!({"source": source});
        if is_clamped {
            let add = || document.samplers.push(&json!({"wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE}));
            texture["sampler"] = (*self.clamping_sampler.insert(self.clamping_sampler.map_or_else(add, Ok)?)).into();
        }
        let number = document.textures.push(&texture)?;
        self.textures.insert((source, is_clamped), number);
        Ok(number)
    }
}
