//! The source line of each rule, for the card of a shape. Comments are their author's own, and are left out.

use std::ops::Range;

use psm_syntax::{Span, Token};
use serde_json::{Value, json};

use crate::derivation::Derivation;
use crate::transcript::cut_short;

/// The tree and the terminals, each node with its line. A `discreet` one tells nothing of what `--select` left out:
/// it has no line for a rule that also led to that, and only its own part of a line for the others.
pub fn facts(derivation: &Derivation, is_discreet: bool) -> Vec<u8> {
    let sources = derivation.program.sources();
    let code: Vec<_> = sources.iter().map(|(_, file)| Code::new(&file.text)).collect();
    psm_formats::web::facts_with(&derivation.export(), |source, is_whole| {
        let Some(span) = derivation.program.origin(source).filter(|_| is_whole || !is_discreet) else {
            return Value::Null;
        };
        let (line, text) = code[span.file.0 as usize].line(span, is_discreet);
        json!({"file": file_name(&sources.file(span.file).name), "line": line, "text": cut_short(&text)})
    })
}

/// A page that is sent to someone should not tell where its author keeps files.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// More than a card has room for.
const MOST_TOKENS: usize = 300;

struct Code<'a> {
    text: &'a str,
    line_starts: Vec<usize>,
    /// Those that are no comments.
    tokens: Vec<(Token, Range<usize>)>,
}

impl<'a> Code<'a> {
    fn new(text: &'a str) -> Self {
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Code { text, line_starts, tokens: psm_syntax::tokens(text).filter(|(token, _)| !token.is_comment()).collect() }
    }

    /// The number of the line with this name on it, and that line or only the part that the name heads.
    fn line(&self, name: Span, is_own_part: bool) -> (usize, String) {
        let number = self.line_starts.partition_point(|&start| start <= name.range().start);
        let start = if is_own_part { name.range().start } else { self.line_starts[number - 1] };
        let end = self.line_starts.get(number).copied().unwrap_or(self.text.len());
        let tokens = &self.tokens[self.tokens.partition_point(|(_, bytes)| bytes.start < start)..];
        let (mut line, mut depth, mut last_end) = (String::new(), 0, None);
        for (token, bytes) in tokens.iter().take_while(|(_, bytes)| bytes.start < end).take(MOST_TOKENS) {
            depth += i32::from(token.is_opening()) - i32::from(token.is_closing());
            if is_own_part && (depth < 0 || depth == 0 && matches!(token, Token::Comma | Token::Semicolon)) {
                break;
            }
            let is_apart = last_end.replace(bytes.end).is_some_and(|last_end| last_end < bytes.start);
            line.extend([if is_apart { " " } else { "" }, &self.text[bytes.clone()]]);
        }
        (number, line)
    }
}
