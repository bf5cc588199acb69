//! The draft and its model. A change is kept only once it has been derived.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use psm_eval::{Loaded, PrintHolder, Program, RunOptions, Status};
use psm_model::Summary;
use psm_syntax::{Diagnostic, Sources};

use super::draft::Draft;
use super::report;
use crate::console::Console;
use crate::derivation::Derivation;
use crate::disk::Disk;
use crate::options::Common;
use crate::progress::Progress;
use crate::transcript::Transcript;
use crate::view::Stage;
use crate::{Failed, interrupt};

/// The name of work that came from no file.
pub const UNSAVED: &str = "repl.psm";

/// A draft that has been derived.
pub struct Version {
    /// Imports and other files are found beside it.
    pub path: PathBuf,
    pub draft: Draft,
    pub derivation: Arc<Derivation>,
    pub summary: Summary,
    prints: Vec<String>,
    warnings: Vec<Diagnostic>,
}

pub struct Work<'a> {
    pub console: &'a Console,
    pub common: &'a Common,
    options: RunOptions,
    pub now: Option<Version>,
    /// The earlier drafts, each with its path.
    history: Vec<(PathBuf, String)>,
    pub stage: Option<Arc<Stage>>,
}

impl<'a> Work<'a> {
    pub fn new(common: &'a Common, console: &'a Console) -> Self {
        // The seed and the params are written into the draft, so that a saved file has them too.
        let options = RunOptions { seed: None, defines: Vec::new(), ..common.prepare() };
        Work { console, common, options, now: None, history: Vec::new(), stage: None }
    }

    pub fn path(&self) -> &Path {
        self.now.as_ref().map_or(Path::new(UNSAVED), |now| &now.path)
    }

    pub fn draft(&self) -> Draft {
        Draft::new(self.now.as_ref().map(|now| now.draft.text.clone()).unwrap_or_default())
    }

    pub fn check(&self, path: &Path, draft: &Draft) -> (Loaded, Disk) {
        let disk = Disk::with_drafts([(path.into(), draft.text.clone())]);
        (Program::load(&disk, path, &self.common.lib), disk)
    }

    /// Derives a draft, and shows what it prints and warns of that the present version does not.
    pub fn derive(&self, path: &Path, draft: Draft) -> Result<Version, Failed> {
        let (loaded, disk) = self.check(path, &draft);
        let remarks = loaded.remarks();
        let Some(program) = loaded.program else {
            self.show_new(&loaded.diagnostics, &loaded.sources)?;
            return Err(Failed);
        };
        interrupt::forget();
        let (run, prints) = Progress::during(self.console, self.common.quiet, true, |progress| {
            // Most prints were shown for an earlier version.
            let holder = PrintHolder::new(progress);
            let reader = self.common.site_reader();
            let run = Transcript::record(&holder, |host| program.run_with(&reader, None, &disk, &self.options, host));
            (run, holder.into_prints())
        });
        let derivation = Derivation::new(program.into(), run, disk.into(), self.common);
        if derivation.outcome.status == Status::Cancelled {
            self.console.note("interrupted; the model is as it was");
            return Err(Failed);
        }
        self.print_new(&prints);
        let warnings = [&remarks[..], &derivation.outcome.diagnostics].concat();
        let shown = self.show_new(&warnings, &derivation.outcome.sources);
        if !derivation.has_model() {
            shown?;
        }
        Ok(Version {
            path: path.into(),
            draft,
            summary: derivation.summary(),
            derivation: derivation.into(),
            prints,
            warnings,
        })
    }

    fn print_new(&self, prints: &[String]) {
        let mut shown = HashMap::<&str, usize>::new();
        self.now.iter().flat_map(|now| &now.prints).for_each(|line| *shown.entry(line).or_default() += 1);
        for line in prints {
            match shown.get_mut(line.as_str()) {
                Some(count @ 1..) => *count -= 1,
                _ => self.console.print(line),
            }
        }
    }

    fn show_new(&self, diagnostics: &[Diagnostic], sources: &Sources) -> Result<(), Failed> {
        let is_old =
            |new: &Diagnostic| self.now.iter().flat_map(|now| &now.warnings).any(|old| old.message == new.message);
        let new: Vec<_> = diagnostics.iter().filter(|one| !is_old(one)).cloned().collect();
        self.console.report(&new, sources)?;
        if diagnostics.iter().any(Diagnostic::is_error) { Err(Failed) } else { Ok(()) }
    }

    pub fn change(&mut self, draft: Draft) -> Result<(), Failed> {
        self.change_file(None, draft)
    }

    /// With a `path`, the draft stands for that file from now on.
    pub fn change_file(&mut self, path: Option<&Path>, draft: Draft) -> Result<(), Failed> {
        let (is_other_file, path) = (path.is_some(), path.unwrap_or(self.path()));
        let missing = self.check(path, &draft.with_stand_ins_blanked()).0.index.missing_successors;
        let version = self.derive(path, draft.with_pending(&missing).formatted())?;
        self.history.push((self.path().into(), self.draft().text));
        self.stage.iter().filter(|_| is_other_file).for_each(|stage| stage.change_subject());
        self.adopt(version);
        Ok(())
    }

    pub fn undo(&mut self) -> Result<(), Failed> {
        let (path, text) = self.history.last().cloned().ok_or_else(|| self.console.fail("there is nothing to undo"))?;
        let version = self.derive(&path, Draft::new(text))?;
        self.history.pop();
        self.adopt(version);
        Ok(())
    }

    fn adopt(&mut self, version: Version) {
        let before = self.now.as_ref().map(|now| &now.summary);
        let has_model = !version.summary.labels.is_empty() || before.is_some_and(|before| !before.labels.is_empty());
        if has_model && !self.common.quiet {
            self.console.print(&report::changes(before, &version.summary));
            let pending = version.draft.pending_names();
            if !pending.is_empty() {
                self.console.print(&format!("pending: {}", pending.join(", ")));
            }
        }
        if let Some(stage) = &self.stage {
            stage.show(&version.derivation, &version.warnings);
        }
        self.now = Some(version);
    }

    pub fn show_on(&mut self, stage: Arc<Stage>) {
        self.now.iter().for_each(|now| stage.show(&now.derivation, &now.warnings));
        self.stage = Some(stage);
    }
}
