//! The operations that make several pieces, each of which goes through the rest of the chain.

use std::ops::Range;

use psm_geometry::memory::{self, Need};
use psm_geometry::{self as geometry, Axis, DivisionAxis, Form, Number, Piece, Size};
use psm_syntax::{Diagnostic, Span};

use super::ir::{Chain, Division, Expr, Measure, Parts, Sizes};
use super::random::Branch;
use super::siblings::{Siblings, StyledPieces};
use super::{Here, Machine};
use crate::failure::{Located, Result};
use crate::messages::{length_as_angle, successor_mismatch};
use crate::value::{SizeList, misplaced_group};

/// Its places in the lists that a division by planes makes, and the least mesh.
const BYTES_PER_CUT_PIECE: usize = 1500;

pub(super) const REST_HINT: &str = "a floating size such as ~1 takes up the rest; send it to `nil` to drop it";

impl<'a> Machine<'a> {
    #[inline(never)]
    pub(super) fn divide(&mut self, division: &'a Division, chain: &'a Chain, next: usize, here: &Here) -> Result<()> {
        let span = division.span;
        self.check_stack(span)?;
        match division.measure {
            Measure::Length => {}
            Measure::Area => return self.divide_by_area(division, chain, next, here),
            Measure::Curve => return self.along(division, chain, next, here),
        }
        let axis = Division::AXES[usize::from(self.number(&division.axis, here)? as u8)];
        if let Some(length) = division.length.filter(|_| axis.is_angle()) {
            return Err(length_as_angle(length).into());
        }
        // Borrowed where it lies, since moving it would cost more than making it.
        let mut plan = geometry::Division::along(here.shape, axis);
        let plan = match plan {
            Ok(ref mut plan) => plan,
            Err(error) => return Err(error).at(span),
        };
        self.lay_out(division, plan, here)?;
        if let Some((covered, whole)) = plan.shortfall() {
            self.warn(span, here.node, || shortfall_warning(axis, covered, whole));
        }
        self.note_location(span, here.node);
        let siblings =
            Siblings { chain, next, here, random: self.random.rewound(), count: plan.planned_count() as u32 };
        match plan.box_walk() {
            Some(ref mut boxes) => self.siblings(&siblings, boxes),
            None => self.divide_any(plan, axis, span, &siblings),
        }
    }

    #[inline(never)]
    pub(super) fn divide_any(
        &mut self,
        plan: &geometry::Division,
        axis: DivisionAxis,
        span: Span,
        siblings: &Siblings<'a, '_>,
    ) -> Result<()> {
        // The pieces of a primitive are made one by one, but those that planes cut are made all at once.
        let is_cut = match siblings.here.shape.form {
            Form::Box { .. } | Form::Rect { .. } => false,
            Form::Ramp { .. } => axis == DivisionAxis::Straight(Axis::Z),
            Form::Cylindrical(_) => matches!(axis, DivisionAxis::Straight(Axis::X | Axis::Z)),
            _ => matches!(axis, DivisionAxis::Straight(_)),
        };
        if is_cut {
            drop(memory::reserve(plan.planned_count() as usize, BYTES_PER_CUT_PIECE, Need::Shapes));
        }
        let pieces = plan.pieces(self.segments()).at(span)?;
        self.siblings(&Siblings { count: pieces.len() as u32, ..*siblings }, &mut pieces.walk())
    }

    /// Works out the sizes, and where they make their cuts.
    #[inline(always)]
    pub(super) fn lay_out(&mut self, division: &'a Division, plan: &mut geometry::Division, here: &Here) -> Result<()> {
        let (span, mut computed) = (division.span, SizeList::default());
        let (sizes, groups) = self.sizes(division, &mut computed, here)?;
        let offset = division.offset.as_ref().map(|offset| self.number(offset, here)).transpose()?;
        match (groups, offset) {
            ([], _) => plan.lay_out(sizes, offset).at(span)?,
            (_, Some(offset)) if offset != 0.0 || !matches!(division.measure, Measure::Curve) => {
                return Err(misplaced_group().at(span));
            }
            (groups, _) => plan.lay_out_groups(sizes, groups, self.job.shape_budget).at(span)?,
        }
        self.check_shape_budget(plan.planned_count(), span)
    }

    /// With the groups among them. Those that are not constant are put into `computed`, which starts empty.
    #[inline(always)]
    pub(super) fn sizes<'s>(
        &mut self,
        division: &'a Division,
        computed: &'s mut SizeList,
        here: &Here,
    ) -> Result<(&'s [Size], &'s [Range<usize>])>
    where
        'a: 's,
    {
        match &division.sizes {
            Sizes::Constant(sizes) => return Ok((sizes, &[])),
            Sizes::Computed(array) => self.value(array, here)?.with_members(|members| computed.extend(members)),
            Sizes::Listed(items) => {
                for item in items {
                    match item {
                        Expr::Floating(weight) => computed.sizes.push(Size::Floating(self.number(weight, here)?)),
                        Expr::Number(_) | Expr::Arithmetic(..) => {
                            computed.sizes.push(Size::Fixed(self.number(item, here)?))
                        }
                        Expr::Constant(size) => computed.push(size),
                        _ => computed.push(&self.value(item, here)?),
                    }
                }
            }
        }
        match division.successors.filter(|&successors| successors != computed.sizes.len()) {
            Some(successors) => Err(successor_mismatch(division.span, computed.sizes.len(), "size", successors).into()),
            None => Ok((&computed.sizes, &computed.groups)),
        }
    }

    #[inline(never)]
    pub(super) fn parts(&mut self, parts: &'a Parts, chain: &'a Chain, next: usize, here: &Here) -> Result<()> {
        self.check_stack(parts.call.span)?;
        self.check_cancelled()?;
        let made = self.builtin(&parts.call, here.shape, here, |call| (parts.make)(call, parts.wants_rest))?;
        let outer = self.random;
        for (slot, shapes) in (0..).zip(made.shapes).take(1 + usize::from(parts.wants_rest)) {
            let pieces: Vec<_> = shapes.into_iter().map(|shape| Piece { shape, slot, cycle: 0 }).collect();
            let random = outer.branch(Branch::Successor, slot as usize);
            let styles = if slot == 0 { &[][..] } else { &made.rest_styles };
            let siblings = Siblings { chain, next, here, random, count: pieces.len() as u32 };
            self.siblings(&siblings, &mut StyledPieces { pieces: pieces.iter(), styles })?;
        }
        Ok(())
    }
}

fn shortfall_warning(axis: DivisionAxis, covered: f64, whole: f64) -> Diagnostic {
    let shown = |amount: f64| match axis.is_angle() {
        true => format!("{}deg", Number(amount.to_degrees())),
        false => format!("{} m", Number(amount)),
    };
    let message = format!("these sizes cover {} of {}, so the rest is dropped", shown(covered), shown(whole));
    Diagnostic::warning(None, message).with_hint(REST_HINT)
}
