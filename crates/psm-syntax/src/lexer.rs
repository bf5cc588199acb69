//! Tokens, for highlighting, formatting, the nesting limit and finding the way on after a mistake.

use std::ops::Range;

use logos::{Lexer, Logos, Skip};

/// The words to highlight and complete. Most are keywords only in their own place, and names elsewhere.
pub const KEYWORDS: &[&str] = &[
    "after",
    "before",
    "break",
    "case",
    "class",
    "const",
    "continue",
    "default",
    "do",
    "else",
    "extends",
    "false",
    "final",
    "for",
    "grammar",
    "group",
    "if",
    "import",
    "instanceof",
    "let",
    "method",
    "new",
    "nil",
    "oneOf",
    "operation",
    "options",
    "package",
    "param",
    "private",
    "protected",
    "public",
    "range",
    "return",
    "rules",
    "shape",
    "stage",
    "static",
    "switch",
    "terminal",
    "true",
    "var",
    "while",
];

// Tokens that can be long are finished by hand, because logos may recurse once for each character.
/// The kind of a token. [`tokens`] gives its bytes with it.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip(r"[ \t-\r]", skip_space))]
pub enum Token {
    /// A name or a keyword.
    #[regex(r"[A-Za-z_$]|[^\x00-\x7F]", word)]
    Word,
    /// With its unit, but without a `%`.
    #[regex(r"([0-9][0-9_]*(\.([0-9][0-9_]*)?)?|\.[0-9][0-9_]*)([eE][+-]?[0-9][0-9_]*)?", take_letters)]
    Number,
    /// A string, with its quotes.
    #[token("\"", text)]
    Text,
    /// Runs to the end of its line.
    UnclosedText,
    /// `//`, up to the line break.
    #[token("//", line_comment)]
    LineComment,
    /// `///`
    DocComment,
    /// `/* … */`
    #[token("/*", block_comment)]
    BlockComment,
    /// Runs to the end of the file.
    UnclosedComment,
    /// `(`
    #[token("(")]
    OpenParen,
    /// `)`
    #[token(")")]
    CloseParen,
    /// `[`
    #[token("[")]
    OpenBracket,
    /// `]`
    #[token("]")]
    CloseBracket,
    /// `{`
    #[token("{")]
    OpenBrace,
    /// `}`
    #[token("}")]
    CloseBrace,
    /// `;`
    #[token(";")]
    Semicolon,
    /// `,`
    #[token(",")]
    Comma,
    /// `.`
    #[token(".")]
    Dot,
    /// `:`
    #[token(":")]
    Colon,
    /// `::`
    #[token("::")]
    DoubleColon,
    /// `->`
    #[token("->")]
    Arrow,
    /// `@`
    #[token("@")]
    At,
    /// Any operator or assignment, also `?`, `~` and `%`.
    #[regex(r"(\*\*|<<|>>|[-+*/%&|^<>=!])=?|\+\+|--|&&|\|\||\?\?|[?~]")]
    Operator,
    /// A character that has no place in the language.
    Invalid,
}

impl Token {
    /// A comment that is never closed does not count.
    pub fn is_comment(self) -> bool {
        matches!(self, Token::LineComment | Token::DocComment | Token::BlockComment)
    }

    /// Whether it is `(`, `[` or `{`.
    pub fn is_opening(self) -> bool {
        matches!(self, Token::OpenParen | Token::OpenBracket | Token::OpenBrace)
    }

    /// Whether it is `)`, `]` or `}`.
    pub fn is_closing(self) -> bool {
        matches!(self, Token::CloseParen | Token::CloseBracket | Token::CloseBrace)
    }
}

/// Every token of `text` with its bytes, comments included. Only space lies between them.
pub fn tokens(text: &str) -> impl Iterator<Item = (Token, Range<usize>)> {
    Token::lexer(text)
        .spanned()
        .filter(|(_, range)| !text[range.clone()].starts_with(is_space))
        .map(|(token, range)| (token.unwrap_or(Token::Invalid), range))
}

/// Whether a bracket or a comment is still open, so that more lines should be read.
pub fn is_incomplete(text: &str) -> bool {
    let mut open = 0usize;
    for (token, _) in tokens(text) {
        match token {
            Token::UnclosedComment => return true,
            // No further line can mend these.
            Token::UnclosedText => return false,
            _ if token.is_closing() && open == 0 => return false,
            _ => open = open + usize::from(token.is_opening()) - usize::from(token.is_closing()),
        }
    }
    open > 0
}

/// Includes the invisible characters that editors and web pages leave behind.
pub(crate) fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{FEFF}' | '\u{200B}')
}

pub(crate) fn is_line_break(character: char) -> bool {
    matches!(character, '\n' | '\r')
}

fn take_while(lexer: &mut Lexer<Token>, wanted: impl Fn(char) -> bool) {
    let rest = lexer.remainder();
    lexer.bump(rest.find(|character| !wanted(character)).unwrap_or(rest.len()));
}

fn skip_space(lexer: &mut Lexer<Token>) -> Skip {
    take_while(lexer, is_space);
    Skip
}

fn take_letters(lexer: &mut Lexer<Token>) {
    take_while(lexer, |character| character == '$' || pest::unicode::XID_CONTINUE(character));
}

fn word(lexer: &mut Lexer<Token>) -> Token {
    if !lexer.slice().starts_with(|first: char| first.is_ascii() || pest::unicode::XID_START(first)) {
        return Token::Invalid;
    }
    take_letters(lexer);
    Token::Word
}

fn text(lexer: &mut Lexer<Token>) -> Token {
    let mut escaped = false;
    for (at, character) in lexer.remainder().char_indices().take_while(|(_, character)| !is_line_break(*character)) {
        if character == '"' && !escaped {
            lexer.bump(at + 1);
            return Token::Text;
        }
        escaped = character == '\\' && !escaped;
    }
    take_while(lexer, |character| !is_line_break(character));
    Token::UnclosedText
}

fn line_comment(lexer: &mut Lexer<Token>) -> Token {
    take_while(lexer, |character| !is_line_break(character));
    // A row of slashes is a ruler.
    if lexer.slice().starts_with("///") && !lexer.slice().starts_with("////") {
        Token::DocComment
    } else {
        Token::LineComment
    }
}

fn block_comment(lexer: &mut Lexer<Token>) -> Token {
    let end = lexer.remainder().find("*/");
    lexer.bump(end.map_or(lexer.remainder().len(), |at| at + 2));
    if end.is_some() { Token::BlockComment } else { Token::UnclosedComment }
}
