//! `psm run`

use psm_lang::{Diagnostic, Host, Program, View, tools};

use crate::console::{Console, Failed};
use crate::options::{Common, Run};
use crate::progress::Progress;
use crate::{interrupt, quantities};

pub fn run(Run { file, common }: &Run, console: &Console) -> Result<(), Failed> {
    interrupt::end_process();
    for warning in idle_options(common) {
        console.tell(warning);
    }
    let engine = common.engine();
    // Staying on its threads spares each stage a hand-over.
    engine.install(|| derive_and_write(&console.load(&engine, file)?, common, console))
}

/// Warnings about options that none of the outputs takes notice of.
fn idle_options(common: &Common) -> Vec<Diagnostic> {
    let writes =
        |extensions: &[&str]| common.outputs.iter().any(|target| extensions.contains(&target.format.extension()));
    let (has_drawing, has_picture) = (writes(&["pdf", "svg", "dxf"]), writes(&["png"]) && common.drawing.is_none());
    let warning = |message: String, hint: &str| Diagnostic::warning(None, message).with_hint(hint);
    let mut warnings = Vec::new();
    if !matches!(common.view, View::Iso | View::Top) && has_drawing && !has_picture {
        let hint =
            "for an elevation, write --drawing \"South elevation\", or cut in front of the model, as with --cut z=100";
        warnings.push(warning("--view is only for .png; a drawing is a plan".into(), hint));
    }
    let first_given = |options: &[(&'static str, bool)]| {
        options.iter().copied().find(|(_, is_given)| *is_given && !common.outputs.is_empty())
    };
    let of_pictures =
        [("camera", common.camera.is_some()), ("eye", common.eye.is_some()), ("sun", common.sun.is_some())];
    if let Some((name, _)) = first_given(&of_pictures).filter(|_| !has_picture && !writes(&["html"])) {
        warnings.push(warning(format!("--{name} is only for pictures"), "write a .png, without --drawing"));
    }
    let of_drawings = [
        ("drawing", common.drawing.is_some()),
        ("scale", common.scale.is_some()),
        ("sheet", common.sheet.is_some()),
        ("title", common.title.is_some()),
    ];
    if let Some((name, _)) = first_given(&of_drawings).filter(|_| !has_drawing && (has_picture || !writes(&["png"]))) {
        warnings.push(warning(
            format!("--{name} is only for drawings"),
            "write a .pdf, .svg or .dxf, or a .png with --drawing",
        ));
    }
    warnings
}

fn derive_and_write(program: &Program, common: &Common, console: &Console) -> Result<(), Failed> {
    let options = common.overrides().applied_to(common.options());
    Progress::during(console, common.quiet, !common.outputs.is_empty(), |progress| {
        let refuse = |error| progress.aside(|| console.refuse(error));
        let outputs = common.outputs_to(&common.outputs);
        let mut export = tools::export(program, &options, outputs, !common.quiet, progress).map_err(refuse)?;
        let derived = progress.aside(|| console.show(&export.messages()));
        if !export.has_model() {
            return derived;
        }
        if !common.quiet {
            let tables = quantities::tables(&export.quantities().map_err(refuse)?);
            progress.aside(|| console.write(&tables));
        }
        progress.writing();
        let written = export.finish();
        // The process is about to end, and the system frees a large model faster than we can.
        std::mem::forget(export);
        progress.aside(|| console.report_writing(written))?;
        for target in common.outputs.iter().filter(|_| !common.quiet) {
            progress.print(&format!("wrote {}", target.path.display()));
        }
        derived
    })
}
