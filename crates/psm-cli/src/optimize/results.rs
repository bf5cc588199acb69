//! The runs of a search so far.

use std::collections::BTreeMap;
use std::path::Path;

use super::goals::Readings;
use super::search::Score;
use super::search::front::is_on_front;
use super::study::Study;
use crate::batch::inputs::EXACT;
use crate::batch::plan::MOST_RUNS;
use crate::batch::runner::Variant;
use crate::batch::saving::earlier_table;
use crate::batch::table::{Standing, Table};

pub struct Results {
    pub table: Table,
    /// By the number of each run that has not failed.
    pub measured: BTreeMap<usize, Measured>,
}

pub struct Measured {
    pub readings: Readings,
    /// The readings, with what stands for the missing ones.
    pub numbers: Vec<f64>,
    pub score: Score,
}

impl Measured {
    pub fn new(readings: Readings, study: &Study) -> Option<Measured> {
        let numbers =
            study.goals.numbers(&readings).ok().filter(|numbers| numbers.len() == study.goals.figures.len())?;
        Some(Measured { score: study.goals.score(&numbers), readings, numbers })
    }
}

impl Results {
    pub fn new(study: &Study) -> Results {
        Results { table: Table::new(&study.runner.axes.names(), true), measured: BTreeMap::new() }
    }

    /// The runs in the table of an earlier search, if that had the same inputs. Their values are still to be confirmed.
    pub fn resumed(study: &Study, path: &Path) -> Result<Results, String> {
        let mut results = Results::new(study);
        results.table.read(&earlier_table(path)?, |run, _| run < MOST_RUNS)?;
        // Such a search has nothing to lose, and its program has likely been mended since.
        if results.table.entries.values().all(|entry| entry.row.has_failed()) {
            results.table.entries.clear();
        }
        for (&run, entry) in &results.table.entries {
            let damaged = || format!("run {run} has lost its cell in the column `run.inputs`, or a part of it");
            let inputs = entry.row.inputs().filter(|inputs| inputs.get("vary").is_some()).ok_or_else(damaged)?;
            study.runner.setup.check(&inputs, false, study.runner.program.disk())?;
            if !entry.row.has_failed() {
                let reading = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
                let readings = inputs.get(EXACT).ok_or_else(damaged)?.split(',').map(reading).collect();
                results.measured.insert(run, Measured::new(readings, study).ok_or_else(damaged)?);
            }
        }
        Ok(results)
    }

    pub fn score(&self, run: usize) -> Option<Score> {
        self.measured.get(&run).map(|measured| measured.score.clone())
    }

    pub fn variant(&self, run: usize) -> Variant {
        Variant { run, feature: 0, values: self.table.entries[&run].values.clone() }
    }

    /// The runs that break the requirement at this position.
    pub fn breakers(&self, requirement: usize) -> Vec<usize> {
        self.measured.iter().filter(|(_, one)| one.score.excesses[requirement] > 0.0).map(|(&run, _)| run).collect()
    }

    /// Brings the standing of every run up to date.
    pub fn judge(&mut self) -> &Table {
        let feasible = self.measured.iter().filter(|(_, measured)| measured.score.is_feasible());
        let (runs, points): (Vec<_>, Vec<_>) = feasible.map(|(&run, one)| (run, &one.score.objectives[..])).unzip();
        for (run, is_on_front) in runs.into_iter().zip(is_on_front(&points)) {
            let standing = if is_on_front { Standing::Front } else { Standing::Feasible };
            self.table.entries.entry(run).and_modify(|entry| entry.standing = standing);
        }
        &self.table
    }

    /// The runs on the front as it was last judged, the best in the first objective first.
    pub fn front(&self) -> Vec<usize> {
        let mut front = self.table.runs(|entry| entry.standing == Standing::Front);
        let first = |run: &usize| self.measured[run].score.objectives[0];
        front.sort_by(|a, b| first(a).total_cmp(&first(b)));
        front
    }
}
