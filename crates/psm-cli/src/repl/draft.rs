//! The work of a REPL is the text of one psm file. This is the map of that text.

use std::ops::Range;

use psm_syntax::ast::{self, FunctionKind, Member, RuleBlock, Statement, StatementKind};
use psm_syntax::{FileId, Span, Token};

pub struct Draft {
    pub text: String,
    pub tree: ast::File,
}

impl Draft {
    pub fn new(text: String) -> Draft {
        Draft { tree: psm_eval::on_pool(|| psm_syntax::parse(FileId::default(), &text).file), text }
    }

    pub fn spliced(&self, bytes: Range<usize>, new: &str) -> Draft {
        Draft::new([&self.text[..bytes.start], new, &self.text[bytes.end..]].concat())
    }

    /// Puts `new` on lines of its own.
    pub fn with_lines(&self, at: usize, new: &str) -> Draft {
        let (before, after) =
            (self.text[..at].trim_end_matches([' ', '\t']), self.text[at..].trim_start_matches([' ', '\t']));
        let opening = if before.is_empty() || before.ends_with('\n') { "" } else { "\n" };
        let closing = if after.starts_with(['\n', '\r']) && !opening.is_empty() { "" } else { "\n" };
        Draft::new([before, opening, new, closing, after].concat())
    }

    pub fn without(&self, span: Span) -> Draft {
        let Range { start, end } = with_comments(&self.text, span);
        let before = self.text[..start].trim_end_matches([' ', '\t']);
        let has_own_line = before.is_empty() || before.ends_with('\n');
        let rest = self.text[end..].trim_start_matches([' ', '\t', '\r']).strip_prefix('\n').filter(|_| has_own_line);
        Draft::new([before, rest.unwrap_or(&self.text[end..])].concat())
    }

    pub fn formatted(self) -> Draft {
        psm_eval::on_pool(|| psm_syntax::format(FileId::default(), &self.text)).map_or(self, Draft::new)
    }

    pub fn functions(&self) -> impl Iterator<Item = &ast::Function> {
        self.tree.members.iter().filter_map(|member| if let Member::Function(one) = member { Some(one) } else { None })
    }

    pub fn params(&self) -> impl Iterator<Item = &ast::Param> {
        self.tree.members.iter().filter_map(|member| if let Member::Param(one) = member { Some(one) } else { None })
    }

    /// Where a run starts; missing in a script of loose statements.
    pub fn main(&self) -> Option<&ast::Function> {
        let start = self.functions().find(|function| function.kind == FunctionKind::Start);
        start.or_else(|| self.functions().find(|function| function.name.text == "main"))
    }

    /// The statements of `main`, in order.
    pub fn body(&self) -> Vec<&Statement> {
        let loose = self
            .tree
            .members
            .iter()
            .filter_map(|member| if let Member::Statement(one) = member { Some(one) } else { None });
        self.main().map_or_else(|| loose.collect(), |main| main.body.statements.iter().collect())
    }

    pub fn body_range(&self) -> Range<usize> {
        match self.main() {
            Some(main) => main.body.span.start as usize + 1..main.body.span.end as usize - 1,
            None => self.imports_end()..self.text.len(),
        }
    }

    pub fn imports_end(&self) -> usize {
        let package = self
            .tree
            .package
            .last()
            .and_then(|name| Some(name.span.end as usize + self.text[name.span.end as usize..].find(';')? + 1));
        self.tree.imports.last().map(|import| with_comments(&self.text, import.span).end).or(package).unwrap_or(0)
    }

    /// Where a new param, variable or function goes: before the code that will use it.
    pub fn members_end(&self) -> usize {
        let first = self.main().map(|main| main.span).or(self.body().first().map(|statement| statement.span));
        first.map_or_else(|| self.end(), |span| with_comments(&self.text, span).start)
    }

    /// Inside the grammar's last brace, if it has one.
    pub fn end(&self) -> usize {
        let last_brace = psm_syntax::tokens(&self.text).filter(|(token, _)| *token == Token::CloseBrace).last();
        last_brace.filter(|_| self.tree.grammar.is_some()).map_or(self.text.len(), |(_, bytes)| bytes.start)
    }

    /// The block that rules typed bare join.
    pub fn working_block(&self) -> Option<&RuleBlock> {
        self.body().into_iter().find_map(|statement| match &statement.kind {
            StatementKind::Rules(block) if block.start.is_none() => Some(block),
            _ => None,
        })
    }

    /// Every block of the file, the working block first.
    pub fn blocks(&self) -> Vec<&RuleBlock> {
        let mut blocks = Vec::new();
        let mut waiting = self.body();
        waiting.extend(
            self.functions()
                .filter(|&function| Some(function) != self.main())
                .flat_map(|function| &function.body.statements),
        );
        while let Some(statement) = waiting.pop() {
            if let StatementKind::Rules(block) = &statement.kind {
                blocks.push(block);
            }
            waiting.extend(statement.children());
        }
        let working = self.working_block().map(|block| block.span);
        blocks.sort_by_key(|block| (Some(block.span) != working, block.span));
        blocks
    }

    /// Of the grammar, and at the top of `main`.
    pub fn variables(&self) -> Vec<&ast::Variables> {
        let globals = self
            .tree
            .members
            .iter()
            .filter_map(|member| if let Member::Variables(one) = member { Some(one) } else { None });
        let locals = self
            .body()
            .into_iter()
            .filter_map(|statement| if let StatementKind::Variables(one) = &statement.kind { Some(one) } else { None });
        globals.chain(locals).collect()
    }
}

/// With the comment lines directly above it, and the comment that ends its last line.
pub fn with_comments(text: &str, span: Span) -> Range<usize> {
    let Range { mut start, mut end } = span.range();
    while let Some(above) = text[..start].trim_end_matches([' ', '\t']).strip_suffix('\n') {
        let line = above.rsplit('\n').next().unwrap_or_default().trim_start();
        if !line.starts_with("//") {
            break;
        }
        start = above.len() - line.len();
    }
    let rest = text[end..].lines().next().unwrap_or_default();
    if rest.trim_start().starts_with("//") {
        end += rest.len();
    }
    start..end
}
