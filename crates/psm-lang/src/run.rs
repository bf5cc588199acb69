//! Running a program.

use psm_eval::{Environment, Host, Outcome, Status};
use psm_import::Recorder;
use psm_model::{Model, Query};
use psm_syntax::Diagnostic;

use crate::derivation::{Derivation, Run};
use crate::messages::{Error, ErrorKind, Messages};
use crate::options::{Feature, Options};
use crate::program::Program;
use crate::transcript::Transcript;

impl Program {
    /// Derives a model. It fails if the run does, also on only one of several sites.
    pub fn run(&self, options: &Options) -> Result<Derivation, Error> {
        self.run_with(options, &())
    }

    /// As [`run`](Self::run). The `host` hears of prints and progress, and can cancel the run between two steps; one
    /// large boolean is one step.
    pub fn run_with(&self, options: &Options, host: &dyn Host) -> Result<Derivation, Error> {
        let derivation = self.0.shared.install(|| self.derive(options, host))?;
        let messages = derivation.messages();
        if derivation.was_cancelled() {
            return Err(ErrorKind::Cancelled.saying("the run was cancelled"));
        }
        if messages.first_error().is_none() {
            return Ok(derivation);
        }
        let is_refused =
            |(name, text): &(String, String)| self.0.checked.check_define(name, text, derivation.params()).is_err();
        Err(if options.run.defines.iter().any(is_refused) { ErrorKind::Options } else { ErrorKind::Run }.with(messages))
    }

    /// As [`run_with`](Self::run_with), but gives what there is however the run ends: the params and prints so far, and
    /// if only some sites fail, the model of the others. Ask [`Derivation::has_model`] before you measure it.
    pub fn attempt(&self, options: &Options, host: &dyn Host) -> Derivation {
        self.0.shared.install(|| self.derive(options, host).unwrap_or_else(|error| self.refused(&error)))
    }

    /// Reads the site file of `options` once, and gives each of its features that has a polygon.
    pub fn features(&self, options: &Options) -> Result<Vec<Feature>, Error> {
        let run = options.checked()?;
        let site = run
            .site
            .as_ref()
            .ok_or_else(|| ErrorKind::Options.saying("there is no site file to take features from"))?;
        let files = Recorder::new(self.disk());
        let read = || site.read(&files, &run, |files, path, how| options.site_reader.features(files, path, how));
        let unusable = |error| ErrorKind::Run.with(Messages::new(vec![error], self.sources()));
        let read = self.0.shared.install(read).map_err(unusable)?;
        // A Shapefile is several files. Turning the bits keeps two of them from cancelling out.
        let found = files.into_fingerprints().into_values().flatten();
        let fingerprint = found.fold(0, |all: u64, one| all.rotate_left(1) ^ one);
        Ok(read.into_iter().map(|(name, sites)| Feature::new(name, sites, options, fingerprint)).collect())
    }

    /// Fails only for options that are wrong for any program.
    fn derive(&self, options: &Options, host: &dyn Host) -> Result<Derivation, Error> {
        let (checked, run_options) = (&self.0.checked, options.checked()?);
        let query = options
            .selection
            .as_deref()
            .map(Query::parse)
            .transpose()
            .map_err(|cause| ErrorKind::Options.saying(cause))?;
        // Another program may have read it, and this one must still not write over it.
        if let (Some(site), Some(_)) = (&run_options.site, &options.sites) {
            self.disk().remember(&site.path);
        }
        let files = Recorder::new(self.disk());
        let mut environment = Environment::new(&files, &self.0.shared.cache);
        (environment.site_reader, environment.sites) = (options.site_reader.clone(), options.sites.as_deref());
        let (mut outcome, transcript) =
            Transcript::record(host, |host| checked.run_in(&environment, &run_options, host));

        let selected = query.as_ref().map(|query| query.terminals(&outcome.model, None));
        if let (Some(text), Some(query), Some(found)) = (&options.selection, &query, &selected)
            && outcome.status == Status::Done
        {
            let nothing = || Diagnostic::warning(None, format!("--select {text} finds no terminal"));
            let warning = checked.query_warning(query, false, None);
            outcome.diagnostics.extend(warning.or_else(|| found.is_empty().then(nothing)));
        }
        let (fingerprints, segments) = (files.into_fingerprints(), run_options.segments);
        Ok(Derivation::new(Run { program: self.clone(), outcome, transcript, fingerprints, segments }, selected))
    }

    fn refused(&self, error: &Error) -> Derivation {
        let outcome = Outcome {
            status: Status::Failed,
            model: Model::default(),
            diagnostics: error.messages().diagnostics().into(),
            sources: self.sources().clone(),
            params: Vec::new(),
            georeference: None,
        };
        let (transcript, fingerprints, segments) = Default::default();
        Derivation::new(Run { program: self.clone(), outcome, transcript, fingerprints, segments }, None)
    }
}
