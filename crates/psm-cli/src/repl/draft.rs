//! The work of a REPL is the text of one psm file. This is the map of that text.

use std::ops::Range;

use psm_syntax::ast::{self, FunctionKind, Member, RuleBlock, Statement, StatementKind};
use psm_syntax::{FileId, Span, StageKind, Token};

use super::comments::{self, is_blank, starts_line};

pub struct Draft {
    pub text: String,
    pub tree: ast::File,
    /// The bytes of each.
    pub comments: Vec<Range<usize>>,
}

impl Draft {
    pub fn new(text: String) -> Draft {
        let tree = psm_eval::on_pool(|| psm_syntax::parse(FileId::default(), &text).file);
        Draft { tree, comments: comments::find(&text), text }
    }

    pub fn spliced(&self, bytes: Range<usize>, new: &str) -> Draft {
        Draft::new([&self.text[..bytes.start], new, &self.text[bytes.end..]].concat())
    }

    /// Puts `new` on lines of its own.
    pub fn with_lines(&self, at: usize, new: &str) -> Draft {
        let after = if starts_line(&self.text, at) { "\n" } else { "" };
        self.with_lines_for(at..at, &format!("{new}{after}"))
    }

    /// Puts `new` on lines of its own, in place of these bytes.
    pub fn with_lines_for(&self, bytes: Range<usize>, new: &str) -> Draft {
        self.edited(vec![(bytes, new.into())])
    }

    /// Also without their line, if they are all of it.
    pub fn erased(&self, bytes: Range<usize>) -> Draft {
        self.edited(vec![(bytes, String::new())])
    }

    /// Puts lines in place of bytes, at several places that do not overlap.
    pub fn edited(&self, mut edits: Vec<(Range<usize>, String)>) -> Draft {
        let mut text = self.text.clone();
        // From the back, so that earlier places stay where they are.
        edits.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
        for (bytes, new) in edits.into_iter().rev() {
            let (is_first, after) = (starts_line(&text, bytes.start), text[bytes.end..].trim_start_matches(is_blank));
            let (mut end, is_last) = (text.len() - after.len(), after.starts_with(['\n', '\r']));
            let opening = if is_first || new.is_empty() { "" } else { "\n" };
            let closing = if is_last || new.is_empty() || new.ends_with('\n') { "" } else { "\n" };
            end += usize::from(new.is_empty() && is_first && after.starts_with('\n'));
            text.replace_range(bytes.start..end, &[opening, &new, closing].concat());
        }
        Draft::new(text)
    }

    /// With the comment lines directly above it, and the comments that end its last line.
    pub fn with_comments(&self, span: Span) -> Range<usize> {
        let mut start = span.start as usize;
        for comment in self.comments[..self.comments.partition_point(|comment| comment.end <= start)].iter().rev() {
            if self.text[comment.end..start].trim_matches(is_blank) != "\n" || !starts_line(&self.text, comment.start) {
                break;
            }
            start = comment.start;
        }
        start..self.line_end(span.end as usize)
    }

    pub fn line_end(&self, place: usize) -> usize {
        comments::line_end(&self.text, &self.comments, place)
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
        start.or_else(|| self.functions().find(|function| function.name.text == "main" && function.stage().is_none()))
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

    fn stages(&self) -> impl Iterator<Item = &ast::Function> {
        self.functions().filter(|function| function.stage() == Some(StageKind::Named))
    }

    /// Where a grammar's sites end. In a script, that is among the loose statements.
    pub fn closing_stage(&self) -> Option<&ast::Block> {
        self.stages().last().filter(|_| self.main().is_some()).map(|stage| &stage.body)
    }

    /// Where the first rules go: at the end of what runs before any stage.
    pub fn first_rules_end(&self) -> usize {
        let first_stage = self.stages().next().filter(|_| self.main().is_none());
        first_stage.map_or(self.body_range().end, |stage| self.with_comments(stage.span).start)
    }

    /// With statements that run last of all: in `after` if there is one, and else on each site.
    pub fn with_question(&self, statements: &str) -> Draft {
        match self.functions().find(|function| function.stage() == Some(StageKind::After)) {
            Some(after) => self.with_lines(after.body.span.end as usize - 1, statements),
            None => self.with_question_to_sites(statements),
        }
    }

    /// With statements that each site runs when it has done all else.
    pub fn with_question_to_sites(&self, statements: &str) -> Draft {
        self.with_lines(
            self.closing_stage().map_or(self.body_range().end, |last| last.span.end as usize - 1),
            statements,
        )
    }

    pub fn imports_end(&self) -> usize {
        let package = self.tree.package.last().and_then(|_| {
            psm_syntax::tokens(&self.text).find(|(token, _)| *token == Token::Semicolon).map(|(_, bytes)| bytes.end)
        });
        self.tree.imports.last().map(|import| import.span.end as usize).or(package).map_or(0, |end| self.line_end(end))
    }

    /// Where a new rule goes: before the comments that end the block.
    pub fn rules_end(&self, block: &RuleBlock) -> usize {
        block.rules.last().map_or(block.span.end as usize - 1, |last| self.line_end(last.span.end as usize))
    }

    /// Where a new param, variable or function goes: before the code that will use it.
    pub fn members_end(&self) -> usize {
        let first = self.main().map(|main| main.span).or(self.body().first().map(|statement| statement.span));
        let first =
            first.into_iter().chain(self.functions().filter(|one| one.stage().is_some()).map(|one| one.span)).min();
        first.map_or_else(|| self.end(), |span| self.with_comments(span).start)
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
