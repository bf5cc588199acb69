//! Choosing among the things of one name by a call's arguments.

use psm_syntax::{Diagnostic, Span, ast};

use super::{Checker, Typed};
use crate::binding::{Callee, Label};
use crate::machine::ir::Expr;
use crate::types::{Fit, Type};

pub struct Given<'m> {
    pub written: &'m ast::Argument,
    pub value: Typed,
}

/// Which candidate a call means, and the position of each argument's parameter.
pub struct Choice {
    pub candidate: usize,
    pub positions: Vec<usize>,
}

impl<'m> Checker<'m> {
    pub(super) fn arguments(&mut self, written: &'m [ast::Argument]) -> Vec<Given<'m>> {
        written.iter().map(|written| Given { written, value: self.value(&written.value) }).collect()
    }

    /// Each argument with its position, as a value of the type at that position.
    pub(super) fn bound(&mut self, given: Vec<Given<'m>>, places: Vec<(usize, Type)>) -> Vec<(usize, Expr)> {
        let bind = |(given, (position, ty)): (Given, _)| {
            self.allow_rounding(&given.written.value, ty);
            (position, self.coerce(given.value, ty, given.written.value.span))
        };
        given.into_iter().zip(places).map(bind).collect()
    }
}

/// The candidate whose types fit best. If none fits, the one whose mistake is likeliest to be the designer's.
/// A call that is not `whole` may leave arguments for later.
pub fn choose(
    candidates: &[Callee],
    given: &[Given],
    whole: Option<Span>,
    fit: impl Fn(usize, usize, Type) -> Fit,
) -> Result<Choice, Diagnostic> {
    let label = |Given { written, .. }: &Given<'_>| written.name.as_ref().map_or(written.value.span, |name| name.span);
    let labels: Vec<Label> =
        given.iter().map(|one| (one.written.name.as_ref().map(|name| &*name.text), label(one))).collect();
    let bind = |(candidate, callee): (usize, &Callee)| {
        let positions = callee.positions(&labels, &[]).map_err(|error| (1, Box::new(error)))?;
        whole.map_or(Ok(()), |span| callee.check_complete(&positions, span)).map_err(|error| (0, Box::new(error)))?;
        let count = |wanted| {
            positions.iter().zip(given).filter(|(at, one)| fit(candidate, **at, one.value.ty) == wanted).count()
        };
        Ok(((count(Fit::Never), count(Fit::Checked)), Choice { candidate, positions }))
    };
    let rank = |bound: &Result<(_, Choice), (usize, _)>| match bound {
        Ok((misfits, _)) => (0, *misfits),
        Err((distance, _)) => (1 + distance, (0, 0)),
    };
    let best = candidates.iter().enumerate().map(bind).min_by_key(rank).expect("a name has at least one meaning");
    best.map(|(_, choice)| choice).map_err(|(_, error)| *error)
}

/// [`choose`] among a designer's own rules or functions. Gives each argument's position and type.
pub fn choose_declared(
    candidates: &[Callee],
    given: &[Given],
    whole: Option<Span>,
) -> Result<(usize, Vec<(usize, Type)>), Diagnostic> {
    let ty = |candidate: usize, position| candidates[candidate].parameter(position).ty;
    let choice = choose(candidates, given, whole, |candidate, position, given| given.fit(ty(candidate, position)))?;
    Ok((choice.candidate, choice.positions.into_iter().map(|at| (at, ty(choice.candidate, at))).collect()))
}
