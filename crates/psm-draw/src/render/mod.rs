//! A shaded picture, by ray tracing.
//!
//! The camera is orthographic. Rays are traced in render space: the world, moved to the centre of the picture and
//! scaled so that one unit is one pixel. A primary ray finds the surface, shadow rays give the sun's visibility and the
//! ambient occlusion, and outlines are drawn where neighbouring samples differ.
//!
//! Every pixel is a function of its position alone, so tiles may be made in any order.

mod camera;
mod geometry;
mod light;
mod material;
mod mipmap;
mod opacity;
mod outline;
mod ray_scene;
mod sample;
mod tile;

use std::io::{self, Write};

use glam::{IVec2, UVec2};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};
use psm_geometry::memory::{self, Need};
use psm_import::{Error, Result};
use rayon::prelude::*;

use crate::scene::Scene;
use crate::spec::ExportSpec;
use material::Materials;
use ray_scene::RayScene;
use tile::Tile;

const LONGEST_SIDE: u32 = 16_384;
const TILE: usize = 96;

/// A shaded picture in a parallel view, fitted to the model.
pub fn write_png(export: &ExportSpec, out: &mut dyn Write) -> Result<()> {
    let (width, height) = export.size;
    if width.min(height) == 0 || width.max(height) > LONGEST_SIDE {
        return Err(Error::Content(format!(
            "a picture cannot be {width}x{height}; each side of --size must be from 1 to {LONGEST_SIDE} pixels"
        )));
    }
    let scene = Scene::to_render(export)?;
    let materials = Materials::new(export.model, &scene.palette)?;
    let triangles: usize = scene.meshes.iter().map(|mesh| mesh.indices.len() / 3).sum();
    drop(memory::Work::RayTracing.reserve(scene.instance_count() + triangles));
    let scene = RayScene::new(export, scene)?;
    drop(memory::reserve(width as usize * height as usize, 4, Need::Picture));

    let row_bytes = 3 * width as usize;
    let mut pixels = vec![0; row_bytes * height as usize];
    pixels.par_chunks_mut(row_bytes * TILE).enumerate().with_max_len(1).for_each(|(band, rows)| {
        let tile = |left: usize| {
            let size = UVec2::new(TILE.min(width as usize - left) as u32, (rows.len() / row_bytes) as u32);
            (
                left,
                size.x as usize,
                Tile::new(&scene, IVec2::new(left as i32, (band * TILE) as i32), size).pixels(&materials),
            )
        };
        for (left, across, tile) in (0..width as usize).into_par_iter().step_by(TILE).map(tile).collect::<Vec<_>>() {
            for (row, part) in rows.chunks_mut(row_bytes).zip(tile.chunks(across)) {
                row[3 * left..][..3 * across].copy_from_slice(part.as_flattened());
            }
        }
    });
    let encoder = PngEncoder::new_with_quality(out, CompressionType::Default, FilterType::Adaptive);
    Ok(encoder.write_image(&pixels, width, height, ExtendedColorType::Rgb8).map_err(io::Error::other)?)
}
