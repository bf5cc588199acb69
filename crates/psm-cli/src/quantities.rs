//! The bill of quantities, as tables for a terminal.

use psm_model::{Kind, Summary, Totals};
use unicode_width::UnicodeWidthStr;

pub fn tables(summary: &Summary) -> String {
    if summary.labels.is_empty() && summary.reports.is_empty() {
        return "The model is empty.\n".into();
    }
    let mut tables = Vec::new();
    for (kind, title) in [(Kind::Solid, "solids"), (Kind::Void, "voids"), (Kind::Sheet, "sheets")] {
        let rows = summary.labels.iter().filter(|row| row.kind == kind).map(|row| (row.label.as_str(), row.totals));
        let mut rows: Vec<_> = rows.collect();
        if rows.len() > 1 {
            rows.push(("total", summary.totals(kind)));
        }
        tables.push(Table::of_totals(title, kind, &rows));
    }
    let materials: Vec<_> = summary.materials.iter().map(|row| (&*row.material, row.totals)).collect();
    tables.push(Table::of_totals("materials", Kind::Solid, &materials));
    let reports = summary.reports.iter().map(|(name, report)| (name.as_str(), report.count, report.sum.value()));
    tables.push(Table { heads: ["reports", "count", "sum"], rows: reports.collect() });

    let tables: Vec<_> = tables.iter().filter(|table| !table.rows.is_empty()).map(Table::cells).collect();
    let widths = [0, 1, 2].map(|column| tables.iter().flatten().map(|row| row[column].width()).max().unwrap_or(0));
    let line = |row: &[String; 3]| {
        let [a, b, c] = [0, 1, 2].map(|column| " ".repeat(widths[column] - row[column].width()));
        format!("{}{a}   {b}{}   {c}{}\n", row[0], row[1], row[2])
    };
    tables.iter().map(|table| table.iter().map(line).collect::<String>()).collect::<Vec<_>>().join("\n")
}

struct Table<'a> {
    heads: [&'a str; 3],
    rows: Vec<(&'a str, u64, f64)>,
}

impl<'a> Table<'a> {
    fn of_totals(title: &'a str, kind: Kind, rows: &[(&'a str, Totals)]) -> Self {
        Table {
            heads: [title, "count", if kind == Kind::Sheet { "area m²" } else { "volume m³" }],
            rows: rows.iter().map(|(name, totals)| (*name, totals.count, amount(kind, totals))).collect(),
        }
    }

    fn cells(&self) -> Vec<[String; 3]> {
        let decimals = self.rows.iter().map(|&(.., amount)| decimals(amount)).max().unwrap_or(0);
        let row = |&(name, count, amount): &(&str, u64, f64)| {
            [format!("  {}", name.replace(char::is_control, " ")), grouped(count), format!("{amount:.decimals$}")]
        };
        [self.heads.map(String::from)].into_iter().chain(self.rows.iter().map(row)).collect()
    }
}

/// A sheet's area, or else the volume.
pub fn amount(kind: Kind, totals: &Totals) -> f64 {
    if kind == Kind::Sheet { totals.area.value() } else { totals.volume.value() }
}

/// Three, or as many as show three digits.
pub fn decimals(amount: f64) -> usize {
    if amount == 0.0 { 3 } else { (2.0 - amount.abs().log10().floor()).clamp(3.0, 12.0) as usize }
}

/// `1,234,567`
pub fn grouped(count: u64) -> String {
    indicatif::HumanCount(count).to_string()
}
