//! One run of a sweep.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use psm_lang::{Derivation, Engine, Feature, Host, Options, Program, tools};
use psm_syntax::Span;

use super::inputs::{Inputs, Setup};
use super::plan::{Axis, Plan, expand};
use super::table::Row;
use crate::console::{Console, Failed};
use crate::interrupt;
use crate::options::{Common, Sweep};
use crate::progress::Progress;
use crate::target::Target;

pub struct Runner<'a> {
    /// The feature if each has runs of its own, then the params, then the seed.
    pub plan: Plan,
    pub engine: Engine,
    pub program: Program,
    pub setup: Setup,
    common: &'a Common,
    options: Options,
    /// Empty if each run is on the whole site file, or on none.
    features: Vec<Feature>,
    has_seeds: bool,
    console: &'a Console,
    /// A warning is shown for the first run that has it.
    warned: Mutex<HashSet<Option<Span>>>,
    has_warned_of_outputs: AtomicBool,
}

/// A row has no room for prints.
struct Silent;

impl Host for Silent {
    fn is_cancelled(&self) -> bool {
        interrupt::was_pressed()
    }
}

impl<'a> Runner<'a> {
    pub fn new(sweep: &'a Sweep, console: &'a Console) -> Result<Self, Failed> {
        let common = &sweep.run.common;
        let (engine, options) = (common.engine(), common.options());
        let program = console.load(&engine, &sweep.run.file)?;

        let (mut axes, mut features) = (Vec::new(), Vec::new());
        if common.site.is_some() {
            features = program.features(&options).map_err(|error| console.refuse(error))?;
        }
        let seeds = sweep.seeds.clone().or(common.seed.map(|seed| seed.to_string()));
        let has_seeds = seeds.is_some();
        let setup = Setup::new(&program, &features, common, has_seeds);
        if tools::checked(&program).joins_sites() && common.feature.is_none() {
            features.clear();
        }
        if !features.is_empty() {
            axes.push(Axis { name: "feature".into(), values: features.iter().map(|one| one.name().into()).collect() });
        }
        for (name, text) in &common.defines {
            tools::checked(&program).check_param(name).map_err(|error| console.tell(error))?;
            axes.push(Axis { name: name.clone(), values: expand(text).unwrap_or_else(|cause| wrong_usage(cause)) });
        }
        let values = expand(seeds.as_deref().unwrap_or("0")).unwrap_or_else(|cause| wrong_usage(cause));
        if let Some(odd) = values.iter().find(|seed| seed.parse::<u64>().is_err()) {
            wrong_usage(format!("a seed is a whole number from 0, not `{odd}`"));
        }
        axes.push(Axis { name: "seed".into(), values });
        let plan = Plan::new(axes).unwrap_or_else(|cause| wrong_usage(cause));
        if let Some(table) = sweep.table.as_ref().filter(|table| program.disk().has_read(table)) {
            return Err(
                console.fail(format!("{} is an input of this sweep; give the table another name", table.display()))
            );
        }
        let (warned, has_warned_of_outputs) = Default::default();
        let runner = Runner {
            plan,
            engine,
            program,
            setup,
            common,
            options,
            features,
            has_seeds,
            console,
            warned,
            has_warned_of_outputs,
        };
        runner.check_output_names();
        Ok(runner)
    }

    fn check_output_names(&self) {
        let mut names = HashSet::new();
        let mut targets = (0..self.plan.count).flat_map(|run| self.targets(run));
        if let Some(twice) = targets.find(|target| !names.insert(target.path.clone())) {
            wrong_usage(format!("several runs would write {}; put {{run}} into its name", twice.path.display()));
        }
    }

    fn targets(&self, run: usize) -> Vec<Target> {
        let named = |target: &Target| {
            let mut path = target.path.to_string_lossy().replace("{run}", &run.to_string());
            for (axis, value) in self.plan.axes.iter().zip(self.plan.values(run)) {
                // A feature's id comes from a file, and must not lead into another folder.
                let is_safe = |letter: char| letter.is_alphanumeric() || "-.".contains(letter);
                let value = value.replace(|letter| !is_safe(letter), "_").replace("..", "__");
                path = path.replace(&format!("{{{}}}", axis.name), &value);
            }
            Target { path: path.into(), format: target.format.clone() }
        };
        self.common.outputs.iter().map(named).collect()
    }

    pub fn has_outputs(&self, run: usize) -> bool {
        self.targets(run).iter().all(|target| target.path.exists())
    }

    /// With what it was made from, or else why it failed.
    fn derive(&self, run: usize) -> (Derivation, Result<Inputs, String>) {
        let values = self.plan.values(run);
        let params = self.common.defines.iter().zip(&values[usize::from(!self.features.is_empty())..]);
        let seed = values.last().filter(|_| self.has_seeds).and_then(|seed| seed.parse().ok());
        let options =
            self.features.get(self.plan.positions(run)[0]).map_or_else(|| self.options.clone(), Feature::options);
        let options =
            tools::with_defines(options.seed(seed), params.map(|((name, _), value)| (name.clone(), value.to_string())));
        let derivation = self.program.attempt(&options, &Silent);
        let messages = derivation.messages();
        let inputs = match messages.first_error() {
            Some(error) => Err(error.render_short(messages.sources())),
            None => self.setup.inputs(&derivation),
        };
        (derivation, inputs)
    }

    /// A run that writes and shows nothing.
    pub fn trial(&self, run: usize) -> Row {
        let (derivation, inputs) = self.derive(run);
        Row::new(&derivation, inputs)
    }

    /// `None` if it was interrupted.
    pub fn row(&self, run: usize, progress: &Progress) -> Option<Row> {
        let (derivation, inputs) = self.derive(run);
        if derivation.was_cancelled() || interrupt::was_pressed() {
            return None;
        }
        let messages = derivation.messages();
        let mut warnings = messages.diagnostics().to_vec();
        warnings.retain(|one| !one.is_error() && self.warned.lock().insert(one.span));
        let written = inputs.and_then(|inputs| {
            let written = derivation.write_all(self.common.outputs_to(&self.targets(run)));
            let losses = written.map_err(|error| error.message().to_owned())?;
            if !losses.diagnostics().is_empty() && !self.has_warned_of_outputs.swap(true, Ordering::Relaxed) {
                warnings.extend_from_slice(losses.diagnostics());
            }
            Ok(inputs)
        });
        let _ = progress.aside(|| self.console.report(&warnings, messages.sources()));
        Some(Row::new(&derivation, written))
    }
}

fn wrong_usage(message: String) -> ! {
    clap::Error::raw(clap::error::ErrorKind::InvalidValue, message + "\n").exit()
}
