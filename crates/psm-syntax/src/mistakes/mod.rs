//! Explains why the grammar stopped, and says how to get past that place.

mod expected;
mod habits;
mod outline;

use std::ops::Range;

use outline::{Lexeme, Outline};

use crate::grammar::Rule;
use crate::lexer::{is_line_break, is_space};
use crate::{Diagnostic, FileId, Span, Token, parser, tokens};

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
    file: FileId,
    source: &'t str,
    draft: &'t str,
    entry: Rule,
    expected: Vec<Rule>,
    lexemes: Vec<Lexeme<'t>>,
    /// The lexeme that does not fit, or one past the last.
    at: usize,
}

impl<'t> Failure<'t> {
    pub fn new(file: FileId, source: &'t str, draft: &'t str, entry: Rule, byte: usize, expected: Vec<Rule>) -> Self {
        let lexemes: Vec<_> =
            tokens(draft).map(|(token, range)| Lexeme { token, text: &draft[range.clone()], range }).collect();
        let at = lexemes.partition_point(|lexeme| lexeme.range.end <= byte);
        Failure { file, source, draft, entry, expected, lexemes, at }
    }

    fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    /// The lexeme this many places after the one that does not fit.
    fn lexeme(&self, offset: isize) -> Option<&Lexeme<'t>> {
        self.lexemes.get(self.at.checked_add_signed(offset)?)
    }

    fn text(&self, offset: isize) -> &'t str {
        self.lexeme(offset).map_or("", |lexeme| lexeme.text)
    }

    fn is(&self, offset: isize, token: Token) -> bool {
        self.lexeme(offset).is_some_and(|lexeme| lexeme.token == token)
    }

    /// The bytes of a lexeme, or the end of the last one if there is none.
    fn range(&self, position: usize) -> Range<usize> {
        let end = self.lexemes.last().map_or(0, |last| last.range.end);
        self.lexemes.get(position).map_or(end..end, |lexeme| lexeme.range.clone())
    }

    fn span(&self, position: usize) -> Span {
        parser::span(self.file, self.source, self.range(position))
    }

    /// The space before a lexeme.
    fn gap(&self, position: usize) -> Range<usize> {
        let start = position.checked_sub(1).map_or(0, |before| self.lexemes[before].range.end);
        start..self.lexemes.get(position).map_or(self.draft.len(), |lexeme| lexeme.range.start)
    }

    fn starts_line(&self, position: usize) -> bool {
        let gap = parser::span(self.file, self.source, self.gap(position));
        position == 0 || self.source[gap.range()].contains(is_line_break)
    }

    fn outline(&self) -> Outline<'_> {
        Outline::new(&self.lexemes, self.entry).advanced_to(self.at)
    }

    /// Writes `mark` into the space before a lexeme, if there is any.
    fn insert(&self, position: usize, mark: &str) -> Option<Repair> {
        let gap = self.gap(position);
        let width = self.draft[gap.clone()].chars().next().map(char::len_utf8);
        let width = width.or((position == self.lexemes.len()).then_some(0))?;
        Some((gap.start..gap.start + width, mark.into()))
    }

    /// Blanks out the statement or rule that holds the mistake, or else the lexeme alone.
    fn drop_statement(&self) -> Option<Repair> {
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

    fn skip(&self, diagnostic: Diagnostic) -> Mistake {
        self.mend(diagnostic, None)
    }

    fn mend(&self, diagnostic: Diagnostic, repair: Option<Repair>) -> Mistake {
        Mistake { diagnostic: Some(diagnostic), repair: repair.or_else(|| self.drop_statement()) }
    }

    /// Whether the grammar stopped on or straight after something that an earlier repair wrote.
    fn follows_repair(&self) -> bool {
        let was_written = |lexeme: &Lexeme| self.source.get(lexeme.range.clone()) != Some(lexeme.text);
        [self.lexeme(-1), self.lexeme(0)].into_iter().flatten().any(was_written)
    }

    /// A block that lacks its `}`: the first one that the indentation leaves, else the innermost at the end.
    fn unclosed_block(&self) -> Option<Mistake> {
        let at_end = self.outline().advanced_to(self.lexemes.len());
        if at_end.block_depth() == 0 {
            return None;
        }
        let mut outline = Outline::new(&self.lexemes, self.entry);
        let mut indents = Vec::with_capacity(self.at);
        while outline.next < self.at.saturating_add(1).min(self.lexemes.len()) {
            let (position, block) = (outline.next, outline.innermost());
            let starts_line = self.starts_line(position);
            indents.push(if starts_line { self.indent(position) } else { indents[position - 1] });
            if starts_line && outline.levels.len() > 1 && block.is_block() && block.start == position {
                let outer = indents[outline.levels[outline.levels.len() - 2].start];
                let is_indented = indents[block.opener + 1] > outer || !self.starts_line(block.opener + 1);
                let may_align = matches!(self.lexemes[position].text, "}" | "case" | "default");
                if is_indented && (indents[position] < outer || indents[position] == outer && !may_align) {
                    return Some(self.close_block(block.opener, position));
                }
            }
            outline.advance();
        }
        let block = outline.innermost();
        (self.at == self.lexemes.len() && block.is_block() && self.expects(Rule::close_brace))
            .then(|| self.close_block(block.opener, self.at))
    }

    fn indent(&self, position: usize) -> usize {
        let before = &self.source[..self.span(position).start as usize];
        let space = before.chars().rev().take_while(|character| is_space(*character) && !is_line_break(*character));
        space.map(|character| if character == '\t' { 4 } else { 1 }).sum()
    }

    fn close_block(&self, opener: usize, before: usize) -> Mistake {
        let diagnostic = Diagnostic::error(self.span(opener), "this `{` is never closed: expected a `}` for it")
            .with_hint("add `}` where the block ends")
            .with_related(self.span(before - 1), "it seems to end after this");
        let repair = if before == self.lexemes.len() {
            Some((self.draft.len()..self.draft.len(), "}".into()))
        } else {
            self.insert(before, "}")
        };
        self.mend(diagnostic, repair)
    }

    fn spare_brace(&self) -> Option<Mistake> {
        (self.text(0) == "}" && self.outline().advanced_to(self.lexemes.len()).spare_braces > 0).then(|| {
            let diagnostic = Diagnostic::error(self.span(self.at), "unexpected `}`: there are more `}` than `{`")
                .with_hint("remove this one or an earlier one, or add the `{` that is missing");
            self.mend(diagnostic, Some((self.range(self.at), String::new())))
        })
    }

    /// The comment has swallowed the rest of the file, with the ends of the blocks around it.
    fn unclosed_comment(&self) -> Option<Mistake> {
        self.is(0, Token::UnclosedComment).then(|| {
            let opening = self.range(self.at).start;
            let span = parser::span(self.file, self.source, opening..opening + "/*".len());
            let outline = self.outline();
            let rest = self.range(outline.block().start).start..self.draft.len();
            let diagnostic = Diagnostic::error(span, "this comment is never closed").with_hint("end it with `*/`");
            self.mend(diagnostic, Some((rest, "}".repeat(outline.block_depth()))))
        })
    }
}

pub(crate) fn diagnose(failure: &Failure) -> Mistake {
    failure
        .unclosed_comment()
        .or_else(|| habits::stray_character(failure).map(|diagnostic| failure.skip(diagnostic)))
        .or_else(|| failure.unclosed_block())
        .or_else(|| failure.follows_repair().then(|| Mistake { diagnostic: None, repair: failure.drop_statement() }))
        .or_else(|| failure.spare_brace())
        .or_else(|| habits::recognise(failure).map(|diagnostic| failure.skip(diagnostic)))
        .unwrap_or_else(|| expected::explain(failure))
}
