//! The colours of a tile: its samples, lit, shaded and outlined.

use std::sync::LazyLock;

use glam::{IVec2, Vec2, Vec3A};

use super::grid::{APRON, Grid, SUBSAMPLES, primary_subpixel, subpixel_centre};
use super::lighting::Visibility;
use super::material::Shader;
use super::occlusion;
use super::outline::Outlines;
use super::shadow::Shadows;

const OUTLINE_COLOR: Vec3A = Vec3A::new(30.0, 28.0, 32.0);

/// The sRGB value, from 0 to 255, for evenly spaced square roots of a linear value.
static SRGB: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let encode =
        |light: f32| if light < 0.003_130_8 { 12.92 * light } else { 1.055 * libm::powf(light, 1.0 / 2.4) - 0.055 };
    (0..=SRGB_STEPS).map(|step| step as f32 / SRGB_STEPS as f32).map(|root| 255.0 * encode(root * root)).collect()
});
const SRGB_STEPS: usize = 2048;

pub struct Tile {
    /// Row by row.
    pub pixels: Vec<[u8; 3]>,
    pub shows_model: bool,
}

impl Tile {
    pub fn new(shader: &Shader, outlines: &Outlines, corner: IVec2, size: IVec2) -> Tile {
        let grid = Grid::trace(shader.scene, corner, size);
        let shadows = Shadows::trace(shader.scene, shader.lighting.sun, &grid);
        let sky = match shader.lighting.is_flat {
            true => vec![1.0; grid.pixels.len()],
            false => occlusion::sky_visibility(shader.scene, &grid),
        };
        let pixel = |at: IVec2| encode(shade(shader, &grid, &shadows, &sky, at), outlines.coverage(&grid, at));
        let shows_model = |at| grid.pixels[grid.index(at)].sample.shows_model();
        let inside = || grid.within(IVec2::splat(APRON));
        Tile { pixels: inside().map(pixel).collect(), shows_model: inside().any(shows_model) }
    }
}

/// In sRGB, under so much of an outline.
pub fn encode(radiance: Vec3A, coverage: f32) -> [u8; 3] {
    let steps = radiance.clamp(Vec3A::ZERO, Vec3A::ONE).sqrt() * SRGB_STEPS as f32 + 0.5;
    let color = Vec3A::from(steps.to_array().map(|step| SRGB[step as usize]));
    (color.lerp(OUTLINE_COLOR.min(color), coverage) + 0.5).to_array().map(|part| part as u8)
}

fn shade(shader: &Shader, grid: &Grid, shadows: &Shadows, sky: &[f32], at: IVec2) -> Vec3A {
    let around @ [own, ..] = grid.neighbourhood(at);
    let pixel = &grid.pixels[own];
    if pixel.subsamples.is_empty() {
        let visibility = Visibility { sun: shadows.mean_light(own), sky: sky[own] };
        return shader.composite(&pixel.sample, visibility, 0.5 - subpixel_centre(primary_subpixel(at)));
    }
    // Subsamples on the same surface are shaded once.
    let mut is_shaded = [false; SUBSAMPLES];
    let mut sum = Vec3A::ZERO;
    for (first, sample) in pixel.subsamples.iter().enumerate() {
        if is_shaded[first] {
            continue;
        }
        let (mut count, mut sunlight) = (0.0, 0.0);
        for (subpixel, other) in pixel.subsamples.iter().enumerate().skip(first) {
            if subpixel == first || (!is_shaded[subpixel] && other.is_continuous_with(sample)) {
                is_shaded[subpixel] = true;
                (count, sunlight) = (count + 1.0, sunlight + shadows.light(own, subpixel));
            }
        }
        let alike =
            around.iter().find(|&&other| occlusion::is_shared(&sample.opaque, &grid.pixels[other].sample.opaque));
        let visibility = Visibility { sun: sunlight / count, sky: sky[*alike.unwrap_or(&own)] };
        sum += shader.composite(sample, visibility, Vec2::ZERO).min(Vec3A::ONE) * count;
    }
    sum / SUBSAMPLES as f32
}
