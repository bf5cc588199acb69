//! All the runs that a search may choose from.

use psm_lang::{Derivation, Feature, Program, tools};
use psm_syntax::Diagnostic;

use super::search::{Genome, Search};
use super::variable::{Variable, split};
use crate::batch::runner::{Axes, Variant};
use crate::batch::wrong_usage;
use crate::console::{Console, Failed};
use crate::options::Optimize;

pub struct Space {
    /// For each axis, also if it has only one value.
    variables: Vec<Variable>,
    /// The program's own design, as nearly as the variables allow.
    start: Genome,
    seed: u64,
}

/// A program's own param `seed` comes before the seed of its run.
fn is_run_seed(name: &str, program: &Program) -> bool {
    name == "seed" && tools::checked(program).check_param(name).is_err()
}

/// The params of `--vary`, and then those of `-D`. Several features belong to one design, so each run builds them all.
pub fn axes(options: &Optimize, program: &Program, features: &[Feature]) -> Result<Axes, Diagnostic> {
    let common = &options.run.common;
    let varied: Vec<_> = options.vary.iter().map(|given| split(given).0).collect();
    let (seeds, mut params): (Vec<_>, Vec<_>) = varied.iter().partition(|name| is_run_seed(name, program));
    let fixed = common.defines.iter().map(|(name, _)| name.as_str());
    for (at, name) in varied.iter().enumerate() {
        if varied[..at].contains(name) || fixed.clone().any(|fixed| fixed == *name) {
            wrong_usage(format!("`{name}` is given twice; give it one --vary, or else one -D"));
        }
    }
    params.extend(fixed);
    params.iter().try_for_each(|name: &&str| tools::checked(program).check_param(name))?;
    let is_whole = features.len() > 1 || tools::checked(program).joins_sites() && common.feature.is_none();
    Ok(Axes {
        features: if is_whole { Vec::new() } else { features.into() },
        params: params.into_iter().map(String::from).collect(),
        has_seeds: !seeds.is_empty() || common.seed.is_some(),
    })
}

impl Space {
    /// Ranges can be computed, so they are taken from `probe`, a run in which nothing is varied.
    pub fn new(options: &Optimize, axes: &Axes, probe: &Derivation, console: &Console) -> Result<Space, Failed> {
        let (common, program) = (&options.run.common, probe.program());
        let seed = common.seed.unwrap_or(0);
        let mut seeds = Variable::fixed(&seed.to_string());
        let mut variables: Vec<_> = axes.features.iter().map(|feature| Variable::fixed(feature.name())).collect();
        let mut start = vec![0; variables.len()];
        let refuse = |flag: &str, name: &str, value: &str| {
            let checked = tools::checked(program).check_define(name, value, probe.params());
            checked
                .map(drop)
                .map_err(|cause| console.fail(format!("{flag} cannot give `{name}` the value {value}: {cause}")))
        };
        common.defines.iter().try_for_each(|(name, value)| refuse("-D", name, value))?;
        for (name, text) in options.vary.iter().map(|given| split(given)) {
            if is_run_seed(name, program) {
                seeds = Variable::seed(text);
                continue;
            }
            let Some(param) = probe.params().iter().find(|param| param.name == name) else {
                let _ = console.show(&probe.messages());
                return Err(console.fail(format!("with its own values, the program stops before it gets to `{name}`")));
            };
            let variable = Variable::param(param, text).map_err(|error| console.tell(error))?;
            if text.is_some() {
                variable.extremes().iter().try_for_each(|value| refuse("--vary", name, value))?;
            }
            start.push(variable.index_of(param).unwrap_or(0));
            variables.push(variable);
        }
        variables.extend(common.defines.iter().map(|(_, value)| Variable::fixed(value)).chain([seeds]));
        start.resize(variables.len(), 0);
        Ok(Space { variables, start, seed })
    }

    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// It has a gene for each variable with more than one value.
    pub fn search(&self) -> Search {
        let genes = self.variables.iter().map(Variable::gene).zip(self.start.iter().copied());
        let (genes, start) = genes.filter(|(gene, _)| gene.count > 1).unzip();
        Search::new(genes, start, self.seed)
    }

    pub fn variant(&self, run: usize, genome: &Genome) -> Variant {
        let mut indices = genome.iter().copied();
        let text = |variable: &Variable| {
            variable.text(if variable.gene().count > 1 { indices.next().unwrap_or(0) } else { 0 })
        };
        Variant { run, feature: 0, values: self.variables.iter().map(text).collect() }
    }
}
