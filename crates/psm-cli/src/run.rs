//! `psm run`

use std::mem::ManuallyDrop;
use std::path::Path;
use std::sync::Arc;

use psm_eval::{Host, Program, RunOptions};
use psm_formats::{Format, View};
use psm_syntax::Diagnostic;

use crate::console::Console;
use crate::derivation::Derivation;
use crate::disk::Disk;
use crate::options::{Common, Run};
use crate::progress::Progress;
use crate::transcript::Transcript;
use crate::{Failed, interrupt, output, quantities};

pub fn run(Run { file, common }: &Run, console: &Console) -> Result<(), Failed> {
    let options = common.prepare();
    interrupt::end_process();
    // Staying on the pool spares each stage a hand-over between threads.
    psm_eval::on_pool(|| derive_and_write(file, common, &options, console))
}

fn derive_and_write(file: &Path, common: &Common, options: &RunOptions, console: &Console) -> Result<(), Failed> {
    let writes = |format| common.outputs.iter().any(|target| target.is(format));
    if !matches!(common.view, View::Iso | View::Top)
        && !writes(Format::Png)
        && (writes(Format::Svg) || writes(Format::Dxf))
    {
        let warning = Diagnostic::warning(None, "--view is only for .png; a drawing is a plan");
        console.tell(warning.with_hint("for an elevation, cut in front of the model, as with --cut z=100"));
    }
    let disk = Arc::new(Disk::default());
    let loaded = Program::load(&*disk, file, &common.lib);
    console.report(&loaded.diagnostics, &loaded.sources)?;
    let program = Arc::new(loaded.program.ok_or(Failed)?);
    Progress::during(console, common.quiet, !common.outputs.is_empty(), |progress| {
        let run =
            Transcript::record(progress, |host| program.run_with(&common.site_reader(), None, &*disk, options, host));
        // The process is about to end, and the system frees a large model faster than we can.
        let derivation = ManuallyDrop::new(Derivation::new(program, run, disk, common));
        let derived = progress.aside(|| console.report(&derivation.outcome.diagnostics, &derivation.outcome.sources));
        if !derivation.has_model() {
            return derived;
        }
        if !common.quiet {
            let tables = quantities::tables(&derivation.summary());
            progress.aside(|| console.write(&tables));
        }
        progress.writing();
        let written = output::write(&common.outputs, &derivation);
        progress.aside(|| console.report_writing(written))?;
        for target in common.outputs.iter().filter(|_| !common.quiet) {
            progress.print(&format!("wrote {}", target.path.display()));
        }
        derived
    })
}
