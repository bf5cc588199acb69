//! A texture with its mip levels, so that it does not alias when minified.

use std::sync::Arc;

use glam::{DVec2, UVec2, Vec3, Vec3A, uvec2};
use image::imageops::thumbnail;
use image::{DynamicImage, RgbImage};
use psm_geometry::memory::{self, Need};
use psm_import::Result;
use psm_import::picture::{decode, opacity};
use psm_model::{Color, Texture};
use rustc_hash::FxHashMap;

use crate::palette::linear;
use crate::texture::normal_map;

/// A larger picture is scaled down first.
const LONGEST_SIDE: u32 = 2048;

struct Level {
    size: UVec2,
    texels: Vec<Vec3>,
    /// Whether its edges go on beyond it. Otherwise it repeats.
    is_clamped: bool,
}

pub struct Mipmap(Vec<Level>);

/// What the bytes of a picture mean.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Channels {
    Color,
    Heights,
    Normals,
    Shares,
    Opacity,
}

/// Makes each once.
#[derive(Default)]
pub struct Mipmaps(FxHashMap<(Arc<str>, Channels, bool), Arc<Mipmap>>);

impl Mipmaps {
    pub fn get(
        &mut self,
        texture: Option<&Texture>,
        channels: Channels,
        is_clamped: bool,
    ) -> Result<Option<Arc<Mipmap>>> {
        let Some(texture) = texture else { return Ok(None) };
        let key = (texture.path.clone(), channels, is_clamped);
        if let Some(known) = self.0.get(&key) {
            return Ok(Some(known.clone()));
        }
        let picture = match channels {
            Channels::Heights => normal_map(texture)?,
            Channels::Opacity => DynamicImage::from(opacity(&texture.bytes)?).into_rgb8(),
            Channels::Color | Channels::Normals | Channels::Shares => decode(&texture.bytes)?.into_rgb8(),
        };
        let mipmap = Mipmap::new(picture, is_clamped, |byte| match channels {
            Channels::Color => linear(Color([f32::from(byte) / 255.0; 3]))[0],
            Channels::Heights | Channels::Normals => f32::from(byte) / 127.5 - 1.0,
            Channels::Shares | Channels::Opacity => f32::from(byte) / 255.0,
        });
        Ok(Some(self.0.entry(key).or_insert(mipmap.into()).clone()))
    }
}

impl Mipmap {
    /// `decode` turns a byte into a linear value.
    fn new(mut picture: RgbImage, is_clamped: bool, decode: impl Fn(u8) -> f32) -> Mipmap {
        let size = UVec2::from(picture.dimensions()).min(UVec2::splat(LONGEST_SIDE));
        if size != picture.dimensions().into() {
            picture = thumbnail(&picture, size.x, size.y);
        }
        memory::claim(4 * size_of::<Vec3>() * size.element_product() as usize / 3, Need::Picture);
        let table: Vec<_> = (0..=u8::MAX).map(decode).collect();
        let texels = picture.pixels().map(|pixel| pixel.0.map(|byte| table[usize::from(byte)]).into()).collect();
        Mipmap(std::iter::successors(Some(Level { size, texels, is_clamped }), Level::downsampled).collect())
    }

    /// `footprint` is a pixel's size in the units of `uv`, whose v points up.
    pub fn trilinear(&self, uv: DVec2, footprint: DVec2) -> Vec3A {
        let texels = (footprint * self.0[0].size.as_dvec2()).max_element() as f32;
        let lod = libm::log2f(texels.max(1.0)).min(self.0.len() as f32 - 1.0);
        let at = |level: usize| self.0[level.min(self.0.len() - 1)].bilinear(uv);
        at(lod as usize).lerp(at(lod as usize + 1), lod.fract())
    }
}

impl Level {
    fn texel(&self, at: UVec2) -> Vec3A {
        let at = if self.is_clamped { at.min(self.size - 1) } else { at % self.size };
        self.texels[(at.y * self.size.x + at.x) as usize].into()
    }

    fn quad(&self, at: UVec2) -> [Vec3A; 4] {
        [uvec2(0, 0), uvec2(1, 0), uvec2(0, 1), uvec2(1, 1)].map(|step| self.texel(at + step))
    }

    fn downsampled(&self) -> Option<Level> {
        let size = (self.size + 1) / 2;
        let mean = |at: u32| self.quad(uvec2(at % size.x, at / size.x) * 2).into_iter().sum::<Vec3A>() / 4.0;
        (size != self.size).then(|| Level {
            size,
            texels: (0..size.element_product()).map(|at| mean(at).into()).collect(),
            ..*self
        })
    }

    fn bilinear(&self, uv: DVec2) -> Vec3A {
        let size = self.size.as_dvec2();
        let at = match self.is_clamped {
            true => (uv.with_y(1.0 - uv.y) * size - 0.5).clamp(DVec2::ZERO, size),
            false => (uv.with_y(-uv.y).fract_gl() + 1.0) * size - 0.5,
        };
        let ([a, b, c, d], weight) = (self.quad(at.as_uvec2()), at.fract().as_vec2());
        a.lerp(b, weight.x).lerp(c.lerp(d, weight.x), weight.y)
    }
}
