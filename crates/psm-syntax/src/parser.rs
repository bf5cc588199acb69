//! Text to syntax tree: checks the limits, runs the grammar, and goes on after a mistake.
//!
//! The grammar stops at its first error. So each error is explained, then mended or blanked out in a copy of
//! the text in which every byte keeps its place, and the grammar runs again.

use std::ops::Range;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use crate::build::Builder;
use crate::grammar::{Grammar, Node, Parts, Rule};
use crate::mistakes::{self, Failure};
use crate::{Diagnostic, FileId, Span, ast, tokens};

pub const MAX_SOURCE_BYTES: usize = 16 << 20;
pub const MAX_NESTING: usize = 200;
pub(crate) const MAX_ERRORS: usize = 25;
/// How much text is read again, in all, to find further mistakes.
const RETRY_BYTES: usize = 2 << 20;

#[derive(Clone, Debug)]
pub struct Parsed {
    /// Without the statements and rules that could not be read.
    pub file: ast::File,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn parse(file: FileId, text: &str) -> Parsed {
    let (tree, diagnostics) = read(file, text, Rule::file, |builder, root| builder.file(root));
    Parsed { file: tree.unwrap_or_default(), diagnostics }
}

/// One expression and nothing else.
pub fn parse_expression(file: FileId, text: &str) -> Result<ast::Expression, Diagnostic> {
    read_strictly(file, text, Rule::lone_expression, |builder, root| builder.expression(Parts::of(root).required()))
        .map_err(|mut diagnostics| diagnostics.swap_remove(0))
}

/// Rules with no `rules { }` around them.
pub fn parse_rules(file: FileId, text: &str) -> Result<Vec<ast::Rule>, Vec<Diagnostic>> {
    read_strictly(file, text, Rule::bare_rules, |builder, root| {
        Parts::of(root).map(|rule| builder.rule(rule)).collect()
    })
}

pub(crate) fn read_strictly<T>(
    file: FileId,
    text: &str,
    entry: Rule,
    build: impl FnOnce(&mut Builder, Node) -> T,
) -> Result<T, Vec<Diagnostic>> {
    match read(file, text, entry, build) {
        (Some(tree), diagnostics) if diagnostics.is_empty() => Ok(tree),
        (_, diagnostics) => Err(diagnostics),
    }
}

/// Gives a tree, at least one diagnostic, or both.
fn read<T>(
    file: FileId,
    text: &str,
    entry: Rule,
    build: impl FnOnce(&mut Builder, Node) -> T,
) -> (Option<T>, Vec<Diagnostic>) {
    if let Some(refusal) = limit_passed(file, text) {
        return (None, vec![refusal]);
    }
    let mut draft = Draft::without_comments(text);
    let mut diagnostics = Vec::new();
    let mut tree = None;
    // A huge file gets fewer rounds, so that it is refused about as quickly as it would be read.
    for _ in 0..(RETRY_BYTES / (text.len() + 1)).clamp(2, 2 * MAX_ERRORS) {
        let error = match Grammar::parse(entry, &draft.text) {
            Ok(mut nodes) => {
                let root = nodes.next().expect("an entry rule is a node");
                let mut builder = Builder::new(file, text, &root);
                tree = Some(build(&mut builder, root));
                diagnostics.append(&mut builder.diagnostics);
                break;
            }
            Err(error) => error,
        };
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        // pest's only other error is that it has run out of stack.
        let ErrorVariant::ParsingError { positives: expected, .. } = error.variant else {
            diagnostics.push(too_deep(span(file, text, at..at)));
            break;
        };
        let mistake = mistakes::diagnose(&Failure::new(file, text, &draft.text, entry, at, expected));
        diagnostics.extend(mistake.diagnostic);
        match mistake.repair {
            Some((range, replacement)) if entry != Rule::lone_expression => draft.overwrite(range, &replacement),
            _ => break,
        }
    }
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    diagnostics.dedup_by_key(|diagnostic| diagnostic.span.map(|span| span.start));
    diagnostics.truncate(MAX_ERRORS);
    (tree, diagnostics)
}

/// The text that the grammar reads.
struct Draft {
    text: String,
}

impl Draft {
    fn without_comments(text: &str) -> Self {
        let mut draft = Draft { text: text.to_owned() };
        for (_, range) in tokens(text).filter(|(token, _)| token.is_comment()) {
            draft.overwrite(range, "");
        }
        draft
    }

    /// Pads with spaces, so that nothing moves. Only at the end of the text may `replacement` be the longer.
    fn overwrite(&mut self, range: Range<usize>, replacement: &str) {
        let padded = replacement.to_owned() + &" ".repeat(range.len().saturating_sub(replacement.len()));
        self.text.replace_range(range, &padded);
    }
}

fn limit_passed(file: FileId, text: &str) -> Option<Diagnostic> {
    if text.len() > MAX_SOURCE_BYTES {
        let message =
            format!("this file is larger than {} MiB, the size limit of a source file", MAX_SOURCE_BYTES >> 20);
        return Some(
            Diagnostic::error(span(file, text, 0..0), message).with_hint("split it into files that import each other"),
        );
    }
    let mut depth = 0usize;
    for (token, range) in tokens(text) {
        depth = (depth + usize::from(token.is_opening())).saturating_sub(usize::from(token.is_closing()));
        if depth > MAX_NESTING {
            return Some(too_deep(span(file, text, range)));
        }
    }
    None
}

pub(crate) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("this is nested too deeply: the nesting limit is {MAX_NESTING} levels"))
        .with_hint("move the inner parts into variables, functions or rules of their own")
}

/// A range of the draft as a span of `text`, to whose end the draft may have added.
pub(crate) fn span(file: FileId, text: &str, range: Range<usize>) -> Span {
    Span { file, start: text.floor_char_boundary(range.start) as u32, end: text.floor_char_boundary(range.end) as u32 }
}
