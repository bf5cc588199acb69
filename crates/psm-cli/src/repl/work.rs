//! The draft and its model. A change is kept only once it has been derived.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use psm_eval::{Loaded, PrintHolder};
use psm_lang::{Derivation, Disk, Engine, Messages, Options, tools};
use psm_model::Summary;
use psm_view::Viewer;

use super::draft::Draft;
use super::report;
use crate::console::{Console, Failed};
use crate::interrupt;
use crate::options::Common;
use crate::progress::Progress;

/// The name of work that came from no file.
pub const UNSAVED: &str = "repl.psm";

/// A draft that has been derived.
pub struct Version {
    /// Imports and other files are found beside it.
    pub path: PathBuf,
    pub draft: Draft,
    pub derivation: Derivation,
    pub summary: Summary,
    prints: Vec<String>,
    remarks: Messages,
}

pub struct Work<'a> {
    pub console: &'a Console,
    pub common: &'a Common,
    engine: Engine,
    options: Options,
    pub now: Option<Version>,
    /// The earlier drafts, each with its path.
    history: Vec<(PathBuf, String)>,
    pub viewer: Option<Viewer>,
}

impl<'a> Work<'a> {
    pub fn new(common: &'a Common, console: &'a Console) -> Self {
        // The seed and the params are written into the draft, so that a saved file has them too.
        let (engine, options) = (common.engine(), common.options());
        Work { console, common, engine, options, now: None, history: Vec::new(), viewer: None }
    }

    pub fn path(&self) -> &Path {
        self.now.as_ref().map_or(Path::new(UNSAVED), |now| &now.path)
    }

    pub fn draft(&self) -> Draft {
        Draft::new(self.now.as_ref().map(|now| now.draft.text.clone()).unwrap_or_default())
    }

    pub fn check(&self, path: &Path, draft: &Draft) -> Loaded {
        tools::check(&self.engine, &Disk::with_drafts([(path.into(), draft.text.clone())]), path)
    }

    /// Derives a draft, and shows what it prints and warns of that the present version does not.
    pub fn derive(&self, path: &Path, draft: Draft) -> Result<Version, Failed> {
        let program = self.engine.load_text(path, &draft.text).map_err(|error| {
            self.show_new(error.messages());
            Failed
        })?;
        interrupt::forget();
        let (derivation, prints) = Progress::during(self.console, self.common.quiet, true, |progress| {
            // Most prints were shown for an earlier version.
            let holder = PrintHolder::new(progress);
            (program.attempt(&self.options, &holder), holder.into_prints())
        });
        if derivation.was_cancelled() {
            self.console.note("interrupted; the model is as it was");
            return Err(Failed);
        }
        self.print_new(&prints);
        let remarks = derivation.remarks();
        self.show_new(&remarks);
        if !derivation.has_model() {
            return Err(Failed);
        }
        Ok(Version { path: path.into(), draft, summary: derivation.summary(), derivation, prints, remarks })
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

    fn show_new(&self, messages: &Messages) {
        let old = self.now.as_ref().map_or(&[][..], |now| now.remarks.diagnostics());
        let new = messages.diagnostics().iter().filter(|new| old.iter().all(|old| old.message != new.message));
        let _ = self.console.report(&new.cloned().collect::<Vec<_>>(), messages.sources());
    }

    pub fn change(&mut self, draft: Draft) -> Result<(), Failed> {
        self.change_file(None, draft)
    }

    /// With a `path`, the draft stands for that file from now on.
    pub fn change_file(&mut self, path: Option<&Path>, draft: Draft) -> Result<(), Failed> {
        let (is_other_file, path) = (path.is_some(), path.unwrap_or(self.path()));
        let missing = self.check(path, &draft.with_stand_ins_blanked()).index.missing_successors;
        let version = self.derive(path, draft.with_pending(&missing).formatted())?;
        self.history.push((self.path().into(), self.draft().text));
        self.viewer.iter().filter(|_| is_other_file).for_each(Viewer::change_subject);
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
        if let Some(viewer) = &self.viewer {
            viewer.show(&version.derivation);
        }
        self.now = Some(version);
    }

    pub fn show_on(&mut self, viewer: Viewer) {
        self.now.iter().for_each(|now| viewer.show(&now.derivation));
        self.viewer = Some(viewer);
    }
}
