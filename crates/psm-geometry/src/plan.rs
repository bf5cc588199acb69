//! Shapes seen from above, and sheets made from plans.

use glam::DVec2;

use crate::planar::Polygon;
use crate::{BooleanOp, Frame, Result, Shape};

impl Shape {
    /// `I("polygon", …)`: plan point (e, n) lies at x = e, z = −n of `frame`.
    pub fn polygon(frame: Frame, polygon: &Polygon) -> Shape {
        todo!()
    }
    /// A level sheet at this height, from polygons in the world's plan, with its x at this plan angle.
    /// Edges for which `edge_tags` gives tags keep them.
    pub fn from_plan(
        polygons: &[Polygon],
        height: f64,
        angle: f64,
        edge_tags: impl Fn([DVec2; 2]) -> crate::Tags,
    ) -> Shape {
        todo!()
    }
    /// What it covers in the world's plan, largest part first.
    pub fn plan_polygons(&self, segments: u32) -> Vec<Polygon> {
        todo!()
    }
    /// Exact for upright round shapes.
    pub fn plan_area(&self, segments: u32) -> f64 {
        todo!()
    }
    /// What it covers, as a level sheet at its lowest point.
    pub fn plan(&self, segments: u32) -> Shape {
        todo!()
    }
    pub fn is_level_sheet(&self) -> bool {
        todo!()
    }
    /// Turns the axes about y, not the geometry: to a plan angle, or along the smallest enclosing rectangle.
    pub fn oriented(&self, angle: Option<f64>, segments: u32) -> Result<Shape> {
        todo!()
    }
    /// A boolean between sheets; `None` if it leaves this one as it is.
    pub(crate) fn combine_sheets(&self, others: &[&Shape], op: BooleanOp) -> Result<Option<Shape>> {
        todo!()
    }
}
