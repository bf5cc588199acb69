//! Braces and comments that are never closed, or closed once too often.

use super::failure::{Failure, Mistake};
use super::outline::Outline;
use crate::grammar::Rule;
use crate::lexer::{is_line_break, is_space};
use crate::{Diagnostic, Span, Token};

impl Failure<'_> {
    /// A block that lacks its `}`: the first one that the indentation leaves, else the innermost at the end.
    pub(super) fn unclosed_block(&self) -> Option<Mistake> {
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

    pub(super) fn unmatched_brace(&self) -> Option<Mistake> {
        (self.text(0) == "}" && self.outline().advanced_to(self.lexemes.len()).unmatched_braces > 0).then(|| {
            let diagnostic = Diagnostic::error(self.span(self.at), "unexpected `}`: there are more `}` than `{`")
                .with_hint("remove this one or an earlier one, or add the `{` that is missing");
            self.repaired(diagnostic, Some((self.range(self.at), String::new())))
        })
    }

    /// The comment has swallowed the rest of the file, with the ends of the blocks around it.
    pub(super) fn unclosed_comment(&self) -> Option<Mistake> {
        self.is(0, Token::UnclosedComment).then(|| {
            let opening = self.range(self.at).start;
            let span = Span::clamped(self.file, self.source, opening..opening + "/*".len());
            let outline = self.outline();
            let rest = self.range(outline.block().start).start..self.draft.len();
            let diagnostic = Diagnostic::error(span, "this comment is never closed").with_hint("end it with `*/`");
            self.repaired(diagnostic, Some((rest, "}".repeat(outline.block_depth()))))
        })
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
        self.repaired(diagnostic, repair)
    }
}
