//! How much of a surface is there, where that varies over one object.

use std::sync::Arc;

use glam::DVec2;
use psm_import::Result;

use super::mipmap::{Channels, Mipmap, Mipmaps};
use crate::palette::{Finish, Palette};
use crate::texture::Layout;

/// That of one finish.
pub struct Opacity {
    pub alpha: f32,
    map: Option<Arc<Mipmap>>,
    cutoff: Option<f32>,
}

impl Opacity {
    /// One for each finish.
    pub fn all(palette: &Palette) -> Result<Vec<Opacity>> {
        let mut mipmaps = Mipmaps::default();
        let opacity = |(number, finish): (usize, &Finish)| {
            let pictures = palette.pictures(number);
            let map =
                mipmaps.get(pictures.maps.opacity.as_deref(), Channels::Opacity, pictures.layout == Layout::Fit)?;
            Ok(Opacity { alpha: finish.look.alpha, map, cutoff: pictures.maps.cutoff })
        };
        palette.finishes().enumerate().map(opacity).collect()
    }

    pub fn varies(&self) -> bool {
        self.map.is_some()
    }

    /// Whether it may be neither opaque nor clear.
    pub fn fades(&self) -> bool {
        self.alpha < 1.0 || (self.varies() && self.cutoff.is_none())
    }

    /// Unfiltered, since the edge of a hole is supersampled as any other.
    pub fn at(&self, uv: impl FnOnce() -> DVec2) -> f32 {
        let Some(map) = &self.map else { return self.alpha };
        let share = map.trilinear(uv(), DVec2::ZERO).x;
        self.alpha * self.cutoff.map_or(share, |cutoff| f32::from(share >= cutoff))
    }
}
