//! The usual field of a site: pinned along its outline and other guides, and smooth between them.

use glam::DVec2;
use psm_geometry::{Number, Result};

use super::Field;
use super::nodes::EPSILON;
use super::pins::Radial;
use crate::{Site, check};

/// What shapes the field of a site, beside its outline.
#[derive(Clone, Debug, Default)]
pub struct FieldGuides {
    /// A twentieth of the site's longer side unless given.
    pub cell: Option<f64>,
    /// Two cells unless given.
    pub buffer: Option<f64>,
    /// Lines that the field follows. They override the outline.
    pub axes: Vec<FieldAxis>,
    /// Discs in which it points outward. They override the axes.
    pub radials: Vec<Radial>,
}

/// A line segment that the field follows.
#[derive(Clone, Copy, Debug)]
pub struct FieldAxis {
    /// Two different points in the plan.
    pub ends: [DVec2; 2],
    /// The outline's unless given.
    pub buffer: Option<f64>,
}

impl Field {
    /// A smooth field over the site's box that follows its outline, then the axes, then the radials.
    pub fn of_site(site: &Site, guides: &FieldGuides) -> Result<Field> {
        let [low, high] = site.aabb();
        let cell = guides.cell.unwrap_or((high - low).max_element() / 20.0);
        check::positive("the cell size", cell)?;
        let cells = ((high - low) / cell - EPSILON).ceil().max(DVec2::ONE);
        let buffer = guides.buffer.unwrap_or(2.0 * cell);
        let mut field = Field::grid(cells.x as usize, cells.y as usize, cell, low)?.pin_outline(site, buffer)?;
        for axis in &guides.axes {
            field = field.pin_segment(axis.ends, axis.buffer.unwrap_or(buffer))?;
        }
        for &radial in &guides.radials {
            field = field.pin_radial(radial)?;
        }
        field.smooth().map_err(|error| {
            error.with_hint(format!("no node is near enough to the outline: try a buffer of {}", Number(2.0 * cell)))
        })
    }
}
