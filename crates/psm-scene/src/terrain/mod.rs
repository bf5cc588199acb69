//! The ground: one surface of flat triangles, and all that is measured on it.
//!
//! A [`HeightGrid`] gives a height at the centre of each of its cells. Four neighbouring centres make a *quad*, which
//! a diagonal parts into two triangles. A row of half quads carries the outermost heights level to the grid's edge.
//!
//! - `surface` makes those triangles, in plan metres.
//! - `scan` finds the quads under an outline, so that no work depends on the size of the grid.
//! - `measure` clips a [`Footprint`] by the triangles, and `drape` cuts a sheet along them.

mod drape;
mod facet;
mod footprint;
mod measure;
mod scan;
mod surface;

use glam::{DVec2, UVec2};

pub use footprint::Footprint;
pub use measure::{Earthworks, Heights};

/// Heights in rows and columns, and where they lie in the plan.
///
/// A place on the grid counts columns and rows from the outer corner of the first cell, whose centre is (0.5, 0.5).
pub trait HeightGrid {
    /// Its columns and rows, at least one of each.
    fn size(&self) -> UVec2;

    /// In metres. Not a number where it has no data.
    fn height(&self, cell: UVec2) -> f64;

    /// The place of a plan point. Not a number if it has none.
    fn to_grid(&self, plan: DVec2) -> DVec2;

    /// Undoes [`Self::to_grid`] in the part of the plan around `near`.
    fn to_plan(&self, place: DVec2, near: DVec2) -> DVec2;

    /// Over how many cells the two maps may be taken as linear.
    fn linear_span(&self) -> u32;
}

/// A plan point at which there is no ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Gap {
    /// It lies beyond the edge of the grid.
    Outside(DVec2),
    /// A cell beside it has no height.
    NoData(DVec2),
}

impl Gap {
    /// In plan.
    pub fn point(self) -> DVec2 {
        let (Gap::Outside(point) | Gap::NoData(point)) = self;
        point
    }
}

/// The surface over a grid.
#[derive(Clone, Copy)]
pub struct Terrain<'a> {
    grid: &'a dyn HeightGrid,
}

impl<'a> Terrain<'a> {
    /// It costs nothing: triangles are made where they are needed.
    pub fn new(grid: &'a dyn HeightGrid) -> Self {
        Terrain { grid }
    }
}
