//! Attributes as the typed columns of a table. A type is only known when every row has been seen.

use indexmap::IndexMap;
use psm_model::AttributeValue;
use rustc_hash::FxBuildHasher;

use crate::attribute::{is_integer, to_json};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ColumnType {
    Integer,
    Real,
    Boolean,
    /// Also for lists, and for values of several types.
    Text,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Column {
    pub of_type: ColumnType,
    /// How many rows have a value in it.
    pub filled: usize,
}

/// By name, in the order of first use.
#[derive(Default)]
pub(crate) struct Columns(pub IndexMap<String, Column, FxBuildHasher>);

impl Columns {
    pub fn note(&mut self, name: &str, value: &AttributeValue, rows: usize) {
        use ColumnType::*;
        let own = match value {
            AttributeValue::Number(number) if is_integer(*number) => Integer,
            AttributeValue::Number(_) => Real,
            AttributeValue::Boolean(_) => Boolean,
            AttributeValue::Text(_) | AttributeValue::List(_) => Text,
        };
        let Some(column) = self.0.get_mut(name) else {
            self.0.insert(name.into(), Column { of_type: own, filled: rows });
            return;
        };
        column.filled += rows;
        column.of_type = match (column.of_type, own) {
            (Integer, Real) | (Real, Integer) => Real,
            (known, own) if known == own => own,
            _ => Text,
        };
    }
}

/// For a column of text. A list is JSON there.
pub(crate) fn cell_text(value: &AttributeValue) -> String {
    match value {
        AttributeValue::Text(text) => text.to_string(),
        other => to_json(other).to_string(),
    }
}
