//! What the page is told in words and figures.

use psm_eval::{ParamState, RunOptions};
use psm_model::AttributeValue;
use psm_syntax::{Diagnostic, FileId, Sources};
use serde_json::{Value, json};

use crate::derivation::Derivation;
use crate::options::Common;
use crate::values::shell_word;
use crate::values::unit_name;

pub const MOST_PRINTS: usize = 500;
const LONGEST_LINE: usize = 300;

pub fn messages(diagnostics: &[Diagnostic], sources: &Sources, prints: &[String]) -> Value {
    let rendered = |wants_errors: bool| -> Vec<_> {
        diagnostics.iter().filter(|one| one.is_error() == wants_errors).map(|one| one.render(sources, false)).collect()
    };
    let more = (prints.len() > MOST_PRINTS).then(|| "…".to_owned());
    let prints: Vec<_> = prints.iter().take(MOST_PRINTS).map(|line| cut_short(line)).chain(more).collect();
    json!({"errors": rendered(true), "warnings": rendered(false), "prints": prints})
}

pub fn description(derivation: &Derivation) -> Value {
    let file = &derivation.program.sources().file(FileId::default()).name;
    json!({
        "title": file_name(file),
        "summary": psm_formats::summary_json(&derivation.summary()),
        "params": derivation.outcome.params.iter().filter_map(param).collect::<Vec<_>>(),
        "command": command(file, &derivation.options),
        "voids": derivation.options.voids,
    })
}

/// The tree and the terminals, with the source line of each rule.
pub fn facts(derivation: &Derivation) -> Vec<u8> {
    let sources = derivation.program.sources();
    psm_formats::web::facts(&derivation.export(), |source| {
        let Some(span) = derivation.program.origin(source) else { return Value::Null };
        let (file, (line, _)) = (sources.file(span.file), sources.line_and_column(span));
        let text = file.text.lines().nth(line - 1).unwrap_or_default().trim();
        json!({"file": file_name(&file.name), "line": line, "text": cut_short(text)})
    })
}

/// A page that is sent to someone should not tell where its author keeps files.
fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn cut_short(line: &str) -> String {
    line.char_indices().nth(LONGEST_LINE).map_or(line.into(), |(end, _)| format!("{}…", &line[..end]))
}

fn param(param: &ParamState) -> Option<Value> {
    Some(json!({
        "name": param.name,
        "type": param.type_name,
        "doc": param.doc,
        "value": plain(param.value.as_ref()?),
        "range": param.range,
        "options": param.options.as_ref().map(|options| options.iter().map(plain).collect::<Vec<_>>()),
        "isAngle": param.is_angle,
    }))
}

fn plain(value: &AttributeValue) -> Value {
    match value {
        AttributeValue::Number(number) => json!(number),
        AttributeValue::Boolean(truth) => json!(truth),
        AttributeValue::Text(text) => json!(**text),
        AttributeValue::List(items) => items.iter().map(plain).collect(),
    }
}

/// The `psm run` that gives the same model.
fn command(file: &str, options: &Common) -> String {
    let mut words = vec!["psm".to_owned(), "run".into(), file.into()];
    let mut add =
        |flag: &str, value: Option<String>| words.extend(value.into_iter().flat_map(|value| [flag.into(), value]));
    options.defines.iter().for_each(|(name, value)| add("-D", Some(format!("{name}={value}"))));
    add("--seed", options.seed.map(|seed| seed.to_string()));
    options.lib.iter().for_each(|folder| add("--lib", Some(folder.display().to_string())));
    add("--site", options.site.as_ref().map(|site| site.display().to_string()));
    add("--feature", options.feature.clone());
    options.layer.iter().for_each(|layer| add("--layer", Some(layer.clone())));
    add("--site-units", options.site_units.map(|units| unit_name(units).into()));
    add("--force-units", options.force_units.map(|units| unit_name(units).into()));
    add("--select", options.select.as_ref().map(|selection| selection.text.clone()));
    let usual = RunOptions::default();
    let changed = |value: u64, usual: u64| (value != usual).then(|| value.to_string());
    add("--segments", changed(options.segments.into(), usual.segments.into()));
    add("--max-shapes", changed(options.max_shapes, usual.max_shapes));
    add("--max-steps", changed(options.max_steps, usual.max_steps));
    words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
}
