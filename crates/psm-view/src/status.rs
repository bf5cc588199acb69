//! What the page is told in words and figures.

use indicatif::HumanCount;
use psm_lang::{Derivation, OutputOptions, Transcript, tools};
use psm_syntax::{Diagnostic, FileId, Sources};
use serde_json::{Value, json};

use crate::source_lines::file_name;

pub fn messages(diagnostics: &[Diagnostic], sources: &Sources, transcript: Option<&Transcript>) -> Value {
    let rendered = |wants_errors: bool| -> Vec<_> {
        diagnostics.iter().filter(|one| one.is_error() == wants_errors).map(|one| one.render(sources, false)).collect()
    };
    let prints = transcript.into_iter().flat_map(|Transcript { prints, more_prints, .. }| {
        prints.iter().cloned().chain((*more_prints > 0).then(|| format!("… and {} more", HumanCount(*more_prints))))
    });
    json!({"errors": rendered(true), "warnings": rendered(false), "prints": prints.collect::<Vec<_>>()})
}

pub fn description(derivation: &Derivation, output: &OutputOptions) -> Value {
    let export = tools::export_spec(derivation, output);
    json!({
        "title": file_name(&derivation.program().sources().file(FileId::default()).name),
        "summary": psm_formats::summary_json(&derivation.summary()),
        "voids": export.voids,
        "cut": export.cut.map(|cut| json!({"axis": cut.axis.index(), "at": cut.position})),
        "isSelection": derivation.is_selection(),
    })
}
