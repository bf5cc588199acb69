//! Packing rectangles into a site, each turned to the field.
//!
//! A layout is valid at every step of the search, so stopping at any point leaves rectangles out but never leaves
//! an overlap. `search` says which strategy is tried when.

mod even;
mod layout;
mod search;
mod spread;
mod squeeze;
mod sweep;
mod task;

use std::f64::consts::{FRAC_PI_2, TAU};

use psm_geometry::{Error, Result};

use crate::plane::angle_of;
use crate::{Alignment, Rect, Site, check};
use search::Search;
use task::Task;
pub use task::{PackOptions, Packing};

const MAX_ITERATIONS: usize = 100_000;

/// The rectangles that found a place, in their given order and sizes.
pub fn pack(site: &Site, alignment: Alignment, rects: &[Rect], packing: &Packing) -> Result<Vec<Rect>> {
    pack_with(site, alignment, rects, packing, PackOptions::default())
}

/// [`pack`] with further options.
pub fn pack_with(
    site: &Site,
    alignment: Alignment,
    rects: &[Rect],
    packing: &Packing,
    options: PackOptions,
) -> Result<Vec<Rect>> {
    check::not_negative("the gap", packing.gap)?;
    check::not_negative("the setback", packing.setback)?;
    if packing.iterations > MAX_ITERATIONS {
        return Err(Error::new(format!(
            "{} iterations are too many: the limit is {MAX_ITERATIONS}",
            packing.iterations
        )));
    }
    let lay_out = |alignment: Alignment| -> Vec<Rect> {
        let task = Task::new(site, alignment, rects, packing, options);
        let mut layout = Search::new(&task, packing).run();
        if options.spread && layout.is_complete() {
            layout.spread_evenly(packing.should_stop);
        }
        let placed = layout.plots().map(|(number, plot)| {
            let angle = alignment.angle_near(plot.centre, angle_of(plot.axis)).rem_euclid(TAU);
            Rect { centre: plot.centre, angle, ..task.rects[number] }
        });
        placed.collect()
    };
    let placed = lay_out(alignment);
    if let Alignment::Parallel(angle) = alignment
        && options.turn
        && placed.len() < rects.len()
    {
        let across = lay_out(Alignment::Parallel(angle + FRAC_PI_2));
        if across.len() > placed.len() {
            return Ok(across);
        }
    }
    Ok(placed)
}
