//! The stored tables of an SQLite file.
//!
//! Views, virtual tables and computed columns are programs that the file brings along, and might never end. None is
//! read, and nothing is written, so no trigger runs either.

use psm_geometry::memory::{self, Need};
use rusqlite::config::DbConfig;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, MAIN_DB};
use serde_json::Value;

use super::SAVE_AGAIN;

const SIGNATURE: &[u8] = b"SQLite format 3\0";
/// Where the header says, twice, whether changes go to a log beside the file: 2 if so, and else 1.
const JOURNAL: std::ops::Range<usize> = 18..20;

pub struct Database {
    connection: Connection,
    /// In bytes. The pages of a damaged table can lead to the same rows again and again.
    size: usize,
}

pub struct Column {
    pub name: String,
    pub is_boolean: bool,
}

pub fn may_have_log(bytes: &[u8]) -> bool {
    bytes.get(JOURNAL) == Some(&[2, 2])
}

fn page_size(bytes: &[u8]) -> Option<usize> {
    let size = u16::from_be_bytes(*bytes.get(16..)?.first_chunk()?);
    Some(if size == 1 { 1 << 16 } else { size.into() })
}

impl Database {
    pub fn open(mut bytes: Vec<u8>) -> Result<Database, String> {
        if !bytes.starts_with(SIGNATURE) {
            return Err("it does not begin as a GeoPackage does".into());
        }
        // SQLite would fill the rest of a last page that is cut with zeros.
        if !page_size(&bytes).is_some_and(|size| bytes.len().is_multiple_of(size)) {
            return Err(damaged(()));
        }
        // A database in memory can have no log.
        if may_have_log(&bytes) {
            bytes[JOURNAL].fill(1);
        }
        memory::claim(bytes.len(), Need::Text);
        let mut connection = Connection::open_in_memory().map_err(damaged)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false).map_err(damaged)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false).map_err(damaged)?;
        connection.deserialize_read_exact(MAIN_DB, &bytes[..], bytes.len(), true).map_err(damaged)?;
        connection.pragma_update(None, "cell_size_check", true).map_err(damaged)?;
        Ok(Database { connection, size: bytes.len() })
    }

    /// Whether it is a plain table, with pages of its own.
    pub fn has_table(&self, name: &str) -> Result<bool, String> {
        const QUERY: &str = "SELECT 1 FROM sqlite_schema WHERE name = ?1 COLLATE NOCASE AND sql LIKE 'CREATE TABLE%'";
        self.connection.prepare(QUERY).and_then(|mut query| query.exists([name])).map_err(damaged)
    }

    /// These columns of each row. What the table lacks is null, and a table that is not there has no rows.
    pub fn records<const N: usize>(&self, table: &str, names: [&str; N]) -> Result<Vec<[Value; N]>, String> {
        let mut records = Vec::new();
        if self.has_table(table)? {
            self.for_each_row(table, |cells| {
                let cell = |name| cells.iter().find(|(column, _)| column.name.eq_ignore_ascii_case(name));
                memory::grow(&mut records, 1, Need::Values);
                records.push(names.map(|name| cell(name).map_or(Value::Null, |&(_, cell)| json(cell))));
                Ok(())
            })?;
        }
        Ok(records)
    }

    /// For a name that [`Self::has_table`].
    pub fn for_each_row(
        &self,
        table: &str,
        mut visit: impl FnMut(&[(&Column, ValueRef)]) -> Result<(), String>,
    ) -> Result<(), String> {
        let columns = self.columns(table).map_err(damaged)?;
        let names: Vec<_> = columns.iter().map(|column| quoted(&column.name)).collect();
        let query = format!("SELECT {} FROM {} NOT INDEXED", names.join(","), quoted(table));
        let mut query = self.connection.prepare(&query).map_err(damaged)?;
        let mut rows = query.query([]).map_err(damaged)?;
        // Columns that were added later give their defaults without storing them.
        let mut budget = self.size.saturating_mul(16);
        while let Some(row) = rows.next().map_err(damaged)? {
            let cell = |(at, column)| Ok((column, row.get_ref(at)?));
            let cells = columns.iter().enumerate().map(cell).collect::<rusqlite::Result<Vec<_>>>().map_err(damaged)?;
            let size: usize = cells.iter().map(|(_, cell)| 1 + cell.as_bytes().map_or(0, <[u8]>::len)).sum();
            budget = budget.checked_sub(64 + size).ok_or(()).map_err(damaged)?;
            visit(&cells)?;
        }
        Ok(())
    }

    /// `table_info` leaves out those that are computed.
    fn columns(&self, table: &str) -> rusqlite::Result<Vec<Column>> {
        let mut columns = Vec::new();
        self.connection.pragma(None, "table_info", table, |row| {
            let is_boolean = row.get::<_, String>("type")?.eq_ignore_ascii_case("boolean");
            columns.push(Column { name: row.get("name")?, is_boolean });
            Ok(())
        })?;
        Ok(columns)
    }
}

pub fn json(cell: ValueRef) -> Value {
    match cell {
        ValueRef::Null | ValueRef::Blob(_) => Value::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) => number.into(),
        ValueRef::Text(bytes) => String::from_utf8_lossy(bytes).into(),
    }
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// SQLite's own words would be of no help.
fn damaged<Cause>(_: Cause) -> String {
    format!("it is cut short or damaged; {SAVE_AGAIN}")
}
