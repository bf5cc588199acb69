//! Taking over the table of an earlier sweep, if that was the same sweep.

use std::path::Path;

use psm_syntax::Diagnostic;

use super::combinations::{Combinations, NOUN};
use crate::batch::row::Row;
use crate::batch::saving::{earlier_table, refusal_to_resume};
use crate::batch::table::{Entry, Table};
use crate::console::Failed;

pub fn resume(table: &mut Table, path: &Path, combinations: &Combinations) -> Result<(), Failed> {
    let Combinations { plan, runner } = combinations;
    let is_ours = |run, entry: &mut Entry| run < plan.count && entry.confirm(plan.values(run));
    let read = earlier_table(path).and_then(|csv| table.read(&csv, is_ours));
    let unrecorded = read
        .and_then(|()| check(table, combinations))
        .map_err(|cause| runner.console.tell(refusal_to_resume(path, NOUN, &cause)))?;
    let saved = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    if unrecorded > 0 && runner.program.disk().paths_read().iter().any(|input| saved(input) > saved(path)) {
        let warning =
            Diagnostic::warning(None, format!("the program has been saved since {} was written", path.display()));
        runner.console.tell(warning.with_hint("its rows are kept; leave out --resume to run them again"));
    }
    Ok(())
}

/// Gives the number of rows that do not say what they were made from. The first and the last of those are run again.
fn check(table: &Table, combinations: &Combinations) -> Result<usize, String> {
    let runner = &combinations.runner;
    let mut unrecorded: Vec<(usize, &Row)> = Vec::new();
    for (&run, Entry { row, .. }) in table.entries.iter().filter(|(_, entry)| !entry.row.has_failed()) {
        match row.inputs() {
            Some(inputs) => runner.setup.check(&inputs, combinations.has_outputs(run), runner.program.disk())?,
            None => unrecorded.push((run, row)),
        }
    }
    for &(run, row) in unrecorded.iter().take(1).chain(unrecorded.iter().skip(1).next_back()) {
        if let Some(difference) = combinations.trial(run).and_then(|again| row.difference(&again)) {
            return Err(format!("run {run} {difference}, so the program, its files or the options differ"));
        }
    }
    Ok(unrecorded.len())
}
