//! What the page is told in words and figures.

use indicatif::HumanCount;
use psm_formats::attribute_text;
use psm_lang::model::{AttributeValue, Quantities};
use psm_lang::{Derivation, OutputOptions, Transcript, tools};
use psm_syntax::{Diagnostic, FileId, Sources};
use serde_json::{Value, json};

use crate::source_lines::file_name;

const MOST_ROWS: usize = 300;

pub fn messages(diagnostics: &[Diagnostic], sources: &Sources, transcript: Option<&Transcript>) -> Value {
    let rendered = |wants_errors: bool| -> Vec<_> {
        diagnostics.iter().filter(|one| one.is_error() == wants_errors).map(|one| one.render(sources, false)).collect()
    };
    let prints = transcript.into_iter().flat_map(|Transcript { prints, more_prints, .. }| {
        prints.iter().cloned().chain((*more_prints > 0).then(|| format!("… and {} more", HumanCount(*more_prints))))
    });
    json!({"errors": rendered(true), "warnings": rendered(false), "prints": prints.collect::<Vec<_>>()})
}

pub fn description(derivation: &Derivation, output: &OutputOptions) -> psm_formats::Result<Value> {
    let export = tools::export_spec(derivation, output);
    let quantities = derivation.quantities().map_err(|error| psm_formats::Error::Content(error.to_string()))?;
    Ok(json!({
        "title": file_name(&derivation.program().sources().file(FileId::default()).name),
        "summary": summary(quantities),
        "voids": export.voids,
        "cut": export.cut.map(|cut| json!({"axis": cut.axis.index(), "at": cut.position})),
        "isSelection": derivation.is_selection(),
    }))
}

/// As in a `.json` file, but each schedule has its headings and totals, and no more rows than the page lists.
fn summary(mut quantities: Quantities) -> Value {
    let schedules = std::mem::take(&mut quantities.schedules).into_iter().map(|schedule| {
        let cell = |value: &AttributeValue| value.as_number().map_or_else(|| attribute_text(value).into(), Value::from);
        let rows = schedule
            .rows
            .iter()
            .take(MOST_ROWS)
            .map(|row| Vec::from_iter(row.iter().map(|one| one.as_ref().map(cell))));
        json!({
            "name": *schedule.name,
            "headings": Vec::from_iter(schedule.columns.iter().map(|column| column.heading())),
            "rows": Vec::from_iter(rows),
            "count": schedule.rows.len(),
            "totals": Vec::from_iter((0..schedule.columns.len()).map(|column| schedule.total(column))),
        })
    });
    let mut summary = psm_formats::quantities_json(&quantities);
    summary["schedules"] = schedules.collect();
    summary
}
