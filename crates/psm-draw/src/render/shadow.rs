//! Sun shadows.
//!
//! Each pixel sends one ray, and any nine neighbours between them probe the rim and the middle of the sun's disc. Where
//! they disagree there is a penumbra. Its pixels send more rays the wider it is, so that it never shows steps.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use glam::{IVec2, Vec2, Vec3A};
use psm_scene::tracer::Ray;

use super::grid::{APRON, Grid, SIDE, SUBSAMPLES, primary_subpixel, subpixel_centre};
use super::ray_scene::RayScene;
use super::sample::SurfacePoint;

/// In radians, as in the sky.
const SUN_RADIUS: f32 = 0.004_65;
/// Each subpixel sends one ray for so many pixels of the penumbra's width.
const WIDTH_PER_ROUND: f32 = 4.0;
/// With so many, one ray makes less difference than eight bits can show.
const MOST_ROUNDS: usize = 8;

/// The corners of an octagon round the unit disc, and its middle.
static PROBES: LazyLock<[Vec2; SUBSAMPLES]> = LazyLock::new(|| {
    let corner = |at: usize| Vec2::from_angle(TAU * (at as f32 + 0.3) / 8.0) * 1.08;
    std::array::from_fn(|at| if at == 8 { Vec2::ZERO } else { corner(at) })
});

/// For each number of rounds, points that cover the unit disc evenly.
static DISCS: LazyLock<[Vec<Vec2>; MOST_ROUNDS]> = LazyLock::new(|| {
    std::array::from_fn(|rounds| {
        let count = (rounds + 1) * SUBSAMPLES;
        let radius = |at: usize| ((at as f32 + 0.5) / count as f32).sqrt();
        (0..count).map(|at| Vec2::from_angle(TAU * (at as f32 * 0.618_034).fract()) * radius(at)).collect()
    })
});

/// The light that some rays to the sun have found.
#[derive(Clone, Copy)]
struct Range {
    least: f32,
    most: f32,
    /// Of the widest penumbra that their obstacles cast, in pixels.
    width: f32,
}

impl Range {
    const EMPTY: Range = Range { least: f32::INFINITY, most: 0.0, width: 0.0 };

    #[inline]
    fn union(self, other: Range) -> Range {
        Range {
            least: self.least.min(other.least),
            most: self.most.max(other.most),
            width: self.width.max(other.width),
        }
    }

    fn is_varied(self) -> bool {
        self.least < self.most
    }
}

/// How much of the sun a pixel sees.
#[derive(Clone, Copy)]
enum Sunshine {
    Even(f32),
    /// A position among the penumbras.
    Varied(u32),
}

pub struct Shadows {
    pixels: Vec<Sunshine>,
    penumbras: Vec<[f32; SUBSAMPLES]>,
}

struct Sun<'a> {
    scene: &'a RayScene,
    direction: Vec3A,
    /// Two radii of its disc.
    radii: [Vec3A; 2],
}

impl Shadows {
    pub fn trace(scene: &RayScene, sun: Option<Vec3A>, grid: &Grid) -> Shadows {
        let mut shadows = Shadows { pixels: vec![Sunshine::Even(0.0); grid.pixels.len()], penumbras: Vec::new() };
        let Some(direction) = sun else { return shadows };
        let radii = <[_; 2]>::from(direction.any_orthonormal_pair()).map(|side| side * SUN_RADIUS);
        let sun = Sun { scene, direction, radii };
        let mut probes = vec![Range::EMPTY; grid.pixels.len()];
        grid.within(IVec2::splat(APRON - 2)).for_each(|at| {
            let surface = &grid.pixels[grid.index(at)].sample.opaque;
            probes[grid.index(at)] = sun.probe(surface, surface.position, PROBES[primary_subpixel(at)]);
        });
        let mut pending = Vec::new();
        grid.within(IVec2::splat(APRON - 1)).for_each(|at| {
            let around = grid.neighbourhood(at);
            // Most pixels lie in even light.
            let own = probes[around[0]];
            if (own.least == own.most || grid.pixels[around[0]].subsamples.is_empty())
                && around.iter().all(|&other| probes[other].least == own.least)
            {
                shadows.pixels[around[0]] = Sunshine::Even(own.most);
                return;
            }
            let found = around.iter().fold(Range::EMPTY, |found, &other| found.union(probes[other]));
            if found.least == found.most {
                shadows.pixels[around[0]] = Sunshine::Even(found.least);
            } else if found.is_varied() || !grid.pixels[around[0]].subsamples.is_empty() {
                pending.push((at, found.width));
            }
        });
        // The probes can miss the shadow of a thin post here and there, so a penumbra is followed until it ends.
        let mut next = 0;
        while let Some(&(at, width)) = pending.get(next) {
            next += 1;
            if let Sunshine::Even(_) = shadows.pixels[grid.index(at)] {
                let (lights, width) = sun.penumbra(grid, at, width);
                shadows.pixels[grid.index(at)] = Sunshine::Varied(shadows.penumbras.len() as u32);
                shadows.penumbras.push(lights);
                if width > 0.0 && grid.pixels[grid.index(at)].subsamples.is_empty() {
                    let neighbours = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|step| at + step);
                    pending.extend(neighbours.into_iter().filter(|&at| grid.borders(at)).map(|at| (at, width)));
                }
            }
        }
        shadows
    }

    /// For a subpixel that faces the sun.
    pub fn light(&self, pixel: usize, subpixel: usize) -> f32 {
        match self.pixels[pixel] {
            Sunshine::Even(light) => light,
            Sunshine::Varied(at) => self.penumbras[at as usize][subpixel],
        }
    }

    /// The same for a whole pixel.
    pub fn mean_light(&self, pixel: usize) -> f32 {
        match self.pixels[pixel] {
            Sunshine::Even(light) => light,
            Sunshine::Varied(at) => self.penumbras[at as usize].iter().sum::<f32>() / SUBSAMPLES as f32,
        }
    }
}

impl Sun<'_> {
    /// From a position on a surface to a point of the disc. It is empty if the surface faces away.
    #[inline]
    fn probe(&self, surface: &SurfacePoint, position: Vec3A, disc: Vec2) -> Range {
        let cosine = surface.normals.shading.dot(self.direction);
        if !surface.receives_shadows() || cosine <= 0.0 {
            return Range::EMPTY;
        }
        let direction = self.direction + self.radii[0] * disc.x + self.radii[1] * disc.y;
        let (light, distance) = self.scene.transmittance(&Ray::new(position + surface.lift(), direction));
        Range { least: light, most: light, width: 2.0 * SUN_RADIUS * distance / (surface.pixel * cosine.max(0.1)) }
    }

    /// The light in each subpixel, and the width of the penumbra that the rays have found, if any.
    fn penumbra(&self, grid: &Grid, at: IVec2, width: f32) -> ([f32; SUBSAMPLES], f32) {
        let rounds = ((width / WIDTH_PER_ROUND).ceil() as usize).clamp(1, MOST_ROUNDS);
        let (pixel, disc) = (&grid.pixels[grid.index(at)], &DISCS[rounds - 1]);
        // Over a wide penumbra the slight unevenness of one pattern would show as stripes, so each pixel turns it.
        let turns =
            if rounds > 3 { (f64::from(at.x) * 0.754_877_666 + f64::from(at.y) * 0.569_840_291).fract() } else { 0.0 };
        let turn = Vec2::from_angle(TAU * turns as f32);
        let mut found = Range::EMPTY;
        let lights = std::array::from_fn(|subpixel| {
            let (surface, position) = match pixel.subsamples.get(subpixel) {
                Some(sample) => (&sample.opaque, sample.opaque.position),
                None => {
                    let surface = &pixel.sample.opaque;
                    let offset = rook(subpixel) - subpixel_centre(primary_subpixel(at));
                    (surface, self.scene.camera.beside(surface.position, surface.normals.geometric, offset))
                }
            };
            let mut sum = 0.0;
            for round in 0..rounds {
                let probe = self.probe(surface, position, turn.rotate(disc[round * SUBSAMPLES + subpixel]));
                (found, sum) = (found.union(probe), sum + probe.most);
            }
            sum / rounds as f32
        });
        (lights, if found.is_varied() { found.width } else { 0.0 })
    }
}

/// A point of a subpixel that shares its row and its column with no other, so that a nearly level edge has nine shades.
fn rook(subpixel: usize) -> Vec2 {
    let (column, row) = (subpixel % SIDE, subpixel / SIDE);
    (Vec2::new((column * SIDE + row) as f32, (row * SIDE + SIDE - 1 - column) as f32) + 0.5) / SUBSAMPLES as f32
}
