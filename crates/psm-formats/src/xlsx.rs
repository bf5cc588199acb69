//! A workbook: the quantities, each schedule, and the lists that a model with elements gets without asking.

use std::io::Write;

use psm_draw::ExportSpec;
use psm_draw::tables::{self, Sheet, Table};
use psm_import::{Error, Result};
use psm_model::AttributeValue;
use rust_xlsxwriter::{
    DocProperties, ExcelDateTime, Format, FormatAlign, FormatBorder, Workbook, Worksheet, XlsxError,
};
use rustc_hash::FxHashSet;

use crate::attribute_text;
use crate::table::spreadsheet_text;

const MOST_ROWS: usize = 1 << 20;
const MOST_COLUMNS: usize = 1 << 14;
/// In UTF-16 units, like the next.
const LONGEST_SHEET_NAME: usize = 31;
const LONGEST_TEXT: usize = 32_767;
/// In pixels.
const WIDEST_COLUMN: u32 = 400;

pub(crate) fn write(export: &ExportSpec, out: &mut dyn Write) -> Result<()> {
    let sheets = tables::all(export)?;
    for Sheet { name, tables, .. } in &sheets {
        let rows: usize = tables.iter().map(|table| table.rows.len() + 3).sum();
        if rows > MOST_ROWS || tables.iter().any(|table| table.columns.len() > MOST_COLUMNS) {
            return Err(Error::Content(format!(
                "the sheet {name:?} needs more than a workbook holds, {MOST_ROWS} rows of {MOST_COLUMNS} columns; \
                 a .json file has no such limit"
            )));
        }
        let cells: usize = tables.iter().map(|table| table.rows.len() * table.columns.len()).sum();
        drop(psm_geometry::memory::reserve(cells, 200, psm_geometry::memory::Need::Output));
    }
    Ok(out.write_all(&workbook(&sheets).map_err(std::io::Error::other)?)?)
}

fn workbook(sheets: &[Sheet]) -> std::result::Result<Vec<u8>, XlsxError> {
    let (mut workbook, mut taken) = (Workbook::new(), FxHashSet::from_iter(["history".to_owned()]));
    // The format asks for a time, and outputs hold none.
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(1970, 1, 1)?));
    for Sheet { name, tables, .. } in sheets {
        let sheet = workbook.add_worksheet().set_name(sheet_name(name, &mut taken))?;
        tables.iter().try_fold(0, |row, table| add_table(sheet, row, table))?;
        if tables.len() == 1 {
            sheet.set_freeze_panes(1, 0)?;
        }
        sheet.set_autofit_max_width(WIDEST_COLUMN).autofit().set_print_fit_to_pages(1, 0);
    }
    workbook.save_to_buffer()
}

/// Gives the row at which another table can start.
fn add_table(sheet: &mut Worksheet, top: u32, table: &Table) -> std::result::Result<u32, XlsxError> {
    let has_totals = table.columns.iter().any(|column| column.is_sum) && table.has_totals;
    let last = top + table.rows.len() as u32 + u32::from(has_totals);
    for (at, column) in table.columns.iter().enumerate() {
        let cells = || table.rows.iter().map(|row| row[at].as_ref());
        let numbers = || cells().filter_map(|cell| cell?.as_number());
        let is_whole = column.unit.is_none() && numbers().all(|number| number.fract() == 0.0);
        let plain = Format::new().set_num_format(if is_whole { "0" } else { "0.000" });
        let side = if numbers().next().is_some() { FormatAlign::Right } else { FormatAlign::Left };
        let heading = Format::new().set_bold().set_border_bottom(FormatBorder::Thin).set_align(side);
        add_cell(sheet, (top, at as u16), &AttributeValue::Text(column.heading().into()), &heading)?;
        for (row, cell) in (top + 1..).zip(cells()) {
            cell.map_or(Ok(()), |cell| add_cell(sheet, (row, at as u16), cell, &plain))?;
        }
        if has_totals {
            let total = match column.is_sum {
                true => AttributeValue::Number(psm_model::Sum::of(numbers())),
                false => AttributeValue::Text(if at == 0 { "total" } else { "" }.into()),
            };
            add_cell(sheet, (last, at as u16), &total, &plain.set_bold().set_border_top(FormatBorder::Thin))?;
        }
    }
    Ok(last + 2)
}

fn add_cell(
    sheet: &mut Worksheet,
    (row, column): (u32, u16),
    value: &AttributeValue,
    format: &Format,
) -> std::result::Result<(), XlsxError> {
    match value {
        AttributeValue::Number(number) => {
            sheet.write_number_with_format(row, column, psm_draw::text::rounded(*number), format)
        }
        AttributeValue::Boolean(truth) => sheet.write_boolean(row, column, *truth),
        other => {
            // With these it stays text even when its cell is edited.
            let (text, format) = (attribute_text(other), format.clone().set_num_format("@"));
            let format = if spreadsheet_text(&text) == text { format } else { format.set_quote_prefix() };
            sheet.write_string_with_format(row, column, cut_to(&text, LONGEST_TEXT), &format)
        }
    }
    .map(drop)
}

/// Within Excel's rules, and unlike those taken in any letter case.
fn sheet_name(wanted: &str, taken: &mut FxHashSet<String>) -> String {
    let plain = wanted.replace(|letter: char| letter.is_control() || r"[]:*?/\".contains(letter), "_");
    let numbered = (1..).map(|number| {
        let suffix = if number == 1 { String::new() } else { format!(" ({number})") };
        let stem = cut_to(&plain, LONGEST_SHEET_NAME - suffix.len()).trim_matches('\'');
        format!("{}{suffix}", if stem.is_empty() { "_" } else { stem })
    });
    numbered.into_iter().find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}

fn cut_to(text: &str, most_units: usize) -> &str {
    let mut units = 0;
    let beyond = text.char_indices().find(|(_, letter)| {
        units += letter.len_utf16();
        units > most_units
    });
    beyond.map_or(text, |(end, _)| &text[..end])
}
