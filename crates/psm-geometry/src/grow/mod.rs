//! From sheets to walls, roofs and other solids.

mod bond;
mod extrude;
mod inset;
mod offset;
mod roof;
mod setback;
mod sweep;
mod thicken;
mod tube;

use glam::DVec2;

use crate::flat::Flat;
use crate::number::LARGEST_LENGTH;
use crate::planar::{Polygon, corners};
use crate::{BooleanOp, Component, Error, Frame, Number, Operands, Result, Selector, Selectors, Shape};
pub use inset::Corners;
pub use setback::Setback;

/// An edge of an outline, with the area on its left, and the positions of its neighbours among all the sides.
#[derive(Clone, Copy)]
struct Side {
    ends: [DVec2; 2],
    along: DVec2,
    previous: usize,
    next: usize,
}

impl Side {
    /// In the order of [`Polygon::edges`].
    fn all(parts: &[Polygon]) -> Vec<Side> {
        let mut sides = Vec::new();
        for ring in parts.iter().flat_map(Polygon::rings) {
            let first = sides.len();
            sides.extend(corners(ring).enumerate().map(|(at, [_, from, to])| Side {
                ends: [from, to],
                along: (to - from).normalize_or(DVec2::X),
                previous: first + (at + ring.len() - 1) % ring.len(),
                next: first + (at + 1) % ring.len(),
            }));
        }
        sides
    }

    fn length(&self) -> f64 {
        self.ends[0].distance(self.ends[1])
    }

    fn inward(&self) -> DVec2 {
        self.along.perp()
    }

    /// How far inside its line a point lies.
    fn depth_of(&self, point: DVec2) -> f64 {
        self.inward().dot(point - self.ends[0])
    }
}

impl Flat {
    /// What matches the things that lie along a side.
    fn selectors_along(&self, side: &Side) -> Selectors {
        Selectors::facing(self.axes_along(side.ends).z_axis).with(Selector::Border)
    }
}

fn inside(shape: Shape) -> Component {
    Component { shape, selectors: Selectors::ALL.with(Selector::Inside) }
}

/// The edges of a ring that may run either way round, with its area on their left.
fn edges_round<const COUNT: usize>(mut ring: [DVec2; COUNT]) -> [[DVec2; 2]; COUNT] {
    if crate::planar::signed_area(&ring) < 0.0 {
        ring.reverse();
    }
    std::array::from_fn(|at| [ring[at], ring[(at + 1) % COUNT]])
}

fn combined(first: Shape, others: Vec<Shape>, op: BooleanOp) -> Result<Shape> {
    Ok(Operands::new(others, 0).apply(&first, op, None)?.unwrap_or(first))
}

/// One or more solids, given in the coordinates of `frame` and along its axes, as one.
fn united(frame: Frame, mut solids: Vec<Shape>) -> Result<Shape> {
    let all = combined(solids.remove(0), solids, BooleanOp::Union)?;
    Ok(Shape { frame: frame.moved_to(all.frame.origin), ..all })
}

fn check_length(what: &str, length: f64) -> Result<()> {
    if length.abs() <= LARGEST_LENGTH {
        return Ok(());
    }
    Err(Error::new(format!("{what} is {}, but must be at most {} m", Number(length), Number(LARGEST_LENGTH))))
}

fn check_inward_distance(what: &str, distance: f64) -> Result<()> {
    if distance < -crate::tolerance(0.0) {
        return Err(Error::new(format!("{what} cannot be negative, but this one is {}", Number(distance)))
            .with_hint("it is measured inward; to grow a sheet, use offset"));
    }
    check_length(what, distance)
}
