//! A finished run, with all that is needed to show it and write it.

use std::sync::Arc;

use psm_eval::{Outcome, Program, Status};
use psm_formats::Export;
use psm_model::{Summary, TerminalId};
use psm_syntax::Diagnostic;

use crate::disk::Disk;
use crate::options::Common;
use crate::transcript::Transcript;

pub struct Derivation {
    pub program: Arc<Program>,
    pub outcome: Outcome,
    pub transcript: Transcript,
    /// What it was made from.
    pub inputs: Arc<Disk>,
    pub options: Common,
    /// Those that `--select` leaves.
    pub terminals: Vec<TerminalId>,
}

impl Derivation {
    pub fn new(program: Arc<Program>, run: (Outcome, Transcript), inputs: Arc<Disk>, options: &Common) -> Derivation {
        let (mut outcome, transcript) = run;
        let terminals = match &options.select {
            Some(selection) => selection.query.terminals(&outcome.model, None),
            None => outcome.model.terminal_ids(),
        };
        if let Some(selection) = options.select.as_ref().filter(|_| outcome.status == Status::Done) {
            let nothing = || Diagnostic::warning(None, format!("--select {} finds no terminal", selection.text));
            let warning = program.query_warning(&selection.query, false, None);
            outcome.diagnostics.extend(warning.or_else(|| terminals.is_empty().then(nothing)));
        }
        Derivation { program, outcome, transcript, inputs, options: options.clone(), terminals }
    }

    pub fn has_model(&self) -> bool {
        matches!(self.outcome.status, Status::Done | Status::SomeSitesFailed)
    }

    pub fn summary(&self) -> Summary {
        psm_eval::on_pool(|| Summary::new(&self.outcome.model, &self.terminals))
    }

    pub fn export(&self) -> Export<'_> {
        let Common { voids, segments, instancing, view, size, cut, .. } = self.options;
        let (model, georeference) = (&self.outcome.model, self.outcome.georeference.as_ref());
        Export { model, terminals: &self.terminals, voids, segments, instancing, view, size, cut, georeference }
    }
}
