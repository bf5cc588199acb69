//! From sites to outputs, piece by piece: each site is cut into parts as it finishes, and then dropped.

use std::ops::ControlFlow;
use std::sync::Arc;

use parking_lot::Mutex;
use psm_draw::ExportSpec;
use psm_eval::{Delivery, Receiver};
use psm_formats::{Assembly, Cutter};
use psm_geometry::memory;
use psm_import::Sites;
use psm_model::{Ledger, Model, Quantities, Query, TerminalId};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::derivation::unmeasurable;
use crate::disk::Staging;
use crate::messages::Error;
use crate::options::Options;
use crate::output::Output;
use crate::write::unwritable;

/// A site with more is cut only when its turn has come, so that its parts need not all be held.
const MOST_SHAPES_CUT_AHEAD: usize = 100_000;

#[derive(Serialize, Deserialize)]
pub(crate) enum Part {
    /// For the output at this position.
    Output(usize, ByteBuf),
    /// Each site has one. It has no ledger if nobody needs that.
    Count { terminals: usize, ledger: Option<Box<Ledger>> },
}

/// Makes the parts of a site, for all outputs.
pub(crate) struct Cutting {
    pub outputs: Vec<(Output, Cutter)>,
    pub sites: Arc<Sites>,
    query: Option<Query>,
    segments: u32,
    counts: bool,
}

impl Cutting {
    /// `counts` says whether the quantities are wanted besides the outputs.
    pub fn new(
        outputs: Vec<(Output, Cutter)>,
        sites: Arc<Sites>,
        options: &Options,
        counts: bool,
    ) -> Result<Self, Error> {
        let counts = counts || outputs.iter().any(|(_, cutter)| cutter.needs_quantities());
        Ok(Cutting { outputs, sites, query: options.query()?, segments: options.run.segments, counts })
    }

    fn spec<'a>(&'a self, output: &'a Output, model: &'a Model, terminals: &'a [TerminalId]) -> ExportSpec<'a> {
        let mut spec = ExportSpec::new(model, terminals);
        (spec.segments, spec.georeference) = (self.segments, Some(&self.sites.georeference));
        output.spec(spec)
    }

    fn cut(&self, model: &Model, emit: &mut dyn FnMut(Part) -> Result<(), Error>) -> Result<(), Error> {
        let terminals = self.query.as_ref().map_or_else(|| model.terminal_ids(), |query| query.terminals(model, None));
        let count = || memory::guard(|| Ledger::new(model, &terminals, self.segments)).and_then(|counted| counted);
        let ledger = self.counts.then(count).transpose().map_err(unmeasurable)?.map(Box::new);
        emit(Part::Count { terminals: terminals.len(), ledger })?;
        for (at, (output, cutter)) in self.outputs.iter().enumerate() {
            let mut refusal = None;
            let cut = cutter.cut(&self.spec(output, model, &terminals), &mut |bytes| {
                refusal = emit(Part::Output(at, bytes.into())).err();
                refusal.as_ref().map_or(Ok(()), |_| Err(psm_import::Error::Content(String::new())))
            });
            cut.map_err(|cause| refusal.unwrap_or_else(|| unwritable(output.path(), cause)))?;
        }
        Ok(())
    }
}

/// Where parts go, in the order of their sites.
pub(crate) trait Destination: Send {
    /// `before` and `after` have no site.
    fn take(&mut self, cutting: &Cutting, site: Option<usize>, part: Part) -> Result<(), Error>;
}

/// Takes the sites of a run to a destination.
pub(crate) struct Conveyor<'a, D> {
    cutting: &'a Cutting,
    destination: Mutex<D>,
    failure: Mutex<Option<Error>>,
}

impl<'a, D: Destination> Conveyor<'a, D> {
    pub fn new(cutting: &'a Cutting, destination: D) -> Self {
        Conveyor { cutting, destination: destination.into(), failure: Mutex::default() }
    }

    /// Or else the error that has made it cancel the run.
    pub fn into_destination(self) -> Result<D, Error> {
        self.failure.into_inner().map_or(Ok(self.destination.into_inner()), Err)
    }

    fn go_on_unless(&self, result: Result<(), Error>) -> ControlFlow<()> {
        let Err(error) = result else { return ControlFlow::Continue(()) };
        *self.failure.lock() = Some(error);
        ControlFlow::Break(())
    }
}

impl<D: Destination> Receiver for Conveyor<'_, D> {
    fn receive(&self, model: Model, site: Option<usize>) -> Delivery<'_> {
        let mut take = move |part| self.destination.lock().take(self.cutting, site, part);
        if model.shape_count() > MOST_SHAPES_CUT_AHEAD {
            return Box::new(move || self.go_on_unless(self.cutting.cut(&model, &mut take)));
        }
        let mut parts = Vec::new();
        let cut = self.cutting.cut(&model, &mut |part| {
            parts.push(part);
            Ok(())
        });
        Box::new(move || self.go_on_unless(cut.and_then(|()| parts.into_iter().try_for_each(take))))
    }
}

/// The outputs on their way, as drafts.
pub(crate) struct Joining {
    outputs: Vec<(Assembly, Staging)>,
    pub ledger: Ledger,
    pub terminal_count: usize,
}

impl Joining {
    pub fn start(cutting: &Cutting) -> Result<Joining, Error> {
        let start = |(output, cutter): &(Output, Cutter)| {
            let (mut staging, nothing) = (Staging::beside(output.path()), Model::default());
            let assembly = cutter.start(&cutting.spec(output, &nothing, &[]), &output.name(), &mut staging);
            Ok((assembly.map_err(|cause| unwritable(output.path(), cause))?, staging))
        };
        let outputs = cutting.outputs.iter().map(start).collect::<Result<_, Error>>()?;
        Ok(Joining { outputs, ledger: Ledger::default(), terminal_count: 0 })
    }

    /// Gives all the drafts, whole.
    pub fn finish(self, cutting: &Cutting, quantities: Option<&Quantities>) -> Result<Staging, Error> {
        let mut all = Staging::default();
        for ((assembly, mut staging), (output, cutter)) in self.outputs.into_iter().zip(&cutting.outputs) {
            let finished = assembly.finish(cutter, quantities, &mut staging).and_then(|()| Ok(all.append(staging)?));
            finished.map_err(|cause| unwritable(output.path(), cause))?;
        }
        Ok(all)
    }
}

impl Destination for Joining {
    fn take(&mut self, cutting: &Cutting, _: Option<usize>, part: Part) -> Result<(), Error> {
        match part {
            Part::Output(at, bytes) => {
                let (assembly, staging) = &mut self.outputs[at];
                assembly.add(&bytes, staging).map_err(|cause| unwritable(cutting.outputs[at].0.path(), cause))?;
            }
            Part::Count { terminals, ledger } => {
                self.terminal_count += terminals;
                ledger.into_iter().for_each(|ledger| self.ledger.merge(*ledger));
            }
        }
        Ok(())
    }
}
