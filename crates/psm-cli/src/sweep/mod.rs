//! `psm sweep`

mod combinations;
mod resume;
mod rows;

use parking_lot::Mutex;
use rayon::prelude::*;

use crate::batch::page::{self, Aims};
use crate::batch::saving::Saver;
use crate::batch::table::{Entry, Table};
use crate::console::{Console, Failed};
use crate::interrupt;
use crate::options::Sweep;
use crate::progress::Progress;
use combinations::Combinations;
pub use rows::SweepRows;

pub fn run(sweep: &Sweep, console: &Console) -> Result<(), Failed> {
    let (engine, is_quiet) = (sweep.run.common.engine(), sweep.run.common.quiet);
    let combinations = Combinations::new(sweep, &engine, console)?;
    let mut table = Table::new(&combinations.runner.axes.names(), false);
    if let Some(path) = sweep.table.as_deref().filter(|_| sweep.resume) {
        resume::resume(&mut table, path, &combinations)?;
    }
    let (remainder, divisor) = sweep.shard.unwrap_or((0, 1));
    let is_finished = |run: &usize| {
        table.entries.get(run).is_some_and(|entry| !entry.row.has_failed()) && combinations.has_outputs(*run)
    };
    let runs: Vec<_> = (remainder..combinations.plan.count).step_by(divisor).filter(|run| !is_finished(run)).collect();

    interrupt::stop_work();
    let state = Mutex::new((table, 0, Saver::new(sweep.table.as_deref())));
    let work = |progress: &Progress| {
        progress.count(0, runs.len(), "runs");
        runs.iter().par_bridge().try_for_each(|&run| {
            let variant = combinations.variant(run);
            let row =
                combinations.row(&variant, progress).ok_or("the sweep was interrupted; --resume goes on from here")?;
            let (table, done, saver) = &mut *state.lock();
            table.entries.insert(run, Entry::new(variant.values, row));
            *done += 1;
            progress.count(*done, runs.len(), "runs");
            saver.save_if_due(|| table)
        })
    };
    let swept = Progress::during(console, is_quiet, true, |progress| engine.install(|| work(progress)));

    let (table, done, saver) = state.into_inner();
    saver.finish(&table, console).and(swept).map_err(|message| console.fail(message))?;
    let rows = table.entries.len();
    if let Some(path) = sweep.table.as_deref().filter(|_| !is_quiet) {
        console.print(&format!("{done} runs done; {} has {rows} rows", path.display()));
    }
    let variant = |run| combinations.variant(run);
    engine.install(|| page::write(&sweep.page, &table, &Aims::default(), &combinations.runner, &variant))?;
    if let Some(page) = sweep.page.path.as_deref().filter(|_| sweep.table.is_some() && !is_quiet) {
        console.print(&format!("wrote {}", page.display()));
    }
    match table.entries.values().filter(|entry| entry.row.has_failed()).count() {
        0 => Ok(()),
        failed => Err(console.fail(format!("{failed} of {rows} runs failed; the column `error` says why"))),
    }
}
