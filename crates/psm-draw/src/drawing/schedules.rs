//! The tables of a set, in columns that run on over as many sheets as they need.

use glam::{DVec2, dvec2};
use psm_geometry::Number;
use psm_import::Result;
use psm_model::{AttributeValue, Color, ScheduleColumn, Sum};

use super::layout::area;
use crate::page::{Align, Extent, INK, Mark, Pen, Purpose, Text, corners, font};
use crate::spec::ExportSpec;
use crate::tables::{self, Table};
use crate::text::attribute_text;

/// Millimetres, like the next five.
const ROW: f64 = 4.8;
const TEXT: f64 = 2.5;
const HEADING: f64 = 8.0;
const CELL_GAP: f64 = 5.0;
const WIDEST_CELL: f64 = 55.0;
const TABLE_GAP: f64 = 10.0;
/// More are of no use on paper.
const MOST_ROWS: usize = 2000;
const STRIPE: Color = Color([0.955; 3]);

/// A table as text.
struct Typeset {
    name: String,
    /// The width of each, and whether it holds numbers.
    columns: Vec<(f64, bool)>,
    headings: Vec<String>,
    rows: Vec<Vec<String>>,
    totals: Option<Vec<String>>,
}

/// The marks of each sheet.
pub fn sheets(export: &ExportSpec, size: DVec2, warnings: &mut Vec<String>) -> Result<Vec<Vec<Mark>>> {
    let (low, high) = area(size);
    let (low, high) = (low + 4.0, high - 4.0);
    let mut all = tables::all(export)?;
    // The totals of the whole model come last.
    all.rotate_left(1);
    let has = |name: &str| all.iter().any(|sheet| sheet.name == name);
    let is_told = |kind: &str| {
        if kind == "voids" { has("Rooms") } else { matches!(kind, "solids" | "materials") && has("Materials") }
    };
    let mut flow = Flow { area: (low, high), sheets: Vec::new(), corner: high, right: high.x };
    for (name, table) in all.iter().flat_map(|sheet| sheet.tables.iter().map(move |table| (&sheet.name, table))) {
        if name == "Quantities" && is_told(&table.columns[0].name) {
            continue;
        }
        let name = if name == "Quantities" { format!("Quantities: {}", table.columns[0].name) } else { name.clone() };
        let table_text = Typeset::new(name, table, high.x - low.x);
        if table.rows.len() > MOST_ROWS || table_text.columns.len() < table.columns.len() {
            let (name, rows, columns) = (&table_text.name, table_text.rows.len(), table_text.columns.len());
            warnings.push(format!(
                "the schedule \"{name}\" is cut short to {rows} rows of {columns} columns; an .xlsx has it whole"
            ));
        }
        flow.add(&table_text);
    }
    Ok(flow.sheets)
}

impl Typeset {
    fn new(name: String, table: &Table, room: f64) -> Typeset {
        let numbers = |column: usize| table.rows.iter().filter_map(move |row| row[column].as_ref()?.as_number());
        let places: Vec<_> =
            table.columns.iter().enumerate().map(|(at, column)| decimals(column, numbers(at))).collect();
        let cell = |(at, value): (usize, &Option<AttributeValue>)| match value {
            Some(AttributeValue::Number(number)) => figure(*number, places[at]),
            other => other.as_ref().map(|value| font::one_line(&attribute_text(value))).unwrap_or_default(),
        };
        let rows: Vec<Vec<_>> =
            table.rows.iter().take(MOST_ROWS).map(|row| row.iter().enumerate().map(cell).collect()).collect();
        let total = |(at, column): (usize, &ScheduleColumn)| match column.is_sum {
            true => figure(Sum::of(numbers(at)), places[at]),
            false => if at == 0 { "total" } else { "" }.into(),
        };
        let has_totals = table.has_totals && table.rows.len() > 1 && table.columns.iter().any(|column| column.is_sum);
        let totals: Option<Vec<_>> = has_totals.then(|| table.columns.iter().enumerate().map(total).collect());
        let headings: Vec<_> = table.columns.iter().map(|column| font::one_line(&column.heading())).collect();
        let mut left = room;
        let columns = (0..headings.len()).map(|at| {
            let bold = [&headings].into_iter().chain(&totals).map(|row| font::width(&row[at], true));
            let widest = rows.iter().map(|row| font::width(&row[at], false)).chain(bold).fold(0.0, f64::max);
            // A column that says nothing takes no room.
            let is_used = rows.is_empty() || rows.iter().any(|row| !row[at].is_empty());
            (if is_used { (widest * TEXT).min(WIDEST_CELL) + CELL_GAP } else { 0.0 }, numbers(at).next().is_some())
        });
        let columns = columns.take_while(|(width, _)| {
            left -= width;
            left >= 0.0
        });
        Typeset { name, columns: columns.collect(), headings, rows, totals }
    }

    fn width(&self) -> f64 {
        self.columns.iter().map(|(width, _)| width).sum::<f64>().max(WIDEST_CELL)
    }

    /// Below a point at its left.
    fn row(&self, cells: &[String], top: DVec2, is_bold: bool) -> impl Iterator<Item = Mark> {
        let (mut left, stretch) = (top.x, self.width() / self.columns.iter().map(|(width, _)| width).sum::<f64>());
        self.columns.iter().zip(cells).filter_map(move |(&(width, is_number), cell)| {
            let (x, align) =
                if is_number { (left + width * stretch - 1.5, Align::End) } else { (left + 1.5, Align::Start) };
            left += width * stretch;
            let text =
                Text { is_bold, ..Text::new(cell, dvec2(x, top.y - (ROW + TEXT * font::CAP_HEIGHT) / 2.0), TEXT) };
            (width > 0.0 && !cell.is_empty()).then(|| text.aligned(align).shortened(WIDEST_CELL + 0.1).into())
        })
    }
}

/// Lengths to the millimetre, and areas as in the plans, unless that would leave nothing of a small amount.
fn decimals(column: &ScheduleColumn, numbers: impl Iterator<Item = f64> + Clone) -> usize {
    let smallest = numbers.clone().map(f64::abs).filter(|&amount| amount > 0.0).fold(f64::MAX, f64::min);
    let usual = match column.unit {
        Some("m") => 3,
        Some("m²") => 1,
        None if numbers.clone().all(|number| number.fract() == 0.0) => return 0,
        _ => 2,
    };
    (usual..4).find(|&decimals| smallest >= libm::exp10(-(decimals as f64))).unwrap_or(4)
}

fn figure(number: f64, decimals: usize) -> String {
    if number.abs() < 1e15 { format!("{:.decimals$}", number + 0.0) } else { Number(number).to_string() }
}

struct Flow {
    area: Extent,
    sheets: Vec<Vec<Mark>>,
    /// The top left of the next table.
    corner: DVec2,
    /// Of the widest table in this column.
    right: f64,
}

impl Flow {
    fn add(&mut self, table: &Typeset) {
        let (width, mut rest, mut name) = (table.width(), &table.rows[..], table.name.clone());
        loop {
            // A short table is not broken.
            self.make_room(width, HEADING + ROW * (rest.len().min(12) + 2) as f64);
            let fitting = ((self.corner.y - HEADING - self.area.0.y) / ROW) as usize - 2;
            let rows;
            (rows, rest) = rest.split_at(fitting.min(rest.len()));
            let top = |row: usize| self.corner - DVec2::Y * (HEADING + ROW * row as f64);
            let rule =
                |row: usize, width_of_pen| Pen::new(width_of_pen, INK).line([top(row), top(row) + DVec2::X * width]);
            let stripes = (2..=rows.len())
                .step_by(2)
                .map(|row| Mark::filled(corners((top(row + 1), top(row) + DVec2::X * width)), STRIPE, Purpose::Tint));
            let mut marks: Vec<_> = stripes.chain([rule(0, 0.35), rule(1, 0.18), rule(rows.len() + 1, 0.18)]).collect();
            marks.push(Text::new(&name, top(0) + DVec2::Y * 2.5, 3.5).bold().shortened(width + TABLE_GAP - 2.0).into());
            marks.extend(table.row(&table.headings, top(0), true));
            marks.extend(rows.iter().enumerate().flat_map(|(at, row)| table.row(row, top(at + 1), false)));
            let totals = table.totals.iter().filter(|_| rest.is_empty());
            marks.extend(totals.flat_map(|totals| table.row(totals, top(rows.len() + 1), true)));
            (self.corner, self.right) = (top(rows.len() + 2) - DVec2::Y * 4.0, self.right.max(self.corner.x + width));
            self.sheets.last_mut().into_iter().for_each(|sheet| sheet.append(&mut marks));
            if rest.is_empty() {
                return;
            }
            name = format!("{}, continued", table.name);
        }
    }

    fn make_room(&mut self, width: f64, height: f64) {
        let (low, high) = self.area;
        if self.corner.y - height < low.y {
            self.corner = dvec2(self.right + TABLE_GAP, high.y);
        }
        if self.corner.x + width > high.x + 1e-6 {
            self.sheets.push(Vec::new());
            (self.corner, self.right) = (dvec2(low.x, high.y), low.x);
        }
    }
}
