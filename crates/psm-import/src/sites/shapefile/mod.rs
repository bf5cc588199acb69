//! Reads a Shapefile: geometry from its .shp and .shx, attributes from its .dbf and .cpg, and its system from its .prj.
//!
//! The `shapefile` crate is not used: it reserves memory by the counts that a file states.

mod code_page;
mod dbf;
mod shp;

use std::path::Path;

use psm_model::Files;

use super::features::{Feature, SiteFile, Stated};
use crate::companions::Companions;
use crate::{Error, Result};
use dbf::Dbf;

/// `bytes` are those of the .shp at `path`.
pub fn read(files: &dyn Files, path: &Path, bytes: &[u8]) -> Result<SiteFile> {
    let companions = Companions::of(files, path);
    let records = shp::records(bytes, companions.bytes("shx")?.as_deref()).map_err(Error::Content)?;
    let table = companions.bytes("dbf")?.ok_or_else(|| {
        Error::Content(format!(
            "{}, which holds its attributes, is missing; keep the files of a Shapefile together",
            companions.name("dbf")
        ))
    })?;
    let table = Dbf::new(&table, companions.text("cpg")?.as_deref()).map_err(Error::Content)?;
    let features = features(&records, &table).map_err(Error::Content)?;
    let stated = match companions.text("prj")? {
        Some(text) => Stated::in_wkt(&text, &companions.name("prj")),
        None => Stated::Nothing(format!("{}, which holds its coordinate system, is missing", companions.name("prj"))),
    };
    Ok(SiteFile::new(features, stated))
}

fn features(records: &[&[u8]], table: &Dbf) -> std::result::Result<Vec<Feature>, String> {
    let (shapes, rows) = (records.len(), table.rows().len());
    if shapes != rows {
        return Err(format!(
            "its .shp and .dbf do not belong together: their records number {shapes} and {rows}; {SAVE_AGAIN}"
        ));
    }
    let kept = records.iter().zip(table.rows()).enumerate().filter(|(_, (_, row))| !dbf::is_deleted(row));
    kept.map(|(at, (record, row))| {
        let mut feature = shp::feature(record).ok_or_else(|| format!("its shape {at} is damaged; {SAVE_AGAIN}"))?;
        table.add_properties(row, &mut feature);
        Ok(feature)
    })
    .collect()
}

const SAVE_AGAIN: &str = "copy or save the Shapefile again";

fn damaged(extension: &str) -> String {
    format!("its .{extension} file is cut short or damaged; {SAVE_AGAIN}")
}
