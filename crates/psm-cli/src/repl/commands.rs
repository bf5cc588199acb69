//! The entries that start with a colon.

use std::path::{Path, PathBuf};

use psm_lang::{Disk, tools};
use psm_model::Query;
use psm_syntax::{Diagnostic, Sources};

use super::draft::Draft;
use super::work::{UNSAVED, Version};
use super::{Repl, printed, report};
use crate::console::Failed;
use crate::target::Target;
use crate::{doc, quantities, view};

/// Each with its argument and its job.
pub const COMMANDS: [(&str, &str, &str); 15] = [
    (":help", "[NAME]", "This list, or the reference for a built-in"),
    (":rules", "", "All the work so far, as :save would write it"),
    (":tree", "[PATH]", "The derived tree, or the part that a query finds"),
    (":stats", "", "Counts and volumes"),
    (":sites", "EXPRESSION", "Ask each site, where `after` would otherwise answer for them all"),
    (":delete", "NAME", "Remove the rules, method, param, variable or import of that name"),
    (":undo", "", "Take back the last change"),
    (":reset", "", "Start again"),
    (":seed", "N", "Other random numbers"),
    (":set", "name=value", "Give a param a value"),
    (":load", "FILE", "Go on from a file"),
    (":save", "FILE", "Write the work as a file for `psm run`"),
    (":export", "FILE", "Write the model: .glb, .png, .csv and so on"),
    (":view", "", "Show the model in the browser, from now on"),
    (":quit", "", "Leave; so does Ctrl-D"),
];

impl Repl<'_> {
    pub(super) fn command(&mut self, line: &str) -> Result<(), Failed> {
        let console = self.work.console;
        let (name, argument) =
            line.split_once(char::is_whitespace).map_or((line, ""), |(name, rest)| (name, rest.trim()));
        let is_meant =
            |known: &str| known == name || matches!((known, name), (":quit", ":q" | ":exit") | (":help", ":h" | ":?"));
        let Some(&(name, needs, _)) = COMMANDS.iter().find(|(known, ..)| is_meant(known)) else {
            let unknown =
                Diagnostic::error(None, format!("there is no command `{name}`")).with_hint(":help lists them");
            return Err(console.tell(unknown.suggesting(name, COMMANDS.map(|(known, ..)| known))));
        };
        if argument.is_empty() != needs.is_empty() && !needs.starts_with('[') {
            return Err(console.fail(format!("write this command as `{}`", format!("{name} {needs}").trim_end())));
        }
        let unquoted = argument.trim_matches(['"', '\'']);
        match name {
            ":help" if argument.is_empty() => console.write(&help()),
            ":help" => console.write(&doc::entry(argument).map_err(|unknown| console.tell(unknown))?),
            ":rules" => console.write(&self.text()),
            ":tree" => self.tree(unquoted)?,
            ":stats" => {
                let counted = self.version()?.derivation.quantities().map_err(|error| console.refuse(error))?;
                console.write(&quantities::tables(&counted));
            }
            ":sites" => {
                let question = printed(argument.trim_end_matches(';'));
                self.work.derive(self.work.path(), self.work.draft().with_question_to_sites(&question))?;
            }
            ":delete" => {
                let nothing = || console.fail(format!("nothing is named `{argument}`; :rules shows what there is"));
                self.work.change(self.work.draft().without_name(argument).ok_or_else(nothing)?)?;
            }
            ":undo" => self.work.undo()?,
            ":reset" => {
                self.work.change_file(Some(Path::new(UNSAVED)), Draft::new(String::new()))?;
                self.notes.clear();
            }
            ":seed" => {
                let seed = argument.parse().map_err(|_| console.fail("a seed is a whole number from 0"))?;
                self.work.change(self.work.draft().with_seed(seed))?;
            }
            ":set" => {
                let define = crate::values::define(argument).map_err(|cause| console.fail(cause))?;
                self.work.change(self.with_define(&self.work.draft(), &define)?)?;
            }
            ":load" => self.work.change_file(Some(Path::new(unquoted)), self.read(Path::new(unquoted))?)?,
            ":save" => self.save(Path::new(unquoted))?,
            ":export" => self.export(&[Target::parse(unquoted).map_err(|cause| console.fail(cause))?])?,
            ":view" => match &self.work.viewer {
                Some(viewer) => view::announce(viewer, self.serving, console),
                None => self.work.show_on(view::start(self.work.common, self.serving, console)?),
            },
            _ => self.is_over = true,
        }
        Ok(())
    }

    fn version(&self) -> Result<&Version, Failed> {
        self.work.now.as_ref().ok_or_else(|| self.work.console.fail("there is no model yet; type a rule, or :help"))
    }

    fn tree(&self, path: &str) -> Result<(), Failed> {
        let (console, model) = (self.work.console, self.version()?.derivation.model());
        let tops = match path {
            "" => model.roots().collect(),
            path => Query::parse(path).map_err(|cause| console.fail(cause))?.nodes(model, None),
        };
        console.print(&if tops.is_empty() { format!("nothing matches {path}") } else { report::tree(model, &tops) });
        Ok(())
    }

    pub(super) fn with_define(&self, draft: &Draft, (name, value): &(String, String)) -> Result<Draft, Failed> {
        let console = self.work.console;
        let Some(param) = draft.params().find(|param| param.name.text == *name) else {
            let names: Vec<_> = draft.params().map(|param| param.name.text.as_str()).collect();
            let hint = if names.is_empty() {
                "declare one first: param double h = 3;".into()
            } else {
                format!("there are {}", names.join(", "))
            };
            return Err(console.tell(Diagnostic::error(None, format!("there is no param `{name}`")).with_hint(hint)));
        };
        draft.with_default(param, value).ok_or_else(|| console.fail(format!("`{value}` is no value for `{name}`")))
    }

    /// A file as a draft, with a `main` to add to.
    pub(super) fn read(&self, path: &Path) -> Result<Draft, Failed> {
        let (console, disk, mut sources) = (self.work.console, Disk::default(), Sources::default());
        let text = psm_eval::read_text(&disk, path)
            .map_err(|error| console.tell(psm_eval::unreadable(&disk, path, &error, None)))?;
        let file = sources.add(path.display().to_string(), &text);
        console.report(&psm_eval::on_pool(|| psm_syntax::parse(file, &text).diagnostics), &sources)?;
        let draft = Draft::new(text.replace("\r\n", "\n"));
        let lacks_main = draft.tree.grammar.is_some() && draft.main().is_none();
        Ok(if lacks_main { draft.with_lines(draft.end(), "method main() {\n}") } else { draft })
    }

    fn save(&mut self, path: &Path) -> Result<(), Failed> {
        let (console, text, shown) = (self.work.console, self.text(), path.display());
        if Target::parse(&shown.to_string()).is_ok() {
            let error = Diagnostic::error(None, ":save writes the rules, as a .psm file");
            return Err(console.tell(error.with_hint(format!("for the model, type :export {shown}"))));
        }
        let unwritable = |error| console.fail(format!("cannot write {shown}: {error}"));
        // What this REPL did not write itself may be somebody's only copy.
        let is_foreign = |old: &Vec<u8>| !old.is_empty() && *old != text.as_bytes() && !self.saved.contains(old);
        if let Some(old) =
            path.is_file().then(|| std::fs::read(path)).transpose().map_err(unwritable)?.filter(is_foreign)
        {
            let names = (1..).map(|number| PathBuf::from(format!("{shown}.{number}.bak")));
            let backup = names.into_iter().find(|name| !name.exists()).unwrap_or_default();
            tools::replace_file(&backup, &old).map_err(unwritable)?;
            console.print(&format!("kept the earlier file as {}", backup.display()));
        }
        tools::replace_file(path, text.as_bytes()).map_err(unwritable)?;
        self.saved.push(text.into());
        console.print(&format!("wrote {shown}"));
        let folder = |path: &Path| Path::new(".").join(path).parent().and_then(|folder| folder.canonicalize().ok());
        let has_companions = self.work.now.as_ref().is_some_and(|now| {
            now.derivation.program().disk().paths_read().len() > usize::from(self.work.common.site.is_some())
        });
        if has_companions && folder(path) != folder(self.work.path()) {
            console.tell(Diagnostic::warning(None, "it is in another folder than the files that it imports or reads"));
        }
        Ok(())
    }

    pub(super) fn export(&self, targets: &[Target]) -> Result<(), Failed> {
        let written = self.version()?.derivation.write_all(self.work.common.outputs_to(targets));
        self.work.console.report_writing(written)?;
        targets.iter().for_each(|target| self.work.console.print(&format!("wrote {}", target.path.display())));
        Ok(())
    }
}

fn help() -> String {
    let lines = COMMANDS.map(|(name, argument, job)| format!("  {:<17} {job}\n", format!("{name} {argument}")));
    "Type a rule, an expression, a statement, a param, a method, an operation or an import. The model starts\n\
     from the first rule, and a rule with the same name and condition replaces the old one. For example:\n\n  \
     tower :: I(\"box\", {8, 30, 8}) repeat(\"y\", {3}) { storey };\n  terminals(\"storey\").volume()\n\n"
        .to_owned()
        + &lines.concat()
}
