//! The bill of quantities, as tables for a terminal.

use psm_formats::attribute_text;
use psm_model::{AttributeValue, ElementTotals, Kind, Quantities, Schedule, Summary, Totals};
use unicode_width::UnicodeWidthStr;

/// Of one schedule.
const MOST_ROWS: usize = 100;

/// A heading for each column, then the rows.
pub type Cells = Vec<Vec<String>>;

pub fn tables(Quantities { elements, pieces, schedules, .. }: &Quantities) -> String {
    let mut texts =
        Vec::from_iter((!elements.is_empty()).then(|| aligned(&[of_elements(elements)], |column| column < 2)));
    texts.extend(
        Some(of_pieces(pieces))
            .filter(|tables| !tables.is_empty())
            .map(|tables| aligned(&tables, |column| column == 0)),
    );
    texts.extend(schedules.iter().map(of_schedule));
    if texts.is_empty() { "The model is empty.\n".into() } else { texts.join("\n") }
}

fn of_elements(elements: &[ElementTotals]) -> Cells {
    let volumes = figures(elements.iter().map(|row| row.volume));
    let rows =
        elements.iter().zip(volumes).zip(figures(elements.iter().map(|row| row.area))).map(|((row, volume), area)| {
            vec![format!("  {}", row.kind.name()), row.type_name.clone(), grouped(row.count), volume, area]
        });
    [["elements", "type", "count", "volume m³", "area m²"].map(String::from).into()].into_iter().chain(rows).collect()
}

fn of_pieces(summary: &Summary) -> Vec<Cells> {
    let table = |title: &str, amounts: &str, rows: Vec<(&str, u64, f64)>| {
        let cells = rows.iter().zip(figures(rows.iter().map(|&(.., amount)| Some(amount))));
        let cells = cells.map(|(&(name, count, _), amount)| vec![format!("  {name}"), grouped(count), amount]);
        [[title, "count", amounts].map(String::from).into()].into_iter().chain(cells).collect::<Cells>()
    };
    let mut tables = Vec::new();
    for (kind, title) in [(Kind::Solid, "solids"), (Kind::Void, "voids"), (Kind::Sheet, "sheets")] {
        let rows = summary.labels.iter().filter(|row| row.kind == kind).map(|row| (row.label.as_str(), row.totals));
        let mut rows: Vec<_> = rows.collect();
        if rows.len() > 1 {
            rows.push(("total", summary.totals(kind)));
        }
        let rows = rows.iter().map(|(name, totals)| (*name, totals.count, amount(kind, totals)));
        tables.push(table(title, if kind == Kind::Sheet { "area m²" } else { "volume m³" }, rows.collect()));
    }
    let materials = summary.materials.iter().map(|row| (&*row.material, row.totals.count, row.totals.volume.value()));
    tables.push(table("materials", "volume m³", materials.collect()));
    let reports = summary.reports.iter().map(|(name, report)| (name.as_str(), report.count, report.sum.value()));
    tables.push(table("reports", "sum", reports.collect()));
    tables.retain(|table| table.len() > 1);
    tables
}

fn of_schedule(schedule: &Schedule) -> String {
    let (rows, has_totals) = (&schedule.rows[..schedule.rows.len().min(MOST_ROWS)], schedule.rows.len() > 1);
    let (mut cells, mut is_text) = (vec![Vec::new(); 1 + rows.len() + usize::from(has_totals)], Vec::new());
    for (at, column) in schedule.columns.iter().enumerate() {
        let total = has_totals.then(|| schedule.total(at).map(AttributeValue::Number));
        let values: Vec<_> =
            rows.iter().map(|row| row[at].as_ref()).chain(total.as_ref().map(Option::as_ref)).collect();
        let numbers = values.iter().map(|&value| value?.as_number());
        let is_whole = column.unit.is_none() && numbers.clone().flatten().all(|number| number.fract() == 0.0);
        is_text.push(numbers.clone().all(|number| number.is_none()));
        let texts = values.iter().zip(figures(numbers)).map(|(value, figure)| match value {
            Some(AttributeValue::Number(_)) if !is_whole => figure,
            other => other.map(attribute_text).unwrap_or_default(),
        });
        cells.iter_mut().zip([column.heading()].into_iter().chain(texts)).for_each(|(row, text)| row.push(text));
    }
    if let Some(first) =
        cells.last_mut().filter(|_| has_totals).and_then(|row| row.first_mut()).filter(|one| one.is_empty())
    {
        *first = "total".into();
    }
    let mut lines: Vec<_> =
        aligned(&[cells], |column| is_text[column]).lines().map(|line| format!("  {line}\n")).collect();
    if schedule.rows.len() > rows.len() {
        let more = grouped((schedule.rows.len() - rows.len()) as u64);
        lines.insert(1 + rows.len(), format!("  … and {more} more, which .xlsx and .json list\n"));
    }
    format!("{}\n{}", one_line(&schedule.name), lines.concat())
}

/// Tables with as many columns, which line up through them all.
pub fn aligned(tables: &[Cells], is_left: impl Fn(usize) -> bool) -> String {
    let width = |column: usize| tables.iter().flatten().map(|row| one_line(&row[column]).width()).max().unwrap_or(0);
    let widths: Vec<_> = (0..tables[0][0].len()).map(width).collect();
    let line = |row: &Vec<String>| {
        let padded = row.iter().map(|cell| one_line(cell)).zip(&widths).enumerate().map(|(column, (cell, width))| {
            let gap = " ".repeat(width - cell.width());
            if is_left(column) { cell + &gap } else { gap + &cell }
        });
        Vec::from_iter(padded).join("   ").trim_end().to_owned() + "\n"
    };
    tables.iter().map(|table| table.iter().map(line).collect::<String>()).collect::<Vec<_>>().join("\n")
}

fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// A column of numbers, all with as many decimals.
pub fn figures(amounts: impl Iterator<Item = Option<f64>> + Clone) -> Vec<String> {
    let decimals = amounts.clone().flatten().map(decimals).max().unwrap_or(0);
    amounts.map(|amount| amount.map(|amount| format!("{amount:.decimals$}")).unwrap_or_default()).collect()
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
