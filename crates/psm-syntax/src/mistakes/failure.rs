//! The place where the grammar stopped, and the repairs that get past it.

use std::ops::Range;

use super::outline::{Lexeme, Outline};
use crate::grammar::Rule;
use crate::lexer::is_line_break;
use crate::{Diagnostic, FileId, Span, Token, tokens};

/// Bytes of the draft, and what to write over them.
type Repair = (Range<usize>, String);

pub(crate) struct Mistake {
    /// Missing when it only follows from an earlier mistake.
    pub diagnostic: Option<Diagnostic>,
    /// Missing when there is no way on.
    pub repair: Option<Repair>,
}

/// Where the grammar stopped, and what it would have taken there.
pub(crate) struct Failure<'t> {
    pub(super) file: FileId,
    pub(super) source: &'t str,
    /// The source with the repairs made so far. Every byte is in its place.
    pub(super) draft: &'t str,
    pub(super) entry: Rule,
    pub(super) expected: Vec<Rule>,
    pub(super) lexemes: Vec<Lexeme<'t>>,
    /// The lexeme that does not fit, or one past the last.
    pub(super) at: usize,
}

impl<'t> Failure<'t> {
    pub fn new(file: FileId, source: &'t str, draft: &'t str, entry: Rule, byte: usize, expected: Vec<Rule>) -> Self {
        let lexemes: Vec<_> =
            tokens(draft).map(|(token, range)| Lexeme { token, text: &draft[range.clone()], range }).collect();
        let at = lexemes.partition_point(|lexeme| lexeme.range.end <= byte);
        Failure { file, source, draft, entry, expected, lexemes, at }
    }

    pub(super) fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    /// The lexeme this many places after the one that does not fit.
    fn lexeme(&self, offset: isize) -> Option<&Lexeme<'t>> {
        self.lexemes.get(self.at.checked_add_signed(offset)?)
    }

    pub(super) fn text(&self, offset: isize) -> &'t str {
        self.lexeme(offset).map_or("", |lexeme| lexeme.text)
    }

    pub(super) fn is(&self, offset: isize, token: Token) -> bool {
        self.lexeme(offset).is_some_and(|lexeme| lexeme.token == token)
    }

    /// The bytes of a lexeme, or the end of the last one if there is none.
    pub(super) fn range(&self, position: usize) -> Range<usize> {
        let end = self.lexemes.last().map_or(0, |last| last.range.end);
        self.lexemes.get(position).map_or(end..end, |lexeme| lexeme.range.clone())
    }

    pub(super) fn span(&self, position: usize) -> Span {
        Span::clamped(self.file, self.source, self.range(position))
    }

    /// The space before a lexeme.
    fn gap(&self, position: usize) -> Range<usize> {
        let start = position.checked_sub(1).map_or(0, |before| self.lexemes[before].range.end);
        start..self.lexemes.get(position).map_or(self.draft.len(), |lexeme| lexeme.range.start)
    }

    pub(super) fn starts_line(&self, position: usize) -> bool {
        let gap = Span::clamped(self.file, self.source, self.gap(position));
        position == 0 || self.source[gap.range()].contains(is_line_break)
    }

    pub(super) fn outline(&self) -> Outline<'_> {
        Outline::new(&self.lexemes, self.entry).advanced_to(self.at)
    }

    /// Writes `mark` into the space before a lexeme, if there is any.
    pub(super) fn insert(&self, position: usize, mark: &str) -> Option<Repair> {
        let gap = self.gap(position);
        let width = self.draft[gap.clone()].chars().next().map(char::len_utf8);
        let width = width.or((position == self.lexemes.len()).then_some(0))?;
        Some((gap.start..gap.start + width, mark.into()))
    }

    /// Blanks out the statement or rule that holds the mistake, or else the lexeme alone.
    pub(super) fn drop_statement(&self) -> Option<Repair> {
        // A `{` that the grammar took for an array belongs to the broken statement, even if it looks like a block.
        let after_array_brace = self.text(-1) == "{" && self.expects(Rule::expression);
        let outline = Outline::new(&self.lexemes, self.entry).advanced_to(self.at - usize::from(after_array_brace));
        let start = outline.block().start;
        let end = outline.statement_end().max(start + 1).min(self.lexemes.len());
        if start >= end {
            return None;
        }
        let bytes = self.range(start).start..self.range(end - 1).end;
        // The statements under a broken `case` still need a label.
        let is_label = self.lexemes[start].text == "case" && self.lexemes[end - 1].text == ":";
        let stand_in = if is_label && bytes.len() >= "default:".len() { "default:" } else { "" };
        Some((bytes, stand_in.into()))
    }

    /// Reports, and recovers by dropping the statement.
    pub(super) fn skip(&self, diagnostic: Diagnostic) -> Mistake {
        self.repaired(diagnostic, None)
    }

    /// Reports, and recovers by this repair, or else by dropping the statement.
    pub(super) fn repaired(&self, diagnostic: Diagnostic, repair: Option<Repair>) -> Mistake {
        Mistake { diagnostic: Some(diagnostic), repair: repair.or_else(|| self.drop_statement()) }
    }

    /// Whether the grammar stopped on or straight after something that an earlier repair wrote.
    pub(super) fn follows_repair(&self) -> bool {
        let was_written = |lexeme: &Lexeme| self.source.get(lexeme.range.clone()) != Some(lexeme.text);
        [self.lexeme(-1), self.lexeme(0)].into_iter().flatten().any(was_written)
    }
}
