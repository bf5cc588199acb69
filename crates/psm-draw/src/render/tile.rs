//! A square of the picture. One ray is traced for each pixel, and nine where something changes.

use std::sync::LazyLock;

use glam::{IVec2, UVec2, Vec2, Vec3A, ivec2};

use super::light::{self, Light, PERIOD};
use super::material::Materials;
use super::outline::darkness;
use super::sample::{Sample, SurfacePoint};
use super::stage::Stage;

/// Samples along the side of a pixel.
const FINE: i32 = 3;
/// Pixels traced beyond the tile's edge, for those inside to compare themselves with.
const APRON: i32 = PERIOD;
const INK: Vec3A = Vec3A::new(30.0, 28.0, 32.0);

/// The sRGB value, from 0 to 255, for evenly spaced square roots of an amount of light.
static SRGB: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let encode =
        |light: f32| if light < 0.003_130_8 { 12.92 * light } else { 1.055 * libm::powf(light, 1.0 / 2.4) - 0.055 };
    (0..=SRGB_STEPS).map(|step| step as f32 / SRGB_STEPS as f32).map(|root| 255.0 * encode(root * root)).collect()
});
const SRGB_STEPS: usize = 2048;

struct Pixel {
    /// The sample in the cell that [`leading_cell`] names.
    sample: Sample,
    /// `None` if it faces away.
    sun: Option<f32>,
    /// All its cells, row by row, if they may differ.
    cells: Vec<Sample>,
}

pub struct Tile<'a> {
    stage: &'a Stage,
    /// Of the tile with its apron.
    corner: IVec2,
    size: IVec2,
    pixels: Vec<Pixel>,
}

/// It changes from pixel to pixel, so that a rail thinner than a pixel is met by one of any three neighbours.
fn leading_cell(pixel: IVec2) -> IVec2 {
    ivec2(pixel.y.rem_euclid(FINE), pixel.x.rem_euclid(FINE))
}

fn trace(stage: &Stage, pixel: IVec2, cell: IVec2) -> Sample {
    Sample::at(stage, pixel.as_vec2() + (cell.as_vec2() + 0.5) / FINE as f32)
}

fn sun(stage: &Stage, spot: &SurfacePoint, cell: IVec2) -> f32 {
    light::sun(stage, spot, cell.as_vec2() - Vec2::ONE)
}

fn area(corner: IVec2, size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| corner + ivec2(x, y)))
}

/// Whether the same part of the sky is seen from both.
fn share_sky(one: &SurfacePoint, other: &SurfacePoint) -> bool {
    one.normals.smooth.dot(other.normals.smooth) > 0.85 && one.step_to(other) < 2.0 && one.is_lit() == other.is_lit()
}

impl<'a> Tile<'a> {
    pub fn new(stage: &'a Stage, corner: IVec2, size: UVec2) -> Self {
        let (corner, size) = (corner - APRON, size.as_ivec2() + 2 * APRON);
        let mut pixels = Vec::with_capacity(size.element_product() as usize);
        area(corner, size).for_each(|at| {
            let sample = trace(stage, at, leading_cell(at));
            let sun = light::faces_sun(stage, &sample.opaque).then(|| sun(stage, &sample.opaque, leading_cell(at)));
            pixels.push(Pixel { sample, sun, cells: Vec::new() });
        });
        let mut tile = Tile { stage, corner, size, pixels };
        area(corner + APRON - 1, size - 2 * (APRON - 1)).for_each(|at| tile.refine(at));
        tile
    }

    /// Row by row.
    pub fn pixels(&self, materials: &Materials) -> Vec<[u8; 3]> {
        let sky = area(self.corner, self.size).zip(&self.pixels);
        let sky: Vec<_> = sky.map(|(at, pixel)| light::sky(self.stage, &pixel.sample.opaque, at)).collect();
        let sky = self.blurred(&self.blurred(&sky, IVec2::X), IVec2::Y);
        let pixel = |at: IVec2| {
            let (light, ink) = (self.light(at, &sky, materials), self.ink(at));
            let steps = light.clamp(Vec3A::ZERO, Vec3A::ONE).sqrt() * SRGB_STEPS as f32 + 0.5;
            let color = Vec3A::from(steps.to_array().map(|step| SRGB[step as usize]));
            (color.lerp(INK.min(color), ink) + 0.5).to_array().map(|part| part as u8)
        };
        area(self.corner + APRON, self.size - 2 * APRON).map(pixel).collect()
    }

    fn index(&self, at: IVec2) -> usize {
        ((at.y - self.corner.y) * self.size.x + at.x - self.corner.x) as usize
    }

    /// The pixel itself, then its eight neighbours.
    fn around(&self, at: IVec2) -> [usize; 9] {
        let (own, row) = (self.index(at), self.size.x as usize);
        let (above, below) = (own - row, own + row);
        [own, own - 1, own + 1, above, below, above - 1, above + 1, below - 1, below + 1]
    }

    fn refine(&mut self, at: IVec2) {
        let [own, others @ ..] = self.around(at);
        let Pixel { sample, sun, .. } = &self.pixels[own];
        if !others.iter().map(|&at| &self.pixels[at]).all(|other| other.sun == *sun && other.sample.runs_into(sample)) {
            let cell = |number: i32| ivec2(number % FINE, number / FINE);
            self.pixels[own].cells = (0..FINE * FINE).map(|number| trace(self.stage, at, cell(number))).collect();
        }
    }

    /// A tent as wide as two periods of the sky's pattern, which does not cross from one surface to another.
    fn blurred(&self, sky: &[f32], step: IVec2) -> Vec<f32> {
        let (mut blurred, margin) = (sky.to_vec(), step * (PERIOD - 1));
        let stride = self.index(self.corner + step);
        area(self.corner + margin, self.size - 2 * margin).for_each(|at| {
            let own = self.index(at);
            let taps = (1..2 * PERIOD as usize).map(|tap| (own + tap * stride - PERIOD as usize * stride, tap));
            if taps.clone().all(|(other, _)| sky[other] == sky[own]) {
                return;
            }
            let (mut sum, mut weights) = (0.0, 0.0);
            for (other, tap) in taps {
                if other == own || share_sky(&self.pixels[own].sample.opaque, &self.pixels[other].sample.opaque) {
                    let weight = tap.min(2 * PERIOD as usize - tap) as f32;
                    (sum, weights) = (sum + weight * sky[other], weights + weight);
                }
            }
            blurred[own] = sum / weights;
        });
        blurred
    }

    fn light(&self, at: IVec2, sky: &[f32], materials: &Materials) -> Vec3A {
        let around = self.around(at);
        let pixel = &self.pixels[around[0]];
        if pixel.cells.is_empty() {
            return materials.color(
                self.stage,
                &pixel.sample,
                Light { sun: pixel.sun.unwrap_or(0.0), sky: sky[around[0]] },
            );
        }
        let mut suns = around.iter().filter_map(|&other| self.pixels[other].sun);
        let even_sun = suns.next().filter(|&first| suns.all(|other| other == first));
        // Cells that show the same surface are painted together.
        let mut is_painted = [false; (FINE * FINE) as usize];
        let mut sum = Vec3A::ZERO;
        for (first, sample) in pixel.cells.iter().enumerate() {
            if is_painted[first] {
                continue;
            }
            let (mut count, mut sunlight) = (0.0, 0.0);
            for (number, other) in pixel.cells.iter().enumerate().skip(first) {
                if number == first || (!is_painted[number] && other.runs_into(sample)) {
                    is_painted[number] = true;
                    count += 1.0;
                    if light::faces_sun(self.stage, &other.opaque) {
                        let cell = ivec2(number as i32 % FINE, number as i32 / FINE);
                        sunlight += even_sun.unwrap_or_else(|| sun(self.stage, &other.opaque, cell));
                    }
                }
            }
            let alike = around.iter().find(|&&other| share_sky(&sample.opaque, &self.pixels[other].sample.opaque));
            let light = Light { sun: sunlight / count, sky: sky[*alike.unwrap_or(&around[0])] };
            sum += materials.color(self.stage, sample, light).min(Vec3A::ONE) * count;
        }
        sum / (FINE * FINE) as f32
    }

    /// How much of a pixel the outlines cover.
    fn ink(&self, at: IVec2) -> f32 {
        let [own, left, right, above, below, ..] = self.around(at).map(|index| &self.pixels[index]);
        if own.cells.is_empty() {
            return 0.0;
        }
        const SIDE: usize = FINE as usize;
        let line = |(one, x, y): (&Pixel, usize, usize), (other, next_x, next_y): (&Pixel, usize, usize)| {
            let first = one.cells.get(y * SIDE + x).unwrap_or(&one.sample);
            darkness(first, other.cells.get(next_y * SIDE + next_x).unwrap_or(&other.sample))
        };
        // The borders between cells, those with the neighbouring pixels included.
        let before = |edge: usize, outside| if edge == 0 { (outside, SIDE - 1) } else { (own, edge - 1) };
        let after = |edge: usize, outside| if edge == SIDE { (outside, 0) } else { (own, edge) };
        let mut darkest = [[0.0_f32; SIDE]; SIDE];
        #[expect(clippy::needless_range_loop, reason = "each index picks a row and a column")]
        for lane in 0..SIDE {
            for edge in 0..=SIDE {
                let ((west, x), (east, next_x)) = (before(edge, left), after(edge, right));
                let ((north, y), (south, next_y)) = (before(edge, above), after(edge, below));
                let upright = line((west, x, lane), (east, next_x, lane));
                let level = line((north, lane, y), (south, lane, next_y));
                for cell in edge.saturating_sub(1)..(edge + 1).min(SIDE) {
                    darkest[lane][cell] = darkest[lane][cell].max(upright);
                    darkest[cell][lane] = darkest[cell][lane].max(level);
                }
            }
        }
        darkest.as_flattened().iter().sum::<f32>() / (SIDE * SIDE) as f32
    }
}
