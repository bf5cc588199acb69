//! The text of each rule, for the card of a shape. Comments are their author's own, and are left out.

use std::ops::Range;

use psm_lang::{Derivation, OutputOptions, tools};
use psm_syntax::{Span, Token};
use serde_json::{Value, json};

/// More than a card has room for.
const MOST_TOKENS: usize = 300;

/// The tree and the terminals, each node with its rule. Discreet facts tell nothing of what `--select` left out: they
/// have only the name of a rule that also led to that.
pub fn facts(derivation: &Derivation, is_discreet: bool) -> Vec<u8> {
    let sources = derivation.program().sources();
    let code: Vec<_> = sources.iter().map(|(_, file)| Code::new(&file.text)).collect();
    psm_formats::viewer::facts(&tools::export_spec(derivation, &OutputOptions::new()), |source, is_whole| {
        let Some(span) = tools::checked(derivation.program()).origin(source) else { return Value::Null };
        let most_tokens = if is_whole || !is_discreet { MOST_TOKENS } else { 1 };
        let (line, text) = code[span.file.0 as usize].headed_by(span, most_tokens);
        json!({"file": file_name(&sources.file(span.file).name), "line": line, "text": tools::cut_short(&text)})
    })
}

/// A page that is sent to someone should not tell where its author keeps files.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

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

    /// The number of the line with this name on it, and as one line the rule, the label or the method's head that it
    /// starts.
    fn headed_by(&self, name: Span, most_tokens: usize) -> (usize, String) {
        let start = name.range().start;
        let tokens = &self.tokens[self.tokens.partition_point(|(_, bytes)| bytes.start < start)..];
        let (mut text, mut depth, mut is_rule, mut last_end) = (String::new(), 0, false, start);
        for (token, bytes) in tokens.iter().take(most_tokens) {
            let ends = matches!(token, Token::Comma | Token::Semicolon) || *token == Token::OpenBrace && !is_rule;
            if depth == 0 && (ends || token.is_closing()) {
                break;
            }
            is_rule |= depth == 0 && matches!(token, Token::Colon | Token::DoubleColon);
            depth += i32::from(token.is_opening()) - i32::from(token.is_closing());
            text.extend([if last_end < bytes.start { " " } else { "" }, &self.text[bytes.clone()]]);
            last_end = bytes.end;
        }
        (self.line_starts.partition_point(|&line_start| line_start <= start), text)
    }
}
