//! A PNG file: a shaded picture, or one drawing of the set.

use std::io::{self, Write};

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use psm_import::{Error, Result};

use crate::spec::ExportSpec;
use crate::{drawing, render};

const LONGEST_SIDE: u32 = 16_384;

/// It gives its warnings.
pub fn write_png(export: &ExportSpec, out: &mut dyn Write) -> Result<Vec<String>> {
    let (width, height) = export.size;
    if width.min(height) == 0 || width.max(height) > LONGEST_SIDE {
        return Err(Error::Content(format!(
            "a picture cannot be {width}x{height}; each side of --size must be from 1 to {LONGEST_SIDE} pixels"
        )));
    }
    let (picture, warnings) =
        if export.drawing.is_some() { drawing::picture(export) } else { render::picture(export) }?;
    let encoder = PngEncoder::new_with_quality(out, CompressionType::Default, FilterType::Adaptive);
    encoder.write_image(&picture, width, height, ExtendedColorType::Rgb8).map_err(io::Error::other)?;
    Ok(warnings)
}
