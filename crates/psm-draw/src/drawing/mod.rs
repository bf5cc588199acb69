//! Plans, sections and elevations, on sheets that can be handed over.
//!
//! `subject` reads the model as buildings, and `set` says which `view`s of it there are. For each, `framing` and
//! `layout` pick the paper and the scale, `staging` the shapes and their cuts, `paint` and `figure` make its fills and
//! lines, and `annotation` what is written on it. `sheets` puts those together with a `title_block` and its `key_plan`.
//! `outlines` is no drawing, but the plain shapes for CAD.

mod annotation;
mod cad;
mod figure;
mod framing;
mod ground;
mod key_plan;
mod layers;
mod layout;
mod legend;
mod outlines;
mod paint;
mod schedules;
mod set;
mod sheets;
mod staging;
mod subject;
mod title_block;
mod view;

use std::io::Write;

use image::RgbImage;
use psm_geometry::memory::{self, Need};
use psm_import::Result;

use crate::page::{Page, pdf, raster, svg};
pub use crate::projection::plan_lines;
use crate::spec::ExportSpec;
pub use cad::write_dxf;
pub(crate) use legend::stamp as stamp_legend;
use sheets::Sheets;

/// The whole set, unless one drawing or a cut is asked for. Like the others here, it gives its warnings.
pub fn write_pdf(export: &ExportSpec, out: &mut dyn Write) -> Result<Vec<String>> {
    let mut sheets = Sheets::new(export, true)?;
    let pages = sheets.pages()?;
    sheets.warn_of_lacking_letters(&pages);
    pdf::write(&pages, out)?;
    Ok(sheets.warnings)
}

/// One sheet.
pub fn write_svg(export: &ExportSpec, out: &mut dyn Write) -> Result<Vec<String>> {
    let (page, warnings) = single_page(export)?;
    svg::write(&page, out)?;
    Ok(warnings)
}

/// One sheet, as large as it fits.
pub(crate) fn picture(export: &ExportSpec) -> Result<(RgbImage, Vec<String>)> {
    let ((page, warnings), (width, height)) = (single_page(export)?, export.size);
    drop(memory::reserve(width as usize * height as usize, 7, Need::Picture));
    let mut picture = RgbImage::from_pixel(width, height, [u8::MAX; 3].into());
    raster::paint(&page, &mut picture);
    Ok((picture, warnings))
}

fn single_page(export: &ExportSpec) -> Result<(Page, Vec<String>)> {
    let mut sheets = Sheets::new(export, false)?;
    let page = sheets.single()?.page;
    sheets.warn_of_lacking_letters(std::slice::from_ref(&page));
    Ok((page, sheets.warnings))
}
