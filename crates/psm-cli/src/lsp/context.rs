//! What the text before the cursor says, read from tokens alone because it seldom parses yet.

use psm_eval::{Builtin, Definition, DefinitionKind, reference};
use psm_syntax::Token;

use super::analysis::Analysis;

pub type Lexeme<'a> = (Token, &'a str);

/// The tokens before the cursor, comments included.
pub fn before(text: &str, offset: usize) -> Vec<Lexeme<'_>> {
    psm_syntax::tokens(&text[..offset]).map(|(token, bytes)| (token, &text[bytes])).collect()
}

/// A call whose brackets are still open.
pub struct OpenCall<'a> {
    pub name: &'a str,
    /// What stands before its dot, if it has one.
    pub owner: Option<&'a str>,
    pub argument: usize,
    /// That of the argument being written.
    pub label: Option<&'a str>,
}

pub fn open_call<'a>(tokens: &[Lexeme<'a>]) -> Option<OpenCall<'a>> {
    let (mut depth, mut argument, mut label) = (0, 0, None);
    for (at, (token, _)) in tokens.iter().enumerate().rev() {
        match (token, &tokens[..at]) {
            (Token::Semicolon, _) => return None,
            _ if token.is_closing() => depth += 1,
            _ if depth > 0 => depth -= usize::from(token.is_opening()),
            (Token::OpenParen, [earlier @ .., (Token::Word, name)]) => {
                let owner = if let [.., (_, owner), (Token::Dot, _)] = earlier { Some(*owner) } else { None };
                return Some(OpenCall { name, owner, argument, label });
            }
            // The commas so far were those of a list inside one argument.
            _ if token.is_opening() => (argument, label) = (0, None),
            (Token::Comma, _) => argument += 1,
            (Token::Colon, [.., (Token::Comma | Token::OpenParen, _), (Token::Word, name)]) if argument == 0 => {
                label = Some(*name)
            }
            _ => {}
        }
    }
    None
}

/// Something that can be called, as it is shown.
pub struct Signature {
    pub label: String,
    pub doc: Option<String>,
    pub parameters: Vec<String>,
    /// Those of its grammar, which can be set by name.
    pub params: Vec<String>,
}

/// The name in `double width = 2`.
pub fn parameter_name(written: &str) -> &str {
    written.split(" =").next().and_then(|head| head.trim_end_matches("...").rsplit(' ').next()).unwrap_or(written)
}

impl OpenCall<'_> {
    pub fn signatures(&self, analysis: &Analysis, offset: usize) -> Vec<Signature> {
        let grammar = analysis
            .visible(offset)
            .find(|one| one.name == self.owner.unwrap_or(self.name) && matches!(one.kind, DefinitionKind::Import(_)));
        let members: Vec<_> = grammar.iter().flat_map(|import| analysis.members(analysis.behind(import))).collect();
        let params: Vec<_> =
            members.iter().filter(|one| one.kind == DefinitionKind::Param).map(|one| one.name.clone()).collect();
        let is_called = |one: &&Definition| {
            matches!(one.kind, DefinitionKind::Method | DefinitionKind::Function | DefinitionKind::Rule)
        };
        let own: Vec<_> = match (grammar, self.owner) {
            (Some(_), owner) => members
                .iter()
                .copied()
                .filter(|one| one.name == owner.map_or("main", |_| self.name))
                .filter(is_called)
                .collect(),
            (None, None) => analysis.visible(offset).filter(|one| one.name == self.name).filter(is_called).collect(),
            (None, Some(_)) => Vec::new(),
        };
        if let Some(import) = grammar.filter(|_| own.is_empty() && self.owner.is_none()) {
            return vec![Signature {
                label: format!("{}()", import.name),
                doc: import.doc.clone(),
                parameters: Vec::new(),
                params,
            }];
        }
        if !own.is_empty() {
            let declared = |one: &Definition| Signature {
                label: one.detail.clone(),
                doc: one.doc.clone(),
                parameters: one.parameters.clone(),
                params: params.clone(),
            };
            return own.into_iter().map(declared).collect();
        }
        let is_member = self.owner.is_some_and(|owner| owner != "Math");
        let built_in = |one: &Builtin| Signature {
            label: one.signature().into(),
            doc: Some(one.doc().into()),
            parameters: one.parameters().iter().map(|written| written.to_string()).collect(),
            params: Vec::new(),
        };
        reference::builtins()
            .iter()
            .filter(|one| one.name() == self.name && one.is_member() == is_member)
            .map(built_in)
            .collect()
    }
}
