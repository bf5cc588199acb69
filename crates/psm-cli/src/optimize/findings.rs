//! What the terminal says at the end of a search.

use psm_geometry::Number;
use psm_syntax::Diagnostic;

use super::results::Results;
use super::study::Study;
use crate::batch::evenly;
use crate::quantities::{Cells, aligned, figures};

/// Of the front.
const MOST_ROWS: usize = 12;

/// The runs on the front, with what was varied and what it gave. With a single objective, also the command for the best.
pub fn front_table(study: &Study, results: &Results) -> String {
    let front = results.front();
    let shown = evenly(&front, MOST_ROWS);
    let mut cells: Cells = vec![Vec::new(); 1 + shown.len()];
    let mut add = |head: &str, texts: Vec<String>| {
        cells.iter_mut().zip([head.to_owned()].into_iter().chain(texts)).for_each(|(row, text)| row.push(text));
    };
    add("  run", shown.iter().map(usize::to_string).collect());
    let mut columns = Vec::new();
    for (at, head) in
        results.table.axes.iter().enumerate().filter(|&(at, _)| study.space.variables()[at].gene().count > 1)
    {
        add(head, shown.iter().map(|run| results.table.entries[run].values[at].clone()).collect());
        columns.push(head);
    }
    for (at, figure) in study.goals.figures.iter().enumerate() {
        if !columns.contains(&&figure.column) {
            add(&figure.name, figures(shown.iter().map(|run| Some(results.measured[run].numbers[at]))));
            columns.push(&figure.column);
        }
    }
    let mut text = aligned(&[cells], |_| false);
    if front.len() > shown.len() {
        text += &format!("  … and {} more between these\n", front.len() - shown.len());
    }
    if let Some(&best) = front.first().filter(|_| study.goals.objectives().len() == 1) {
        text += &format!("to make run {best} again: {}\n", study.runner.command(&results.variant(best)));
    }
    text
}

/// About runs that failed, and figures that runs on the front lack. It is an error if no run is feasible.
pub fn remarks(study: &Study, results: &Results) -> Vec<Diagnostic> {
    let mut remarks = Vec::new();
    let entries = &results.table.entries;
    let mut errors = entries.iter().filter_map(|(run, entry)| Some((run, entry.row.error()?)));
    if let Some((run, error)) = errors.next() {
        let (failed, all) = (1 + errors.count(), entries.len());
        let message = format!("{failed} of {all} runs failed; the column `error` says why");
        let remark = if failed == all { Diagnostic::error(None, message) } else { Diagnostic::warning(None, message) };
        remarks.push(remark.with_hint(format!("run {run}: {error}")));
    }
    let by_violation = |a: &&usize, b: &&usize| {
        results.measured[*a].score.violation().total_cmp(&results.measured[*b].score.violation())
    };
    let Some(&nearest) = results.measured.keys().min_by(by_violation) else { return remarks };
    let front = results.front();
    for (at, figure) in study.goals.figures.iter().enumerate() {
        // It may owe its place to that.
        if let Some(run) = front.iter().find(|run| results.measured[run].readings[at].is_none()) {
            let message = format!("run {run} is on the front, but has no `{}`, which counted as 0", figure.name);
            remarks.push(Diagnostic::warning(None, message));
        }
    }
    let broken = study.goals.required(&results.measured[&nearest].numbers);
    let broken = broken.filter(|(requirement, number)| requirement.excess(*number) > 0.0);
    let broken: Vec<_> =
        broken.map(|(requirement, number)| format!("{} for `{requirement}`", Number(number))).collect();
    if !broken.is_empty() {
        let message =
            format!("no run meets the requirements; run {nearest} came nearest, with {}", broken.join(" and "));
        let hint = format!("to make run {nearest} again: {}", study.runner.command(&results.variant(nearest)));
        remarks.push(Diagnostic::error(None, message).with_hint(hint));
    }
    remarks
}
