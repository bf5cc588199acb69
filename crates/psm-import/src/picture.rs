//! The pictures that textures and bump maps are made of.

use std::io::Cursor;

use image::{DynamicImage, ImageError, ImageFormat, ImageReader, Limits};

use crate::{Error, Result};

const LARGEST_SIDE: u32 = 16_384;

/// Refuses what is no usable PNG or JPEG picture.
pub fn check_picture(bytes: &[u8]) -> Result<()> {
    decode(bytes).map(drop)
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
