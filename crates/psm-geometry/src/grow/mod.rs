//! From sheets to walls, roofs and other solids.

mod extrude;

use glam::DVec3;

use crate::number::LARGEST_LENGTH;
use crate::{Axis, Component, Error, Number, Result, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Corners {
    Mitred,
    Start,
    End,
}

pub struct Setback {
    /// Each strip, with the position of its edge in [`Shape::setback_edges`].
    pub strips: Vec<(usize, Shape)>,
    pub inside: Vec<Component>,
}

impl Shape {
    /// Empty if it shrinks to nothing.
    pub fn offset(&self, distance: f64) -> Result<Shape> {
        todo!()
    }
    pub fn sweep(&self, path: &[DVec3]) -> Result<Shape> {
        todo!()
    }
    pub fn roof_hip(&self, angle: f64, overhang: f64) -> Result<Shape> {
        todo!()
    }
    pub fn roof_gable(&self, angle: f64, overhang: f64, ridge: Option<Axis>) -> Result<Shape> {
        todo!()
    }
    pub fn roof_shed(&self, angle: f64) -> Result<Shape> {
        todo!()
    }
    /// The border pieces in the order of their sides, then the parts of the inside.
    pub fn inset(&self, distance: f64, corners: Corners) -> Result<Vec<Component>> {
        todo!()
    }
    /// The edges that the arms of a `setback` choose among.
    pub fn setback_edges(&self) -> Result<Vec<Component>> {
        todo!()
    }
    /// `chosen` has an entry for each of [`Shape::setback_edges`].
    pub fn setback(&self, distance: f64, chosen: &[bool]) -> Result<Setback> {
        todo!()
    }
}

fn check_length(what: &str, length: f64) -> Result<()> {
    if length.abs() <= LARGEST_LENGTH {
        return Ok(());
    }
    Err(Error::new(format!("{what} is {}, but must be at most {} m", Number(length), Number(LARGEST_LENGTH))))
}
