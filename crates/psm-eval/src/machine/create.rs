//! `I`: making a shape in the place of the current one, or several.

use glam::DVec3;
use psm_geometry::Shape;
use psm_model::{ElementId, StyleId};
use smallvec::SmallVec;

use super::ir::{Binding, Chain, Creation, NewForm, Step};
use super::random::Branch;
use super::{Here, Machine};
use crate::failure::{Located, Result};
use crate::value::Value;

/// One of the shapes of a chain with several `I`s.
struct Made {
    shape: Shape,
    style: StyleId,
    element: Option<ElementId>,
    /// The values that the chain has named for it.
    named: Vec<Value>,
}

impl<'a> Machine<'a> {
    /// The run of `T`, `R` and `S` acts on a unit cube, whose frame and scale the new shape then takes.
    pub(super) fn create(&mut self, creation: &'a Creation, here: &Here) -> Result<Shape> {
        let mut stand_in = Shape::cuboid(here.shape.frame, DVec3::ONE);
        if creation.has_pivot {
            return self.create_and_move(creation, &stand_in, here);
        }
        for step in &creation.motions {
            match step {
                Step::Reshape(act, call) => stand_in = self.builtin(call, &stand_in, here, act)?,
                Step::Bind(binding) => self.bind(binding, here)?,
                _ => {}
            }
        }
        let mut shape = self.new_form(creation, &stand_in, here)?;
        if stand_in.size() != DVec3::ONE {
            shape.scale(stand_in.size()).at(creation.span)?;
        }
        Ok(shape)
    }

    /// A motion about a side needs the sides of the new shape, so it waits for that, with its arguments worked out.
    #[inline(never)]
    fn create_and_move(&mut self, creation: &'a Creation, stand_in: &Shape, here: &Here) -> Result<Shape> {
        let mut waiting = Vec::new();
        for step in &creation.motions {
            match step {
                Step::Reshape(act, call) => {
                    waiting.push((
                        act,
                        call.span,
                        self.builtin(call, stand_in, here, |call| Ok(call.arguments().to_vec()))?,
                    ));
                }
                Step::Bind(binding) => self.bind(binding, here)?,
                _ => {}
            }
        }
        let mut shape = self.new_form(creation, stand_in, here)?;
        for (act, span, arguments) in waiting {
            let base = self.stack.len();
            self.stack.extend(arguments);
            shape = self.run_builtin(base, span, &shape, here, act)?;
        }
        Ok(shape)
    }

    #[inline(always)]
    fn new_form(&mut self, creation: &'a Creation, stand_in: &Shape, here: &Here) -> Result<Shape> {
        match &creation.form {
            NewForm::Known(primitive, params) => {
                let params =
                    params.iter().map(|param| self.number(param, here)).collect::<Result<SmallVec<[f64; 8]>>>()?;
                primitive.build(stand_in.frame, &params).at(creation.span)
            }
            NewForm::Computed(act, call) => self.builtin(call, stand_in, here, act),
        }
    }

    /// Each `I` starts from the predecessor; every other step acts on all the shapes made so far.
    #[inline(never)]
    pub(super) fn several(&mut self, steps: &'a [Step], chain: &'a Chain, next: usize, here: &Here) -> Result<()> {
        self.check_stack(chain.span)?;
        let (mut all, around) = (Vec::<Made>::new(), self.model.current_element());
        let (bound, named) = (self.bindings.height(), ..self.job.program.binding_count);
        for step in steps {
            match step {
                Step::Create(creation) => {
                    let shape = self.create(creation, here)?;
                    all.push(Made { shape, style: here.style, element: around, named: self.stack[named].to_vec() });
                }
                Step::Bind(binding @ (Binding::Enter(_) | Binding::Leave)) => self.bind(binding, here)?,
                _ => {
                    self.spend(all.len() as u64, chain.span)?;
                    for made in all.iter_mut().filter(|made| !made.shape.is_empty()) {
                        self.step_on(made, step, here)?;
                        self.finish_marks([made.element, around], &made.shape, made.style);
                    }
                    self.model.enter_element(around);
                }
            }
        }
        let outer = self.random;
        for (slot, made) in all.iter().enumerate().filter(|(_, made)| !made.shape.is_empty()) {
            self.take_up(made);
            self.random = outer.branch(Branch::Piece, slot);
            self.chain(chain, next, slot, &mut Here { style: made.style, ..here.with_piece(&made.shape, here.place) })?;
        }
        self.model.enter_element(around);
        self.unbind_to(bound);
        Ok(())
    }

    fn take_up(&mut self, made: &Made) {
        self.model.enter_element(made.element);
        self.stack[..made.named.len()].clone_from_slice(&made.named);
    }

    fn step_on(&mut self, made: &mut Made, step: &'a Step, here: &Here) -> Result<()> {
        self.take_up(made);
        let now = Here { style: made.style, ..here.with_piece(&made.shape, here.place) };
        if let Some(new) = self.step(step, &mut made.style, &now)? {
            made.shape = new;
        }
        made.element = self.model.current_element();
        let count = made.named.len();
        made.named.clone_from_slice(&self.stack[..count]);
        Ok(())
    }
}
