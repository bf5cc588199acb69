//! A row of CSV for each terminal.

mod pieces;

use std::borrow::Cow;
use std::io::{self, Write};

use indexmap::IndexSet;
use psm_draw::ExportSpec;
use psm_draw::text::PushText;
use psm_import::Result;
use psm_model::{AttributeValue, Elements, Model, Symbol, TerminalId};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::attribute_text;
use crate::names::UniqueNames;
use crate::stream::write_batches;
pub(crate) use pieces::PIECES;

const COLUMNS: [&str; 16] =
    ["path", "label", "kind", "type", "material", "x", "y", "z", "rx", "ry", "rz", "sx", "sy", "sz", "volume", "area"];

const BATCH: usize = 1024;

type Attributes = IndexSet<Symbol, FxBuildHasher>;

/// Text that a spreadsheet would run as a formula gets an apostrophe in front.
pub fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}").into() } else { text.into() }
}

pub(crate) fn write(export: &ExportSpec, out: &mut dyn Write) -> Result<()> {
    let table = Table::of(export);
    out.write_all(&header(table.attribute_names(), table.elements.is_some())?)?;
    Ok(write_batches(out, export.terminals, BATCH, |batch| rows(&table, batch))?)
}

/// The columns that a model has besides the fixed ones.
struct Table<'a> {
    model: &'a Model,
    attributes: Attributes,
    elements: Option<Elements<'a>>,
}

impl<'a> Table<'a> {
    fn of(&ExportSpec { model, terminals, segments, .. }: &ExportSpec<'a>) -> Self {
        let mut seen = FxHashSet::default();
        let styles = terminals.iter().map(|&id| model.terminal(id).style()).filter(|&style| seen.insert(style));
        let attributes =
            styles.flat_map(|style| model.styles.exported_attributes(style)).map(|(name, _)| name).collect();
        Table { model, attributes, elements: model.has_elements().then(|| Elements::new(model, terminals, segments)) }
    }

    fn attribute_names(&self) -> impl Iterator<Item = &'a str> {
        self.attributes.iter().map(|&name| self.model.names.text(name))
    }
}

fn header<'a>(attributes: impl Iterator<Item = &'a str>, has_elements: bool) -> io::Result<Vec<u8>> {
    let headings = COLUMNS.into_iter().chain(attributes).chain(has_elements.then_some("element"));
    let (mut header, mut names) = (csv::Writer::from_writer(Vec::new()), UniqueNames::default());
    header.write_record(headings.map(|name| names.claim(&spreadsheet_text(name))))?;
    finish(header)
}

fn rows(Table { model, attributes, elements }: &Table, terminals: &[TerminalId]) -> io::Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    let mut cell = Vec::new();
    let mut attribute_cells = (None, Vec::new());
    for terminal in terminals.iter().map(|&id| model.terminal(id)) {
        let shape = terminal.shape();
        let kind = terminal.kind_name();
        let material = terminal.appearance().material.as_deref().unwrap_or("");
        for text in [&terminal.path(), terminal.label(), kind, shape.type_name(), material] {
            table.write_field(&*spreadsheet_text(text))?;
        }
        let placement = [shape.frame.origin, shape.frame.angles().map(f64::to_degrees), shape.size()];
        for number in placement.iter().flat_map(|triple| triple.to_array()) {
            cell.clear();
            cell.push_rounded(number);
            table.write_field(&cell)?;
        }
        for number in [shape.volume(), shape.area()] {
            cell.clear();
            cell.push_number(number);
            table.write_field(&cell)?;
        }
        if attribute_cells.0 != Some(terminal.style()) {
            attribute_cells = (Some(terminal.style()), vec![Vec::new(); attributes.len()]);
            for (name, value) in model.styles.exported_attributes(terminal.style()) {
                if let Some(column) = attributes.get_index_of(&name) {
                    push_value(&mut attribute_cells.1[column], value);
                }
            }
        }
        attribute_cells.1.iter().try_for_each(|cell| table.write_field(cell))?;
        let designation = |all: &Elements| terminal.element().map(|one| all.designation(one)).unwrap_or_default();
        table.write_record(elements.as_ref().map(designation))?;
    }
    finish(table)
}

fn finish(table: csv::Writer<Vec<u8>>) -> io::Result<Vec<u8>> {
    table.into_inner().map_err(|error| error.into_error())
}

fn push_value(cell: &mut Vec<u8>, value: &AttributeValue) {
    match value {
        AttributeValue::Number(number) => cell.push_number(*number),
        other => cell.push_text(&spreadsheet_text(&attribute_text(other))),
    }
}
