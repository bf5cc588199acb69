//! `psm run`

use psm_eval::{Outcome, Program, Status};
use psm_model::Summary;
use psm_syntax::Diagnostic;

use crate::console::Console;
use crate::disk::Disk;
use crate::options::{Common, Run};
use crate::progress::Progress;
use crate::{Failed, interrupt, output, quantities};

pub fn run(Run { file, common }: &Run, console: &Console) -> Result<(), Failed> {
    let options = common.prepare();
    interrupt::end_process();
    let disk = Disk::default();
    let loaded = Program::load(&disk, file, &common.lib);
    console.report(&loaded.diagnostics, &loaded.sources)?;
    let program = loaded.program.ok_or(Failed)?;
    Progress::during(console, common.quiet, !common.outputs.is_empty(), |progress| {
        let outcome = program.run(&disk, &options, progress);
        let derived = progress.aside(|| console.report(&outcome.diagnostics, &outcome.sources));
        let has_model = matches!(outcome.status, Status::Done | Status::SomeSitesFailed);
        let delivered = if has_model { deliver(&program, &outcome, common, &disk, progress, console) } else { Ok(()) };
        // The process is about to end, and the system frees a large model faster than we can.
        std::mem::forget(outcome);
        derived.and(delivered)
    })
}

fn deliver(
    program: &Program,
    outcome: &Outcome,
    options: &Common,
    inputs: &Disk,
    progress: &Progress,
    console: &Console,
) -> Result<(), Failed> {
    if options.quiet && options.outputs.is_empty() {
        return Ok(());
    }
    let terminals = output::selected(outcome, options);
    if let Some(selection) = &options.select {
        let nothing = || Diagnostic::warning(None, format!("--select {} finds no terminal", selection.text));
        let warning =
            program.query_warning(&selection.query, false, None).or_else(|| terminals.is_empty().then(nothing));
        progress.aside(|| console.report(warning.as_slice(), &outcome.sources))?;
    }
    if !options.quiet {
        let summary = psm_eval::on_pool(|| Summary::new(&outcome.model, &terminals));
        progress.aside(|| console.write(&quantities::tables(&summary)));
    }
    progress.writing();
    let written = output::write(&options.outputs, &output::export(outcome, &terminals, options), inputs);
    progress.aside(|| {
        written.map_err(|message| console.fail(message))?;
        for target in options.outputs.iter().filter(|_| !options.quiet) {
            console.print(&format!("wrote {}", target.path.display()));
        }
        Ok(())
    })
}
