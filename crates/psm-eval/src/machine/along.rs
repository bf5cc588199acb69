//! `along`: dividing a curve.

use glam::dvec3;
use psm_geometry::memory::{self, Need};
use psm_geometry::{self as geometry, Axis, Curve, DivisionAxis, Frame, Piece, Shape};

use super::ir::{Chain, Division};
use super::siblings::Siblings;
use super::{Here, Machine};
use crate::failure::{Located, Result};

impl<'a> Machine<'a> {
    /// The curve is laid out straight, as a bar that is divided like any other.
    #[inline(never)]
    pub(super) fn along(&mut self, division: &'a Division, chain: &'a Chain, next: usize, here: &Here) -> Result<()> {
        let span = division.span;
        let curve = self.value(&division.axis, here)?;
        let curve: &Curve = curve.object().ok_or_else(|| self.no_value_yet(span))?;
        let length = curve.length();
        let bar = Shape::cuboid(Frame::WORLD.moved_to(dvec3(length / 2.0, 0.0, 0.0)), dvec3(length, 1.0, 1.0));
        let mut plan = geometry::Division::along(&bar, DivisionAxis::Straight(Axis::X)).at(span)?;
        self.lay_out(division, &mut plan, here)?;

        let _room = memory::reserve(plan.planned_count() as usize, size_of::<Piece>(), Need::Shapes);
        let size = here.shape.size();
        let on_chord = |straight: Piece| {
            let (middle, half) = (straight.shape.frame.origin.x, straight.shape.size().x / 2.0);
            let shape = curve.box_on_chord([middle - half, middle + half], size.y, size.z)?;
            Ok(Piece { shape: Shape { tags: here.shape.tags.clone(), ..shape }, ..straight })
        };
        let pieces =
            plan.pieces(0).and_then(|pieces| pieces.map(on_chord).collect::<geometry::Result<Vec<_>>>()).at(span)?;
        let siblings = Siblings { chain, next, here, random: self.random.rewound(), count: pieces.len() as u32 };
        self.siblings(&siblings, &mut pieces.iter())
    }
}
