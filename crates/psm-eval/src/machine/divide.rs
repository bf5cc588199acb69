//! The operations that make several pieces, each of which goes through the rest of the chain.

use psm_geometry::memory::{self, Need};
use psm_geometry::{self as geometry, Axis, DivisionAxis, Form, Number, Piece, Shape, Size};
use psm_model::StyleId;
use psm_syntax::{Diagnostic, Span};
use smallvec::SmallVec;

use super::ir::{Chain, Division, Expr, Parts, Sizes, Step};
use super::random::Branch;
use super::siblings::Siblings;
use super::{Here, Machine};
use crate::failure::{Located, Result};
use crate::messages::{length_as_angle, successor_mismatch};
use crate::value::Value;

/// Its places in the lists that a division by planes makes, and the least mesh.
const BYTES_PER_CUT_PIECE: usize = 1500;

pub(super) const REST_HINT: &str = "a floating size such as ~1 takes up the rest; send it to `nil` to drop it";

impl<'a> Machine<'a> {
    #[inline(never)]
    pub(super) fn divide(&mut self, division: &'a Division, chain: &'a Chain, next: usize, here: &Here) -> Result<()> {
        let span = division.span;
        self.check_stack(span)?;
        let axis = Division::AXES[usize::from(self.number(&division.axis, here)? as u8)];
        if let Some(length) = division.length.filter(|_| axis.is_angle()) {
            return Err(length_as_angle(length).into());
        }
        let mut computed = SmallVec::new();
        let sizes = self.sizes(&division.sizes, &mut computed, here)?;
        if let Some(successors) = division.successors.filter(|&successors| successors != sizes.len()) {
            return Err(successor_mismatch(span, sizes.len(), "size", successors).into());
        }
        if division.is_by_area {
            let siblings = Siblings { chain, next, here, random: self.random.rewound(), count: 0 };
            return self.divide_by_area(axis, sizes, span, &siblings);
        }
        let offset = division.offset.as_ref().map(|offset| self.number(offset, here)).transpose()?;
        // Borrowed where it lies, since moving it would cost more than making it.
        let mut plan = geometry::Division::along(here.shape, axis);
        let plan = match plan {
            Ok(ref mut plan) => plan,
            Err(error) => return Err(error).at(span),
        };
        plan.lay_out(sizes, offset).at(span)?;
        self.check_shape_budget(plan.planned_count(), span)?;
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

    /// Those that are not constant are put into `computed`, which starts empty.
    #[inline(always)]
    fn sizes<'s>(&mut self, sizes: &'a Sizes, computed: &'s mut SmallVec<[Size; 8]>, here: &Here) -> Result<&'s [Size]>
    where
        'a: 's,
    {
        match sizes {
            Sizes::Constant(sizes) => return Ok(sizes),
            Sizes::Computed(array) => *computed = self.value(array, here)?.members(Value::size),
            Sizes::Listed(items) => {
                for item in items {
                    computed.push(match item {
                        Expr::Constant(size) => size.size(),
                        Expr::Floating(weight) => Size::Floating(self.number(weight, here)?),
                        Expr::Number(_) | Expr::Arithmetic(..) => Size::Fixed(self.number(item, here)?),
                        _ => self.value(item, here)?.size(),
                    });
                }
            }
        }
        Ok(computed)
    }

    /// Each `I` starts from the predecessor; every other step acts on all the shapes made so far.
    #[inline(never)]
    pub(super) fn several(&mut self, steps: &'a [Step], chain: &'a Chain, next: usize, here: &Here) -> Result<()> {
        self.check_stack(chain.span)?;
        let (mut shapes, around) = (Vec::<(Shape, StyleId, _)>::new(), self.model.current_element());
        for step in steps {
            if let Step::Create(_) = step {
                let mut style = here.style;
                let shape = self.step(step, &mut style, here)?;
                shapes.push((shape.unwrap_or(Shape::EMPTY), style, around));
                continue;
            }
            self.spend(shapes.len() as u64, chain.span)?;
            for (shape, style, element) in shapes.iter_mut().filter(|(shape, ..)| !shape.is_empty()) {
                self.model.enter_element(*element);
                let now = Here { style: *style, ..here.with_piece(shape, here.place) };
                if let Some(new) = self.step(step, style, &now)? {
                    *shape = new;
                }
                *element = self.model.current_element();
                self.finish_marks([*element, around], shape, *style);
            }
            self.model.enter_element(around);
        }
        let outer = self.random;
        for (slot, (shape, style, element)) in shapes.iter().enumerate().filter(|(_, (shape, ..))| !shape.is_empty()) {
            self.model.enter_element(*element);
            self.random = outer.branch(Branch::Piece, slot);
            self.chain(chain, next, slot, &mut Here { style: *style, ..here.with_piece(shape, here.place) })?;
        }
        self.model.enter_element(around);
        Ok(())
    }

    #[inline(never)]
    pub(super) fn parts(&mut self, parts: &'a Parts, chain: &'a Chain, next: usize, here: &Here) -> Result<()> {
        self.check_stack(parts.call.span)?;
        self.check_cancelled()?;
        let kinds = self.builtin(&parts.call, here.shape, here, |call| (parts.make)(call, parts.wants_rest))?;
        let outer = self.random;
        for (slot, shapes) in (0..).zip(kinds).take(1 + usize::from(parts.wants_rest)) {
            let pieces: Vec<_> = shapes.into_iter().map(|shape| Piece { shape, slot, cycle: 0 }).collect();
            let random = outer.branch(Branch::Successor, slot as usize);
            self.siblings(&Siblings { chain, next, here, random, count: pieces.len() as u32 }, &mut pieces.iter())?;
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
