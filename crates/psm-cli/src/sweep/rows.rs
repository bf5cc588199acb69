//! The rows of a sweep, for a front end that shares out the runs itself.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use psm_lang::{Derivation, Feature, Host, Program};

use super::combinations::Combinations;
use crate::batch::row::Row;
use crate::batch::table::{Entry, Table};
use crate::console::{Console, DiagnosticStyle};
use crate::flags::Flags;
use crate::options::Run;

/// One run's cells, by their columns.
type Cells = BTreeMap<String, String>;

/// The runs of a sweep, numbered as by `psm sweep`. Its methods fail only if there are too many.
pub struct SweepRows {
    run: Run,
    program: Program,
    features: Vec<Feature>,
    params: Vec<(String, Vec<String>)>,
    seeds: Option<Vec<String>>,
}

impl SweepRows {
    /// Each param has its values as `-D` takes them. It reads the site file, if the flags name one.
    pub fn new(
        program: &Program,
        flags: Flags,
        params: Vec<(String, Vec<String>)>,
        seeds: Option<Vec<u64>>,
    ) -> Result<SweepRows, psm_lang::Error> {
        let features = if flags.0.site.is_some() { program.features(&flags.0.options())? } else { Vec::new() };
        let run = Run { file: program.paths().next().map(PathBuf::from).unwrap_or_default(), common: flags.0 };
        let seeds = seeds.map(|seeds| seeds.iter().map(u64::to_string).collect());
        Ok(SweepRows { run, program: program.clone(), features, params, seeds })
    }

    /// How many runs there are.
    pub fn count(&self) -> Result<usize, String> {
        self.with(|combinations| combinations.plan.count)
    }

    /// The cells of some runs, up to the one that the host cancels. `look` is shown each model, for its warnings.
    pub fn derive(
        &self,
        runs: Range<usize>,
        host: &dyn Host,
        mut look: impl FnMut(&Derivation),
    ) -> Result<Vec<Cells>, String> {
        self.with(|combinations| {
            let runs = (runs.start..runs.end.min(combinations.plan.count)).take_while(|_| !host.is_cancelled());
            let derivations = runs.map(|run| combinations.runner.attempt(&combinations.variant(run), host));
            let derivations = derivations.take_while(|derivation| !derivation.was_cancelled()).inspect(|one| look(one));
            derivations.map(|derivation| Row::new(&derivation, combinations.inputs(&derivation)).0).collect()
        })
    }

    /// The command's table, from the cells of all runs in their order.
    pub fn to_csv(&self, rows: Vec<Cells>) -> Result<Vec<u8>, String> {
        let table = self.with(|Combinations { plan, runner }| {
            let entry = |(run, cells)| (run, Entry::new(plan.values(run), Row(cells)));
            Table { entries: (0..plan.count).zip(rows).map(entry).collect(), ..Table::new(&runner.axes.names(), false) }
        })?;
        table.to_csv().map_err(|error| error.to_string())
    }

    fn with<T>(&self, work: impl FnOnce(&Combinations) -> T) -> Result<T, String> {
        // Nothing is shown on it: only writing outputs and warning would.
        let console = Console::new(DiagnosticStyle::default());
        let (features, params, seeds) = (self.features.clone(), self.params.clone(), self.seeds.clone());
        Ok(work(&Combinations::of(&self.run, self.program.clone(), features, params, seeds, &console)?))
    }
}
