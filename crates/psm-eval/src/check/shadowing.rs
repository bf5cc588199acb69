//! In `where` and `sortBy`, `piece` and a bare `@name` mean the member, and hide the current shape's own.

use psm_syntax::ast::{self, BinaryOperator, ExpressionKind};
use psm_syntax::{Diagnostic, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use crate::machine::ir::Expr;
use crate::messages::shadowed_attribute;
use crate::types::Type;

/// Whose attribute an `@name` is written as.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Unnamed,
    Member,
    Other,
}

pub struct AttributeUse {
    pub name: String,
    pub owner: Owner,
    pub span: Span,
}

impl Checker<'_> {
    /// `uses` are those in the argument of one `where` or `sortBy`.
    pub(super) fn check_attribute_uses(&mut self, uses: &[AttributeUse]) {
        let by = |owner| uses.iter().filter(move |one| one.owner == owner);
        let told_apart: FxHashSet<_> = by(Owner::Other).map(|one| &one.name).collect();
        let of_member: FxHashMap<_, _> = by(Owner::Member).map(|one| (&one.name, one.span)).collect();
        for bare in by(Owner::Unnamed).filter(|bare| !told_apart.contains(&bare.name)) {
            match of_member.get(&bare.name).filter(|&&member| self.are_in_one_term(member, bare.span)) {
                Some(&member) => {
                    let warning = shadowed_attribute(&bare.name, Some(bare.span));
                    self.report(warning.with_related(member, "so it is the same as this"));
                }
                // Whether it hides anything shows in the run.
                None => drop(self.program.bare_attributes.insert(bare.span)),
            }
        }
    }

    fn are_in_one_term(&self, a: Span, b: Span) -> bool {
        let both = self.text(Span { start: a.start.min(b.start), end: a.end.max(b.end), ..a });
        both.len() < 1000 && !both.contains("&&") && !both.contains("||")
    }

    /// `piece.x > piece.x`, where one of them was meant to be the chain's piece.
    pub(super) fn check_self_comparison(&mut self, operator: BinaryOperator, [left, right]: [Span; 2], value: &Expr) {
        use BinaryOperator::*;
        let compares = matches!(operator, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual | Subtract);
        if compares
            && self.context.within.member.is_some()
            && self.text(left) == self.text(right)
            && (self.text(left).starts_with("piece") || self.text(left).starts_with('@'))
            && self.is_pure(value)
        {
            self.report(member_with_itself(left.to(right)));
        }
    }

    /// `piece.distance(piece)`
    pub(super) fn check_receiver(&mut self, target: &ast::Expression, receiver: &Expr, arguments: &[ast::Argument]) {
        let is_piece = |one: &ast::Expression| matches!(&one.kind, ExpressionKind::Name(name) if name.text == "piece");
        if let (Expr::Member, Some(Type::SHAPE), [only]) = (receiver, self.context.within.member, arguments)
            && is_piece(&only.value)
        {
            self.report(member_with_itself(Span { end: only.value.span.end, ..target.span }));
        }
    }

    /// The opposite slip: unlike `@name`, a bare `isTagged` does not mean the member.
    pub(super) fn check_bare_tag(&mut self, argument: &ast::Expression) {
        let tested = match &argument.kind {
            ExpressionKind::Unary { operand, .. } => operand,
            _ => argument,
        };
        if let ExpressionKind::Call { target: None, name, .. } = &tested.kind
            && name.text == "isTagged"
            && !self.grammars[self.context.unit].functions.contains_key("isTagged")
            && !self.text(tested.span).contains("piece")
        {
            let message = "a bare `isTagged` asks the current shape, so it gives the same for every member";
            self.report(Diagnostic::warning(tested.span, message).with_hint("write `piece.isTagged(…)`"));
        }
    }
}

fn member_with_itself(span: Span) -> Diagnostic {
    let message = "inside `where` and `sortBy`, both sides of this are the member, so it is compared with itself";
    Diagnostic::warning(span, message).with_hint("for the rule's own shape, write `scope` (`myShape` outside a rule)")
}
