//! Doing the runs that a search proposes, on all threads.
//!
//! No thread ever waits for another's result: whichever ends a run starts those that have become known.

use parking_lot::Mutex;
use rayon::ScopeFifo;

use super::results::{Measured, Results};
use super::search::Search;
use super::study::Study;
use crate::batch::runner::Variant;
use crate::batch::saving::Saver;
use crate::batch::table::Entry;
use crate::progress::Progress;

/// Why a search ended early.
pub enum Stop {
    /// The earlier table has other values for this run than the search proposes.
    Strayed(usize),
    Error(String),
}

pub struct Ending {
    pub results: Results,
    /// Not counting those of an earlier table.
    pub new_runs: usize,
    /// Whether every combination has been run.
    pub is_exhausted: bool,
    pub stop: Option<Stop>,
}

struct Driver<'a> {
    study: &'a Study<'a>,
    progress: &'a Progress<'a>,
    budget: usize,
    /// Until so many runs are proposed, an earlier table may still prove to be of another search, and is not replaced.
    earlier_runs: usize,
    state: Mutex<State<'a>>,
}

struct State<'a> {
    search: Search,
    next_run: usize,
    saver: Saver<'a>,
    ending: Ending,
}

/// It goes through the runs of `results` again without doing them, and so arrives where that search was.
pub fn drive(study: &Study, results: Results, progress: &Progress) -> Ending {
    let (search, saver) = (study.space.search(), Saver::new(study.options.table.as_deref()));
    let earlier_runs = results.table.entries.last_key_value().map_or(0, |(run, _)| run + 1);
    let (size, budget) = (search.size(), earlier_runs.max(study.options.runs as usize));
    let mut ending = Ending { results, new_runs: 0, is_exhausted: budget >= size, stop: None };
    if earlier_runs > size {
        ending.stop = Some(Stop::Strayed(earlier_runs - 1));
    }
    let state = Mutex::new(State { search, next_run: 0, saver, ending });
    let driver = Driver { study, progress, budget: budget.min(size), earlier_runs, state };
    rayon::scope_fifo(|scope| driver.start_runs(&mut driver.state.lock(), scope));
    driver.state.into_inner().ending
}

impl Driver<'_> {
    fn start_runs<'s>(&'s self, state: &mut State, scope: &ScopeFifo<'s>) {
        let State { search, next_run, ending: Ending { results, stop, .. }, .. } = state;
        while *next_run < self.budget
            && stop.is_none()
            && let Some(genome) = search.propose()
        {
            let variant = self.study.space.variant(*next_run, genome);
            match results.table.entries.get_mut(next_run) {
                None => scope.spawn_fifo(|scope| self.run(variant, scope)),
                Some(entry) => match entry.confirm(variant.values) {
                    true => search.tell(*next_run, results.score(*next_run)),
                    false => *stop = Some(Stop::Strayed(*next_run)),
                },
            }
            *next_run += 1;
        }
        self.progress.count(results.table.entries.len(), self.budget, "runs");
    }

    fn run<'s>(&'s self, variant: Variant, scope: &ScopeFifo<'s>) {
        if self.state.lock().ending.stop.is_some() {
            return;
        }
        let outcome = self.study.row(&variant, self.progress);
        let state = &mut *self.state.lock();
        let recorded = outcome.and_then(|(row, readings)| {
            let results = &mut state.ending.results;
            results.table.entries.insert(variant.run, Entry::new(variant.values, row));
            results.measured.extend(readings.and_then(|all| Some((variant.run, Measured::new(all, self.study)?))));
            state.search.tell(variant.run, results.score(variant.run));
            state.ending.new_runs += 1;
            self.start_runs(state, scope);
            match state.next_run >= self.earlier_runs && state.ending.stop.is_none() {
                true => state.saver.save_if_due(|| state.ending.results.judge()),
                false => Ok(()),
            }
        });
        if let Err(message) = recorded {
            state.ending.stop.get_or_insert(Stop::Error(message));
        }
    }
}
