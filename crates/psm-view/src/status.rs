//! What the page is told in words and figures.

use indicatif::HumanCount;
use psm_draw::ExportSpec;
use psm_draw::coloring::Coloring;
use psm_formats::attribute_text;
use psm_lang::model::{AttributeValue, Quantities, TerminalId};
use psm_lang::{Derivation, OutputOptions, Perspective, Sunlight, Transcript, View, tools};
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
    let cameras = export.model.presentation().cameras.iter();
    Ok(json!({
        "title": file_name(&derivation.program().sources().file(FileId::default()).name),
        "summary": summary(quantities),
        "voids": export.voids,
        "cut": export.cut.map(|cut| json!({"axis": cut.axis.index(), "at": cut.position})),
        "isSelection": derivation.is_selection(),
        "cameras": Vec::from_iter(cameras.map(|(name, camera)| json!({"name": **name, "perspective": perspective(camera)}))),
        "view": {
            "camera": export.camera,
            "perspective": export.perspective.as_ref().map(perspective),
            "isPlan": export.view == View::Top,
        },
        "attributes": attributes(&export),
        "colorBy": export.color_by,
        "location": export.location().map(|place| json!({"latitude": place.latitude, "longitude": place.longitude, "north": place.north})),
        "sun": sun(export.sun),
    }))
}

/// This runs at every save, so it asks about only one terminal of each style.
fn attributes(export: &ExportSpec) -> Vec<String> {
    let mut seen = Vec::new();
    let is_new = |id: &TerminalId| {
        let style = export.model.terminal(*id).style().index();
        if style >= seen.len() {
            seen.resize(style + 1, false);
        }
        !std::mem::replace(&mut seen[style], true)
    };
    let firsts: Vec<_> = export.terminals.iter().copied().filter(is_new).collect();
    Coloring::choices(&ExportSpec::new(export.model, &firsts)).into_iter().map(String::from).collect()
}

pub fn perspective(camera: &Perspective) -> Value {
    json!({"eye": camera.eye().to_array(), "at": camera.at().to_array(), "lens": camera.lens()})
}

fn sun(sun: Sunlight) -> Value {
    match sun {
        Sunlight::Off => json!({"kind": "off"}),
        Sunlight::Angles { azimuth, altitude } => json!({"kind": "angles", "azimuth": azimuth, "altitude": altitude}),
        Sunlight::Real { date, minutes } => json!({"kind": "real", "date": date.to_string(), "minutes": minutes}),
        _ => json!({"kind": "studio"}),
    }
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
