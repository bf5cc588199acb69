//! Working what was typed into the draft.

use psm_syntax::ast::{self, Member, RuleBlock, Statement, StatementKind};
use psm_syntax::{FileId, Span, StageKind};

use super::draft::Draft;
use super::entry::code;
use super::order::Late;

impl Draft {
    /// Replaces the rule with the same name and condition, or else adds it. `source` is what it was parsed from, and
    /// `new` its text with its comments.
    pub fn with_rule(&self, rule: &ast::Rule, source: &str, new: &str) -> Draft {
        let is_namesake =
            |old: &&ast::Rule| old.name.text == rule.name.text && old.parameters.len() == rule.parameters.len();
        let blocks = self.blocks();
        let home = blocks.iter().copied().find(|block| block.rules.iter().any(|old| is_namesake(&old)));
        let Some(block) = home.or(self.working_block()) else {
            return self.with_lines(self.first_rules_end(), &format!("rules {{\n{new}\n}}"));
        };
        let namesakes: Vec<_> = block.rules.iter().filter(is_namesake).collect();
        let place = |old: &ast::Rule| self.with_comments(old.span);
        if let Some(old) = namesakes
            .iter()
            .find(|old| spelling(old.condition.as_ref(), &self.text) == spelling(rule.condition.as_ref(), source))
        {
            return self
                .stand_in(old)
                .map_or_else(|| self.replacing(old.span, new), |all| self.with_lines_for(all, new));
        }
        // A rule without a condition always holds, so it stays the last of its name.
        let fallback = namesakes.iter().find(|old| old.condition.is_none()).map(|old| place(old).start);
        let last = namesakes.last().copied().or(block.rules.iter().rfind(|old| self.stand_in(old).is_none()));
        self.with_lines(fallback.or(last.map(|old| place(old).end)).unwrap_or(self.rules_end(block)), new)
    }

    pub fn with_import(&self, import: &ast::Import, new: &str) -> Draft {
        let name = |import: &ast::Import| import.path.last().map(|name| name.text.clone());
        match self.tree.imports.iter().find(|old| name(old) == name(import)) {
            Some(old) => self.replacing(old.span, new),
            None => self.with_lines(self.imports_end(), new),
        }
    }

    pub fn with_member(&self, member: &Member, source: &str, new: &str) -> Draft {
        let types = |function: &ast::Function| -> Vec<_> {
            function.parameters.iter().map(|one| (one.ty.name.text.clone(), one.ty.dimensions)).collect()
        };
        let old = match member {
            Member::Statement(Statement { kind: StatementKind::Rules(block), .. })
                if block.start.is_none() && self.working_block().is_none() =>
            {
                return self.with_lines(self.first_rules_end(), new);
            }
            Member::Statement(Statement { kind: StatementKind::Rules(block), .. })
                if let Some(old) = self.twin(block, source) =>
            {
                Some(old)
            }
            Member::Statement(_) => return self.with_statement(new),
            Member::Param(param) => self.declaration(&param.name.text),
            Member::Variables(variables) => variables.names.first().and_then(|(name, _)| self.declaration(&name.text)),
            Member::Function(function) => {
                let is_same = |old: &&ast::Function| {
                    (&old.name.text, old.stage()) == (&function.name.text, function.stage())
                        && types(old) == types(function)
                };
                self.functions().find(is_same).map(|old| old.span)
            }
        };
        let late = Late::of(self);
        let is_variable = matches!(member, Member::Variables(_));
        let needs_a_body =
            || self.main().is_none() || late.depends(new) || self.uses_locals(new) || self.uses_closing_stage(new);
        match old {
            Some(old) if is_variable && late.depends(new) && !late.holds(old) => self.without(old).with_statement(new),
            Some(old) => self.replacing(old, new),
            None if is_variable && needs_a_body() => self.with_statement(new),
            None if matches!(member, Member::Function(one) if one.stage().is_some_and(|kind| kind != StageKind::Before)) => {
                self.with_lines(self.end(), new)
            }
            None => self.with_lines(self.members_end(), new),
        }
    }

    /// The block of `main` that starts from the same shape, with a rule of the same name.
    fn twin(&self, block: &RuleBlock, source: &str) -> Option<Span> {
        let head = |block: &RuleBlock, source: &str| {
            (spelling(block.start.as_ref(), source), block.rules.first().map(|rule| rule.name.text.clone()))
        };
        let is_twin = |old: &&Statement| matches!(&old.kind, StatementKind::Rules(old) if head(old, &self.text) == head(block, source));
        self.body().into_iter().find(is_twin).map(|old| old.span)
    }

    /// That of a param, or of a variable that is declared alone.
    fn declaration(&self, name: &str) -> Option<Span> {
        let variables =
            self.variables().into_iter().filter(|one| matches!(&one.names[..], [(only, _)] if only.text == name));
        self.params()
            .filter(|param| param.name.text == name)
            .map(|param| param.span)
            .chain(variables.map(|one| one.span))
            .next()
    }

    fn uses_locals(&self, text: &str) -> bool {
        let mut locals =
            self.variables().into_iter().filter(|one| self.body_range().contains(&(one.span.start as usize)));
        locals.any(|one| mentions(text, one))
    }

    fn uses_closing_stage(&self, text: &str) -> bool {
        self.closing_stage()
            .into_iter()
            .flat_map(|stage| &stage.statements)
            .any(|statement| matches!(&statement.kind, StatementKind::Variables(one) if mentions(text, one)))
    }

    /// Before the working block, so that the rules see what it does, unless it needs the model.
    pub fn with_statement(&self, text: &str) -> Draft {
        let is_late = Late::of(self).depends(text);
        if self.closing_stage().is_some() && (is_late || self.uses_closing_stage(text)) && !self.uses_locals(text) {
            return self.with_question_to_sites(text);
        }
        let block = self.working_block().filter(|_| !is_late);
        self.with_lines(block.map_or(self.body_range().end, |block| self.with_comments(block.span).start), text)
    }

    /// Without every rule, function, param, variable and import of this name; `None` if there is none.
    pub fn without_name(&self, name: &str) -> Option<Draft> {
        let first = |draft: &Draft| {
            let rules = draft.blocks().into_iter().flat_map(|block| &block.rules).map(|rule| (&rule.name, rule.span));
            let functions = draft.functions().map(|function| (&function.name, function.span));
            let imports = draft.tree.imports.iter().filter_map(|import| Some((import.path.last()?, import.span)));
            let named = rules.chain(functions).chain(imports).find(|(own, _)| own.text == name);
            named.map(|(_, span)| span).or(draft.declaration(name))
        };
        let without = |draft: &Draft, span: Span| {
            let rule = draft.blocks().into_iter().flat_map(|block| &block.rules).find(|rule| rule.span == span);
            rule.and_then(|rule| draft.stand_in(rule)).map_or_else(|| draft.without(span), |bytes| draft.erased(bytes))
        };
        let mut draft = without(self, first(self)?);
        while let Some(span) = first(&draft) {
            draft = without(&draft, span);
        }
        Some(draft)
    }

    pub fn with_seed(&self, seed: u64) -> Draft {
        let line = format!("defaultSeed({seed});");
        match self.body().into_iter().find(|statement| self.text[statement.span.range()].starts_with("defaultSeed(")) {
            Some(old) => self.replacing(old.span, &line),
            None => self.with_lines(self.body_range().start, &line),
        }
    }

    /// With another default for a param, given as for `-D`. `None` if it is not written as a value at all.
    pub fn with_default(&self, param: &ast::Param, value: &str) -> Option<Draft> {
        let is_bare_text = param.ty.name.text == "String" && param.ty.dimensions == 0 && !value.starts_with('"');
        let value = if is_bare_text { psm_lang::Value::from(value).to_string() } else { value.into() };
        let written = psm_eval::on_pool(|| psm_syntax::parse_expression(FileId::default(), &value)).ok()?;
        let (whole, old) = (param.span.range(), param.value.span.range());
        let new = [&self.text[whole.start..old.start], &value[written.span.range()], &self.text[old.end..whole.end]];
        Some(self.replacing(param.span, &new.concat()))
    }
}

/// As its tokens, so that spacing makes no difference.
fn spelling(expression: Option<&ast::Expression>, source: &str) -> Vec<String> {
    expression.iter().flat_map(|written| code(&source[written.span.range()])).map(|(_, text)| text.into()).collect()
}

fn mentions(text: &str, variables: &ast::Variables) -> bool {
    variables.names.iter().any(|(name, _)| code(text).any(|(_, word)| word == name.text))
}
