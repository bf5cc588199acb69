//! Running a program.

use std::sync::Arc;

use psm_eval::{Environment, Host, Outcome, Receiver, Share, Status};
use psm_import::{Fingerprints, Recorder, Sites};
use psm_model::Model;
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
        self.failure(&derivation, options).map_or(Ok(derivation), Err)
    }

    /// Missing if the run has ended well on every site.
    pub(crate) fn failure(&self, derivation: &Derivation, options: &Options) -> Option<Error> {
        let messages = derivation.messages();
        if derivation.was_cancelled() {
            return Some(Error::cancelled());
        }
        messages.first_error()?;
        let is_refused =
            |(name, text): &(String, String)| self.0.checked.check_define(name, text, derivation.params()).is_err();
        Some(
            if options.run.defines.iter().any(is_refused) { ErrorKind::Options } else { ErrorKind::Run }.with(messages),
        )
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
        let read = self.0.shared.install(read).map_err(|error| self.unusable(error))?;
        // A Shapefile is several files. Turning the bits keeps two of them from cancelling out.
        let found = files.into_fingerprints().into_values().flatten();
        let fingerprint = found.fold(0, |all: u64, one| all.rotate_left(1) ^ one);
        Ok(read.into_iter().map(|(name, sites)| Feature::new(name, sites, options, fingerprint)).collect())
    }

    /// The sites of `options` with the files that hold them, for a caller that must know them before it runs.
    pub(crate) fn read_sites(&self, options: &Options) -> Result<Option<(Arc<Sites>, Fingerprints)>, Error> {
        let (run, files) = (options.checked()?, Recorder::new(self.disk()));
        let Some(site) = &run.site else { return Ok(None) };
        let read = || {
            site.read(&files, &run, |files, path, how| {
                self.0.shared.cache.sites(&options.site_reader, files, path, how)
            })
        };
        let sites = options.sites.clone().map_or_else(read, Ok).map_err(|error| self.unusable(error))?;
        Ok(Some((sites, files.into_fingerprints())))
    }

    fn unusable(&self, error: Diagnostic) -> Error {
        ErrorKind::Run.with(Messages::new(vec![error], self.sources()))
    }

    /// Fails only for options that are wrong for any program.
    fn derive(&self, options: &Options, host: &dyn Host) -> Result<Derivation, Error> {
        let query = options.query()?;
        let mut run = self.run_for(None, None, options, host)?;
        let selected = query.map(|query| query.terminals(&run.outcome.model, None));
        self.judge_selection(&mut run, options, selected.as_ref().is_some_and(Vec::is_empty))?;
        Ok(Derivation::new(run, selected))
    }

    /// With a `receiver`, its model has only the reports.
    pub(crate) fn run_for(
        &self,
        receiver: Option<&dyn Receiver>,
        share: Option<&Share>,
        options: &Options,
        host: &dyn Host,
    ) -> Result<Run, Error> {
        let run_options = options.checked()?;
        // Another program may have read it, and this one must still not write over it.
        if let (Some(site), Some(_)) = (&run_options.site, &options.sites) {
            self.disk().remember(&site.path);
        }
        let files = Recorder::new(self.disk());
        let mut environment = Environment::new(&files, &self.0.shared.cache);
        (environment.site_reader, environment.sites) = (options.site_reader.clone(), options.sites.as_deref());
        (environment.receiver, environment.share) = (receiver, share);
        let (outcome, transcript) =
            Transcript::record(host, |host| self.0.checked.run_in(&environment, &run_options, host));
        let (fingerprints, segments) = (files.into_fingerprints(), run_options.segments);
        Ok(Run { program: self.clone(), outcome, transcript, fingerprints, segments })
    }

    /// Warns of a selection that is likely a slip.
    pub(crate) fn judge_selection(&self, run: &mut Run, options: &Options, is_empty: bool) -> Result<(), Error> {
        if let (Some(text), Some(query), Status::Done) = (&options.selection, options.query()?, run.outcome.status) {
            let nothing = || Diagnostic::warning(None, format!("--select {text} finds no terminal"));
            let warning = self.0.checked.query_warning(&query, false, None);
            run.outcome.diagnostics.extend(warning.or_else(|| is_empty.then(nothing)));
        }
        Ok(())
    }

    fn refused(&self, error: &Error) -> Derivation {
        Derivation::new(self.run_without_model(Status::Failed, error.messages().diagnostics().into()), None)
    }

    pub(crate) fn run_without_model(&self, status: Status, diagnostics: Vec<Diagnostic>) -> Run {
        let (model, sources) = (Model::default(), self.sources().clone());
        let outcome = Outcome { status, model, diagnostics, sources, params: Vec::new(), georeference: None };
        let (transcript, fingerprints, segments) = Default::default();
        Run { program: self.clone(), outcome, transcript, fingerprints, segments }
    }
}
