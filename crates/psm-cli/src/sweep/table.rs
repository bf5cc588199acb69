//! A sweep's rows, as CSV.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use psm_formats::spreadsheet_text;
use psm_lang::Derivation;
use psm_model::{Kind, Summary};

use super::inputs::Inputs;
use super::plan::Plan;
use crate::quantities;

const TOTALS: [&str; 7] = ["error", "solids", "solids.volume", "voids", "voids.volume", "sheets", "sheets.area"];
/// Of the columns for labels and reports.
const PREFIXES: [&str; 4] = ["solid.", "void.", "sheet.", "report."];
/// The last column.
const INPUTS: &str = "run.inputs";
/// Results that differ by a smaller share are the same.
const ROUNDING: f64 = 1e-6;

/// A run's results by their columns.
#[derive(Default)]
pub struct Row(BTreeMap<String, String>);

impl Row {
    pub fn new(derivation: &Derivation, inputs: Result<Inputs, String>) -> Row {
        inputs.map_or_else(|error| Row::failed(&error), |inputs| Row::of(&derivation.summary(), &inputs))
    }

    fn of(summary: &Summary, inputs: &Inputs) -> Row {
        let mut row = Row([(INPUTS.into(), inputs.to_string())].into());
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

    fn failed(error: &str) -> Row {
        Row([("error".into(), spreadsheet_text(error).into())].into())
    }

    pub fn has_failed(&self) -> bool {
        self.0.contains_key("error")
    }

    /// Missing in the tables of psm's first release.
    pub fn inputs(&self) -> Option<Inputs> {
        self.0.get(INPUTS).map(|cell| Inputs::parse(cell))
    }

    /// The first of its totals, labels and reports that another try at the same run does not give.
    pub fn difference(&self, again: &Row) -> Option<String> {
        if let Some(error) = again.0.get("error") {
            return Some(format!("now fails ({error})"));
        }
        // A user may have added columns of their own.
        let is_result = |name: &str| TOTALS.contains(&name) || PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        self.0.iter().filter(|(name, _)| is_result(name)).find_map(|(name, then)| {
            let now = again.0.get(name).map_or("nothing", String::as_str);
            let is_near = |(a, b): (f64, f64)| (a - b).abs() <= ROUNDING * a.abs().max(b.abs()).max(1e-3);
            let is_same = then == now || then.parse().ok().zip(now.parse().ok()).is_some_and(is_near);
            (!is_same).then(|| format!("has {then} for `{name}` there, and now gives {now}"))
        })
    }
}

pub struct Table<'a> {
    plan: &'a Plan,
    /// By the number of their run.
    pub rows: BTreeMap<usize, Row>,
}

impl<'a> Table<'a> {
    pub fn new(plan: &'a Plan) -> Self {
        Table { plan, rows: BTreeMap::new() }
    }

    /// The columns that say which run a row is. A param named like another column is marked as one.
    fn key_heads(&self) -> Vec<String> {
        let mut heads = vec!["run".to_owned()];
        for (at, axis) in self.plan.axes.iter().enumerate() {
            let is_taken = axis.name == "run"
                || TOTALS.contains(&&*axis.name)
                || self.plan.axes[at + 1..].iter().any(|later| later.name == axis.name);
            heads.push(if is_taken || heads.contains(&axis.name) {
                format!("param.{}", axis.name)
            } else {
                axis.name.clone()
            });
        }
        heads
    }

    fn key(&self, run: usize) -> Vec<String> {
        let cell =
            |value: &str| if value.parse::<f64>().is_ok() { value.into() } else { spreadsheet_text(value).into() };
        [run.to_string()].into_iter().chain(self.plan.values(run).into_iter().map(cell)).collect()
    }

    pub fn to_csv(&self) -> io::Result<Vec<u8>> {
        let named = self.rows.values().flat_map(|row| row.0.keys().map(String::as_str));
        let further: BTreeSet<_> = named.filter(|name| !TOTALS.contains(name) && *name != INPUTS).collect();
        let columns: Vec<_> = TOTALS.into_iter().chain(further).chain([INPUTS]).collect();
        let mut csv = csv::Writer::from_writer(Vec::new());
        csv.write_record(self.key_heads().iter().map(String::as_str).chain(columns.iter().copied()))?;
        for (&run, row) in &self.rows {
            let results = columns.iter().map(|&column| row.0.get(column).map_or("", String::as_str));
            csv.write_record(self.key(run).iter().map(String::as_str).chain(results))?;
        }
        csv.into_inner().map_err(|error| error.into_error())
    }

    /// Takes over the rows of an earlier table. One with any row of another sweep is refused.
    pub fn resume(&mut self, csv: &[u8]) -> Result<(), String> {
        let mut reader = csv::Reader::from_reader(csv);
        let heads = reader.headers().map_err(|error| error.to_string())?.clone();
        let key_heads = self.key_heads();
        if !heads.is_empty()
            && !heads.iter().take(key_heads.len() + 1).eq(key_heads.iter().map(String::as_str).chain(["error"]))
        {
            return Err(format!("its columns are not those of this sweep ({}, error, …)", key_heads.join(", ")));
        }
        for (line, record) in (2..).zip(reader.records()) {
            let record = record.map_err(|error| error.to_string())?;
            let is_ours = |&run: &usize| run < self.plan.count && record.iter().take(key_heads.len()).eq(self.key(run));
            let run = record[0]
                .parse()
                .ok()
                .filter(is_ours)
                .ok_or(format!("row {line} is no run of this sweep: its site, params or seed differ"))?;
            let results = heads.iter().zip(&record).skip(key_heads.len()).filter(|(_, cell)| !cell.is_empty());
            self.rows.insert(run, Row(results.map(|(head, cell)| (head.into(), cell.into())).collect()));
        }
        Ok(())
    }
}
