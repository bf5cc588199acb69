//! The rules that stand in for successors not typed yet.

use std::ops::Range;

use psm_syntax::FileId;
use psm_syntax::ast::{Name, Rule, RuleBlock};

use super::draft::Draft;
use super::entry::code;

const BODY: &str = ":: { terminal };";
/// Ends the line of each. It is the one comment that is the REPL's own.
pub const MARK: &str = "// no rule yet";

impl Draft {
    /// Its bytes with those of its mark, if it is a stand-in. One that was filled in with an editor is none.
    pub fn stand_in(&self, rule: &Rule) -> Option<Range<usize>> {
        let (written, end) = (&self.text[rule.span.range()], self.line_end(rule.span.end as usize));
        let is_bare = || {
            let tokens: Vec<_> = psm_syntax::tokens(written).map(|(token, _)| token).collect();
            !tokens.iter().any(|token| token.is_comment()) && words(written).ends_with(&words(BODY))
        };
        (self.text[rule.span.end as usize..end].trim() == MARK && is_bare()).then_some(rule.span.start as usize..end)
    }

    fn stand_ins(&self) -> impl Iterator<Item = (&RuleBlock, &Rule, Range<usize>)> {
        let rules = self.blocks().into_iter().flat_map(|block| block.rules.iter().map(move |rule| (block, rule)));
        rules.filter_map(|(block, rule)| Some((block, rule, self.stand_in(rule)?)))
    }

    pub fn pending_names(&self) -> Vec<&str> {
        self.stand_ins().map(|(_, rule, _)| rule.name.text.as_str()).collect()
    }

    /// With spaces for its stand-ins, so that all else keeps its place.
    pub fn with_stand_ins_blanked(&self) -> Draft {
        let mut text = self.text.clone();
        self.stand_ins().for_each(|(.., bytes)| text.replace_range(bytes.clone(), &" ".repeat(bytes.len())));
        Draft::new(text)
    }

    /// With a stand-in for each of these successors, given with the types of its arguments, and with no other.
    /// A working block that has no rule left goes too.
    pub fn with_pending(self, missing: &[(Name, Vec<String>)]) -> Draft {
        let (blocks, mut wanted) = (self.blocks(), Vec::new());
        for (name, types) in missing.iter().filter(|(name, _)| name.span.file == FileId::default()) {
            let home = blocks.iter().find(|block| block.span.range().contains(&(name.span.start as usize)));
            let parameters: Vec<_> = ('a'..='z').zip(types).map(|(letter, ty)| format!("{ty} {letter}")).collect();
            let parameters = if types.is_empty() { String::new() } else { format!("({})", parameters.join(", ")) };
            let line = format!("{}{parameters} {BODY} {MARK}", name.text);
            wanted.extend(home.map(|block| (self.rules_end(block), line)).filter(|new| !wanted.contains(new)));
        }
        let mut edits = Vec::new();
        for (block, _, bytes) in self.stand_ins() {
            // The first rule is the axiom, which a stand-in must not become.
            let follows_a_rule = block.rules.first().is_some_and(|first| self.stand_in(first).is_none());
            let (end, written) = (self.rules_end(block), words(&self.text[bytes.clone()]));
            match wanted.iter().position(|(at, line)| follows_a_rule && *at == end && words(line) == written) {
                Some(present) => drop(wanted.remove(present)),
                None => edits.push((bytes, String::new())),
            }
        }
        edits.extend(wanted.into_iter().map(|(at, line)| (at..at, line)));
        let draft = self.edited(edits);
        match draft.working_block().filter(|block| block.rules.is_empty()) {
            Some(empty) => draft.without(empty.span),
            None => draft,
        }
    }
}

fn words(text: &str) -> Vec<&str> {
    code(text).map(|(_, word)| word).collect()
}
