//! What a built-in may give.

use glam::{DVec2, DVec3};
use psm_geometry::{BooleanOp, Number, Operands, Shape};
use psm_model::StyleId;

use super::convert::PsmType;
use super::signature::Accepts;
use crate::failure::{Failure, Result};
use crate::machine::Call;
use crate::machine::ir::MadeParts;
use crate::value::Value;

/// The result of a function: a [`PsmType`] that converts to a value, a [`Finite`], or a `Result` of either.
pub trait Output {
    const ACCEPTS: Accepts;

    fn into_value(self, call: &Call) -> Result<Value>;
}

impl<T: PsmType + Into<Value>> Output for T {
    const ACCEPTS: Accepts = <T as PsmType>::ACCEPTS;

    #[inline]
    fn into_value(self, _: &Call) -> Result<Value> {
        Ok(self.into())
    }
}

impl<T: Output> Output for Result<T> {
    const ACCEPTS: Accepts = T::ACCEPTS;

    #[inline]
    fn into_value(self, call: &Call) -> Result<Value> {
        self?.into_value(call)
    }
}

/// A number computed from numbers, or a point. It stops the run if it has overflowed or is no number at all.
pub struct Finite<T = f64>(pub T);

impl Output for Finite {
    const ACCEPTS: Accepts = <f64 as PsmType>::ACCEPTS;

    #[inline]
    fn into_value(self, call: &Call) -> Result<Value> {
        if self.0.is_finite() { Ok((self.0 + 0.0).into()) } else { Err(not_finite(call, self.0)) }
    }
}

#[cold]
fn not_finite(call: &Call, result: f64) -> Failure {
    let numbers: Vec<_> = call.arguments().iter().map(|one| Number(one.number()).to_string()).collect();
    let written = call.machine.job.program.sources.text(call.span);
    let name = written.split('(').next().unwrap_or_default().trim();
    let kind = if result.is_nan() { "real" } else { "finite" };
    let negative = if name.ends_with("sqrt") { ": a negative number has no square root" } else { "" };
    Failure::new(format!("{name}({}) is not a {kind} number{negative}", numbers.join(", ")))
}

impl Output for Finite<DVec2> {
    const ACCEPTS: Accepts = <DVec2 as PsmType>::ACCEPTS;

    fn into_value(self, _: &Call) -> Result<Value> {
        Value::finite(self.0.to_array())
    }
}

impl Output for Finite<DVec3> {
    const ACCEPTS: Accepts = <DVec3 as PsmType>::ACCEPTS;

    fn into_value(self, _: &Call) -> Result<Value> {
        Value::finite(self.0.to_array())
    }
}

/// A result that is not made where the call is a statement of its own.
pub struct IfUsed<T>(pub Option<T>);

impl<T: PsmType> PsmType for IfUsed<T> {
    const ACCEPTS: Accepts = T::ACCEPTS;
}

impl<T: Into<Value>> From<IfUsed<T>> for Value {
    fn from(result: IfUsed<T>) -> Value {
        result.0.map(T::into).unwrap_or_default()
    }
}

/// The pieces of an operation with a first successor and an optional second.
pub enum Parts {
    Both([Vec<Shape>; 2]),
    /// Each piece for the second successor has a style of its own.
    Styled([Vec<Shape>; 2], Vec<StyleId>),
    /// There is nothing for a second successor.
    Only(Vec<Shape>),
    /// The second successor, if there is one, gets what these leave of the subject.
    AndRemainder(Vec<Shape>),
}

impl Parts {
    pub fn into_pieces(self, call: &Call, wants_rest: bool) -> Result<MadeParts> {
        let shapes = match self {
            Parts::Styled(shapes, rest_styles) => return Ok(MadeParts { shapes, rest_styles }),
            Parts::Both(pieces) => pieces,
            Parts::Only(_) if wants_rest => {
                return Err(Failure::new("this takes one successor, for all its pieces")
                    .hint("a rule's conditions can tell them apart, as by scope.index or scope.area()"));
            }
            Parts::AndRemainder(first) if wants_rest => {
                let operands = Operands::new(first.clone(), call.machine.segments());
                let left =
                    operands.apply(call.subject, BooleanOp::Subtract, None)?.unwrap_or_else(|| call.subject.clone());
                [first, if left.is_empty() { Vec::new() } else { vec![left] }]
            }
            Parts::AndRemainder(first) | Parts::Only(first) => [first, Vec::new()],
        };
        Ok(MadeParts { shapes, rest_styles: Vec::new() })
    }
}
