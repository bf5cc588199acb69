//! Warnings for arms, rules and cases that can never be chosen.

use psm_geometry::{Frame, Primitive, Selectors, Shape};
use psm_syntax::{Diagnostic, Span, ast};
use rustc_hash::FxHashMap;

use super::Checker;
use super::selectors::{Pieces, absent_selector, can_match, matches};
use crate::machine::ir::{Arm, Arms, Case, Expr, NewForm, Operation, Step};
use crate::messages::selectors_hint;
use crate::selector_sets::strips_round;
use crate::value::Value;

/// The conditions so far that always give the same answer for the same shape, by their text.
#[derive(Default)]
pub struct Conditions(FxHashMap<String, Span>);

impl Checker<'_> {
    /// `earlier` are the operations before it in its chain, if they leave one shape at a time.
    pub(super) fn check_arms(&mut self, arms: &mut Arms, operation: &str, earlier: &[Operation]) {
        let pieces = Pieces::of(arms);
        let known =
            self.known_shape(earlier).and_then(|shape| Some((shape.type_name(), pieces?.possible_for(&shape)?)));
        let possible = known.as_ref().map(|(_, possible)| &possible[..]).or(pieces.map(Pieces::possible));
        let mut left = possible.map(<[Selectors]>::to_vec);
        let (mut claimed_by, mut conditions) = (Vec::<(Span, Selectors)>::new(), Conditions::default());
        let noun = pieces.map_or("piece", Pieces::noun);
        for arm in &mut arms.arms {
            let written = self.one_line(arm.span);
            let never = |cause: String| Diagnostic::warning(arm.span, format!("the arm `{written}` {cause}"));
            let general = pieces.map(Pieces::possible);
            let warning = if let Some(possible) = possible.filter(|possible| !can_match(&arm.selector, possible)) {
                let of = known.as_ref().map(|(name, _)| format!(" of a {name}")).unwrap_or_default();
                let cause = format!("can never match: `{operation}` gives no such {noun}{of}");
                Some(never(cause).with_hint(selectors_hint(possible)))
            } else if let Some(word) = general.and_then(|general| absent_selector(&arm.selector, general)) {
                let cause = format!("asks for `{word}`, which no {noun} that `{operation}` gives can be");
                Some(never(cause).with_hint(selectors_hint(general.unwrap_or_default())))
            } else {
                let is_shadowed = left.as_ref().is_some_and(|left| !can_match(&arm.selector, left));
                let wanted = |(_, piece): &&(Span, Selectors)| matches(&arm.selector, *piece) != Some(false);
                let earlier_arm = claimed_by.iter().rfind(wanted).map(|(span, _)| *span).filter(|_| is_shadowed);
                earlier_arm.or(self.repeats(&mut conditions, &arm.selector, arm.span)).map(|earlier_arm| {
                    never(format!("can never match: earlier arms take every {noun} that it selects"))
                        .with_related(earlier_arm, "this arm comes first")
                        .with_hint("the first arm that matches gets a piece, so put the narrower arm first")
                })
            };
            match warning {
                Some(warning) => self.report(warning),
                None if matches!(pieces, Some(Pieces::Strips)) => self.note_unmatched_axes(arm),
                None => {}
            }
            let is_taken = |piece: &mut Selectors| matches(&arm.selector, *piece) == Some(true);
            claimed_by
                .extend(left.iter_mut().flat_map(|left| left.extract_if(.., is_taken)).map(|piece| (arm.span, piece)));
        }
    }

    /// Which way an inset goes round is known only in the run, which warns if it is always one of these.
    fn note_unmatched_axes(&self, arm: &mut Arm) {
        let is_own = !self.program.is_standard(arm.span);
        arm.never_matches_round = [0, 1, 2].map(|axis| is_own && !can_match(&arm.selector, strips_round(axis)));
    }

    /// A box or a rect, if these operations are sure to leave one.
    fn known_shape(&self, operations: &[Operation]) -> Option<Shape> {
        let keeps_form = |operation: &&Operation| match operation {
            Operation::Divide(_)
            | Operation::Step(Step::Mark(_) | Step::Element(..) | Step::Effect(..) | Step::Bind(_)) => true,
            Operation::Step(Step::Reshape(_, call)) => {
                matches!(
                    self.text(call.span).split('(').next(),
                    Some("T" | "R" | "S" | "size" | "align" | "attach" | "tag")
                )
            }
            _ => false,
        };
        let Operation::Step(Step::Create(creation)) = operations.iter().rfind(|one| !keeps_form(one))? else {
            return None;
        };
        match &creation.form {
            NewForm::Known(primitive @ (Primitive::Box | Primitive::Rect), params) => {
                primitive.build(Frame::WORLD, &vec![1.0; params.len()]).ok()
            }
            _ => None,
        }
    }

    /// Where the same condition was written before, so that this one is asked only when it is false.
    pub(super) fn repeats(&self, earlier: &mut Conditions, condition: &Expr, span: Span) -> Option<Span> {
        let first = *earlier.0.entry(self.is_pure(condition).then(|| self.text(span).into())?).or_insert(span);
        (first != span).then_some(first)
    }

    /// Whether it draws no random number and changes nothing. `false` is left out: it switches a line off.
    pub(super) fn is_pure(&self, expression: &Expr) -> bool {
        match expression {
            Expr::Constant(value) => !matches!(value, Value::Boolean(false)),
            Expr::Number(_) | Expr::Variable(..) | Expr::Current { .. } | Expr::Member | Expr::Selector(_) => true,
            Expr::Attribute { shape, .. } => shape.as_ref().is_none_or(|shape| self.is_pure(shape)),
            Expr::Not(operand) | Expr::Negate(operand) | Expr::InstanceOf(operand, _) | Expr::Conform(operand, ..) => {
                self.is_pure(operand)
            }
            Expr::And(pair)
            | Expr::Or(pair)
            | Expr::OrDefault(pair)
            | Expr::Index(pair, _)
            | Expr::Equals(pair, _)
            | Expr::Compare(_, pair)
            | Expr::Arithmetic(_, pair, _) => pair.iter().all(|operand| self.is_pure(operand)),
            Expr::Builtin(_, call) => {
                !call.is_random && call.arguments.iter().all(|(_, argument)| self.is_pure(argument))
            }
            _ => false,
        }
    }

    pub(super) fn check_cases(&mut self, cases: &[Case], written: &[ast::Case]) {
        let mut earlier = Conditions::default();
        for (value, written) in cases.iter().zip(written).flat_map(|(case, own)| case.values.iter().zip(&own.values)) {
            if let Some(first) = self.repeats(&mut earlier, value, written.span) {
                let message = format!("the case `{}` can never match: it is listed twice", self.one_line(written.span));
                let warning = Diagnostic::warning(written.span, message).with_related(first, "this one comes first");
                self.report(warning.with_hint("change one of them, or join their statements"));
            }
        }
    }
}
