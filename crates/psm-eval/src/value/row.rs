//! A row of a table, whose columns are read as attributes.

use std::sync::Arc;

use psm_import::Table;

use super::Value;
use crate::failure::{Cause, Failure, Result, listed};

#[derive(Debug)]
pub struct Row {
    pub table: Arc<Table>,
    /// As the program names it.
    pub file: Arc<str>,
    pub index: usize,
}

impl Row {
    pub fn is_same(&self, other: &Row) -> bool {
        Arc::ptr_eq(&self.table, &other.table) && self.index == other.index
    }

    /// If it `is_optional`, a missing column or an empty cell is left for a `??` to catch.
    pub fn cell(&self, heading: &str, is_optional: bool) -> Result<Value> {
        let (Row { table, file, index }, names) = (self, || self.table.headings().iter().map(String::as_str));
        match table.column(heading).map(|column| table.cell(*index, column)) {
            Some(Some(value)) => Ok(value.into()),
            _ if is_optional => Err(Failure::new("").because(Cause::MissingAttribute)),
            Some(None) => Err(Failure::new(format!(
                "line {} of {file} has nothing in the column `{heading}`",
                table.line(*index)
            ))
            .hint(format!("fill it in, or give a default, as in `row.@{heading} ?? 0`"))),
            None => Err(Failure::new(format!("{file} has no column `{heading}`"))
                .hint(format!("its first line names {}", listed(names(), "and")))
                .suggesting(heading, names())),
        }
    }
}
