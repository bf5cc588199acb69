//! A tile of the picture, with adaptive supersampling: one ray for each pixel, and nine at edges.

use std::sync::LazyLock;

use glam::{IVec2, UVec2, Vec2, Vec3A, ivec2};

use super::light::{self, PERIOD, Visibility};
use super::material::Materials;
use super::outline::darkness;
use super::ray_scene::RayScene;
use super::sample::{Sample, SurfacePoint};

/// Samples along the side of a pixel.
const SUBSAMPLES: i32 = 3;
/// Pixels traced beyond the tile's edge, for those inside to compare themselves with.
const APRON: i32 = PERIOD;
const OUTLINE_COLOR: Vec3A = Vec3A::new(30.0, 28.0, 32.0);

/// The sRGB value, from 0 to 255, for evenly spaced square roots of a linear value.
static SRGB: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let encode =
        |light: f32| if light < 0.003_130_8 { 12.92 * light } else { 1.055 * libm::powf(light, 1.0 / 2.4) - 0.055 };
    (0..=SRGB_STEPS).map(|step| step as f32 / SRGB_STEPS as f32).map(|root| 255.0 * encode(root * root)).collect()
});
const SRGB_STEPS: usize = 2048;

struct Pixel {
    /// The sample in the subpixel that [`primary_subpixel`] names.
    sample: Sample,
    /// The sun's visibility, or `None` if it faces away.
    sun: Option<f32>,
    /// Row by row; empty unless it is supersampled.
    subsamples: Vec<Sample>,
}

pub struct Tile<'a> {
    scene: &'a RayScene,
    /// Of the tile with its apron.
    corner: IVec2,
    size: IVec2,
    pixels: Vec<Pixel>,
}

/// It changes from pixel to pixel, so that a rail thinner than a pixel is met by one of any three neighbours.
fn primary_subpixel(pixel: IVec2) -> IVec2 {
    ivec2(pixel.y.rem_euclid(SUBSAMPLES), pixel.x.rem_euclid(SUBSAMPLES))
}

fn trace(scene: &RayScene, pixel: IVec2, subpixel: IVec2) -> Sample {
    Sample::trace(scene, pixel.as_vec2() + (subpixel.as_vec2() + 0.5) / SUBSAMPLES as f32)
}

fn trace_shadow(scene: &RayScene, surface: &SurfacePoint, subpixel: IVec2) -> f32 {
    light::sun_visibility(scene, surface, subpixel.as_vec2() - Vec2::ONE)
}

fn pixels_in(corner: IVec2, size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| corner + ivec2(x, y)))
}

/// The edge-stopping test of the blur.
fn may_share_occlusion(one: &SurfacePoint, other: &SurfacePoint) -> bool {
    one.normals.shading.dot(other.normals.shading) > 0.85
        && one.plane_distance(other) < 2.0
        && one.receives_shadows() == other.receives_shadows()
}

impl<'a> Tile<'a> {
    pub fn new(scene: &'a RayScene, corner: IVec2, size: UVec2) -> Self {
        let (corner, size) = (corner - APRON, size.as_ivec2() + 2 * APRON);
        let mut pixels = Vec::with_capacity(size.element_product() as usize);
        pixels_in(corner, size).for_each(|at| {
            let sample = trace(scene, at, primary_subpixel(at));
            let sun = light::faces_sun(scene, &sample.opaque)
                .then(|| trace_shadow(scene, &sample.opaque, primary_subpixel(at)));
            pixels.push(Pixel { sample, sun, subsamples: Vec::new() });
        });
        let mut tile = Tile { scene, corner, size, pixels };
        pixels_in(corner + APRON - 1, size - 2 * (APRON - 1)).for_each(|at| tile.supersample(at));
        tile
    }

    /// Row by row.
    pub fn pixels(&self, materials: &Materials) -> Vec<[u8; 3]> {
        let sky = pixels_in(self.corner, self.size).zip(&self.pixels);
        let sky: Vec<_> = sky.map(|(at, pixel)| light::sky_visibility(self.scene, &pixel.sample.opaque, at)).collect();
        let sky = self.blurred(&self.blurred(&sky, IVec2::X), IVec2::Y);
        let pixel = |at: IVec2| {
            let (radiance, coverage) = (self.shade(at, &sky, materials), self.outline_coverage(at));
            let steps = radiance.clamp(Vec3A::ZERO, Vec3A::ONE).sqrt() * SRGB_STEPS as f32 + 0.5;
            let color = Vec3A::from(steps.to_array().map(|step| SRGB[step as usize]));
            (color.lerp(OUTLINE_COLOR.min(color), coverage) + 0.5).to_array().map(|part| part as u8)
        };
        pixels_in(self.corner + APRON, self.size - 2 * APRON).map(pixel).collect()
    }

    fn index(&self, at: IVec2) -> usize {
        ((at.y - self.corner.y) * self.size.x + at.x - self.corner.x) as usize
    }

    /// The pixel itself, then its eight neighbours.
    fn neighbourhood(&self, at: IVec2) -> [usize; 9] {
        let (own, row) = (self.index(at), self.size.x as usize);
        let (above, below) = (own - row, own + row);
        [own, own - 1, own + 1, above, below, above - 1, above + 1, below - 1, below + 1]
    }

    fn supersample(&mut self, at: IVec2) {
        let [own, others @ ..] = self.neighbourhood(at);
        let Pixel { sample, sun, .. } = &self.pixels[own];
        if !others
            .iter()
            .map(|&at| &self.pixels[at])
            .all(|other| other.sun == *sun && other.sample.is_continuous_with(sample))
        {
            let subpixel = |index: i32| ivec2(index % SUBSAMPLES, index / SUBSAMPLES);
            self.pixels[own].subsamples =
                (0..SUBSAMPLES * SUBSAMPLES).map(|index| trace(self.scene, at, subpixel(index))).collect();
        }
    }

    /// One pass of a separable, edge-aware tent filter, two periods of the sampling pattern wide.
    fn blurred(&self, sky: &[f32], step: IVec2) -> Vec<f32> {
        let (mut blurred, margin) = (sky.to_vec(), step * (PERIOD - 1));
        let stride = self.index(self.corner + step);
        pixels_in(self.corner + margin, self.size - 2 * margin).for_each(|at| {
            let own = self.index(at);
            let taps = (1..2 * PERIOD as usize).map(|tap| (own + tap * stride - PERIOD as usize * stride, tap));
            if taps.clone().all(|(other, _)| sky[other] == sky[own]) {
                return;
            }
            let (mut sum, mut weights) = (0.0, 0.0);
            for (other, tap) in taps {
                if other == own
                    || may_share_occlusion(&self.pixels[own].sample.opaque, &self.pixels[other].sample.opaque)
                {
                    let weight = tap.min(2 * PERIOD as usize - tap) as f32;
                    (sum, weights) = (sum + weight * sky[other], weights + weight);
                }
            }
            blurred[own] = sum / weights;
        });
        blurred
    }

    fn shade(&self, at: IVec2, sky: &[f32], materials: &Materials) -> Vec3A {
        let around = self.neighbourhood(at);
        let pixel = &self.pixels[around[0]];
        if pixel.subsamples.is_empty() {
            return materials.composite(
                self.scene,
                &pixel.sample,
                Visibility { sun: pixel.sun.unwrap_or(0.0), sky: sky[around[0]] },
                0.5 - (primary_subpixel(at).as_vec2() + 0.5) / SUBSAMPLES as f32,
            );
        }
        let mut suns = around.iter().filter_map(|&other| self.pixels[other].sun);
        let uniform_sun = suns.next().filter(|&first| suns.all(|other| other == first));
        // Subsamples on the same surface are shaded once.
        let mut is_shaded = [false; (SUBSAMPLES * SUBSAMPLES) as usize];
        let mut sum = Vec3A::ZERO;
        for (first, sample) in pixel.subsamples.iter().enumerate() {
            if is_shaded[first] {
                continue;
            }
            let (mut count, mut sunlight) = (0.0, 0.0);
            for (index, other) in pixel.subsamples.iter().enumerate().skip(first) {
                if index == first || (!is_shaded[index] && other.is_continuous_with(sample)) {
                    is_shaded[index] = true;
                    count += 1.0;
                    if light::faces_sun(self.scene, &other.opaque) {
                        let subpixel = ivec2(index as i32 % SUBSAMPLES, index as i32 / SUBSAMPLES);
                        sunlight += uniform_sun.unwrap_or_else(|| trace_shadow(self.scene, &other.opaque, subpixel));
                    }
                }
            }
            let alike =
                around.iter().find(|&&other| may_share_occlusion(&sample.opaque, &self.pixels[other].sample.opaque));
            let visibility = Visibility { sun: sunlight / count, sky: sky[*alike.unwrap_or(&around[0])] };
            sum += materials.composite(self.scene, sample, visibility, Vec2::ZERO).min(Vec3A::ONE) * count;
        }
        sum / (SUBSAMPLES * SUBSAMPLES) as f32
    }

    fn outline_coverage(&self, at: IVec2) -> f32 {
        let [own, left, right, above, below, ..] = self.neighbourhood(at).map(|index| &self.pixels[index]);
        if own.subsamples.is_empty() {
            return 0.0;
        }
        const SIDE: usize = SUBSAMPLES as usize;
        let line = |(one, x, y): (&Pixel, usize, usize), (other, next_x, next_y): (&Pixel, usize, usize)| {
            let first = one.subsamples.get(y * SIDE + x).unwrap_or(&one.sample);
            darkness(first, other.subsamples.get(next_y * SIDE + next_x).unwrap_or(&other.sample))
        };
        // The borders between subpixels, those with the neighbouring pixels included.
        let before = |edge: usize, outside| if edge == 0 { (outside, SIDE - 1) } else { (own, edge - 1) };
        let after = |edge: usize, outside| if edge == SIDE { (outside, 0) } else { (own, edge) };
        let mut darkest = [[0.0_f32; SIDE]; SIDE];
        #[expect(clippy::needless_range_loop, reason = "each index picks a row and a column")]
        for lane in 0..SIDE {
            for edge in 0..=SIDE {
                let ((west, x), (east, next_x)) = (before(edge, left), after(edge, right));
                let ((north, y), (south, next_y)) = (before(edge, above), after(edge, below));
                let vertical = line((west, x, lane), (east, next_x, lane));
                let horizontal = line((north, lane, y), (south, lane, next_y));
                for subpixel in edge.saturating_sub(1)..(edge + 1).min(SIDE) {
                    darkest[lane][subpixel] = darkest[lane][subpixel].max(vertical);
                    darkest[subpixel][lane] = darkest[subpixel][lane].max(horizontal);
                }
            }
        }
        darkest.as_flattened().iter().sum::<f32>() / (SIDE * SIDE) as f32
    }
}
