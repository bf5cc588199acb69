//! `--page`: the runs as one HTML file, which needs no other.

mod pictures;

use psm_lang::tools;
use psm_syntax::ast::Quantity;
use serde::Serialize;
use serde_json::{Value, json};

use super::row::is_result;
use super::runner::{Runner, Variant};
use super::table::{Entry, Standing, Table};
use crate::console::Failed;
use crate::options::Page;
use crate::values;

const TEMPLATE: &str = include_str!("index.html");
const STYLE: &str = include_str!("style.css");
/// Each after those that it imports.
const MODULES: [&str; 5] = [
    include_str!("runs.js"),
    include_str!("axis.js"),
    include_str!("plot.js"),
    include_str!("details.js"),
    include_str!("main.js"),
];

/// What a search was after. A sweep has none.
#[derive(Default, Serialize)]
pub struct Aims {
    pub objectives: Vec<Objective>,
    pub bounds: Vec<Bound>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Objective {
    pub column: String,
    pub is_maximised: bool,
}

/// Of a requirement.
#[derive(Serialize)]
pub struct Bound {
    pub column: String,
    pub at: f64,
    pub text: String,
    /// The runs that break it.
    pub breakers: Vec<usize>,
}

/// Does nothing unless a page is asked for.
pub fn write(
    page: &Page,
    table: &Table,
    aims: &Aims,
    runner: &Runner,
    variant: &(dyn Fn(usize) -> Variant + Sync),
) -> Result<(), Failed> {
    let Some(path) = &page.path else { return Ok(()) };
    let unwritable = |cause: String| runner.console.fail(format!("cannot write {}: {cause}", path.display()));
    let pictured = pictures::chosen(table, aims, page.pictures);
    let mut pictures = pictures::draw(&pictured, runner, variant).map_err(unwritable)?;
    let run = |(&run, entry): (&usize, &Entry)| {
        let picture = pictures.remove(&run);
        json!({
            "number": run,
            "standing": standing(entry, table),
            "command": runner.command(&variant(run)),
            "picture": picture.as_ref().and_then(|picture| picture.as_ref().ok()),
            "error": entry.row.error().or(picture.as_ref().and_then(|picture| picture.as_ref().err()).map(String::as_str)),
        })
    };
    let runs: Vec<_> = table.entries.iter().map(run).collect();
    let title = runner.file.file_name().unwrap_or_default().to_string_lossy();
    let data = json!({"title": title, "aims": aims, "columns": columns(table), "runs": runs});
    // Without a `<`, no text of the user's can end the element.
    let data = data.to_string().replace('<', "\\u003c");
    let (start, end) = TEMPLATE.split_once("/* data */").unwrap_or_default();
    let html = [start.replace("/* style */", STYLE), data, end.replace("/* script */", &psm_view::script_of(&MODULES))];
    tools::replace_file(path, html.concat().as_bytes()).map_err(|error| unwritable(error.to_string()))
}

fn standing(entry: &Entry, table: &Table) -> &'static str {
    match entry.standing {
        _ if entry.row.has_failed() => "failed",
        _ if !table.is_search => "done",
        Standing::Front => "front",
        Standing::Feasible => "feasible",
        Standing::Infeasible => "infeasible",
    }
}

/// Each with a cell for every run: a number, a text, or null.
fn columns(table: &Table) -> Vec<Value> {
    let axis = |(at, name): (usize, &String)| {
        let texts: Vec<_> = table.entries.values().map(|entry| &entry.values[at]).collect();
        // An id is no amount, and a long seed has more digits than a number in JavaScript.
        let number =
            |text: &&String| values::number(text).filter(|number| name != "feature" && number.value.abs() < 1e15);
        let numbers: Option<Vec<_>> = texts.iter().map(number).collect();
        let is_angle = numbers.iter().flatten().any(|number| number.unit == Some(Quantity::Angle));
        let scale = if is_angle { 1_f64.to_degrees() } else { 1.0 };
        let cells = numbers.map_or_else(|| json!(texts), |all| all.iter().map(|number| number.value * scale).collect());
        json!({"name": name, "isParam": true, "isAngle": is_angle, "cells": cells})
    };
    let quantity = |name: &str| {
        // As in a search, a label or a report that a run lacks is 0.
        let cell = |entry: &Entry| match entry.row.0.get(name) {
            Some(cell) => cell.parse::<f64>().ok(),
            None => (!entry.row.has_failed()).then_some(0.0),
        };
        json!({"name": name, "isParam": false, "isAngle": false, "cells": Vec::from_iter(table.entries.values().map(cell))})
    };
    let quantities = table.quantity_heads().into_iter().filter(|name| is_result(name)).map(quantity);
    table.axes.iter().enumerate().map(axis).chain(quantities).collect()
}
