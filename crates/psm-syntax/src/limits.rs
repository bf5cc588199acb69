//! The limits that keep any text from exhausting the stack or the time.

use crate::{Diagnostic, FileId, Span, tokens};

/// A larger text is refused unread.
pub const MAX_SOURCE_BYTES: usize = 16 << 20;

/// The deepest that brackets, operators and statements may nest. It bounds the depth of the tree.
pub const MAX_NESTING: usize = 200;

pub(crate) const MAX_ERRORS: usize = 25;

pub(crate) fn exceeded_limit(file: FileId, text: &str) -> Option<Diagnostic> {
    if text.len() > MAX_SOURCE_BYTES {
        let message =
            format!("this file is larger than {} MiB, the size limit of a source file", MAX_SOURCE_BYTES >> 20);
        return Some(
            Diagnostic::error(Span::clamped(file, text, 0..0), message)
                .with_hint("split it into files that import each other"),
        );
    }
    let mut depth = 0usize;
    for (token, range) in tokens(text) {
        depth = (depth + usize::from(token.is_opening())).saturating_sub(usize::from(token.is_closing()));
        if depth > MAX_NESTING {
            return Some(too_deep(Span::clamped(file, text, range)));
        }
    }
    None
}

pub(crate) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("this is nested too deeply: the nesting limit is {MAX_NESTING} levels"))
        .with_hint("move the inner parts into variables, functions or rules of their own")
}
