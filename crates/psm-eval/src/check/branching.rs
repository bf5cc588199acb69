//! Checking the successors that pick a chain: `if` and `oneOf`.

use psm_syntax::{Branching, Diagnostic, Span, ast};

use super::Checker;
use super::needs::Needs;
use super::unreachable::Conditions;
use crate::machine::ir::{Branches, Ending, Expr};
use crate::machine::odds;
use crate::types::Type;

impl<'m> Checker<'m> {
    pub(super) fn branching(&mut self, written: Branching<'m>, span: Span, needs: Needs) -> Ending {
        match written {
            Branching::Conditions(arms) => {
                let branches = self.branches(arms, span, needs, Self::condition);
                self.check_conditions(&branches, arms);
                Ending::Choose(branches.into())
            }
            Branching::Lots(arms) => {
                let errors = self.error_count;
                let branches = self.branches(arms, span, needs, |checker, odds| checker.expecting(odds, Type::SIZE));
                let known: Option<Vec<_>> = branches.heads.iter().map(Expr::as_constant).collect();
                if let Some(Err(failure)) = known.map(|known| odds::whole(&known, branches.has_else()))
                    && self.error_count == errors
                {
                    self.report(failure.at(span).0.diagnostic);
                }
                Ending::Draw(branches.into())
            }
            _ => Ending::Nil,
        }
    }

    fn branches(
        &mut self,
        arms: &'m [ast::Arm],
        span: Span,
        needs: Needs,
        head: impl Fn(&mut Self, &'m ast::Expression) -> Expr,
    ) -> Branches {
        let mut branches = Branches { heads: Vec::new(), chains: Vec::new(), span };
        for (at, arm) in arms.iter().enumerate() {
            if !arm.is_else() {
                branches.heads.push(head(self, &arm.selector));
            } else if at + 1 < arms.len() {
                let error =
                    Diagnostic::error(arm.selector.span, "`else` takes what the others leave, so it comes last");
                self.report(error.with_hint("move it to the end"));
            }
            branches.chains.push(self.chain(&arm.chain, needs));
        }
        branches
    }

    fn check_conditions(&mut self, branches: &Branches, arms: &[ast::Arm]) {
        let mut earlier = Conditions::default();
        for (condition, arm) in branches.heads.iter().zip(arms) {
            if let Some(first) = self.repeats(&mut earlier, condition, arm.selector.span) {
                let warning = Diagnostic::warning(arm.selector.span, "this branch is never taken");
                self.report(warning.with_related(first, "this is the same condition").with_hint("change one of them"));
            }
        }
    }
}
