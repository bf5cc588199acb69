//! Running a program for its outputs alone, which need not fit in memory.

use std::fmt;

use psm_eval::Host;
use psm_model::Quantities;

use crate::derivation::Derivation;
use crate::messages::{Error, ErrorKind, Messages};
use crate::options::Options;
use crate::output::Output;
use crate::pieces::{Conveyor, Cutting, Joining};
use crate::program::Program;

/// A run whose outputs are not yet in place. If it is dropped, no file changes.
pub struct Export {
    /// Its model is empty if the sites have been dropped.
    derivation: Derivation,
    failure: Option<Error>,
    /// Of sites that have been dropped.
    quantities: Option<Quantities>,
    unfinished: Option<Unfinished>,
}

enum Unfinished {
    Whole(Vec<Output>),
    Pieces(Cutting, Box<Joining>),
}

impl Program {
    /// Runs it for these outputs. Each site is written and dropped as it finishes, unless a format, one of its options or
    /// the program's `after` needs the whole model. The files are the same either way.
    ///
    /// It fails only if an output cannot be written. As with [`attempt`](Self::attempt), the run may have failed.
    pub fn export(
        &self,
        options: &Options,
        outputs: impl IntoIterator<Item = impl Into<Output>>,
        host: &dyn Host,
    ) -> Result<Export, Error> {
        self.export_counting(options, outputs.into_iter().map(Into::into).collect(), true, host)
    }

    /// Unless it `counts`, the quantities may be left empty.
    pub(crate) fn export_counting(
        &self,
        options: &Options,
        outputs: Vec<Output>,
        counts: bool,
        host: &dyn Host,
    ) -> Result<Export, Error> {
        self.0.shared.install(|| {
            let cutters = outputs.iter().map(Output::cutter).collect::<Option<Vec<_>>>();
            let cutters = cutters.filter(|_| self.0.checked.can_drop_sites() && options.query().is_ok());
            // What is wrong with the site file is told by the run.
            let sites = cutters.as_ref().and_then(|_| Some(self.read_sites(options).ok()??.0));
            let options = &sites.clone().map_or_else(|| options.clone(), |sites| options.with_sites(sites));
            let Some((cutters, sites)) = cutters.zip(sites.filter(|sites| sites.sites.len() > 1)) else {
                return Ok(Export::new(self.attempt(options, host), options, Unfinished::Whole(outputs)));
            };
            let cutting = Cutting::new(outputs.into_iter().zip(cutters).collect(), sites, options, counts)?;
            let conveyor = Conveyor::new(&cutting, Joining::start(&cutting)?);
            let mut run = self.run_for(Some(&conveyor), None, options, host)?;
            let mut joining = conveyor.into_destination()?;
            joining.ledger.replace_reports(&run.outcome.model);
            self.judge_selection(&mut run, options, joining.terminal_count == 0)?;
            Ok(Export::of_pieces(Derivation::new(run, None), options, cutting, joining))
        })
    }
}

impl Export {
    fn new(derivation: Derivation, options: &Options, unfinished: Unfinished) -> Export {
        let failure = derivation.program().failure(&derivation, options);
        Export { unfinished: derivation.has_model().then_some(unfinished), derivation, failure, quantities: None }
    }

    pub(crate) fn of_pieces(derivation: Derivation, options: &Options, cutting: Cutting, joining: Joining) -> Export {
        let quantities = Some(joining.ledger.quantities());
        Export { quantities, ..Export::new(derivation, options, Unfinished::Pieces(cutting, joining.into())) }
    }

    /// The run's warnings and errors.
    pub fn messages(&self) -> Messages {
        self.derivation.messages()
    }

    /// What [`Program::run`] would fail with. There may still be [something to write](Self::has_model).
    pub fn failure(&self) -> Option<&Error> {
        self.failure.as_ref()
    }

    /// Whether the run has ended well, on at least one site.
    pub fn has_model(&self) -> bool {
        self.derivation.has_model()
    }

    /// Of all the sites that have ended well.
    pub fn quantities(&self) -> Result<Quantities, Error> {
        self.quantities.clone().map_or_else(|| self.derivation.quantities(), Ok)
    }

    /// Writes what is left, and puts all files in place or none. It gives the warnings of the formats.
    pub fn finish(&mut self) -> Result<Messages, Error> {
        let Export { derivation, quantities, .. } = self;
        match self.unfinished.take() {
            Some(Unfinished::Whole(outputs)) => derivation.write_all(outputs),
            Some(Unfinished::Pieces(cutting, joining)) => {
                derivation.install(|| derivation.commit(joining.finish(&cutting, quantities.as_ref())?))
            }
            None if derivation.has_model() => Ok(Messages::default()),
            None => Err(self.failure.clone().unwrap_or_else(|| ErrorKind::Run.with(derivation.messages()))),
        }
    }
}

impl fmt::Debug for Export {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Export").field("program", self.derivation.program()).finish_non_exhaustive()
    }
}
