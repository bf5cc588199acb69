//! What kind of thing was typed, and whether there is more of it to come.

use psm_syntax::ast::{self, Step};
use psm_syntax::{Diagnostic, FileId, Token};

const FILE: FileId = FileId(0);

pub enum Kind {
    Rules(Vec<ast::Rule>),
    /// Imports, params, functions, variables and statements.
    Members(ast::File),
    Expression(ast::Expression),
}

pub struct Entry {
    /// With the last `;`, if that was left out.
    pub text: String,
    pub kind: Kind,
}

impl Entry {
    pub fn parse(typed: &str) -> Result<Entry, Vec<Diagnostic>> {
        let kind = |text: &str| {
            if is_rule(text) {
                return psm_syntax::parse_rules(FILE, text).map(Kind::Rules);
            }
            if let Ok(expression) = psm_syntax::parse_expression(FILE, text) {
                return Ok(Kind::Expression(expression));
            }
            let parsed = psm_syntax::parse(FILE, text);
            if parsed.diagnostics.is_empty() { Ok(Kind::Members(parsed.file)) } else { Err(parsed.diagnostics) }
        };
        let entry = |text: String| kind(&text).map(|kind| Entry { text, kind });
        psm_eval::on_pool(|| entry(typed.into()).or_else(|mistakes| entry(with_semicolon(typed)).map_err(|_| mistakes)))
    }
}

pub fn with_semicolon(text: &str) -> String {
    let end =
        psm_syntax::tokens(text).filter(|(token, _)| !token.is_comment()).last().map_or(0, |(_, bytes)| bytes.end);
    format!("{};{}", &text[..end], &text[end..])
}

/// The tokens that are no comments, with their text.
pub fn code(text: &str) -> impl Iterator<Item = (Token, &str)> {
    psm_syntax::tokens(text).filter(|(token, _)| !token.is_comment()).map(|(token, bytes)| (token, &text[bytes]))
}

/// A name, perhaps parameters, then a colon.
fn is_rule(text: &str) -> bool {
    let mut tokens = code(text).map(|(token, _)| token);
    let is_colon = |token| matches!(token, Some(Token::Colon | Token::DoubleColon));
    let (name, mut depth) = (tokens.next(), 0);
    let after_parameters = tokens.find(|token| {
        let is_outside = depth == 0 && *token != Token::OpenParen;
        depth += i64::from(token.is_opening()) - i64::from(token.is_closing());
        is_outside
    });
    name == Some(Token::Word) && is_colon(after_parameters)
}

fn is_operation(text: &str) -> bool {
    code(text).next().is_some_and(|(_, first)| first == "operation") && code(text).any(|(_, mark)| mark == "::")
}

/// Whether a chain has an `if` whose last branch is still to come.
fn awaits_else(text: &str) -> bool {
    ["", "nil"].iter().any(|branch| Entry::parse(&format!("{text}\n{branch} else nil")).is_ok())
        && Entry::parse(text).is_err()
        || code(text).last().is_some_and(|(_, last)| last == "else")
}

/// Whether the next line belongs to this entry. Outside brackets, an empty line ends any entry.
pub fn goes_on(text: &str) -> bool {
    if text.trim_start().starts_with(':') {
        return false;
    }
    if psm_syntax::is_incomplete(text) {
        return true;
    }
    if text.rsplit('\n').next().is_some_and(|line| line.trim().is_empty()) {
        return false;
    }
    let first = code(text).next().map(|(_, word)| word);
    match code(text).last() {
        None => psm_syntax::tokens(text).any(|(token, _)| token == Token::DocComment),
        Some((Token::Semicolon | Token::UnclosedText, _)) => false,
        _ if (is_rule(text) || is_operation(text)) && awaits_else(text) => true,
        Some((_, "terminal" | "nil" | "++" | "--")) => false,
        Some((last, _)) if is_operation(text) => last == Token::DoubleColon,
        Some((last, _)) if is_rule(text) => !matches!(last, Token::CloseBrace | Token::Dot) || ends_in_edit(text),
        Some((Token::CloseParen, _)) => {
            matches!(first, Some("method" | "if" | "for" | "while")) && Entry::parse(text).is_err()
        }
        Some((last, _)) => matches!(last, Token::Operator | Token::Comma),
    }
}

/// The braces of `modify` and `inline` hold no successors, so those are still to come.
fn ends_in_edit(text: &str) -> bool {
    let Ok(Entry { kind: Kind::Rules(rules), .. }) = Entry::parse(text) else { return false };
    let last = rules.last().filter(|rule| rule.chain.successors.is_none()).and_then(|rule| rule.chain.steps.last());
    matches!(last, Some(Step::Call(call)) if matches!(call.name.text.as_str(), "modify" | "inline"))
}
