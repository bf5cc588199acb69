//! Reads a GeoPackage: an SQLite database with a table for each layer.

mod database;
mod wkb;

use std::io::ErrorKind;
use std::path::Path;

use psm_model::Files;
use rusqlite::types::ValueRef;
use serde_json::Value;

use super::features::{Feature, SiteFile, Stated};
use super::layer_choice;
use crate::crs::{epsg, wkt};
use database::Database;

const SAVE_AGAIN: &str = "copy or save the GeoPackage again";

pub fn read(
    files: &dyn Files,
    path: &Path,
    bytes: Vec<u8>,
    wanted: &[String],
    segments: u32,
) -> Result<SiteFile, String> {
    let mut log = path.as_os_str().to_owned();
    log.push("-wal");
    let has_log = database::may_have_log(&bytes)
        && files.read(log.as_ref(), 0).is_err_and(|error| error.kind() == ErrorKind::FileTooLarge);

    let database = Database::open(bytes)?;
    if !database.has_table("gpkg_contents")? {
        return Err("it is a database, but no GeoPackage".into());
    }
    let layers = database.records("gpkg_geometry_columns", ["table_name", "column_name", "srs_id"])?;
    let names: Vec<_> = layers.iter().map(|[name, ..]| text(name)).collect();
    let layer = |at: usize| {
        let [_, column, system] = &layers[at];
        let features = features(&database, names[at], text(column), segments)?;
        Ok((names[at], SiteFile::new(features, stated(&database, names[at], system)?)))
    };
    let read = layer_choice::choose(&names, wanted)?.into_iter().map(layer).collect::<Result<_, String>>()?;
    let mut file = SiteFile::of_layers(read, !wanted.is_empty())?;
    file.warnings.extend(has_log.then(|| {
        "its latest changes may still be in the -wal file beside it, which is not read; close it in the GIS".into()
    }));
    Ok(file)
}

fn features(database: &Database, layer: &str, geometry_column: &str, segments: u32) -> Result<Vec<Feature>, String> {
    if !database.has_table(layer)? {
        return Err(format!("its layer `{layer}` is a view, or has no table; export it as a layer of its own"));
    }
    let mut features = Vec::new();
    database.for_each_row(layer, |cells| {
        let mut feature = Feature::default();
        for &(column, cell) in cells {
            match cell {
                ValueRef::Blob(bytes) if column.name.eq_ignore_ascii_case(geometry_column) => {
                    if wkb::add_geometry(bytes, segments, &mut feature).is_none() {
                        let at = features.len();
                        return Err(format!(
                            "the geometry of feature {at} in its layer `{layer}` is damaged; {SAVE_AGAIN}"
                        ));
                    }
                }
                ValueRef::Integer(number) if column.is_boolean => {
                    feature.add_property(&column.name, &(number != 0).into())
                }
                _ => feature.add_property(&column.name, &database::json(cell)),
            }
        }
        if feature.parts.is_empty() && feature.others.is_empty() {
            feature.others.push("feature without geometry".into());
        }
        features.push(feature);
        Ok(())
    })?;
    Ok(features)
}

fn stated(database: &Database, layer: &str, system: &Value) -> Result<Stated, String> {
    let columns = ["srs_id", "organization", "organization_coordsys_id", "definition", "definition_12_063"];
    let systems = database.records("gpkg_spatial_ref_sys", columns)?;
    let source = format!("its layer `{layer}`");
    // 0 and -1 are the standard's numbers for none, and 99999 is GDAL's.
    let is_defined = |id: &Value| id.as_i64().is_some_and(|id| id > 0 && id != 99999);
    let Some([_, authority, code, texts @ ..]) = systems.iter().find(|[id, ..]| id == system && is_defined(id)) else {
        return Ok(Stated::in_wkt("", &source));
    };
    let name = format!("{}:{code}", text(authority).to_ascii_uppercase());
    let described = texts.iter().map(text).find(|text| wkt::is_wkt(text)).unwrap_or_default();
    Ok(if epsg::named(&name)?.is_some() { Stated::named(&name) } else { Stated::in_wkt(described, &source) })
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
