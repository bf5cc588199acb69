//! What one run gave.

use std::collections::BTreeMap;

use psm_formats::spreadsheet_text;
use psm_lang::Derivation;
use psm_model::{Kind, Summary};

use super::inputs::Inputs;
use crate::quantities;

pub const TOTALS: [&str; 7] = ["error", "solids", "solids.volume", "voids", "voids.volume", "sheets", "sheets.area"];
/// Of the columns for labels and reports.
const PREFIXES: [&str; 4] = ["solid.", "void.", "sheet.", "report."];
/// The last column.
pub const INPUTS: &str = "run.inputs";
/// Results that differ by a smaller share are the same.
const ROUNDING: f64 = 1e-6;

/// Whether psm fills this column from a model. A user may have added columns of their own.
pub fn is_result(column: &str) -> bool {
    TOTALS.contains(&column) || PREFIXES.iter().any(|prefix| column.starts_with(prefix))
}

/// A run's results by their columns.
#[derive(Default)]
pub struct Row(pub BTreeMap<String, String>);

impl Row {
    pub fn new(derivation: &Derivation, inputs: Result<Inputs, String>) -> Row {
        inputs.map_or_else(|error| Row::failed(&error), |inputs| Row::of(&derivation.summary()).made_from(&inputs))
    }

    pub fn of(summary: &Summary) -> Row {
        let mut row = Row::default();
        let mut add = |name: &str, kind: Kind, count: u64, amount: f64| {
            let measure = if kind == Kind::Sheet { "area" } else { "volume" };
            row.0.extend([(name.into(), count.to_string()), (format!("{name}.{measure}"), amount.to_string())]);
        };
        for kind in [Kind::Solid, Kind::Void, Kind::Sheet] {
            let totals = summary.totals(kind);
            add(&format!("{}s", kind.name()), kind, totals.count, quantities::amount(kind, &totals));
        }
        for label in &summary.labels {
            let name = format!("{}.{}", label.kind.name(), label.label);
            add(&name, label.kind, label.totals.count, quantities::amount(label.kind, &label.totals));
        }
        row.0.extend(
            summary.reports.iter().map(|(name, report)| (format!("report.{name}"), report.sum.value().to_string())),
        );
        row
    }

    pub fn failed(error: &str) -> Row {
        Row([("error".into(), spreadsheet_text(error).into())].into())
    }

    pub fn made_from(mut self, inputs: &Inputs) -> Row {
        self.0.insert(INPUTS.into(), inputs.to_string());
        self
    }

    pub fn error(&self) -> Option<&str> {
        self.0.get("error").map(String::as_str)
    }

    pub fn has_failed(&self) -> bool {
        self.error().is_some()
    }

    /// Missing in the tables of psm's first release.
    pub fn inputs(&self) -> Option<Inputs> {
        self.0.get(INPUTS).map(|cell| Inputs::parse(cell))
    }

    /// The first of its totals, labels and reports that another try at the same run does not give.
    pub fn difference(&self, again: &Row) -> Option<String> {
        if let Some(error) = again.error() {
            return Some(format!("now fails ({error})"));
        }
        self.0.iter().filter(|(name, _)| is_result(name)).find_map(|(name, then)| {
            let now = again.0.get(name).map_or("nothing", String::as_str);
            let is_near = |(a, b): (f64, f64)| (a - b).abs() <= ROUNDING * a.abs().max(b.abs()).max(1e-3);
            let is_same = then == now || then.parse().ok().zip(now.parse().ok()).is_some_and(is_near);
            (!is_same).then(|| format!("has {then} for `{name}` there, and now gives {now}"))
        })
    }
}
