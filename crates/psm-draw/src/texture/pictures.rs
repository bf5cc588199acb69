//! The pictures of a finish, and the forms in which outputs need them.

use std::io::{self, Cursor};

use glam::{DVec2, Vec3, dvec2, vec3};
use image::{DynamicImage, ImageFormat, Rgb, RgbImage};
use psm_import::Result;
use psm_import::picture::{decode, dimensions};
use psm_model::{Appearance, Mapping, Maps, Terminal, Texture};

use crate::palette::leading_picture;

/// From black to white in a bump map of weight 1, as a share of its width.
const BUMP_DEPTH: f32 = 0.01;
/// From this opacity up a point hides all behind it, and from one minus this down it is not there.
pub const OPAQUE: f32 = 0.98;

/// What a finish must know of its texture coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layout {
    /// They count the leading picture at its own size.
    World,
    /// They hold for all pictures, which repeat.
    Planar,
    /// They hold for all pictures, and stay within them.
    Fit,
    /// They are those of a loaded model.
    Skin,
}

impl Layout {
    /// That of a terminal that is not drawn as its model.
    #[inline]
    pub(crate) fn of(terminal: &Terminal) -> Layout {
        match terminal.mapping() {
            Mapping::Planar(_) if Pictures::leading_of(terminal).is_some() => Layout::Planar,
            Mapping::Fit(_) if Pictures::leading_of(terminal).is_some() => Layout::Fit,
            _ => Layout::World,
        }
    }
}

/// All the pictures of one finish.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Pictures<'a> {
    /// Its colours.
    pub texture: Option<&'a Texture>,
    /// Its heights, unless it has a normal map.
    pub bump: Option<&'a Texture>,
    /// The rest.
    pub maps: &'a Maps,
    /// How they lie.
    pub layout: Layout,
    /// The one whose repetitions the coordinates of [`Layout::World`] count. Missing if there is no picture at all.
    pub leading: Option<&'a Texture>,
}

impl<'a> Pictures<'a> {
    pub(crate) fn new(appearance: &'a Appearance, maps: &'a Maps, layout: Layout) -> Self {
        let bump = appearance.bump.as_deref().filter(|_| maps.normal.is_none());
        Pictures { texture: appearance.texture.as_deref(), bump, maps, layout, leading: leading(appearance, maps) }
    }

    #[inline]
    pub(crate) fn leading_of(terminal: &Terminal<'a>) -> Option<&'a Texture> {
        leading(terminal.appearance(), &terminal.texturing().maps)
    }

    /// By what the coordinates are multiplied for the bump map, which alone may have a size of its own.
    pub fn bump_scale(&self) -> Result<DVec2> {
        match (self.bump, self.leading, self.layout) {
            (Some(bump), Some(leading), Layout::World) => Ok(repetition(leading)? / repetition(bump)?),
            _ => Ok(DVec2::ONE),
        }
    }

    /// Whether a solid shows its inside too: through its holes, or because a file need not wind its faces alike.
    pub fn shows_both_sides(&self) -> bool {
        self.maps.opacity.is_some() || self.layout == Layout::Skin
    }
}

#[inline]
fn leading<'a>(appearance: &'a Appearance, maps: &'a Maps) -> Option<&'a Texture> {
    leading_picture(appearance).or_else(|| maps.pictures().next())
}

/// The bytes of a PNG file.
pub fn encode_png(picture: impl Into<DynamicImage>) -> Result<Vec<u8>> {
    let mut png = Cursor::new(Vec::new());
    picture.into().write_to(&mut png, ImageFormat::Png).map_err(io::Error::other)?;
    Ok(png.into_inner())
}

/// The width and height of one repetition, in metres.
pub fn repetition(texture: &Texture) -> Result<DVec2> {
    let (width, height) = dimensions(&texture.bytes)?;
    Ok(dvec2(1.0, f64::from(height) / f64::from(width)) * texture.size)
}

/// The slopes of a height map as normals, with x to the right and y up the picture.
pub fn normal_map(bump: &Texture) -> Result<RgbImage> {
    let heights = decode(&bump.bytes)?.into_luma16();
    let (width, height) = heights.dimensions();
    let at = |x: u32, y: u32| f32::from(heights[(x % width, y % height)].0[0]) / f32::from(u16::MAX);
    let steepness = BUMP_DEPTH * width as f32 / 2.0;
    Ok(RgbImage::from_fn(width, height, |x, y| {
        let (across, down) = (at(x + 1, y) - at(x + width - 1, y), at(x, y + 1) - at(x, y + height - 1));
        let normal = vec3(-across * steepness, down * steepness, 1.0).normalize();
        Rgb(((normal + Vec3::ONE) * 127.5).round().to_array().map(|part| part as u8))
    }))
}
