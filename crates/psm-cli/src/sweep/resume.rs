//! Taking over the table of an earlier sweep, if that was the same sweep.

use std::io::ErrorKind;
use std::path::Path;

use psm_syntax::Diagnostic;

use super::runner::Runner;
use super::table::{Row, Table};
use crate::console::{Console, Failed};

pub fn resume(table: &mut Table, path: &Path, runner: &Runner, console: &Console) -> Result<(), Failed> {
    let refusal = |cause| Diagnostic::error(None, format!("cannot resume from {}: {cause}", path.display()));
    let earlier = std::fs::read(path)
        .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(Vec::new()) } else { Err(error) });
    let read = earlier.map_err(|error| error.to_string()).and_then(|csv| table.resume(&csv));
    let unrecorded = read.and_then(|()| check(table, runner)).map_err(|cause| {
        console.tell(
            refusal(cause).with_hint("give this sweep a --table of its own, or leave out --resume to start again"),
        )
    })?;
    let saved = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    if unrecorded > 0 && runner.program.disk().paths_read().iter().any(|input| saved(input) > saved(path)) {
        let warning =
            Diagnostic::warning(None, format!("the program has been saved since {} was written", path.display()));
        console.tell(warning.with_hint("its rows are kept; leave out --resume to run them again"));
    }
    Ok(())
}

/// Gives the number of rows that do not say what they were made from. The first and the last of those are run again.
fn check(table: &Table, runner: &Runner) -> Result<usize, String> {
    let mut unrecorded: Vec<(usize, &Row)> = Vec::new();
    for (&run, row) in table.rows.iter().filter(|(_, row)| !row.has_failed()) {
        match row.inputs() {
            Some(inputs) => runner.setup.check(&inputs, runner.has_outputs(run), runner.program.disk())?,
            None => unrecorded.push((run, row)),
        }
    }
    for &(run, row) in unrecorded.iter().take(1).chain(unrecorded.iter().skip(1).next_back()) {
        if let Some(difference) = row.difference(&runner.trial(run)) {
            return Err(format!("run {run} {difference}, so the program, its files or the options differ"));
        }
    }
    Ok(unrecorded.len())
}
