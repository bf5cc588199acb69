//! Finds statements, rules and brackets from tokens alone, in text that the grammar has refused.

use std::ops::Range;

use crate::Token;
use crate::grammar::Rule;
use crate::limits::MAX_NESTING;

/// How many lexemes before or after a `{` are read to tell what it opens.
const LOOK_AROUND: usize = 100;

#[derive(Clone)]
pub(super) struct Lexeme<'t> {
    pub token: Token,
    pub text: &'t str,
    pub range: Range<usize>,
}

/// What lies directly inside a bracket.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Content {
    Statements,
    Rules,
    LoopHeader,
    /// Arguments, array items, successors or arms.
    List,
}

/// An open bracket.
#[derive(Clone, Copy)]
pub(super) struct Nesting {
    pub content: Content,
    /// The position of its bracket among the lexemes.
    pub opener: usize,
    /// Where the statement or rule that is being read in it starts.
    pub start: usize,
}

impl Nesting {
    pub fn is_block(&self) -> bool {
        matches!(self.content, Content::Statements | Content::Rules)
    }
}

/// A walk through the lexemes that knows which brackets are open.
#[derive(Clone)]
pub(super) struct Outline<'a> {
    lexemes: &'a [Lexeme<'a>],
    /// The first is the file itself.
    pub levels: Vec<Nesting>,
    pub next: usize,
    /// How many `}` had nothing to close.
    pub unmatched_braces: usize,
}

impl<'a> Outline<'a> {
    pub fn new(lexemes: &'a [Lexeme<'a>], entry: Rule) -> Self {
        let content = match entry {
            Rule::bare_rules => Content::Rules,
            _ => Content::Statements,
        };
        Outline { lexemes, levels: vec![Nesting { content, opener: 0, start: 0 }], next: 0, unmatched_braces: 0 }
    }

    pub fn advanced_to(mut self, position: usize) -> Self {
        while self.next < position {
            self.advance();
        }
        self
    }

    pub fn innermost(&self) -> Nesting {
        self.levels[self.levels.len() - 1]
    }

    pub fn block_depth(&self) -> usize {
        self.levels.iter().rposition(Nesting::is_block).unwrap_or(0)
    }

    pub fn block(&self) -> Nesting {
        self.levels[self.block_depth()]
    }

    fn text(&self, position: usize) -> &'a str {
        self.lexemes.get(position).map_or("", |lexeme| lexeme.text)
    }

    /// Where the current statement or rule ends, with any blocks that belong to it.
    pub fn statement_end(mut self) -> usize {
        let (depth, start) = (self.block_depth(), self.block().start);
        while self.next < self.lexemes.len() {
            self.advance();
            match self.levels.get(depth) {
                None => return self.next - 1,
                Some(block) if block.start != start => break,
                _ => {}
            }
        }
        self.next
    }

    /// Whether the innermost bracket is closed before its statement ends.
    pub fn closes_innermost(mut self) -> bool {
        let depth = self.levels.len();
        while self.next < self.lexemes.len() && self.levels.len() >= depth {
            self.advance();
        }
        self.levels.len() < depth && self.lexemes[self.next - 1].token.is_closing()
    }

    pub fn advance(&mut self) {
        let at = self.next;
        self.next += 1;
        let innermost = self.innermost();
        match self.lexemes[at].token {
            Token::Semicolon if innermost.content == Content::LoopHeader => {}
            Token::Semicolon => self.end_statement(),
            Token::UnclosedText if self.text(at).contains(';') => self.end_statement(),
            Token::Colon | Token::Arrow
                if innermost.content == Content::Statements
                    && matches!(self.text(innermost.start), "case" | "default") =>
            {
                self.end_statement();
            }
            Token::CloseBrace => self.close_brace(),
            Token::CloseParen | Token::CloseBracket if !innermost.is_block() && self.text(innermost.opener) != "{" => {
                self.levels.pop();
            }
            // Brackets that are closed by the wrong kind can pile up beyond the nesting limit.
            token if token.is_opening() && self.levels.len() <= MAX_NESTING => {
                let content = self.content_after(at);
                // A block cannot start inside a list, so any that is open has lost its end.
                if matches!(content, Content::Statements | Content::Rules) {
                    self.levels.truncate(self.block_depth() + 1);
                }
                self.levels.push(Nesting { content, opener: at, start: self.next });
            }
            _ => {}
        }
    }

    fn content_after(&self, opener: usize) -> Content {
        let block = self.block();
        match self.text(opener) {
            _ if block.content == Content::Rules => Content::List,
            "(" if self.text(opener.wrapping_sub(1)) == "for" => Content::LoopHeader,
            "{" if self.opens_block(opener) => {
                let mut header = self.lexemes[block.start..opener].iter().rev().take(LOOK_AROUND);
                if header.any(|lexeme| lexeme.text == "rules") { Content::Rules } else { Content::Statements }
            }
            _ => Content::List,
        }
    }

    fn opens_block(&self, brace: usize) -> bool {
        if brace == self.block().start {
            return true;
        }
        let before = &self.lexemes[brace - 1];
        let wants_value = matches!(before.token, Token::Operator | Token::Comma | Token::Colon)
            || before.text == "]" && self.text(brace.wrapping_sub(2)) == "["
            || matches!(before.text, "shape" | "return");
        !wants_value && !self.is_in_chain() && (self.innermost().is_block() || self.holds_semicolon(brace))
    }

    /// Tells a block after a lost `)` from an array after a lost `,`.
    fn holds_semicolon(&self, brace: usize) -> bool {
        let mut depth = 0;
        let mut inside = self.lexemes[brace..].iter().take(LOOK_AROUND).take_while(|lexeme| {
            depth += i32::from(lexeme.token.is_opening()) - i32::from(lexeme.token.is_closing());
            depth > 0
        });
        inside.any(|lexeme| lexeme.token == Token::Semicolon)
    }

    /// Inside `shape { … }`, or in a rule that has strayed out of its block.
    fn is_in_chain(&self) -> bool {
        let lists = &self.levels[self.block_depth() + 1..];
        lists.iter().any(|list| self.text(list.opener) == "{")
            || matches!(self.text(self.block().start + 1), ":" | "::")
            || self.lexemes[self.block().start..self.next].iter().take(LOOK_AROUND).any(|lexeme| lexeme.text == "::")
    }

    fn close_brace(&mut self) {
        let opened = (1..self.levels.len()).rev().find(|depth| self.text(self.levels[*depth].opener) == "{");
        let Some(depth) = opened else {
            self.unmatched_braces += 1;
            return self.end_statement();
        };
        let was_block = self.levels[depth].is_block();
        self.levels.truncate(depth);
        if was_block {
            self.end_statement();
        }
    }

    fn end_statement(&mut self) {
        let depth = self.block_depth();
        self.levels.truncate(depth + 1);
        let goes_on = match self.text(self.next) {
            "else" | "catch" | "finally" => self.levels[depth].content == Content::Statements,
            next => self.text(self.levels[depth].start) == "do" && (next == "while" || self.text(self.next - 1) == "}"),
        };
        if !goes_on {
            self.levels[depth].start = self.next;
        }
    }
}
