//! A year of sun and sky, added up by the direction that it comes from.

use std::f64::consts::{FRAC_PI_2, TAU};
use std::fmt;
use std::sync::Arc;

use glam::{DVec2, DVec3, dvec2, dvec3};
use parking_lot::Mutex;
use psm_geometry::{Error, Result};
use psm_import::WeatherFile;
use rustc_hash::FxHashMap;

use super::perez::PerezSky;
use super::sun::in_world;
use super::{Beams, Date, Day, Dome, Place};

/// The sky's brightness is kept for patches of 6° by 6°.
const ROWS: usize = 15;
const COLUMNS: usize = 60;
/// Plans whose north differs by less share their beams.
const NORTH_STEP: f64 = 0.1_f64.to_radians();
const MOST_TURNS_KEPT: usize = 32;

type DirectAndDiffuse = Arc<[Beams; 2]>;

/// The light of a weather file, in kWh/m² on a surface that faces it.
pub struct Weather {
    name: String,
    place: Place,
    /// These two have true north as the plan's.
    suns: Vec<(DVec3, f64)>,
    sky: CumulativeSky,
    /// The diffuse light on open level ground.
    pub(crate) diffuse: f64,
    /// By how many steps north is turned.
    beams: Mutex<FxHashMap<(i64, Dome), DirectAndDiffuse>>,
}

impl Weather {
    /// A sun for each hour, and the sum of all the hours' skies.
    pub fn new(file: &WeatherFile) -> Result<Weather> {
        let place = Place::new(file.latitude.to_radians(), file.longitude.to_radians(), 0.0)?;
        let (mut suns, mut sky) = (Vec::new(), CumulativeSky::new());
        let days = file.hours.chunks(24);
        let (day_count, year) = (days.len(), if days.len() == 366 { 2024 } else { 2025 });
        let new_year = Date::new(year, 1, 1).ok_or_else(|| Error::new("this year has no first day"))?;
        for (passed, hours) in days.enumerate() {
            let mut date = new_year;
            date.julian += passed as f64;
            let day = Day::new(place, date, Some(file.utc_offset))?;
            for (hour, &[direct, diffuse]) in (0..).zip(hours).filter(|(_, amounts)| **amounts != [0.0; 2]) {
                let sun = sun_of_hour(&day, hour);
                suns.extend((direct > 0.0 && sun.y > 0.0).then_some((sun, direct / 1000.0)));
                if diffuse > 0.0 {
                    sky.add(&PerezSky::new(sun, direct, diffuse, passed as f64 / day_count as f64), diffuse / 1000.0);
                }
            }
        }
        let diffuse = file.hours.iter().map(|[_, diffuse]| diffuse / 1000.0).sum();
        Ok(Weather { name: file.name.clone(), place, suns, sky, diffuse, beams: Mutex::default() })
    }

    /// That of its station.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where it was measured.
    pub fn place(&self) -> Place {
        self.place
    }

    /// As a measure of the work for one point.
    pub fn ray_count(&self) -> usize {
        self.suns.len() + Dome::Coarse.direction_count() as usize
    }

    /// Its suns and its sky, each turned to the north of a plan.
    pub(crate) fn beams(&self, plan: Option<Place>, dome: Dome) -> DirectAndDiffuse {
        let steps = (plan.map_or(0.0, |place| place.north % TAU) / NORTH_STEP).round();
        let mut known = self.beams.lock();
        if known.len() > MOST_TURNS_KEPT {
            known.clear();
        }
        let turned = |(to, amount): (DVec3, f64)| (in_world(dvec2(to.x, -to.z), to.y, steps * NORTH_STEP), amount);
        let (suns, sky) = (self.suns.iter().copied(), dome.lit_by(|direction| self.sky.radiance(direction)));
        let beams = || [Beams::new(suns.map(turned)), Beams::new(sky.map(turned))].into();
        known.entry((steps as i64, dome)).or_insert_with(beams).clone()
    }
}

impl fmt::Debug for Weather {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_tuple("Weather").field(&self.name).finish()
    }
}

/// In the middle of the hour, or of the part of it in which the sun is up.
fn sun_of_hour(day: &Day, hour: u32) -> DVec3 {
    let start = f64::from(hour) * 60.0;
    let [first, last] = [start, start + 60.0].map(|minutes| day.sun_direction(minutes).y);
    let at_horizon = first / (first - last);
    let share = match (first > 0.0, last > 0.0) {
        (false, true) => at_horizon.midpoint(1.0),
        (true, false) => at_horizon / 2.0,
        _ => 0.5,
    };
    day.sun_direction(start + 60.0 * share)
}

struct CumulativeSky {
    /// The middle of each patch, row by row from the horizon.
    directions: Vec<DVec3>,
    /// What a patch of each row gives to level ground, for a radiance of 1.
    on_ground: [f64; ROWS],
    radiances: Vec<f64>,
}

impl CumulativeSky {
    fn new() -> CumulativeSky {
        let altitude = |rows: f64| DVec2::from_angle(rows / ROWS as f64 * FRAC_PI_2);
        let direction = |patch: usize| {
            let height = altitude((patch / COLUMNS) as f64 + 0.5);
            let level = DVec2::from_angle(((patch % COLUMNS) as f64 + 0.5) / COLUMNS as f64 * TAU) * height.x;
            dvec3(level.x, height.y, level.y)
        };
        let on_ground = std::array::from_fn(|row| {
            let [low, high] = [row, row + 1].map(|edge| altitude(edge as f64).y);
            (high * high - low * low) / 2.0 * TAU / COLUMNS as f64
        });
        let directions = (0..ROWS * COLUMNS).map(direction).collect();
        CumulativeSky { directions, on_ground, radiances: vec![0.0; ROWS * COLUMNS] }
    }

    /// Scales a sky so that it gives `diffuse` to level ground.
    fn add(&mut self, sky: &PerezSky, diffuse: f64) {
        let (mut patches, mut given) = (Vec::with_capacity(self.directions.len()), 0.0);
        for (row, share) in self.directions.chunks(COLUMNS).zip(self.on_ground) {
            let gradation = sky.gradation(row[0].y);
            patches.extend(row.iter().map(|&direction| (gradation * sky.indicatrix(direction)).max(0.0)));
            given += share * patches[patches.len() - COLUMNS..].iter().sum::<f64>();
        }
        // For a few extreme hours the model gives no light at all.
        if !(given.is_finite() && given > 0.0) {
            patches.fill(1.0);
            given = TAU / 2.0;
        }
        self.radiances.iter_mut().zip(patches).for_each(|(sum, patch)| *sum += patch * diffuse / given);
    }

    fn radiance(&self, direction: DVec3) -> f64 {
        let row = (libm::asin(direction.y) / FRAC_PI_2 * ROWS as f64) as usize;
        let column = (libm::atan2(direction.z, direction.x).rem_euclid(TAU) / TAU * COLUMNS as f64) as usize;
        self.radiances[row.min(ROWS - 1) * COLUMNS + column.min(COLUMNS - 1)]
    }
}
