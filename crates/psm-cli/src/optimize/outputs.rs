//! The files of `-o`, which are written for the front alone.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use psm_syntax::Diagnostic;
use rayon::prelude::*;

use super::results::Results;
use super::study::{INTERRUPTED, Study};
use crate::batch::runner::first_error;
use crate::console::Failed;
use crate::progress::Progress;

/// Models are too large to keep until the front is known, so its runs are done again. Gives the paths.
pub fn write(study: &Study, results: &Results) -> Result<Vec<PathBuf>, Failed> {
    let runner = &study.runner;
    if runner.common.outputs.is_empty() {
        return Ok(Vec::new());
    }
    let (mut taken, mut jobs) = (HashSet::new(), Vec::new());
    for variant in results.front().into_iter().map(|run| results.variant(run)) {
        // Of runs that tie for one name, the first has it.
        let mut targets = runner.targets(&variant);
        targets.retain(|target| taken.insert(target.path.clone()));
        jobs.extend((!targets.is_empty()).then_some((variant, targets)));
    }
    let done = AtomicUsize::new(0);
    let written = Progress::during(runner.console, runner.common.quiet, true, |progress| {
        jobs.par_iter().try_for_each(|(variant, targets)| {
            let derivation = runner.derive(variant).ok_or(INTERRUPTED)?;
            first_error(&derivation).map_or_else(|| runner.setup.inputs(&derivation), Err)?;
            runner.write(&derivation, targets, progress)?;
            progress.count(done.fetch_add(1, Ordering::Relaxed) + 1, jobs.len(), "models");
            Ok::<_, String>(())
        })
    });
    written.map_err(|message| runner.console.fail(message))?;

    let all = results.table.entries.keys().flat_map(|&run| runner.targets(&results.variant(run)));
    let mut stale = all.map(|target| target.path).filter(|path| taken.insert(path.clone()) && path.exists());
    if let Some(path) = stale.next() {
        let message = format!("{} is left from earlier, and is of no run on this front", path.display());
        let warning = Diagnostic { count: 1 + stale.count() as u64, ..Diagnostic::warning(None, message) };
        runner.console.tell(warning.with_hint("psm deletes nothing; the column `pareto` says which files count"));
    }
    Ok(jobs.into_iter().flat_map(|(_, targets)| targets).map(|target| target.path).collect())
}
