//! Running a program: once on the unit cube, or once on each site.

use std::path::Path;

use psm_import::{Cache, Georeference, SiteOptions, Sites};
use psm_model::{Files, Model};
use psm_syntax::{Diagnostic, Sources, Span};

use crate::defines;
use crate::failure::{Cause, Failure};
use crate::host::Host;
use crate::machine::{Job, Program};
use crate::options::RunOptions;
use crate::params::{Define, ParamState};
use crate::pool::on_pool;
use crate::resources::{Environment, Resources};
use crate::sites::Combined;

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

    /// Whether a site is of no more use once it has finished its last stage, since no `after` looks at its shapes.
    pub fn can_drop_sites(&self) -> bool {
        !self.stages.after_reads_shapes
    }

    /// Where its `after` is written, if it has one.
    pub fn after(&self) -> Option<Span> {
        self.stages.after.map(|after| self.functions[after].span)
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
            return combined.run(job, None, environment).map(|_| Status::Done);
        };

        let Environment { files, cache, site_reader, sites, share, .. } = environment;
        let read = |files: &dyn Files, path: &Path, how: SiteOptions| cache.sites(site_reader, files, path, how);
        let sites = match sites {
            Some(sites) => *sites,
            None => &*source.read(*files, options, read)?,
        };
        for warning in &sites.warnings {
            combined.warnings.add_unplaced(Diagnostic::warning(None, format!("{}: {warning}", source.path.display())));
        }
        resources.georeference.get_or_init(|| sites.georeference.clone());
        Ok(match combined.run(job, Some(&sites.sites), environment)? || share.is_some() {
            true if combined.errors.is_empty() => Status::Done,
            true => Status::SomeSitesFailed,
            false => {
                combined.model = Model::default();
                Status::Failed
            }
        })
    }
}
