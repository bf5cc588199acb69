//! What the page is told in words and figures.

use psm_syntax::{Diagnostic, FileId, Sources};
use serde_json::{Value, json};

use super::source_lines::file_name;
use crate::derivation::Derivation;
use crate::quantities::grouped;
use crate::transcript::Transcript;

pub fn messages(diagnostics: &[Diagnostic], sources: &Sources, transcript: Option<&Transcript>) -> Value {
    let rendered = |wants_errors: bool| -> Vec<_> {
        diagnostics.iter().filter(|one| one.is_error() == wants_errors).map(|one| one.render(sources, false)).collect()
    };
    let prints = transcript.into_iter().flat_map(|Transcript { prints, more_prints, .. }| {
        prints.iter().cloned().chain((*more_prints > 0).then(|| format!("… and {} more", grouped(*more_prints))))
    });
    json!({"errors": rendered(true), "warnings": rendered(false), "prints": prints.collect::<Vec<_>>()})
}

pub fn description(derivation: &Derivation) -> Value {
    let options = &derivation.options;
    json!({
        "title": file_name(&derivation.program.sources().file(FileId::default()).name),
        "summary": psm_formats::summary_json(&derivation.summary()),
        "voids": options.voids,
        "cut": options.cut.map(|cut| json!({"axis": cut.axis.index(), "at": cut.position})),
        "isSelection": options.select.is_some(),
    })
}
