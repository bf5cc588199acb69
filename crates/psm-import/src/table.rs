//! Tables as spreadsheets save them: a line of headings, and then rows.

use psm_geometry::memory::{self, Need};
use psm_model::AttributeValue;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::figures::{DecimalMark, decimal_mark_of, parse_figure};
use crate::{Error, Result};

/// In the order in which they are preferred.
const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b'|'];

/// Each cell is a number, a boolean or text, or is empty.
#[derive(Debug)]
pub struct Table {
    headings: Vec<String>,
    /// By each heading as it is written, and also as an attribute's name.
    columns: FxHashMap<String, usize>,
    /// Each with its line in the file.
    rows: Vec<(u64, Vec<Option<AttributeValue>>)>,
}

impl Table {
    /// Reads CSV with commas, semicolons or tabs, and with decimal points or commas.
    pub fn parse(text: &str) -> Result<Table> {
        let (separator, text) = separator_of(text);
        let mut reader = csv::ReaderBuilder::new();
        let reader = reader.has_headers(false).flexible(true).delimiter(separator).trim(csv::Trim::All);
        let (mut records, mut counted) = (Vec::new(), (0, 1));
        for record in reader.from_reader(text.as_bytes()).into_records() {
            let record = record.map_err(|error| Error::Content(error.to_string()))?;
            // The reader's own count of lines is one short after a CRLF.
            let from = record.position().map_or(0, |position| position.byte() as usize);
            let start = text.len() - text[from..].trim_start_matches(['\r', '\n']).len();
            counted = (start, counted.1 + line_breaks(&text[counted.0..start]));
            if record.iter().any(|cell| !cell.is_empty()) {
                memory::claim(2 * record.as_slice().len() + 40 * record.len() + 100, Need::Values);
                records.push((counted.1, record));
            }
        }
        let Some(((first, headings), records)) = records.split_first() else {
            return Err(Error::Content("it is empty; its first line must name the columns".into()));
        };
        let mut table = Table::with_headings(headings.iter().map(|heading| heading.nfc().collect()).collect())?;
        let is_shown = records.iter().flat_map(|(_, record)| record).find_map(decimal_mark_of);
        let mark = is_shown.or((separator == b',').then_some(DecimalMark::Point));
        for (line, record) in records {
            if let Some(stray) = record.iter().skip(table.headings.len()).find(|cell| !cell.is_empty()) {
                let (count, separator) = (table.headings.len(), char::from(separator).escape_default());
                return Err(Error::Content(format!(
                    "line {line} has `{stray:.40}` beyond column {count}, where the headings on line {first} end; \
                     no title may stand above them, and a cell with `{separator}` in it needs quotes"
                )));
            }
            table.rows.push((*line, record.iter().map(|cell| cell_value(cell, mark)).collect()));
        }
        Ok(table)
    }

    fn with_headings(mut headings: Vec<String>) -> Result<Table> {
        while headings.pop_if(|last| last.is_empty()).is_some() {}
        let mut columns = FxHashMap::default();
        for (at, heading) in headings.iter().enumerate().filter(|(_, heading)| !heading.is_empty()) {
            if columns.insert(heading.clone(), at).is_some() {
                return Err(Error::Content(format!("two of its columns are headed `{heading:.40}`")));
            }
        }
        headings.iter().enumerate().for_each(|(at, heading)| _ = columns.entry(as_name(heading)).or_insert(at));
        Ok(Table { headings, columns, rows: Vec::new() })
    }

    /// From left to right.
    pub fn headings(&self) -> &[String] {
        &self.headings
    }

    /// Those that are not empty.
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// Where a row stands in the file, from 1.
    pub fn line(&self, row: usize) -> u64 {
        self.rows[row].0
    }

    /// The position of a column. `net_area` and `netArea` also find `Net area`.
    pub fn column(&self, heading: &str) -> Option<usize> {
        self.columns.get(heading).or_else(|| self.columns.get(&as_name(heading))).copied()
    }

    /// Missing if it is empty.
    pub fn cell(&self, row: usize, column: usize) -> Option<&AttributeValue> {
        self.rows[row].1.get(column)?.as_ref()
    }

    /// The line and the heading of the first cell that is this text.
    pub fn find(&self, text: &str) -> Option<(u64, &str)> {
        let is_it = |cell: &Option<AttributeValue>| matches!(cell, Some(AttributeValue::Text(own)) if **own == *text);
        self.rows.iter().find_map(|(line, cells)| Some((*line, &*self.headings[cells.iter().position(is_it)?])))
    }
}

/// Its letters and digits, in lower case.
fn as_name(heading: &str) -> String {
    heading.nfkc().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn line_breaks(text: &str) -> u64 {
    text.matches('\n').count().max(text.matches('\r').count()) as u64
}

/// With the text after any line `sep=;`, which Excel reads.
fn separator_of(text: &str) -> (u8, &str) {
    if let [b's', b'e', b'p', b'=', separator @ ..=0x7f, b'\r' | b'\n', ..] = text.as_bytes() {
        return (*separator, &text["sep=;".len()..]);
    }
    let outside_quotes = text.trim_start_matches(['\r', '\n']).split('"').step_by(2).flat_map(str::bytes);
    let headings: Vec<u8> = outside_quotes.take_while(|byte| !matches!(byte, b'\r' | b'\n')).collect();
    // A single column has none, and may hold decimal commas.
    (SEPARATORS.into_iter().find(|separator| headings.contains(separator)).unwrap_or(b';'), text)
}

fn cell_value(cell: &str, mark: Option<DecimalMark>) -> Option<AttributeValue> {
    // `007` and a long row of digits are identifiers, which must keep all of them.
    let is_code =
        cell.bytes().all(|byte| byte.is_ascii_digit()) && (cell.len() > 15 || cell.len() > 1 && cell.starts_with('0'));
    Some(match parse_figure(cell, mark) {
        _ if cell.is_empty() => return None,
        Some(number) if !is_code => AttributeValue::Number(number),
        _ if cell.eq_ignore_ascii_case("true") => AttributeValue::Boolean(true),
        _ if cell.eq_ignore_ascii_case("false") => AttributeValue::Boolean(false),
        _ => AttributeValue::Text(cell.nfc().collect::<String>().into()),
    })
}
