//! Exact sizes, volumes and areas.

use glam::DVec3;

use crate::{Bounds, Frame, Shape};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RoundMeasures {
    /// At the wider end.
    pub radius: f64,
    pub inner_radius: f64,
    pub height: f64,
    /// The angles spanned; only a spherical shape has a phi.
    pub theta: f64,
    pub phi: Option<f64>,
}

impl Shape {
    /// Along its own axes.
    pub fn size(&self) -> DVec3 {
        todo!()
    }
    pub fn local_bounds(&self) -> Bounds {
        todo!()
    }
    /// Tight, in the coordinates of `frame`.
    pub fn bounds_in(&self, frame: &Frame) -> Bounds {
        todo!()
    }
    pub fn world_bounds(&self) -> Bounds {
        todo!()
    }
    pub fn volume(&self) -> f64 {
        todo!()
    }
    /// A solid's whole surface; a sheet's one side.
    pub fn area(&self) -> f64 {
        todo!()
    }
    /// In the world.
    pub fn centroid(&self) -> DVec3 {
        todo!()
    }
    pub fn round_measures(&self) -> Option<RoundMeasures> {
        todo!()
    }
}
