//! Which statements must run after the working block, because they need the model.

use std::collections::HashSet;

use psm_syntax::ast::FunctionKind;
use psm_syntax::{Span, Token};

use super::draft::Draft;
use super::entry::code;

const NEED_THE_MODEL: [&str; 8] = ["instances", "elements", "terminals", "solids", "voids", "total", "rules", "scene"];

/// The names whose use makes a statement a late one.
pub struct Late<'a> {
    names: HashSet<&'a str>,
    /// Where the working block ends.
    start: u32,
}

impl<'a> Late<'a> {
    pub fn of(draft: &'a Draft) -> Late<'a> {
        let start = draft.working_block().map_or(u32::MAX, |block| block.span.end);
        let mut late = Late { names: NEED_THE_MODEL.into(), start };
        let after = draft.text.get(start as usize..draft.body_range().end).unwrap_or_default();
        let tokens: Vec<_> = code(after).collect();
        let changes = |text: &str| matches!(text, "=" | "+=" | "-=" | "*=" | "/=" | "++" | "--" | "[" | "append");
        for (at, &(_, word)) in tokens.iter().enumerate().filter(|(_, (token, _))| *token == Token::Word) {
            let next = tokens[at + 1..].iter().find(|(token, _)| *token != Token::Dot);
            let is_stepped = at > 0 && matches!(tokens[at - 1].1, "++" | "--");
            let is_variable = draft.variables().iter().flat_map(|one| &one.names).any(|(name, _)| name.text == word)
                || draft.params().any(|param| param.name.text == word);
            if is_variable && (is_stepped || next.is_some_and(|(_, next)| changes(next))) {
                late.names.insert(word);
            }
        }
        let declared = draft.variables().into_iter().filter(|one| one.span.start >= start).flat_map(|one| &one.names);
        late.names.extend(declared.map(|(name, _)| name.text.as_str()));
        while let Some(function) = draft.functions().find(|function| {
            !late.names.contains(&*function.name.text)
                && (function.kind == FunctionKind::Method || late.depends(&draft.text[function.body.span.range()]))
        }) {
            late.names.insert(&function.name.text);
        }
        late
    }

    pub fn depends(&self, text: &str) -> bool {
        code(text).any(|(_, word)| self.names.contains(word))
    }

    /// Whether this part of the draft already comes after the working block.
    pub fn holds(&self, span: Span) -> bool {
        span.start >= self.start
    }
}
