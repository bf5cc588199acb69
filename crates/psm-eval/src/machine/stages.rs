//! A machine from one stage to the next. It keeps its tree and its variables while the other sites catch up.

use std::sync::Arc;

use psm_geometry::{Shape, Tags};
use psm_import::Site;
use psm_model::{Mark, Model, NodeId, Place, QueryScope, StyleId};
use psm_syntax::Span;

use super::ir::Function;
use super::{Frame, Here, Job, Machine, Program, Random, Surroundings, Warnings, feature_style};
use crate::failure::{Failure, Result, listed};
use crate::params::ParamState;
use crate::value::{Instance, LONGEST, Value};

/// The blocks of the file that is run, as positions among the functions.
#[derive(Debug, Default)]
pub struct Stages {
    pub before: Option<usize>,
    pub named: Vec<Stage>,
    pub after: Option<usize>,
    /// The slots and names of the variables that `after` may read.
    pub read_after: Vec<(usize, String)>,
    /// What `defaultSeed` will say, for `before`.
    pub default_seed: Option<u64>,
    /// If not, nothing need be frozen between stages.
    pub takes_scenes: bool,
    /// Whether `after` may look at more of the sites than their reports.
    pub after_reads_shapes: bool,
}

#[derive(Debug)]
pub struct Stage {
    pub name: Arc<str>,
    /// Its block, and in a script the loose statements below that.
    pub functions: Vec<usize>,
}

/// What a site leaves to `after`.
pub struct Legacy {
    /// For each of [`Stages::read_after`]. It is unset unless all sites agree.
    values: Vec<Value>,
    seed: u64,
    place: Option<psm_scene::light::Place>,
}

impl Legacy {
    pub fn keep_what_agrees(&mut self, other: Legacy) {
        for (own, other) in self.values.iter_mut().zip(other.values) {
            if !own.is_like(&other) {
                *own = Value::Unset;
            }
        }
        self.place = self.place.filter(|&own| Some(own) == other.place);
    }
}

impl<'a> Machine<'a> {
    /// At a new root of `model`, which receives the site or else the unit cube.
    pub fn at_root(job: Job<'a>, mut model: Model, surroundings: Surroundings) -> Result<Self> {
        let (shape, style) = match job.site {
            Some((_, site)) => site_shape(site, &mut model)?,
            None => (Shape::UNIT_CUBE, StyleId::default()),
        };
        let start = &job.program.functions[job.program.start.ok_or_else(|| no_main(job.program))?];
        let root = model.add_root(start.label, &shape, style, start.origin, job.site.map(|(at, _)| at));
        job.site.into_iter().for_each(|(_, site)| model.name_site(&site.name));
        let method = QueryScope { node: root, since: model.mark() };
        let frame = Frame { bases: [0; 4], serial: 0, method, user_call: None };
        Ok(Machine { surroundings, ..Machine::new(job, model, frame) })
    }

    /// What it derives is below a node named `before`.
    pub fn run_before(&mut self, function: usize) -> Result<()> {
        let (before @ Function { label, origin, .. }, root) =
            (&self.job.program.functions[function], self.frame.method.node);
        let node = self.model.add_node(root, *label, None, StyleId::default(), *origin);
        self.frame.method = QueryScope { node, since: self.model.mark() };
        self.seed = self.job.options.seed.or(self.job.program.stages.default_seed).unwrap_or(0);
        self.random = Random::new(self.seed, (usize::MAX, 1));
        self.run_part(|machine, here| machine.start(before, here))
    }

    pub fn run_main(&mut self) -> Result<()> {
        let program = self.job.program;
        self.run_part(|machine, here| {
            program.start.map_or(Ok(()), |start| machine.start(&program.functions[start], here))
        })
    }

    pub fn run_stage(&mut self, stage: &Stage) -> Result<()> {
        self.run_part(|machine, here| {
            stage.functions.iter().try_for_each(|&function| machine.go_on_with(function, here))
        })
    }

    /// On a model that holds all the sites.
    pub fn run_after(&mut self, function: usize, legacy: Legacy) -> Result<()> {
        let (program, globals) = (self.job.program, self.stack.len());
        self.stack.resize_with(globals + program.units[0].variable_count, Value::default);
        for ((slot, name), value) in program.stages.read_after.iter().zip(legacy.values) {
            self.withheld.extend(matches!(value, Value::Unset).then_some(name.as_str()));
            self.stack[globals + slot] = value;
        }
        self.new_instance(globals);
        (self.seed, self.random) = (legacy.seed, Random::new(legacy.seed, (usize::MAX, 2)));
        (self.surroundings.place, self.frame.method.since) = (legacy.place, Mark::default());
        self.take_as_counted();
        self.run_part(|machine, here| machine.go_on_with(function, here))
    }

    fn go_on_with(&mut self, function: usize, here: &Here) -> Result<()> {
        let first_use = Instance { globals: self.job.program.binding_count, serial: 1 };
        self.resume_with(&self.job.program.functions[function], first_use, here)
    }

    fn run_part(&mut self, part: impl FnOnce(&mut Self, &Here) -> Result<()>) -> Result<()> {
        self.budget.move_to_this_thread();
        let node: NodeId = self.frame.method.node;
        let shape = self.model.shape(node);
        let here = Here::receiving(node, &shape, self.model.style(node), Place::ALONE);
        let result = self.within_memory(|machine| {
            let result = part(machine, &here);
            machine.settled(result)
        });
        self.report_progress();
        self.surroundings.leave_stage();
        result.map_err(|failure| self.traced(failure, node))
    }

    /// Those since it was last asked.
    pub fn take_remarks(&mut self) -> (Warnings, Vec<ParamState>) {
        (std::mem::take(&mut self.warnings), std::mem::take(&mut self.params))
    }

    /// Lets go of all but the model, once the last stage has ended well.
    pub fn retire(&mut self) -> Legacy {
        let (stack, program) = (std::mem::take(&mut self.stack), self.job.program);
        (self.prepared, self.searches, self.shared) = Default::default();
        let value = |(slot, _): &(usize, String)| {
            stack
                .get(program.binding_count + slot)
                .filter(|one| one.weight(LONGEST) <= LONGEST && !one.holds_part_of_model())
        };
        let values = program.stages.read_after.iter().map(|read| value(read).cloned().unwrap_or_default()).collect();
        Legacy { values, seed: self.seed, place: self.surroundings.place }
    }
}

/// A site's sheet, and a style that holds its attributes.
fn site_shape(site: &Site, model: &mut Model) -> Result<(Shape, StyleId)> {
    let polygon = site.polygon.as_ref().map_err(Failure::new)?;
    let style = feature_style(model, &site.attributes);
    Ok((Shape::from_plan(std::slice::from_ref(polygon), 0.0, 0.0, |_| Tags::NONE), style))
}

fn no_main(program: &Program) -> Failure {
    let unit = &program.units[0];
    let methods = program.functions.iter().filter(|function| function.unit == 0 && function.is_successor);
    let (mains, others): (Vec<_>, Vec<_>) = methods.partition(|method| &*method.name == "main");
    if let Some(main) = mains.first() {
        let message = "a run starts at `main`, but this one needs arguments";
        return Failure::new(message).at(main.span).hint("give its parameters defaults, or make them params");
    }
    let failure = Failure::new(format!("the grammar {} has no `method main()` to start at", unit.name));
    let failure = failure.at(Span { file: unit.file, ..Span::default() });
    match others.len() {
        0 => failure.hint("add `method main() { rules { … } }`"),
        _ => failure.hint(format!("add one, or import it to use {}", listed(others.iter().map(|one| &one.name), "or"))),
    }
}
