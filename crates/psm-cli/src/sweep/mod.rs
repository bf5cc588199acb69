//! `psm sweep`

mod inputs;
mod plan;
mod resume;
mod runner;
mod table;

use std::path::Path;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use psm_lang::tools;
use rayon::prelude::*;

use crate::console::{Console, Failed};
use crate::interrupt;
use crate::options::Sweep;
use crate::progress::Progress;
use runner::Runner;
use table::Table;

/// The table is saved again after this many times as long as saving it took.
const SAVING_PAUSE: u32 = 20;
const SHORTEST_PAUSE: Duration = Duration::from_millis(100);

pub fn run(sweep: &Sweep, console: &Console) -> Result<(), Failed> {
    let runner = Runner::new(sweep, console)?;
    let mut table = Table::new(&runner.plan);
    if let Some(path) = sweep.table.as_deref().filter(|_| sweep.resume) {
        resume::resume(&mut table, path, &runner, console)?;
    }
    let (remainder, divisor) = sweep.shard.unwrap_or((0, 1));
    let is_finished =
        |run: &usize| table.rows.get(run).is_some_and(|row| !row.has_failed()) && runner.has_outputs(*run);
    let runs: Vec<_> = (remainder..runner.plan.count).step_by(divisor).filter(|run| !is_finished(run)).collect();

    interrupt::stop_work();
    let state = Mutex::new((table, 0, Instant::now()));
    let work = |progress: &Progress| {
        progress.count(0, runs.len(), "runs");
        runs.iter().par_bridge().try_for_each(|&run| {
            let row = runner.row(run, progress).ok_or("the sweep was interrupted; --resume goes on from here")?;
            let (table, done, next_save) = &mut *state.lock();
            table.rows.insert(run, row);
            *done += 1;
            progress.count(*done, runs.len(), "runs");
            if let Some(path) = sweep.table.as_deref().filter(|_| next_save.elapsed() > Duration::ZERO) {
                let start = Instant::now();
                save(table, path)?;
                *next_save = Instant::now() + (start.elapsed() * SAVING_PAUSE).max(SHORTEST_PAUSE);
            }
            Ok(())
        })
    };
    let swept: Result<(), String> =
        Progress::during(console, sweep.run.common.quiet, true, |progress| runner.engine.install(|| work(progress)));

    let (table, done, _) = state.into_inner();
    let saved = match &sweep.table {
        Some(path) => save(&table, path),
        None => {
            table.to_csv().map(|csv| console.write(&String::from_utf8_lossy(&csv))).map_err(|error| error.to_string())
        }
    };
    saved.and(swept).map_err(|message| console.fail(message))?;
    if let Some(path) = sweep.table.as_deref().filter(|_| !sweep.run.common.quiet) {
        console.print(&format!("{done} runs done; {} has {} rows", path.display(), table.rows.len()));
    }
    match table.rows.values().filter(|row| row.has_failed()).count() {
        0 => Ok(()),
        failed => {
            Err(console.fail(format!("{failed} of {} runs failed; the column `error` says why", table.rows.len())))
        }
    }
}

fn save(table: &Table, path: &Path) -> Result<(), String> {
    let saved = table.to_csv().and_then(|csv| tools::replace_file(path, &csv));
    saved.map_err(|error| format!("cannot write {}: {error}", path.display()))
}
