//! Turns the grammar's nodes into the syntax tree.

mod expressions;
mod java;
mod literals;
mod members;
mod operators;
mod rules;
mod statements;

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use crate::ast::Name;
use crate::grammar::{Node, Rule};
use crate::lexer::is_space;
use crate::limits::{MAX_ERRORS, MAX_NESTING, too_deep};
use crate::{Diagnostic, FileId, Span, Token, tokens};

/// These keep their Java meaning unless the file declares a variable of that name.
const SPECIAL_NAMES: [&str; 6] = ["split_index", "split_total", "System", "Math", "null", "super"];

pub(crate) struct Builder<'s> {
    pub diagnostics: Vec<Diagnostic>,
    file: FileId,
    source: &'s str,
    /// `///` text, by the start of the token that follows it.
    docs: BTreeMap<usize, String>,
    /// The names with a meaning in PSML's spelling that this file declares for itself.
    own_names: Vec<&'static str>,
    in_class: bool,
    /// Levels of nesting that have no brackets, and so were not counted before parsing.
    depth: usize,
    found_too_deep: bool,
}

impl<'s> Builder<'s> {
    pub fn new(file: FileId, source: &'s str, root: &Node) -> Self {
        let declares = |name: &str| {
            source.contains(name)
                && root
                    .clone()
                    .into_inner()
                    .flatten()
                    .any(|node| node.as_rule() == Rule::declared && node.as_str() == name)
        };
        Builder {
            diagnostics: Vec::new(),
            file,
            source,
            docs: doc_comments(source),
            own_names: SPECIAL_NAMES.into_iter().filter(|name| declares(name)).collect(),
            in_class: false,
            depth: 0,
            found_too_deep: false,
        }
    }

    pub fn span(&self, node: &Node) -> Span {
        let start = node.as_span().start();
        // A node that ends in something optional includes the space after it.
        Span::clamped(self.file, self.source, start..start + node.as_str().trim_end_matches(is_space).len())
    }

    pub fn name(&self, node: &Node) -> Name {
        Name { text: node.as_str().nfc().collect(), span: self.span(node) }
    }

    fn doc(&mut self, node: &Node) -> Option<String> {
        self.docs.remove(&node.as_span().start())
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        if self.diagnostics.len() < MAX_ERRORS {
            self.diagnostics.push(diagnostic);
        }
    }

    fn error(&mut self, span: Span, message: impl Into<String>, hint: impl Into<String>) {
        self.report(Diagnostic::error(span, message).with_hint(hint));
    }

    /// Builds something `levels` deeper, unless that passes the limit.
    fn nested<T>(&mut self, levels: usize, span: Span, build: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth + levels > MAX_NESTING {
            if !std::mem::replace(&mut self.found_too_deep, true) {
                self.report(too_deep(span));
            }
            return None;
        }
        self.depth += levels;
        let built = build(self);
        self.depth -= levels;
        Some(built)
    }
}

fn doc_comments(source: &str) -> BTreeMap<usize, String> {
    let mut docs = BTreeMap::new();
    let mut lines = Vec::new();
    for (token, range) in tokens(source) {
        if token == Token::DocComment {
            let line = &source[range.start + "///".len()..range.end];
            lines.push(line.strip_prefix(' ').unwrap_or(line).trim_end());
        } else if !token.is_comment() && !lines.is_empty() {
            docs.insert(range.start, std::mem::take(&mut lines).join("\n"));
        }
    }
    docs
}
