//! The ids and attributes of a tile's buildings, as a property table of `EXT_structural_metadata`.

use psm_import::Result;
use psm_model::AttributeValue;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::buildings::Attributes;
use crate::columns::{ColumnType, Columns, cell_text};
use crate::glb::document::Document;

const EXTENSION: &str = "EXT_structural_metadata";
const NO_NUMBER: f64 = -1e300;

#[derive(Serialize, Deserialize)]
pub(super) struct Label {
    pub id: String,
    pub attributes: Attributes,
}

/// The same for all tiles, so that one style suits them all.
pub(super) struct Schema {
    properties: Vec<Property>,
}

struct Property {
    /// Of letters, digits and `_`.
    key: String,
    attribute: String,
    of_type: ColumnType,
    is_always_there: bool,
}

impl Schema {
    pub fn new(columns: &Columns, building_count: usize) -> Schema {
        let mut keys = FxHashSet::from_iter(["id".to_owned()]);
        let mut properties = Vec::new();
        for (name, column) in &columns.0 {
            let mut plain = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
            if plain.chars().next().is_none_or(|first| first.is_ascii_digit()) {
                plain.insert(0, '_');
            }
            let numbered = (properties.len() + 2..).map(|number| format!("{plain}_{number}"));
            let key =
                [plain.clone()].into_iter().chain(numbered).find(|key| keys.insert(key.clone())).unwrap_or_default();
            let is_always_there = column.filled == building_count;
            // A boolean has no way to be missing.
            let of_type = match column.of_type {
                ColumnType::Boolean if !is_always_there => ColumnType::Text,
                own => own,
            };
            properties.push(Property { key, attribute: name.clone(), of_type, is_always_there });
        }
        Schema { properties }
    }

    /// A row for each label.
    pub fn add_table(&self, document: &mut Document, labels: &[&Label]) -> Result<()> {
        let mut declared = Map::from_iter([("id".into(), json!({"type": "STRING", "required": true}))]);
        let mut stored =
            Map::from_iter([("id".into(), strings(document, labels.iter().map(|label| label.id.clone()))?)]);
        for property in &self.properties {
            let value_of = |label: &&'_ Label| -> Option<AttributeValue> {
                label.attributes.iter().find(|(name, _)| *name == property.attribute).map(|(_, value)| value.clone())
            };
            let values: Vec<_> = labels.iter().map(value_of).collect();
            declared.insert(property.key.clone(), property.declaration());
            if values.iter().any(Option::is_some) {
                stored.insert(property.key.clone(), property.store(document, &values)?);
            }
        }
        let schema = json!({"id": "psm", "classes": {"building": {"properties": declared}}});
        let table = json!({"class": "building", "count": labels.len(), "properties": stored});
        document.extensions.insert(EXTENSION);
        document.extension_data.insert(EXTENSION.into(), json!({"schema": schema, "propertyTables": [table]}));
        Ok(())
    }
}

impl Property {
    fn declaration(&self) -> Value {
        let (mut declaration, no_data) = match self.of_type {
            ColumnType::Integer | ColumnType::Real => {
                (json!({"type": "SCALAR", "componentType": "FLOAT64"}), json!(NO_NUMBER))
            }
            ColumnType::Boolean => (json!({"type": "BOOLEAN"}), Value::Null),
            ColumnType::Text => (json!({"type": "STRING"}), json!("")),
        };
        if !self.is_always_there {
            declaration["noData"] = no_data;
        }
        if !self.attribute.is_empty() {
            declaration["name"] = self.attribute.as_str().into();
        }
        declaration
    }

    fn store(&self, document: &mut Document, values: &[Option<AttributeValue>]) -> Result<Value> {
        let bytes = match self.of_type {
            ColumnType::Text => {
                return strings(document, values.iter().map(|one| one.as_ref().map(cell_text).unwrap_or_default()));
            }
            ColumnType::Boolean => {
                let bit =
                    |(at, value): (usize, &Option<_>)| u8::from(*value == Some(AttributeValue::Boolean(true))) << at;
                values.chunks(8).map(|eight| eight.iter().enumerate().map(bit).sum()).collect()
            }
            ColumnType::Integer | ColumnType::Real => {
                let numbers = values.iter().map(|value| value.as_ref().and_then(AttributeValue::as_number));
                numbers.flat_map(|number| number.unwrap_or(NO_NUMBER).to_le_bytes()).collect()
            }
        };
        Ok(json!({"values": document.add_bytes(bytes, None)?}))
    }
}

fn strings(document: &mut Document, texts: impl Iterator<Item = String>) -> Result<Value> {
    let (mut bytes, mut offsets) = (Vec::new(), Vec::from(0_u32.to_le_bytes()));
    for text in texts {
        bytes.extend(text.as_bytes());
        offsets.extend((bytes.len() as u32).to_le_bytes());
    }
    // A buffer view cannot be empty.
    bytes.resize(bytes.len().max(1), 0);
    Ok(json!({"values": document.add_bytes(bytes, None)?, "stringOffsets": document.add_bytes(offsets, None)?}))
}
