//! One run of a batch.

use std::collections::HashSet;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use psm_lang::{Derivation, Feature, Host, Options, Program, tools};
use psm_syntax::Span;
use psm_view::Overrides;

use super::inputs::Setup;
use crate::command_line::run_command;
use crate::console::{Console, Failed};
use crate::interrupt;
use crate::options::{Common, Run};
use crate::progress::Progress;
use crate::target::Target;

/// What tells the runs of a batch apart: the feature if each has runs of its own, then the params, then the seed.
pub struct Axes {
    /// Empty if each run is on the whole site file, or on none.
    pub features: Vec<Feature>,
    pub params: Vec<String>,
    /// Otherwise the program's own seed is used, whatever the column says.
    pub has_seeds: bool,
}

impl Axes {
    pub fn names(&self) -> Vec<String> {
        let feature = (!self.features.is_empty()).then(|| "feature".to_owned());
        feature.into_iter().chain(self.params.iter().cloned()).chain(["seed".into()]).collect()
    }
}

/// Which run it is.
pub struct Variant {
    pub run: usize,
    /// Its position among the features of the axes, if they have any.
    pub feature: usize,
    /// For each axis.
    pub values: Vec<String>,
}

pub struct Runner<'a> {
    pub program: Program,
    pub setup: Setup,
    pub axes: Axes,
    pub file: &'a Path,
    pub common: &'a Common,
    pub console: &'a Console,
    options: Options,
    /// A warning is shown for the first run that has it.
    warned: Mutex<HashSet<Option<Span>>>,
    has_warned_of_outputs: AtomicBool,
}

/// A row has no room for prints.
pub struct Silent;

impl Host for Silent {
    fn is_cancelled(&self) -> bool {
        interrupt::was_pressed()
    }
}

/// Empty without `--site`.
pub fn features(program: &Program, common: &Common, console: &Console) -> Result<Vec<Feature>, Failed> {
    match common.site {
        Some(_) => program.features(&common.options()).map_err(|error| console.refuse(error)),
        None => Ok(Vec::new()),
    }
}

/// Why a run failed, if it did.
pub fn first_error(derivation: &Derivation) -> Option<String> {
    let messages = derivation.messages();
    messages.first_error().map(|error| error.render_short(messages.sources()))
}

impl<'a> Runner<'a> {
    pub fn new(
        Run { file, common }: &'a Run,
        program: Program,
        setup: Setup,
        axes: Axes,
        console: &'a Console,
    ) -> Self {
        let (warned, has_warned_of_outputs) = Default::default();
        Runner { program, setup, axes, file, common, console, options: common.options(), warned, has_warned_of_outputs }
    }

    /// Refuses a table or a page that would replace a file that was read, or each other.
    pub fn check_names(&self, noun: &str, table: Option<&Path>, page: Option<&Path>) -> Result<(), Failed> {
        for (what, path) in [("table", table), ("page", page)] {
            if let Some(path) = path.filter(|path| self.program.disk().has_read(path)) {
                let path = path.display();
                return Err(self
                    .console
                    .fail(format!("{path} is an input of this {noun}; give the {what} another name")));
            }
        }
        let is_output = |page: &Path| self.common.outputs.iter().any(|target| target.path == page);
        match page.filter(|&page| table == Some(page) || is_output(page)) {
            Some(page) => {
                Err(self.console.fail(format!("{} would be written twice; give the page another name", page.display())))
            }
            None => Ok(()),
        }
    }

    pub fn targets(&self, variant: &Variant) -> Vec<Target> {
        let named = |target: &Target| {
            let mut path = target.path.to_string_lossy().replace("{run}", &variant.run.to_string());
            for (axis, value) in self.axes.names().iter().zip(&variant.values) {
                // A feature's id comes from a file, and must not lead into another folder.
                let is_safe = |letter: char| letter.is_alphanumeric() || "-.".contains(letter);
                let value = value.replace(|letter| !is_safe(letter), "_").replace("..", "__");
                path = path.replace(&format!("{{{axis}}}"), &value);
            }
            Target { path: path.into(), format: target.format.clone() }
        };
        self.common.outputs.iter().map(named).collect()
    }

    pub fn has_outputs(&self, variant: &Variant) -> bool {
        self.targets(variant).iter().all(|target| target.path.exists())
    }

    fn overrides(&self, variant: &Variant) -> Overrides {
        let values = &variant.values[usize::from(!self.axes.features.is_empty())..];
        let mut overrides = Overrides::default();
        overrides.defines = self.axes.params.iter().cloned().zip(values.iter().cloned()).collect();
        overrides.seed = values.last().filter(|_| self.axes.has_seeds).and_then(|seed| seed.parse().ok());
        overrides
    }

    /// The `psm run` that makes the same model.
    pub fn command(&self, variant: &Variant) -> String {
        let feature = self.axes.features.get(variant.feature).filter(|_| self.axes.features.len() > 1);
        let feature = feature.map(|feature| feature.name().into()).or_else(|| self.common.feature.clone());
        run_command(self.file, &Common { feature, ..self.common.clone() }, &self.overrides(variant))
    }

    /// It writes and shows nothing. `None` if it was interrupted.
    pub fn derive(&self, variant: &Variant) -> Option<Derivation> {
        if interrupt::was_pressed() {
            return None;
        }
        let derivation = self.attempt(variant, &Silent);
        (!derivation.was_cancelled() && !interrupt::was_pressed()).then_some(derivation)
    }

    pub fn attempt(&self, variant: &Variant, host: &dyn Host) -> Derivation {
        let Overrides { seed, defines, .. } = self.overrides(variant);
        let options = self.axes.features.get(variant.feature).map_or_else(|| self.options.clone(), Feature::options);
        self.program.attempt(&tools::with_defines(options.seed(seed), defines), host)
    }

    /// Shows the warnings that no earlier run had.
    pub fn warn(&self, derivation: &Derivation, progress: &Progress) {
        let messages = derivation.messages();
        let mut warnings = messages.diagnostics().to_vec();
        warnings.retain(|one| !one.is_error() && self.warned.lock().insert(one.span));
        if !warnings.is_empty() {
            let _ = progress.aside(|| self.console.report(&warnings, messages.sources()));
        }
    }

    pub fn write(&self, derivation: &Derivation, targets: &[Target], progress: &Progress) -> Result<(), String> {
        let losses =
            derivation.write_all(self.common.outputs_to(targets)).map_err(|error| error.message().to_owned())?;
        if !losses.diagnostics().is_empty() && !self.has_warned_of_outputs.swap(true, Ordering::Relaxed) {
            let _ = progress.aside(|| self.console.show(&losses));
        }
        Ok(())
    }
}
