//! Reads a Shapefile: geometry from its .shp and .shx, attributes from its .dbf and .cpg, and its system from its .prj.
//!
//! The `shapefile` crate is not used: it reserves memory by the counts that a file states.

mod code_page;
mod dbf;
mod shp;

use std::io::ErrorKind;
use std::path::Path;

use psm_model::Files;

use super::features::{Feature, SiteFile, Stated};
use super::layer_choice::folded;
use crate::data_file::read_data_file;
use crate::{Error, Result};
use dbf::Dbf;

/// `bytes` are those of the .shp at `path`.
pub fn read(files: &dyn Files, path: &Path, bytes: &[u8]) -> Result<SiteFile> {
    let beside = files.list(path.parent().unwrap_or(path));
    let name_of =
        |extension| path.with_extension(extension).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let companion = |extension| {
        let usual = name_of(extension);
        let spelled = || beside.iter().filter(|name| folded(name) == folded(&usual)).min();
        let name = beside.iter().find(|name| **name == usual).or_else(spelled).unwrap_or(&usual);
        match read_data_file(files, &path.with_file_name(name)) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(Error::Io(error)) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Error::Content(format!("{name}: {error}"))),
        }
    };
    let text =
        |extension| Ok::<_, Error>(companion(extension)?.map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into_owned()));

    let records = shp::records(bytes, companion("shx")?.as_deref()).map_err(Error::Content)?;
    let table = companion("dbf")?.ok_or_else(|| {
        Error::Content(format!(
            "{}, which holds its attributes, is missing; keep the files of a Shapefile together",
            name_of("dbf")
        ))
    })?;
    let table = Dbf::new(&table, text("cpg")?.as_deref()).map_err(Error::Content)?;
    let features = features(&records, &table).map_err(Error::Content)?;
    let stated = match text("prj")? {
        Some(text) => Stated::in_wkt(&text, &name_of("prj")),
        None => Stated::Nothing(format!("{}, which holds its coordinate system, is missing", name_of("prj"))),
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
