//! `psm repl`

mod commands;
mod comments;
mod draft;
mod edit;
mod entry;
mod order;
mod pending;
mod prompt;
mod replace;
mod report;
mod work;

use std::io::{self, BufRead, IsTerminal, Read};
use std::path::Path;

use psm_syntax::ast::{self, ExpressionKind, FunctionKind, Member, Statement, StatementKind};
use psm_syntax::{MAX_SOURCE_BYTES, Sources, Span};

use crate::console::{Console, Failed};
use crate::interrupt;
use crate::options::{Common, Serving};
use comments::commented_parts;
use draft::Draft;
pub use entry::code;
use entry::{Entry, Kind, goes_on, with_semicolon};
use prompt::Prompt;
use work::Work;

/// Calls that give a value and also change something, so that they belong in the draft.
const EDITS: [&str; 5] = ["cut", "geometricBoolean", "append", "remove", "appearance"];

struct Repl<'a> {
    work: Work<'a>,
    serving: Serving,
    /// All that `:save` has written.
    saved: Vec<Vec<u8>>,
    /// Comments that were typed alone, and wait for the next entry that is kept.
    notes: String,
    is_over: bool,
}

pub fn run(file: Option<&Path>, common: &Common, serving: Serving, console: &Console) -> Result<(), Failed> {
    let mut repl =
        Repl { work: Work::new(common, console), serving, saved: Vec::new(), notes: String::new(), is_over: false };
    interrupt::stop_work();
    let mut draft = file.map_or(Ok(Draft::new(String::new())), |file| repl.read(file))?;
    for define in &common.defines {
        draft = repl.with_define(&draft, define)?;
    }
    if let Some(seed) = common.seed {
        draft = draft.with_seed(seed);
    }
    if !draft.text.is_empty() {
        repl.work.change_file(file, draft)?;
    }
    let has_user = io::stdin().is_terminal() && io::stdout().is_terminal();
    let read = if has_user { repl.converse() } else { repl.follow(io::stdin().lock()) };
    read.map_err(|error| console.fail(format!("cannot read the input: {error}")))?;
    if common.outputs.is_empty() { Ok(()) } else { repl.export(&common.outputs) }
}

impl Repl<'_> {
    fn converse(&mut self) -> io::Result<()> {
        self.work.console.print("Type a rule or an expression. :help lists the commands, and Ctrl-D leaves.");
        let mut prompt = Prompt::new(self.work.console.has_colour);
        while !self.is_over
            && let Some(text) = prompt.read(&self.work.draft().text)?
        {
            self.take(&text);
        }
        Ok(())
    }

    fn follow(&mut self, mut input: impl BufRead) -> io::Result<()> {
        let mut entry = String::new();
        while !self.is_over {
            let mut bytes = Vec::new();
            let is_at_end = input.by_ref().take(MAX_SOURCE_BYTES as u64).read_until(b'\n', &mut bytes)? == 0;
            let line = String::from_utf8_lossy(&bytes);
            let line = line.trim_start_matches('\u{FEFF}').trim_end_matches(['\n', '\r']);
            let is_command = line.strip_prefix(':').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
            if is_command || is_at_end {
                self.take(&std::mem::take(&mut entry));
            }
            entry = if entry.is_empty() { line.into() } else { entry + "\n" + line };
            if entry.len() >= MAX_SOURCE_BYTES {
                return Err(io::Error::other("an entry is larger than 16 MiB, the limit for a source file"));
            }
            if !goes_on(&entry) {
                self.take(&std::mem::take(&mut entry));
            }
            self.is_over |= is_at_end;
        }
        Ok(())
    }

    /// Whatever goes wrong has been shown, and has changed nothing.
    fn take(&mut self, text: &str) {
        let text = text.trim();
        let _ = match code(text).next() {
            None => {
                self.notes.extend([text, "\n"].into_iter().filter(|_| !text.is_empty()));
                Ok(())
            }
            Some(_) if text.starts_with(':') => self.command(text),
            Some(_) if matches!(text, "help" | "quit" | "exit") && !self.work.draft().text.contains(text) => {
                self.command(&format!(":{text}"))
            }
            Some(_) => self.entry(text),
        };
        self.work.console.flush();
    }

    fn entry(&mut self, typed: &str) -> Result<(), Failed> {
        let Entry { text, kind } = Entry::parse(typed).map_err(|mistakes| {
            let mut sources = Sources::default();
            sources.add("input", typed);
            self.work.console.report(&mistakes, &sources).err().unwrap_or(Failed)
        })?;
        let draft = self.work.draft();
        match kind {
            Kind::Rules(rules) => {
                let spans: Vec<_> = rules.iter().map(|rule| rule.span).collect();
                let parts = rules.iter().zip(commented_parts(&self.notes, &text, &spans));
                self.keep(parts.fold(draft, |draft, (rule, new)| draft.with_rule(rule, &text, &new)))
            }
            Kind::Members(file) if file.grammar.is_some() => self.keep(Draft::new(self.notes.clone() + &text)),
            Kind::Members(file) if file.imports.is_empty() && file.members.iter().all(only_prints) => self.ask(&text),
            Kind::Members(file) => {
                let spans = file.imports.iter().map(|import| import.span).chain(file.members.iter().map(span_of));
                let mut parts = commented_parts(&self.notes, &text, &spans.collect::<Vec<_>>()).into_iter();
                let imports = file.imports.iter().zip(&mut parts);
                let draft = imports.fold(draft, |draft, (import, new)| draft.with_import(import, &new));
                let members = file.members.iter().zip(parts);
                self.keep(members.fold(draft, |draft, (member, new)| draft.with_member(member, &text, &new)))
            }
            Kind::Expression(expression) if is_print(&expression) => self.ask(&with_semicolon(&text)),
            Kind::Expression(expression) => {
                let question = printed(&text);
                let statement = draft.with_statement(&(self.notes.clone() + &with_semicolon(&text)));
                let passes = |draft: &Draft| self.work.check(self.work.path(), draft).program.is_some();
                let has_no_value = || !passes(&draft.with_statement(&question)) && passes(&statement);
                // A terrain's `cut` only measures.
                let is_volume = || {
                    matches!(&expression.kind, ExpressionKind::Call { name, .. } if name.text == "cut")
                        && passes(&draft.with_question(&printed(&format!("abs({text}\n)"))))
                };
                if changes_something(&expression, &draft) && !is_volume() || has_no_value() {
                    self.keep(statement)
                } else {
                    self.ask(&question)
                }
            }
        }
    }

    /// Goes on from a draft that has taken in the notes.
    fn keep(&mut self, draft: Draft) -> Result<(), Failed> {
        self.work.change(draft).map(|()| self.notes.clear())
    }

    /// All the work so far.
    fn text(&self) -> String {
        self.work.draft().text + &self.notes
    }

    /// Runs statements on the present model, and keeps nothing.
    fn ask(&self, statements: &str) -> Result<(), Failed> {
        let draft = self.work.draft();
        self.work.derive(self.work.path(), draft.with_question(statements)).map(drop)
    }
}

/// It gets a line of its own, so that a diagnostic shows only what was typed.
fn printed(expression: &str) -> String {
    format!("print(\n{expression}\n);")
}

fn span_of(member: &Member) -> Span {
    match member {
        Member::Param(param) => param.span,
        Member::Variables(variables) => variables.span,
        Member::Function(function) => function.span,
        Member::Statement(statement) => statement.span,
    }
}

fn is_print(expression: &ast::Expression) -> bool {
    matches!(&expression.kind, ExpressionKind::Call { target: None, name, .. } if name.text == "print")
}

fn only_prints(member: &Member) -> bool {
    matches!(member, Member::Statement(Statement { kind: StatementKind::Expression(call), .. }) if is_print(call))
}

fn changes_something(expression: &ast::Expression, draft: &Draft) -> bool {
    match &expression.kind {
        ExpressionKind::Assign { .. } | ExpressionKind::Increment { .. } => true,
        ExpressionKind::Call { target: Some(_), name, .. } => EDITS.contains(&name.text.as_str()),
        ExpressionKind::Call { name, .. } => {
            draft.functions().any(|one| one.kind == FunctionKind::Method && one.name.text == name.text)
        }
        _ => false,
    }
}
