//! The samples of a tile, with adaptive supersampling: one ray for each pixel, and nine at edges.

use glam::{IVec2, Vec2, ivec2};

use super::ray_scene::RayScene;
use super::sample::Sample;

/// Samples along the side of a pixel.
pub const SIDE: usize = 3;
pub const SUBSAMPLES: usize = SIDE * SIDE;
/// Pixels traced beyond the tile's edge, for those inside to compare themselves with.
pub const APRON: i32 = 4;

pub struct Pixel {
    /// The sample in the subpixel that [`primary_subpixel`] names.
    pub sample: Sample,
    /// Row by row; empty unless it is supersampled.
    pub subsamples: Vec<Sample>,
}

pub struct Grid {
    /// Of the tile with its apron.
    corner: IVec2,
    size: IVec2,
    /// Row by row.
    pub pixels: Vec<Pixel>,
}

/// It changes from pixel to pixel, so that a rail thinner than a pixel is met by one of any three neighbours.
pub fn primary_subpixel(pixel: IVec2) -> usize {
    pixel.x.rem_euclid(SIDE as i32) as usize * SIDE + pixel.y.rem_euclid(SIDE as i32) as usize
}

/// From the top left of its pixel.
pub fn subpixel_centre(subpixel: usize) -> Vec2 {
    (Vec2::new((subpixel % SIDE) as f32, (subpixel / SIDE) as f32) + 0.5) / SIDE as f32
}

impl Grid {
    pub fn trace(scene: &RayScene, corner: IVec2, size: IVec2) -> Grid {
        let trace = |at: IVec2, subpixel| Sample::trace(scene, at.as_vec2() + subpixel_centre(subpixel));
        let mut grid = Grid { corner: corner - APRON, size: size + 2 * APRON, pixels: Vec::new() };
        grid.pixels.reserve_exact(grid.size.element_product() as usize);
        grid.within(IVec2::ZERO)
            .for_each(|at| grid.pixels.push(Pixel { sample: trace(at, primary_subpixel(at)), subsamples: Vec::new() }));
        grid.within(IVec2::splat(APRON - 1)).for_each(|at| {
            let [own, others @ ..] = grid.neighbourhood(at);
            if !others.iter().all(|&other| grid.pixels[other].sample.is_continuous_with(&grid.pixels[own].sample)) {
                grid.pixels[own].subsamples = (0..SUBSAMPLES).map(|subpixel| trace(at, subpixel)).collect();
            }
        });
        grid
    }

    /// Its pixels row by row, but for a margin that is taken from the apron.
    pub fn within(&self, margin: IVec2) -> impl Iterator<Item = IVec2> + use<> {
        let (corner, size) = (self.corner + margin, self.size - 2 * margin);
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| corner + ivec2(x, y)))
    }

    /// Whether it is a pixel of the tile itself, or next to one.
    pub fn borders(&self, at: IVec2) -> bool {
        (at - self.corner).min(self.corner + self.size - 1 - at).min_element() >= APRON - 1
    }

    pub fn index(&self, at: IVec2) -> usize {
        self.stride(at - self.corner)
    }

    /// What a step to the right or down adds to an index.
    pub fn stride(&self, step: IVec2) -> usize {
        (step.y * self.size.x + step.x) as usize
    }

    /// The pixel itself, then its eight neighbours.
    pub fn neighbourhood(&self, at: IVec2) -> [usize; 9] {
        let (own, row) = (self.index(at), self.size.x as usize);
        let (above, below) = (own - row, own + row);
        [own, own - 1, own + 1, above, below, above - 1, above + 1, below - 1, below + 1]
    }
}
