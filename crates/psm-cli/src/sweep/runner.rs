//! One run of a sweep.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use psm_eval::{Host, Program, RunOptions, Status};
use psm_formats::Sites;
use psm_syntax::{Diagnostic, Span};

use super::inputs::{Inputs, Recorder, Setup};
use super::plan::{Axis, Plan, expand};
use super::table::Row;
use crate::console::Console;
use crate::derivation::Derivation;
use crate::disk::Disk;
use crate::options::{Common, Sweep};
use crate::output::{self, Target};
use crate::progress::Progress;
use crate::transcript::Transcript;
use crate::{Failed, interrupt};

pub struct Runner<'a> {
    /// The feature if there is a site file, then the params, then the seed.
    pub plan: Plan,
    program: Arc<Program>,
    pub disk: Arc<Disk>,
    pub setup: Setup,
    common: &'a Common,
    options: RunOptions,
    features: Vec<Sites>,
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
        let (options, disk) = (common.prepare(), Arc::new(Disk::default()));
        let loaded = Program::load(&*disk, &sweep.run.file, &common.lib);
        console.report(&loaded.diagnostics, &loaded.sources)?;
        let program = Arc::new(loaded.program.ok_or(Failed)?);

        let (mut axes, mut features, site_file) = (Vec::new(), Vec::new(), Recorder::new(&disk));
        if let Some(site) = &options.site {
            let reader = common.site_reader();
            let read = psm_eval::on_pool(|| {
                site.read(&site_file, &options, |files, path, how| reader.features(files, path, how))
            });
            let read = read.map_err(|error| console.tell(error))?;
            let values;
            (values, features) = read.into_iter().unzip();
            axes.push(Axis { name: "feature".into(), values });
        }
        for (name, text) in &common.defines {
            program.check_param(name).map_err(|error| console.tell(error))?;
            axes.push(Axis { name: name.clone(), values: expand(text).unwrap_or_else(|cause| wrong_usage(cause)) });
        }
        let seeds = sweep.seeds.clone().or(common.seed.map(|seed| seed.to_string()));
        let values = expand(seeds.as_deref().unwrap_or("0")).unwrap_or_else(|cause| wrong_usage(cause));
        if let Some(odd) = values.iter().find(|seed| seed.parse::<u64>().is_err()) {
            wrong_usage(format!("a seed is a whole number from 0, not `{odd}`"));
        }
        axes.push(Axis { name: "seed".into(), values });
        let plan = Plan::new(axes).unwrap_or_else(|cause| wrong_usage(cause));
        if let Some(table) = sweep.table.as_ref().filter(|table| disk.has_read(table)) {
            return Err(
                console.fail(format!("{} is an input of this sweep; give the table another name", table.display()))
            );
        }
        let has_seeds = seeds.is_some();
        let setup = Setup::new(&loaded.sources, &loaded.paths, site_file, common, has_seeds);
        let (warned, has_warned_of_outputs) = Default::default();
        let runner = Runner {
            plan,
            program,
            disk,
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
            target.at(path.into())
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
        let options = RunOptions {
            defines: params.map(|((name, _), value)| (name.clone(), value.to_string())).collect(),
            seed: values.last().filter(|_| self.has_seeds).and_then(|seed| seed.parse().ok()),
            ..self.options.clone()
        };
        let sites = self.features.get(self.plan.positions(run)[0]);
        let files = Recorder::new(&self.disk);
        let reader = self.common.site_reader();
        let run = Transcript::record(&Silent, |host| self.program.run_with(&reader, sites, &files, &options, host));
        let derivation = Derivation::new(self.program.clone(), run, self.disk.clone(), self.common);
        let inputs = match derivation.outcome.diagnostics.iter().find(|one| one.is_error()) {
            Some(error) => Err(error.render_short(&derivation.outcome.sources)),
            None => self.setup.inputs(files),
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
        if derivation.outcome.status == Status::Cancelled || interrupt::was_pressed() {
            return None;
        }
        let mut warnings = derivation.outcome.diagnostics.clone();
        warnings.retain(|one| !one.is_error() && self.warned.lock().insert(one.span));
        let written = inputs.and_then(|inputs| {
            let losses = output::write(&self.targets(run), &derivation)?;
            if !losses.is_empty() && !self.has_warned_of_outputs.swap(true, Ordering::Relaxed) {
                warnings.extend(losses.into_iter().map(|loss| Diagnostic::warning(None, loss)));
            }
            Ok(inputs)
        });
        let _ = progress.aside(|| self.console.report(&warnings, &derivation.outcome.sources));
        Some(Row::new(&derivation, written))
    }
}

fn wrong_usage(message: String) -> ! {
    clap::Error::raw(clap::error::ErrorKind::InvalidValue, message + "\n").exit()
}
