//! Running a program.

use psm_eval::{Environment, Host, Outcome, Status};
use psm_import::Recorder;
use psm_model::{Model, Query};
use psm_syntax::Diagnostic;

use crate::derivation::{Derivation, Run};
use crate::messages::Error;
use crate::options::{Feature, Options};
use crate::program::Program;
use crate::transcript::Transcript;

impl Program {
    /// Derives a model. It fails if the run does, also on only one of several sites.
    pub fn run(&self, options: &Options) -> Result<Derivation, Error> {
        let derivation = self.run_with(options, &());
        let messages = derivation.messages();
        if messages.first_error().is_some() { Err(Error(messages)) } else { Ok(derivation) }
    }

    /// Tells the `host` of prints and progress, and stops when that asks it to.
    ///
    /// There is a result however the run ends. Look at [`Derivation::has_model`] and [`Derivation::messages`]: if only
    /// some sites fail, the model has the others.
    pub fn run_with(&self, options: &Options, host: &dyn Host) -> Derivation {
        self.0.shared.install(|| self.derive(options, host).unwrap_or_else(|error| self.refused(&error)))
    }

    /// Reads the site file of `options` once, and gives each feature that has a polygon, for [`Options::on`].
    pub fn features(&self, options: &Options) -> Result<Vec<Feature>, Error> {
        let run = options.checked()?;
        let Some(site) = &run.site else { return Ok(Vec::new()) };
        let files = Recorder::new(self.disk());
        let read = || site.read(&files, &run, |files, path, how| options.site_reader.features(files, path, how));
        let read = self.0.shared.install(read).map_err(|error| Error::of(error, self.sources()))?;
        let fingerprint = files.into_fingerprints().remove(&site.path).flatten().unwrap_or_default();
        let feature = |(name, sites): (_, psm_import::Sites)| Feature {
            name,
            path: site.path.clone(),
            fingerprint,
            sites: sites.into(),
        };
        Ok(read.into_iter().map(feature).collect())
    }

    /// Fails only for options that are wrong for any program.
    fn derive(&self, options: &Options, host: &dyn Host) -> Result<Derivation, Error> {
        let (checked, run_options) = (&self.0.checked, options.checked()?);
        let query = options.selection.as_deref().map(Query::parse).transpose().map_err(Error::unplaced)?;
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
