//! The rows of a batch, as CSV.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io;

use encoding_rs::{UTF_8, WINDOWS_1252};
use psm_formats::spreadsheet_text;

use super::row::{INPUTS, Row, TOTALS, is_result};

/// The columns in which a search tells a run's [`Standing`].
const VERDICTS: [&str; 2] = ["feasible", "pareto"];

/// What a search makes of a run.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Standing {
    /// It failed, or breaks a requirement.
    #[default]
    Infeasible,
    Feasible,
    /// It is feasible, and no other run beats it.
    Front,
}

pub struct Entry {
    /// For each axis.
    pub values: Vec<String>,
    pub row: Row,
    pub standing: Standing,
}

impl Entry {
    pub fn new(values: Vec<String>, row: Row) -> Entry {
        Entry { values, row, standing: Standing::default() }
    }

    /// Whether a row that was read back has these values, however a spreadsheet has spelled them. If so, it takes them.
    pub fn confirm(&mut self, values: Vec<String>) -> bool {
        let number = |text: &str| text.replace(',', ".").parse::<f64>().ok().filter(|number| number.abs() < 1e15);
        let is_same = |(cell, value): (&String, &String)| {
            *cell == key_cell(value)
                || value.parse::<bool>().is_ok() && cell.eq_ignore_ascii_case(value)
                || number(cell).is_some_and(|number| value.parse() == Ok(number))
        };
        let are_same = self.values.iter().zip(&values).all(is_same);
        if are_same {
            self.values = values;
        }
        are_same
    }
}

fn key_cell(value: &str) -> Cow<'_, str> {
    if value.parse::<f64>().is_ok() { value.into() } else { spreadsheet_text(value) }
}

pub struct Table {
    /// The headings of the axes.
    pub axes: Vec<String>,
    pub is_search: bool,
    /// By the number of their run.
    pub entries: BTreeMap<usize, Entry>,
}

impl Table {
    /// A param named like another column is marked as one.
    pub fn new(names: &[String], is_search: bool) -> Table {
        let mut axes = Vec::new();
        for (at, name) in names.iter().enumerate() {
            let is_taken = name == "run"
                || TOTALS.contains(&&**name)
                || is_search && VERDICTS.contains(&&**name)
                || names[at + 1..].contains(name);
            axes.push(if is_taken || axes.contains(name) { format!("param.{name}") } else { name.clone() });
        }
        Table { axes, is_search, entries: BTreeMap::new() }
    }

    pub fn runs(&self, is_wanted: impl Fn(&Entry) -> bool) -> Vec<usize> {
        self.entries.iter().filter(|(_, entry)| is_wanted(entry)).map(|(&run, _)| run).collect()
    }

    /// The columns that stand before the quantities.
    fn first_heads(&self) -> Vec<&str> {
        let verdicts = VERDICTS.into_iter().filter(|_| self.is_search);
        ["run"].into_iter().chain(self.axes.iter().map(String::as_str)).chain(["error"]).chain(verdicts).collect()
    }

    /// The totals, and then every other column that a row has.
    pub fn quantity_heads(&self) -> Vec<&str> {
        let mut further = BTreeSet::new();
        for entry in self.entries.values() {
            further.extend(entry.row.0.keys().map(String::as_str));
        }
        further.retain(|name| !TOTALS.contains(name) && *name != INPUTS);
        TOTALS[1..].iter().copied().chain(further).collect()
    }

    pub fn to_csv(&self) -> io::Result<Vec<u8>> {
        let columns = [self.quantity_heads(), vec![INPUTS]].concat();
        let mut csv = csv::Writer::from_writer(Vec::new());
        csv.write_record(self.first_heads().iter().chain(&columns))?;
        for (run, Entry { values, row, standing }) in &self.entries {
            csv.write_field(run.to_string())?;
            values.iter().try_for_each(|value| csv.write_field(&*key_cell(value)))?;
            let verdicts = [*standing != Standing::Infeasible, *standing == Standing::Front];
            let verdicts = verdicts.into_iter().filter(|_| self.is_search).map(|holds| if holds { "1" } else { "0" });
            let results = columns.iter().map(|&column| row.0.get(column).map_or("", String::as_str));
            csv.write_record([row.error().unwrap_or("")].into_iter().chain(verdicts).chain(results))?;
        }
        csv.into_inner().map_err(|error| error.into_error())
    }

    /// Takes over the rows of an earlier table, also if a spreadsheet has saved it again. It is refused if `is_ours`
    /// denies one of them.
    pub fn read(&mut self, bytes: &[u8], is_ours: impl Fn(usize, &mut Entry) -> bool) -> Result<(), String> {
        let noun = if self.is_search { "search" } else { "sweep" };
        let text = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 }.decode(bytes).0;
        // The first heading is `run`, so the first separator tells which is used.
        let separator = text.bytes().find(|byte| b",;\t".contains(byte)).unwrap_or(b',');
        let mut reader = csv::ReaderBuilder::new().delimiter(separator).from_reader(text.as_bytes());
        let heads = reader.headers().map_err(|error| error.to_string())?.clone();
        let first_heads = self.first_heads();
        if !heads.is_empty() && !heads.iter().take(first_heads.len()).eq(first_heads.iter().copied()) {
            return Err(format!("its columns are not those of this {noun} ({}, …)", first_heads.join(", ")));
        }
        let keys = 1 + self.axes.len();
        for (line, record) in (2..).zip(reader.records()) {
            let record = record.map_err(|error| error.to_string())?;
            if record.iter().all(str::is_empty) {
                continue;
            }
            let results = heads.iter().zip(&record).skip(keys);
            let results =
                results.filter(|(head, cell)| !(cell.is_empty() || self.is_search && VERDICTS.contains(head)));
            let row =
                Row(results.map(|(head, cell)| (head.into(), with_decimal_point(head, cell, separator))).collect());
            let mut entry = Entry::new(record.iter().take(keys).skip(1).map(String::from).collect(), row);
            let run = record[0].parse().ok().filter(|&run| is_ours(run, &mut entry));
            let run =
                run.ok_or_else(|| format!("row {line} is no run of this {noun}: its site, params or seed differ"))?;
            self.entries.insert(run, entry);
        }
        Ok(())
    }
}

/// Where commas part the cells, one within a number can only group its digits.
fn with_decimal_point(head: &str, cell: &str, separator: u8) -> String {
    let number = cell.replace(',', if separator == b',' { "" } else { "." });
    if is_result(head) && number.parse::<f64>().is_ok() { number } else { cell.into() }
}
