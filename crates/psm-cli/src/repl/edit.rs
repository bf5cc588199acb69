//! Working what was typed into the draft.

use psm_syntax::ast::{self, Member, RuleBlock, Statement, StatementKind};
use psm_syntax::{FileId, Span};

use super::draft::{Draft, with_comments};
use super::entry::code;
use super::order::Late;

/// Ends the line of a rule that stands in for one not typed yet.
const PENDING: &str = "// no rule yet";

impl Draft {
    /// Replaces the rule with the same name and condition, or else adds it. `source` is what it was parsed from.
    pub fn with_rule(&self, rule: &ast::Rule, source: &str) -> Draft {
        let new = &source[with_comments(source, rule.span)];
        let is_namesake =
            |old: &&ast::Rule| old.name.text == rule.name.text && old.parameters.len() == rule.parameters.len();
        let blocks = self.blocks();
        let home = blocks.iter().copied().find(|block| block.rules.iter().any(|old| is_namesake(&old)));
        let Some(block) = home.or(self.working_block()) else {
            return self.with_lines(self.body_range().end, &format!("rules {{\n{new}\n}}"));
        };
        let namesakes: Vec<_> = block.rules.iter().filter(is_namesake).collect();
        let place = |old: &ast::Rule| with_comments(&self.text, old.span);
        if let Some(old) = namesakes
            .iter()
            .find(|old| spelling(old.condition.as_ref(), &self.text) == spelling(rule.condition.as_ref(), source))
        {
            return self.spliced(place(old), &(new.to_owned() + if new.contains("//") { "\n" } else { "" }));
        }
        // A rule without a condition always holds, so it stays the last of its name.
        let fallback = namesakes.iter().find(|old| old.condition.is_none()).map(|old| place(old).start);
        self.with_lines(
            fallback.or(namesakes.last().map(|old| place(old).end)).unwrap_or(block.span.end as usize - 1),
            new,
        )
    }

    pub fn with_import(&self, import: &ast::Import, source: &str) -> Draft {
        let name = |import: &ast::Import| import.path.last().map(|name| name.text.clone());
        match self.tree.imports.iter().find(|old| name(old) == name(import)) {
            Some(old) => self.spliced(old.span.range(), &source[import.span.range()]),
            None => self.with_lines(self.imports_end(), &source[import.span.range()]),
        }
    }

    pub fn with_member(&self, member: &Member, source: &str) -> Draft {
        let types = |function: &ast::Function| -> Vec<_> {
            function.parameters.iter().map(|one| (one.ty.name.text.clone(), one.ty.dimensions)).collect()
        };
        let (span, old) = match member {
            Member::Statement(Statement { kind: StatementKind::Rules(block), .. })
                if block.start.is_none() && self.working_block().is_none() =>
            {
                return self.with_lines(self.body_range().end, &source[block.span.range()]);
            }
            Member::Statement(Statement { kind: StatementKind::Rules(block), .. })
                if let Some(old) = self.twin(block, source) =>
            {
                (block.span, Some(old))
            }
            Member::Statement(statement) => return self.with_statement(&source[with_comments(source, statement.span)]),
            Member::Param(new) => (new.span, self.declaration(&new.name.text)),
            Member::Variables(new) => (new.span, new.names.first().and_then(|(name, _)| self.declaration(&name.text))),
            Member::Function(new) => {
                let mut same =
                    self.functions().filter(|old| old.name.text == new.name.text && types(old) == types(new));
                (new.span, same.next().map(|old| old.span))
            }
        };
        let (new, late) = (&source[with_comments(source, span)], Late::of(self));
        let is_variable = matches!(member, Member::Variables(_));
        match old {
            Some(old) if is_variable && late.depends(new) && !late.holds(old) => self.without(old).with_statement(new),
            Some(old) => self.spliced(
                with_comments(&self.text, old),
                &(new.to_owned() + if new.contains("//") { "\n" } else { "" }),
            ),
            None if is_variable && (self.main().is_none() || late.depends(new) || self.uses_locals(new)) => {
                self.with_statement(new)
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
        let locals = self.variables().into_iter().filter(|one| self.body_range().contains(&(one.span.start as usize)));
        locals.flat_map(|one| &one.names).any(|(name, _)| code(text).any(|(_, word)| word == name.text))
    }

    /// Before the working block, so that the rules see what it does, unless it needs the model.
    pub fn with_statement(&self, text: &str) -> Draft {
        let block = self.working_block().filter(|_| !Late::of(self).depends(text));
        self.with_lines(block.map_or(self.body_range().end, |block| with_comments(&self.text, block.span).start), text)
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
        let mut draft = self.without(first(self)?);
        while let Some(span) = first(&draft) {
            draft = draft.without(span);
        }
        Some(draft)
    }

    pub fn with_seed(&self, seed: u64) -> Draft {
        let line = format!("defaultSeed({seed});");
        match self.body().into_iter().find(|statement| self.text[statement.span.range()].starts_with("defaultSeed(")) {
            Some(old) => self.spliced(old.span.range(), &line),
            None => self.with_lines(self.body_range().start, &line),
        }
    }

    /// With another default for a param, given as for `-D`. `None` if it is not written as a value at all.
    pub fn with_default(&self, param: &ast::Param, value: &str) -> Option<Draft> {
        let is_bare_text = param.ty.name.text == "String" && param.ty.dimensions == 0 && !value.starts_with('"');
        let value = if is_bare_text {
            format!("\"{}\"", value.replace('\\', "\\\\").replace('"', "\\\""))
        } else {
            value.into()
        };
        let written = psm_eval::on_pool(|| psm_syntax::parse_expression(FileId::default(), &value)).ok()?;
        Some(self.spliced(param.value.span.range(), &value[written.span.range()]))
    }

    fn pending_rules(&self) -> impl Iterator<Item = &ast::Rule> {
        let rules = self.blocks().into_iter().flat_map(|block| &block.rules);
        rules.filter(|rule| self.text[with_comments(&self.text, rule.span)].trim_end().ends_with(PENDING))
    }

    pub fn pending_names(&self) -> Vec<&str> {
        self.pending_rules().map(|rule| rule.name.text.as_str()).collect()
    }

    /// Also without blocks that have no rule left.
    pub fn without_pending(mut self) -> Draft {
        let next = |draft: &Draft| {
            let empty = draft.working_block().filter(|block| block.rules.is_empty()).map(|block| block.span);
            draft.pending_rules().next().map(|rule| rule.span).or(empty)
        };
        while let Some(span) = next(&self) {
            self = self.without(span);
        }
        self
    }

    /// With a stand-in for each successor that has no rule, given with the types of its arguments.
    pub fn with_pending(self, missing: &[(ast::Name, Vec<String>)]) -> Draft {
        let mut additions = Vec::new();
        for (name, types) in missing.iter().filter(|(name, _)| name.span.file == FileId::default()) {
            let Some(block) =
                self.blocks().into_iter().find(|block| block.span.range().contains(&(name.span.start as usize)))
            else {
                continue;
            };
            let parameters: Vec<_> = ('a'..='z').zip(types).map(|(letter, ty)| format!("{ty} {letter}")).collect();
            let parameters = if types.is_empty() { String::new() } else { format!("({})", parameters.join(", ")) };
            let addition =
                (block.span.end as usize - 1, format!("{}{parameters} :: {{ terminal }}; {PENDING}", name.text));
            if !additions.contains(&addition) {
                additions.push(addition);
            }
        }
        // From the back, so that earlier places stay where they are.
        additions.sort_by_key(|(at, _)| std::cmp::Reverse(*at));
        additions.chunk_by(|a, b| a.0 == b.0).fold(self, |draft, together| {
            draft.with_lines(
                together[0].0,
                &together.iter().map(|(_, line)| line.as_str()).collect::<Vec<_>>().join("\n"),
            )
        })
    }
}

/// As its tokens, so that spacing makes no difference.
fn spelling(expression: Option<&ast::Expression>, source: &str) -> Vec<String> {
    expression.iter().flat_map(|written| code(&source[written.span.range()])).map(|(_, text)| text.into()).collect()
}
