//! Filling the tables of a GeoPackage. Of the user's text, only the names of columns are part of a statement.

use glam::DVec2;
use indexmap::IndexMap;
use psm_import::MapSystem;
use psm_model::AttributeValue;
use rusqlite::types::Value;
use rusqlite::{Connection, Result, Statement, params};

use super::geometry::type_name;
use super::{Layer, Part};
use crate::columns::{ColumnType, Columns, cell_text};
use crate::footprint::PROPERTIES;
use crate::names::UniqueNames;

const WGS84: u32 = 4326;
const NO_SYSTEM: i32 = -1;
/// Above all the codes of the EPSG that are in use for maps.
const OWN_SYSTEM: i32 = 100_000;

pub(super) struct Database<'a> {
    connection: &'a Connection,
    system: i32,
    tables: IndexMap<&'a str, Table<'a>>,
}

struct Table<'a> {
    columns: &'a Columns,
    insert: Statement<'a>,
    index: Statement<'a>,
    extent: Option<(DVec2, DVec2)>,
}

impl<'a> Database<'a> {
    pub fn create(
        connection: &'a Connection,
        system: Option<&MapSystem>,
        layers: &'a IndexMap<String, Layer>,
    ) -> Result<Self> {
        connection.execute_batch(include_str!("schema.sql"))?;
        add_system(connection, &MapSystem::of_code(WGS84))?;
        let system = system.map_or(Ok(NO_SYSTEM), |system| add_system(connection, system))?;
        let table =
            |(name, layer): (&'a String, _)| Ok((name.as_str(), Table::create(connection, name, layer, system)?));
        Ok(Database { connection, system, tables: layers.iter().map(table).collect::<Result<_>>()? })
    }

    pub fn insert(&mut self, Part { attributes, features }: &Part) -> Result<()> {
        for feature in features {
            let Table { columns, insert, index, extent } = &mut self.tables[feature.texts[1].as_str()];
            insert.clear_bindings();
            insert.raw_bind_parameter(1, feature.geometry.as_ref().map(|geometry| geometry.blob(self.system)))?;
            (2..).zip(&feature.texts).try_for_each(|(at, text)| insert.raw_bind_parameter(at, text))?;
            (5..).zip(feature.numbers).try_for_each(|(at, number)| insert.raw_bind_parameter(at, number))?;
            for (name, value) in attributes.get(feature.attributes).into_iter().flatten() {
                if let Some((at, _, column)) = columns.0.get_full(name) {
                    insert.raw_bind_parameter(2 + PROPERTIES.len() + at, cell(value, column.of_type))?;
                }
            }
            insert.raw_execute()?;
            if let Some(geometry) = &feature.geometry {
                let ([west, east, south, north], (min, max)) = (geometry.limits(), geometry.envelope);
                index.execute((self.connection.last_insert_rowid(), west, east, south, north))?;
                *extent = Some(extent.map_or((min, max), |(least, most)| (least.min(min), most.max(max))));
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        for (name, Table { extent, .. }) in self.tables {
            if let Some((min, max)) = extent {
                let update = "UPDATE gpkg_contents SET (min_x,min_y,max_x,max_y)=(?,?,?,?) WHERE table_name=?";
                self.connection.execute(update, (min.x, min.y, max.x, max.y, name))?;
            }
            // Last, since they call functions that only a GIS has.
            self.connection.execute_batch(&include_str!("triggers.sql").replace("$layer", name))?;
        }
        self.connection.execute_batch("COMMIT")
    }
}

/// Gives its id in the file.
fn add_system(connection: &Connection, system: &MapSystem) -> Result<i32> {
    let code = system.code.and_then(|code| i32::try_from(code).ok());
    let (id, authority) = code.map_or((OWN_SYSTEM, "NONE"), |code| (code, "EPSG"));
    let definition = system.well_known_text().unwrap_or_else(|| "undefined".into());
    let insert = "INSERT OR IGNORE INTO gpkg_spatial_ref_sys VALUES (?,?,?,?,?,NULL)";
    connection.execute(insert, params![system.name, id, authority, id, definition]).map(|_| id)
}

impl<'a> Table<'a> {
    fn create(
        connection: &'a Connection,
        name: &str,
        Layer { columns, types }: &'a Layer,
        system: i32,
    ) -> Result<Self> {
        let mut taken = UniqueNames::default();
        ["fid", "geom"].into_iter().chain(PROPERTIES).for_each(|own| drop(taken.claim(own)));
        let mut attributes = String::new();
        for (name, column) in &columns.0 {
            // SQL does not tell capitals apart, and ends a statement at a zero.
            let name = if name.is_empty() { "_".into() } else { name.replace('\0', "_") };
            let number = taken.claim(&name.to_ascii_lowercase()).split_off(name.len());
            let of_type = match column.of_type {
                ColumnType::Integer => "INTEGER",
                ColumnType::Real => "REAL",
                ColumnType::Boolean => "BOOLEAN",
                ColumnType::Text => "TEXT",
            };
            attributes += &format!(", \"{}{number}\" {of_type}", name.replace('"', "\"\""));
        }
        let layer = include_str!("layer.sql").replace("$layer", name).replace("$system", &system.to_string());
        let layer = layer.replace("$geometry", type_name(&Vec::from_iter(types.iter().copied())));
        connection.execute_batch(&layer.replace("$attributes", &attributes))?;
        let values = ",?".repeat(1 + PROPERTIES.len() + columns.0.len());
        Ok(Table {
            columns,
            insert: connection.prepare(&format!("INSERT INTO {name} VALUES (NULL{values})"))?,
            index: connection.prepare(&format!("INSERT INTO rtree_{name}_geom VALUES (?,?,?,?,?)"))?,
            extent: None,
        })
    }
}

fn cell(value: &AttributeValue, of_type: ColumnType) -> Value {
    match (value, of_type) {
        (AttributeValue::Number(number), ColumnType::Integer) => Value::Integer(*number as i64),
        (AttributeValue::Number(number), ColumnType::Real) => Value::Real(*number),
        (AttributeValue::Boolean(truth), ColumnType::Boolean) => Value::Integer(i64::from(*truth)),
        _ => Value::Text(cell_text(value)),
    }
}
