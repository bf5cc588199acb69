//! Checking one operation of a chain.

use psm_syntax::Diagnostic;
use psm_syntax::ast::{self, ExpressionKind, StepBody};

use super::Checker;
use super::angles::first_length;
use super::builtin::Bound;
use super::needs::Needs;
use super::sequence::Lowered;
use crate::builtins::{self, Action, primitive_named};
use crate::failure::Failure;
use crate::machine::ir::{
    Arms, ArmsKind, Creation, Division, Expr, Mark, Measure, NewForm, Operation, Parts, Reshape, Sizes, Step,
};
use crate::types::Type;
use crate::value::Value;

pub enum Link {
    Lowered(Lowered),
    /// Arms that hand the pieces on, so that the chain ends with them.
    Arms(Box<Arms>),
}

impl From<Operation> for Link {
    fn from(operation: Operation) -> Link {
        Link::Lowered(Lowered::Operation(operation))
    }
}

impl<'m> Checker<'m> {
    pub(super) fn operation(&mut self, written: &'m ast::StepCall, is_last: bool, needs: Needs) -> Option<Link> {
        let name = &written.name;
        let candidates: Vec<_> =
            builtins::named(&name.text).filter(|one| one.is_operation() && written.grammar.is_none()).collect();
        let (false, Some(arguments)) = (candidates.is_empty(), &written.arguments) else {
            match candidates.first() {
                Some(operation) => self.report(
                    Diagnostic::error(
                        name.span,
                        format!("the operation `{}` needs parentheses, and no rule has that name", name.text),
                    )
                    .with_hint(format!(
                        "write {}; `{}.` is a finished shape",
                        operation.signature(),
                        name.text
                    )),
                ),
                None => self.refuse_step(written, is_last),
            }
            return None;
        };
        let given = self.arguments(arguments);
        let bound = self.bind_builtin(&candidates, name, None, given, written.span)?;
        if let ("set", Some(Expr::Constant(attribute))) = (name.text.as_str(), bound.call.argument(0)) {
            self.index.attributes.push(attribute.text().into());
        }
        let step = match (bound.builtin.entry.action, &written.body) {
            (Action::Motion(act), _) => return Some(Link::Lowered(Lowered::Motion(Step::Reshape(act, bound.call)))),
            (Action::Divide(measure), _) => {
                return Some(Operation::Divide(self.division(bound, measure)?.into()).into());
            }
            (Action::Parts(make), _) => {
                return Some(Operation::Parts(Parts { make, call: bound.call, wants_rest: false }).into());
            }
            (Action::Reshape(act), _) => Step::Reshape(act, bound.call),
            (Action::Restyle(act), _) => Step::Restyle(act, bound.call),
            (Action::Element(act), _) => {
                if needs.every_piece {
                    self.refuse_in_modify(written.span, "mark an element");
                }
                Step::Element(act, bound.call)
            }
            (Action::Function(act), _) => Step::Effect(act, bound.call),
            (Action::Create(act), _) => {
                if needs.every_piece {
                    self.refuse_in_modify(written.span, "create a shape");
                }
                Step::Create(
                    Creation {
                        motions: Vec::new(),
                        has_pivot: false,
                        form: self.new_form(act, bound)?,
                        span: written.span,
                    }
                    .into(),
                )
            }
            (Action::Mark(act), _) => {
                let is_constant = bound.call.arguments.iter().all(|(_, value)| value.as_constant().is_some());
                self.program.memo_count += 1;
                Step::Mark(Mark { act, call: bound.call, memo: self.program.memo_count - 1, is_constant })
            }
            (Action::Inline(how), Some(StepBody::Chain(chain))) => {
                Step::Inline(how, bound.call, self.chain(chain, Needs { successor: false, ..needs }).into())
            }
            (Action::Arms(kind @ ArmsKind::Modify, options), Some(StepBody::Arms(arms))) => {
                let arms = self.arms(arms, Needs { successor: false, every_piece: true });
                Step::Modify(Arms { kind, options, call: bound.call, arms }.into())
            }
            (Action::Arms(kind, options), Some(StepBody::Arms(arms))) => {
                self.note_corner_selectors(kind, &bound.call, arms);
                let arms = self.arms(arms, needs);
                return Some(Link::Arms(Arms { kind, options, call: bound.call, arms }.into()));
            }
            (action, _) => {
                let body = if let Action::Inline(_) = action { "chain" } else { "selector: chain, …" };
                let error = Diagnostic::error(written.span, format!("`{}` needs a body in braces", name.text));
                self.report(error.with_hint(format!("write {}(…) {{ {body} }}", name.text)));
                return None;
            }
        };
        Some(Operation::Step(step).into())
    }

    /// A primitive whose type and number of params are written out is checked now, and built with no array.
    fn new_form(&mut self, act: Reshape, mut bound: Bound<'m>) -> Option<NewForm> {
        let Some(Expr::Constant(Value::Text(name))) = bound.call.argument(0) else {
            return Some(NewForm::Computed(act, bound.call));
        };
        let (named, params) = (bound.source(0)?, bound.source(1)?);
        let primitive =
            primitive_named(name).map_err(|failure| self.report(failure.at(named.span).0.diagnostic)).ok()?;
        let (ExpressionKind::Array { items, .. }, Some(Expr::Array(_))) = (&params.kind, bound.call.argument(1)) else {
            return Some(NewForm::Computed(act, bound.call));
        };
        primitive
            .check_count(items.len())
            .map_err(|error| self.report(Failure::from(error).at(params.span).0.diagnostic))
            .ok()?;
        items
            .iter()
            .enumerate()
            .filter(|(position, _)| primitive.is_angle(*position))
            .for_each(|(_, item)| self.check_angle(item));
        let Expr::Array(values) = bound.call.take(1)? else { return None };
        Some(NewForm::Known(primitive, values))
    }

    fn division(&mut self, mut bound: Bound<'m>, measure: Measure) -> Option<Division> {
        let (axis, amounts) = (bound.call.take(0)?, [bound.source(1), bound.source(2)]);
        let mut length = None;
        match axis {
            Expr::Number(axis) if Division::AXES[axis as usize].is_angle() => {
                amounts.iter().flatten().for_each(|amount| self.check_angle(amount))
            }
            Expr::Number(_) => {}
            _ if measure != Measure::Length => {}
            _ => length = amounts.iter().flatten().find_map(|amount| first_length(amount)),
        }
        let size_count = amounts[0].and_then(|sizes| self.size_count(sizes));
        let sizes = match bound.call.take(1)? {
            Expr::Array(items) => match items.iter().map(|item| Some(item.as_constant()?.size())).collect() {
                Some(sizes) => Sizes::Constant(sizes),
                None => Sizes::Listed(items),
            },
            computed => Sizes::Computed(computed),
        };
        Some(Division {
            axis,
            sizes,
            size_count,
            measure,
            offset: bound.call.take(2),
            successors: None,
            length,
            span: bound.call.span,
        })
    }

    /// Missing unless they are written out. A variable may hold a group of any length.
    fn size_count(&self, sizes: &ast::Expression) -> Option<usize> {
        let ExpressionKind::Array { items, .. } = &sizes.kind else { return None };
        let is_built_in = !self.grammars[self.context.unit].functions.contains_key("repeating");
        let count = |item: &ast::Expression| match &item.kind {
            ExpressionKind::Call { target: None, name, arguments } if name.text == "repeating" && is_built_in => {
                Some(arguments.len())
            }
            ExpressionKind::Name(name) if self.variable(&name.text).is_some_and(|one| one.ty == Some(Type::SIZE)) => {
                None
            }
            _ => Some(1),
        };
        items.iter().map(count).sum()
    }
}

impl<'m> Bound<'m> {
    fn source(&self, position: usize) -> Option<&'m ast::Expression> {
        self.written.iter().find(|(at, _)| *at == position).map(|(_, written)| *written)
    }
}
