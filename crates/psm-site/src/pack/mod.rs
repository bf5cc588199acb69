//! Packing rectangles into a site, each turned to the field.
//!
//! A layout is valid at every step of the search, so stopping at any point leaves rectangles out but never leaves
//! an overlap. `search` says which strategy is tried when.

mod layout;
mod search;
mod spread;
mod squeeze;
mod sweep;
mod task;

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::DVec2;
use psm_geometry::{Error, Result};

use crate::field::within_quarter;
use crate::plane::angle_of;
use crate::{Field, Rect, Site, check};
use search::Search;
use task::Task;

const MAX_ITERATIONS: usize = 100_000;

/// What rectangles and streets are turned to.
#[derive(Clone, Copy, Debug)]
pub enum Alignment<'a> {
    Field(&'a Field),
    /// The same angle everywhere. Packed rectangles all have their widths along it, or else all across it.
    Parallel(f64),
}

impl Alignment<'_> {
    /// In [0°, 90°).
    pub(crate) fn angle(self, point: DVec2) -> f64 {
        match self {
            Alignment::Field(field) => field.angle(point),
            Alignment::Parallel(angle) => within_quarter(angle),
        }
    }

    /// The angle of the arm within 45° of `present`.
    pub(crate) fn angle_near(self, point: DVec2, present: f64) -> f64 {
        let angle = self.angle(point);
        angle + ((present - angle) / FRAC_PI_2).round() * FRAC_PI_2
    }
}

#[derive(Clone, Copy)]
pub struct Packing<'a> {
    /// The least distance between two rectangles.
    pub gap: f64,
    /// The least distance to the outline and to holes.
    pub setback: f64,
    /// How long to search when the rectangles do not fit at once; 1000 is the usual effort.
    pub iterations: usize,
    pub seed: u64,
    /// Asked between steps; once it is true, the best layout so far is returned.
    pub should_stop: &'a dyn Fn() -> bool,
}

/// The rectangles that found a place, in their given order and sizes.
pub fn pack(site: &Site, alignment: Alignment, rects: &[Rect], packing: &Packing) -> Result<Vec<Rect>> {
    check::not_negative("the gap", packing.gap)?;
    check::not_negative("the setback", packing.setback)?;
    if packing.iterations > MAX_ITERATIONS {
        return Err(Error::new(format!(
            "{} iterations are too many: the limit is {MAX_ITERATIONS}",
            packing.iterations
        )));
    }
    let lay_out = |alignment: Alignment| -> Vec<Rect> {
        let task = Task::new(site, alignment, rects, packing);
        let layout = Search::new(&task, packing).run();
        let placed = layout.plots().map(|(number, plot)| {
            let angle = alignment.angle_near(plot.centre, angle_of(plot.axis)).rem_euclid(TAU);
            Rect { centre: plot.centre, angle, ..task.rects[number] }
        });
        placed.collect()
    };
    let placed = lay_out(alignment);
    if let Alignment::Parallel(angle) = alignment
        && placed.len() < rects.len()
    {
        let across = lay_out(Alignment::Parallel(angle + FRAC_PI_2));
        if across.len() > placed.len() {
            return Ok(across);
        }
    }
    Ok(placed)
}
