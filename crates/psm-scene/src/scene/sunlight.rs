//! The light that reaches a face past all that a scene holds. Nothing is reflected.

use rayon::prelude::*;

use super::Scene;
use crate::face::{Face, Spot};
use crate::light::{Beams, Dome, Place, Sun, Weather};

/// Whether light counts for less as it falls more aslant.
#[derive(Clone, Copy, PartialEq)]
enum Weighing {
    Time,
    Energy,
}

impl Scene {
    /// How long the sun shines on a spot.
    pub fn sun_hours(&self, spot: Spot, sun: &Sun) -> f64 {
        self.gather(spot, &sun.beams, Weighing::Time) / 60.0
    }

    /// The share of a face on which the sun shines for at least so many hours, judged in the middle of each cell.
    /// It is missing if `is_cancelled` has said so.
    pub fn sunlit_share(
        &self,
        face: &Face,
        sun: &Sun,
        hours: f64,
        cell: f64,
        is_cancelled: &(dyn Fn() -> bool + Sync),
    ) -> Option<f64> {
        let patches: Vec<_> = face.patches().map(|patch| (patch.grid(cell), patch)).collect();
        let rows = patches.iter().flat_map(|(grid, patch)| (0..grid.y as usize).map(move |row| (patch, *grid, row)));
        let areas = Vec::from_iter(rows).into_par_iter().map(|(patch, grid, row)| {
            patch.cells(grid, row).try_fold((0.0, 0.0), |(lit, all), (spot, area)| {
                let is_lit = self.sun_hours(spot, sun) >= hours - 1e-6;
                (!is_cancelled()).then_some((if is_lit { lit + area } else { lit }, all + area))
            })
        });
        let areas = areas.collect::<Option<Vec<_>>>()?;
        let (lit, all) = areas.into_iter().fold((0.0, 0.0), |sums, row| (sums.0 + row.0, sums.1 + row.1));
        Some(if all > 0.0 { lit / all } else { 0.0 })
    }

    /// The light of a CIE overcast sky on a spot, over that on open level ground.
    pub fn sky_component(&self, spot: Spot) -> f64 {
        let share = finely_if_dark(1.0, |dome| self.gather(spot, dome.overcast(), Weighing::Energy));
        // So that open ground gives just 1.
        (share * 1e5).round() / 1e5
    }

    /// As a measure of the work of [`Scene::sky_component`].
    pub fn sky_ray_count() -> usize {
        Dome::Coarse.direction_count() as usize
    }

    /// A year's direct and diffuse radiation on a spot, in kWh/m². Of the plan's place, only its north counts.
    pub fn irradiation(&self, spot: Spot, weather: &Weather, plan: Option<Place>) -> f64 {
        let direct = self.gather(spot, &weather.beams(plan, Dome::Coarse)[0], Weighing::Energy);
        direct
            + finely_if_dark(weather.diffuse, |dome| self.gather(spot, &weather.beams(plan, dome)[1], Weighing::Energy))
    }

    /// As [`Scene::sun_hours`], with each ray traced alone. It is the plain way that tests and benchmarks compare with.
    #[doc(hidden)]
    pub fn sun_hours_ray_by_ray(&self, spot: Spot, sun: &Sun) -> f64 {
        let minutes = sun.beams.fans.iter().map(|fan| {
            let is_open = |&ray: &usize| {
                let direction = fan.direction(ray);
                direction.dot(spot.normal) > 0.0
                    && !self.layers.iter().any(|layer| layer.index().blocks(layer, spot.point, direction, 1e30))
            };
            f64::from(fan.weigh((0..fan.len()).filter(is_open).map(|ray| 1 << ray).sum(), None))
        });
        minutes.sum::<f64>() / 60.0
    }

    fn gather(&self, spot: Spot, beams: &Beams, weighing: Weighing) -> f64 {
        let (normal, mut sum) = (spot.normal.as_vec3(), 0.0);
        for fan in &beams.fans {
            let mut open = fan.facing(normal);
            // The site's own shapes are nearest, and so hide most.
            for layer in self.layers.iter().rev() {
                if open != 0 {
                    open = layer.index().open_rays(layer, spot.point, fan, open);
                }
            }
            sum += f64::from(fan.weigh(open, (weighing == Weighing::Energy).then_some(normal)));
        }
        sum
    }
}

fn finely_if_dark(in_the_open: f64, measure: impl Fn(Dome) -> f64) -> f64 {
    let coarse = measure(Dome::Coarse);
    if 0.0 < coarse && coarse < Dome::DARK * in_the_open { measure(Dome::Fine) } else { coarse }
}
