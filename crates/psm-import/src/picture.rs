//! The pictures that textures and bump maps are made of.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{
    DynamicImage, GenericImageView, GrayImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, Luma,
};

use crate::{Error, Result};

const LARGEST_SIDE: u32 = 16_384;
/// A survey looks at about so many rows and columns.
const SURVEYED_SIDE: u32 = 256;

/// Refuses what is no usable PNG or JPEG picture.
pub fn check_picture(bytes: &[u8]) -> Result<()> {
    decode(bytes).map(drop)
}

/// What the pixels of a picture tell of its use.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Survey {
    /// Whether some pixel is not opaque.
    pub has_alpha: bool,
    /// Whether its mean is the light blue of normals that point straight out.
    pub is_like_normals: bool,
    is_stencil: bool,
}

impl Survey {
    /// As an opacity map, a picture that is nearly all clear or opaque cuts a surface out; any other lets it fade.
    pub fn cutoff(self) -> Option<f32> {
        self.is_stencil.then_some(0.5)
    }
}

/// It refuses what [`check_picture`] does.
pub fn survey(bytes: &[u8]) -> Result<Survey> {
    let picture = decode(bytes)?;
    let (has_alpha, (width, height)) = (has_alpha(&picture), picture.dimensions());
    // An odd step does not keep time with the bars of a railing.
    let along = |side: u32| (0..side).step_by((side / SURVEYED_SIDE) as usize | 1);
    let (mut sums, mut count, mut halftones) = ([0_u32; 3], 0, 0);
    for [red, green, blue, alpha] in
        along(height).flat_map(|y| along(width).map(move |x| (x, y))).map(|(x, y)| picture.get_pixel(x, y).0)
    {
        sums = [sums[0] + u32::from(red), sums[1] + u32::from(green), sums[2] + u32::from(blue)];
        halftones += u32::from((16..240).contains(if has_alpha { &alpha } else { &green }));
        count += 1;
    }
    let [red, green, blue] = sums.map(|sum| sum / count.max(1));
    let is_like_normals = red.abs_diff(128) < 24 && green.abs_diff(128) < 24 && blue > 190;
    Ok(Survey { has_alpha, is_like_normals, is_stencil: halftones <= count / 8 })
}

/// Red, green and blue. It refuses what [`check_picture`] does.
pub fn average_color(bytes: &[u8]) -> Result<[u8; 3]> {
    Ok(decode(bytes)?.thumbnail_exact(1, 1).into_rgb8()[(0, 0)].0)
}

/// Whether some pixel is not opaque.
pub fn has_alpha(picture: &DynamicImage) -> bool {
    picture.color().has_alpha() && picture.pixels().any(|(.., pixel)| pixel[3] < u8::MAX)
}

/// What a picture means as an opacity map: its alpha channel, or its brightness if it is all opaque.
pub fn opacity(bytes: &[u8]) -> Result<GrayImage> {
    let picture = decode(bytes)?;
    if !has_alpha(&picture) {
        return Ok(picture.into_luma8());
    }
    Ok(GrayImage::from_fn(picture.width(), picture.height(), |x, y| Luma([picture.get_pixel(x, y)[3]])))
}

/// Whether a camera has noted that it is to be turned. A browser obeys that, though no reader of models does.
pub fn has_orientation(bytes: &[u8]) -> Result<bool> {
    let orientation = reader(bytes)?.into_decoder().map_err(explain)?.orientation();
    Ok(orientation.is_ok_and(|orientation| orientation != Orientation::NoTransforms))
}

/// PNG or JPEG.
pub fn format(bytes: &[u8]) -> Result<ImageFormat> {
    let known = image::guess_format(bytes).ok().filter(|format| matches!(format, ImageFormat::Png | ImageFormat::Jpeg));
    known.ok_or_else(|| Error::Content("it is not a PNG or JPEG picture".into()))
}

fn reader(bytes: &[u8]) -> Result<ImageReader<Cursor<&[u8]>>> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format(bytes)?);
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LARGEST_SIDE), Some(LARGEST_SIDE));
    reader.limits(limits);
    Ok(reader)
}

/// The width and the height in pixels, from the header alone.
pub fn dimensions(bytes: &[u8]) -> Result<(u32, u32)> {
    reader(bytes)?.into_dimensions().map_err(explain)
}

/// All of its pixels.
pub fn decode(bytes: &[u8]) -> Result<DynamicImage> {
    reader(bytes)?.decode().map_err(explain)
}

fn explain(error: ImageError) -> Error {
    Error::Content(match error {
        ImageError::Limits(_) => {
            format!("the picture is too large; the limits are {LARGEST_SIDE} pixels a side and 512 MiB unpacked")
        }
        other => format!("the picture is damaged ({other})"),
    })
}
