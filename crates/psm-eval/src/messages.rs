//! Mistakes that the checker finds if it can, and a run otherwise. Both say the same.

use psm_geometry::{Selector, Selectors};
use psm_syntax::{Diagnostic, Span};

use crate::failure::{counted, listed};

pub fn length_as_angle(span: Span) -> Diagnostic {
    Diagnostic::error(span, "this is a length, but an angle belongs here")
        .with_hint("write it in deg or rad; a length along an arc, divided by the radius, is its angle")
}

pub fn shadowed_attribute(name: &str, span: Option<Span>) -> Diagnostic {
    let hint = format!(
        "write `piece.@{name}` for the member's, and `scope.@{name}` for the rule's own \
         (`myShape.@{name}` outside a rule)"
    );
    let message = format!("inside `where` and `sortBy`, a bare `@{name}` is the member's, not the current shape's");
    Diagnostic::warning(span, message).with_hint(hint)
}

/// For a chain with neither one successor nor one for each size or `I`.
pub fn successor_mismatch(span: Span, pieces: usize, noun: &str, successors: usize) -> Diagnostic {
    let message = format!("this has {} but {}", counted(pieces, noun), counted(successors, "successor"));
    Diagnostic::error(span, message)
        .with_hint(format!("give one successor for each {noun}, or one for all; `nil` discards a piece"))
}

pub fn selectors_hint(possible: &[Selectors]) -> String {
    let words = Selector::NAMES.iter().filter(|(_, word)| possible.iter().any(|piece| piece.contains(*word)));
    format!("the selectors that can match here are {}", listed(words.map(|(name, _)| name), "and"))
}
