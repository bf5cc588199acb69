//! A shaded picture, by ray tracing.
//!
//! Rays are traced in render space. For a parallel view that is the world, moved to the centre of the picture and scaled
//! so that one unit is one pixel. For a perspective it is the world about the eye, so that single precision is finest
//! where pixels are smallest. A primary ray finds the surface, shadow rays give the sun's visibility and the ambient
//! occlusion, and outlines are drawn where neighbouring samples differ.
//!
//! Every tile is a function of its position alone, so they may be made in any order.

mod backdrop;
mod camera;
mod extent;
mod geometry;
mod grid;
mod joints;
mod lighting;
mod material;
mod mipmap;
mod objects;
mod occlusion;
mod opacity;
mod outline;
mod ray_scene;
mod sample;
mod shadow;
mod strokes;
mod tile;

use glam::{IVec2, Vec2};
use image::RgbImage;
use psm_geometry::memory::{self, Need};
use psm_geometry::{Bounds, Number};
use psm_import::Result;
use rayon::prelude::*;

use crate::drawing::stamp_legend;
use crate::scene::Scene;
use crate::spec::ExportSpec;
use crate::sunlight::Sunlight;
use camera::Camera;
use lighting::Light;
use material::{Materials, Shader};
use outline::Outlines;
use ray_scene::RayScene;
use tile::Tile;

const TILE: usize = 96;
/// The share of the width, on the right, that a legend takes.
const LEGEND: f64 = 0.15;

/// A shaded picture, in perspective or in a parallel view that is fitted to the model. It gives its warnings.
pub fn picture(export: &ExportSpec) -> Result<(RgbImage, Vec<String>)> {
    let (width, height) = export.size;
    let (perspective, sun) = (export.chosen_camera()?, export.sun_direction()?.map(|sun| sun.as_vec3a()));
    let scene = match perspective {
        Some(perspective) => Scene::to_render_about(export, perspective.eye())?,
        None => Scene::to_render(export)?,
    };
    let coloring = scene.palette.coloring().cloned();
    let legend_width = if coloring.is_some() { (f64::from(width) * LEGEND).round() as u32 } else { 0 };
    let light = match sun {
        _ if coloring.is_some() => Light::Flat,
        Some(sun) => Light::Sun(sun),
        None if export.sun == Sunlight::Off => Light::Overcast,
        None => Light::Studio,
    };
    let size = Vec2::new((width - legend_width) as f32, height as f32);
    let camera = match perspective {
        Some(perspective) => Camera::perspective(export, &scene, size, perspective),
        None => Camera::parallel(export, &scene, size, sun.filter(|_| light != Light::Flat)),
    };
    let materials = Materials::new(export.model, &scene.palette)?;
    let triangles: usize = scene.meshes.iter().map(|mesh| mesh.indices.len() / 3).sum();
    drop(memory::Work::RayTracing.reserve(scene.instance_count() + triangles));
    let scene = RayScene::new(export, scene, camera)?;
    drop(memory::reserve(width as usize * height as usize, 4, Need::Picture));

    let mut picture = RgbImage::from_pixel(width, height, tile::encode(backdrop::PAPER, 0.0).into());
    let shows_model = paint(&mut picture, &Shader::new(&scene, materials, light), &Outlines::new(export, &scene));

    coloring.iter().for_each(|coloring| stamp_legend(coloring, &mut picture, legend_width));
    let of_camera = perspective.and_then(|_| camera_warning(export, &scene, shows_model));
    Ok((picture, coloring.and_then(|coloring| coloring.warning(export)).into_iter().chain(of_camera).collect()))
}

/// Fills as much as the camera covers, from the left. Gives whether any of that shows the model.
fn paint(picture: &mut RgbImage, shader: &Shader, outlines: &Outlines) -> bool {
    let (row_bytes, width) = (3 * picture.width() as usize, shader.scene.camera.size().x as usize);
    let band = |(band, rows): (usize, &mut [u8])| {
        let tile = |left: usize| {
            let size = IVec2::new(TILE.min(width - left) as i32, (rows.len() / row_bytes) as i32);
            (left, size.x as usize, Tile::new(shader, outlines, IVec2::new(left as i32, (band * TILE) as i32), size))
        };
        let tiles: Vec<_> = (0..width).into_par_iter().step_by(TILE).map(tile).collect();
        for (left, across, tile) in &tiles {
            for (row, part) in rows.chunks_mut(row_bytes).zip(tile.pixels.chunks(*across)) {
                row[3 * left..][..3 * across].copy_from_slice(part.as_flattened());
            }
        }
        tiles.iter().any(|(.., tile)| tile.shows_model)
    };
    picture.par_chunks_mut(row_bytes * TILE).enumerate().with_max_len(1).map(band).reduce(|| false, |a, b| a | b)
}

fn camera_warning(export: &ExportSpec, scene: &RayScene, shows_model: bool) -> Option<String> {
    if let Some(solid) = scene.solid_round_origin() {
        let label = export.model.terminal(solid.instance.terminal).label();
        return Some(format!(
            "the camera stands inside the solid `{label}`; move its eye, or open the model with --cut"
        ));
    }
    // A model that is empty, or wholly cut away, is no fault of the camera.
    (!shows_model && scene.camera.model_radius > 0.0).then(|| {
        let terminals = export.terminals.iter().filter_map(|&id| export.drawn(id));
        let bounds = terminals.map(|(_, shape, _)| shape.world_bounds()).fold(Bounds::EMPTY, Bounds::join);
        let [x, y, z] = bounds.centre().to_array().map(|part| Number((part * 100.0).round() / 100.0));
        format!("the camera sees nothing of the model, whose middle is at {x},{y},{z}")
    })
}
