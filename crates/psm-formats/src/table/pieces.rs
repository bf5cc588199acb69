//! The same table, site by site. A late site may bring a new column, so the rows wait, each site's with its own columns.

use std::io::{self, Write};
use std::sync::Arc;

use indexmap::IndexSet;
use psm_draw::ExportSpec;
use psm_import::Result;
use psm_model::TerminalId;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{BATCH, COLUMNS, Table, finish, header, rows};
use crate::pieces::{Emit, Finish, Joiner, Piecewise, Spool, Start, Store, Stretch, decode, encode};
use crate::stream::{BATCHES_AT_ONCE, in_batches, write_batches};

pub(crate) const PIECES: Piecewise = Piecewise { cut: Some(cut), start, grows: false, is_possible: |_| true };

#[derive(Serialize, Deserialize)]
enum Part<'a> {
    /// Comes before its rows.
    Site {
        attributes: Vec<&'a str>,
        /// How many it has of each kind. Missing if it has no such column.
        elements: Option<Vec<(&'a str, u32)>>,
    },
    Rows(#[serde(with = "serde_bytes")] &'a [u8]),
}

fn cut(export: &ExportSpec, _: &Store, emit: &mut Emit) -> Result<()> {
    let table = Table::of(export);
    let counts = table.elements.as_ref().map(|all| all.last_numbers());
    let elements = counts.map(|counts| counts.into_iter().map(|(kind, count)| (kind.name(), count)).collect());
    emit(encode(&Part::Site { attributes: table.attribute_names().collect(), elements })?)?;
    in_batches(export.terminals, BATCH, |batch: &[TerminalId]| encode(&Part::Rows(&rows(&table, batch)?)), emit)
}

/// How the rows of one site become rows of the whole table.
#[derive(Default)]
struct Layout {
    /// The position among all of each of its attributes.
    columns: Vec<usize>,
    /// For each kind of element that it has, how many the sites before it have.
    elements_before: Option<Vec<(String, u64)>>,
}

struct Rows {
    spool: Spool,
    batches: Vec<(Arc<Layout>, Stretch)>,
    layout: Arc<Layout>,
    attributes: IndexSet<String>,
    /// Missing until a site has that column.
    elements: Option<FxHashMap<String, u64>>,
}

fn start(Start { sink, .. }: Start) -> Result<Box<dyn Joiner>> {
    let (batches, layout, attributes, elements) = Default::default();
    Ok(Box::new(Rows { spool: Spool::new(sink)?, batches, layout, attributes, elements }))
}

impl Joiner for Rows {
    fn add(&mut self, part: &[u8], _: &mut dyn Write) -> Result<()> {
        match decode(part)? {
            Part::Site { attributes, elements } => {
                let columns = attributes.into_iter().map(|name| self.attributes.insert_full(name.into()).0).collect();
                let elements_before = elements.map(|counts| {
                    let totals = self.elements.get_or_insert_default();
                    let before = |(kind, count): (&str, u32)| {
                        let total = totals.entry(kind.into()).or_default();
                        (kind.into(), std::mem::replace(total, *total + u64::from(count)))
                    };
                    counts.into_iter().map(before).collect()
                });
                self.layout = Layout { columns, elements_before }.into();
            }
            Part::Rows(rows) => self.batches.push((self.layout.clone(), self.spool.push(rows)?)),
        }
        Ok(())
    }

    fn finish(&mut self, Finish { name, sink, .. }: Finish) -> Result<()> {
        let (out, width, has_elements) = (sink.create(name)?, self.attributes.len(), self.elements.is_some());
        out.write_all(&header(self.attributes.iter().map(String::as_str), has_elements)?)?;
        for window in self.batches.chunks(8 * BATCHES_AT_ONCE) {
            let read = window.iter().map(|(layout, stretch)| Ok((layout, self.spool.read(*stretch)?)));
            let read = read.collect::<io::Result<Vec<_>>>()?;
            write_batches(out, &read, 1, |one| one[0].0.widen(&one[0].1, width, has_elements))?;
        }
        Ok(())
    }
}

impl Layout {
    fn widen(&self, rows: &[u8], attribute_count: usize, has_elements: bool) -> io::Result<Vec<u8>> {
        let mut sources = vec![None; attribute_count];
        (COLUMNS.len()..).zip(&self.columns).for_each(|(own, &column)| sources[column] = Some(own));
        let sources: Vec<_> = (0..COLUMNS.len()).map(Some).chain(sources).collect();
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(rows);
        let (mut table, mut row) = (csv::Writer::from_writer(Vec::with_capacity(rows.len())), csv::StringRecord::new());
        while reader.read_record(&mut row)? {
            for source in &sources {
                table.write_field(source.and_then(|at| row.get(at)).unwrap_or_default())?;
            }
            table.write_record(has_elements.then(|| self.designation(&row).unwrap_or_default()))?;
        }
        finish(table)
    }

    /// Counted on from the sites before.
    fn designation(&self, row: &csv::StringRecord) -> Option<String> {
        let (kind, number) = row.get(COLUMNS.len() + self.columns.len())?.split_once(' ')?;
        let (_, before) = self.elements_before.as_ref()?.iter().find(|(own, _)| own == kind)?;
        Some(format!("{kind} {}", before + number.parse::<u64>().ok()?))
    }
}
