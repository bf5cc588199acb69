//! Taking all sites through `before`, `main`, the stages and `after`, and making one model of them or
//! handing each over.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use psm_import::Site;
use psm_model::Model;
use psm_scene::Town;
use psm_syntax::Diagnostic;
use rayon::iter::Either::{self, Left, Right};

use crate::failure::{Cause, Failure, Result};
use crate::host::PrintHolder;
use crate::machine::{Job, Legacy, Machine, Stage, Surroundings, Warnings};
use crate::params::ParamState;
use crate::pipeline::in_order;
use crate::receiver::{Delivery, Receiver, Share};
use crate::resources::Environment;

const MAX_ERRORS: usize = 50;

/// All that has been run so far, as one.
#[derive(Default)]
pub struct Combined {
    pub model: Model,
    pub warnings: Warnings,
    /// Of the sites that have failed.
    pub errors: Vec<Diagnostic>,
    pub params: Vec<ParamState>,
    /// Missing until a site has come through all stages.
    legacy: Option<Legacy>,
}

impl Combined {
    /// Without `sites`, it runs once on the unit cube. It is false if no site has come through.
    pub fn run(&mut self, job: Job, sites: Option<&[Site]>, environment: &Environment) -> Result<bool> {
        let Environment { receiver, share, .. } = *environment;
        let (stages, mut surroundings) = (&job.program.stages, Surroundings::default());
        let mut params_before = Vec::new();
        if let Some(before) = stages.before {
            let mut machine = Machine::at_root(job, Model::new(job.program.names.clone()), Surroundings::default())?;
            let result = machine.run_before(before);
            self.take_remarks(&mut machine);
            result?;
            (self.model, surroundings, params_before) =
                (machine.model, machine.surroundings, std::mem::take(&mut self.params));
        }

        let positions = match share {
            Some(share) if stages.takes_scenes && !stages.named.is_empty() => share.positions(),
            Some(share) => share.own.clone(),
            None => (0..sites.map_or(0, <[_]>::len)).collect(),
        };
        let holders: Vec<_> = positions.iter().map(|_| PrintHolder::new(job.host)).collect();
        let jobs = sites.map_or(vec![(job, None)], |sites| {
            let on_site = |(&at, holder)| {
                (Job { site: Some((at, &sites[at])), host: holder as &PrintHolder, ..job }, Some(holder))
            };
            positions.iter().zip(&holders).map(on_site).collect()
        });
        let mut round = Round { receiver, share, ..Round::new(self, job, jobs.len()) };
        if stages.before.is_some() {
            self.hand_over(receiver)?;
        }
        let mut waiting = round.run_main(self, jobs, &surroundings)?;
        for (done, stage) in (1..).zip(&stages.named) {
            job.host.stage_begins(&stage.name);
            round.is_last = done == stages.named.len();
            waiting = round.run_stage(self, waiting, stage)?;
        }
        drop(round);
        if self.params.is_empty() {
            self.params = params_before;
        }

        let Some(legacy) = self.legacy.take() else { return Ok(false) };
        if let Some(after) = stages.after {
            job.host.stage_begins("after");
            let mut machine = Machine::at_root(job, std::mem::take(&mut self.model), Surroundings::default())?;
            let result = machine.run_after(after, legacy);
            self.take_remarks(&mut machine);
            self.model = machine.model;
            result?;
            self.hand_over(receiver)?;
        }
        Ok(true)
    }

    /// What `before` or `after` has made.
    fn hand_over(&mut self, receiver: Option<&dyn Receiver>) -> Result<()> {
        let Some(receiver) = receiver else { return Ok(()) };
        let reports = self.model.only_reports();
        deliver(receiver.receive(std::mem::replace(&mut self.model, reports), None))
    }

    pub fn add_error(&mut self, error: Diagnostic) {
        match self.errors.get_mut(MAX_ERRORS) {
            Some(rest) => rest.count += 1,
            None => self.errors.push(error),
        }
    }

    fn take_remarks(&mut self, machine: &mut Machine) {
        let (warnings, params) = machine.take_remarks();
        self.warnings.merge(warnings);
        if self.params.is_empty() {
            self.params = params;
        } else if !machine.job.program.stages.named.is_empty() {
            // A script may declare some below a stage.
            let is_new = |param: &ParamState| self.params.iter().all(|known| known.name != param.name);
            let new: Vec<_> = params.into_iter().filter(is_new).collect();
            self.params.extend(new);
        }
    }
}

fn deliver(delivery: Delivery) -> Result<()> {
    delivery().continue_value().ok_or_else(Failure::cancelled)
}

/// One site between two stages, or after the last.
struct SiteRun<'a> {
    job: Job<'a>,
    /// Keeps what it prints until its turn. A run on the unit cube prints at once.
    holder: Option<&'a PrintHolder<'a>>,
    /// Missing if it could not start.
    machine: Option<Box<Machine<'a>>>,
    result: Result<()>,
    /// Its model, for the scenes of the next stage.
    frozen: Option<Arc<Model>>,
    legacy: Option<Legacy>,
    /// If its model has gone to a receiver, the machine has only the reports.
    delivery: Option<Delivery<'a>>,
}

impl SiteRun<'_> {
    fn shape_count(&self) -> u64 {
        self.machine.as_ref().map_or(0, |machine| machine.model.shape_count() as u64)
    }

    fn cause(&self) -> Option<Cause> {
        self.result.as_ref().err().map(|failure| failure.0.cause)
    }
}

/// What holds while all sites go through one stage.
struct Round<'a> {
    job: Job<'a>,
    is_last: bool,
    /// What `before` has made.
    setting: Vec<Arc<Model>>,
    /// Whether scenes hold the other sites. Those that are only set side by side are no neighbours.
    are_neighbours: bool,
    setting_shapes: u64,
    receiver: Option<&'a dyn Receiver>,
    share: Option<&'a Share>,
}

impl<'a> Round<'a> {
    fn new(combined: &Combined, job: Job<'a>, site_count: usize) -> Self {
        let (stages, georeference) = (&job.program.stages, job.resources.georeference.get());
        let setting = (stages.takes_scenes && stages.before.is_some()).then(|| Town::freeze(&combined.model));
        Round {
            job,
            is_last: stages.named.is_empty(),
            setting: Vec::from_iter(setting),
            are_neighbours: stages.takes_scenes
                && site_count > 1
                && !georeference.is_some_and(|plan| plan.is_side_by_side()),
            setting_shapes: combined.model.shape_count() as u64,
            receiver: None,
            share: None,
        }
    }

    /// Whether it is only there for the sites of a share to see.
    fn is_foreign(&self, run: &SiteRun) -> bool {
        self.share.zip(run.job.site).is_some_and(|(share, (at, _))| !share.owns(at))
    }

    /// How many sites may be on their way together. What a receiver makes of one can be far larger than its model.
    fn window(&self) -> usize {
        rayon::current_num_threads() * if self.is_last && self.receiver.is_some() { 8 } else { 32 }
    }

    fn run_main(
        &self,
        combined: &mut Combined,
        jobs: Vec<(Job<'a>, Option<&'a PrintHolder<'a>>)>,
        surroundings: &Surroundings,
    ) -> Result<Vec<SiteRun<'a>>> {
        let (mut surroundings, count, window) = (surroundings.clone(), jobs.len(), self.window());
        surroundings.enter_stage(&Town::new(self.setting.clone(), self.job.options.segments).into(), None);
        let start = |job: Job<'a>, holder, shape_budget| {
            let model = Model::new(job.program.names.clone());
            let (machine, result) = match Machine::at_root(Job { shape_budget, ..job }, model, surroundings.clone()) {
                Ok(machine) => {
                    let mut machine = Box::new(machine);
                    let result = machine.run_main();
                    (Some(machine), result)
                }
                Err(failure) => (None, Err(failure)),
            };
            self.closed(SiteRun { job, holder, machine, result, frozen: None, legacy: None, delivery: None })
        };
        // Those on their way together stay within the limit. A site that needs more is run again, alone.
        let mut left = self.job.shape_budget.saturating_sub(self.setting_shapes);
        let (share, mut waiting, mut done) = (left / count.min(window) as u64, Vec::new(), 0);
        let take = |mut run: SiteRun<'a>| {
            if run.cause() == Some(Cause::TooManyShapes) && left != share
                || run.holder.is_some() && run.shape_count() > left
            {
                drop(run.holder.map(PrintHolder::take_prints));
                run = start(run.job, run.holder, left);
            }
            left = left.saturating_sub(if run.result.is_ok() { run.shape_count() } else { 0 });
            done += 1;
            self.take(combined, run, &mut waiting, [done, count])
        };
        let flow = in_order(jobs.into_iter(), window, |(job, holder)| start(job, holder, share), take);
        flow.break_value().map_or(Ok(waiting), Err)
    }

    fn run_stage(
        &self,
        combined: &mut Combined,
        mut runs: Vec<SiteRun<'a>>,
        stage: &Stage,
    ) -> Result<Vec<SiteRun<'a>>> {
        let models = self.setting.iter().cloned().chain(runs.iter_mut().filter_map(|run| run.frozen.take()));
        let town = Arc::new(Town::new(models.collect(), self.job.options.segments));
        let shapes = self.setting_shapes + runs.iter().map(SiteRun::shape_count).sum::<u64>();
        let room = self.job.shape_budget.saturating_sub(shapes);
        // A stage cannot be run again, so each site may use all the room. Once it is used up, the rest wait for their turn.
        let grown_anywhere = AtomicU64::new(0);
        let go_on = |(at, mut run): (usize, SiteRun<'a>)| {
            let before = run.shape_count();
            if self.is_last && self.is_foreign(&run) {
                run.machine = None;
            }
            if let Some(machine) = &mut run.machine {
                let own = self.are_neighbours.then(|| (self.setting.len() + at, machine.model.revision()));
                machine.surroundings.enter_stage(&town, own);
                machine.job.shape_budget = before + room;
                run.result = machine.run_stage(stage);
            }
            let grown = if run.result.is_ok() { run.shape_count().saturating_sub(before) } else { 0 };
            grown_anywhere.fetch_add(grown, Relaxed);
            (self.closed(run), grown)
        };
        let unless_full = |input| if grown_anywhere.load(Relaxed) > room { Right(input) } else { Left(go_on(input)) };
        let (count, mut waiting, mut done, mut grown_so_far) = (runs.len(), Vec::new(), 0, 0);
        let take = |output: Either<(SiteRun<'a>, u64), (usize, SiteRun<'a>)>| {
            let (mut run, grown) = output.left_or_else(go_on);
            done += 1;
            match run.delivery {
                Some(_) => _ = grown_anywhere.fetch_sub(grown, Relaxed),
                None => grown_so_far += grown,
            }
            if let Some(machine) = run.machine.as_ref().filter(|_| grown_so_far > room) {
                run.result = Err(machine.too_many_shapes(1, self.job.program.functions[stage.functions[0]].span));
            }
            self.take(combined, run, &mut waiting, [done, count])
        };
        in_order(runs.into_iter().enumerate(), self.window(), unless_full, take).break_value().map_or(Ok(waiting), Err)
    }

    /// What can be done on the site's own thread once it has finished a stage.
    fn closed(&self, mut run: SiteRun<'a>) -> SiteRun<'a> {
        if let (Some(machine), Ok(())) = (&mut run.machine, &run.result) {
            run.legacy = self.is_last.then(|| machine.retire());
            run.frozen = (!self.is_last && self.are_neighbours).then(|| Town::freeze(&machine.model));
            if let Some(receiver) = self.receiver.filter(|_| self.is_last) {
                let (reports, site) = (machine.model.only_reports(), run.job.site.map(|(at, _)| at));
                run.delivery = Some(receiver.receive(std::mem::replace(&mut machine.model, reports), site));
            }
        }
        run
    }

    /// In the order of the sites.
    fn take(
        &self,
        combined: &mut Combined,
        mut run: SiteRun<'a>,
        waiting: &mut Vec<SiteRun<'a>>,
        [done, count]: [usize; 2],
    ) -> ControlFlow<Failure> {
        let (prints, is_foreign) = (run.holder.map(PrintHolder::take_prints), self.is_foreign(&run));
        if !is_foreign {
            prints.into_iter().flatten().for_each(|line| self.job.host.print(&line));
            run.machine.iter_mut().for_each(|machine| combined.take_remarks(machine));
        }
        let stops_all = matches!(run.cause(), Some(Cause::TooManyShapes | Cause::OutOfMemory | Cause::Cancelled));
        match (run.job.site, run) {
            (None, SiteRun { result: Err(failure), .. }) => return ControlFlow::Break(failure),
            (Some((_, site)), SiteRun { result: Err(mut failure), .. }) => {
                failure.0.diagnostic.message.insert_str(0, &format!("feature {}: ", site.name));
                if stops_all {
                    return ControlFlow::Break(failure);
                }
                if !is_foreign {
                    combined.add_error(failure.0.diagnostic);
                }
            }
            (_, SiteRun { machine: Some(machine), legacy: Some(legacy), delivery, .. }) => {
                match (delivery.map(deliver), combined.model.node_count()) {
                    (Some(Err(failure)), _) => return ControlFlow::Break(failure),
                    (Some(Ok(())), _) => combined.model.add_reports_of(&machine.model),
                    (None, 0) => combined.model = machine.model,
                    (None, _) => combined.model.graft(&[], machine.model),
                }
                match &mut combined.legacy {
                    Some(agreed) => agreed.keep_what_agrees(legacy),
                    first => *first = Some(legacy),
                }
            }
            (_, SiteRun { machine: None, .. }) => {}
            (_, run) => waiting.push(run),
        }
        if self.job.options.site.is_some() {
            self.job.host.sites_done(done, count);
        }
        ControlFlow::Continue(())
    }
}
