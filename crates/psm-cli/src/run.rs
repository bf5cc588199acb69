//! `psm run`

use std::mem::ManuallyDrop;

use psm_lang::{Diagnostic, Host, Program, View};

use crate::console::{Console, Failed};
use crate::options::{Common, Run};
use crate::progress::Progress;
use crate::{interrupt, quantities};

pub fn run(Run { file, common }: &Run, console: &Console) -> Result<(), Failed> {
    interrupt::end_process();
    let writes = |extension| common.outputs.iter().any(|target| target.format.extension() == extension);
    if !matches!(common.view, View::Iso | View::Top) && !writes("png") && (writes("svg") || writes("dxf")) {
        let warning = Diagnostic::warning(None, "--view is only for .png; a drawing is a plan");
        console.tell(warning.with_hint("for an elevation, cut in front of the model, as with --cut z=100"));
    }
    let engine = common.engine();
    // Staying on its threads spares each stage a hand-over.
    engine.install(|| derive_and_write(&console.load(&engine, file)?, common, console))
}

fn derive_and_write(program: &Program, common: &Common, console: &Console) -> Result<(), Failed> {
    let options = common.overrides().applied_to(common.options());
    Progress::during(console, common.quiet, !common.outputs.is_empty(), |progress| {
        // The process is about to end, and the system frees a large model faster than we can.
        let derivation = ManuallyDrop::new(program.attempt(&options, progress));
        let derived = progress.aside(|| console.show(&derivation.messages()));
        if !derivation.has_model() {
            return derived;
        }
        if !common.quiet {
            let tables =
                quantities::tables(&derivation.quantities().map_err(|error| progress.aside(|| console.refuse(error)))?);
            progress.aside(|| console.write(&tables));
        }
        progress.writing();
        let written = derivation.write_all(common.outputs_to(&common.outputs));
        progress.aside(|| console.report_writing(written))?;
        for target in common.outputs.iter().filter(|_| !common.quiet) {
            progress.print(&format!("wrote {}", target.path.display()));
        }
        derived
    })
}
