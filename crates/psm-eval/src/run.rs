//! Running a program: once on the unit cube, or once on each site.

use std::ops::ControlFlow;
use std::path::Path;

use psm_import::{Cache, Georeference, Site, SiteOptions, Sites};
use psm_model::{Files, Model};
use psm_syntax::{Diagnostic, Sources};

use crate::defines;
use crate::failure::{Cause, Failure};
use crate::host::{Host, PrintHolder};
use crate::machine::{Job, Machine, Program, Warnings};
use crate::options::RunOptions;
use crate::params::{Define, ParamState};
use crate::pipeline::in_order;
use crate::pool::on_pool;
use crate::resources::{Environment, Resources};

/// How a run has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Without an error.
    Done,
    /// The model holds the other sites.
    SomeSitesFailed,
    /// With an error, and no model.
    Failed,
    /// Stopped by its host.
    Cancelled,
}

/// All that a run gives.
#[derive(Debug)]
pub struct Outcome {
    /// How it has ended.
    pub status: Status,
    /// Empty if the run failed or was cancelled.
    pub model: Model,
    /// Warnings, then errors.
    pub diagnostics: Vec<Diagnostic>,
    /// What the diagnostics point into: the program's files, and its attribute files.
    pub sources: Sources,
    /// Those that the run got to; with several sites, as on the first.
    pub params: Vec<ParamState>,
    /// How the plan lies in the coordinates of the first site file.
    pub georeference: Option<Georeference>,
}

impl Program {
    /// Derives a model, on the unit cube or on each site.
    pub fn run(&self, files: &dyn Files, options: &RunOptions, host: &dyn Host) -> Outcome {
        self.run_on(None, files, options, host)
    }

    /// With `sites`, the site file is not read again.
    pub fn run_on(&self, sites: Option<&Sites>, files: &dyn Files, options: &RunOptions, host: &dyn Host) -> Outcome {
        let cache = Cache::default();
        self.run_in(&Environment { sites, ..Environment::new(files, &cache) }, options, host)
    }

    /// As [`Self::run`], with a say in how files are read.
    pub fn run_in(&self, environment: &Environment, options: &RunOptions, host: &dyn Host) -> Outcome {
        on_pool(|| {
            let resources = Resources::new(self.sources(), environment);
            let mut combined = Combined::default();
            let result =
                psm_geometry::memory::guard(|| self.run_into(&mut combined, environment, &resources, options, host));
            let status = result.unwrap_or_else(|error| Err(error.into())).unwrap_or_else(|failure| {
                combined.model = Model::default();
                if failure.0.cause == Cause::Cancelled {
                    return Status::Cancelled;
                }
                combined.add_error(failure.0.diagnostic);
                Status::Failed
            });
            Outcome {
                status,
                model: combined.model,
                diagnostics: [combined.warnings.into_list(), combined.errors].concat(),
                sources: resources.sources.into_inner(),
                params: combined.params,
                georeference: resources.georeference.into_inner(),
            }
        })
    }

    fn run_into(
        &self,
        combined: &mut Combined,
        environment: &Environment,
        resources: &Resources,
        options: &RunOptions,
        host: &dyn Host,
    ) -> Result<Status, Failure> {
        let defines = options.defines.iter().map(|(name, text)| defines::read(&self.units[0], name, text));
        let defines: Vec<Define> = defines.collect::<Result<_, _>>()?;
        let job = Job {
            program: self,
            options,
            resources,
            host,
            defines: &defines,
            site: None,
            shape_budget: options.max_shapes,
        };
        let Some(source) = &options.site else {
            let finished = Machine::run(job);
            (combined.model, combined.warnings, combined.params) = (finished.model, finished.warnings, finished.params);
            return finished.result.map(|()| Status::Done);
        };

        let Environment { files, cache, site_reader, sites } = environment;
        let read = |files: &dyn Files, path: &Path, how: SiteOptions| cache.sites(site_reader, files, path, how);
        let sites = match sites {
            Some(sites) => *sites,
            None => &*source.read(*files, options, read)?,
        };
        for warning in &sites.warnings {
            combined.warnings.add_unplaced(Diagnostic::warning(None, format!("{}: {warning}", source.path.display())));
        }
        resources.georeference.get_or_init(|| sites.georeference.clone());
        combined.run_sites(job, &sites.sites)?;
        Ok(match combined.errors.len() {
            0 => Status::Done,
            _ if combined.model.node_count() == 0 => Status::Failed,
            _ => Status::SomeSitesFailed,
        })
    }
}

/// The runs on all sites so far, as one.
#[derive(Default)]
struct Combined {
    model: Model,
    warnings: Warnings,
    errors: Vec<Diagnostic>,
    params: Vec<ParamState>,
}

/// A site's run, with what it printed held back until its turn.
struct SiteRun {
    finished: crate::machine::RunResult,
    prints: Vec<String>,
}

impl Combined {
    const MAX_ERRORS: usize = 50;

    fn run_sites(&mut self, job: Job, sites: &[Site]) -> Result<(), Failure> {
        let window = 32 * rayon::current_num_threads();
        // Those on their way together stay within the limit. A site that needs more is run again, alone.
        let shape_budget = job.shape_budget / sites.len().min(window) as u64;
        let on_site = |at: usize| Job { site: Some((at, &sites[at])), ..job };
        let run = |at| (at, run_site(Job { shape_budget, ..on_site(at) }));
        let add = |(at, site_run)| match self.add(on_site(at), site_run, shape_budget) {
            Ok(()) => {
                job.host.sites_done(at + 1, sites.len());
                ControlFlow::Continue(())
            }
            Err(failure) => ControlFlow::Break(failure),
        };
        in_order(0..sites.len(), window, run, add).break_value().map_or(Ok(()), Err)
    }

    fn add(&mut self, job: Job, mut site_run: SiteRun, budget_given: u64) -> Result<(), Failure> {
        let shape_budget = job.shape_budget.saturating_sub(self.model.shape_count() as u64);
        let cause = |site_run: &SiteRun| site_run.finished.result.as_ref().err().map(|failure| failure.0.cause);
        let hit_its_share = cause(&site_run) == Some(Cause::TooManyShapes) && shape_budget != budget_given;
        if hit_its_share || site_run.finished.model.shape_count() as u64 > shape_budget {
            site_run = run_site(Job { shape_budget, ..job });
        }
        let stops_all = matches!(cause(&site_run), Some(Cause::TooManyShapes | Cause::OutOfMemory | Cause::Cancelled));
        let SiteRun { finished, prints } = site_run;
        prints.iter().for_each(|line| job.host.print(line));
        self.warnings.merge(finished.warnings);
        if self.params.is_empty() {
            self.params = finished.params;
        }
        match finished.result {
            Ok(()) => self.model.graft(&[], finished.model),
            Err(failure) if stops_all => return Err(failure),
            Err(failure) => self.add_error(failure.0.diagnostic),
        }
        Ok(())
    }

    fn add_error(&mut self, error: Diagnostic) {
        match self.errors.get_mut(Self::MAX_ERRORS) {
            Some(rest) => rest.count += 1,
            None => self.errors.push(error),
        }
    }
}

fn run_site(job: Job) -> SiteRun {
    let holder = PrintHolder::new(job.host);
    let mut finished = Machine::run(Job { host: &holder, ..job });
    if let (Err(failure), Some((_, site))) = (&mut finished.result, job.site) {
        failure.0.diagnostic.message.insert_str(0, &format!("feature {}: ", site.name));
    }
    SiteRun { finished, prints: holder.into_prints() }
}
