//! A search as the command line sets it, checked against the program.

use psm_lang::{Derivation, Engine, Program, tools};
use psm_syntax::FileId;
use rayon::prelude::*;

use super::figure::Vocabulary;
use super::goals::{Goals, Readings};
use super::space::{self, Space};
use super::variable::split;
use crate::batch::inputs::{EXACT, Setup, fingerprint};
use crate::batch::row::Row;
use crate::batch::runner::{Runner, Silent, Variant, features, first_error};
use crate::batch::table::Table;
use crate::batch::wrong_usage;
use crate::console::{Console, Failed};
use crate::options::Optimize;
use crate::progress::Progress;
use crate::repl::code;
use crate::values;

pub const NOUN: &str = "search";
pub const INTERRUPTED: &str = "the search was interrupted; --resume goes on from here";

pub struct Study<'a> {
    pub options: &'a Optimize,
    pub runner: Runner<'a>,
    pub space: Space,
    pub goals: Goals<'a>,
}

impl<'a> Study<'a> {
    pub fn new(options: &'a Optimize, engine: &Engine, console: &'a Console) -> Result<Self, Failed> {
        let common = &options.run.common;
        let program = console.load(engine, &options.run.file)?;
        let features = features(&program, common, console)?;
        let axes = space::axes(options, &program, &features).map_err(|error| console.tell(error))?;
        check_output_names(options);

        let own_values = tools::with_defines(common.options().seed(common.seed), common.defines.clone());
        let probe = program.attempt(&own_values, &Silent);
        if probe.was_cancelled() {
            return Err(console.fail(INTERRUPTED));
        }
        let space = Space::new(options, &axes, &probe, console)?;
        let mut setup = Setup::new(NOUN, &program, &features, common, axes.has_seeds);
        record_options(&mut setup, options, &space);
        let runner = Runner::new(&options.run, program, setup, axes, console);
        runner.check_names(NOUN, options.table.as_deref(), options.page.path.as_deref())?;
        let goals = goals(options, &runner, &space, &probe)?;
        Ok(Study { options, runner, space, goals })
    }

    /// Does one run. Its row records its inputs even if it fails, since the search goes by that too.
    pub fn row(&self, variant: &Variant, progress: &Progress) -> Result<(Row, Option<Readings>), String> {
        let derivation = self.runner.derive(variant).ok_or(INTERRUPTED)?;
        self.runner.warn(&derivation, progress);
        let mut inputs = self.runner.setup.inputs(&derivation)?;
        if let Some(error) = first_error(&derivation) {
            return Ok((Row::failed(&error).made_from(&inputs), None));
        }
        let summary = derivation.summary();
        let mut row = Row::of(&summary);
        let readings = self.goals.measure(&summary, &variant.values, &mut row);
        if let Err(figure) = self.goals.numbers(&readings) {
            return Ok((Row::failed(&format!("this run has no `{}`", figure.name)).made_from(&inputs), None));
        }
        let texts: Vec<_> =
            readings.iter().map(|one| one.map(|number| number.to_string()).unwrap_or_default()).collect();
        inputs.set(EXACT, texts.join(","));
        Ok((row.made_from(&inputs), Some(readings)))
    }
}

/// All that steers the search, so that `--resume` notices a change.
fn record_options(setup: &mut Setup, options: &Optimize, space: &Space) {
    let variables: Vec<_> = space.variables().iter().map(|one| (one.extremes(), one.gene().count)).collect();
    let required: Vec<_> = options.require.iter().map(ToString::to_string).collect();
    setup.record("max", options.max.join(","));
    setup.record("min", options.min.join(","));
    setup.record("require", required.join(","));
    setup.record("search-seed", options.run.common.seed.unwrap_or(0).to_string());
    setup.record("vary", fingerprint(format!("{variables:?}").as_bytes()));
}

/// With one objective there is one best model, which needs no name of its own.
fn check_output_names(options: &Optimize) {
    let tells_runs_apart = |name: &str| {
        name.contains("{run}") || options.vary.iter().all(|given| name.contains(&format!("{{{}}}", split(given).0)))
    };
    let mut names = options.run.common.outputs.iter().map(|target| target.path.to_string_lossy());
    if let Some(name) = names.find(|name| !tells_runs_apart(name)).filter(|_| options.max.len() + options.min.len() > 1)
    {
        wrong_usage(format!("several runs would write {name}; put {{run}} into its name"));
    }
}

/// Some reports and labels come only with some params. So before a name is refused, the first runs are tried too.
fn goals<'a>(options: &'a Optimize, runner: &Runner, space: &Space, probe: &Derivation) -> Result<Goals<'a>, Failed> {
    let heads = Table::new(&runner.axes.names(), true).axes.into_iter().zip(0..);
    let holds_numbers = |at: usize| space.variables()[at].extremes().iter().all(|text| values::number(text).is_some());
    let mut vocabulary = Vocabulary::new(heads.filter(|&(_, at)| holds_numbers(at)).collect());
    written_reports(&runner.program).iter().for_each(|name| vocabulary.learn_report(name));
    let row = |derivation: &Derivation| derivation.has_model().then(|| Row::of(&derivation.summary()));
    row(probe).into_iter().for_each(|row| vocabulary.learn(row));
    Goals::new(options, &vocabulary).or_else(|_| {
        let mut search = space.search();
        let first: Vec<_> = (0..).map_while(|run| Some(space.variant(run, search.propose()?))).collect();
        let rows: Option<Vec<_>> = first.par_iter().map(|variant| Some(row(&runner.derive(variant)?))).collect();
        let rows = rows.ok_or_else(|| runner.console.fail(INTERRUPTED))?;
        if rows.iter().all(Option::is_none) {
            runner.console.show(&probe.messages())?;
        }
        rows.into_iter().flatten().for_each(|row| vocabulary.learn(row));
        Goals::new(options, &vocabulary).map_err(|error| runner.console.tell(error))
    })
}

/// The names in each `report("name", …)` of the file itself.
fn written_reports(program: &Program) -> Vec<&str> {
    let words: Vec<_> = code(&program.sources().file(FileId::default()).text).map(|(_, word)| word).collect();
    let calls = words.windows(4).filter(|call| [call[0], call[1], call[3]] == ["report", "(", ","]);
    calls.filter_map(|call| call[2].strip_prefix('"')?.strip_suffix('"')).collect()
}
