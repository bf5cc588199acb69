//! The numbers that objectives and requirements name.

use std::collections::{BTreeMap, BTreeSet};

use psm_geometry::Number;
use psm_model::{Report, Summary};
use psm_syntax::{Diagnostic, nearest_name};

use crate::batch::row::{Row, TOTALS};
use crate::values;

type Statistic = fn(&Report) -> f64;

/// Each with what it is if nothing was reported.
const STATISTICS: [(&str, Statistic, Option<f64>); 4] = [
    ("min", |report| report.min, None),
    ("max", |report| report.max, None),
    ("mean", |report| report.sum.value() / report.count as f64, None),
    ("count", |report| report.count as f64, Some(0.0)),
];
/// The most reports that a message lists.
const MOST_LISTED: usize = 30;

/// To twelve digits, so that the noise of sums neither breaks a requirement nor puts a run on the front.
pub fn rounded(number: f64) -> f64 {
    Number(number).to_string().parse().unwrap_or(number)
}

pub struct Figure {
    /// As the user wrote it.
    pub name: String,
    /// Its heading in the table.
    pub column: String,
    source: Source,
    /// What it counts as in a run that lacks it.
    pub otherwise: Option<f64>,
}

enum Source {
    Column,
    Statistic { report: String, of: Statistic },
    Axis(usize),
}

impl Figure {
    /// Reads it from a run, and puts it into that run's row as it will be compared.
    pub fn measure(&self, summary: &Summary, values: &[String], row: &mut Row) -> Option<f64> {
        let number = rounded(match &self.source {
            Source::Axis(at) => return Some(rounded(values::number(&values[*at])?.value)),
            Source::Column => row.0.get(&self.column)?.parse().ok()?,
            Source::Statistic { report, of } => of(&summary.reports.iter().find(|(name, _)| name == report)?.1),
        });
        row.0.insert(self.column.clone(), number.to_string());
        Some(number)
    }
}

/// What the runs of a program are known to give.
#[derive(Default)]
pub struct Vocabulary {
    /// Of totals, labels and reports.
    columns: BTreeSet<String>,
    /// The position of each axis that holds numbers, by its heading.
    axes: BTreeMap<String, usize>,
}

impl Vocabulary {
    pub fn new(axes: BTreeMap<String, usize>) -> Vocabulary {
        Vocabulary { columns: TOTALS[1..].iter().map(|&column| column.into()).collect(), axes }
    }

    pub fn learn(&mut self, row: Row) {
        self.columns.extend(row.0.into_keys());
    }

    pub fn learn_report(&mut self, name: &str) {
        self.columns.insert(format!("report.{name}"));
    }

    fn reports(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().filter_map(|column| column.strip_prefix("report."))
    }

    pub fn figure(&self, name: &str) -> Option<Figure> {
        let figure =
            |column: &str, source, otherwise| Figure { name: name.into(), column: column.into(), source, otherwise };
        let quantity = |column: &str| {
            let sum = |column: &str| self.columns.contains(column).then(|| figure(column, Source::Column, Some(0.0)));
            sum(column).or_else(|| {
                let (whole, part) = column.rsplit_once('.').filter(|(whole, _)| self.columns.contains(*whole))?;
                let report = whole.strip_prefix("report.")?.into();
                match STATISTICS.iter().find(|(own, ..)| *own == part) {
                    Some(&(_, of, otherwise)) => Some(figure(column, Source::Statistic { report, of }, otherwise)),
                    None => sum(whole).filter(|_| part == "sum"),
                }
            })
        };
        let axis = || self.axes.get(name).map(|&at| figure(name, Source::Axis(at), None));
        quantity(&format!("report.{name}")).or_else(|| quantity(name)).or_else(axis)
    }

    pub fn unknown(&self, name: &str) -> Diagnostic {
        let mut reports: Vec<_> = self.reports().take(MOST_LISTED + 1).collect();
        if let Some(last) = reports.get_mut(MOST_LISTED) {
            *last = "…";
        }
        let known = match reports.is_empty() {
            true => "the program reports nothing".into(),
            false => format!("the reports are {}", reports.join(", ")),
        };
        let names = self.reports().chain(self.columns.iter().chain(self.axes.keys()).map(String::as_str));
        let hint = match nearest_name(name, names) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => {
                "write report(\"NAME\", number) in the program; NAME is then the sum, and NAME.max, .min, .mean and \
                     .count the rest. Columns of the table, such as solids.volume, serve too"
                    .into()
            }
        };
        Diagnostic::error(None, format!("there is no report or column of numbers `{name}`: {known}")).with_hint(hint)
    }
}
