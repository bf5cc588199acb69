//! Text to syntax tree: checks the limits, runs the grammar, and goes on after a mistake.
//!
//! The grammar stops at its first error. So each error is explained, then mended or blanked out in a copy of
//! the text in which every byte keeps its place, and the grammar runs again.

use std::ops::Range;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use crate::build::Builder;
use crate::grammar::{Children, Grammar, Node, Rule};
use crate::limits::{MAX_ERRORS, exceeded_limit, too_deep};
use crate::mistakes::Failure;
use crate::{Diagnostic, FileId, Span, ast, mistakes, tokens};

/// How much text is read again, in all, to find further mistakes.
const RETRY_BYTES: usize = 2 << 20;

/// What [`parse`] makes of a file, with or without mistakes.
#[derive(Clone, Debug)]
pub struct Parsed {
    /// Without the statements and rules that could not be read.
    pub file: ast::File,
    /// In source order, and at most 25.
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads a whole file, and goes on after each mistake. `file` is only put into the spans.
pub fn parse(file: FileId, text: &str) -> Parsed {
    let (tree, diagnostics) = read(file, text, Rule::file, |builder, root| builder.file(root));
    Parsed { file: tree.unwrap_or_default(), diagnostics }
}

/// One expression and nothing else.
pub fn parse_expression(file: FileId, text: &str) -> Result<ast::Expression, Diagnostic> {
    read_strictly(file, text, Rule::lone_expression, |builder, root| builder.expression(Children::of(root).required()))
        .map_err(|mut diagnostics| diagnostics.swap_remove(0))
}

/// Rules with no `rules { }` around them.
pub fn parse_rules(file: FileId, text: &str) -> Result<Vec<ast::Rule>, Vec<Diagnostic>> {
    read_strictly(file, text, Rule::bare_rules, |builder, root| {
        Children::of(root).map(|rule| builder.rule(rule)).collect()
    })
}

/// Parses from the rule `entry`, and gives a tree only if there is no diagnostic.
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
    if let Some(refusal) = exceeded_limit(file, text) {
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
            diagnostics.push(too_deep(Span::clamped(file, text, at..at)));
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

/// The copy of the source that the grammar reads: without comments, and with the repairs made so far.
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
