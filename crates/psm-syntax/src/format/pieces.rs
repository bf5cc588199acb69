//! Each token with its role in the grammar, which decides the space around it and how it is indented.

use crate::grammar::{Node, Rule};
use crate::{Token, tokens};

/// A node of the grammar, and the position of its first piece.
#[derive(Clone, Copy)]
pub(super) struct Construct {
    pub rule: Rule,
    pub first: usize,
}

pub(super) struct Piece<'t> {
    pub token: Token,
    pub text: &'t str,
    /// The space that the author left before it.
    pub gap: &'t str,
    /// The smallest node that holds it.
    pub rule: Rule,
    /// The largest node that starts with it.
    pub starts: Option<Rule>,
    /// The smallest node that holds it and an earlier piece too. A block counts from the statement that owns it.
    pub inside: Construct,
}

impl Piece<'_> {
    pub fn line_breaks(&self) -> usize {
        self.gap.matches('\n').count().max(self.gap.matches('\r').count())
    }
}

/// A comment is inside the same construct as the token after it.
pub(super) fn pieces<'t>(text: &'t str, root: Node) -> Vec<Piece<'t>> {
    let file = Construct { rule: Rule::file, first: 0 };
    let mut events = root.tokens().peekable();
    let mut open: Vec<Construct> = Vec::new();
    let mut pieces: Vec<Piece> = Vec::new();
    let mut end = 0;
    for (token, range) in tokens(text) {
        let gap = &text[std::mem::replace(&mut end, range.end)..range.start];
        let mut piece = Piece { token, text: &text[range.clone()], gap, rule: Rule::file, starts: None, inside: file };
        if !token.is_comment() {
            let first = pieces.len();
            while let Some(event) = events.next_if(|event| position(event) <= range.start) {
                match event {
                    pest::Token::Start { rule: Rule::file, .. } => {}
                    pest::Token::Start { rule, .. } => open.push(Construct { rule, first }),
                    pest::Token::End { .. } => drop(open.pop()),
                }
            }
            let (earlier, started) = open.split_at(open.partition_point(|construct| construct.first < first));
            piece.rule = open.last().unwrap_or(&file).rule;
            piece.starts = started.first().map(|construct| construct.rule);
            piece.inside = innermost(earlier).unwrap_or(file);
            for comment in pieces.iter_mut().rev().take_while(|piece| piece.token.is_comment()) {
                comment.inside = piece.inside;
            }
        }
        pieces.push(piece);
    }
    pieces
}

fn position(event: &pest::Token<Rule>) -> usize {
    let (pest::Token::Start { pos, .. } | pest::Token::End { pos, .. }) = event;
    pos.pos()
}

fn innermost(open: &[Construct]) -> Option<Construct> {
    match open {
        [.., owner, block] if block.rule == Rule::block && !matches!(owner.rule, Rule::block | Rule::case) => {
            Some(Construct { first: owner.first, ..*block })
        }
        _ => open.last().copied(),
    }
}

/// Whether a space goes between two pieces on one line.
pub(super) fn are_spaced(left: &Piece, right: &Piece) -> bool {
    use Token::*;
    match (left.token, right.token) {
        (_, LineComment | DocComment) => true,
        // Joined, these would be read differently: `- -x`, `1 .x`, `@a .b`.
        (Operator, Operator) if left.rule == Rule::prefix => right.text.starts_with(['+', '-']) && left.text != "~",
        (Number, Dot) => true,
        (Word, Dot) if left.rule == Rule::attribute_name => !right.gap.is_empty(),
        (Dot, Word) if left.rule == Rule::member_access => !right.gap.is_empty(),

        (Dot, Word) if left.inside.rule == Rule::leaf => true,
        (OpenBrace, _) => left.rule != Rule::array,
        (_, CloseBrace) => right.inside.rule != Rule::array,
        (OpenParen | OpenBracket | At | Dot, _) => false,
        (_, CloseParen | OpenBracket | CloseBracket | Comma | Semicolon | Dot) => false,
        (Operator, _) if left.rule == Rule::prefix => false,
        (_, Operator) => !matches!(right.rule, Rule::increment | Rule::share),
        (_, OpenParen) => {
            !matches!(right.rule, Rule::arguments | Rule::parameters)
                && !matches!(right.inside.rule, Rule::range | Rule::options | Rule::param_group)
        }
        (_, OpenBrace) => right.inside.rule != Rule::new_array,
        (_, Colon) => !matches!(right.inside.rule, Rule::argument | Rule::arm | Rule::lot | Rule::case),
        _ => true,
    }
}
