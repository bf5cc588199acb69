//! A wrapping texture with its mip levels, so that it does not alias when minified.

use glam::{DVec2, UVec2, Vec3, Vec3A, uvec2};
use image::RgbImage;
use image::imageops::thumbnail;

/// A larger picture is scaled down first.
const LONGEST_SIDE: u32 = 2048;

struct Level {
    size: UVec2,
    texels: Vec<Vec3>,
}

pub struct Mipmap(Vec<Level>);

impl Mipmap {
    /// `decode` turns a byte into a linear value.
    pub fn new(mut picture: RgbImage, decode: impl Fn(u8) -> f32) -> Mipmap {
        let size = UVec2::from(picture.dimensions()).min(UVec2::splat(LONGEST_SIDE));
        if size != picture.dimensions().into() {
            picture = thumbnail(&picture, size.x, size.y);
        }
        let table: Vec<_> = (0..=u8::MAX).map(decode).collect();
        let texels = picture.pixels().map(|pixel| pixel.0.map(|byte| table[usize::from(byte)]).into()).collect();
        Mipmap(std::iter::successors(Some(Level { size, texels }), Level::downsampled).collect())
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
        self.texels[(at.y % self.size.y * self.size.x + at.x % self.size.x) as usize].into()
    }

    fn quad(&self, at: UVec2) -> [Vec3A; 4] {
        [uvec2(0, 0), uvec2(1, 0), uvec2(0, 1), uvec2(1, 1)].map(|step| self.texel(at + step))
    }

    fn downsampled(&self) -> Option<Level> {
        let size = (self.size + 1) / 2;
        let mean = |at: u32| self.quad(uvec2(at % size.x, at / size.x) * 2).into_iter().sum::<Vec3A>() / 4.0;
        (size != self.size)
            .then(|| Level { size, texels: (0..size.element_product()).map(|at| mean(at).into()).collect() })
    }

    fn bilinear(&self, uv: DVec2) -> Vec3A {
        let at = (DVec2::new(uv.x, -uv.y).fract_gl() + 1.0) * self.size.as_dvec2() - 0.5;
        let ([a, b, c, d], weight) = (self.quad(at.as_uvec2()), at.fract().as_vec2());
        a.lerp(b, weight.x).lerp(c.lerp(d, weight.x), weight.y)
    }
}
