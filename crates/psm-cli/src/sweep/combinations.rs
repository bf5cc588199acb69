//! Which runs a sweep is made of, and what each gives.

use std::collections::HashSet;

use psm_lang::{Derivation, Engine, Feature, Program, tools};

use crate::batch::inputs::{Inputs, Setup};
use crate::batch::plan::{Plan, expand, expand_seeds};
use crate::batch::row::Row;
use crate::batch::runner::{Axes, Runner, Variant, features, first_error};
use crate::batch::wrong_usage;
use crate::console::{Console, Failed};
use crate::options::{Run, Sweep};
use crate::progress::Progress;

pub const NOUN: &str = "sweep";

pub struct Combinations<'a> {
    pub plan: Plan,
    pub runner: Runner<'a>,
}

impl<'a> Combinations<'a> {
    pub fn new(sweep: &'a Sweep, engine: &Engine, console: &'a Console) -> Result<Self, Failed> {
        let common = &sweep.run.common;
        let program = console.load(engine, &sweep.run.file)?;
        let features = features(&program, common, console)?;
        let mut params = Vec::new();
        for (name, text) in &common.defines {
            tools::checked(&program).check_param(name).map_err(|error| console.tell(error))?;
            params.push((name.clone(), expand(text).unwrap_or_else(|cause| wrong_usage(cause))));
        }
        let seeds = sweep.seeds.clone().or(common.seed.map(|seed| seed.to_string()));
        let seeds = seeds.map(|seeds| expand_seeds(&seeds).unwrap_or_else(|cause| wrong_usage(cause)));
        let combinations = Combinations::of(&sweep.run, program, features, params, seeds, console)
            .unwrap_or_else(|cause| wrong_usage(cause));
        combinations.runner.check_names(NOUN, sweep.table.as_deref(), sweep.page.path.as_deref())?;
        combinations.check_output_names();
        Ok(combinations)
    }

    /// Of each feature, each value of each param, and each seed. It fails if they are too many.
    pub fn of(
        run: &'a Run,
        program: Program,
        mut features: Vec<Feature>,
        params: Vec<(String, Vec<String>)>,
        seeds: Option<Vec<String>>,
        console: &'a Console,
    ) -> Result<Self, String> {
        let has_seeds = seeds.is_some();
        let setup = Setup::new(NOUN, &program, &features, &run.common, has_seeds);
        if tools::checked(&program).joins_sites() && run.common.feature.is_none() {
            features.clear();
        }
        let names = (!features.is_empty()).then(|| features.iter().map(|one| one.name().into()).collect());
        let (params, values): (_, Vec<_>) = params.into_iter().unzip();
        let plan = Plan::new(names.into_iter().chain(values).chain([seeds.unwrap_or(vec!["0".into()])]).collect())?;
        let runner = Runner::new(run, program, setup, Axes { features, params, has_seeds }, console);
        Ok(Combinations { plan, runner })
    }

    fn check_output_names(&self) {
        if self.runner.common.outputs.is_empty() {
            return;
        }
        let mut names = HashSet::new();
        let mut targets = (0..self.plan.count).flat_map(|run| self.runner.targets(&self.variant(run)));
        if let Some(twice) = targets.find(|target| !names.insert(target.path.clone())) {
            wrong_usage(format!("several runs would write {}; put {{run}} into its name", twice.path.display()));
        }
    }

    pub fn variant(&self, run: usize) -> Variant {
        Variant { run, feature: self.plan.positions(run)[0], values: self.plan.values(run) }
    }

    pub fn has_outputs(&self, run: usize) -> bool {
        self.runner.has_outputs(&self.variant(run))
    }

    /// What it was made from, or else why it failed.
    pub fn inputs(&self, derivation: &Derivation) -> Result<Inputs, String> {
        first_error(derivation).map_or_else(|| self.runner.setup.inputs(derivation), Err)
    }

    /// A run that writes and shows nothing. `None` if it was interrupted.
    pub fn trial(&self, run: usize) -> Option<Row> {
        let derivation = self.runner.derive(&self.variant(run))?;
        Some(Row::new(&derivation, self.inputs(&derivation)))
    }

    /// `None` if it was interrupted.
    pub fn row(&self, variant: &Variant, progress: &Progress) -> Option<Row> {
        let derivation = self.runner.derive(variant)?;
        self.runner.warn(&derivation, progress);
        let write = |inputs| self.runner.write(&derivation, &self.runner.targets(variant), progress).map(|()| inputs);
        Some(Row::new(&derivation, self.inputs(&derivation).and_then(write)))
    }
}
